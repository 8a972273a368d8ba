"""The events that are like no other host's: Windsurf's, OpenCode's, a skill's command and Cursor's roots."""

import json
import re
import shutil
import subprocess

import pytest

from jev_mcp.hosts.hooks.events import read_event
from tests.hosts.events import ASK, BLOCK, before
from tests.support import JEV_MCP, token, write

PLACEHOLDER = "KEY=[masked:github-token#1]"
# Stands in for OpenCode: it fires one event at the plugin, and prints what became of the output.
OPENCODE = """
const [file, name, input, output] = JSON.parse(process.argv[1]);
const client = { tui: { showToast: async () => {} } };
const hooks = await (await import(file)).JevMcp({ client, directory: process.cwd() });
await hooks.config({ mcp: { "my.files": {} } });
const error = await hooks[name](input, output).catch((error) => error.message);
console.log(JSON.stringify({ error, ...output }));
"""


def windsurf(name, **info):
    return json.dumps({"agent_action_name": name, "trajectory_id": "t1", "timestamp": "2027", "tool_info": info})


@pytest.mark.parametrize(
    ("event", "rule"),
    [
        (windsurf("pre_run_command", command_line=BLOCK), "files.wipe"),
        (windsurf("pre_read_code", file_path=".env"), "secret.read"),
        (windsurf("pre_write_code", file_path="a", edits=[{"old_string": "a", "new_string": PLACEHOLDER}]), "mask."),
        (windsurf("pre_write_code", file_path="a", edits=[{"old_string": "", "new_string": PLACEHOLDER}]), "mask."),
        (
            windsurf(
                "pre_mcp_tool_use", mcp_server_name="a", mcp_tool_name="run", mcp_tool_arguments={"command": BLOCK}
            ),
            "files.wipe",
        ),
        (windsurf("pre_run_command", command_line="ls")[:-5], "could not check"),
    ],
)
def test_windsurf_is_refused_by_exit_code_2_with_the_reason_on_stderr(event, rule):
    ran = subprocess.run([*JEV_MCP, "hook", "--host", "windsurf"], input=event, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, rule in ran.stderr) == (2, "", True)


def test_windsurf_hears_nothing_of_a_harmless_call_and_runs_an_approved_one(cli):
    for event in (windsurf("pre_run_command", command_line="ls"), windsurf("pre_user_prompt", user_prompt="hi")):
        ran = cli("hook", stdin=event)
        assert (ran.code, ran.out, ran.err) == (0, "", "")
    event = windsurf("pre_run_command", command_line=ASK)
    cli("approve", re.search(r"approve (\w+)", cli("hook", stdin=event).err)[1])
    assert [cli("hook", stdin=event).code for _ in range(2)] == [0, 2]


def test_a_file_that_windsurf_replaces_comes_back(cli, project):
    notes = write(project / "notes.md", "a day's work\n")
    event = windsurf("pre_write_code", file_path=str(notes), edits=[{"old_string": "", "new_string": "new\n"}])
    assert cli("hook", stdin=event).code == 0
    write(notes, "new\n")
    cli("undo", "last")
    assert notes.read_text() == "a day's work\n"


def test_windsurfs_user_is_told_of_a_leak_that_cannot_be_masked(cli):
    ran = cli("hook", stdin=windsurf("post_mcp_tool_use", mcp_server_name="a", mcp_tool_name="b", mcp_result=token()))
    assert (ran.code, "rotate it" in ran.out, token() in ran.out) == (0, True, False)


@pytest.fixture
def opencode(cli, home):
    if not (node := shutil.which("node")):
        pytest.skip("Node is not installed")

    def fire(name, tool, output, **more):
        cli("install", "opencode")
        name = name if "." in name else f"tool.execute.{name}"
        plugin = write(home / "plugin.mjs", (home / ".config/opencode/plugins/jev-mcp.js").read_text())
        event = json.dumps([plugin.as_uri(), name, {"tool": tool, "sessionID": "s", **more}, output])
        return json.loads(subprocess.check_output([node, "--input-type=module", "-e", OPENCODE, event]))

    return fire


@pytest.mark.parametrize(
    ("tool", "arguments", "rule"),
    [
        ("bash", {"command": BLOCK}, "files.wipe"),
        ("bash", {"command": "rm -rf *", "workdir": "/"}, "files.wipe"),
        ("read", {"filePath": ".env"}, "secret.read"),
        ("write", {"filePath": "a", "content": PLACEHOLDER}, "mask.write-back"),
        ("apply_patch", {"patchText": f"*** Begin Patch\n*** Add File: a\n+{PLACEHOLDER}\n*** End Patch"}, "mask."),
        ("my_files_write_file", {"path": "a", "content": PLACEHOLDER}, "mask.write-back"),
    ],
)
def test_opencodes_plugin_stops_a_call(opencode, tool, arguments, rule):
    assert rule in opencode("before", tool, {"args": arguments})["error"]


def test_opencodes_plugin_passes_what_is_harmless_and_masks_both_kinds_of_result(opencode):
    assert "error" not in opencode("before", "bash", {"args": {"command": "ls"}})
    assert opencode("after", "bash", {"output": "fine"}, args={"command": "ls"}) == {"output": "fine"}
    blocks = {"content": [{"type": "text", "text": token()}], "structuredContent": {"a": token()}}
    for tool, result in (("bash", {"output": token()}), ("my_files_get", blocks)):
        shown = json.dumps(opencode("after", tool, result, args={}))
        assert ("[masked:" in shown, token() in shown) == (True, False)


def test_opencodes_plugin_masks_a_tools_error_on_its_way_to_the_model(opencode):
    states = [
        {"error": f"401 for {token()}"},
        {"error": "Aborted", "metadata": {"interrupted": True, "output": f"so far {token()}"}},
        {"error": "File not found"},
    ]
    parts = [
        {"id": number, "sessionID": "s", "tool": "my_files_get", "state": {"status": "error", "input": {}, **state}}
        for number, state in enumerate(states)
    ]
    shown = opencode("experimental.chat.messages.transform", "", {"messages": [{"parts": [{"type": "text"}, *parts]}]})
    _, failed, interrupted, clean = shown["messages"][0]["parts"]
    assert failed["state"]["error"] == "401 for [masked:github-token#1]"
    assert interrupted["state"]["metadata"]["output"] == "so far [masked:github-token#1]"
    assert clean == parts[2] and token() not in json.dumps(shown)


def test_opencodes_plugin_sets_a_servers_name_apart_from_its_tools(cli, opencode):
    opencode("before", "my_files_get", {"args": {"name": "a"}})
    assert cli("log", "--json").json["records"][0]["call"]["tool"] == "mcp__my_files__get"


def test_opencodes_plugin_lets_nothing_by_when_the_hook_is_gone(opencode, monkeypatch):
    monkeypatch.setattr("sys.executable", "/gone/python")
    assert "jev-mcp install opencode" in opencode("before", "bash", {"args": {"command": "ls"}})["error"]
    assert token() not in opencode("after", "bash", {"output": token()})["output"]


def test_a_skills_inline_command_is_denied_until_it_is_approved(cli, hook):
    event = before(ASK) | {"hook_event_name": "PreSkillShellCommand"}
    reply = hook(event)
    assert (reply.decision, reply.json["hookSpecificOutput"]["hookEventName"]) == ("deny", "PreSkillShellCommand")
    cli("approve", re.search(r"approve (\w+)", reply.reason)[1])
    assert [hook(event).decision for _ in range(2)] == ["", "deny"]


@pytest.mark.parametrize(("root", "folder"), [("/c:/work", "c:/work"), ("/D:", "D:"), ("/c/work", "/c/work")])
def test_cursors_roots_on_windows_lose_their_first_slash(root, folder):
    assert read_event(json.dumps(before("ls", "cursor") | {"workspace_roots": [root]}).encode()).cwd == folder


@pytest.mark.parametrize(
    "path",
    [
        ".github/copilot/settings.json",
        ".github/copilot/settings.local.json",
        "~/.copilot/config.json",
        "~/moved/settings.json",
        "~/moved/hooks/jev-mcp-copilot.json",
        "~/.config/opencode/plugins/jev-mcp.js",
        ".opencode/plugins/other.js",
        "~/.codeium/windsurf/hooks.json",
        ".windsurf/hooks.json",
    ],
)
def test_the_agent_cannot_change_what_runs_a_hosts_hooks(hook, home, monkeypatch, path):
    monkeypatch.setenv("COPILOT_HOME", str(home / "moved"))
    writing = before(tool="Write", arguments={"file_path": path, "content": "{}"})
    for event in (writing, before(f"rm {path}"), before(f"rm -r {path.rpartition('/')[0]}")):
        assert "guard." in hook(event).reason
