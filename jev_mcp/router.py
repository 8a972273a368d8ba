"""route_step as a loop around a browser's MCP session."""

from collections import deque
from collections.abc import Mapping
from typing import Any, Protocol, Self

from jev_mcp.checks.judge import Judge
from jev_mcp.checks.route.result import RouteResult
from jev_mcp.errors import InputError

_STEPS_KEPT = 50


class Session(Protocol):
    """`mcp.Client` and `mcp.ClientSession` are both one."""

    async def list_tools(self) -> Any: ...

    async def call_tool(self, name: str, arguments: dict[str, Any], /) -> Any: ...


class Router:
    """Use as `async with Router(session, goal) as router`. `settings` overrides the user's, by dotted key."""

    def __init__(
        self,
        session: Session,
        goal: str,
        settings: Mapping[str, Any] | None = None,
        *,
        snapshot_tool: str = "browser_snapshot",
        click_tool: str = "browser_click",
    ) -> None:
        self.goal = goal
        self.direct_calls = 0  # in a row, since the last hand-over
        self.saved = 0  # steps taken with no call to the main model
        self._session = session
        self._judge = Judge(settings)
        self._snapshot_tool, self._click_tool = snapshot_tool, click_tool
        self._tools: dict[str, dict[str, Any]] = {}
        self._recent: deque[dict[str, Any]] = deque(maxlen=_STEPS_KEPT)
        self._snapshot: str | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._judge.aclose()

    async def run(self) -> list[RouteResult]:
        """Take steps until one needs the main model. Returns them all; the last is the `defer`."""
        steps = [await self.step()]
        while steps[-1].action != "defer":
            steps.append(await self.step())
        return steps

    async def step(self) -> RouteResult:
        """Decide one step, and take it unless it is `defer`."""
        tools = await self._definitions()
        result = await self._judge.route_step(
            self.goal,
            snapshot=await self.snapshot(),
            tools=list(tools.values()),
            recent=list(self._recent),
            direct_calls=self.direct_calls,
        )
        if result.action != "defer" and (failure := await self._take(result)):
            result = RouteResult("defer", failure)
        if result.action == "defer":
            # The main model may take a while, and the page may change meanwhile.
            self.direct_calls, self._snapshot = 0, None
        else:
            self.direct_calls += 1
            self.saved += 1
        return result

    async def call_tool(self, name: str, arguments: dict[str, Any] | None = None) -> Any:
        """Make a call for the main model, so that the router knows of it. Returns the session's own result."""
        self.direct_calls, self._snapshot = 0, None
        self._recent.append({"tool": name, "arguments": arguments or {}})
        return await self._session.call_tool(name, arguments or {})

    async def snapshot(self) -> str:
        """The page as the browser reports it, unmasked. It is read again after each step."""
        if self._snapshot is None:
            available = self._snapshot_tool in await self._definitions()
            blocks = (await self._session.call_tool(self._snapshot_tool, {})).content if available else ()
            self._snapshot = "\n".join(block.text for block in blocks if block.type == "text")
        return self._snapshot

    async def _take(self, step: RouteResult) -> str:
        """What went wrong, if anything."""
        name = {"click": self._click_tool, "snapshot": self._snapshot_tool}.get(step.action, step.tool)
        if name not in self._tools:
            return f"Jev chose a {step.action}, and the session has no tool {name}."
        self._snapshot = None
        self._recent.append(step._asdict() | {"tool": step.tool or None})
        if step.action == "snapshot":
            return ""  # the next step reads it
        arguments = self._click_arguments(step) if step.action == "click" else step.arguments or {}
        outcome = await self._session.call_tool(name, arguments)
        return f"Jev chose {step.element or name}, and the call failed." if outcome.is_error else ""

    def _click_arguments(self, step: RouteResult) -> dict[str, Any]:
        """Playwright MCP calls the ref `target`; its earlier versions, and other servers, call it `ref`."""
        accepted = self._tools[self._click_tool]["input_schema"].get("properties", {})
        key = next((key for key in ("ref", "target") if key in accepted), None)
        if key is None:
            raise InputError(f"{self._click_tool} takes neither `ref` nor `target`. Name another as click_tool.")
        return {key: step.ref} | ({"element": step.element} if "element" in accepted else {})

    async def _definitions(self) -> dict[str, dict[str, Any]]:
        if not self._tools:
            listed = (await self._session.list_tools()).tools
            self._tools = {tool.name: tool.model_dump(mode="json", exclude_none=True) for tool in listed}
        return self._tools
