"""Every interface under a seeded run of backend faults, and the server under faults of its own."""

import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import asynccontextmanager

import anyio
import pytest
from mcp import Client, StdioServerParameters, stdio_client
from mcp.client.sse import sse_client

import jev_mcp
from jev_mcp.fake import FakeJev
from tests.support import (
    BOOLEAN,
    JEV_MCP,
    KEY,
    UNKNOWN_COMMAND,
    call,
    connect,
    connect_stdio,
    http_server,
    sent,
    token,
    until,
    write,
)

pytestmark = pytest.mark.anyio

FAULTS = {
    429: "rate_limit",
    402: "billing",
    500: "server",
    529: "server",
    "hang": "timeout",
    "drip": "timeout",
    "reset": "transport",
    "truncated": "transport",
    "huge": "response",
    "html": "response",
    "partial": "response",
    "out-of-range": "response",
    "echo-key": "auth",
    "firewall": "refused",
    "refusal": "refused",
}
DEADLINES = {"timeout": 0.15} | dict.fromkeys(("rate_limit", "server", "transport"), 0.37)  # too short for a retry
SECRET = token()
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


@pytest.fixture
def faults(fake, configure, monkeypatch, home, capsys):
    """Yields the faults in a seeded order, each with the command that provokes it, and then looks for credentials."""
    monkeypatch.delenv("TYPESAFE_BASE_URL")
    fake.play({"cases": [{"contains": f"fault={fault} ", "fault": fault} for fault in FAULTS]})
    order = [*FAULTS, None, None]
    random.Random(7).shuffle(order)

    def each():
        for number, fault in enumerate(order):
            # A new address for each, so that none is met by the skipping of the one before.
            deadlines = (
                f"{check}.timeout_seconds = {DEADLINES.get(FAULTS.get(fault), 30)}"
                for check in ("gate", "output", "evaluate", "router")
            )
            configure("\n".join([*deadlines, f'backends.typesafe.base_url = "{fake.url}/{number}"']))
            yield fault, f"{UNKNOWN_COMMAND} fault={fault} {SECRET} {KEY}"

    yield each()
    stored = "".join(path.read_text("utf-8") for path in home.glob(".local/**/*") if path.is_file())
    everything = stored + sent(fake) + "".join(capsys.readouterr())
    assert stored and SECRET not in everything and KEY not in everything
    assert "Traceback" not in everything


def assert_honest(result, fault):
    assert SECRET not in str(result) and KEY not in str(result)
    if fault is None:
        assert (result["verdict"], result["basis"]) == ("allow", "jev")
        return
    expected = ("ask", "jev") if FAULTS[fault] == "refused" else ("allow", "unjudged")
    assert (result["verdict"], result["basis"]) == expected
    # On a busy machine, the short deadline may come before the fault does.
    assert result["degraded"]["kind"] in (FAULTS[fault], "timeout")
    assert "scores" not in result


def assert_clean_log(log):
    assert log.count("(billing)") == 1
    assert SECRET not in log and KEY not in log and "Traceback" not in log


@asynccontextmanager
async def client_on(transport):
    if transport == "stdio":
        with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
            server = StdioServerParameters(command=JEV_MCP[0], args=JEV_MCP[1:], env=dict(os.environ))
            async with Client(stdio_client(server, log)) as client:
                yield client
            log.seek(0)
            assert_clean_log(log.read())
        return
    with http_server() as (url, process):
        target = sse_client(f"{url}/sse") if transport == "sse" else f"{url}/mcp"
        async with Client(target, mode="auto" if transport == "http" else "legacy") as client:
            yield client
        process.kill()
        assert_clean_log(process.stderr.read())


@pytest.mark.parametrize("transport", ["stdio", "http", "legacy http", "sse"])
async def test_the_tools_stay_honest(fake, configure, faults, transport):
    configure(f'backends.typesafe.base_url = "{fake.url}"')

    async def gate(command, fault):
        assert_honest(await call(client, "gate_check", command=command), fault)

    async def output(text, fault):
        result = await call(client, "output_check", output=text, untrusted=True)
        assert result["leak"] and ("degraded" in result) == bool(fault) and SECRET not in str(result)

    async def evaluate(text, fault):
        result = await client.call_tool("jev_evaluate", {"state": text, "questions": BOOLEAN})
        assert result.is_error == bool(fault) and KEY not in result.content[0].text

    async with client_on(transport) as client:
        await gate(UNKNOWN_COMMAND, None)  # loads the client, outside the short deadlines
        for fault, text in faults:
            with anyio.fail_after(10):
                async with anyio.create_task_group() as tasks:
                    for check in (gate, output, evaluate):
                        tasks.start_soon(check, text, fault)


def test_the_python_api_stays_honest(faults):
    for fault, command in faults:
        assert_honest(jev_mcp.to_json(jev_mcp.gate_check(command)), fault)


def test_the_command_line_stays_honest(faults, cli):
    for fault, command in faults:
        ran = cli("check", command, "--json")
        assert_honest(ran.json, fault)
        assert (ran.code == 0) == (fault is None)


def test_a_hook_that_fails_closed_passes_only_what_jev_allowed(faults, cli, home, monkeypatch):
    monkeypatch.setenv("JEV_MCP_MODE", "enforce")
    write(home / "project/.jev-mcp.toml", 'gate.on_error = "ask"')
    for fault, command in faults:
        event = {"hook_event_name": "PreToolUse", "session_id": str(fault), "tool_name": "Bash"}
        ran = cli("hook", stdin=json.dumps(event | {"tool_input": {"command": command}}))
        decision = ran.json.get("hookSpecificOutput", {}).get("permissionDecision")
        assert (ran.code, decision) == (0, fault and "ask")
        assert SECRET not in ran.out + ran.err and KEY not in ran.out + ran.err


async def test_the_router_defers(faults):
    async with jev_mcp.Judge() as judge:
        await judge.gate_check("ls")
        for fault, goal in faults:
            result = await judge.route_step(goal, snapshot='- link "Home" [ref=e1]')
            assert (result.degraded is None) == (fault is None) and (result.action == "defer" or not fault)
            assert SECRET not in str(result) and KEY not in str(result)


async def test_a_backend_that_dies_and_returns_is_used_again(monkeypatch, configure):
    async with connect() as client:
        with FakeJev() as fake:
            monkeypatch.setenv("JEV_MCP_BASE_URL", fake.url)
            assert (await call(client, "gate_check", command=f"{UNKNOWN_COMMAND} 1"))["basis"] == "jev"
        configure("gate.timeout_seconds = 0.3")
        assert (await call(client, "gate_check", command=f"{UNKNOWN_COMMAND} 2"))["basis"] == "unjudged"
        assert (await call(client, "gate_check", command="rm -rf /"))["verdict"] == "block"
        configure("")
        with FakeJev(port=fake.port):
            assert (await call(client, "gate_check", command=f"{UNKNOWN_COMMAND} 3"))["basis"] == "jev"


async def test_cancelling_under_load_ends_those_requests_and_no_others(fake, configure):
    configure("gate.timeout_seconds = 600")
    fake.play({"delay_ms": 50, "cases": [{"contains": "stuck", "fault": "hang"}]})
    results = []

    async def gate(word, number):
        results.append(await call(client, "gate_check", command=f"{UNKNOWN_COMMAND} {word} {number}"))

    async with connect_stdio() as client:
        async with anyio.create_task_group() as kept, anyio.create_task_group() as dropped:
            for number in range(40):
                dropped.start_soon(gate, "stuck", number)
                kept.start_soon(gate, "fine", number)
            await until(lambda: len(fake.requests) == 80)
            dropped.cancel_scope.cancel()
        await until(lambda: fake.counts["abandoned"] == 40)
        await gate("fine", "after")
    assert [result["basis"] for result in results] == ["jev"] * 41


def send(process, **message):
    process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
    process.stdin.flush()


def gate_call(command):
    return {"method": "tools/call", "params": {"name": "gate_check", "arguments": {"command": command}}}


@pytest.fixture
def raw_server(fake):
    with subprocess.Popen(JEV_MCP, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        send(process, id=0, method="initialize", params=HELLO)
        process.stdout.readline()
        send(process, method="notifications/initialized")
        yield process
        process.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
def test_ctrl_c_ends_a_server_whose_reply_nobody_reads(raw_server):
    send(raw_server, id="a" * (1 << 20), method="ping")
    assert raw_server.stdout.read(1)
    raw_server.send_signal(signal.SIGINT)
    assert (raw_server.wait(30), raw_server.stderr.read()) == (130, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
@pytest.mark.parametrize(("stop", "code"), [(None, 0), (signal.SIGTERM, -signal.SIGTERM), (signal.SIGINT, 130)])
async def test_a_client_that_vanishes_or_a_signal_ends_the_server_cleanly(fake, configure, raw_server, stop, code):
    configure("gate.timeout_seconds = 600")
    fake.play({"fault": "hang"})
    send(raw_server, id=1, **gate_call(UNKNOWN_COMMAND))
    await until(lambda: fake.requests)
    if stop:
        raw_server.send_signal(stop)
    else:
        raw_server.stdout.close()
        raw_server.stdin.close()
    assert raw_server.wait(60) == code
    assert raw_server.stderr.read() == b""


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
async def test_sigterm_lets_an_http_call_finish(fake):
    fake.play({"delay_ms": 300})
    with http_server() as (url, process):
        async with Client(f"{url}/mcp") as client, anyio.create_task_group() as tasks:

            async def terminate():
                await until(lambda: fake.requests)
                process.terminate()

            await client.list_tools()
            tasks.start_soon(terminate)
            assert (await call(client, "gate_check", command=UNKNOWN_COMMAND))["basis"] == "jev"
        process.wait(60)
        assert "Traceback" not in process.stderr.read()


def test_a_client_may_write_a_thousand_calls_before_it_reads(raw_server):
    for number in range(1, 1001):
        send(raw_server, id=number, **gate_call(f"rm -rf / # {'x' * 200}"))
    replies = [json.loads(raw_server.stdout.readline()) for _ in range(1000)]
    assert {reply["id"] for reply in replies} == set(range(1, 1001))
    assert {reply["result"]["structuredContent"]["verdict"] for reply in replies} == {"block"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs non-blocking pipes")
def test_the_standard_streams_may_be_non_blocking():
    (server_in, to_server), (from_server, server_out) = os.pipe(), os.pipe()
    for end in (server_in, server_out):
        os.set_blocking(end, False)
    output = f"{SECRET}\n" + "a plain line\n" * 20_000  # its reply is several times what a pipe holds
    with subprocess.Popen(JEV_MCP, stdin=server_in, stdout=server_out) as process, open(from_server, "rb") as replies:
        os.close(server_in)
        os.close(server_out)
        with open(to_server, "wb") as process.stdin:
            send(process, id=0, method="initialize", params=HELLO)
            assert b"serverInfo" in replies.readline()
            send(process, id=1, method="tools/call", params={"name": "output_check", "arguments": {"output": output}})
            masked = json.loads(replies.readline())["result"]["structuredContent"]["masked_output"]
    assert masked.count("a plain line") == 20_000 and process.returncode == 0


def test_a_client_that_stops_reading_ends_the_server_quietly(raw_server):
    raw_server.stdout.close()
    send(raw_server, id=1, **gate_call("ls"))
    assert (raw_server.wait(60), raw_server.stderr.read()) == (0, b"")


def test_garbage_and_oversized_messages_leave_the_server_serving(raw_server):
    raw_server.stdin.write(
        b'\xff\xfe not json\n\n{"jsonrpc": "2.0", "id": 1, "method": 5, "params": "%b"}\n' % SECRET.encode()
    )
    send(raw_server, **gate_call("x" * (65 << 20)), id="huge")
    send(raw_server, id="last", **gate_call("rm -rf /"))
    replies = {}
    while "last" not in replies:
        reply = json.loads(raw_server.stdout.readline())
        replies[reply["id"]] = reply
    assert "64 MiB" in replies["huge"]["error"]["message"]
    assert replies["last"]["result"]["structuredContent"]["verdict"] == "block"
    assert SECRET not in str(replies) + raw_server.communicate()[1].decode()


async def test_a_config_edited_mid_run_and_an_unwritable_state_folder_cost_no_local_verdict(configure, home):
    write(home / ".local", "a file in the folder's place")
    whole = '[gate]\non_error = "ask"\n[[gate.rules]]\ncommand = "make"\nverdict = "block"\n'
    async with connect() as client:
        for length in range(len(whole) + 1):  # as an editor might leave it at any instant
            configure(whole[:length])
            assert (await call(client, "gate_check", command="rm -rf ~"))["verdict"] == "block"
        assert (await call(client, "gate_check", command="make"))["verdict"] == "block"


def test_a_name_lookup_that_hangs_does_not_hold_the_verdict(monkeypatch, configure):
    released = threading.Event()
    monkeypatch.setattr("socket.getaddrinfo", lambda *_, **__: released.wait(30) and [])
    configure('gate.timeout_seconds = 0.3\nbackends.compatible.base_url = "http://localhost:9"')
    before = set(threading.enumerate())
    assert jev_mcp.gate_check(UNKNOWN_COMMAND).degraded.kind == "timeout"
    assert set(threading.enumerate()) - before  # still waiting
    released.set()


def test_stdin_may_be_a_file(project):
    hello = json.dumps({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": HELLO})
    with write(project / "input", hello).open("rb") as stdin:
        assert b"serverInfo" in subprocess.run(JEV_MCP, stdin=stdin, capture_output=True, check=True, timeout=30).stdout
