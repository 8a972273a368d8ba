"""A text of any size as overlapping pieces, each of which can be scanned alone."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

PIECE_CHARS = 1 << 19
_MARGIN_CHARS = 1 << 14  # read on both sides of a piece, and longer than any private key


class Piece(NamedTuple):
    path: str
    text: str
    line: int  # the number of its first line
    own: range  # the offsets that no other piece answers for
    added: bytes | None = None  # in a diff, whether each of its lines is new
    commit: str = ""


def pieces_of(blocks: Iterable[str], path: str, line: int = 1) -> Iterator[Piece]:
    """Each begins with the text's first line, which may head a table."""
    text, heading, start = "", None, 0
    for block in _gathered(blocks):
        text += block
        while len(text) >= (end := start + PIECE_CHARS) + _MARGIN_CHARS:
            yield Piece(path, text[: end + _MARGIN_CHARS], line, range(start, end))
            if heading is None:
                heading = text[: text.find("\n", 0, _MARGIN_CHARS) + 1]
            cut = text.rfind("\n", end - 2 * _MARGIN_CHARS, end - _MARGIN_CHARS) + 1 or end - _MARGIN_CHARS
            line += text.count("\n", len(heading), cut)
            text, start = heading + text[cut:], len(heading) + end - cut
    yield Piece(path, text, line, range(start, len(text)))


def _gathered(blocks: Iterable[str]) -> Iterator[str]:
    """Small blocks joined, so that a long text is not copied again for each."""
    waiting: list[str] = []
    size = 0
    for block in blocks:
        waiting.append(block)
        if (size := size + len(block)) >= PIECE_CHARS:
            yield "".join(waiting)
            waiting, size = [], 0
    yield "".join(waiting)
