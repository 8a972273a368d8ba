"""The proof that a command only reads. Whatever these tables do not know is not proved."""

from jev_mcp.local.paths import UNKNOWN, is_glob
from jev_mcp.local.places import is_credential, is_harmless_device, may_show
from jev_mcp.local.readonly.languages import awk_only_prints, find_only_lists, jq_only_prints, sed_only_prints
from jev_mcp.local.readonly.queries import only_asks
from jev_mcp.local.shell.command import Command
from jev_mcp.local.shell.expansion import is_secret_name
from jev_mcp.local.shell.options import Options, names
from jev_mcp.local.shell.readers import SEARCHERS, reading

SYSTEM_BINS = ("/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")
# No argument makes these write, run or open anything.
INERT = "echo true false : pwd sleep seq basename dirname whoami id groups uname nproc uptime tr exit tty col"
INERT += " expr getconf lsb_release vm_stat"
# These look at files without showing what they hold. The value lists the flags that would do more.
INSPECTORS = {
    "wc": "--files0-from",
    "du": "--files0-from",
    "tree": "-o -R --fromfile",
    "file": "-C --compile -f --files-from -m --magic-file",
    "fd": "-x -X --exec --exec-batch",
    "ss": "-K --kill -D --diag -F --filter",
    "lsof": "-D",
}
INSPECTORS |= dict.fromkeys(("ls", "stat", "df", "realpath", "readlink", "which", "whereis", "type", "cd"), "")
INSPECTORS |= dict.fromkeys(("pgrep", "free", "netstat", "lscpu", "lsblk", "sw_vers", "who", "locale"), "")
INSPECTORS |= dict.fromkeys(("md5", "md5sum", "shasum", "sha1sum", "sha256sum", "sha512sum", "cksum"), "-c --check")
# The readers that qualify, likewise.
PRINTERS = {
    "sort": "-o --output --compress-program --files0-from -T --temporary-directory",
    "rg": "--pre --hostname-bin -z --search-zip",
    "ag": "--pager",
    "base64": "-o --output",
    "xxd": "-r",
}
PRINTERS |= dict.fromkeys(("cat", "head", "tail", "grep", "cut", "nl", "tac", "rev", "paste", "column", "fold"), "")
PRINTERS |= dict.fromkeys(("diff", "cmp", "comm", "join", "od", "hexdump", "strings", "expand", "fmt"), "")
PRINTERS |= dict.fromkeys(("sed", "awk", "jq", "uniq", "zcat"), "")
POSITIONAL = ("sed", "awk", "jq", "uniq", "xxd")  # what these do depends on the place of each argument
SAFE_TO_EXPORT = "LANG LANGUAGE LC_ALL LC_CTYPE TZ TERM COLUMNS NO_COLOR FORCE_COLOR CLICOLOR CI GIT_OPTIONAL_LOCKS"
# A variable with one of these in its name may already be exported, or may steer the shell itself.
STEERING = (
    "PATH HOME IFS ENV PAGER EDITOR VISUAL BROWSER SHELL PROMPT BASH ZSH ZDOT LD_ GIT_ GH_ SSH PROXY CONFIG OPT LESS "
    "XDG PYTHON NODE NPM PIP PERL RUBY JAVA RUST CARGO GOFLAGS GOROOT GOTOOL DOCKER HIST GLOB RANDOM SECONDS LINENO "
    "CMD COMMAND PWD HOST SSL PS1 PS2 PS3 PS4 POSIX AWK GREP MAIL TMPDIR"
)


def is_installed(command: Command) -> bool:
    """Whether the name is the system's own program, spelt as the tables spell it."""
    folder, slash, name = command.words[0].rpartition("/")
    return (not slash or folder in SYSTEM_BINS) and name in (command.program, command.program + "3", "egrep", "fgrep")


def is_safe_variable(name: str, exported: bool) -> bool:
    if exported:
        return name in names(SAFE_TO_EXPORT)
    if name.islower():
        return not name.endswith(("path", "proxy", "prompt")) and not name.startswith("npm_")
    return name == "GOPATH" or not (is_secret_name(name) or any(part in name.upper() for part in names(STEERING)))


def is_read_only(command: Command) -> bool:
    program, args = command.program, command.args
    if command.shell.windows and program not in ("git", "gh"):
        from jev_mcp.local.effects.windows import only_reads

        return only_reads(command)
    if not is_installed(command):
        return False
    if program in names(INERT):
        return True
    if program in PRINTERS:
        return _only_prints(command)
    if program == "=" and len(args) > 1:
        return is_safe_variable(args[0], exported=len(args) > 2) or (args[0].endswith("PAGER") and args[1] == "cat")
    if not program.strip("<>&|") and len(args) == 1:
        return is_harmless_device(args[0]) or (program == "<" and may_show(command.shell.resolve(args[0])))
    if program == "printf":
        return bool(args) and command.source[1:2] != ["-v"] and _is_plain_format(args[0], command)
    return _only_looks(command) and not any(_names_credential(command, arg) for arg in args)


def _only_looks(command: Command) -> bool:
    program, args = command.program, command.args
    settled = not command.loose and UNKNOWN not in "".join(args)
    if program in INSPECTORS:
        forbidden = INSPECTORS[program]
        return not forbidden or ((settled or program in ("wc", "du")) and not Options(args).has_abbreviated(forbidden))
    if program in ("test", "[", "[["):  # a subscript or an arithmetic comparison can run a command
        compares = program == "[[" and not names("-eq -ne -lt -le -gt -ge").isdisjoint(args)
        return settled and not compares and not any("[" in arg or arg == "-v" for arg in args)
    return settled and (find_only_lists(args) if program == "find" else only_asks(command))


def _is_plain_format(template: str, command: Command) -> bool:
    """`-v` and `%n` assign to a variable."""
    conversions = (piece.lstrip("-+ #.0123456789")[:1] for piece in template.split("%")[1:])
    assigns = template.startswith("-v") or template == "--" or any(letter not in "sbdfx" for letter in conversions)
    return not assigns and UNKNOWN not in template and not command.loose


def _only_prints(command: Command) -> bool:
    program, args, forbidden = command.program, command.args, PRINTERS[command.program]
    options, scripts, files = reading(command)
    if any(UNKNOWN in arg for arg in args) or (command.loose and (forbidden or program in POSITIONAL)):
        return False
    # Each test also looks past the table of flags, so that a wrong guess at which take a value hides nothing.
    if options.has_abbreviated(forbidden) or any(arg.partition("=")[0] in names(forbidden) for arg in args):
        return False
    patterns = () if command.loose or options.has_abbreviated("--regexp") else scripts[:1]
    if any(_names_credential(command, arg) for arg in {*args, *options.values("-f")}.difference(patterns, files)):
        return False
    searching = program in SEARCHERS
    if searching and not files and (program in ("rg", "ag") or options.has("-r -R -d --recursive")):
        files = ["."]
    if not all(may_show(command.shell.resolve(file), searching) for file in files):
        return False
    if program == "sed":
        return sed_only_prints(options, scripts)
    if program == "awk":
        return awk_only_prints(options, scripts)
    if program == "jq":
        return jq_only_prints(args)
    if program in ("uniq", "xxd"):  # a second file would be written
        files = [*files, *(value for values in options.flags.values() for value in values if value.strip("0123456789"))]
        return len(files) < 2 and not any(map(is_glob, files))
    return True


def _names_credential(command: Command, arg: str) -> bool:
    path = arg.rpartition("=")[2].rpartition(":")[2].removeprefix("@")
    return path[:1] not in "-!" and is_credential(command.shell.resolve(path))
