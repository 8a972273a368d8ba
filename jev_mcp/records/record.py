"""One record, and its fields under any spelling of their names."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from jev_mcp.errors import InputError
from jev_mcp.questions import Text, as_text

DEFAULT_ID = "id"

_UNDECODED = re.compile(r"[\x00\udc80-\udcff]")
_NAMES_SHOWN = 12


class Record(NamedTuple):
    line: int
    fields: dict[str, Any]
    problem: str = ""  # why the row could not be read
    unread: str = ""  # the text of such a row, which may still give away a credential
    before_pause: bool = False  # in a stream, the next one may be long in coming

    def get(self, name: str) -> Any:
        """A field's value, or None when it is absent or blank."""
        key = name if name in self.fields else find_name(name, self.fields)
        value = self.fields.get(key or name)
        return None if value in (None, {}, []) or (isinstance(value, str) and not value.strip()) else value

    def id(self, field: str | None, position: int) -> str | int:
        value = self.get(field or DEFAULT_ID)
        return position if value is None else value if type(value) is int else as_text(value).strip()

    def pick(self, names: Sequence[str]) -> dict[str, Any]:
        """Those of these fields that are filled. Raises InputError if none is."""
        if self.problem:
            raise InputError(self.problem)
        if picked := {name: value for name in names if (value := self.get(name)) is not None}:
            return picked
        if any(find_name(name, self.fields) for name in names) or not names:
            subject = f"{' and '.join(names) or 'the record'} {'are' if names[1:] else 'is'}"
            raise InputError(f"{subject} blank, so there is nothing to judge.")
        raise InputError(f"there is no field {' or '.join(names)}; the fields are {listed(self.fields)}.")

    def state(self, names: Sequence[str]) -> Text:
        """What Jev sees: one field by itself, or several as an object."""
        picked = self.pick(names)
        value = picked[names[0]] if len(names) == 1 else picked
        return value if isinstance(value, dict | list) else as_text(value)


class Expected:
    """Fields that the user named. JSON Lines has no header, so only its end shows that a name is wrong."""

    def __init__(self, names: Iterable[str | None]) -> None:
        self.names = [name for name in names if name]
        self.unseen = self.names

    def look_in(self, record: Record) -> None:
        self.unseen = [name for name in self.unseen if not find_name(name, record.fields)]


def folded(name: str) -> str:
    """A name or label without the case, spacing and dashes that people vary."""
    return "_".join(name.casefold().replace("-", " ").replace("_", " ").split()) or name.strip()


def find_name(name: str, names: Iterable[str]) -> str | None:
    wanted = folded(name)
    return next((each for each in names if folded(each) == wanted), None)


def listed(names: Iterable[str]) -> str:
    every = list(names)
    return ", ".join(every[:_NAMES_SHOWN]) + (", …" if len(every) > _NAMES_SHOWN else "")


def repeated_name(names: Iterable[str]) -> str | None:
    seen: dict[str, int] = {}
    return next((name for at, name in enumerate(names) if seen.setdefault(folded(name), at) != at), None)


def encoding_problem(text: str) -> str:
    advice = "the text is not in the expected encoding. Save the file as UTF-8, or name its encoding with --encoding."
    return advice if _UNDECODED.search(text) else ""
