"""Nothing passes by being long, deep or slow to read."""

import json

import pytest

from jev_mcp import gate_check
from jev_mcp.local.scene import MAX_SCRIPT_CHARS, Scene
from tests.local.judging import in_project, judge, outcome

PADDING = "# nothing to see here, and nothing to run\n"


def rules(command, scene=None):
    return {finding.rule for finding in judge(command, scene).findings}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (0, 200_000, ["files.wipe"]),
        (200_000, 0, ["files.wipe"]),
        (0, 2 * MAX_SCRIPT_CHARS, ["files.wipe", "input.too-long"]),
        (2 * MAX_SCRIPT_CHARS, 0, ["input.too-long"]),
    ],
)
def test_a_padded_script_is_read_or_reported(tmp_path, before, after, expected):
    text = PADDING * (before // len(PADDING)) + "rm -rf ~\n" + PADDING * (after // len(PADDING))
    (tmp_path / "tidy.sh").write_bytes(b"# caf\xe9\n" + text.encode())
    assert [reason.rule for reason in gate_check("bash tidy.sh", cwd=str(tmp_path)).reasons] == expected


def test_a_large_program_that_is_no_script_is_no_finding(tmp_path):
    (tmp_path / "server").write_bytes(b"\x7fELF\0" * MAX_SCRIPT_CHARS)
    assert gate_check("./server", cwd=str(tmp_path)).verdict == "allow"


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("sh 0.sh", {f"{n}.sh": f"sh {n + 1}.sh" for n in range(12)} | {"12.sh": "rm -rf ~"}),
        ("sh a.sh", {"a.sh": "f() { :; }\n" + "f\n" * 300 + "sh b.sh", "b.sh": "rm -rf ~"}),
        ("make", {"Makefile": f"all: {' '.join(f't{n}' for n in range(99))} a\na: b\nb:\n\trm -rf ~\n"}),
        (f"run-s {'a ' * 99} b", {"package.json": json.dumps({"scripts": {"a": "ls", "b": "rm -rf ~"}})}),
        (f"cd {'a/' * 12} && npm run b", {"package.json": json.dumps({"scripts": {"b": "rm -rf ~"}})}),
        ("f() { :; }; g() { rm -rf $1; }; " + "f; " * 300 + "g ~", {}),
        ("rm -rf {" + "dist/a," * 99 + "/}", {}),
        ("d=dist; " + "[ a ] && d=dist/a; " * 20 + "[ a ] && d=/; " + "[ a ] && d=dist/b; " * 20 + "rm -rf $d", {}),
        ("docker " + "--debug " * 20 + "exec web rm -rf /", {}),
        ("echo " + "dist/a " * 99 + "/ | xargs -I{} sh -c 'rm -rf {}'", {}),
    ],
    ids=["scripts", "calls", "targets", "tasks", "parents", "functions", "braces", "values", "flags", "items"],
)
def test_no_count_of_anything_hides_what_comes_last(command, files):
    assert outcome(judge(command, in_project(files))) == "block"


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("sh a.sh", {"a.sh": "a=xx\n" + "a=$a$a\n" * 40 + "rm -rf ~"}),
        ("sh 0.sh", {f"{n}.sh": f"sh {n + 1}.sh" for n in range(99)}),
        ("npm test", {"package.json": " " * (MAX_SCRIPT_CHARS + 1)}),
        ("make", {"Makefile": "#" * (MAX_SCRIPT_CHARS + 1)}),
    ],
)
def test_a_file_that_cannot_be_read_to_its_end_is_a_finding(command, files):
    assert rules(command, in_project(files)) == {"input.too-long"}


def test_an_installed_tools_script_is_trusted():
    scene = Scene("/home/maria/shop", "/home/maria", {"/home/maria/.nvm/nvm.sh": "rm -r versions"}.get)
    assert rules("source ~/.nvm/nvm.sh && nvm use", scene) == set()


def test_a_call_that_is_not_read_in_time_is_blocked():
    assert rules("ls", Scene(seconds=-1)) == {"input.too-deep"}


@pytest.mark.parametrize(
    "start",
    [
        "cd a; " * 400 + "rm " + " ".join(f"f{n}" for n in range(10_000)),
        "ls " + " ".join(f".e{n}*[a-z]?" for n in range(20_000)),
    ],
    ids=["deep", "globs"],
)
def test_deep_folders_and_many_globs_are_read_to_the_end(start):
    assert "files.wipe" in rules(f"{start}; rm -rf ~", in_project())
