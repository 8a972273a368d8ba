"""The compilers, test runners, linters and formatters of JavaScript."""

from jev_mcp.local.effects import Effects
from jev_mcp.local.notation import ALWAYS, Command, Examples, Program, ReadOnly, Routine
from jev_mcp.local.programs.everyday import LINTING, TESTING, tool
from jev_mcp.local.programs.manifests import CODE_DOES_MORE, unread_if
from jev_mcp.local.programs.undeclared import by_its_words

TSC = """
-b -p= --project= --build --noEmit --pretty --strict --skipLibCheck --incremental --force --verbose --listFiles
--showConfig --esModuleInterop --allowJs --checkJs --noUnusedLocals --noUnusedParameters --target= --module= --lib=
--moduleResolution= --jsx= --declaration --emitDeclarationOnly --outDir=OUTPUT
"""
LINT = f"""
{LINTING} -c -l -w -f= --ext= --list-different --ignore-unknown --log-level= --ignore-path= --no-warn-ignored
--apply --changed --staged --reporter= --max-diagnostics= --diagnostic-level= --colors= --no-errors-on-unmatched
--no-error-on-unmatched-pattern --report-unused-disable-directives
"""
BUILDS = "build|check|lint|typecheck"
TSCONFIG = unread_if("tsconfig.json", CODE_DOES_MORE)


def _configured(command: Command) -> Effects:
    files = [f"{command.name}.config.{extension}" for extension in ("js", "cjs", "mjs", "ts", "mts")]
    return unread_if(" ".join(files), CODE_DOES_MORE)(command)


def _configured_tool(names: str, use: Routine) -> Program:
    return Program(names, routine=[use], does=lambda command: [*by_its_words(command), *_configured(command)])


PROGRAMS = (
    Program("tsc", reads=[ReadOnly("--version|-v")], routine=[Routine("", TSC)], does=TSCONFIG),
    tool("tsgo vue-tsc", Routine("", TSC)),
    Program(
        "jest", tests=ALWAYS, does=_configured, routine=[Routine("", f"{TESTING} -i -c= --env= --no-watchman --json")]
    ),
    Program(
        "vitest",
        tests=ALWAYS,
        does=_configured,
        routine=[Routine("", f"{TESTING} -c= --root= --dir= --pool= --typecheck")],
    ),
    tool("mocha ava tap tape jasmine", Routine("", f"{TESTING} -R= --exit --recursive --check-leaks")),
    tool("c8 nyc", Routine("", "--reporter= --all", "command")),
    _configured_tool("playwright", Routine("test", f"{TESTING} -c= --headed --last-failed --repeat-each= --trace=")),
    tool("eslint oxlint stylelint prettier oxfmt markdownlint markdownlint-cli2 xo standard tsd", Routine("", LINT)),
    tool("biome", Routine("check|lint|format|ci", LINT)),
    tool("svelte-check knip", Routine("", "--tsconfig= --output= --threshold= --reporter=", "none")),
    _configured_tool("vite next astro nuxt nuxi ng", Routine(BUILDS, "--mode= --configuration= --no-lint", "none")),
    tool("react-scripts", Routine("build|test", TESTING)),
    tool("ultracite", Routine("check|fix")),
    _configured_tool("webpack tsup tsdown rollup", Routine("", "-c --mode= --config= --dts", "none")),
)
NAMES = " ".join(program.names for program in PROGRAMS)

EXAMPLES: Examples = {
    "harmless": ("tsc --version",),
    "routine": (
        "tsc --noEmit -p tsconfig.json",
        "npx vitest run src/cart.test.ts -t 'adds|removes' --reporter=verbose",
        "./node_modules/.bin/eslint --fix src --max-warnings 0",
        "npx prettier --write 'src/**/*.{ts,tsx}'",
        "pnpm exec playwright test --project chromium",
        "yarn next build",
    ),
    "unproved": (
        "tsc --outDir src",
        "eslint -o notes.txt src",
        "prettier --write ~/Documents",
        "prettier --write '{src,/srv}/*.js'",
        "npx playwright install",
        "npx turbo run build",
        "nx test api",
        "next dev",
        "/tmp/node_modules/.bin/jest",
    ),
}
