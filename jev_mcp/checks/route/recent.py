"""The steps already taken, from whatever shape a harness keeps them in. Only their outline is ever sent."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from jev_mcp.checks.route.result import RouteResult
from jev_mcp.checks.route.snapshot import REF
from jev_mcp.questions import decoded

_NAME_KEYS = ("tool", "tool_name", "toolName", "name")
_ARGUMENT_KEYS = ("arguments", "args", "input", "tool_input", "params", "parameters", "request")
_TYPED_KEYS = frozenset({"text", "value", "promptText", "prompt_text", "query", "keys"})
_VERB = re.compile(r"(?<![a-z])(click|snapshot|type|fill|enter|navigate|select|press|scroll|wait|hover|defer)", re.I)
_REF = re.compile(rf"\b{REF}\b")
_IDENTIFIER = re.compile(r"[\w.-]{1,128}")
_QUOTED = re.compile(r'"([^"]*)"|\'([^\']*)\'|“([^“”]*)”')
_OUR_TITLE = re.compile(r'[a-z]+ ".*"')


class Step(NamedTuple):
    action: str  # a verb, such as click, or a tool's name
    ref: str = ""
    element: str = ""
    arguments: dict[str, Any] | None = None  # None if they are not known
    typed: tuple[str, ...] = ()

    def outline(self, values: set[str]) -> str:
        """`values` are those that the offered tools list, which nobody typed."""
        listed = [value for value in (self.arguments or {}).values() if isinstance(value, str) and value in values]
        return " ".join(filter(None, [self.action, self.element or self.ref, *listed[:4]]))


def read_steps(recent: Any, tools: set[str], depth: int = 0) -> list[Step]:
    """Oldest first. `tools` are the names that plain text may be trusted to mean."""
    recent = decoded(recent)
    if depth > 8:
        return []
    if isinstance(recent, list | tuple):
        return [step for entry in recent for step in read_steps(entry, tools, depth + 1)]
    if isinstance(recent, str):
        steps = [_from_text(line, tools) for line in recent.split("\n") if line.strip()]
    elif not isinstance(recent, dict) or recent.get("role") in ("tool", "user", "system"):
        return []
    elif inner := recent.get("tool_calls") or recent.get("function"):
        return read_steps(inner, tools, depth + 1)
    elif any(isinstance(recent.get(key), str) for key in (*_NAME_KEYS, "action")):
        steps = [_from_call(recent)]
    else:
        return read_steps(recent.get("content") or recent.get("text"), tools, depth + 1)
    return [step for step in steps if step.action not in ("", "defer")]


def repeats(result: RouteResult, steps: list[Step]) -> bool:
    """Looking at the page between two equal steps does not make the second one new."""
    if result.action == "snapshot":
        return bool(steps) and steps[-1].action == "snapshot"
    last = next((step for step in reversed(steps) if step.action != "snapshot"), None)
    if last is None:
        return False
    if result.action == "call":
        return last.action == result.tool and last.arguments in (None, result.arguments)
    if last.action != "click" or not last.ref:
        return last.action == "click" and last.element in (result.element, _quoted(result.element)[0])
    # A new page can give the same ref to another element.
    return last.ref == result.ref and (last.element == result.element or not _OUR_TITLE.fullmatch(last.element))


def _from_call(entry: dict[str, Any]) -> Step:
    given = next((found for key in _ARGUMENT_KEYS if isinstance(found := decoded(entry.get(key)), dict)), None)
    inner = (given or {}).get("request")
    fields = entry | (given or {}) | (inner if isinstance(inner, dict) else {})
    name = next(entry[key] for key in (*_NAME_KEYS, "action") if isinstance(entry.get(key), str))
    if not _IDENTIFIER.fullmatch(name):
        return _from_text(name, set())._replace(typed=tuple(_typed(entry)))
    kinds = f"{name} {fields.get('kind', '')} {fields.get('action', '')}".lower()
    action = next((verb for verb in ("click", "snapshot") if verb in kinds), name)
    ref = _REF.search(f"{fields.get('ref', '')} {fields.get('target', '')}")
    element = fields.get("element") if action == "click" else ""
    element = element if isinstance(element, str) else ""
    return Step(action, ref[0] if ref else "", element, given, tuple(_typed(fields)))


def _from_text(line: str, tools: set[str]) -> Step:
    """Any word of it may have been typed, so only a known verb or tool and a ref are kept."""
    verb, ref, quoted = _VERB.search(line), _REF.search(line), _quoted(line)
    tool = next((word for word in _IDENTIFIER.findall(line) if word in tools), "")
    action = tool or (verb[1].lower() if verb else "")
    if action in ("type", "fill", "enter"):
        return Step("type", typed=tuple(quoted))
    if action != "click":
        return Step(action)
    return Step(action, ref[0]) if ref else Step(action, element="" if len(_VERB.findall(line)) > 1 else quoted[0])


def _quoted(text: str) -> list[str]:
    return ["".join(groups) for groups in _QUOTED.findall(text)] or [""]


def _typed(value: Any, is_typed: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _typed(item, key in _TYPED_KEYS)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _typed(item, is_typed)
    elif is_typed and isinstance(value, str | int):
        yield str(value)
