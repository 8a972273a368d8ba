"""The answer when a check cannot be finished. It is never a pass, or padding would be a way round every rule."""

from typing import Any, NamedTuple

from jev_mcp.config.settings import Settings
from jev_mcp.hosts.hooks.dialects import Answer, Json
from jev_mcp.hosts.hooks.events import Event
from jev_mcp.local.calls import tool_kind

_SHAPE_FIELDS = ("type", "mode")  # these say which shape an output has
_SHAPE_DEPTH = 3


class Unchecked(NamedTuple):
    event: Event
    settings: Settings | None  # None if it did not get so far
    why: str  # quotes nothing of the event, since the masker may be what failed
    at_a_limit: bool = True  # otherwise the fault is jev-mcp's own

    @property
    def message(self) -> str:
        subject = {"before": "call", "after": "output", "failed": "output"}.get(self.event.phase, "event")
        return f"jev-mcp could not check this {subject}: {self.why.removesuffix('.')}."

    def answer(self) -> Answer:
        event, settings, message = self.event, self.settings, self.message
        mode = settings.mode if settings else "guard"
        if mode == "off":
            return Answer()
        if mode != "shadow" and event.replaces_output:
            withheld = f"{message} The tool did run, and its output was withheld."
            if output := _in_the_hosts_shape(withheld, event):
                return Answer(notice=withheld, output=output)
        if mode == "shadow" or event.phase != "before":
            return Answer(notice=message)
        if self.at_a_limit:
            return Answer("block", message)
        if event.dialect.asks:
            return Answer("ask", message)
        if settings and not settings.gate.block_without_ui:
            return Answer(notice=message)
        return Answer(
            "block", f"{message} The user can carry it out, or run `jev-mcp mode shadow` until this is mended."
        )

    def record(self) -> Json | None:
        """For the journal. Of the call it holds only the kind of tool, which needs no masking."""
        settings, phase = self.settings, self.event.phase
        if not (settings and settings.journal) or settings.mode == "off" or phase in ("prompt", "unknown"):
            return None
        tool = tool_kind(self.event.tool)
        outcome = (
            {"allow": "ran", "ask": "asked", "block": "denied"}[self.answer().verdict] if phase == "before" else ""
        )
        return {
            "check": "gate" if phase == "before" else "output",
            "via": self.event.via,
            "mode": settings.mode,
            **({"host": self.event.host} if self.event.via == "hook" else {}),
            **({"outcome": outcome} if outcome else {}),
            "tool": tool,
            "call": {"tool": tool},
            "verdict": "block" if self.at_a_limit else "ask",
            "basis": "unjudged",
            "reasons": [{"rule": "hook.unchecked", "message": self.message}],
        }


def _in_the_hosts_shape(text: str, event: Event) -> Any:
    """This text as the tool's output, in a shape that the host accepts. None where that is not known."""
    if event.dialect.replaces == "text":
        return text
    blocks = [{"type": "text", "text": text}]
    if event.host == "cursor":
        return {"content": blocks}
    if event.tool.startswith("mcp__"):
        return blocks
    if event.tool in ("Bash", "PowerShell"):
        return {"stdout": text, "stderr": "", "interrupted": False, "isImage": False}
    if event.tool == "Read":
        file = {"filePath": "", "content": text, "numLines": 1, "startLine": 1, "totalLines": 1}
        return {"type": "text", "file": file}
    return _overwritten(event.first("tool_response"), text, _SHAPE_DEPTH)


def _overwritten(value: Any, text: str, depth: int) -> Any:
    if isinstance(value, dict):
        return {
            key: item if key in _SHAPE_FIELDS and isinstance(item, str) else _overwritten(item, text, depth - 1)
            for key, item in (value.items() if depth else ())
        }
    if isinstance(value, list):
        return [_overwritten(item, text, depth - 1) for item in value[:1] if depth]
    return text if value and isinstance(value, str) else value
