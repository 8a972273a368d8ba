"""Which of a harness's tools Jev may call: those whose every argument has a short list of values."""

import json
from typing import Any, NamedTuple

from jev_mcp.checks.route.irreversible import act_in, warning_in
from jev_mcp.checks.route.words import find, plain
from jev_mcp.errors import InputError
from jev_mcp.questions import decoded

# Typing, navigation and coordinates always defer, and a click or a snapshot has a guarded way of its own.
_NOT_FOR_JEV = """
navigat* goto go_to back forward reload url type typing fill paste key keys keypress hotkey press enter click tap mouse
drag dialog snapshot close quit kill run exec
"""
_MOST_PARAMETERS = 16
_OPENING_KEYWORDS = ("patternProperties", "anyOf", "oneOf", "allOf", "$ref", "if", "not", "dependentRequired")


class Parameter(NamedTuple):
    name: str
    description: str
    values: dict[str, Any]  # by the name under which Jev sees each
    required: bool


class ClosedTool(NamedTuple):
    name: str
    description: str
    parameters: tuple[Parameter, ...]


def closed_tools(given: Any) -> list[ClosedTool]:
    """Raises InputError for what is no list of tool definitions. Tools that Jev may not call are left out."""
    given = decoded(given) or []
    if isinstance(given, dict):
        given = given.get("tools", [given])
    if not isinstance(given, list | tuple):
        raise InputError("tools must be a list of MCP tool definitions, as tools/list returns them.")
    tools: dict[str, ClosedTool | None] = {}
    for position, definition in enumerate(map(decoded, given), 1):
        name = definition.get("name") if isinstance(definition, dict) else None
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"Tool {position} must be an object with a name and an inputSchema.")
        tools[name] = None if name in tools else _closed(name, definition)
    return [tool for tool in tools.values() if tool]


def call_risk(arguments: dict[str, Any]) -> str:
    """Why these values are not for Jev to pass, or nothing."""
    said = (name if value is True else value for name, value in arguments.items())
    word = next(filter(None, (_unfit(text) for text in said if isinstance(text, str))), "")
    return word and f"an argument says {word!r}"


def _unfit(name: str) -> str:
    return act_in(name) or find(_NOT_FOR_JEV, plain(name))


def _closed(name: str, definition: dict[str, Any]) -> ClosedTool | None:
    hints, description = _table(definition.get("annotations")), str(definition.get("description") or "")
    schema = _table(definition.get("inputSchema") or definition.get("input_schema"))
    if hints.get("destructiveHint") or hints.get("destructive_hint") or not _is_closed(schema):
        return None
    reads_only = hints.get("readOnlyHint") is True or hints.get("read_only_hint") is True
    # A harness may put the server's name in front of the tool's.
    if _unfit(name) or act_in(name.rpartition("__")[2]) or (not reads_only and warning_in(description)):
        return None
    parameters = []
    required = set(schema.get("required", []))
    for key, field in schema.get("properties", {}).items():
        if not (values := _values(field, schema)):
            return None
        named = {value if isinstance(value, str) and value.strip() else json.dumps(value): value for value in values}
        parameters.append(Parameter(key, str(field.get("description") or ""), named, key in required))
    return ClosedTool(name, description, tuple(parameters))


def _is_closed(schema: dict[str, Any]) -> bool:
    more, required = schema.get("additionalProperties"), schema.get("required", [])
    properties = schema.get("properties", {} if more is False else None)
    return (
        isinstance(properties, dict)
        and len(properties) <= _MOST_PARAMETERS
        and (more is None or more is False)
        and schema.get("type", "object") == "object"
        and not any(keyword in schema for keyword in _OPENING_KEYWORDS)
        and isinstance(required, list)
        and all(isinstance(name, str) and name in properties for name in required)
    )


def _values(field: Any, schema: dict[str, Any]) -> list[Any]:
    """Every value that a property allows, or none if they cannot be listed."""
    if not isinstance(field, dict):
        return []
    choices = field.get("anyOf") or field.get("oneOf") or [field]
    if not isinstance(choices, list) or sum("$ref" in _table(choice) for choice in choices) > 1:
        return []
    lists = [_listed(_resolved(choice, schema)) for choice in choices]
    return [value for values in lists for value in values] if all(lists) else []


def _resolved(field: Any, schema: dict[str, Any]) -> dict[str, Any]:
    """Pydantic keeps each enum under `$defs`."""
    ref = _table(field).get("$ref")
    return _table(field if ref is None else _table(schema.get("$defs")).get(str(ref).removeprefix("#/$defs/")))


def _listed(field: dict[str, Any]) -> list[Any]:
    if "const" in field:
        return [field["const"]]
    if "enum" in field:
        return field["enum"] if isinstance(field["enum"], list) else []
    return [True, False] if field.get("type") == "boolean" else [None] if field.get("type") == "null" else []


def _table(value: Any) -> dict[str, Any]:
    value = decoded(value)
    return value if isinstance(value, dict) else {}
