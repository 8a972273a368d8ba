"""Processes, scheduled jobs, and containers that reach into their host."""

from jev_mcp.local import places
from jev_mcp.local.shell.command import Command, Effects, Launch
from jev_mcp.local.shell.options import Options, names

ESSENTIAL_PROCESSES = (
    "init systemd launchd sshd dockerd containerd kubelet postgres mysqld mariadbd mongod windowserver loginwindow "
    "xorg networkmanager . .* *"
)
RUNTIMES = "node python python3 java ruby bash zsh sh"  # the user's editor and shells run on these too


def kill(command: Command) -> Effects:
    args = command.args
    if args[:1] in (["-0"], ["-l"]):
        return
    if command.program == "kill":
        targets = args[2:] if args[:1] in (["-s"], ["-n"]) else args[len(args) > 1 and args[0][:1] == "-" :]
        everything = args != ["-1"] and not names("-1 0 1").isdisjoint(targets)
    else:
        options = Options(args, "-u -U --user -s --signal")
        everything = options.has("-u -U --user") and not options.operands
        everything |= any(name.lower() in names(ESSENTIAL_PROCESSES) for name in options.operands)
        forced = options.has("-9 -KILL -SIGKILL")
        everything |= forced and (command.program == "killall" or not names(RUNTIMES).isdisjoint(options.operands))
    if everything:
        yield command.finding("system.kill", "ask", "stops processes that others may depend on. Name one by its id.")


def crontab(command: Command) -> Effects:
    options = Options(command.args, "-u")
    if options.has("-r"):
        yield command.finding("system.cron", "ask", "deletes every scheduled job. Save them with `crontab -l` first.")
    elif not options.has("-l -e -T -V --help"):
        yield command.finding("system.cron", "ask", "replaces the scheduled jobs, which run unattended.")
        for line in (command.stdin.text or "").splitlines():
            if not line.startswith("#"):
                yield Launch("".join(line.split(None, 1 if line.startswith("@") else 5)[-1:]))


def container(command: Command) -> Effects:
    options = Options(command.args, "-v --volume --mount --pid")
    if "run" not in options.operands[:3] and "create" not in options.operands[:3]:
        return
    mounts = [volume.partition(":")[0] for volume in options.values("-v --volume") if ":" in volume]
    fields = (field.partition("=") for mount in options.values("--mount") for field in mount.split(","))
    mounts += (value for key, _, value in fields if key in ("source", "src"))
    paths = [command.shell.resolve(mount) for mount in mounts if mount.startswith(("/", "~"))]
    exposed = any(path in ("/", "/etc", "~") or places.within(path, "~/.ssh") for path in paths)
    if exposed or options.is_on("--privileged") or options.values("--pid") == ["host"]:
        yield command.finding("container.host-access", "ask", "gives a container the run of the host.")
