"""A task is routine only if all that the project's files give it to run was read, and is routine too."""

import json

import pytest

from tests.local.judging import in_project, judge, outcome

HEAD = {".git/HEAD": "ref: refs/heads/main"}
SHIP = "ko apply"  # no rule knows it


def package(folder="", **scripts):
    return {f"{folder}package.json": json.dumps({"name": folder.strip("/"), "scripts": scripts})}


def basis(command, files):
    assessment = judge(command, in_project(files))
    return "routine" if assessment.routine else outcome(assessment)


@pytest.mark.parametrize(
    "script",
    [
        "tsc -b && vite build",
        "npm run clean && tsc",
        "cross-env NODE_ENV=production webpack",
        "run-s clean lint",
        "tsc && cp README.md dist/ && echo done > dist/stamp",
        "cd web && c8 mocha",
        "prettier --write . && git add src",
    ],
)
def test_a_script_of_everyday_steps_is_routine(script):
    assert basis("npm run build", package(build=script, clean="rm -rf dist", lint="eslint .")) == "routine"


@pytest.mark.parametrize(
    "script",
    [
        "vite build && wrangler deploy",
        "tsc && scp -r dist web.example.net:site",
        "tsc && git push",
        "git stash && tsc",
        "npm run announce",
        "npm-run-all build:*",
        "yarn version",
        "turbo run build",
        "node build.js",
        "tsc $FLAGS",
        "tsc && cp -r dist ../site",
        "tsc && mv src dist",
        "cd .. && tsc",
        "API_URL=https://example.net jest",
        ". ./.env && jest",
        "printenv",
        "echo $SHOP_KEY",
    ],
)
def test_one_other_step_leaves_it_to_jev(script):
    files = package(build=script, announce=SHIP, version="tsc") | {".env": "A=b"}
    assert basis("npm run build", files) == "unproved"


# A command, the files under which it is routine, and what is then added to the last of them.
CHANGED = [
    ("npm test", package(test="jest") | {".npmrc": "fund=false\n"}, "script-shell=./x"),
    ("npm test", package(test="jest"), ","),
    ("make", {"Makefile": ".PHONY: all\nGO ?= go\nall: ## Build\n\t$(GO) build\n"}, f"\t{SHIP}"),
    ("make", {"Makefile": f"all:\n\tgo build\nship:\n\t{SHIP}\n"}, ".DEFAULT_GOAL := ship"),
    ("make", {"Makefile": "SHELL := /bin/bash\nall: a\n\tgo build\n"}, f"%:\n\t{SHIP}"),
    ("make", {"Makefile": "all:\n\tgo build\n"}, "all: $(STEPS)"),
    ("make", {"Makefile": "all:\n\tgo build\n"}, "export GOFLAGS = -toolexec=x"),
    ("make", {"Makefile": "all:\n\tgo build\n"}, f"Makefile:\n\t{SHIP}"),
    ("make", {"Makefile": "all:\n\t$(GO) build\nGO ?= go\n"}, "GO = ko\nGO ?= go"),
    ("just test", {"justfile": "test:\n"}, "  #!/usr/bin/env python\n  pytest"),
    ("mise run test", {"mise.toml": "[tasks.test]\nrun = 'pytest'\n"}, "depends_post = ['ship']"),
    ("mise run test", {"mise.toml": "[tasks.test]\nrun = 'pytest'\n"}, "depends = ['elsewhere']"),
    ("mise run test", {"mise.toml": "[tasks]\ntest = 'pytest'", "mise.local.toml": "\n"}, "[tasks]"),
    ("mise run lint:go", {"mise-tasks/lint/go": "#!/bin/sh\ngo vet ./...\n"}, SHIP),
    ("tox", {"tox.ini": "[testenv]\ncommands = pytest {posargs}\n"}, "setenv = DB=postgres://example.net/a"),
    ("tox", {"tox.ini": "[tox]\nenvlist = py{311,312}\n"}, f"[testenv:py311]\ncommands = {SHIP}"),
    ("pytest", {"pytest.ini": "[pytest]\naddopts = -q"}, " --basetemp=src"),
    ("pytest", {"tests/conftest.py": "import shutil\n"}, "shutil.rmtree(HOME)"),
    ("npx jest", {"jest.config.js": "module.exports = {}\n"}, "require('child_process')"),
    ("npx vite build", {"vite.config.ts": "a = {outDir: 'dist'}\n"}, "b = {outDir: '../site'}"),
    ("tsc", {"tsconfig.json": '{"compilerOptions": {'}, '"outDir": "/var/www"}}'),
    ("cargo build", {"build.rs": "fn main() {"}, 'Command::new("ko") }'),
    ("gradle -p api test", {"api/build.gradle": "\n"}, "task a(type: Exec)"),
    ("pre-commit run", {".pre-commit-config.yaml": "repos:\n- hooks:\n  - id: ruff\n"}, f"    entry: {SHIP}"),
    ("rake test", {"Rakefile": "Rake::TestTask.new\n"}, "task test: :ship"),
    ("mix test", {"mix.exs": "[app: :shop]\n"}, 'aliases: [test: ["ship"]]'),
    ("cargo test", {".cargo/config.toml": "[target.x]\n"}, "runner = 'ssh board'"),
    ("cmake --build build", {"CMakeLists.txt": "add_subdirectory(a)", "a/CMakeLists.txt": "\n"}, "execute_process()"),
    ("dotnet build", {"shop.csproj": "<Project>"}, '<Exec Command="x"/>'),
    ("mvn package", {"pom.xml": "<module>a</module>", "a/pom.xml": "<goal>jar</goal>"}, "<goal>push</goal>"),
    (
        "./gradlew build",
        {"gradlew": "#!/bin/sh\nexec java", "settings.gradle": "include ':a', ':b:c'", "b/c/build.gradle": "\n"},
        "build.finalizedBy publish",
    ),
    ("./scripts/test.sh", {"scripts/test.sh": '#!/bin/sh\nset -eu\nrun() { pytest "$@"; }\nrun\n'}, SHIP),
    ("git commit -m x", HEAD | {".git/config": "hooksPath = ci", "ci/pre-commit": "ruff check\n"}, SHIP),
    ("git commit -m x", {".git": "gitdir: main/.git/worktrees/a", "main/.git/hooks/commit-msg": "true\n"}, SHIP),
    ("git switch main", HEAD | {".git/hooks/post-checkout": "#!/bin/sh\n"}, SHIP),
    ("git merge topic", HEAD | {".husky/post-merge": "tsc\n"}, SHIP),
]


@pytest.mark.parametrize(("command", "files", "added"), CHANGED)
def test_so_does_a_line_in_a_projects_file_that_runs_more_or_is_not_followed(command, files, added):
    last = list(files)[-1]
    assert (basis(command, files), basis(command, files | {last: files[last] + added})) == ("routine", "unproved")


@pytest.mark.parametrize(
    ("command", "files", "expected"),
    [
        ("pnpm --filter web test", package(test="jest") | package("web/", test="jest"), "routine"),
        ("pnpm --filter api test", package(test="jest") | package("services/x/", test=SHIP), "unproved"),
        ("pnpm -F api test", package(test="jest") | {"api/package.json": '{"scripts": {"test": "jest"}}'}, "unproved"),
        ("bun test", package(test="turbo run test"), "routine"),  # which is Bun's own, and not the script
        ("deno task test", {"deno.jsonc": "// tasks\n{}"}, "unproved"),
        ("tox", {"pyproject.toml": "[tool.tox]"}, "unproved"),
        ("./scripts/test", {"scripts/test": "#!/usr/bin/env python\nimport ship"}, "unproved"),
        ("./scripts/test", {"scripts/test": "#!/usr/bin/env elixir\nShip.now()"}, "unproved"),
        ("poetry run test && mkdir a", {}, "unproved"),
    ],
)
def test_a_task_must_be_found_where_it_is_defined(command, files, expected):
    assert basis(command, files) == expected
