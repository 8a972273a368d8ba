"""A text or a JSON value as one thing for the scanner to read.

A value is read in each way that can give a credential away: its strings as the lines of one text, the JSON that spells
it, and each leaf beside what names it.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

from jev_mcp.local.credential_names import PASSWORD, role_of

from .actions import inert
from .leaves import Leaf, names_credential, take_apart, with_leaves
from .repeats import Repeats
from .scanner import find_secrets, merged, scan
from .spelling import Spelling
from .text import Secret, regex
from .values import is_literal

# What a string is: part of the text, a label on it such as "type": "text", or encoded media, which is not read.
Part = Literal["text", "label", "media"]

_NUMBERED_LINE = r"(?m)^ *+\d++(?:\t|\u2192|[.:] | ?\| )(.*\n?)"  # as a tool lists a file
_MOST_SPACES = 4  # in a password; more make a sentence


class Document:
    """`text` holds every leaf, starting with the strings, which are its `body`. Finds are offsets in it.

    `printed_by` is the command that printed it, or "" for any other data. With None it may be code, in which a password
    ends where an action could begin.
    """

    def __init__(
        self, data: Any, printed_by: str | None = None, part_of: Callable[[Any, str], Part] = lambda *_: "text"
    ) -> None:
        self.data = data
        self._printed_by = printed_by
        self._part_of = part_of
        _, self._leaves, self._closing = take_apart(data)
        parts = ["label" if leaf.is_key or leaf.is_number else part_of(leaf.slot, leaf.text) for leaf in self._leaves]
        self.has_media = "media" in parts
        self._in_body = [at for at, part in enumerate(parts) if part == "text" and self._leaves[at].text]
        self._offsets: dict[int, int] = {}  # of each leaf that is read, by its position
        self.body = self._lay_out(self._in_body, 0)
        labels = [at for at, part in enumerate(parts) if part == "label"]
        self.text = f"{self.body}\n{self._lay_out(labels, len(self.body) + 1)}" if labels else self.body

    @property
    def texts(self) -> list[str]:
        """The strings of the body."""
        return [self._leaves[position].text for position in self._in_body]

    def with_texts(self, texts: Sequence[str]) -> Any:
        return with_leaves(self.data, dict(zip(self._in_body, texts, strict=True)))

    def find(self, known: Sequence[str], repeats: Repeats) -> list[Secret]:
        """The credentials, in order, each within one leaf. `repeats` learns them."""
        found = list(self._whole_passwords())
        for spelling, command in self._spellings():
            if in_spelling := _scan(spelling.text, known, repeats, command):
                found += spelling.in_document(in_spelling)
        repeats.remember(self.text, found := merged(found))
        in_body = _scan(self.body, known, repeats, self._printed_by)
        if isinstance(self.data, str) and not found:
            return in_body
        return list(self._by_leaf().in_document(merged(in_body + found))) if in_body or found else []

    def replaced(self, secrets: list[Secret], placeholder: Callable[[Secret], str]) -> "Document":
        from bisect import bisect_right

        positions, offsets = list(self._offsets), list(self._offsets.values())
        pieces: dict[int, list[str]] = {}
        done: dict[int, int] = {}
        for secret in secrets:
            position = positions[bisect_right(offsets, secret.start) - 1]
            before = self.text[done.get(position, self._offsets[position]) : secret.start]
            pieces.setdefault(position, []).append(before + placeholder(secret))
            done[position] = secret.end
        changes = {at: "".join(pieces[at]) + self._leaves[at].text[done[at] - self._offsets[at] :] for at in pieces}
        return Document(with_leaves(self.data, changes), self._printed_by, self._part_of)

    def _lay_out(self, positions: list[int], offset: int) -> str:
        """Each leaf starts a line."""
        lines: list[str] = []
        for position in positions:
            if lines and not lines[-1].endswith("\n"):
                lines.append("\n")
                offset += 1
            self._offsets[position] = offset
            lines.append(self._leaves[position].text)
            offset += len(lines[-1])
        return "".join(lines)

    def _read_leaves(self) -> Iterator[tuple[Leaf, int]]:
        return ((self._leaves[position], offset) for position, offset in self._offsets.items())

    def _by_leaf(self) -> Spelling:
        """The text itself, whose way back cuts a find that runs over several leaves."""
        spelling, done = Spelling(escapes=False), 0
        for leaf, offset in self._read_leaves():
            spelling.punctuation(self.text[done:offset])
            spelling.piece(leaf.text, offset)
            done = offset + len(leaf.text)
        return spelling

    def _spellings(self) -> Iterator[tuple[Spelling, str | None]]:
        """Each with the command that it is read as the output of."""
        if not isinstance(self.data, str):
            yield self._as_json(), None
            if any(leaf.name or leaf.command_line for leaf in self._leaves):
                yield self._as_named(), None
        if self._printed_by and regex(_NUMBERED_LINE).search(self.body, 0, 1000):
            yield self._without_line_numbers(), self._printed_by

    def _without_line_numbers(self) -> Spelling:
        spelling = Spelling(escapes=False)
        for line in regex(_NUMBERED_LINE).finditer(self.body):
            spelling.piece(line[1], line.start(1))
        return spelling

    def _as_json(self) -> Spelling:
        spelling = Spelling(escapes=True)
        for position, leaf in enumerate(self._leaves):
            quote = "" if leaf.is_number else '"'
            spelling.punctuation(leaf.punctuation + quote)
            if position in self._offsets:
                spelling.piece(leaf.text, self._offsets[position])
            spelling.punctuation(quote)
        spelling.punctuation(self._closing)
        return spelling

    def _as_named(self) -> Spelling:
        """A line for each leaf that has a name besides its key, and for each flag after the words before it."""
        spelling = Spelling(escapes=True)
        for leaf, offset in self._read_leaves():
            if leaf.name:
                spelling.punctuation('"')
                spelling.words(leaf.name)
                spelling.punctuation('": "')
                spelling.piece(leaf.text, offset)
                spelling.punctuation('"\n')
            if leaf.command_line:
                quote = "" if leaf.text.startswith("-") else '"'
                spelling.words(leaf.command_line)
                spelling.punctuation(quote)
                spelling.piece(leaf.text, offset)
                spelling.punctuation(f"{quote}\n")
        return spelling

    def _whole_passwords(self) -> Iterator[Secret]:
        """A leaf's ends are certain, so a password in it may hold what would end one in a text."""
        for leaf, offset in self._read_leaves():
            name, text = leaf.name or leaf.slot, leaf.text
            if leaf.is_key or not names_credential(name) or role_of(name) != PASSWORD or "[masked:" in text:
                continue
            awkward = regex(r"""[\s"';&|<>`]""").search(text.strip()) and text.count(" ") <= _MOST_SPACES
            if awkward and is_literal(text) and (" " not in text or inert(text) == text):
                yield Secret("password", offset, offset + len(text), False)


def _scan(text: str, known: Sequence[str], repeats: Repeats, command: str | None) -> list[Secret]:
    return scan(text, known, repeats) if command is None else find_secrets(text, known, command, repeats)
