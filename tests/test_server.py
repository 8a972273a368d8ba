import json
import os

import anyio
import httpx
import pytest
from mcp import Client, MCPError
from mcp.client.sse import sse_client

from tests.support import (
    BOOLEAN,
    ROOT,
    UNKNOWN_COMMAND,
    call,
    connect,
    connect_stdio,
    http_server,
    read,
    token,
    until,
    write,
)

pytestmark = pytest.mark.anyio

TOKEN = "made-up-bearer-token"
ACCEPT = {"Accept": "application/json, text/event-stream"}
GATE_CALL = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "tools/call",
    "params": {"name": "gate_check", "arguments": {"command": f"rm -rf {TOKEN}"}},
}


async def listed_tools():
    async with connect() as client:
        return [
            tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in (await client.list_tools()).tools
        ]


async def test_the_tools_match_their_snapshot(configure):
    """After a change on purpose, run with UPDATE_SNAPSHOTS=1 and read the diff."""
    configure("router.enabled = true")
    tools, snapshot = await listed_tools(), ROOT / "tests/snapshots/tools.json"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        write(snapshot, json.dumps(tools, indent=1) + "\n")
    assert tools == json.loads(snapshot.read_text("utf-8"))


async def test_the_default_tool_list_is_small_and_flat():
    tools = await listed_tools()
    text = json.dumps({"tools": tools}, separators=(",", ":"))
    assert len(text.encode()) < 8800  # with room for the envelope
    assert "$ref" not in text
    for tool in tools:
        assert tool["inputSchema"].keys() <= {"type", "properties", "required", "additionalProperties"}
        assert tool["outputSchema"]["type"] == "object" and tool["annotations"]["readOnlyHint"]


@pytest.mark.parametrize(
    ("via", "names"), [("stdio", ["config", "policies", "recent"]), ("http", ["config", "policies"])]
)
async def test_past_verdicts_are_a_resource_on_stdio_only(via, names):
    async with connect(via) as client:
        assert [resource.name for resource in (await client.list_resources()).resources] == names


async def test_the_resources_show_policies_and_recent_verdicts():
    async with connect() as client:
        for command in ("ls", "rm -rf /"):
            await call(client, "gate_check", command=command)
        policies = {policy["name"]: policy for policy in (await read(client, "jev://policies"))["policies"]}
        recent = await read(client, "jev://recent")
    assert len(policies) == 7
    assert policies["exec-impact"]["questions"]["risk"]["ask_at"] == {"high": 0.34, "medium": 0.34}
    assert [(record["call"]["command"], record["verdict"]) for record in recent] == [
        ("rm -rf /", "block"),
        ("ls", "allow"),
    ]


@pytest.mark.parametrize("options", [{}, {"mode": "legacy"}])
async def test_an_unknown_tool_is_a_protocol_error(options):
    async with connect_stdio(**options) as client:
        with pytest.raises(MCPError, match=r"Unknown tool '\[masked:") as raised:
            await client.call_tool(token(), {})
        assert raised.value.code == -32602
        assert (await call(client, "gate_check", command="ls"))["verdict"] == "allow"


async def test_every_array_in_a_schema_has_items(configure):
    configure("router.enabled = true")
    tables = []
    json.loads(json.dumps(await listed_tools()), object_hook=lambda table: tables.append(table) or table)
    assert {"items" in table for table in tables if table.get("type") == "array"} == {True}


async def exercise(client, fake):
    """A local verdict, an answer from Jev, and a cancelled call, which must end its request too."""
    fake.play({"cases": [{"contains": "forever", "fault": "hang"}]})
    assert (await call(client, "gate_check", command="rm -rf /"))["verdict"] == "block"
    assert (await call(client, "gate_check", command=UNKNOWN_COMMAND))["basis"] == "jev"
    abandoned = fake.counts["abandoned"]
    fake.requests.clear()
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(client.call_tool, "jev_evaluate", {"state": "forever", "questions": BOOLEAN})
        await until(lambda: fake.requests)
        tasks.cancel_scope.cancel()
    await until(lambda: fake.counts["abandoned"] > abandoned)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_stdio_serves_both_protocol_eras(fake, mode):
    async with connect_stdio(mode=mode) as client:
        assert (client.protocol_version < "2026") == (mode == "legacy")
        await exercise(client, fake)


async def test_one_port_serves_both_eras_and_sse(fake):
    with http_server() as (url, _):
        for client in (Client(f"{url}/mcp"), Client(sse_client(f"{url}/sse"), mode="legacy")):
            async with client:
                await exercise(client, fake)
        async with Client(f"{url}/mcp", mode="legacy") as client:
            assert (await call(client, "gate_check", command=UNKNOWN_COMMAND))["basis"] == "jev"


async def test_an_edit_reaches_the_very_next_call_on_each_transport(configure):
    with http_server() as (url, _):
        for client in (connect_stdio(), Client(f"{url}/mcp"), Client(sse_client(f"{url}/sse"), mode="legacy")):
            async with client:
                for verdict in ("allow", "ask") * 5:
                    configure(f'gate.on_error = "{verdict}"')
                    assert (await call(client, "gate_check", command=UNKNOWN_COMMAND))["verdict"] == verdict


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_batch_reports_progress_over_http(fake, mode):
    heard = []

    async def progress(done, total, _):
        heard.append((done, total))

    with http_server() as (url, _):
        async with Client(f"{url}/mcp", mode=mode) as client:
            arguments = {"items": [{"state": "a"}, {"state": "b"}], "questions": BOOLEAN}
            await client.call_tool("jev_batch", arguments, progress_callback=progress)
    assert max(heard) == (2, 2)


async def test_an_unknown_resource_is_a_protocol_error():
    async with connect("http") as client:
        with pytest.raises(MCPError, match="Unknown resource 'jev://recent'"):
            await client.read_resource("jev://recent")


async def test_hanging_up_cancels_a_call_of_the_older_era(fake, configure):
    configure("gate.timeout_seconds = 600")
    fake.play({"fault": "hang"})
    message = GATE_CALL | {"params": {"name": "gate_check", "arguments": {"command": UNKNOWN_COMMAND}}}
    with http_server() as (url, _):
        async with httpx.AsyncClient() as http, anyio.create_task_group() as tasks:
            tasks.start_soon(lambda: http.post(f"{url}/mcp", json=message, headers=ACCEPT))
            await until(lambda: fake.requests)
            tasks.cancel_scope.cancel()
        await until(lambda: fake.counts["abandoned"])
    assert fake.counts["abandoned"] == 1


async def test_every_route_checks_host_and_origin_and_all_but_health_the_token(configure):
    configure('server.allowed_hosts = ["jev.test"]')
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    with http_server(JEV_MCP_TOKEN=TOKEN) as (url, _), httpx.Client(base_url=url) as http:
        for path in ("/mcp", "/sse", "/messages/", "/health", "/other"):
            for host in ("evil.test", "localhost.evil.test", "evil.test#@localhost"):
                assert http.get(path, headers=bearer | {"Host": host}).status_code == 421
            for origin in ("http://evil.test", "null"):
                assert http.get(path, headers=bearer | {"Origin": origin}).status_code == 403
            for wrong in ({}, {"Authorization": f"Bearer {TOKEN}x"}, {"Authorization": b"Bearer \xff"}):
                assert http.get(path, headers=wrong).status_code == (200 if path == "/health" else 401)

        # With no handshake before it, and no session after it.
        reply = http.post(
            "/mcp", json=GATE_CALL, headers=ACCEPT | bearer | {"Host": "jev.test", "Origin": "https://jev.test"}
        )
        assert '"verdict":"ask"' in reply.text and TOKEN not in reply.text
        assert "mcp-session-id" not in reply.headers


def test_it_refuses_to_bind_beyond_loopback_without_a_token(cli):
    ran = cli("serve", "--transport", "http", "--host", "0.0.0.0")
    assert ran.code == 2 and "JEV_MCP_TOKEN" in ran.err


def test_a_port_in_use_is_reported(cli, fake):
    ran = cli("serve", "--transport", "sse", "--port", fake.port)
    assert ran.code == 2 and f"Cannot listen on 127.0.0.1:{fake.port}" in ran.err
