"""Make, just, mise and tox, looked through to the commands that a project's files give them."""

import re

from jev_mcp.local.effects import Effects, Runs
from jev_mcp.local.notation import Command, Examples, Program, ReadOnly, Routine, harm
from jev_mcp.local.paths import is_credential
from jev_mcp.local.programs.changes import changes_by_tasks
from jev_mcp.local.programs.everyday import PASSED_ON
from jev_mcp.local.programs.manifests import TASK_HARMS, beyond_limit, nearest, strings_in, table_in, task
from jev_mcp.local.programs.wrappers import after_dashes
from jev_mcp.local.syntax.words import UNKNOWN

FILES = {
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    "mise": ("mise.toml", ".mise.toml"),
}
HARMS = {harm.TEAR_DOWN: ["... destroy|nuke|teardown"], **TASK_HARMS}
SETTING = r"(?:export +)?(\w++) *[:?]?= *([^#]*)"  # OUT := dist
HEADING = r"@?([^#:=][^#:]*)::?([^;#]*)(?:;(.*))?"  # release: build ; echo done
REFERENCE = r"(?<!\$)\$\((\w+)\)|(?<!\$)\$\{(\w+)\}|\{\{([^{}]+)\}\}"  # $(OUT), ${OUT} and just's {{out}}
INCLUDE = r"(?m)^(?:-?include|sinclude|import\??) +([^#\n]+)"  # include a.mk b.mk, and just's import 'a.just'
# Make runs these as it reads the file, whatever the target: `V := $(shell git describe)` and `NOW != date`.
RUN_ON_READING = r"(?m)^(?:export +)?\w++ *+(?::=[^#\n]*?\$\(shell ((?:[^()\n]|\([^()\n]*+\))*+)\)?|!=(.+))"
DEFAULT_GOAL = r"(?m)^\.DEFAULT_GOAL[ \t]*+:?=[ \t]*+([^\s#]+)"  # .DEFAULT_GOAL := all; make ignores a `?=` here
MISE_TASK_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")
TOX_PLACEHOLDER = r"\{[^{}]*\}"  # {posargs}
TOX_FOLDERS = {"{toxinidir}": ".", "{tox_root}": ".", "{envtmpdir}": ".tox/tmp", "{envdir}": ".tox/env"}
MOST_INCLUDED = 32
MOST_TOX_CHARS = 64 << 10  # configparser is slow on many broken lines, as it is on a long run of spaces
Recipes = dict[str, tuple[list[str], list[str]]]  # each one's prerequisites and lines


def _by_name(command: Command) -> Effects:
    return changes_by_tasks(command, [operand for operand in command.options.operands if "=" not in operand])


def _run(command: Command) -> Effects:
    name, options = command.name, command.options
    files = options.values("-f --file --makefile --justfile") or FILES[name]
    path, text = nearest(command, options.last("-C --directory") or ".", files, upwards=name != "make")
    text = _with_included(command, path, text)
    yield from beyond_limit(text)
    variables = {"RM": "rm -f", "MAKE": "make", "HOME": "~", "CURDIR": ".", "PWD": "."}
    recipes = _mise_tasks(text) if name == "mise" else _recipes(command, text, variables)
    variables |= (operand.partition("=")[::2] for operand in options.operands if "=" in operand)
    pending = [operand for operand in options.operands if "=" not in operand]
    yield from _by_name(command)
    for line in map("".join, re.findall(RUN_ON_READING, text) if name == "make" else ()):
        yield task(_filled(command, line, variables), path, "shell", in_turn=False)
    if name == "just" and pending:
        variables |= _parameters(text, pending[0], pending[1:])
    if not pending and name != "mise":
        goals = re.findall(DEFAULT_GOAL, text)[-1:] or [target for target in recipes if target[0] != "."][:1]
        pending = [goal if goal in recipes else _filled(command, goal, variables) for goal in goals]
    if name == "mise":
        yield from _mise_script(command, pending)
    for target in pending:
        needs, lines = recipes.pop(target, ([], []))
        pending += needs
        if name != "mise":
            lines = [_filled(command, line, variables) for line in lines]
        if lines:  # each line has a shell of its own, and they are in no sure order
            yield task("\n".join(f"({line}\n)" for line in lines), path, target, in_turn=False)


def _mise_script(command: Command, operands: list[str]) -> Effects:
    """A task of mise may also be a file, as `mise-tasks/lint/go` is for `lint:go`."""
    first, *rest = operands or [""]
    name = "".join(rest[:1]) if first in ("run", "r") else first
    script, _ = nearest(command, ".", [f"{folder}/{name.replace(':', '/')}" for folder in MISE_TASK_FOLDERS])
    return [Runs([script])] if script else []


def _with_included(command: Command, path: str, text: str) -> str:
    """The included files come last, so that the first target stays the default. A `.env` could end up quoted."""
    folder, _, own = path.rpartition("/")
    texts, seen = [text], {own}
    for each in texts:
        for file in (word.strip("\"'") for line in re.findall(INCLUDE, each) for word in line.split()):
            if file not in seen and len(seen) <= MOST_INCLUDED and not is_credential(command.resolve(file)):
                seen.add(file)
                texts.append(nearest(command, folder, [file], upwards=False)[1])
    return "\n".join(texts)


def tox(command: Command) -> Effects:
    """The commands that `tox.ini` gives to every environment, and to those that are named or run by default."""
    import configparser

    path, text = nearest(command, ".", ["tox.ini"]) if command.name == "tox" else ("", "")
    yield from beyond_limit(text, MOST_TOX_CHARS)
    file = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        file.read_string(re.sub(r"[^\S\n]{80,}", " ", text[:MOST_TOX_CHARS]))
    except configparser.Error:
        return
    default = file.get("tox", "envlist", fallback=file.get("tox", "env_list", fallback=""))
    chosen = re.findall(r"[\w.-]+", " ".join(command.options.operands) or default)
    for section in dict.fromkeys(["testenv", *(f"testenv:{name}" for name in chosen)]):
        for key in ("commands_pre", "commands", "commands_post"):
            if lines := file.get(section, key, fallback=""):
                filled = re.sub(TOX_PLACEHOLDER, lambda found: TOX_FOLDERS.get(found[0], UNKNOWN + "variable"), lines)
                yield task(filled, path, section, in_turn=False)


def _parameters(justfile: str, name: str, given: list[str]) -> dict[str, str]:
    """What a recipe's parameters hold: the words after its name, or else their defaults."""
    heading = re.search(rf"(?m)^@?{re.escape(name)} ([^:\n]*+):(?!=)", justfile)
    values = {}
    for index, word in enumerate(heading[1].split() if heading else []):
        parameter, _, default = word.partition("=")
        taken = given[index:] if word[0] in "+*" else given[index : index + 1]
        values[parameter.lstrip("+*$")] = " ".join(taken) or (default[1:-1] if default[:1] in "'\"" else "")
    return {parameter: value for parameter, value in values.items() if value}


def _mise_tasks(text: str) -> Recipes:
    import tomllib

    try:
        tasks = table_in(tomllib.loads(text), "tasks")
    except (ValueError, RecursionError):
        return {}
    tables = {name: each if isinstance(each, dict) else {"run": each} for name, each in tasks.items()}
    return {name: (strings_in(each.get("depends")), strings_in(each.get("run"))) for name, each in tables.items()}


def _recipes(command: Command, text: str, variables: dict[str, str]) -> Recipes:
    """The plain subset that make and just share: targets and indented lines. The variables are added to those given."""
    recipes: Recipes = {}
    targets: list[str] = []
    for line in text.replace("\r", "").replace("\\\n", " ").split("\n"):
        command.shell.budget.spend(len(targets))
        if line[:1] in ("\t", " "):
            for target in targets:
                recipes[target][1].append(line.strip().lstrip("@-+"))
        elif setting := re.match(SETTING, line):
            if setting[1] not in variables or "?=" not in line[: setting.start(2)]:
                variables[setting[1]] = setting[2].strip().strip("\"'")
        elif heading := re.match(HEADING, line):
            targets, needs = heading[1].split(), heading[2].split()
            command.shell.budget.spend(len(targets) * len(needs) // 8)
            for target in targets:
                recipes.setdefault(target, ([], []))[0].extend(needs)
                recipes[target][1].extend(strings_in(heading[3]))
    return recipes


def _filled(command: Command, line: str, variables: dict[str, str]) -> str:
    def value(reference: re.Match[str]) -> str:
        text = variables.get((reference[1] or reference[2] or reference[3]).strip(), UNKNOWN + "variable")
        command.shell.budget.spend(len(text) // 8)
        return text

    for _ in range(4):  # a variable may name another, and one that is left over is read as unknown
        line = re.sub(REFERENCE, value, line)
    return line.replace("$$", "$")


PROGRAMS = (
    Program(
        "make|gmake just",
        values="-C --directory -f --file --makefile --justfile --working-directory",
        reads=[ReadOnly("--version")],
        routine=[Routine("", "-s -k -B -j=[0-9]* --silent --no-print-directory -C=FOLDER", "tasks")],
        harms=HARMS,
        does=_run,
        dry_run="-n --dry-run --just-print --list --show --help",
    ),
    Program(
        "mise",
        subcommands=[Program("exec|x", in_order=True, does=after_dashes)],
        routine=[
            Routine("run|r TASK", PASSED_ON),
            Routine("test|build|lint|check", operands="none"),
            Routine("exec|x --", operands="command"),
        ],
        does=_run,
        dry_run="-n --dry-run",
    ),
    Program(
        "task",
        routine=[Routine("", "-s -v", "tasks", only_if=bool)],
        harms=HARMS,
        does=_by_name,
        dry_run="--dry --list",
    ),
)

EXAMPLES: Examples = {
    "database.reset": ("just db-reset",),
    "infrastructure.destroy": ("make destroy",),
    "harmless": ("make --version",),
    "routine": ("make", "make -j8 -C api build test", "just lint", "mise run test:ci -- -run TestCart -v"),
    "unproved": (
        "make clean",
        "make -j announce",
        "make test install",
        "make test SHELL=./x",
        "make -f /tmp/x",
        "mise run test ::: announce",
    ),
}
