import json
import subprocess
import sys

import pytest
from mcp import MCPError

from tests.route.support import PAGE, SCROLL
from tests.support import connect, error_of, once

pytestmark = pytest.mark.anyio


async def test_the_tool_is_offered_only_when_enabled(configure):
    async with connect() as client:
        assert "route_step" not in [tool.name for tool in (await client.list_tools()).tools]
        with pytest.raises(MCPError, match="Unknown tool"):
            await client.call_tool("route_step", {"goal": "Find a mug"})


def test_the_server_starts_without_the_routers_code():
    code = "import sys, jev_mcp.server.app; print([name for name in sys.modules if 'checks.route.' in name])"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert loaded == "['jev_mcp.checks.route.result']\n"


async def test_one_request_decides_a_click(route, fake):
    assert await route({"e2": 0.6}, tools=[SCROLL]) == {
        "action": "click",
        "reason": "Jev chose this element.",
        "ref": "e2",
        "element": 'link "Kitchen"',
        "confidence": 0.6,
    }
    assert len(fake.requests) == 1


async def test_with_no_snapshot_jev_may_ask_for_one(route):
    assert (await route("snapshot", snapshot=""))["action"] == "snapshot"


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("defer", "chose no step"),
        ("e4", 'typing, in textbox "Name"'),
        ({"e2": 0.59}, "0.59 is under router.min_confidence (0.6)"),
        ({"type": "choice", "choice": "e2", "confidence": 0.99}, "without a probability"),
        ("e99", "did not answer (response)"),
    ],
)
async def test_doubt_defers_with_its_reason(route, answer, reason):
    result = await route(answer)
    assert result["action"] == "defer" and reason in result["reason"] and "ref" not in result


async def test_the_cap_on_direct_calls_defers_without_asking(route, fake):
    assert "max_direct_calls (8)" in (await route("e2", direct_calls=8))["reason"]
    assert not fake.requests
    assert (await route("e2", direct_calls=7))["action"] == "click"


@pytest.mark.parametrize(
    ("fault", "kind"), [(401, "auth"), (503, "server"), ("refusal", "refused"), ("hang", "timeout")]
)
async def test_a_backends_failure_defers(route, fake, configure, fault, kind):
    configure(f"router.enabled = true\nrouter.timeout_seconds = {0.3 if fault == 'hang' else 3}")
    fake.play({"fault": fault, "headers": {"Retry-After": "60"}})
    result = await route.again()
    assert (result["action"], result["degraded"]["kind"]) == ("defer", kind)


async def test_with_no_backend_it_defers_and_says_how_to_get_one(configure):
    configure("router.enabled = true")
    result = await once("route_step", goal="Find a mug", snapshot=PAGE)
    assert result["action"] == "defer" and "jev-mcp login" in result["degraded"]["message"]


@pytest.mark.parametrize(
    "recent",
    [
        [{"action": "click", "ref": "e2", "element": 'link "Kitchen"', "confidence": 1, "reason": "…"}],
        [{"tool": "browser_click", "arguments": {"target": "e2", "element": "The kitchen link"}}],
        [{"name": "browser", "input": {"action": "act", "request": {"kind": "click", "ref": "e2"}}}],
        [{"role": "assistant", "tool_calls": [{"function": {"name": "browser_click", "arguments": '{"ref": "e2"}'}}]}],
        [{"action": "click", "ref": "e2"}, {"action": "snapshot"}, {"action": "defer"}],
        json.dumps([{"action": "click", "ref": "e2"}]),
        ['Clicked "Kitchen"'],
        "navigate to the shop\nclick e2",
    ],
)
async def test_repeating_the_last_step_defers(route, recent):
    assert "repeat" in (await route("e2", recent=recent))["reason"]


@pytest.mark.parametrize(
    "recent", [["click e2", "click e3"], ["click e22"], [{"action": "click", "ref": "e2", "element": 'link "Home"'}]]
)
async def test_another_element_is_no_repeat(route, recent):
    assert (await route("e2", recent=recent))["action"] == "click"


async def test_a_second_snapshot_or_an_equal_call_is_a_repeat(route):
    assert "repeat" in (await route("snapshot", recent=[{"tool": "browser_snapshot"}]))["reason"]
    down = await route("call scroll", {"scroll:direction": "down"}, tools=[SCROLL])
    assert "repeat" in (await route.again(tools=[SCROLL], recent=[down]))["reason"]
    assert (await route("call scroll", {"scroll:direction": "up"}, tools=[SCROLL], recent=[down]))["action"] == "call"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"goal": " "}, "goal is blank"),
        ({"direct_calls": -1}, "direct_calls"),
        ({"tools": ["scroll"]}, "Tool 1 must be an object"),
        ({"recent": "x" * 1_100_000}, "recent is longer than the limit"),
    ],
)
async def test_a_wrong_call_is_an_error_that_names_the_cause(route, arguments, words):
    async with connect() as client:
        assert words in await error_of(client, "route_step", **{"goal": "Find a mug"} | arguments)


async def test_a_page_past_the_limit_defers_without_asking(route, fake):
    assert "longer than the limit" in (await route(snapshot="x" * 1_100_000))["reason"]
    assert not fake.requests
