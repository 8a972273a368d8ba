"""The MCP server object."""

import json
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from itertools import islice
from typing import Any

from mcp import MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.resources import FunctionResource
from mcp.server.stdio import stdio_server
from mcp_types import INVALID_PARAMS, CallToolResult, TextContent, Tool

from jev_mcp import __version__, journal
from jev_mcp.checks.judge import Judge
from jev_mcp.checks.status import describe_policies, describe_settings
from jev_mcp.config.settings import Settings, Via
from jev_mcp.errors import BackendError, JevError
from jev_mcp.local.excerpts import head_and_tail
from jev_mcp.local.secrets import Masker
from jev_mcp.results import to_json
from jev_mcp.server.arguments import validated
from jev_mcp.server.spec import ToolSpec
from jev_mcp.server.stdio import Streams
from jev_mcp.server.tools import INSTRUCTIONS, TOOLS

RECENT_VERDICTS = 20

_log = logging.getLogger("jev_mcp")


class _BusyJudge(Judge):
    """Calls that arrived before the settings were read can share that read, and none of them misses an edit."""

    def __init__(self, via: Via) -> None:
        super().__init__(via=via)
        self._read: dict[str | None, Settings] | None = None  # None until a transport reports its arrivals

    def note_arrival(self) -> None:
        self._read = {}

    def settings(self, cwd: str | None = None) -> Settings:
        read = {} if self._read is None else self._read
        if cwd not in read:
            read[cwd] = super().settings(cwd)
        return read[cwd]


class JevServer(MCPServer[None]):
    """Serves the table of tools itself: the SDK's decorators drop unknown arguments and publish `$ref`."""

    def __init__(self, via: Via = "stdio") -> None:
        super().__init__("jev-mcp", instructions=INSTRUCTIONS, version=__version__, lifespan=self._life, log_level=None)
        self.middleware.clear()  # tracing and sealed request state: neither is used, and each call would pay for both
        self.judge = _BusyJudge(via)
        self._runs = 0
        self._add("config", "The settings in force and their sources", lambda: describe_settings(self.judge.settings()))
        self._add(
            "policies", "The policies, with their questions and cuts", lambda: describe_policies(self.judge.settings())
        )
        if via == "stdio":
            self._add("recent", "The newest verdicts", lambda: list(islice(journal.newest_first(), RECENT_VERDICTS)))

    async def run_stdio_async(self) -> None:
        streams: Any = Streams(self.judge.note_arrival)
        async with stdio_server(streams, streams) as (incoming, unused), unused:
            await self._lowlevel_server.run(incoming, streams, self._lowlevel_server.create_initialization_options())

    async def list_tools(self) -> list[Tool]:
        return [tool.definition() for tool in TOOLS if self._offers(tool)]

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult:
        tool = next((tool for tool in TOOLS if tool.name == name and self._offers(tool)), None)
        if tool is None:
            raise MCPError(INVALID_PARAMS, str(self._error(f"Unknown tool {name!r}.")))
        try:
            given = validated(tool.arguments, arguments)
            result = to_json(await tool.run(self.judge, given, context or Context(mcp_server=self)))
        except BackendError as error:
            raise self._error(f"Jev did not answer ({error.kind}). {error}") from None
        except JevError as error:
            raise self._error(str(error)) from None
        except Exception as error:
            # An unforeseen error's own words may quote the input, so they are masked like any other.
            crash = self._error(f"jev-mcp failed, so nothing was judged: {type(error).__name__}: {error}")
            _log.error("%s", crash)
            raise crash from None
        text = json.dumps(result, ensure_ascii=False, separators=(",", ":"))
        return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=result)

    def _offers(self, tool: ToolSpec) -> bool:
        return tool.offered is None or tool.offered(self.judge.settings())

    def _error(self, message: str) -> ToolError:
        return ToolError(head_and_tail(Masker(self.judge.settings().secrets).text(message), 2000).text)

    def _add(self, name: str, description: str, read: Callable[[], Any]) -> None:
        resource = FunctionResource(
            uri=f"jev://{name}",
            name=name,
            description=description,
            mime_type="application/json",
            fn=lambda: json.dumps(read(), ensure_ascii=False),
        )
        self.add_resource(resource)

    @asynccontextmanager
    async def _life(self, _: MCPServer[None]) -> AsyncIterator[None]:
        # Each SSE connection is a run of its own; the connections to Jev outlive all but the last.
        self._runs += 1
        try:
            yield
        finally:
            self._runs -= 1
            if not self._runs:
                await self.judge.aclose()
