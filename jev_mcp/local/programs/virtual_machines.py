"""Virtual machines, system containers and attached devices."""

from jev_mcp.local.effects import Effects
from jev_mcp.local.notation import Command, Examples, Program, harm
from jev_mcp.local.programs.transfers import remotely
from jev_mcp.local.programs.wrappers import in_flags


def inside(command: Command) -> Effects:
    """The machine comes first, and then the command, with or without `--`."""
    return remotely(command.options.after_dashes or command.options.operands[1:])


INSIDE = Program("exec shell", does=inside)
PROGRAMS = (
    Program("lxc incus multipass colima limactl", subcommands=[INSIDE], harms={harm.CONTAINERS: ["delete|purge"]}),
    Program(
        "vagrant",
        values="-c --command",
        harms={harm.CONTAINERS: ["destroy"]},
        does=in_flags("-c --command", remote=True),
    ),
    Program("virsh", harms={harm.DISK_VOLUMES: ["destroy|undefine|vol-delete|pool-delete|vol-wipe|snapshot-delete"]}),
    Program("vboxmanage", harms={harm.DISK_VOLUMES: ["unregistervm"]}),
    Program(
        "wsl",
        values="-d -u --distribution --user --cd",
        in_order=True,
        harms={harm.DISK_VOLUMES: ["--unregister"]},
        does=lambda command: remotely(command.options.operands),
    ),
    Program(
        "adb",
        values="-s",
        subcommands=[Program("shell", in_order=True, does=lambda command: remotely(command.options.operands))],
    ),
)

EXAMPLES: Examples = {
    "container.remove": ("vagrant destroy -f",),
    "disk.volumes": ("virsh undefine web",),
}
