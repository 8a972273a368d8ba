"""Editing TOML so that each comment stays where it was.

tomlkit counts the comment above a table as part of the table before it, so whole tables come and go as text.
"""

import re
import tomllib
from collections.abc import MutableMapping, MutableSequence
from contextlib import suppress
from itertools import takewhile
from operator import eq
from typing import Any

import tomlkit

Table = dict[str, Any]

parse = tomllib.loads


def rewritten(text: str, wanted: Table) -> str:
    """Raises ValueError if no way is found to make the text hold `wanted` and all its comments."""
    for attempt in (_with_tables, _without_tables, _with_values_and_fewer_tables, _with_values):
        with suppress(ValueError):
            new = attempt(text, wanted)
            if parse(new) == wanted and _comments(new) == _comments(text):
                return new
    raise ValueError("its layout does not allow the change")


def _comments(text: str) -> list[str]:
    return re.findall(r"(?m)^[ \t]*#.*", text)


def _with_tables(text: str, wanted: Table) -> str:
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    return text + gap + tomlkit.dumps(_lacking(parse(text), wanted))


def _lacking(present: Table, wanted: Table) -> Table:
    lacking = {key: value for key, value in wanted.items() if present.get(key) != value}
    for key, value in lacking.items():
        if isinstance(present.get(key), dict) and isinstance(value, dict):
            lacking[key] = _lacking(present[key], value)
        elif _extends(value, present.get(key)):
            lacking[key] = value[len(present[key]) :]
    return lacking


def _extends(longer: Any, shorter: Any) -> bool:
    return isinstance(longer, list) and isinstance(shorter, list) and longer[: len(shorter)] == shorter


def _without_tables(text: str, wanted: Table) -> str:
    kept, *sections = re.split(r"(?m)^(?=\[[^\[])", text)
    for section in sections:
        if _holds(wanted, parse(section.partition("\n")[0].strip())):
            kept += section
        else:
            after = section[len(section.rstrip()) + 1 :]
            kept = kept.removesuffix("\n") if kept.endswith("\n\n") and not _comments(section) else kept
            kept += "".join(f"{comment}\n" for comment in _comments(section)) + after * bool(kept)
    return kept


def _holds(table: Any, header: Table) -> bool:
    return all(isinstance(table, dict) and key in table and _holds(table[key], rest) for key, rest in header.items())


def _with_values_and_fewer_tables(text: str, wanted: Table) -> str:
    return _with_values(_without_tables(text, wanted), wanted)


def _with_values(text: str, wanted: Table) -> str:
    document = tomlkit.parse(text)
    _update(document, parse(text), wanted)
    return tomlkit.dumps(document)


def _update(table: MutableMapping[str, Any], present: Table, wanted: Table) -> None:
    for key in present.keys() - wanted.keys():
        del table[key]
    for key, value in wanted.items():
        if isinstance(value, dict) and isinstance(present.get(key), dict):
            _update(table[key], present[key], value)
        elif _extends(value, present.get(key)):
            table[key].extend(value[len(present[key]) :])
        elif present.get(key) == value:
            continue
        elif isinstance(value, list) and isinstance(present.get(key), list):
            _update_list(table[key], present[key], value)
        elif isinstance(value, str) and isinstance(present.get(key), str):
            is_literal = table[key].as_string().startswith("'") and "'" not in value
            table[key] = tomlkit.string(value, literal=is_literal)
        else:
            table[key] = value


def _update_list(items: MutableSequence[Any], present: list[Any], wanted: list[Any]) -> None:
    """What both end with stays as it is written."""
    shared = len(list(takewhile(bool, map(eq, reversed(present), reversed(wanted)))))
    for _ in range(len(present) - shared):
        del items[0]
    for item in reversed(wanted[: len(wanted) - shared]):
        items.insert(0, item)
