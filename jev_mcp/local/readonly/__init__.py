"""The proof that a command only reads. Whatever these tables do not know is not proved."""

from jev_mcp.local.paths import UNKNOWN
from jev_mcp.local.places import is_credential, is_harmless_device, may_be_credential
from jev_mcp.local.readonly.languages import awk_only_prints, find_only_lists, jq_only_prints, sed_only_prints
from jev_mcp.local.shell.command import Command
from jev_mcp.local.shell.options import Options, names
from jev_mcp.local.shell.readers import READERS, SEARCHERS, reading

SYSTEM_BINS = ("/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")
# No argument makes these write, run or open anything.
INERT = "echo true false : pwd sleep seq basename dirname whoami id groups uname arch nproc uptime tr exit yes tty"
# These look at files without showing what they hold. The value lists the flags that would do more.
INSPECTORS = {
    "wc": "--files0-from",
    "du": "--files0-from",
    "tree": "-o -R --fromfile",
    "file": "-C --compile -f --files-from -m --magic-file",
    "fd": "-x -X --exec --exec-batch",
    "ss": "-K --kill -D --diag",
    "lsof": "-D",
}
INSPECTORS |= dict.fromkeys(("ls", "stat", "df", "realpath", "readlink", "which", "whereis", "type", "cd", "pushd"), "")
INSPECTORS |= dict.fromkeys(("popd", "pgrep", "free", "netstat", "lscpu", "lsblk", "sw_vers", "who", "locale"), "")
INSPECTORS |= dict.fromkeys(("md5sum", "shasum", "sha1sum", "sha256sum", "sha512sum", "cksum"), "-c --check")
# The readers that qualify, likewise.
PRINTERS = {
    "sort": "-o --output --compress-program --files0-from -T --temporary-directory",
    "rg": "--pre --hostname-bin -z --search-zip",
    "base64": "-o --output",
    "sed": "-i -I --in-place -f --file",
    "awk": "",
    "jq": "-f --from-file --run-tests",
    "uniq": "",
    "xxd": "-r",
}
PRINTERS |= dict.fromkeys(("cat", "head", "tail", "grep", "cut", "nl", "tac", "rev", "paste", "column", "fold"), "")
PRINTERS |= dict.fromkeys(("diff", "cmp", "comm", "join", "od", "hexdump", "strings", "expand", "fmt"), "")
PARTICULAR = ("sed", "awk", "jq", "uniq", "xxd")  # what these do depends on the place of each argument
SAFE_VARIABLES = "LANG LANGUAGE TZ TERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR CI GIT_OPTIONAL_LOCKS"
SHELL_VARIABLES = "path cdpath fpath manpath module_path http_proxy https_proxy all_proxy no_proxy"
OWN_VARIABLES = "DIR FILE FILES ROOT REPO SRC BASE OUT NAME BRANCH SHA PR PATTERN TARGET LOG N F D P"


def is_installed(command: Command) -> bool:
    """Whether the name means the system's own program, and no file of the project's."""
    folder, slash, name = command.words[0].rpartition("/")
    return (not slash or folder in SYSTEM_BINS) and name.isascii() and name == name.lower().partition("@")[0]


def is_safe_variable(name: str) -> bool:
    """Programs take orders from upper-case variables, so only known ones may be set."""
    if name.islower():
        return name not in names(SHELL_VARIABLES) and not name.startswith("npm_")
    return name in names(SAFE_VARIABLES) or name in names(OWN_VARIABLES) or name.startswith("LC_")


def is_read_only(command: Command) -> bool:
    program, args = command.program, command.args
    if command.shell.windows:
        from jev_mcp.local.effects.windows import only_reads

        if only_reads(command):
            return True
    name = command.words[0].rpartition("/")[2]
    if not is_installed(command) or name not in (program, "egrep", "fgrep", program + "3"):
        return False
    if program in names(INERT):
        return True
    if program in PRINTERS:
        return _only_prints(command)
    if program == "=":
        return len(args) == 2 and (is_safe_variable(args[0]) or (args[0].endswith("PAGER") and args[1] in ("", "cat")))
    if program.strip("<>&|") == "":
        return len(args) == 1 and (is_harmless_device(args[0]) or (program == "<" and _may_show(command, args[0])))
    if program == "printf":
        return bool(args) and not args[0].startswith(("-v", UNKNOWN)) and "%n" not in args[0] and not command.loose
    if any(_names_credential(command, arg) for arg in args):
        return False
    settled = not command.loose and not any(UNKNOWN in arg for arg in args)
    if program in INSPECTORS:
        forbidden = INSPECTORS[program]
        return (settled or program == "wc" or not forbidden) and not Options(args).has_abbreviated(forbidden)
    if not settled:
        return False
    if program == "find":
        return find_only_lists(args)
    if program in ("test", "[", "[["):  # a subscript or an arithmetic comparison can run a command
        return not any("[" in arg or arg == "-v" for arg in args) and (
            program != "[[" or not Options(args).has("-q -t")
        )
    from jev_mcp.local.readonly.queries import only_asks

    return only_asks(command)


def _only_prints(command: Command) -> bool:
    program, forbidden = command.program, PRINTERS[command.program]
    options, scripts, files = reading(command)
    if any(UNKNOWN in arg for arg in command.args) or (command.loose and (forbidden or program in PARTICULAR)):
        return False
    # Read without the table too, so that a wrong guess at which flags take a value hides nothing.
    if options.has_abbreviated(forbidden) or any(arg in names(forbidden) for arg in command.args):
        return False
    named = options.values("-f --file --include -g --glob --iglob --from-file --to-file --exclude-from")
    if (
        command.loose
        or options.after_dashes
        or any(
            flag[1] == "-" and flag not in names(READERS[program]) and flag[:5] in ("--reg", "--fil")
            for flag in options.flags
        )
    ):
        named += options.operands
    if any(_names_credential(command, arg) for arg in named if arg[:1] != "!"):
        return False
    if not all(_may_show(command, file, searching=program in SEARCHERS) for file in files):
        return False
    if program == "sed":
        return sed_only_prints(options, scripts)
    if program == "awk":
        return awk_only_prints(options, scripts)
    if program == "jq":
        return jq_only_prints(command.args)
    return program not in ("uniq", "xxd") or (len(files) < 2 and "*" not in "".join(files))  # a second is written


def _may_show(command: Command, file: str, searching: bool = False) -> bool:
    path = command.shell.resolve(file)
    if UNKNOWN in path or (path.startswith(("/dev/", "/proc/")) and not path.startswith(("/dev/fd/", "/dev/null"))):
        return path in ("/proc/cpuinfo", "/proc/meminfo", "/proc/version", "/proc/loadavg", "/dev/stdin")
    if searching:  # a search of the project is fine; one of a whole home would turn up its credentials
        return not is_credential(path) and path.rstrip("/*") not in ("", "~", "/home", "/etc", "~/.config")
    return not may_be_credential(path)


def _names_credential(command: Command, arg: str) -> bool:
    path = arg.rpartition("=")[2].rpartition(":")[2]
    return path[:1] not in "-" and is_credential(command.shell.resolve(path))
