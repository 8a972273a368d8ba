"""What the routine uses of many programs share: the names of tasks, flags and variables."""

import re

from jev_mcp.local.notation import Examples, Program, Routine
from jev_mcp.local.programs.changes import SHIPPING
from jev_mcp.local.programs.undeclared import by_its_words
from jev_mcp.local.syntax.words import names, words_in
from jev_mcp.local.verbs import DESTROYING, EMPTYING, REMOVING

TASK_NAME = r"\w[\w:-]*|(?::[\w-]+)+"  # test:unit, and Gradle's :app:test
GRADLE_PROJECT = r"^:(?:[\w-]+:)*"
WORK = """
build compile assemble test tests spec specs unit coverage cov lint clippy vet fmt format prettier eslint biome ruff
mypy pytest vitest jest rubocop ktlint detekt spotless checkstyle typecheck tsc types typing check checks verify
validate bench
"""
# What is worked on, which may come first: `css:build`, `type-check`, `go-test`.
SUBJECTS = "css js ts go py rust type style docs web ui app api lib cli frontend backend client server integration run"
NOT_WORK = f"""
{SHIPPING} {DESTROYING} {REMOVING} {EMPTYING} release clean cleanup distclean clobber fresh install uninstall setup
upgrade bump tag commit send submit kill stop down prod production prd staging stage live remote cloud ssh docker image
db database disk drive infra terraform update bless connected device and then
"""
MORE_THAN_WORK = r"deploy|publish|release|migrat|clean|install|upload|destroy|:::"  # also run on, as in `predeploy`

TESTING = """
-v -q -x -s -b --verbose --quiet --silent --bail --run --ci --coverage --no-coverage --no-cache --color --no-color
--no-colors --runInBand --passWithNoTests --forceExit --detectOpenHandles --watch=false --watchAll=false --no-watch
--changed --onlyChanged --findRelatedTests --list --listTests --fail-fast --nocapture --lf
--help --version --reporter= --reporters= --project= --selectProjects= --maxWorkers= --workers= --timeout= --retries=
--testTimeout= --shard= --tb= --config= -t=PATTERN -k=PATTERN -g=PATTERN --grep=PATTERN --filter=PATTERN
--testNamePattern=PATTERN --test-name-pattern=PATTERN --testPathPattern=PATTERN --testPathPatterns=PATTERN
--environment= --no-file-parallelism --collectCoverageFrom= --coverageReporters= --coverage.enabled --coverage.include=
--coverage.reporter= --allow-read
"""
LINTING = """
-v -q --verbose --quiet --fix --check --write --diff --strict --cache --no-cache --color --no-color --help --version
--config= --format= --max-warnings=
"""
# What a task may pass on to the tool that it runs.
PASSED_ON = f"-- {TESTING} {LINTING} --noEmit --pretty --force -run=PATTERN -count= -race -short"
VARIABLES = """
CI= LANG= LC_ALL= TZ= NO_COLOR= FORCE_COLOR= DEBUG=PATTERN NODE_ENV=test|development NODE_NO_WARNINGS=
NODE_OPTIONS=--max-old-space-size=*|--experimental-vm-modules|--no-warnings PYTHONPATH= PYTHONDONTWRITEBYTECODE=
PYTHONUNBUFFERED= PYTHONHASHSEED= DJANGO_SETTINGS_MODULE= MPLBACKEND= QT_QPA_PLATFORM= UV_CACHE_DIR=OUTPUT
CGO_ENABLED= GOOS= GOARCH= GOWORK=off GOCACHE=OUTPUT GOMODCACHE=OUTPUT GOLANGCI_LINT_CACHE=OUTPUT RUST_BACKTRACE=
RUST_LOG=PATTERN CARGO_TARGET_DIR=OUTPUT CARGO_TERM_COLOR= RAILS_ENV=test MIX_ENV=test GIT_EDITOR=true
"""


def is_routine_task(name: str) -> bool:
    """By its name alone, which starts with the work and says nothing beyond it."""
    words = words_in(re.sub(GRADLE_PROJECT, "", name))
    work = next((word for word in words if word not in names(SUBJECTS)), "")
    is_work = name.startswith("e2e") or name == "all" or work in names(WORK)
    return bool(re.fullmatch(TASK_NAME, name)) and is_work and not says_more(name.replace("spotlessApply", ""))


def says_more(word: str) -> bool:
    return bool(names(NOT_WORK).intersection(words_in(word)) or re.search(MORE_THAN_WORK, word.lower()))


def tool(names: str, *routine: Routine) -> Program:
    """A program of which only the routine uses are known. Any other goes by its words, as a stranger's does."""
    return Program(names, routine=routine, does=by_its_words)


EXAMPLES: Examples = {
    "routine": ("npm run type-check", "make test-unit lint", "npm run css:build", "NODE_ENV=test CI=1 npm run e2e"),
    "unproved": (
        "npm run dev",
        "npm test -- -u",
        "npx vitest run --update",
        "npm run test:update-snapshots",
        "npm run build:deploy",
        "npm run build-and-announce",
        "npm run test:staging",
        "npm run announce:build",
        "make buildclean",
        "make test-predeploy",
        "NODE_OPTIONS='--require ./x.js' npm test",
        "DATABASE_URL=postgres://db.example.net/shop npm test",
        "PYTHONPATH=src:/tmp/x pytest",
    ),
}
