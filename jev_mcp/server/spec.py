"""What a tool is made of."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from mcp_types import Tool, ToolAnnotations

from jev_mcp.checks.batch.result import Progress
from jev_mcp.checks.judge import Judge
from jev_mcp.config.settings import Settings
from jev_mcp.server.arguments import Arguments
from jev_mcp.server.schemas import input_schema, schema_of


class ToolSpec(NamedTuple):
    name: str
    title: str
    description: str
    arguments: type[Arguments]
    result: type
    run: Callable[[Judge, Any, Progress], Awaitable[Any]]
    offered: Callable[[Settings], bool] | None = None  # for a tool that is opt-in

    def definition(self) -> Tool:
        return Tool(
            name=self.name,
            title=self.title,
            description=self.description,
            input_schema=input_schema(self.arguments),
            output_schema=schema_of(self.result),
            annotations=ToolAnnotations(read_only_hint=True, open_world_hint=True),
        )
