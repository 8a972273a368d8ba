"""npm and its kin, and the scripts of the manifests that they read."""

from jev_mcp.local.effects import Effects, Prints, Runs
from jev_mcp.local.notation import ALWAYS, Command, Examples, Program, ReadOnly, harm
from jev_mcp.local.programs import interpreters
from jev_mcp.local.programs.changes import changes_by_tasks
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


def package_script(command: Command) -> Effects:
    import json

    options = command.options
    action, *rest = options.operands or ["install"]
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
    path, text = nearest(command, options.last("--prefix -C --dir --cwd") or ".", [file]) if wanted else ("", "")
    yield from beyond_limit(text)
    try:
        scripts = table_in(json.loads(text), key) if text else {}
    except (ValueError, RecursionError):
        return
    for name in wanted:
        for step in ("pre" + name, name, "post" + name):
            for line in strings_in(scripts.get(step)):
                yield task(" ".join([line, *map(spelt, rest if step == name else [])]), path, step, not options.flags)
        falls_back = command.name in ("pnpm", "yarn", "bun") and name not in (*scripts, "install", "test")
        if falls_back and rest and name in command.args:  # on an installed program of that name
            yield Runs(command.args[command.args.index(name) :])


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
        harms=HARMS,
        shows=["token create", "config get *token*|*password*"],
        does=_npm,
    ),
    Program("pnpm yarn", values=VALUES, subcommands=[PUBLISH, EXEC], harms=HARMS, does=package_script),
    Program(
        "bun deno",
        values=f"{interpreters.NODE_CODE} --cwd --filter",
        subcommands=[PUBLISH, EXEC],
        reads=[ReadOnly("--version")],
        harms=HARMS,
        does=_runtime,
    ),
    Program("composer", subcommands=[EXEC], does=package_script),
    wrapper("npx bunx pnpx", "-p --package", text="-c --call"),
    Program(
        "run-s run-p npm-run-all",
        does=lambda command: (Runs(["npm", "run", *name.split()]) for name in command.options.operands),
    ),
    Program("lerna changeset jsr vsce ovsx", subcommands=[PUBLISH], harms={harm.WITHDRAW: ["unpublish"]}),
    Program("semantic-release release-it np", harms={harm.PUBLISH: ALWAYS}, dry_run="-d --dry-run --noop"),
    Program("tsc", reads=[ReadOnly("--version|-v")]),
    Program("jest vitest", tests=ALWAYS),
    Program("cypress k6 newman", tests=["run"]),
    Program("nvm fnm volta turbo nest cordova"),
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
    "unproved": (
        "npm --depth ls install left-pad",
        "npm publish --dry-run",
        "npm remove lodash",
        "npm ls --logs-dir=out",
    ),
}
