"""The members of .NET that PowerShell calls. `type::name` is a static one, and `::name` gets its object as input."""

from collections.abc import Callable

from jev_mcp.local.effects import Copies, Deletes, Effects, Prints, Runs, RunsUnread, Writes, Writing
from jev_mcp.local.notation import Command, Examples, Program
from jev_mcp.local.programs.builtins import says_little
from jev_mcp.local.programs.cmdlets import lines_in, plain_path
from jev_mcp.local.programs.find import listing
from jev_mcp.local.programs.windows import STORED_PATH
from jev_mcp.local.streams import Stream, mark, without_values
from jev_mcp.local.syntax.words import UNKNOWN

FOLDERS = {
    "userprofile": "~",
    "desktop": "~/Desktop",
    "mydocuments": "~/Documents",
    "applicationdata": "~/AppData/Roaming",
    "localapplicationdata": "~/AppData/Local",
    "windows": "C:/Windows",
}
VISUAL_BASIC = "microsoft.visualbasic.fileio.filesystem"


def _members(names: str, does: Callable[[Command], Effects]) -> Program:
    return Program(names, respell=lambda args: ["--", *args], dialect="powershell", does=does)


def _paths(command: Command) -> list[str]:
    """Its object if it has one, and then its arguments."""
    own = lines_in(command) if command.name.startswith("::") else []
    return [plain_path(path) for path in (*own, *command.args)]


def _delete(command: Command) -> Effects:
    """A last argument says whether to take all that is in a folder."""
    paths = _paths(command)
    has_choice = len(command.source) > 1 + (not command.name.startswith("::"))
    recursive = has_choice and paths.pop() != "false"
    return (Deletes(path, recursive) for path in paths)


def _delete_or_recycle(command: Command) -> Effects:
    recycles = "recyclebin" in "".join(command.source).lower()
    return (
        Deletes(path, "directory" in command.name, "trashes" if recycles else "deletes") for path in _paths(command)[:1]
    )


def _write(command: Command) -> Effects:
    how: Writing = "adds to" if "append" in command.name else "overwrites"
    return (Writes(path, how, Stream("\n".join(command.args[1:]), command.marks)) for path in _paths(command)[:1])


def _copy(command: Command) -> Effects:
    paths = _paths(command)
    overwrites = paths[-1:] == ["true"]
    *sources, destination = [path for path in paths if path not in ("true", "false")] or [""]
    return (Copies(source, destination, "move" in command.name, overwrites) for source in sources)


def _set_variable(command: Command) -> Effects:
    """Without a third argument, it lasts only as long as the shell."""
    args = [arg.lower() for arg in command.args]
    if args[:1] == ["path"] and len(args) > 2 and "process" not in args[-1] + command.source[-1].lower():
        yield STORED_PATH


def _download(command: Command) -> Effects:
    reply = Stream(None, mark("download", command.name.strip(":")))
    yield from (Writes(path, "overwrites", reply) for path in command.args[1:2] if "file" in command.name)
    yield Prints(reply)


def _compile(command: Command) -> Effects:
    yield RunsUnread(command.marks)
    yield Runs("\n".join(command.args))


def _any_other(command: Command) -> Effects:
    """`$_.Split('=')[0]` and `$_ -replace '=.*'` leave only a setting's name. An operator's operands are its input."""
    command.shell.budget.spend(len(command.stdin.text or "") // 8)
    marks, given = command.stdin.marks | command.marks, [*command.args, *(command.stdin.text or "").splitlines()[1:]]
    operation = (command.name, *given[:1])
    if "split" in command.name and "=" in given:
        yield Prints(Stream(None, marks | mark("split", "=")))
    elif operation == ("::-replace", "=.*") or (operation == ("::item", "0") and ("split", "=") in marks):
        yield Prints(Stream(None, without_values(marks)))
    else:
        yield Prints(Stream(None, marks))


PROGRAMS = (
    _members("io.directory::delete io.file::delete ::delete", _delete),
    _members(f"{VISUAL_BASIC}::deletedirectory {VISUAL_BASIC}::deletefile", _delete_or_recycle),
    _members("::deletefolder", lambda command: (Deletes(path, True) for path in command.args[:1])),
    _members(
        "io.file::writealltext io.file::writealllines io.file::writeallbytes io.file::create io.file::createtext "
        "io.file::appendalltext io.file::appendalllines",
        _write,
    ),
    _members("io.file::copy io.file::move io.directory::move ::copyto ::moveto", _copy),
    _members(
        "io.file::readalltext io.file::readalllines io.file::readallbytes io.file::readlines",
        lambda command: (Prints(command.shell.content_of(path)) for path in command.args[:1]),
    ),
    _members("io.path::combine io.path::getfullpath", lambda command: [listing(["/".join(_paths(command))])]),
    _members("io.path::gettemppath", lambda command: [listing(["/tmp/"])]),
    _members(
        "environment::getfolderpath",
        lambda command: [listing([FOLDERS.get("".join(command.args).lower(), UNKNOWN + "{folder}")])],
    ),
    _members("environment::setenvironmentvariable", _set_variable),
    _members("::downloadstring ::downloaddata ::downloadfile", _download),
    _members("convert::frombase64string", lambda command: [Prints(Stream(None, mark("decoded", "FromBase64String")))]),
    _members("scriptblock::create", _compile),
    # These give what they are given, as far as a path or a credential goes.
    _members(
        "::fullname ::path ::pspath ::providerpath ::tostring ::trim ::trimend ::mycommand ::definition",
        lambda command: [Prints(command.stdin)],
    ),
    _members(
        "::void ::length ::count ::contains ::startswith ::-eq ::-ne ::-gt ::-lt ::-and ::-or",
        says_little,
    ),
    _members("::*", _any_other),
)

EXAMPLES: Examples = {
    "files.delete-tree": ("pwsh -c '(Get-Item docs).Delete($true)'",),
    "files.start-up": ("pwsh -c '[IO.File]::WriteAllText($PROFILE, 1)'",),
    "files.wipe": ("pwsh -c '[System.IO.Directory]::Delete($HOME, $true)'",),
    "secret.read": ("pwsh -c '[IO.File]::ReadAllText(\".env\").Trim()'", "Get-Content .env | % { $_.Split('=')[1] }"),
    "system.registry": ('pwsh -c \'[Environment]::SetEnvironmentVariable("Path", "C:\\Tools", "User")\'',),
    "unproved": (
        'pwsh -c \'[Environment]::SetEnvironmentVariable("Path", "C:\\Tools")\'',
        "pwsh -c '(Get-Content .env).Count'",
        "Get-Content .env | % { $_.Split('=')[0] }",
        "Get-Content .env | % { ($_ -split '=')[0] }",
        "Get-Content .env | % { $_ -replace '=.*', '=***' }",
    ),
}
