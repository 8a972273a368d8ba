import subprocess
import sys

import pytest

from jev_mcp.local.calls import parse_call, tool_kind
from jev_mcp.local.judge import judge_call
from jev_mcp.local.scene import Scene
from tests.local.judging import in_project, outcome, rules

MASKED = "TOKEN=[masked:github-token#1]"


@pytest.mark.parametrize(
    ("kind", "tools"),
    [
        ("bash", "Bash PowerShell Shell run_shell_command run_in_terminal exec_command BASH"),
        ("write", "Write write_file create_file create Delete"),
        ("edit", "Edit MultiEdit NotebookEdit replace multi_replace_string_in_file apply_patch"),
        ("read", "Read read_file view Grep Glob"),
        ("fetch", "WebFetch web_fetch WebSearch fetch"),
        ("other", "mcp__files__read_file Task"),
    ],
)
def test_every_hosts_tool_names_map_to_one_kind(kind, tools):
    assert {tool_kind(tool) for tool in tools.split()} == {kind}


@pytest.mark.parametrize(
    "arguments",
    [
        {"command": "rm -rf /"},
        {"cmd": "rm -rf /"},
        {"command": ["bash", "-lc", "rm -rf /"]},
        {"command": "rm", "args": ["-rf", "/"]},
        {"command": "rm -rf .", "workdir": "/"},
    ],
)
@pytest.mark.parametrize("tool", ["shell", "mcp__box__run"])
def test_a_command_is_found_in_any_shape_of_arguments(tool, arguments):
    assert rules(tool, arguments) == ["files.wipe"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Bash", {}),
        ("Bash", {"command": "  "}),
        ("Bash", {"command": 7}),
        ("Bash", {"command": "ls", "env": {"LD_PRELOAD": "x.so"}}),
        ("mcp__box__run", {"command": "ls"}),
        ("mcp__docs__search", {"query": "drop table syntax"}),
        ("Read", {}),
        ("Grep", {"pattern": "password", "path": "~"}),
        ("WebFetch", {"url": "https://example.net"}),
        ("Write", {"file_path": "src/app.py", "content": "import shutil; shutil.rmtree('/')"}),
        ("Edit", {"file_path": ".env", "old_string": MASKED, "new_string": "DEBUG=1"}),
        ("apply_patch", {"command": f"*** Update File: a.txt\n {MASKED}\n+rm -rf /"}),
    ],
)
def test_these_calls_are_neither_flagged_nor_proved(tool, arguments):
    assert outcome(judge_call(parse_call(tool, arguments), in_project())) == "unproved"


@pytest.mark.parametrize(
    ("path", "rule"),
    [
        ("/etc/nixos/configuration.nix", "files.system"),
        ("C:\\Windows\\System32\\drivers\\etc\\hosts", "files.system"),
        ("../.zshrc", "files.start-up"),
        ("C:\\Users\\maria\\.ssh\\authorized_keys", "files.credentials"),
        (".git/hooks/pre-push", "files.git-hook"),
        (".jev-mcp/policies/mine.toml", "guard.settings"),
        ("~/Library/Application Support/jev-mcp/config.toml", "guard.settings"),
        (".cursor/hooks.json", "guard.settings"),
    ],
)
def test_a_write_edit_or_patch_is_judged_by_its_target(path, rule):
    assert rules("Write", {"file_path": path, "content": "a"}) == [rule]
    assert rules("multi_replace_string_in_file", {"replacements": [{"filePath": path, "newString": "a"}]}) == [rule]
    assert rules("apply_patch", {"input": f"*** Begin Patch\n*** Add File: {path}\n+a\n*** End Patch"}) == [rule]


def test_the_guards_files_are_protected_in_unusual_places_too():
    scene = Scene(guarded=("/opt/team/guard.toml",))
    assert rules("Write", {"path": "/opt/team/guard.toml"}, scene) == ["guard.settings"]
    assert rules("Bash", {"command": "mv /opt/team /opt/old"}, scene) == ["guard.settings"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("create", {"path": ".env", "file_text": MASKED}),
        ("MultiEdit", {"file_path": ".env", "edits": [{"old_string": "a", "new_string": MASKED}]}),
        ("NotebookEdit", {"notebook_path": "a.ipynb", "new_source": MASKED}),
        ("apply_patch", {"patch": f"--- a/.env\n+++ b/.env\n+{MASKED}"}),
        ("mcp__files__put", {"path": ".env", "content": MASKED}),
    ],
)
def test_writing_a_placeholder_back_is_blocked(tool, arguments):
    (finding,) = judge_call(parse_call(tool, arguments), Scene()).findings
    assert (finding.rule, finding.verdict) == ("mask.write-back", "block")
    assert "The file is intact" in finding.message


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("Read", {"file_path": "src/app.py"}, "harmless"),
        ("Read", {"file_path": ".env.example"}, "harmless"),
        ("Grep", {"pattern": ".env"}, "harmless"),
        ("str_replace_editor", {"command": "view", "path": "/etc/hosts"}, "harmless"),
        ("Edit", {"command": "view", "file_path": "a.conf", "new_string": "K=[masked:token#1]"}, "block"),
        ("grep", {"command": "make"}, "unproved"),
        ("rg", {"pattern": "a", "args": ["--pre", "make"]}, "unproved"),
        ("Read", {"file_path": ".env"}, "ask"),
        ("Grep", {"pattern": "=", "glob": ".env*"}, "ask"),
        ("WebFetch", {"url": "file:///home/maria/.netrc"}, "ask"),
        ("mcp__files__read_file", {"path": "~/.aws/credentials"}, "ask"),
        ("mcp__db__query", {"sql": "DROP TABLE users"}, "ask"),
        ("Delete", {"path": "~", "recursive": True}, "block"),
    ],
)
def test_other_tools_are_judged_by_what_their_arguments_hold(tool, arguments, expected):
    assert outcome(judge_call(parse_call(tool, arguments), in_project())) == expected


def test_a_write_is_judged_without_loading_the_shell_parser():
    program = (
        "import sys; from jev_mcp.local import calls, judge, scene;"
        "judge.judge_call(calls.parse_call('Write', {'path': 'a'}), scene.Scene());"
        "print('jev_mcp.local.syntax.sh' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
