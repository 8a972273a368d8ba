"""Shortening text. Callers mask first, so that no cut can split a credential."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

_OVERLAP_BYTES = 1000  # so that a sentence on a window's edge is whole in the next one
_MOST_FOCUSES = 5


class Excerpt(NamedTuple):
    text: str
    elided: int  # characters left out


def head_and_tail(text: str, limit: int, focuses: Iterable[int] = ()) -> Excerpt:
    """At most `limit` characters from both ends, and from around the offsets in `focuses`, with each gap marked."""
    if len(text) <= limit:
        return Excerpt(text, 0)
    focuses = list(focuses)
    if all(offset < limit // 2 - 50 or offset > len(text) - limit // 2 + 50 for offset in focuses):
        focuses = []
    focuses = focuses[:_MOST_FOCUSES]
    end = limit // (4 if focuses else 2)
    reach = (limit - 2 * end) // (2 * len(focuses) or 1)
    spans = [
        (0, end),
        *((max(0, at - reach), min(len(text), at + reach)) for at in focuses),
        (len(text) - end, len(text)),
    ]
    pieces, elided, position = [], 0, 0
    for start, stop in sorted(spans):
        if start > position:
            pieces.append(f"[… {start - position} characters left out …]")
            elided += start - position
        pieces.append(text[max(start, position) : stop])
        position = max(position, stop)
    return Excerpt("".join(pieces), elided)


def size_in_bytes(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-8", "replace"))


def within_bytes(text: str, budget: int) -> Excerpt:
    """Both ends, in about `budget` bytes. Bytes follow a model's token count better than characters do."""
    data = text.encode("utf-8", "replace")
    if len(data) <= budget:
        return Excerpt(text, 0)
    ends = (data[: budget // 2], data[len(data) - budget // 2 :])
    return head_and_tail(text, 2 * min(len(end.decode("utf-8", "ignore")) for end in ends))


def windows(text: str, budget: int) -> Iterator[str]:
    """The whole text in overlapping pieces of at most `budget` bytes."""
    data = text.encode("utf-8", "replace")
    overlap = min(_OVERLAP_BYTES, budget // 4)
    for start in range(0, max(1, len(data) - overlap), budget - overlap):
        yield data[start : start + budget].decode("utf-8", "ignore")
