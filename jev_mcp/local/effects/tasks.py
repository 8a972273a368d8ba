"""Looks through task runners to the commands that a project's files give them. Nothing is run."""

import re
from collections.abc import Iterator
from typing import Any

from jev_mcp.local.effects import is_known
from jev_mcp.local.effects.wrappers import RUNNER_FLAGS
from jev_mcp.local.paths import UNKNOWN
from jev_mcp.local.shell.command import Command, Effects, Launch, spelt
from jev_mcp.local.shell.options import Options, names

MAX_PARENTS = 6
MAX_TASKS = 32
MANIFESTS = {"composer": ("composer.json", "scripts"), "deno": ("deno.json", "tasks")}
RUN = ("run", "run-script", "task")
INSTALL_SCRIPTS = ("install", "prepare")
NPM_SHORTHANDS = {"test": "test", "t": "test", "start": "start", "stop": "stop", "restart": "restart"}
BUILT_IN = "add remove exec dlx x why list info init create link outdated update upgrade audit"
RECIPE_FILES = {
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    "mise": ("mise.toml", ".mise.toml"),
}
Recipes = dict[str, tuple[list[str], list[str]]]  # each one's prerequisites and lines


def _nearest(command: Command, folder: str, files: tuple[str, ...], parents: int) -> tuple[str, str]:
    """The path and text of the first of these files in the folder or above it."""
    depth = command.shell.absolute(folder).count("/")  # nothing lies above the root
    for level in range(min(parents, depth + 1) + 1):
        for file in files:
            path = command.shell.absolute(file if file[:1] == "/" else f"{folder}/{'../' * level}{file}")
            if text := command.shell.written(path).text or command.shell.read(path):
                return path, text
    return "", ""


def _launch(text: str, path: str, name: str) -> Launch:
    return Launch(text, cwd=path.rpartition("/")[0], origin=f"{path.rpartition('/')[2]} ({name})")


def _table(parent: object, key: str) -> dict[str, Any]:
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, dict) else {}


def _strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def package_script(command: Command) -> Effects:
    import json

    program, options = command.program, Options(command.args, RUNNER_FLAGS)
    name, *rest = options.operands or ["install"]
    if name in RUN and rest:
        wanted = [rest.pop(0)]
    elif name in ("install", "i", "ci"):
        wanted = [] if rest or options.has("--ignore-scripts") else list(INSTALL_SCRIPTS)
    elif program == "npm":
        wanted = _strings(NPM_SHORTHANDS.get(name))
    else:
        wanted = [] if name in names(BUILT_IN) else [name]
    file, key = MANIFESTS.get(program, ("package.json", "scripts"))
    folder = "".join(options.values("--prefix -C --dir --cwd")[-1:]) or "."
    path, text = _nearest(command, folder, (file,), MAX_PARENTS) if wanted else ("", "")
    try:
        scripts = _table(json.loads(text), key) if text else {}
    except (ValueError, RecursionError):
        return
    for name in wanted:
        for step in ("pre" + name, name, "post" + name):
            for line in _strings(scripts.get(step)):
                yield _launch(" ".join([line, *map(spelt, rest if step == name else [])]), path, step)
        if (
            program in ("pnpm", "yarn", "bun")
            and name not in scripts
            and name in command.args
            and name != "install"
            and is_known(name)
        ):
            yield Launch(command.args[command.args.index(name) :])  # these fall back on an installed program


def several_scripts(command: Command) -> Effects:
    """`run-s lint build`, and `node --run build`."""
    options = Options(command.args, "--run")
    for name in (options.values("--run") if command.program == "node" else options.operands)[:MAX_TASKS]:
        yield Launch(["npm", "run", *name.split()])


def recipe(command: Command) -> Effects:
    program = command.program
    options = Options(command.args, "-C --directory -f --file --makefile --justfile -d --working-directory")
    if options.has("-n --dry-run --just-print --list -l --show --help"):
        return
    folder = "".join(options.values("-C --directory")[-1:]) or "."
    files = tuple(options.values("-f --file --makefile --justfile")) or RECIPE_FILES[program]
    path, text = _nearest(command, folder, files, 0 if program == "make" else MAX_PARENTS)
    settings = dict(operand.split("=", 1) for operand in options.operands if "=" in operand)
    pending = [operand for operand in options.operands if "=" not in operand]
    if program == "just" and pending:
        settings |= _parameters(text, pending[0], pending[1:])
    recipes = _mise_tasks(text) if program == "mise" else _recipes(text, settings)
    if not pending and program != "mise":
        pending = [name for name in recipes if name[0] != "."][:1]
    for name in pending:
        needs, lines = recipes.pop(name, ([], []))
        pending += needs if len(pending) < MAX_TASKS else []
        if lines:  # each line has a shell of its own
            yield _launch("\n".join(f"({line}\n)" for line in lines), path, name)


def _parameters(justfile: str, name: str, given: list[str]) -> dict[str, str]:
    """What a recipe's parameters hold: the words after its name, or else their defaults."""
    heading = re.search(rf"(?m)^@?{re.escape(name)} ([^:\n]*+):(?!=)", justfile)
    values = {}
    for index, word in enumerate(heading[1].split()[:MAX_TASKS] if heading else []):
        parameter, _, default = word.partition("=")
        taken = given[index:] if word[0] in "+*" else given[index : index + 1]
        values[parameter.lstrip("+*$")] = " ".join(taken) or (default[1:-1] if default[:1] in "'\"" else "")
    return {parameter: value for parameter, value in values.items() if value}


def _mise_tasks(text: str) -> Recipes:
    import tomllib

    try:
        tasks = _table(tomllib.loads(text), "tasks")
    except (ValueError, RecursionError):
        return {}
    tables = {name: task if isinstance(task, dict) else {"run": task} for name, task in tasks.items()}
    return {name: (_strings(task.get("depends")), _strings(task.get("run"))) for name, task in tables.items()}


def _recipes(text: str, settings: dict[str, str]) -> Recipes:
    """The plain subset that make and just share: variables, targets and indented lines."""
    recipes: Recipes = {}
    variables = {"RM": "rm -f", "MAKE": "make", "HOME": "~", "CURDIR": ".", "PWD": "."}
    targets: list[str] = []
    for line in text.replace("\r", "").replace("\\\n", " ").split("\n"):
        if line[:1] in ("\t", " "):
            for target in targets:
                recipes[target][1].append(line.strip().lstrip("@-+"))
        elif setting := re.match(r"(?:export +)?(\w++) *[:?]?= *([^#]*)", line):
            variables[setting[1]] = setting[2].strip().strip("\"'")
        elif heading := re.match(r"@?([^#:=][^#:]*)::?([^;#]*)(?:;(.*))?", line):
            targets = heading[1].split()[:MAX_TASKS]
            for target in targets:
                needs, lines = recipes.setdefault(target, ([], []))
                needs += heading[2].split()
                lines += _strings(heading[3])
    variables |= settings
    return {name: (needs, list(_filled(lines, variables))) for name, (needs, lines) in recipes.items()}


def _filled(lines: list[str], variables: dict[str, str]) -> Iterator[str]:
    def value(match: re.Match[str]) -> str:
        name = (match[1] or match[2] or match[3]).strip()
        return variables.get(name, UNKNOWN + "variable")[:400]

    for line in lines:
        for _ in range(3):
            if len(line) < 4000:
                line = re.sub(r"(?<!\$)\$\((\w+)\)|(?<!\$)\$\{(\w+)\}|\{\{([^{}]+)\}\}", value, line)
        yield line.replace("$$", "$")
