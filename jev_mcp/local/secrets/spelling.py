"""A text that is made of pieces of a document, for the scanner to read, and the way back from it."""

from collections.abc import Iterable, Iterator
from json.encoder import encode_basestring

from .text import Secret, regex

_ESCAPE = r"\\(?:u....|.)"


class Spelling:
    """With `escapes`, all of it is written as in a JSON string."""

    def __init__(self, *, escapes: bool) -> None:
        self._escapes = escapes
        self._written: list[str] = []
        self._size = 0  # an escape counts as the one character that it stands for
        self._starts: list[int] = []
        self._pieces: list[tuple[str, int]] = []  # each with its offset in the document

    @property
    def text(self) -> str:
        return "".join(self._written)

    def punctuation(self, marks: str) -> None:
        self._written.append(marks)
        self._size += len(marks)

    def words(self, text: str) -> None:
        self._written.append(encode_basestring(text)[1:-1] if self._escapes else text)
        self._size += len(text)

    def piece(self, text: str, offset: int) -> None:
        """Words that stand at this offset in the document."""
        self._starts.append(self._size)
        self._pieces.append((text, offset))
        self.words(text)

    def in_document(self, found: list[Secret]) -> Iterator[Secret]:
        """What these finds cover of each piece, up to its last line end."""
        from bisect import bisect_right

        for secret in _unescaped(self.text, found) if self._escapes else found:
            for position in range(max(0, bisect_right(self._starts, secret.start) - 1), len(self._starts)):
                start, (text, offset) = self._starts[position], self._pieces[position]
                if start >= secret.end:
                    break
                first = max(0, secret.start - start)
                if covered := text[first : secret.end - start].rstrip("\r\n"):
                    yield secret._replace(start=offset + first, end=offset + first + len(covered))


def _unescaped(text: str, found: list[Secret]) -> Iterable[Secret]:
    from bisect import bisect_left

    if "\\" not in text:
        return found
    starts, ends, saved = [], [0], [0]
    for escape in regex(_ESCAPE).finditer(text):
        starts.append(escape.start())
        ends.append(escape.end())
        saved.append(saved[-1] + len(escape[0]) - 1)

    def plain(at: int) -> int:
        passed = bisect_left(starts, at)
        return max(at, ends[passed]) - saved[passed]

    return (secret._replace(start=plain(secret.start), end=plain(secret.end)) for secret in found)
