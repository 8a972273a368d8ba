"""A hook answers wherever it is stuck. Most tests shorten its deadline, or make the worker die at once."""

import json
import os
import re
import subprocess
import sys

import pytest

from jev_mcp.hosts.hooks import deadline
from tests.hosts.events import BLOCK, HOSTS, Reply, after, before, prompt, stored
from tests.platforms import ON_WINDOWS
from tests.support import ROOT, UNKNOWN_COMMAND, token, write

ENDLESS_REGEX = "__import__('re').match('(a+)+b', 'a' * 99)"
SLOWNESS = 4 if ON_WINDOWS else 1  # a deadline must leave the worker time to start, which takes seconds under Wine
SHORT_DEADLINE = 2 * SLOWNESS
DEATH = "__import__('os')._exit(9)"
both_kinds_of_worker = pytest.mark.parametrize("fork", [True, False], ids=["fork", "as on Windows"])


def hook_command(fault="", *, fork=True, seconds=SHORT_DEADLINE):
    """The hook, with `fault` in place of the judge and the scanner."""
    setup = f"from jev_mcp.hosts.hooks import deadline; deadline.SECONDS = {seconds}; "
    if fault:
        setup += "from jev_mcp.hosts.hooks import before, after; "
        setup += f"before.before_tool = after.after_tool = lambda *_: {fault}; "
    program = f"{setup}deadline.START = {setup!r} + deadline.START; "
    if not fork:
        program += "import os; vars(os).pop('fork', 0); "
    return [sys.executable, "-c", f"{program}from jev_mcp.cli import main; main()", "hook"]


def with_stdin_left_open(command, data):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(data)
        process.stdin.flush()
        assert process.wait(60) == 0
        return Reply(json.loads(process.stdout.read()))


@both_kinds_of_worker
def test_a_call_that_is_stuck_in_a_regex_is_denied_and_journalled(cli, hook_process, home, fork):
    reply = hook_process(before(f"ls {token()}"), command=hook_command(ENDLESS_REGEX, fork=fork))
    assert (reply.decision, f"did not finish within {SHORT_DEADLINE} s" in reply.reason) == ("deny", True)
    assert "block  unjudged  bash" in cli("log").out
    assert not cli("log", "--export").out
    assert not any(token() in path.read_text() for path in stored(home))


@pytest.mark.parametrize("host", HOSTS)
def test_an_unfinished_check_is_denied_in_the_hosts_own_words(hook, hook_process, host):
    reply = hook_process(before("ls", host), command=hook_command(DEATH, seconds=60))
    assert (reply.decision, reply.json.keys()) == ("deny", hook(before(BLOCK, host)).json.keys())


@pytest.mark.parametrize("host", ["claude-code", "codex", "gemini", "copilot"])
def test_an_output_whose_check_is_unfinished_is_withheld(hook, hook_process, host):
    reply = hook_process(after(token(), host), command=hook_command(DEATH, seconds=60))
    assert reply.json.keys() <= hook(after(token(), host)).json.keys()
    text = json.dumps(reply.json)
    assert re.search(r'"(stdout|reason|textResultForLlm)": "[^"]*withheld', text) and token() not in text


@pytest.mark.parametrize(
    ("tool", "output"),
    [
        ("Grep", {"mode": "content", "filenames": ["TEXT"], "content": "TEXT", "numFiles": 1}),
        ("mcp__db__query", [{"type": "text", "text": "TEXT"}]),
    ],
)
def test_a_withheld_output_keeps_its_shape(hook_process, tool, output):
    event = after(output, tool=tool, arguments={"query": "a"})
    reply = hook_process(event, command=hook_command(DEATH, seconds=60))
    expected = json.loads(json.dumps(output).replace("TEXT", reply.notice))
    assert reply.json["hookSpecificOutput"]["updatedToolOutput"] == expected


def test_shadow_mode_only_reports_an_unfinished_check(hook_process, configure):
    configure('mode = "shadow"')
    for event in (before("ls"), after("done")):
        assert list(hook_process(event, command=hook_command(DEATH, seconds=60)).json) == ["systemMessage"]


@both_kinds_of_worker
@pytest.mark.parametrize("padding", ["", "}" * 300_000], ids=len)
def test_a_whole_event_is_answered_while_stdin_stays_open(fork, padding):
    data = b"\xef\xbb\xbf" * 2 + json.dumps(before(BLOCK) | {"padding": padding}).encode() + b"\r\n"
    assert "files.wipe" in with_stdin_left_open(hook_command(fork=fork, seconds=30), data).reason


@pytest.mark.parametrize(("host", "data"), [("gemini", b""), ("copilot", b'{"toolName": "bash", "toolArgs": "{')])
def test_an_event_that_never_ends_is_denied(hook, host, data):
    reply = with_stdin_left_open([*hook_command(seconds=1), "--host", host], data)
    assert (reply.decision, reply.json.keys()) == ("deny", hook(before(BLOCK, host)).json.keys())


def test_a_prompt_that_never_ends_is_not_denied():
    data = json.dumps(prompt("hello")).encode()[:-1]
    assert list(with_stdin_left_open(hook_command(), data).json) == ["systemMessage"]


def test_a_worker_that_cannot_start_costs_a_denial(hook_process):
    program = "import os, sys; vars(os).pop('fork', 0); sys.executable = 'gone'; from jev_mcp.cli import main; main()"
    assert hook_process(before("ls"), command=[sys.executable, "-c", program, "hook"]).decision == "deny"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no FIFOs")
@pytest.mark.parametrize("name", ["project/run.sh", "project/.jev-mcp.toml", ".config/jev-mcp/config.toml"])
def test_a_fifo_is_not_waited_for(hook_process, home, name):
    write(home / name, "").unlink()
    os.mkfifo(home / name)
    assert "files.wipe" in hook_process(before(f"sh run.sh; {BLOCK}")).reason


def test_a_hung_backend_fails_open_before_the_deadline(hook_process, fake, configure):
    configure('mode = "enforce"\ngate.timeout_seconds = 600')
    fake.play({"fault": "hang"})
    reply = hook_process(before(UNKNOWN_COMMAND), command=hook_command(seconds=deadline.SECONDS * SLOWNESS))
    assert (list(reply.json), "timeout" in reply.notice, len(fake.requests)) == (["systemMessage"], True, 1)


def test_a_worker_that_is_slow_to_start_has_less_time_to_wait(hook_process, fake, configure):
    configure('mode = "enforce"\ngate.timeout_seconds = 600')
    fake.play({"fault": "hang"})
    command = hook_command(fork=False, seconds=12 * SLOWNESS)
    late = 3.5 * SLOWNESS
    command[2] = command[2].replace("deadline.START = ", f"deadline.START = 'import time; time.sleep({late}); ' + ")
    assert "timeout" in hook_process(before(UNKNOWN_COMMAND), command=command).notice


def test_every_installed_timeout_leaves_room_for_the_deadline():
    seconds = [
        int(timeout) / (1000 if "gemini" in path.parts else 1)
        for path in (ROOT / "manifests").rglob("*.json")
        for timeout in re.findall(r'"timeout(?:Sec)?": (\d+)', path.read_text("utf-8"))
    ]
    assert deadline.SECONDS + 2 * deadline.CLEARING_UP_SECONDS < 10 < min(seconds)
