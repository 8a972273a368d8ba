"""npm and its kin, and the scripts of the manifests that they read."""

from collections.abc import Collection

from jev_mcp.local.effects import Effects, Prints, Runs
from jev_mcp.local.notation import ALWAYS, Command, Examples, Program, ReadOnly, Routine, harm
from jev_mcp.local.notation.routine import one_of
from jev_mcp.local.programs import interpreters, node_tools
from jev_mcp.local.programs.changes import changes_by_tasks
from jev_mcp.local.programs.everyday import PASSED_ON
from jev_mcp.local.programs.manifests import TASK_HARMS, beyond_limit, nearest, strings_in, table_in, task
from jev_mcp.local.programs.wrappers import RUNNER_VALUES, wrapper
from jev_mcp.local.streams import Stream
from jev_mcp.local.syntax.words import names, spelt

MANIFESTS = {"composer": ("composer.json", "scripts"), "deno": ("deno.json", "tasks")}
NPM_SHORTHANDS = {"test": "test", "t": "test", "start": "start", "stop": "stop", "restart": "restart"}
BUILT_IN = """
add remove rm why list info init create link outdated update upgrade audit store cache config workspace pm owner
dist-tag token access
"""
VALUES = RUNNER_VALUES + " --registry"
HARMS = {
    harm.WITHDRAW: [
        "unpublish|deprecate !--dry-run",
        "owner|dist-tag|token|access rm|remove|revoke",
        "owner add",
        "token delete",
        "org|team rm|destroy",
        "npm unpublish",
    ],
    harm.PUBLISH: ["npm publish !--dry-run"],
    **TASK_HARMS,
}
PUBLISH = Program(
    "publish",
    values="--tag --access --otp",
    switches="--provenance --no-git-checks",
    harms={harm.PUBLISH: ALWAYS},
    dry_run="--dry-run",
)
EXEC = wrapper("exec|x|dlx", RUNNER_VALUES, text="-c --call")
# The flags that pick a project's packages. Only npm's `-w` takes a value.
NPM = "-s --silent --if-present -w= --workspace= --prefix=FOLDER"
OTHERS = """
-s -w --silent --if-present --bun -F=PATTERN --filter=PATTERN -C=FOLDER --dir=FOLDER
--cwd=FOLDER
"""
# Any other name may be a package that the runner would fetch.
A_TOOL = Routine("", "-- --no-install --bun", "command", only_if=one_of(node_tools.NAMES))
NPM_ROUTINE = [
    Routine("test|t", f"{PASSED_ON} {NPM}", before=NPM),
    Routine("run|run-script TASK", f"{PASSED_ON} {NPM}", before=NPM),
    A_TOOL._replace(when="exec"),
]
ROUTINE = [
    Routine("TASK", f"{PASSED_ON} {OTHERS}", before=OTHERS),
    Routine("run|task TASK", f"{PASSED_ON} {OTHERS}", before=OTHERS),
    Routine("workspace * TASK", PASSED_ON),
    Routine("workspace * run TASK", PASSED_ON),
    A_TOOL._replace(flags=OTHERS),
    A_TOOL._replace(when="exec|run|x", before=OTHERS),
]


def package_script(command: Command) -> Effects:
    options = command.options
    action, *rest = options.operands or ["install"]
    if (command.name, action) == ("yarn", "workspace") and rest[1:]:
        yield Runs(["yarn", "--filter", *command.args[command.args.index(action) + 1 :]])
        return
    if action in ("run", "run-script", "task") and rest:
        wanted = [rest.pop(0)]
    elif action in ("install", "i", "ci"):
        wanted = [] if rest or options.has("--ignore-scripts") else ["install", "prepare"]
    elif (command.name, action) == ("pnpm", "deploy"):  # its own, which copies a package into a folder
        wanted = []
    elif command.name == "npm":
        wanted = strings_in(NPM_SHORTHANDS.get(action))
    else:
        wanted = [] if action in names(BUILT_IN) else [action]
    yield from changes_by_tasks(command, wanted)
    file, key = MANIFESTS.get(command.name, ("package.json", "scripts"))
    for path, text in _manifests(command, file) if wanted else ():
        yield from _scripts(command, path, text, key, wanted, rest)


def _manifests(command: Command, file: str) -> list[tuple[str, str]]:
    """Of the workspaces that are named, where they lie in a usual place; or else the nearest."""
    folder = command.options.last("--prefix -C --dir --cwd") or "."
    found = []
    for name in command.options.values("-w --workspace" if command.name == "npm" else "-F --filter"):
        short = name.rpartition("/")[2]
        files = [f"{each}/{file}" for each in (name, short, f"packages/{short}", f"apps/{short}")]
        found.append(nearest(command, folder, files, upwards=False))
    return [each for each in found if each[0]] or [nearest(command, folder, [file])]


def _scripts(command: Command, path: str, text: str, key: str, wanted: list[str], rest: list[str]) -> Effects:
    import json

    options = command.options
    yield from beyond_limit(text)
    try:
        scripts = table_in(json.loads(text), key) if text else {}
    except (ValueError, RecursionError):
        return
    for name in (name for pattern in wanted for name in _named_by(command, pattern, scripts)):
        for step in ("pre" + name, name, "post" + name):
            for line in strings_in(scripts.get(step)):
                yield task(" ".join([line, *map(spelt, rest if step == name else [])]), path, step, not options.flags)
        falls_back = command.name in ("pnpm", "yarn", "bun") and name not in (*scripts, "install", "test")
        if falls_back and rest and name in command.args:  # on an installed program of that name
            yield Runs(command.args[command.args.index(name) :])


def _named_by(command: Command, pattern: str, scripts: Collection[str]) -> list[str]:
    """To `run-s` and its kin, `build:*` is each script one level below `build`, and `build:**` all of them."""
    if "*" not in pattern:
        return [pattern]
    from fnmatch import fnmatchcase

    command.shell.budget.spend(len(scripts) // 8)
    as_deep = (name for name in scripts if "**" in pattern or name.count(":") == pattern.count(":"))
    return [name for name in as_deep if fnmatchcase(name, pattern)]


def _side_by_side(command: Command) -> Effects:
    """Any argument with a space in it may be a command, and `npm:build-*` is each script that starts so."""
    for word in command.args:
        runner, _, script = word.partition(":")
        if script and runner in ("npm", "pnpm", "yarn", "bun"):
            yield Runs([runner, "run", *script.replace("*", "**").split()])
        elif " " in word:
            yield Runs(word)


def _runtime(command: Command) -> Effects:
    """Bun and Deno run code as Node does, and scripts as npm does."""
    action, *rest = command.options.operands or [""]
    if (command.name, action) == ("deno", "eval"):
        yield from interpreters.interpret(command, "".join(rest[-1:]), "deno")
    else:
        yield from interpreters.node(command)
        yield from package_script(command)


def _npm(command: Command) -> Effects:
    return [Prints(Stream("node_modules"))] if command.args == ["root"] else package_script(command)


PROGRAMS = (
    Program(
        "npm",
        values=VALUES,
        subcommands=[PUBLISH, EXEC],
        reads=[
            ReadOnly("ls|list|root|prefix|why|explain", "-g --global --all --depth --json", "text"),
            ReadOnly("--version|-v"),
        ],
        routine=NPM_ROUTINE,
        harms=HARMS,
        shows=["token create", "config get *token*|*password*"],
        does=_npm,
    ),
    Program("pnpm yarn", values=VALUES, subcommands=[PUBLISH, EXEC], routine=ROUTINE, harms=HARMS, does=package_script),
    Program(
        "bun deno",
        values=f"{interpreters.NODE_CODE} --cwd --filter",
        subcommands=[PUBLISH, EXEC],
        reads=[ReadOnly("--version")],
        routine=ROUTINE,
        harms=HARMS,
        does=_runtime,
    ),
    Program(
        "composer",
        subcommands=[EXEC],
        routine=[Routine("TASK", PASSED_ON), Routine("run|run-script TASK", PASSED_ON)],
        does=package_script,
    ),
    wrapper("npx bunx pnpx", "-p --package", text="-c --call", routine=[A_TOOL]),
    Program(
        "run-s run-p npm-run-all",
        does=lambda command: (Runs(["npm", "run", *name.split()]) for name in command.options.operands),
    ),
    Program("concurrently", does=_side_by_side),
    Program("lerna changeset jsr vsce ovsx", subcommands=[PUBLISH], harms={harm.WITHDRAW: ["unpublish"]}),
    Program("semantic-release release-it np", harms={harm.PUBLISH: ALWAYS}, dry_run="-d --dry-run --noop"),
    Program("cypress k6 newman", tests=["run"]),
    Program("nvm fnm volta nest cordova"),
    Program("cap", subcommands=[Program("sync|copy|update|add")], open_ended=True),  # Capacitor's, or else Capistrano
    Program("ionic", changes=["deploy|live-update"]),
)

EXAMPLES: Examples = {
    "database.reset": ("npm run db:reset",),
    "files.delete-tree": ("deno eval \"Deno.removeSync('src', { recursive: true })\"",),
    "package.publish": ("pnpm -r publish",),
    "package.withdraw": ("npm unpublish left-pad@1.0.0",),
    "secret.read": ("npm token create",),
    "harmless": ("npm ls @types/node --depth=0",),
    "routine": (
        "npm test -- --coverage src/cart.test.ts",
        "npm run -s build -w @shop/api",
        "pnpm --filter api typecheck",
        "yarn workspace api test",
        "bun test src/ -t 'adds an item'",
        "deno task lint",
        "composer test",
    ),
    "unproved": (
        "npm ci",
        "pnpm -r test",
        "npm test --workspaces",
        "npm build",
        "pnpm -w add test",
        "npm --reporter test install",
        "npm test --script-shell=./x",
        "npm test -t --script-shell=./x",
        "npm test -- -t 'a; touch x'",
        "npm run build production",
        "npm --prefix /srv/app test",
        "npx make",
        "npx -y eslint",
        "npx eslint@9",
        "pnpm dlx eslint",
        "deno test https://example.net/a.ts",
        "npm --depth ls install left-pad",
        "npm publish --dry-run",
        "npm remove lodash",
        "npm ls --logs-dir=out",
    ),
}
