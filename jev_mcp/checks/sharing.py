"""What may go to Jev, and in what form."""

from typing import TYPE_CHECKING, Any

from jev_mcp.config.settings import GateSettings, OutputSettings, Settings
from jev_mcp.local.calls import tool_kind
from jev_mcp.local.secrets import Masker
from jev_mcp.questions import Question

if TYPE_CHECKING:
    from jev_mcp.policies.policy import Policy


def may_send(tool: str, section: GateSettings | OutputSettings, settings: Settings) -> bool:
    """A hook sends only the tools that are listed. A direct call sends any but those taken off the default list."""
    kind = tool_kind(tool)
    if kind in section.tools or any(_names(entry, tool, kind) for entry in section.tools):
        return True
    return settings.origin.via != "hook" and kind not in type(section)().tools


def masked_questions(questions: tuple[Question, ...], masker: Masker) -> tuple[Question, ...]:
    def mask(value: Any) -> Any:
        return tuple(map(mask, value)) if isinstance(value, tuple) else value and masker.value(value)

    return tuple(Question(mask(each.id), each.type, *map(mask, each[2:])) for each in questions)


def masked_policy(policy: "Policy", masker: Masker) -> "Policy":
    """For output that quotes a policy's own words."""
    questions = masked_questions(tuple(each.question for each in policy.criteria.values()), masker)
    criteria = {
        question.id: each._replace(question=question, message=masker.text(each.message))
        for question, each in zip(questions, policy.criteria.values(), strict=True)
    }
    return policy._replace(criteria=criteria)


def _names(entry: str, tool: str, kind: str) -> bool:
    """An entry is a kind, any host's name for a tool of that kind, `mcp`, or a pattern for other tools' names."""
    if kind != "other" and tool_kind(entry) == kind:
        return True
    from fnmatch import fnmatchcase

    return fnmatchcase(tool.lower(), "mcp[_:]*" if entry.lower() == "mcp" else entry.lower())
