"""What PowerShell and cmd themselves do to files. The two share many names, so one declaration reads both."""

from jev_mcp.local.effects import Copies, Deletes, Effects, Misread, Prints, Unpacks, Writes, Writing
from jev_mcp.local.notation import Command, Examples, ReadOnly, harm
from jev_mcp.local.paths.spelling import has_drive
from jev_mcp.local.programs.builtins import enter
from jev_mcp.local.programs.cmdlets import PATH, cmdlet, lines_in, paths_of, plain_path
from jev_mcp.local.programs.find import listing
from jev_mcp.local.programs.readers import input_of
from jev_mcp.local.streams import Stream, mark
from jev_mcp.local.syntax.words import is_glob

FILTERS = "-filter -include -exclude"
SETTINGS_DRIVES = ("hklm:", "hkcu:", "hkcr:", "registry::", "cert:")
SESSION_DRIVES = ("env:", "variable:", "function:", "alias:")
QUIET = "-erroraction -force"
LISTING = "-recurse|-s -file|-af -directory|-ad -hidden|-ah -name"
LS_FLAGS = "--la --al --lh --lah --lt --ltr"  # sh's, which PowerShell only complains of
SEARCHING = "-simplematch -casesensitive -notmatch -allmatches -list -quiet -raw"


def _narrowed(command: Command, path: str, below: bool) -> list[str]:
    """The path, or what the filters leave of the things in it."""
    globs = command.options.values("-filter -include") or ["?*"] * command.options.has("-exclude")
    parent, slash, name = path.rpartition("/")
    if is_glob(name):
        path, globs = parent or slash or ".", globs if name == "*" and globs else [name]
    return [f"{path.rstrip('/')}/{'**/' * below}{glob}" for glob in globs] or [path]


def _remove(command: Command) -> Effects:
    options = command.options
    as_in_sh = options.has("--rf --fr --rfv")
    if as_in_sh and (command.shell.scene.on_windows or has_drive(command.cwd)):
        yield Misread("sh")  # and Remove-Item would only complain of the flag
        return
    recursive = as_in_sh or options.has("-recurse --/s")
    # cmd's `del /s`, and a filter, look in every folder below. A glob alone names only what is here.
    searches = recursive and options.has(FILTERS + " --/s")
    for path in paths_of(command):
        if path.lower().startswith(SETTINGS_DRIVES):
            yield harm.REGISTRY
        elif not path.lower().startswith(SESSION_DRIVES):
            yield from (Deletes(each, recursive) for each in _narrowed(command, path, searches))


def _write(command: Command) -> Effects:
    options, name = command.options, command.name
    given = options.values("-value")
    content = Stream("\n".join(given) + "\n", command.marks) if given else command.stdin
    keeps = options.has("-append -noclobber") or name == "add-content"
    if name == "new-item":
        if options.last("-itemtype").lower().startswith("d"):
            return
        keeps = not options.has("-force")
    how: Writing = "adds to" if keeps else "overwrites"
    for path in options.operands or ["."] * options.has("-name"):
        path = plain_path("/".join([path, *options.values("-name")]))
        if not path.lower().startswith(SETTINGS_DRIVES + SESSION_DRIVES):
            yield Writes(path, how, content)
    yield Prints(command.stdin if name == "tee-object" else Stream(""))


def _copy(command: Command) -> Effects:
    """Without `-Force`, Move-Item stops at a file that is there. cmd's `move` does not."""
    options, moves = command.options, command.name != "copy-item"
    overwrites = not moves or options.has("-force") or command.words[0].lower() in ("move", "mv")
    destination = plain_path(options.last("-destination") or ".")
    sources = paths_of(command)
    if command.stdin.text and len(options.operands) == 1 and not options.has("-destination"):
        sources, destination = lines_in(command), sources[0]
    for source in sources:
        folder = source.rpartition("/")[0] + "/" if command.name == "rename-item" and "/" in source else ""
        source = "/dev/null" if source.lower() == "nul" else source
        yield Copies(source, destination if "/" in destination else folder + destination, moves, overwrites)


def _list(command: Command) -> Effects:
    options, found = command.options, []
    roots = [plain_path(path) for path in options.operands]
    if len(roots) == 2 and is_glob(roots[1]) and "/" not in roots[1]:  # the second is a filter
        roots = ["/".join(roots)]
    if any(root.lower().rstrip("/*") == "env:" for root in roots):
        yield Prints(Stream(None, mark("environment", "the environment")))
        return
    for root in roots or ["."]:
        is_file = "." in root.rpartition("/")[2].lstrip(".") or root.endswith(".env")
        whole = root if is_file or is_glob(root) else root.rstrip("/") + "/*"
        found += _narrowed(command, whole, options.has("-recurse -depth --/s")) if is_glob(whole) else [whole]
    yield listing(found)


def _read(command: Command) -> Effects:
    yield Prints(input_of(command, ["/dev/null" if path == "nul" else path for path in paths_of(command)]))


def _search(command: Command) -> Effects:
    """A listing that is piped in is searched file by file."""
    piped = [] if command.stdin.marks else [line for line in lines_in(command) if " " not in line]
    found = input_of(command, [plain_path(path) for path in command.options.operands] or ["-", *piped])
    yield Prints(Stream() if command.options.has("-quiet") else Stream(None, found.marks))


def _split(command: Command) -> Effects:
    for folder, _, name in (path.rstrip("/").rpartition("/") for path in paths_of(command)):
        yield listing([name if command.options.has("-leaf") else folder or "."])


def _join(command: Command) -> Effects:
    command.shell.budget.spend(len(command.args) ** 2)
    children = command.options.values("-childpath")
    ends = ["/".join(children)] if len(command.source) >= len(command.words) else children  # or they are one array
    yield listing([plain_path(f"{path}/{end}") for path in paths_of(command) for end in ends])


def _unpack(command: Command) -> Effects:
    folder = plain_path(command.options.last("-destinationpath") or ".")
    return (Unpacks(archive, folder) for archive in paths_of(command) if command.options.has("-force"))


PROGRAMS = (
    cmdlet("remove-item|ri|rm|del|erase|rd|rmdir", _remove, values=FILTERS, switches="-recurse"),
    cmdlet("clear-content|clc", lambda command: (Writes(path, "empties", Stream("")) for path in paths_of(command))),
    cmdlet(
        "set-content add-content|ac out-file tee-object|tee export-csv export-clixml new-item|ni",
        _write,
        takes=f"{PATH} -value|-inputobject*",
        values="-encoding -width -delimiter -itemtype|-type -name -target -variable",
        switches="-append|-a -noclobber -nonewline",
    ),
    cmdlet(
        "copy-item|cpi|cp|copy move-item|mi|mv|move rename-item|rni|ren|rename",
        _copy,
        takes=f"{PATH}* -destination|-newname",
        values=FILTERS,
        switches="-recurse",
    ),
    cmdlet("expand-archive", _unpack, takes=f"{PATH} -destinationpath"),
    cmdlet(
        "get-childitem|gci|dir|ls",
        _list,
        values=FILTERS + " -depth",
        switches=LISTING,
        reads=[ReadOnly("", f"{FILTERS} -depth {LISTING.replace('|', ' ')} {QUIET} {LS_FLAGS}", "names")],
    ),
    cmdlet(
        "get-content|gc|type|cat import-csv",
        _read,
        values="-totalcount|-first|-head -tail|-last -encoding",
        switches="-raw",
        reads=[ReadOnly("", f"-totalcount -tail -encoding -raw {QUIET}", "files", lambda given: bool(given.operands))],
    ),
    cmdlet(
        "select-string|sls",
        _search,
        takes=f"-pattern {PATH}*",
        values="-context -encoding -include -exclude",
        switches=SEARCHING,
        reads=[ReadOnly("-pattern", f"-context -encoding {SEARCHING} {QUIET}", "files")],
    ),
    cmdlet(
        "get-item|gi resolve-path|rvpa convert-path",
        lambda command: [listing(paths_of(command))],
        reads=[ReadOnly("", QUIET, "names")],
    ),
    cmdlet("test-path", values="-pathtype", reads=[ReadOnly("", "-pathtype " + QUIET, "names")]),
    cmdlet("split-path", _split, switches="-parent -leaf"),
    cmdlet("join-path", _join, takes=f"{PATH} -childpath*"),
    cmdlet("set-location|sl|cd|chdir pushd|push-location popd|pop-location", enter),
    cmdlet("get-location|gl|pwd", lambda command: [listing([command.cwd or "."])], reads=[ReadOnly(operands="names")]),
)

EXAMPLES: Examples = {
    "files.delete-many": ("Remove-Item src\\*.py",),
    "files.delete-tree": ("Remove-Item -Rec -LiteralPath docs", "del /s /q *.py", "Remove-Item dist, src -r"),
    "files.start-up": ("Add-Content $PROFILE 'x'", "Copy-Item profile.ps1 -Dest $PROFILE"),
    "files.truncate": ("Clear-Content notes.txt",),
    "secret.read": ("Get-Content .env", "Select-String KEY .env", "Get-Item .env | Get-Content"),
    "system.registry": ("Remove-Item HKCU:\\Software\\Acme -Recurse",),
    "unproved": (
        "Remove-Item Env:DEBUG",
        "Get-ChildItem -Recurse -Directory -Filter __pycache__ | Remove-Item -Recurse",
        "del /s /q *.pyc",
        "Set-Content notes.txt 'rm -rf /'",
    ),
}
