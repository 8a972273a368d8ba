"""The MCP server object."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
import mcp_types as types
from mcp import MCPError
from mcp.server import Server, ServerRequestContext

from jev_mcp import __version__
from jev_mcp.checks.judge import Judge
from jev_mcp.compact import compact_json
from jev_mcp.config.settings import Via
from jev_mcp.errors import BackendError, JevError
from jev_mcp.local.excerpts import head_and_tail
from jev_mcp.local.secrets import Masker
from jev_mcp.results import to_json
from jev_mcp.server.arguments import validated
from jev_mcp.server.resources import MIME_TYPE, RESOURCES
from jev_mcp.server.spec import ToolSpec
from jev_mcp.server.tools import INSTRUCTIONS, TOOLS

MAX_MESSAGE_BYTES = 64 << 20

_log = logging.getLogger("jev_mcp")


class JevServer(Server[None]):
    """On the SDK's low-level server, since its decorators drop unknown arguments and publish `$ref`."""

    def __init__(self, via: Via = "stdio") -> None:
        super().__init__(
            "jev-mcp",
            version=__version__,
            instructions=INSTRUCTIONS,
            lifespan=self._life,
            get_tool_input_schema=lambda _: None,  # no argument travels in a header, so no call needs the list of tools
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=self._list_resources,
            on_list_resource_templates=self._list_templates,
            on_read_resource=self._read_resource,
            on_list_prompts=self._list_prompts,
        )
        self.middleware.clear()  # tracing, which is not used
        self.judge = Judge(via=via)
        self._resources = {each.uri: each for each in RESOURCES if via == "stdio" or not each.stdio_only}
        self._runs = 0

    async def _list_tools(self, *_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[tool.definition() for tool in TOOLS if self._offers(tool)])

    async def _call_tool(
        self, context: ServerRequestContext[None], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        tool = next((tool for tool in TOOLS if tool.name == call.name and self._offers(tool)), None)
        if tool is None:
            raise MCPError(types.INVALID_PARAMS, self._safe(f"Unknown tool {call.name!r}."))
        try:
            given = validated(tool.arguments, call.arguments or {})
            result = to_json(await tool.run(self.judge, given, context.session.report_progress))
        except Exception as error:
            return types.CallToolResult(content=[types.TextContent(text=self._explained(error))], is_error=True)
        text = compact_json(result)
        return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=result)

    async def _list_resources(self, *_: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=[each.definition() for each in self._resources.values()])

    async def _list_templates(self, *_: object) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def _list_prompts(self, *_: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[])

    async def _read_resource(self, _: object, wanted: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        if (resource := self._resources.get(wanted.uri)) is None:
            uri = self._safe(wanted.uri)
            raise MCPError(types.INVALID_PARAMS, f"Unknown resource {uri!r}.", {"uri": uri})
        try:
            content = await anyio.to_thread.run_sync(resource.read, self.judge.settings())
        except Exception as error:
            raise MCPError(types.INTERNAL_ERROR, self._explained(error)) from None
        text = compact_json(content)
        return types.ReadResourceResult(
            contents=[types.TextResourceContents(uri=resource.uri, mime_type=MIME_TYPE, text=text)]
        )

    def _offers(self, tool: ToolSpec) -> bool:
        return tool.offered is None or tool.offered(self.judge.settings())

    def _explained(self, error: Exception) -> str:
        if isinstance(error, BackendError):
            return self._safe(f"Jev did not answer ({error.kind}). {error}")
        if isinstance(error, JevError):
            return self._safe(str(error))
        # An unforeseen error's own words may quote the input, so they are masked like any other.
        crash = self._safe(f"jev-mcp failed, so nothing was judged: {type(error).__name__}: {error}")
        _log.error("%s", crash)
        return crash

    def _safe(self, message: str) -> str:
        return head_and_tail(Masker(self.judge.settings().secrets).text(message), 2000).text

    @asynccontextmanager
    async def _life(self, _: object) -> AsyncIterator[None]:
        # Each SSE connection is a run of its own; the connections to Jev outlive all but the last.
        self._runs += 1
        try:
            yield
        finally:
            self._runs -= 1
            if not self._runs:
                await self.judge.aclose()
