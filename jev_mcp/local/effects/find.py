"""find, fd and xargs: one command applied to many files. A glob stands for the files that would be found."""

from itertools import takewhile

from jev_mcp.local import places
from jev_mcp.local.paths import UNKNOWN
from jev_mcp.local.shell.command import MANY, Command, Effects, Launch
from jev_mcp.local.shell.options import Options, names
from jev_mcp.local.targets import deleting, writing

EXECUTORS = ("-exec", "-execdir", "-ok", "-okdir")
NAME_TESTS = ("-name", "-iname", "-path", "-ipath", "-wholename")
NARROWING = (
    "-mtime -mmin -atime -amin -ctime -cmin -newer -newermt -size -user -group -perm -empty -regex -iregex -lname"
)
VALUED = "-type -maxdepth -mindepth -printf -fprint -fprint0 -fls -fprintf"
FD_FLAGS = "-e -t -d -E -S --extension --type --max-depth --exclude --size"
XARGS_FLAGS = "-I -J -n -P -L -d -E -s -a -j --max-args --max-procs --delimiter --arg-file --jobs"
MAX_GLOBS = 64


def _split(args: list[str]) -> tuple[list[str], list[tuple[str, str]], list[list[str]]]:
    """The starting folders, the tests with their values, and the commands to execute."""
    start = len(list(takewhile(lambda arg: arg in ("-H", "-L", "-P", "-E", "-x", "-s", "-f", "--", "-O3"), args)))
    roots = list(takewhile(lambda arg: arg[:1] != "-" and arg not in ("(", "!"), args[start:]))
    tests, commands = [], []
    rest = iter(args[start + len(roots) :])
    for arg in rest:
        if arg in EXECUTORS:
            words: list[str] = []
            for word in rest:
                if word == ";" or (word == "+" and words[-1:] == ["{}"]):
                    break
                words.append(word)
            commands.append(words)
            tests.append((arg, ""))
        else:
            valued = arg in NAME_TESTS or arg in names(VALUED) or (arg in names(NARROWING) and arg != "-empty")
            tests.append((arg, next(rest, "") if valued else ""))
    return roots or ["."], tests, commands


def _globs(roots: list[str], tests: list[tuple[str, str]]) -> list[str]:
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
        elif test in NAME_TESTS and not (acted or negated):
            name = value.removeprefix("*/").removeprefix("./")
        elif test in names(NARROWING) and name == "*" and not (acted or negated):
            name = "?*"
        negated = test in ("!", "-not") or (negated and test == "(")
    globs = [*globs, name] if len(globs) * len(roots) < MAX_GLOBS else ["*"]
    return [f"{root.rstrip('/')}/**/{glob}" for root in roots for glob in globs]


def found(command: Command) -> list[str] | None:
    if command.program == "find":
        roots, tests, commands = _split(command.args)
        return None if commands or any(test in ("-printf", "-ls") for test, _ in tests) else _globs(roots, tests)
    options = Options(command.args, FD_FLAGS + " -Path -Filter -Include")
    if command.program != "fd":
        glob = "".join(options.values("-Filter -Include")[:1]) or "*"
        return [f"{root}/**/{glob}" for root in options.operands + options.values("-Path") or ["."]]
    pattern, *roots = options.operands or [""]
    glob = "".join("*." + extension for extension in options.values("-e --extension")[:1])
    return [f"{root}/**/{glob or ('*' if pattern in ('', '.') else pattern)}" for root in roots or ["."]]


def find(command: Command) -> Effects:
    roots, tests, commands = _split(command.args)
    globs = _globs(roots, tests)
    for test, value in tests:
        if test.startswith(("-fprint", "-fls")):
            yield from writing(command, value, "overwrites", destroys=True)
    if ("-delete", "") in tests:
        only_empty = ("-empty", "") in tests[: tests.index(("-delete", ""))] and ("-o", "") not in tests
        for glob in globs:
            if not only_empty or places.in_project(command.shell.resolve(glob), command.shell.scene) is None:
                yield from deleting(command, glob, recursive=True)
    for words in filter(None, commands):
        command.proved &= "{}" not in words[0]
        yield from _applied(words, "{}", globs)


def fd(command: Command) -> Effects:
    args = command.args
    start = next((index for index, arg in enumerate(args) if arg in ("-x", "-X", "--exec", "--exec-batch")), len(args))
    if words := args[start + 1 :]:
        search = Command(["fd", *args[:start]], command.source, command.shell, None)
        yield from _applied(words if "{}" in words else [*words, "{}"], "{}", found(search) or [MANY])


def xargs(command: Command) -> Effects:
    options = Options(command.args, XARGS_FLAGS, in_order=True)
    words, text = options.operands or ["echo"], command.stdin.text
    items = [MANY] if text is None or options.has("-a --arg-file") else text.split() or [MANY]
    # It splits and unquotes by rules of its own, which the proof does not follow.
    if options.has("-d --delimiter") or any(char in (text or "") for char in "'\"\\"):
        items = [*(item.strip("'\"") for item in items), UNKNOWN]
    if ":::" in words:
        words, items = words[: words.index(":::")] or ["{}"], words[words.index(":::") + 1 :]
    placeholder = "".join(options.values("-I -J --replace")[:1]) or "{}"
    replaces = options.has("-I -J -i --replace") or (command.program == "parallel" and "{}" in " ".join(words))
    if replaces and text and words[-1] == placeholder and words[-2:-1] == ["-c"]:
        items = text.splitlines()
    known = names("-0 -r -t -n -I -L -P -d --null --no-run-if-empty --max-args").issuperset(options.flags)
    plain = command.program == "xargs" and known and placeholder not in words[0]
    for launch in _applied(words, placeholder, items) if replaces else [Launch([*words, *items])]:
        if command.program == "parallel":  # it hands its words to a shell
            launch.code = " ".join(launch.code)
        launch.transparent = plain
        yield launch


def _applied(words: list[str], placeholder: str, items: list[str]) -> list[Launch]:
    uses = [index for index, word in enumerate(words) if placeholder in word]
    if len(uses) == 1 and (at := uses[0]) and words[at] == placeholder and words[at - 1] != "-c":
        return [Launch([*words[:at], *items, *words[at + 1 :]])]
    items = items if len(items) <= MAX_GLOBS else [*items[:MAX_GLOBS], MANY]
    return [Launch([word.replace(placeholder, item) for word in words]) for item in items]
