"""Patterns that say what they are for, and carry their examples.

The tests run every example. In one, `{a20}` and its kin stand for characters that are drawn when the test runs (see
`tests/made_up.py`), so that no file holds anything like a real token. `«...»` marks a credential.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Self

from .text import regex


class Shape:
    """Fits a text that starts with the pattern."""

    def __init__(self, about: str, pattern: str, *examples: str, unlike: tuple[str, ...] = ()) -> None:
        self.about, self.pattern, self.examples, self.unlike = about, pattern, examples, unlike
        self.parts: tuple[Shape, ...] = ()

    @classmethod
    def any_of(cls, *parts: Self) -> Self:
        """One pattern for several, which is quicker than trying each."""
        union = cls("any of its parts", "|".join(part.pattern for part in parts))
        union.parts = parts
        return union

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return regex(self.pattern)

    def fits(self, text: str, at: int = 0) -> re.Match[str] | None:
        return self.compiled.match(text, at)

    def at_each(self, text: str, offsets: list[int]) -> Iterable[re.Match[str]]:
        """Its matches at these offsets."""
        return filter(None, map(partial(self.compiled.match, text), offsets)) if offsets else ()

    def each(self, text: str, start: int = 0, end: int | None = None) -> Iterator[re.Match[str]]:
        return self.compiled.finditer(text, start, len(text) if end is None else end)


class Whole(Shape):
    """Fits a text that is the pattern and nothing more."""

    def fits(self, text: str, at: int = 0) -> re.Match[str] | None:
        return self.compiled.fullmatch(text, at)


class Part(Shape):
    """Fits a text that holds the pattern anywhere."""

    def fits(self, text: str, at: int = 0) -> re.Match[str] | None:
        return self.compiled.search(text, at)


class Ending(Part):
    """Fits a text that ends with the pattern."""

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return regex(rf"(?:{self.pattern})\Z")
