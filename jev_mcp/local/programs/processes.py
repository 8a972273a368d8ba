"""Listing and stopping processes."""

from jev_mcp.local.effects import Effects
from jev_mcp.local.notation import ALWAYS, Command, Examples, Options, Program, ReadOnly, harm
from jev_mcp.local.programs.guard import names_guard
from jev_mcp.local.programs.system import report
from jev_mcp.local.syntax.words import names

ESSENTIAL = (
    "init systemd launchd sshd dockerd containerd kubelet postgres mysqld mariadbd mongod windowserver loginwindow "
    "xorg networkmanager . .* *"
)
RUNTIMES = "node python python3 java ruby bash zsh sh"  # the user's editor and shells run on these too


def _kill(command: Command) -> Effects:
    args = command.args
    targets = args[2:] if args[:1] in (["-s"], ["-n"]) else args[len(args) > 1 and args[0][:1] == "-" :]
    if args[:1] not in (["-0"], ["-l"]) and args != ["-1"] and not names("-1 0 1").isdisjoint(targets):
        yield harm.KILL


def _kill_by_name(command: Command) -> Effects:
    options = command.options
    targets = {name.lower() for name in options.operands}
    forced = options.has("-9 -KILL -SIGKILL") and (command.name == "killall" or targets & names(RUNTIMES))
    if forced or targets & names(ESSENTIAL) or (options.has("-u -U --user") and not targets):
        yield harm.KILL
    if names_guard(command):
        yield harm.DISABLE_GUARD


def _names_ports(options: Options) -> bool:
    """Other operands are flags, as in `+m FILE`, or hosts to look up."""
    return all(word.lower().removeprefix("tcp").removeprefix(":").isdigit() for word in options.operands)


PROGRAMS = (
    Program("kill", does=_kill),
    Program(
        "pkill killall",
        values="-u -U --user -s --signal",
        switches="-9 -KILL -SIGKILL",
        does=_kill_by_name,
        dry_run="-0 -l",
    ),
    # In its BSD style, which `-x` also selects, the letter `e` adds each process's environment.
    Program("ps", reads=[ReadOnly("", "-f -a -x -A"), ReadOnly("-e", "-f"), ReadOnly("aux|ax|auxww")], does=report),
    Program("pgrep", reads=[ReadOnly("", "-f -l -x", "text")], answers=ALWAYS),
    Program("lsof", reads=[ReadOnly("", "-i -n -P -t", "text", _names_ports)], answers=ALWAYS),
)

EXAMPLES: Examples = {
    "system.kill": ("kill -9 -1", "kill -9 1", "pkill -u maria", "killall -9 postgres", "killall -9 node"),
    "harmless": ("ps aux | grep node",),
    "unproved": ("ps -ex", "lsof -i @example.test", "kill -9 4242", "pkill -f 'vite dev'", "ps eww"),
}
