"""The route_step tool."""

from typing import Annotated, Any

from pydantic import Field

from jev_mcp.checks.route.result import RouteResult
from jev_mcp.server.arguments import Arguments, MaybeEncoded
from jev_mcp.server.spec import ToolSpec


class RouteArguments(Arguments):
    goal: Annotated[str, Field(description="What the user wants done, in their words")]
    snapshot: Annotated[str, Field(description="The page's newest snapshot, with its [ref=eN] marks")] = ""
    tools: Annotated[
        list[Any] | dict[str, Any] | None, MaybeEncoded, Field(description="MCP tool definitions, as from tools/list")
    ] = None
    recent: Annotated[
        list[Any] | dict[str, Any] | str | None,
        MaybeEncoded,
        Field(description="The steps so far, oldest first: route_step results, {tool, arguments} or text"),
    ] = None
    direct_calls: Annotated[int, Field(description="Steps taken since the main model last acted")] = 0


ROUTE = ToolSpec(
    "route_step",
    "Route a browser step",
    "For a harness's loop, before it calls the main model: decide the next step of a browser or computer-use task. "
    "click: click ref. snapshot: take a fresh one. call: call tool with arguments. defer: the main model decides, "
    "and reason says why. Typing, navigation and clicks that look irreversible always defer. Runs nothing.",
    RouteArguments,
    RouteResult,
    lambda judge, given, _: judge.route_step(**vars(given)),
    offered=lambda settings: settings.router.enabled,
)
