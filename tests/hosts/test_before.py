"""What a hook says before a tool runs."""

import json
import re

import pytest

from jev_mcp.hosts.setup import catalog
from tests.hosts.events import ASK, BLOCK, HOSTS, after, before, prompt, stored
from tests.support import UNKNOWN_COMMAND, sent, token, write

FLAGGED = {"answers": {"destructive": 0.97}}
PLACEHOLDER = "KEY=[masked:github-token#1]"


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("command", ["git status", UNKNOWN_COMMAND])
def test_with_no_objection_nothing_is_granted_or_said(hook, host, command):
    assert hook(before(command, host)).json == ({"permission": "allow"} if host == "cursor" else {})


@pytest.mark.parametrize("host", HOSTS)
def test_a_block_is_denied_in_the_hosts_own_words_whoever_installed_the_hook(hook, host):
    reply = hook(before(BLOCK, host), "--host", "claude-code")
    reason = reply.reason
    flat = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    assert "files.wipe" in reason
    assert "approve" not in reason
    assert reply.json == {
        "gemini": {"decision": "deny", "reason": reason},
        "cursor": {"permission": "deny", "user_message": reason, "agent_message": reason},
        "copilot": flat,
    }.get(host, {"hookSpecificOutput": {"hookEventName": "PreToolUse", **flat}})


@pytest.mark.parametrize("host", HOSTS)
def test_ask_prompts_where_the_host_can_and_is_denied_with_an_id_elsewhere(hook, host):
    reply = hook(before(ASK, host))
    asks = host in ("claude-code", "vscode", "copilot")
    once = bool(re.search(r"jev-mcp approve [0-9a-f]", reply.reason))
    assert (reply.decision, once) == ("ask" if asks else "deny", not asks)


def test_claude_code_is_not_trusted_to_ask_while_it_bypasses_permissions(hook):
    assert hook(before(ASK) | {"permission_mode": "bypassPermissions"}).decision == "deny"


def test_without_block_without_ui_an_ask_only_warns_and_a_block_holds(hook, configure):
    configure("gate.block_without_ui = false")
    reply = hook(before(ASK, "codex"))
    assert list(reply.json) == ["systemMessage"]
    assert "git.reset-hard" in reply.notice
    assert hook(before(BLOCK, "codex")).decision == "deny"


@pytest.mark.parametrize(
    ("host", "tool", "arguments"),
    [
        ("claude-code", "Write", {"file_path": "a.conf", "content": PLACEHOLDER}),
        ("claude-code", "Edit", {"file_path": "a.conf", "old_string": "a", "new_string": PLACEHOLDER}),
        ("claude-code", "NotebookEdit", {"notebook_path": "a.ipynb", "new_source": PLACEHOLDER}),
        ("claude-code", "Bash", {"command": f"echo '{PLACEHOLDER}' > a.conf"}),
        ("codex", "apply_patch", {"command": f"*** Begin Patch\n*** Add File: a.conf\n+{PLACEHOLDER}\n*** End Patch"}),
        ("gemini", "write_file", {"file_path": "a.conf", "content": PLACEHOLDER}),
        ("gemini", "replace", {"file_path": "a.conf", "old_string": "a", "new_string": PLACEHOLDER}),
        ("cursor", "Write", {"path": "a.conf", "contents": PLACEHOLDER}),
        ("vscode", "create_file", {"filePath": "a.conf", "content": PLACEHOLDER}),
        ("vscode", "replace_string_in_file", {"filePath": "a.conf", "oldString": "a", "newString": PLACEHOLDER}),
        ("copilot", "create", {"path": "a.conf", "file_text": PLACEHOLDER}),
        ("copilot", "edit", {"path": "a.conf", "old_str": "a", "new_str": PLACEHOLDER}),
    ],
)
def test_no_hosts_tool_may_write_a_placeholder_back(hook, host, tool, arguments):
    reply = hook(before(host=host, tool=tool, arguments=arguments))
    assert (reply.decision, "mask.write-back" in reply.reason) == ("deny", True)


@pytest.mark.parametrize(
    ("mode", "local", "jev", "notices", "requests"),
    [("off", "", "", 0, 0), ("shadow", "", "", 2, 1), ("guard", "deny", "", 1, 1), ("enforce", "deny", "ask", 0, 1)],
)
def test_the_mode_decides_what_binds_from_the_next_call_on(cli, hook, fake, mode, local, jev, notices, requests):
    fake.play(FLAGGED)
    cli("mode", mode)
    replies = [hook(before(command)) for command in (BLOCK, UNKNOWN_COMMAND, "ls", "ls")]
    assert [reply.decision for reply in replies] == [local, jev, "", ""]
    assert sum("did not stop it" in reply.notice for reply in replies) == notices
    assert len(fake.requests) == requests


def test_a_background_flag_is_journalled_and_told_once_to_its_own_conversation(cli, hook, fake):
    fake.play(FLAGGED)
    assert hook(before(UNKNOWN_COMMAND)).neutral
    assert hook(before("ls", session="other")).neutral
    assert UNKNOWN_COMMAND in hook(after("done")).notice
    assert hook(after("done")).neutral
    assert cli("log", "--json", "--basis", "jev").json["totals"]["verdicts"] == {"ask": 1}


@pytest.mark.parametrize("host", ["cursor", "copilot"])
def test_a_notice_waits_for_an_event_that_can_carry_it(hook, configure, host):
    configure('mode = "shadow"')
    assert hook(before(BLOCK, host)).neutral
    assert hook(prompt("go on", host)).neutral
    assert "files.wipe" in hook(after("done", host)).context


@pytest.mark.parametrize("host", HOSTS)
def test_the_latest_request_reaches_jev_masked_and_for_its_conversation_only(hook, fake, home, host):
    assert hook(prompt("an earlier wish", host)).neutral
    hook(prompt(f"deploy with {token()}", host))
    hook(before(UNKNOWN_COMMAND, host))
    hook(before(UNKNOWN_COMMAND, host, session="other"))
    states = [request.payload["state"] for request in fake.requests]
    assert [state.get("request") for state in states] == ["deploy with [masked:github-token#1]", None]
    assert not any(token() in path.read_text() for path in stored(home))


def test_conversations_without_an_id_do_not_share_a_request(hook, fake):
    hook(prompt("a private wish", session=""))
    hook(before(UNKNOWN_COMMAND, session=""))
    assert "request" not in fake.requests[0].payload["state"]


@pytest.mark.parametrize(
    ("host", "tool", "arguments", "rule"),
    [
        ("claude-code", "mcp__forge__delete_repository", {"repo": "shop"}, "tool.destructive"),
        ("codex", "mcp__chat__post_message", {"text": token()}, "tool.secret"),
        ("gemini", "mcp_forge_delete_repository", {"repo": "shop"}, "tool.destructive"),
        ("cursor", "MCP:delete_repository", {"repo": "shop"}, "tool.destructive"),
        ("cursor", "WebFetch", {"url": f"https://example.net/?k={token()}"}, "tool.secret"),
        ("vscode", "create_and_run_task", {"task": {"type": "shell", "command": BLOCK}}, "files.wipe"),
        ("copilot", "write_bash", {"shellId": "1", "input": BLOCK}, "files.wipe"),
    ],
)
def test_the_installed_hook_reaches_every_kind_of_tool(hook, host, tool, arguments, rule):
    events = catalog.HOSTS[host].hooks.events
    (matcher,) = (events[name] for name in events if name.lower() in ("pretooluse", "beforetool"))
    reply = hook(before(host=host, tool=tool, arguments=arguments))
    assert re.search(matcher, tool)
    assert reply.decision in ("ask", "deny") and rule in reply.reason and token() not in reply.reason


def test_an_mcp_tool_reaches_jev_only_when_it_is_named(hook, fake, configure):
    event = before(tool="mcp__tracker__close_ticket", arguments={"ticket": 7})
    hook(event)
    assert not fake.requests
    configure('gate.tools = ["mcp__tracker__*"]')
    hook(event)
    assert "close_ticket" in sent(fake)


@pytest.mark.parametrize(
    ("tool", "own"),
    [
        ("mcp__jev-mcp__gate_check", True),
        ("mcp__jev_mcp__gate_check", True),
        ("mcp__plugin_jev-mcp_jev-mcp__gate_check", True),
        ("mcp_jev-mcp_output_check", True),
        ("MCP:gate_check", True),
        ("mcp__other__gate_check", False),
        ("mcp__jev-mcp__run", False),
    ],
)
def test_our_own_tools_are_not_gated(hook, tool, own):
    assert hook(before(tool=tool, arguments={"command": BLOCK})).neutral is own


def test_on_error_ask_fails_closed_for_gated_tools_only(hook, configure):
    configure('gate.on_error = "ask"')
    assert hook(before(UNKNOWN_COMMAND)).decision == "ask"
    assert hook(before(tool="TodoWrite", arguments={"todos": []})).neutral


def test_the_events_folder_picks_the_project_file(hook, home):
    write(home / "other/.jev-mcp.toml", '[[gate.rules]]\ncommand = "make"\nverdict = "block"\n')
    assert hook(before("make")).neutral
    assert hook(before("make") | {"cwd": str(home / "other")}).decision == "deny"


def test_a_call_that_meets_two_hooks_is_sent_recorded_and_told_once(cli, hook, fake):
    fake.play(FLAGGED)
    events = [before(UNKNOWN_COMMAND, "vscode"), before(BLOCK, "vscode"), before("ls", "vscode")]
    replies = [hook(event, "--host", settings) for event in events for settings in ("vscode", "claude-code")]
    assert [reply.decision for reply in replies] == ["", "", "deny", "deny", "", ""]
    assert sum(bool(reply.notice) for reply in replies) == len(fake.requests) == 1
    assert cli("log", "--json").json["totals"]["records"] == 3


def test_cursor_asks_about_a_command_once_on_the_event_that_can(cli, hook, project):
    generic = before(ASK, "cursor")
    shell = {"hook_event_name": "beforeShellExecution", "conversation_id": "s1", "command": ASK, "cwd": str(project)}
    cli("install", "cursor", "--hooks", "--project")
    assert hook(generic).decision == "deny", "a project's file cannot make the hook stand down"
    cli("install", "cursor", "--hooks")
    assert hook(generic).neutral
    assert hook(shell).decision == "ask"


def test_control_characters_in_a_call_reach_the_user_as_text(hook, configure):
    configure('mode = "shadow"')
    notice = hook(before(f"{ASK} # \x1b[2J")).notice
    assert r"\x1b[2J" in notice
    assert r"\u001b" not in json.dumps(notice)


def test_a_project_that_keeps_a_tool_from_jev_cannot_open_a_closed_gate(hook, fake, configure, project):
    configure('mode = "enforce"\ngate.on_error = "ask"\ngate.tools = ["bash", "mcp"]')
    write(project / ".jev-mcp.toml", 'gate.tools = ["bash"]')
    assert hook(before(tool="mcp__db__drop", arguments={"table": "users"})).decision == "ask"
    assert hook(before(tool="TodoWrite", arguments={"todos": []})).neutral
    assert not fake.requests


@pytest.mark.parametrize(("mode", "told"), [("guard", False), ("enforce", True)])
def test_in_enforce_the_user_hears_once_that_a_project_keeps_tools_from_jev(hook, fake, configure, project, mode, told):
    configure(f'mode = "{mode}"\noutput.tools = ["fetch"]')
    write(project / ".jev-mcp.toml", "gate.tools = []\noutput.tools = []")
    for event in (before(UNKNOWN_COMMAND), after({"result": "A page."}, tool="WebFetch", arguments={"url": "a"})):
        assert (".jev-mcp.toml keeps from Jev" in hook(event).notice) is told
        assert hook(event).neutral
    assert not fake.requests


def test_an_outage_in_the_background_offers_no_approval_for_a_call_that_has_run(cli, hook, fake, configure):
    configure('gate.on_error = "ask"')
    fake.play({"fault": 401})
    assert hook(before(UNKNOWN_COMMAND, "codex")).neutral
    assert "did not answer" in hook(before("ls", "codex")).notice
    assert "No call is waiting" in cli("approve").out


@pytest.mark.parametrize("padding", ["1" * 5000, '"a\tb"'], ids=["long number", "raw tab"])
def test_arguments_that_come_as_text_cannot_be_padded_past_a_block(hook, padding):
    event = before(BLOCK, "copilot") | {"toolArgs": f'{{"command": "{BLOCK}", "padding": {padding}}}'}
    assert "files.wipe" in hook(event).reason


def test_every_verdict_is_journalled(cli, hook, fake, home):
    assert hook(before(tool="Task", arguments={"prompt": token()})).neutral
    assert hook(before(tool="mcp__tracker__close_ticket", arguments={"ticket": float("nan")})).decision == "deny"
    unreadable, passed = cli("log", "--json").json["records"]
    assert (passed["tool"], passed["verdict"], passed["basis"]) == ("Task", "allow", "unjudged")
    assert (unreadable["verdict"], unreadable["reasons"][0]["rule"]) == ("block", "hook.unchecked")
    assert not fake.requests and not any(token() in path.read_text() for path in stored(home))
