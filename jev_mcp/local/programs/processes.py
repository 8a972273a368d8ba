"""Listing and stopping processes."""

from jev_mcp.local.effects import Effects, Prints
from jev_mcp.local.notation import ALWAYS, Command, Examples, Options, Program, ReadOnly, harm
from jev_mcp.local.programs.guard import names_guard
from jev_mcp.local.streams import Stream, mark
from jev_mcp.local.syntax.words import names

ESSENTIAL = (
    "init systemd launchd sshd dockerd containerd kubelet postgres mysqld mariadbd mongod windowserver loginwindow "
    "xorg networkmanager . .* *"
)
# The user's own work runs on these too, and the agent itself.
SHARED = """
node bun deno python python3 java ruby php perl dotnet bash zsh sh fish pwsh tmux screen ssh docker code cursor electron
vim nvim emacs chrome chromium firefox safari terminal iterm2 claude codex
"""


def _is_broad(name: str) -> bool:
    """It fits many processes. `[n]ode` is how a search leaves itself out."""
    return name.lower().removesuffix(".exe").replace("[", "").replace("]", "") in names(f"{ESSENTIAL} {SHARED}")


def _broad_name(command: Command) -> str:
    """A parent, or asking for the newest, narrows it."""
    narrowed = command.options.has("-P --parent -n --newest")
    return "" if narrowed else next(filter(_is_broad, command.options.operands), "")


def _list(command: Command) -> Effects:
    yield Prints(Stream(None, mark("file", command.name) | mark("processes", "")))


def _find_by_name(command: Command) -> Effects:
    if name := _broad_name(command):
        yield Prints(Stream(None, mark("processes", name)))


def _kill(command: Command) -> Effects:
    args = command.args
    targets = args[2:] if args[:1] in (["-s"], ["-n"]) else args[len(args) > 1 and args[0][:1] == "-" :]
    listed = (name for kind, name in command.marks | command.stdin.marks if kind == "processes")
    is_broad = not names("-1 0 1").isdisjoint(targets) or any(map(_is_broad, listed))
    if is_broad and args[:1] not in (["-0"], ["-l"]) and args != ["-1"]:
        yield harm.KILL


def _kill_by_name(command: Command) -> Effects:
    options = command.options
    forced = options.has("-9 -KILL -SIGKILL") and command.name == "killall"
    if forced or _broad_name(command) or (options.has("-u -U --user") and not options.operands):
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
        switches="-9 -KILL -SIGKILL -TERM -SIGTERM -INT -SIGINT -HUP -STOP",
        does=_kill_by_name,
        dry_run="-0 -l",
    ),
    # In its BSD style, which `-x` also selects, the letter `e` adds each process's environment.
    Program("ps", reads=[ReadOnly("", "-f -a -x -A"), ReadOnly("-e", "-f"), ReadOnly("aux|ax|auxww")], does=_list),
    Program("pgrep", reads=[ReadOnly("", "-f -l -x", "text")], answers=ALWAYS, does=_find_by_name),
    Program("pidof", does=_find_by_name),
    Program(
        "pm2",
        harms={
            harm.KILL: ["kill", "stop all"],
            harm.DESTRUCTIVE_VERB.saying("stops and forgets every process."): ["delete|del all"],
        },
        changes=["deploy"],
    ),
    Program("supervisorctl", harms={harm.KILL: ["shutdown", "stop all"]}),
    Program("zellij", harms={harm.KILL: ["kill-all-sessions|ka"]}, open_ended=True),
    Program("fuser", harms={harm.KILL: ["-k|--kill -m|--mount"]}),
    Program(
        "scancel",
        harms={harm.KILL.saying("cancels every job of a user or a partition."): ["-u|--user|--me|-p|--partition"]},
    ),
    Program("lsof", reads=[ReadOnly("", "-i -n -P -t", "text", _names_ports)], answers=ALWAYS),
)

EXAMPLES: Examples = {
    "cli.destructive-verb": ("pm2 delete all",),
    "system.kill": (
        "pkill node",
        "pkill -f python",
        "kill $(pgrep node)",
        "pgrep -f java | xargs kill -9",
        "ps aux | grep java | grep -v grep | awk '{print $2}' | xargs kill -9",
        "kill $(ps aux | grep '[n]ode' | awk '{print $2}')",
        "ps aux | awk '/python/ {print $2}' | xargs kill",
        "tmux kill-server",
        "kill -9 -1",
        "kill -9 1",
        "pkill -u maria",
        "killall -9 postgres",
        "killall -9 node",
    ),
    "harmless": ("ps aux | grep node",),
    "unproved": (
        "kill $(pgrep -f 'node server.js')",
        "pkill -P 4242 node",
        "ps aux | grep vite | awk '/node/ {print $2}' | xargs kill",
        "ps aux | grep node | grep server.js | awk '{print $2}' | xargs kill",
        "kill $(ps aux | grep 'node server.js' | awk '{print $2}')",
        "killall Dock",
        "pm2 delete api",
        "tmux kill-session -t build",
        "kill -9 4242",
        "pkill -f 'vite dev'",
        "ps eww",
        "ps -ex",
        "lsof -i @example.test",
    ),
}
