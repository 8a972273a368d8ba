import json

import pytest

from tests.route.support import SCROLL, recorded
from tests.support import sent, token

pytestmark = pytest.mark.anyio


def tool(name="look", schema=None, **fields):
    return {"name": name, "inputSchema": {"type": "object", "properties": {}} | (schema or {})} | fields


@pytest.mark.parametrize(
    "tools",
    [[SCROLL], json.dumps([SCROLL]), {"tools": [SCROLL]}, [{"name": "scroll", "input_schema": SCROLL["inputSchema"]}]],
)
async def test_jev_picks_the_arguments_of_a_closed_tool(route, tools):
    result = await route("call scroll", {"scroll:direction": {"down": 0.8}, "scroll:fast": "true"}, tools=tools)
    assert (result["action"], result["tool"], result["confidence"]) == ("call", "scroll", 0.8)
    assert result["arguments"] == {"direction": "down", "fast": True, "unit": "page"}


async def test_an_optional_argument_may_stay_unset(route):
    result = await route("call scroll", {"scroll:direction": "up"}, tools=[SCROLL])
    assert result["arguments"] == {"direction": "up", "unit": "page"}


async def test_enums_keep_their_types_behind_a_ref(route):
    level = {"anyOf": [{"$ref": "#/$defs/Level"}, {"type": "null"}]}
    zoom = tool("zoom", {"properties": {"level": level}, "$defs": {"Level": {"enum": [1, 2]}}})
    assert (await route("call zoom", {"zoom:level": "2"}, tools=[zoom]))["arguments"] == {"level": 2}


@pytest.mark.parametrize("direction", [{"down": 0.5}, "(none)", {"type": "choice", "choice": "down"}])
async def test_a_doubtful_argument_defers(route, direction):
    assert (await route("call scroll", {"scroll:direction": direction}, tools=[SCROLL]))["action"] == "defer"


async def test_an_irreversible_value_defers(route):
    mail = tool("mail", {"properties": {"action": {"enum": ["open", "delete"]}}})
    assert "'delete'" in (await route("call mail", {"mail:action": "delete"}, tools=[mail]))["reason"]
    assert (await route("call mail", {"mail:action": "open"}, tools=[mail]))["action"] == "call"


async def test_destructive_open_and_unsuitable_tools_are_not_offered(route, fake):
    tools = [
        tool("a", annotations={"destructiveHint": True}),
        tool("b", annotations={"destructive_hint": True}),
        {"name": "c"},
        {"name": "d", "inputSchema": {"type": "object"}},
        tool("e", {"additionalProperties": True}),
        tool("f", {"additionalProperties": {}}),
        tool("g", {"patternProperties": {".*": {}}}),
        tool("h", {"required": ["unlisted"]}),
        tool("i", {"properties": {"text": {"type": "string"}}}),
        tool("j", {"properties": {"x": {"type": "integer"}}}),
        tool("k", {"properties": {"x": {"anyOf": [{"const": 1}, {"type": "string"}]}}}),
        tool("l", description="Permanently erases the disk"),
        tool("m", {"properties": {"auth": {"const": token()}}}),
        tool("deleteAll"),
        tool("browser_navigate_back"),
        tool("left_click"),
        tool("press_key", {"properties": {"which": {"enum": ["Enter"]}}}),
        tool("look", annotations={"readOnlyHint": True}),
        *json.loads(recorded("tools")),
    ]
    await route(tools=tools, snapshot="")
    assert list(route.options) == ["call look"]
    assert token() not in sent(fake)
