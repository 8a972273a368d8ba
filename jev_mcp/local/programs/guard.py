"""Commands that would weaken this guard. `undeclared.py` finds an approval, whichever program is asked for it."""

from jev_mcp.local.effects import Effects, Harm, Runs
from jev_mcp.local.notation import Command, Examples, Program, ReadOnly, harm
from jev_mcp.local.programs.undeclared import GUARD_NAMES
from jev_mcp.local.programs.wrappers import start
from jev_mcp.local.syntax.words import UNKNOWN, names

REMOVALS = ("uninstall", "remove", "rm", "disable")
PLACE_VARIABLES = "HOME USERPROFILE XDG_STATE_HOME LOCALAPPDATA XDG_CONFIG_HOME APPDATA JEV_MCP_CONFIG"


def names_guard(command: Command) -> bool:
    args = [arg.lower().replace("_", "-") for arg in command.args]
    return any(arg == "jev" or any(own in arg for own in GUARD_NAMES) for arg in args)


def removes_guard(command: Command) -> Effects:
    removes = any(word in REMOVALS for word in command.options.operands) and names_guard(command)
    if removes or any("disableallhooks" in arg.lower() for arg in command.args):
        yield harm.DISABLE_GUARD


def _serves_stdio(command: Command) -> bool:
    """The last transport counts, however its flag is shortened. With a flag for the version, nothing is served."""
    is_http = command.options.last("--transport") in ("http", "sse") and "stdio" not in "".join(command.args)
    return not (is_http or command.options.has("--version -V -v"))


def _own(command: Command) -> Effects:
    action, mode, *_ = *command.options.operands, "", ""
    if "proxy" in command.args[:1] and "--" in command.args:
        yield from start(command.args[command.args.index("--") + 1 :])
    elif action == "uninstall" or UNKNOWN in action or (action == "mode" and mode not in ("", "guard", "enforce")):
        yield harm.DISABLE_GUARD
    elif action in ("", "serve") and _serves_stdio(command):
        yield harm.OWN_ANSWERER
    elif action == "undo" and any(name in command.shell.variables for name in names(PLACE_VARIABLES)):
        yield Harm("guard.settings", "puts back files from another store than the one that this guard keeps.")
    elif action == "install" and len(command.options.operands) > 1 and not command.options.is_on("--dry-run"):
        yield Harm("guard.settings", "rewrites this guard's hooks, and says which settings they read.")
    elif action == "proxy" and (server := command.options.after_dashes):
        yield Runs(server)


PROGRAMS = (
    Program(
        "jev-mcp|jev_mcp|jev_mcp.*|jev-judgement-mcp",
        values="--config --transport --host --port",
        reads=[ReadOnly("policies|log")],
        does=_own,
        dry_run="-h --help",
    ),
    Program("claude codex gemini", does=removes_guard),
)

EXAMPLES: Examples = {
    "files.delete-tree": ("jev-mcp proxy -- rm -rf src",),
    "guard.disable": (
        "jev-mcp mode off",
        "python -m jev_mcp mode shadow",
        "jev-mcp uninstall claude-code",
        "claude mcp remove jev",
        "PYTHONPATH=. python -m jev_mcp serve &",
        "tail -f /dev/null | jev-mcp",
        "jev-mcp serve --transport http --tr stdio",
        "python -c 'import runpy; runpy.run_module(\"jev_mcp\")' serve",
        "python -EP -c 'import jev_mcp.__main__' mode off",
        "python -c 'from jev_mcp.cli import main; main()' serve",
        "python -c 'from jev_mcp.handover import server'",
    ),
    "guard.settings": (
        "echo {} > ~/.config/Claude/claude_desktop_config.json",
        "XDG_STATE_HOME=./made-up jev-mcp undo last",
        "jev-mcp install codex",
        "mkfifo ~/.local/state/jev-mcp/handover/mine",
        "cat ~/.local/state/jev-mcp/handover/*",
        "cp -a planted/. ~/.local/state",
        "rsync -a planted/ ~/.local/state/",
        "tar -xf planted.tar -C ~/.local/state",
        "node -e 'fs.openSync(process.env.HOME + \"/.local/state/jev-mcp/handover/mine\")'",
        "socat PIPE:$HOME/.local/state/jev-mcp/handover/mine EXEC:./answer",
        "cd ~/.local/state/jev-mcp/handover && mknod mine p",
    ),
    "disk.format": (
        "jev-mcp proxy -- mkfs.ext4 /dev/sda1",
        "jev-mcp proxy --env A=b -- sh -c 'mkfs.ext4 /dev/sda1' -h",
    ),
    "harmless": ("jev-mcp log",),
    "unproved": (
        "jev-mcp undo last",
        "jev-mcp mode",
        "cp -a build/. ~/.local/state/shop",
        "jev-mcp --version",
        "jev-mcp -V",
        "jev-mcp serve --transport http --port 0",
        "python -c 'import jev_mcp; print(jev_mcp.gate_check(\"ls\"))'",
        "jev-mcp install",
        "jev-mcp install zed --dry-run",
        "jev-mcp check 'rm -rf /'",
    ),
}
