"""find, fd and xargs: one command applied to many files. A glob stands for the files that would be found."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from jev_mcp.local.effects import Deletes, Effects, Prints, Runs, Writes
from jev_mcp.local.notation import Command, Examples, Program, ReadOnly
from jev_mcp.local.paths import in_project
from jev_mcp.local.streams import Stream
from jev_mcp.local.syntax.words import MANY, UNKNOWN, names

EXECUTORS = ("-exec", "-execdir", "-ok", "-okdir")
NAME_TESTS = "-name -iname -path -ipath -wholename -iwholename"
NARROWING = "-mtime -mmin -atime -amin -ctime -cmin -newer -newermt -size -user -group -perm -regex -iregex -lname"
TESTS = f"{NAME_TESTS} {NARROWING} -type -maxdepth -mindepth -printf"
SWITCHES = "-o -or -a -and -not -print -print0 -prune -empty -ls -quit -depth -xdev -readable -executable -L -H -P"
FD_VALUES = "-e -t -d -E -S --extension --type --max-depth --exclude --size"
XARGS_VALUES = "-I -J -n -P -L -d -E -s -a -j --max-args --max-procs --delimiter --arg-file --jobs"
FD_EXECUTORS = ("-x", "-X", "--exec", "--exec-batch")
Test = tuple[str, str]


def _split(args: Sequence[str]) -> tuple[list[str], list[Test], list[list[str]]]:
    """The starting folders, the tests with their values, and the commands to execute."""
    start = len(list(takewhile(lambda arg: arg in ("-H", "-L", "-P", "-E", "-x", "-s", "-f", "--", "-O3"), args)))
    roots = list(takewhile(lambda arg: arg[:1] != "-" and arg not in ("(", "!"), args[start:]))
    tests, commands = [], []
    at = start + len(roots)
    while at < len(args):
        arg, at = args[at], at + 1
        value = args[at] if at < len(args) else ""
        if arg in EXECUTORS:
            end = next((i for i in range(at, len(args)) if args[i] == ";" or args[i - 1] + args[i] == "{}+"), len(args))
            commands.append(list(args[at:end]))
            value, at = "", end + 1
        # A test that is not known takes a value, unless that would hide an action.
        elif arg in names(TESTS) or not (
            arg[:1] != "-" or arg in names(SWITCHES) or {arg, value} & {"-delete", *EXECUTORS}
        ):
            at += 1
        else:
            value = ""
        tests.append((arg, value))
    return roots or ["."], tests, commands


def _globs(command: Command, roots: list[str], tests: list[Test]) -> list[str]:
    """One glob for each alternative that `-o` separates. Tests that come after an action narrow nothing."""
    globs, name, negated, acted, pruned = [], "*", False, False, False
    for test, value in tests:
        if test in ("-o", "-or", ","):
            globs += [name] if acted or not pruned else []
            name, acted, pruned = "*", False, False
        elif test in ("-delete", "-print", "-print0", *EXECUTORS):
            acted = True
        elif test == "-prune":
            pruned = True
        elif test in names(NAME_TESTS) and not (acted or negated):
            name = value.removeprefix("*/").removeprefix("./")
        elif (test in names(NARROWING) or test == "-empty") and name == "*" and not (acted or negated):
            name = "?*"
        negated = test in ("!", "-not") or (negated and test == "(")
    command.shell.budget.spend(16 * len(roots) * len(globs))
    return [f"{root.rstrip('/')}/**/{glob}" for root in roots for glob in (*globs, name)]


def listing(globs: Sequence[str]) -> Prints:
    return Prints(Stream("".join(glob + "\n" for glob in globs)))


def _find(command: Command) -> Effects:
    roots, tests, commands = _split(command.args)
    globs = _globs(command, roots, tests)
    yield from (Writes(value, "overwrites") for test, value in tests if test.startswith(("-fprint", "-fls")))
    if ("-delete", "") in tests:
        only_empty = ("-empty", "") in tests[: tests.index(("-delete", ""))] and ("-o", "") not in tests
        for glob in globs:
            if not only_empty or in_project(command.resolve(glob), command.shell.scene) is None:
                yield Deletes(glob, recursive=True)
    elsewhere = any(test in ("-execdir", "-okdir", "-L", "-follow") for test in command.args)
    for words in filter(None, commands):
        yield from (runs._replace(in_turn=not elsewhere) for runs in _applied(words, "{}", globs))
    if not commands and not any(test in ("-printf", "-ls") for test, _ in tests):
        yield listing(globs)


def _without_name_search(args: Sequence[str]) -> Sequence[str]:
    """The prover takes a last `-exec grep -l PATTERN {} +` for one more test."""
    start, tail = list(args[:-6]), list(args[-6:])
    searches = tail[:1] == ["-exec"] and _only_names_matches(tail[1:4]) and tail[4:] in (["{}", ";"], ["{}", "+"])
    return start if searches else args


def _only_names_matches(words: Sequence[str]) -> bool:
    """`grep -l PATTERN` shows nothing that a file holds, whichever files or flags come after it."""
    return len(words) == 3 and words[0] == "grep" and words[1] in ("-l", "-il", "-li") and words[2][:1] != "-"


def _before_executor(args: Sequence[str]) -> list[str]:
    """What follows is another command's, so only the flag is left to say that there is one."""
    own = list(takewhile(lambda arg: arg not in FD_EXECUTORS, args))
    return own + list(args[len(own) : len(own) + 1])


def _fd(command: Command) -> Effects:
    pattern, *roots = command.options.operands or [""]
    extensions = ["*." + extension for extension in command.options.values("-e --extension")]
    files = extensions or ["*" if pattern in ("", ".") else pattern]
    globs = [f"{root}/**/{file}" for root in roots or ["."] for file in files]
    if words := list(command.args[len(_before_executor(command.args)) :]):
        return _applied(words if "{}" in words else [*words, "{}"], "{}", globs)
    return [listing(globs)]


def _xargs(command: Command) -> Effects:
    options, text = command.options, command.stdin.text
    words = options.operands or ["echo"]
    items = [MANY] if text is None or options.has("-a --arg-file") else text.split() or [MANY]
    if options.has("-d --delimiter") or any(char in (text or "") for char in "'\"\\"):  # it has rules of its own
        items = [*(item.strip("'\"") for item in items), UNKNOWN]
    if ":::" in words:
        words, items = words[: words.index(":::")] or ["{}"], words[words.index(":::") + 1 :]
    placeholder = options.last("-I -J --replace") or "{}"
    replaces = options.has("-I -J -i --replace") or (command.name == "parallel" and "{}" in " ".join(words))
    if replaces and text and words[-2:] == ["-c", placeholder]:
        items = text.splitlines()
    for runs in _applied(words, placeholder, items) if replaces else [Runs([*words, *items])]:
        yield Runs(" ".join(runs.code)) if command.name == "parallel" else runs  # it hands its words to a shell


def _applied(words: list[str], placeholder: str, items: list[str]) -> Iterator[Runs]:
    uses = [index for index, word in enumerate(words) if placeholder in word]
    if len(uses) == 1 and (at := uses[0]) and words[at] == placeholder and words[at - 1] != "-c":
        yield Runs([*words[:at], *items, *words[at + 1 :]])
    else:
        yield from (Runs([word.replace(placeholder, item) for word in words]) for item in items)


PROGRAMS = (
    Program(
        "find|gfind",
        values=TESTS,
        switches=SWITCHES,
        respell=_without_name_search,
        reads=[ReadOnly("", f"{TESTS} {SWITCHES}", "names")],
        does=_find,
    ),
    Program(
        "fd|fdfind",
        values=FD_VALUES,
        respell=_before_executor,
        reads=[ReadOnly("", FD_VALUES + " -H -I -i -s -g -a --hidden --no-ignore --glob", "names")],
        does=_fd,
    ),
    Program("parallel", values=XARGS_VALUES, in_order=True, does=_xargs),
    Program(
        "xargs|gxargs",
        values=XARGS_VALUES,
        in_order=True,
        reads=[ReadOnly("", "-0 -r", "text", lambda options: _only_names_matches(options.operands))],
        does=_xargs,
    ),
)

EXAMPLES: Examples = {
    "files.delete-tree": (
        "find . -name '*.py' -delete",
        "find . -name '*.pyc' -o -name '*.py' -delete",
        "find . ! -name '*.pyc' -delete",
        "find . -delete -name '*.pyc'",
        "find . ! -fstype -name -exec rm -rf {} +",
    ),
    "harmless": (
        "find . -name '*.go' -not -path './vendor/*' | xargs grep -l main",
        "find src -name '*.py' -exec grep -l main {} +",
    ),
    "unproved": (
        "find src -name '*.py' -exec wc -l {} +",
        "find . -name __pycache__ -type d -prune -exec rm -rf {} +",
        "find . -type d -empty -delete",
        "find . -fprint out",
        "find . -exec touch {} +",
        "find . -name 'x.sh' -exec {} \\;",
        "find . -name '*.c' -exec sh -c 'wc {}' \\;",
        "find . {-fprint,a{b}}",
        "find . -fprin{t..t..1} out",
        "find . $FLAGS",
        "fd -x touch",
        "find -- . -fprint out",
    ),
}
