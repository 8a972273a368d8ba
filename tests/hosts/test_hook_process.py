"""The hook as a process: what it loads, what it leaves running, and what it does when things go wrong."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from jev_mcp.bounds import MAX_COMMAND_CHARS, MAX_TEXT_CHARS
from jev_mcp.hosts.hooks.store import LIFETIMES
from tests.hosts.events import ASK, BLOCK, HOSTS, after, before, prompt, stored
from tests.platforms import needs_fork
from tests.support import JEV_MCP, UNKNOWN_COMMAND, token, until, write

HEAVY = {
    "argparse",
    "dataclasses",
    "pathlib",
    "logging",
    "subprocess",
    "mcp",
    "httpx",
    "pydantic",
    "asyncio",
}
NO_FORK = (sys.executable, "-c", "import os; vars(os).pop('fork', 0); from jev_mcp.cli import main; main()", "hook")
LAUNCHER = (sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])")
STARTS = {
    "directly": (*JEV_MCP, "hook"),
    "by a shell": f'"{sys.executable}" -m jev_mcp hook && exit 0',
    "by a launcher, with no fork": (*LAUNCHER, *NO_FORK, "--host", "claude-code"),
}
if os.name == "posix" and shutil.which("timeout"):
    STARTS["under a time limit"] = ("timeout", "60", "sh", "-c", STARTS["by a shell"])


def imports(*arguments, stdin=""):
    ran = subprocess.run([sys.executable, "-X", "importtime", *arguments], input=stdin, capture_output=True, text=True)
    return {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}


@needs_fork
@pytest.mark.parametrize("settings", ["", 'mode = "guard"\ngate.cuts.destructive = 0.8'])
def test_the_host_waits_for_nothing_heavy_to_load(fake, configure, settings):
    if settings:
        configure(settings)
    events = [before("git status"), before(ASK, "codex"), after(token()), prompt("hello"), before(UNKNOWN_COMMAND)]
    *local, for_jev = (imports("-m", "jev_mcp", "hook", stdin=json.dumps(event)) for event in events)
    assert "jev_mcp.checks.gate.check" in local[0]
    assert not (set().union(*local) - imports("-c", "pass")) & HEAVY
    assert not (for_jev - imports("-c", "pass" if sys.platform == "linux" else "import psutil")) & HEAVY


@pytest.mark.anyio
@pytest.mark.parametrize("command", [(sys.executable, "-m", "jev_mcp", "hook"), NO_FORK])
async def test_the_hook_has_ended_and_let_go_of_its_pipes_while_jev_is_still_silent(
    hook_process, fake, configure, command
):
    configure("gate.timeout_seconds = 600")
    fake.play({"fault": "hang"})
    assert hook_process(before(f"{UNKNOWN_COMMAND} {token()}"), command=command).neutral
    await until(lambda: fake.requests)
    assert fake.requests[0].payload["state"]["command"] == f"{UNKNOWN_COMMAND} [masked:github-token#1]"
    assert not fake.counts["abandoned"]


@contextmanager
def host_that_has_run(command, event):
    """A process that has had the hook's answer, and lives until its stdin is closed."""
    program = (
        "import json, subprocess, sys; command, event = json.loads(input()); "
        "subprocess.run(command, input=event.encode(), shell=isinstance(command, str)); sys.stdin.read()"
    )
    words = [sys.executable, "-c", program, "--prompt", "mend the commit hook"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host:
        host.stdin.write(json.dumps([command, json.dumps(event)]).encode() + b"\n")
        host.stdin.flush()
        assert json.loads(host.stdout.readline()) == {}
        yield host


@pytest.mark.anyio
@pytest.mark.parametrize("command", STARTS.values(), ids=STARTS)
async def test_a_question_in_the_background_ends_with_the_host_and_is_journalled(fake, configure, cli, command):
    configure("gate.timeout_seconds = 600")
    fake.play({"fault": "hang"})
    with host_that_has_run(command, before(UNKNOWN_COMMAND)) as host:
        await until(lambda: fake.requests)
        host.stdin.close()
        await until(lambda: fake.counts["abandoned"] and "unjudged" in cli("log").out)


@pytest.mark.anyio
@pytest.mark.parametrize("command", STARTS.values(), ids=STARTS)
async def test_a_question_in_the_background_outlasts_what_started_the_hook(hook, fake, configure, command):
    configure("gate.timeout_seconds = 600")
    fake.play({"delay_ms": 1000, "answers": {"destructive": 0.97}})
    with host_that_has_run(command, before(UNKNOWN_COMMAND)):
        await until(lambda: "destructive" in hook(prompt("next")).notice)


@pytest.mark.anyio
async def test_a_flag_from_the_background_comes_with_a_later_event(hook, hook_process, fake):
    fake.play({"answers": {"destructive": 0.97}})
    assert hook_process(before(UNKNOWN_COMMAND)).neutral
    await until(lambda: "destructive" in hook(prompt("next")).notice)
    assert hook(prompt("next")).neutral


def test_the_cap_holds_across_processes_that_race(hook_process, fake, configure):
    configure('mode = "enforce"\nmax_requests_per_minute = 2')
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(hook_process, [before(f"{UNKNOWN_COMMAND} {number}") for number in range(4)]))
    assert 1 <= len(fake.requests) <= 2


def test_a_dead_backend_is_skipped_by_later_hooks_and_announced_once_a_conversation(hook, fake, configure):
    configure('mode = "enforce"')
    fake.play({"fault": 503, "headers": {"Retry-After": "100"}})
    replies = [hook(before(UNKNOWN_COMMAND, session=session)) for session in "aaaab"]
    assert ["did not answer" in reply.notice for reply in replies] == [True, False, False, False, True]
    assert len(fake.requests) == 2


@pytest.mark.parametrize("flags", [["--host"], ["--host", "emacs"], ["--frob", token()]])
def test_bad_usage_is_reported_and_the_call_is_still_judged(hook_process, flags):
    reply = hook_process(before(BLOCK), *flags)
    assert (reply.decision, "--host" in reply.notice, token() in reply.notice) == ("deny", True, False)


@pytest.mark.parametrize("data", [b"", b"not json", b"[1]", b"null", b"\xff\xfe{", b'{"a": '])
def test_input_that_is_no_event_is_reported_and_grants_nothing(hook, data):
    assert list(hook(data).json) == ["systemMessage"]
    assert hook(data, "--host", "cursor").json["permission"] == "allow"


@pytest.mark.parametrize("event", [{}, {"hook_event_name": "Stop"}, {"hook_event_name": [1], "cwd": 7}])
def test_an_unknown_event_draws_the_neutral_reply(hook, event):
    assert hook(event).json == {}


def test_a_call_is_judged_although_its_event_has_no_name(hook):
    assert hook({"tool_name": "Bash", "tool_input": {"command": BLOCK}}).decision == "deny"


@pytest.mark.parametrize("marks", [1, 2, 50_000])
def test_byte_order_marks_and_bytes_that_are_not_utf8_hide_nothing(hook, marks):
    data = json.dumps(before(f"{BLOCK} # HERE", "cursor")).encode().replace(b"HERE", b"\xff")
    assert "files.wipe" in hook(b"\xef\xbb\xbf" * marks + data).reason


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("padding", ["[" * 60 + "]" * 60, "[" * 50_000 + "]" * 50_000, "NaN"], ids=len)
def test_a_call_that_cannot_be_read_is_denied(hook, host, padding):
    event = before(host=host, arguments={"hook_event_name": "Stop", "command": BLOCK, "pad": 12345})
    reply = hook(json.dumps(event).replace("12345", padding).encode())
    assert (reply.decision, "could not check this call" in reply.reason) == ("deny", True)
    assert reply.json.keys() == hook(before(BLOCK, host)).json.keys()


def test_what_is_past_the_size_limits_is_never_passed_in_silence(hook):
    assert hook(before(" " * MAX_COMMAND_CHARS + BLOCK)).decision == "deny"
    assert hook(before("x" * (64 << 20))).decision == "deny"
    assert "withheld" in hook(after("x" * (64 << 20))).json["hookSpecificOutput"]["updatedToolOutput"]["stdout"]
    assert "withheld" in hook(after(token(), "codex", command="x" * (MAX_COMMAND_CHARS + 1))).reason
    assert "longer than the limit" in hook(after("x" * (MAX_TEXT_CHARS + 1), "codex")).reason
    assert "could not check this output" in hook(after("x" * (MAX_TEXT_CHARS + 1), "vscode")).notice


def test_an_output_that_is_too_long_is_journalled(hook, cli):
    hook(after("x" * (MAX_TEXT_CHARS + 1)))
    assert "hook.unchecked" in cli("log").out


@pytest.mark.parametrize(("host", "decision"), [("claude-code", "ask"), ("codex", "deny")])
def test_an_internal_error_stops_the_call_and_quotes_nothing(hook, monkeypatch, host, decision):
    monkeypatch.setattr("jev_mcp.checks.gate.check.judge_call", lambda *_: {}[token()])
    reply = hook(before("ls", host))
    assert (reply.decision, "KeyError" in reply.reason, token() in reply.reason) == (decision, True, False)


def test_with_a_broken_config_the_rules_hold_nothing_is_sent_and_the_user_is_told_once(hook, fake, configure):
    configure('mode = "off"\n[gate')
    first, second = hook(before(BLOCK)), hook(before(UNKNOWN_COMMAND))
    assert (first.decision, "config.toml" in first.notice) == ("deny", True)
    assert second.neutral
    assert not fake.requests


def test_with_nowhere_to_store_anything_the_rules_and_the_masking_hold(hook, fake, home):
    write(home / ".local/state", "a file where the folder should be")
    assert hook(prompt("hello")).neutral
    assert hook(before(UNKNOWN_COMMAND)).neutral
    assert "No approval can be stored" in hook(before(ASK, "codex")).reason
    assert "[masked:" in hook(after(token(), "codex")).reason


def test_stored_files_are_private_versioned_safely_named_and_swept(hook, fake, home, age):
    fake.play({"fault": 503, "headers": {"Retry-After": "100"}})
    session = "../../../../outside\0"
    for event in (prompt("hello", "codex", session), *(before(each, "codex", session) for each in (ASK, "frob"))):
        hook(event)
    files = [path for path in stored(home) if path.suffix != ".jsonl"]
    assert {path.parent.name for path in files} >= {"requests", "denied", "notices", "told", "turns", "outages"}
    assert {json.loads(path.read_text())["v"] for path in files} == {1}
    assert os.name == "nt" or {path.stat().st_mode & 0o777 for path in stored(home)} == {0o600}
    assert not list(home.parent.rglob("*outside*"))
    age(8 * 86_400)
    hook(before(tool="mcp__jev-mcp__gate_check", arguments={"command": "ls"}))
    assert {path.name for path in stored(home)} == {"journal.jsonl", "last"}


def test_an_internal_error_in_the_background_is_reported(hook, fake, monkeypatch):
    monkeypatch.setattr("jev_mcp.client.client.Client.ask", lambda *_: {}[0])
    assert hook(before(UNKNOWN_COMMAND)).neutral
    assert "KeyError" in hook(before("ls")).notice


def test_an_internal_error_withholds_the_output(hook, monkeypatch):
    monkeypatch.setattr("jev_mcp.hosts.hooks.after.after_tool", lambda *_: {}[0])
    reply = hook(after(token(), "codex"))
    assert (reply.decision, "withheld" in reply.reason, token() in reply.reason) == ("block", True, False)


def test_stray_files_anywhere_in_the_state_folder_break_nothing(cli, hook, fake, configure, home, monkeypatch):
    configure('mode = "enforce"')
    monkeypatch.setattr("jev_mcp.journal.SEGMENT_BYTES", 1)
    monkeypatch.setattr("jev_mcp.journal.FULL_SEGMENTS_KEPT", 2)
    state = home / ".local/state/jev-mcp"
    for folder in (state, state / "hooks", *(state / "hooks" / kind for kind in LIFETIMES)):
        for name in (".DS_Store", "desktop.ini", "notes", "journal-notes.txt", "journal-old/a", "1 copy"):
            write(folder / name, "[" * 9000)
    assert hook(before(UNKNOWN_COMMAND)).neutral
    assert len(fake.requests) == 1
    assert "jev-mcp approve" in hook(before(ASK, "codex")).reason
    assert cli("approve").out.count("jev-mcp approve") == 1
    assert cli("log", "--json").json["totals"]["verdicts"] == {"allow": 1, "ask": 1}
    assert (state / "journal-notes.txt").exists()
