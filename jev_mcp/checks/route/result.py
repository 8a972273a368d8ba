"""What route_step returns."""

from typing import Any, Literal, NamedTuple

from jev_mcp.results import Degraded


class RouteResult(NamedTuple):
    action: Literal["click", "snapshot", "call", "defer"]
    reason: str
    ref: str = ""
    element: str = ""  # the role and name of what `ref` points at
    tool: str = ""
    arguments: dict[str, Any] | None = None
    confidence: float | None = None
    degraded: Degraded | None = None
