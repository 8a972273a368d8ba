"""Virtual machines, system containers and attached devices."""

from jev_mcp.local.effects import Effects
from jev_mcp.local.notation import ALWAYS, Command, Examples, Program, harm
from jev_mcp.local.programs.transfers import remotely, runs_there
from jev_mcp.local.programs.wrappers import in_flags


def inside(command: Command) -> Effects:
    """The machine comes first, and then the command, with or without `--`."""
    return remotely(command.options.after_dashes or command.options.operands[1:])


INSIDE = Program("exec shell", does=inside)
MACHINE = harm.CONTAINERS.saying("deletes or rolls back a machine, and loses what it holds.")
PROGRAMS = (
    Program(
        "lxc incus multipass colima limactl", subcommands=[INSIDE], harms={MACHINE: ["delete|purge"]}, open_ended=True
    ),
    Program(
        "vagrant",
        values="-c --command",
        harms={MACHINE: ["destroy", "snapshot delete|restore", "cloud * delete"], harm.PUBLISH: ["cloud publish"]},
        does=in_flags("-c --command", remote=True),
    ),
    Program(
        "virsh",
        harms={
            harm.DISK_VOLUMES: ["vol-delete|pool-delete|vol-wipe|snapshot-delete|snapshot-revert"],
            harm.DISK_VOLUMES.saying("cuts a machine's power, or removes the machine, a pool or a network."): [
                "destroy|undefine|*-destroy|*-undefine"
            ],
        },
    ),
    Program(
        "vboxmanage", harms={harm.DISK_VOLUMES: ["unregistervm", "closemedium --delete", "snapshot * delete|restore*"]}
    ),
    Program(
        "wsl",
        values="-d -u --distribution --user --cd",
        in_order=True,
        harms={harm.DISK_VOLUMES.saying("deletes a distribution, with every file in it."): ["--unregister"]},
        does=runs_there,
    ),
    Program(
        "adb",
        values="-s",
        harms={MACHINE.saying("removes an app from the device, with its data."): ["uninstall !-k"]},
        subcommands=[Program("shell", in_order=True, does=runs_there)],
    ),
    Program("qm pct", harms={MACHINE: ["rollback|delsnapshot|unlink", "disk unlink"]}, open_ended=True),
    Program("lxc-destroy distrobox-rm virt-sysprep", harms={MACHINE: ALWAYS}, dry_run="-n --dry-run"),
    Program("qemu-img", harms={MACHINE: ["snapshot -d|-a", "resize --shrink"]}),
)

EXAMPLES: Examples = {
    "container.remove": ("vagrant destroy -f",),
    "disk.volumes": ("virsh undefine web",),
    "package.publish": ("vagrant cloud publish acme/box 1.0 virtualbox a.box",),
}
