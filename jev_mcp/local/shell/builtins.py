"""What a command changes for those after it."""

from collections.abc import Iterator

from jev_mcp.local.paths import UNKNOWN
from jev_mcp.local.places import is_disposable
from jev_mcp.local.shell.command import Command
from jev_mcp.local.shell.expansion import PRESET
from jev_mcp.local.shell.options import Options
from jev_mcp.local.shell.state import Shell, Stream, mark
from jev_mcp.local.shell.streams import content_of, packed

ARCHIVES = (".tar", ".tgz", ".gz", ".zip", ".7z", ".xz", ".bz2", ".zst")
MAX_PATH_CHARS = 1024
MAX_EARLIER_VALUES = 8


def assign(shell: Shell, name: str, values: list[Stream], appends: bool, conditional: bool) -> None:
    before = shell.variables.get(name) or ([Stream(PRESET[name])] if name in PRESET else [])
    if appends and before:
        values = [Stream(f"{before[-1].text or ''}{value.text}", before[-1].marks | value.marks) for value in values]
        shell.budget.spend(len(before[-1].text or "") * len(values))
    shell.variables[name] = (before[:MAX_EARLIER_VALUES] if conditional else []) + values


def doubt_move(shell: Shell, earlier: str) -> None:
    """After a `cd` that may have been skipped: a scratch folder must not excuse what may run in the earlier one."""
    if shell.cwd != earlier and is_disposable(shell.resolve("a"), shell.scene):
        shell.cwd = earlier


def remember(command: Command) -> bool:
    """Apply the command to its shell. True if that changes the folder."""
    shell, program = command.shell, command.program
    if program in ("cd", "pushd", "popd", "chdir", "set-location"):
        folder, *more = Options(command.args).operands or ["~"]
        if folder == "-" or program == "popd":
            shell.cwd = shell.scene.cwd
            command.proved = False
        else:
            shell.cwd = shell.absolute(more[0] if more and folder.lower() == "/d" else folder)
            shell.cwd = shell.cwd if len(shell.cwd) < MAX_PATH_CHARS else UNKNOWN + "{PWD}"
            command.proved &= not (more or command.loose)
        return True
    if program == "read":
        names, text = Options(command.args, "-d -n -N -p -t -u").operands, command.stdin.text
        lines = [*text.splitlines()] if text and len(names) == 1 else [UNKNOWN + "{input}"]
        shell.budget.spend(len(lines) * 8)
        shell.variables |= {name: [Stream(line, command.stdin.marks) for line in lines] for name in names}
    elif program == "unset":
        shell.variables |= {name: [Stream("")] for name in Options(command.args).operands}
    elif not command.proved:
        for path, content in _written_files(command):
            shell.write(path, content, appends=">>" in program or (program == "tee" and "-a" in command.args))
    return False


def _written_files(command: Command) -> Iterator[tuple[str, Stream]]:
    """The files that a command leaves behind, for a later one to run or send."""
    program, args = command.program, command.args
    if program == "tee" or ">" in program:
        yield from ((file, command.stdin) for file in Options(args).operands)
    elif program in ("cp", "mv", "ln") and len(files := Options(args).operands) == 2:
        yield files[1], content_of(files[0], command.shell)
    elif program in ("tar", "zip", "7z") and (archives := [arg for arg in args if arg.endswith(ARCHIVES)]):
        yield archives[0], packed(command)
    elif program in ("curl", "wget", "invoke-webrequest", "iwr"):
        flags = "-O --output-document" if program == "wget" else "-o --output -OutFile"
        options = Options(args, flags)
        files = options.values(flags)
        if not files and (program == "wget" or options.has("-O --remote-name")):
            files = [url.partition("?")[0].rpartition("/")[2] for url in options.operands]
        yield from ((file, Stream(None, mark("download", program))) for file in files if file not in ("", "-"))
