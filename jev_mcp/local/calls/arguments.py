"""A call's arguments as a flat list of the objects in them, so that a field is found at any depth."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from jev_mcp.local.calls.naming import plain_name
from jev_mcp.local.syntax.tree import TooComplex
from jev_mcp.local.syntax.words import names

# Keys are compared in lower case, without `_` and `-`. In a set of them, `*command` stands for any that ends so.
FOLDERS = "cwd workdir workingdir workingdirectory directory dirpath workspacefolder basedir repopath projectpath"
WHOLE_TEXT = "content contents filetext filecontent codecontent"
NEW_TEXT = "newstring newstr newtext newsource newcode newcontent codeedit inserttext replacement replacementcontent"
# Text for people or for a file is not decoded, even where it is JSON.
PROSE = (
    f"{WHOLE_TEXT} {NEW_TEXT} oldstring oldstr oldtext targetcontent text body title description message comment "
    "summary prompt note notes plan explanation thought markdown html pattern code"
)
# What these hold is stored, or matched against what is stored. It is not done.
RECORDS = "document documents record records rows entities filter filters where todos todolist questions"
MOST_OBJECTS = 100_000  # outside records
JSON_TEXT = r'\s*[\[{][\s\[{]*"'


class Fields:
    """Values by their keys. Two keys may be spellings of one name, and then both count."""

    def __init__(self, fields: Iterable[tuple[str, Any]]) -> None:
        self.by_key: dict[str, list[Any]] = {}
        for key, value in fields:
            self.by_key.setdefault(key, []).append(value)

    def values(self, keys: str) -> list[Any]:
        exact, endings = names(keys), _endings(keys)
        return [value for key, held in self.by_key.items() if key in exact or key.endswith(endings) for value in held]

    def strings(self, keys: str) -> list[str]:
        """With those in lists."""
        return [item for item in _items(self.values(keys)) if item and isinstance(item, str)]

    def is_on(self, keys: str) -> bool:
        return any(value in (True, "true", "True") for value in self.values(keys))


class Group(Fields):
    """One JSON object."""

    def __init__(self, members: dict[str, Any], parent: Group | None) -> None:
        given = [(plain_name(str(key)), value) for key, value in members.items()]
        self.parent, self.fields = parent, [*given, *_decoded(given)]
        super().__init__(self.fields)
        # Where its relative paths start, if it or an object around it says so.
        self.folder: str = next(iter(self.strings(FOLDERS)), parent.folder if parent else "")


def groups_of(arguments: dict[str, Any]) -> list[Group]:
    """The outermost comes first, and each comes after its parent."""
    groups = [Group(arguments, None)]
    for group in groups:
        for item in _items([value for key, value in group.fields if key not in names(RECORDS)]):
            if item and isinstance(item, dict):
                groups.append(Group(item, group))
            if len(groups) > MOST_OBJECTS:
                raise TooComplex
    return groups


@cache
def _endings(keys: str) -> tuple[str, ...]:
    return tuple(key[1:] for key in names(keys) if key[0] == "*")


def _items(values: list[Any]) -> Iterator[Any]:
    """In order, with every list opened."""
    pending = values[::-1]
    while pending:
        if isinstance(value := pending.pop(), list):
            pending += reversed(value)
        else:
            yield value


def _decoded(fields: list[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    """Hosts and dispatching tools pass an object or a list as its JSON text. The text may be meant as it is, too."""
    for key, value in fields:
        if isinstance(value, str) and key not in names(PROSE) and re.match(JSON_TEXT, value):
            with suppress(ValueError):
                yield key, json.loads(value, strict=False, parse_int=float)  # `int` refuses very long numbers
