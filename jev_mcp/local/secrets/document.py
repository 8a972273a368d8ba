"""A text or a JSON value as one thing for the scanner to read.

A value is read in each way that can give a credential away: its strings as the lines of one text, the JSON that spells
it, and each leaf beside what names it.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import Any, Literal

from jev_mcp.local.credential_names import PASSWORD, role_of

from .actions import defused, inert
from .clock import in_time
from .leaves import Leaf, names_credential, take_apart, with_leaves
from .repeats import Repeats
from .scanner import find_secrets, merged, scan
from .spelling import Spelling, as_json, as_named, without_line_numbers
from .text import Secret, regex
from .values import is_literal

# What a string is: any text, a program's output that the value only carries, a label such as "type": "text", or encoded
# media, which is not read.
Part = Literal["text", "output", "label", "media"]

_MOST_SPACES = 4  # in a password; more make a sentence


class Document:
    """`text` holds every leaf, starting with the strings, which are its `body`. Finds are offsets in it.

    `printed_by` is the command that printed it, or "" for any other data. With None it may be code, in which a password
    ends where an action could begin, and a program's name is never taken for a copy of one.
    """

    def __init__(
        self, data: Any, printed_by: str | None = None, part_of: Callable[[Any, str], Part] = lambda *_: "text"
    ) -> None:
        self._original = data
        self._printed_by = printed_by
        self._changes: dict[int, str] = {}  # the new text of each leaf that has been masked, by its position
        _, self._leaves, self._closing = take_apart(data)
        parts = [part_of(leaf.slot, leaf.text) if leaf.kind == "string" else "label" for leaf in self._leaves]
        self.has_media = "media" in parts
        self._in_body = [at for at, part in enumerate(parts) if part in ("text", "output") and self._leaves[at].text]
        self._carried = [at for at in self._in_body if parts[at] == "output"]
        self._labels = [at for at, part in enumerate(parts) if part == "label"]
        self._lay_out()

    @property
    def data(self) -> Any:
        return with_leaves(self._original, self._changes) if self._changes else self._original

    @property
    def texts(self) -> list[str]:
        """The strings of the body."""
        return [self._leaves[position].text for position in self._in_body]

    def with_texts(self, texts: Sequence[str]) -> Any:
        return with_leaves(self._original, self._changes | dict(zip(self._in_body, texts, strict=True)))

    def find(self, known: Sequence[str], repeats: Repeats) -> list[Secret]:
        """The credentials, in order, each within one leaf. `repeats` learns them."""
        repeats.in_code = self._printed_by is None
        if not self.text:
            return []
        found = list(self._whole_passwords())
        for spelling, command in in_time(self._spellings()):
            if text := spelling.text:
                found += spelling.in_document(_scan(text, known, repeats, command))
        repeats.remember(self.text, found := merged(found))
        in_body = _scan(self.body, known, repeats, self._printed_by)
        if isinstance(self._original, str) and not found:
            return in_body
        return [part for secret in in_time(merged(in_body + found)) for part in self._within_leaves(secret)]

    def replaced(self, secrets: list[Secret], placeholder: Callable[[Secret], str]) -> "Document":
        """A copy with other text in place of these finds."""
        from copy import copy

        masked = copy(self)
        masked._leaves, masked._changes = list(self._leaves), dict(self._changes)
        for place, group in groupby(in_time(secrets), self._place_of):
            position, done = self._positions[place], self._starts[place]
            leaf, pieces = self._leaves[position], []
            for secret in group:
                pieces += [self.text[done : secret.start], placeholder(secret)]
                done = secret.end
            masked._changes[position] = text = "".join(pieces) + leaf.text[done - self._starts[place] :]
            masked._leaves[position] = leaf._replace(text=text, kind="key" if leaf.kind == "key" else "string")
        masked._lay_out()
        return masked

    def _lay_out(self) -> None:
        """Each leaf starts a line."""
        self._positions = self._in_body + self._labels
        texts = (self._leaves[position].text for position in self._positions)
        lines = [text if text.endswith("\n") else text + "\n" for text in texts]
        self._starts = [0, *accumulate(map(len, lines))]
        whole = "".join(lines)
        self.text, self.body = (whole[: self._end_of(len(each) - 1)] for each in (self._positions, self._in_body))

    def _end_of(self, place: int) -> int:
        return self._starts[place] + len(self._leaves[self._positions[place]].text) if place >= 0 else 0

    def _place_of(self, secret: Secret) -> int:
        """Which of the leaves in the text it starts in."""
        from bisect import bisect_right

        return bisect_right(self._starts, secret.start) - 1

    def _within_leaves(self, secret: Secret) -> Iterator[Secret]:
        """A find may run over several leaves, as a key does over a list of its lines."""
        place = self._place_of(secret)
        while self._starts[place] < secret.end:
            start, end = max(secret.start, self._starts[place]), min(secret.end, self._end_of(place))
            if covered := self.text[start:end].rstrip("\r\n"):
                yield secret._replace(start=start, end=start + len(covered))
            place += 1

    def _read_leaves(self) -> Iterator[tuple[Leaf, int]]:
        return ((self._leaves[at], start) for at, start in zip(self._positions, self._starts, strict=False))

    def _spellings(self) -> Iterator[tuple[Spelling, str | None]]:
        """Each with the command that it is read as the output of."""
        if not isinstance(self._original, str):
            offsets = dict(zip(self._positions, self._starts, strict=False))
            yield as_named(self._leaves, offsets), None
            for position in self._carried:  # source code is safest read as it is, without escapes
                del offsets[position]
            yield as_json(self._leaves, offsets, self._closing), None
        if self._printed_by:
            yield without_line_numbers(self.body), self._printed_by

    def _whole_passwords(self) -> Iterator[Secret]:
        """A leaf's ends are certain, so a password in it may hold what would end one in a text."""
        for leaf, offset in self._read_leaves():
            name, text = leaf.name or leaf.slot, leaf.text
            if leaf.kind != "string" or not names_credential(name) or role_of(name) != PASSWORD or "[masked:" in text:
                continue
            awkward = regex(r"""[\s"';&|<>`]""").search(text.strip()) and text.count(" ") <= _MOST_SPACES
            if awkward and is_literal(text) and (" " not in text or inert(plain := defused(text)) == plain):
                yield Secret("password", offset, offset + len(text), False)


def _scan(text: str, known: Sequence[str], repeats: Repeats, command: str | None) -> list[Secret]:
    return scan(text, known, repeats) if command is None else find_secrets(text, known, command, repeats)
