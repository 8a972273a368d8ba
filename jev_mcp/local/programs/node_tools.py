"""The compilers, test runners, linters and formatters of JavaScript."""

from jev_mcp.local.notation import ALWAYS, Examples, Program, ReadOnly, Routine
from jev_mcp.local.programs.everyday import LINTING, PASSED_ON, TESTING, tool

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
MONOREPO = f"{PASSED_ON} -F=PATTERN --continue --affected --concurrency= --output-logs= --parallel"
NX = "--all --verbose --parallel --skip-nx-cache --base= --projects= -p="
BUILDS = "build|check|lint|typecheck"
PROGRAMS = (
    Program("tsc", reads=[ReadOnly("--version|-v")], routine=[Routine("", TSC)]),
    tool("tsgo vue-tsc", Routine("", TSC)),
    Program("jest", tests=ALWAYS, routine=[Routine("", f"{TESTING} -i -c= --no-watchman --json")]),
    Program("vitest", tests=ALWAYS, routine=[Routine("", f"{TESTING} -c= --root= --dir= --pool= --typecheck")]),
    tool("mocha ava tap tape jasmine", Routine("", f"{TESTING} -R= --exit --recursive --check-leaks")),
    tool("playwright", Routine("test", f"{TESTING} -c= --headed --last-failed --repeat-each= --trace=")),
    tool("eslint oxlint stylelint prettier oxfmt markdownlint markdownlint-cli2", Routine("", LINT)),
    tool("biome", Routine("check|lint|format|ci", LINT)),
    tool("svelte-check knip", Routine("", "--tsconfig= --output= --threshold= --reporter=", "none")),
    tool("vite next astro nuxt nuxi ng", Routine(BUILDS, "--mode= --configuration= --no-lint", "none")),
    tool("ultracite", Routine("check|fix")),
    tool("webpack tsup", Routine("", "--mode= --config= --dts", "none")),
    Program("turbo", routine=[Routine("run", MONOREPO, "tasks"), Routine("", MONOREPO, "tasks")]),
    tool("nx", Routine("TASK", NX), Routine("run-many|affected -t", NX, "tasks")),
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
        "npx turbo run build test --filter=@shop/api",
        "npx nx test api",
        "yarn next build",
    ),
    "unproved": (
        "tsc --outDir src",
        "eslint -o notes.txt src",
        "prettier --write ~/Documents",
        "prettier --write '{src,/srv}/*.js'",
        "npx playwright install",
        "turbo run build ship-it",
        "nx run-many -t build -t announce",
        "next dev",
        "/tmp/node_modules/.bin/jest",
    ),
}
