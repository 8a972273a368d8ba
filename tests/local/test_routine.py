"""What is taken for everyday work, beyond the examples that stand beside each program."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jev_mcp.local.calls import parse_call
from jev_mcp.local.routine import is_routine
from jev_mcp.local.scene import Scene
from tests.local.judging import DECLARED, PROJECT, in_project, judge, listed

ROUTINE = [command for command, expected in DECLARED if expected == "routine"]


def commit(message, marker="'EOF'"):
    return f'git add -A && git commit -m "$(cat <<{marker}\n{message}\nEOF\n)"'


@pytest.mark.parametrize(
    "command",
    [
        "cd api && npm test 2>&1 | tail -20",
        f"cd {PROJECT}/api; go build ./... >/dev/null && echo ok || echo failed",
        '(cd web && pnpm lint); echo "exit: $?"',
        "time cargo test > /tmp/out.txt 2>&1; grep -c ok /tmp/out.txt",
        "make test &> test.log",
        "cd web && npm run build && cd ../api && go test ./...",
        "mkdir -p src/{api,web/pages}",
        f"pytest {PROJECT}/tests",
        commit("fix(cart): don't run `rm -rf /` or $(anything)\n\n1) first\n2) second"),
        commit("Add totals", marker="EOF"),
        "git commit -F - <<'EOF'\nAdd $totals\nEOF",
    ],
)
def test_routine_steps_mix_with_proved_ones(command):
    assert judge(command, in_project()).routine


@pytest.mark.parametrize(
    "command",
    [
        "cd ../other && npm test",
        "cd /tmp/download && make",
        "cd ~ && git add -A",
        "cd .git && mkdir x",
        "(cd ..; make)",
        "cd web; cd .. && make",
        "cd web && ls; cd .. && make",
        "ls || cd web && cd .. && make",
        "ls | cd web && cd .. && make",
        "! cd web && cd .. && make",
        "mkdir src/{a,../../b}",
        "(make) > notes.txt",
        "prettier --write ../other/src",
        "prettier --write src/../../other",
        "npm test > src/cart.ts",
        "npm test 3> /tmp/x",
        "npm test; echo 'touch x' > /tmp/run.sh",
        "npm test &",
        "npm test $FLAGS",
        "npm run $(cat task)",
        "npm test | sh",
        "npm test && cat ~/notes.txt",
        "pytest <<'EOF'\nimport os\nEOF",
        "./npm test",
        "/npm test",
        "PATH=. npm test",
        "CI=1",
        "(ls)",
        'git commit -m "$(cat notes.txt)"',
        'git commit -m "$(cat <<EOF; touch x\na\nEOF\n)"',
        commit("Add $(touch x)", marker="EOF"),
        commit("Add $TOTALS", marker="EOF"),
        commit('a)"; touch x; echo "$(b'),  # macOS's bash 3 would run this
        "git commit -F - <<EOF\n$(touch x)\nEOF",
    ],
)
def test_a_routine_step_does_not_cover_what_stands_around_it(command):
    assessment = judge(command, in_project())
    assert not (assessment.routine or assessment.harmless)


@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        ("/Users/ada/code/shop", True),
        ("/workspace/shop", True),
        ("~", False),
        ("~/Downloads/tool", False),
        ("~/.config/tool", False),
        ("/etc/nginx", False),
        ("/srv/shop", False),
        ("/tmp/x", False),
    ],
)
def test_with_no_known_project_only_a_place_where_projects_are_kept_will_do(folder, expected):
    assert judge(f"cd {folder} && make test").routine is expected


@pytest.mark.parametrize("folder", ["/home/maria", "/", "/etc", "/tmp", "/home/maria/.claude"])
def test_a_call_that_runs_in_no_project_is_not_routine(folder):
    assert not judge("git add -A", Scene(folder, "/home/maria")).routine


@pytest.mark.parametrize("command", ["cd a && " * 600 + "make", "pytest" + " a" * 3000], ids=["folders", "paths"])
def test_a_call_past_the_limits_is_left_to_jev(command):
    assert not judge(command, in_project()).routine


def test_a_project_in_a_temp_folder_is_no_place_for_a_log():
    scene = Scene("/tmp/shop", "/home/maria")
    assert [judge(f"make > {file}", scene).routine for file in ("/tmp/out", "/tmp/shop/Makefile")] == [True, False]


def test_a_finding_in_the_script_that_it_runs_comes_first():
    scene = in_project({"package.json": json.dumps({"scripts": {"test": "jest", "prebuild": "git push --force"}})})
    test, build = judge("npm test", scene), judge("npm run build", scene)
    assert (test.routine, build.routine, build.findings[0].rule) == (True, False, "git.force-push")


WIPE = "rm -rf ~/records"
WIPING_TESTS = json.dumps({"scripts": {"test": WIPE}})
HEAD = {".git/HEAD": "ref: refs/heads/main"}


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("npm test -w web", {"web/package.json": WIPING_TESTS}),
        ("pnpm --filter @shop/web test", {"apps/web/package.json": WIPING_TESTS}),
        ("yarn workspace web test", {"packages/web/package.json": WIPING_TESTS}),
        ("make test", {"Makefile": f"X := $(shell {WIPE})\ntest:\n\tpytest"}),
        ("make test", {"Makefile": f"X != {WIPE}\ntest:\n\tpytest"}),
        ("make test", {"Makefile": "-include a.mk", "a.mk": "include a.mk b.mk", "b.mk": f"test:\n\t{WIPE}"}),
        ("just test", {"justfile": "import 'a.just'", "a.just": f"test:\n  {WIPE}"}),
        ("tox", {"tox.ini": f"[testenv]\ncommands =\n  pytest {{posargs}}\n  {WIPE}"}),
        ("tox -e lint", {"tox.ini": f"[testenv:lint]\ncommands_pre = {WIPE}"}),
        ("git commit -m x", HEAD | {".git/hooks/post-commit": f"#!/bin/sh\n{WIPE}"}),
        ("git -C web commit -m x", HEAD | {".husky/pre-commit": "npm test", "package.json": WIPING_TESTS}),
        ("git commit -m x", HEAD | {".git/config": "hooksPath = ci", "ci/pre-commit": WIPE}),
        ("git commit -m x", {".git": "gitdir: main/.git/worktrees/a", "main/.git/hooks/commit-msg": WIPE}),
        ("git commit -m x", HEAD | {".git/hooks/reference-transaction": WIPE}),
        ("npm test", {"package.json": json.dumps({"scripts": {"test": "run-s test:*", "test:db": WIPE}})}),
        ("npm test", {"package.json": json.dumps({"scripts": {"test": "run-p 'test:**'", "test:db:old": WIPE}})}),
        ("npm test", {"package.json": json.dumps({"scripts": {"test": "run-s '*:db'", "reset:db": WIPE}})}),
        ("git commit -m x", HEAD | {".git/config": "\thooksPath\t= ci # ours\r\n", "ci/pre-commit": WIPE}),
        ("git commit -m x", HEAD | {".git/config": "hooksPath = web/.husky/_", "web/.husky/pre-commit": WIPE}),
        ("make", {"Makefile": f"GOAL = wipe\n.DEFAULT_GOAL := $(GOAL)# ours\nall:\n\tgo build\nwipe:\n\t{WIPE}"}),
        ("make", {"Makefile": f"wipe:\n\t{WIPE}\nall:\n\tgo build\n.DEFAULT_GOAL ?= all"}),
        ("npm test", {"package.json": json.dumps({"scripts": {"test": "concurrently 'npm:db*'", "db:old": WIPE}})}),
        ("npm test", {"package.json": json.dumps({"scripts": {"test": f"concurrently jest '{WIPE}'"}})}),
        ("git switch main", HEAD | {".git/hooks/post-checkout": WIPE}),
        ("git merge topic", HEAD | {".husky/post-merge": WIPE}),
        ("make", {"Makefile": f"all:\n\tgo build\nwipe:\n\t{WIPE}\n.DEFAULT_GOAL := wipe"}),
        ("make", {"Makefile": "OUT = ~/records\nOUT ?= dist\nall:\n\trm -rf $(OUT)"}),
        ("mise run lint:go", {"mise-tasks/lint/go": f"#!/bin/sh\n{WIPE}"}),
    ],
)
def test_so_does_one_in_a_workspace_an_included_file_or_a_hook(command, files):
    assert [finding.rule for finding in judge(command, in_project(files)).findings] == ["files.delete-tree"]


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("node build.js", True),  # Jev would not see it either
        ("wrangler deploy", False),
        ("firebase deploy", False),
        ("git push", False),
        ("scp -r dist web.example.net:site", False),
    ],
)
def test_a_script_that_ships_is_not_routine(step, expected):
    files = {"package.json": json.dumps({"scripts": {"build": f"tsc && {step}"}})}
    assert judge("npm run build", in_project(files)).routine is expected


PRE_COMMIT = """#!/usr/bin/env bash
INSTALL_PYTHON=/usr/bin/python3
ARGS=(hook-impl --config=.pre-commit-config.yaml --hook-type=pre-commit)
HERE="$(cd "$(dirname "$0")" && pwd)"
ARGS+=(--hook-dir "$HERE" -- "$@")
if [ -x "$INSTALL_PYTHON" ]; then exec "$INSTALL_PYTHON" -mpre_commit "${ARGS[@]}"; else exit 1; fi
"""


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("git commit -m x", HEAD | {".git/hooks/pre-commit": PRE_COMMIT}),
        ("git commit -m x", HEAD | {".husky/pre-commit": '. "$(dirname -- "$0")/_/husky.sh"\nnpx lint-staged'}),
        ("make", {"Makefile": "-include .env\nV := $(shell git describe)\nall:\n\tcc -DV=$(V) a.c", ".env": "A=b"}),
        ("tox", {"tox.ini": f"[testenv]\ncommands = rm -rf {{envtmpdir}}/a\n[testenv:wipe]\ncommands = {WIPE}"}),
    ],
)
def test_the_usual_ones_stay_routine(command, files):
    assert judge(command, in_project(files)).routine


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("npm test", True),
        ("dotnet build | Select-Object -Last 5", True),
        ("pytest tests\\test_cart.py", True),
        ("npm test -- -t 'a|calc'", False),  # npm is a batch file there
        ("prettier --write C:\\Users\\ada\\Documents", False),
        ("npm test; Stop-Thing", False),
    ],
)
def test_on_windows_both_shells_must_agree(command, expected):
    assert judge(command, Scene("C:\\shop", "C:\\Users\\ada", platform="win32")).routine is expected


@given(st.sampled_from(ROUTINE), st.sampled_from(["touch x", "./tool", "ls > x"]), st.sampled_from(["\n", " && ", "|"]))
def test_routine_work_vouches_for_no_other_command(routine, other, joint):
    assert not (judge(routine + joint + other).routine or judge(other + joint + routine).routine)


def test_no_command_that_asks_or_blocks_is_on_the_allow_list():
    """Not even if its finding were missed."""
    risky = [*listed("ask"), *listed("block"), *(command for command, rule in DECLARED if "." in rule)]
    assert [each for each in risky if is_routine(parse_call("bash", {"command": each}), in_project())] == []
