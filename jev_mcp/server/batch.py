"""The tool jev_batch."""

from typing import Annotated, Any

from pydantic import Field

from jev_mcp.checks.batch.result import MAX_ITEMS, BatchResult
from jev_mcp.questions import Text
from jev_mcp.server.arguments import Arguments, MaybeEncoded, PolicyName, Questions
from jev_mcp.server.schemas import schema_of
from jev_mcp.server.spec import ToolSpec

_ITEMS: dict[str, Any] = {
    "type": "array",
    "maxItems": MAX_ITEMS,
    "items": {
        "type": "object",
        "properties": {"id": {"type": "string"}, "state": schema_of(Text)},
        "required": ["state"],
    },
}
# In brief, since jev_evaluate spells a question out and the list of tools is paid for in each conversation.
_QUESTIONS: dict[str, Any] = {"anyOf": [{"type": "array", "items": {"type": "object"}}, {"type": "object"}]}


class BatchArguments(Arguments):
    items: Annotated[list[Any], MaybeEncoded, Field(json_schema_extra=_ITEMS)]
    questions: Annotated[Questions, Field(description="As for jev_evaluate", json_schema_extra=_QUESTIONS)] = None
    policy: PolicyName = None


BATCH = ToolSpec(
    "jev_batch",
    "Ask Jev about many items",
    f"jev_evaluate on up to {MAX_ITEMS} items, each judged alone. Results keep their order; a failed one has error.",
    BatchArguments,
    BatchResult,
    lambda judge, given, progress: judge.batch(**vars(given), progress=progress),
)
