"""A batch of Python's own values: any number of strings or records, as a list or a data frame holds them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from typing import Any
from uuid import UUID

from jev_mcp.bounds import MAX_NESTING, require_within
from jev_mcp.errors import InputError

# Of a data frame's row, numpy's numbers and arrays, a named tuple and a pydantic model.
_CONVERTERS = ("to_dict", "tolist", "_asdict", "model_dump")


def named_states(items: object) -> list[tuple[str | int, Any]]:
    """Each item's id, which is its position unless it has one, and its state or else the InputError that it is."""
    # A text, a dict and a data frame can all be iterated, but not by item.
    is_one = isinstance(items, str | bytes | Mapping) or getattr(items, "ndim", 1) == 0  # as numpy's array of one value
    if not isinstance(items, Iterable) or is_one or hasattr(items, "columns"):
        raise InputError(
            f"items must be a list of strings or records, not {type(items).__name__}. "
            'Of a data frame, give one column or to_dict("records").'
        )
    return [_named(position, item) for position, item in enumerate(items, 1)]


def _named(position: int, item: object) -> tuple[str | int, Any]:
    name, state = None, _as_json(item)
    if isinstance(state, dict):
        name = state.pop("id", None)
        if state.keys() == {"state"}:
            state = state["state"]
    if isinstance(name, float):  # a column of whole numbers with a gap in it
        name = int(name) if name.is_integer() else str(name)
    name = name if isinstance(name, str | int) and name != "" else position
    try:
        require_within("state", state)
    except InputError as error:
        return name, error
    return name, None if _is_blank(state) else str(state) if isinstance(state, int | float) else state


def _is_blank(state: Any) -> bool:
    if isinstance(state, dict | list):
        return all(map(_is_blank, state.values() if isinstance(state, dict) else state))
    return state is None or (isinstance(state, str) and not state.strip())


def _as_json(value: Any, depth: int = 0) -> Any:
    """What JSON cannot carry even so is left as it is, for the check that follows."""
    value = _built_in(value)
    if isinstance(value, str) or depth > MAX_NESTING:
        return value
    if isinstance(value, Mapping):
        return {str(key): _as_json(each, depth + 1) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(each, depth + 1) for each in value]
    if _is_missing(value):
        return None
    is_infinite = isinstance(value, float) and math.isinf(value)
    return str(value) if is_infinite or isinstance(value, date | time | timedelta | Decimal | UUID) else value


def _built_in(value: Any) -> Any:
    if isinstance(value, type):
        return value
    if isinstance(value, Enum):
        return value.value
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    for method in _CONVERTERS:
        if hasattr(value, method):
            return getattr(value, method)()
    is_row = hasattr(value, "keys") and hasattr(value, "__getitem__")  # as sqlite3 gives it
    return dict(value) if is_row else value


def _is_missing(value: Any) -> bool:
    """NaN and pandas's NaT differ from themselves, and its NA will not say."""
    try:
        return bool(value != value)
    except (TypeError, ValueError):
        return True
