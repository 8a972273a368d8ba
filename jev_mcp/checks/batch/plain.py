"""A batch of Python's own values: any number of strings or records, as a list or a data frame holds them."""

import math
from collections.abc import Iterable, Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from jev_mcp.bounds import MAX_NESTING, require_within
from jev_mcp.errors import InputError


def named_states(items: object) -> list[tuple[str | int, Any]]:
    """Each item's id, which is its position unless it has one, and its state or else the InputError that it is."""
    # A text, a dict and a data frame can all be iterated, but not by item.
    if not isinstance(items, Iterable) or isinstance(items, str | bytes | Mapping) or hasattr(items, "columns"):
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
        elif all(value in (None, "") for value in state.values()):
            state = None
    if isinstance(name, float):  # a column of whole numbers with a gap in it
        name = int(name) if name.is_integer() else str(name)
    name = name if isinstance(name, str | int) and name != "" else position
    try:
        require_within("state", state)
    except InputError as error:
        return name, error
    return name, str(state) if isinstance(state, int | float) else state


def _as_json(value: Any, depth: int = 0) -> Any:
    """What JSON cannot carry even so is left as it is, for the check that follows."""
    if hasattr(value, "to_dict"):  # a row of a data frame
        value = value.to_dict()
    elif hasattr(value, "tolist"):  # numpy's numbers and arrays
        value = value.tolist()
    if isinstance(value, str) or depth > MAX_NESTING:
        return value
    if hasattr(value, "_asdict"):  # a named tuple
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(key): _as_json(each, depth + 1) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(each, depth + 1) for each in value]
    if _is_missing(value):
        return None
    is_infinite = isinstance(value, float) and math.isinf(value)
    return str(value) if is_infinite or isinstance(value, date | time | timedelta | Decimal | UUID) else value


def _is_missing(value: Any) -> bool:
    """NaN and pandas's NaT differ from themselves, and its NA will not say."""
    try:
        return bool(value != value)
    except (TypeError, ValueError):
        return True
