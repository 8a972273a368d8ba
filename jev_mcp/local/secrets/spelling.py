"""Other ways to write a document out for the scanner, and the way back from a find in one of them."""

from collections.abc import Iterable, Iterator, Mapping
from json.encoder import encode_basestring

from .leaves import Leaf
from .text import Secret, regex

_ESCAPE = r"\\(?:u....|.)"
_FLAG = r"--?[A-Za-z]"
_NUMBERED_LINE = r"(?m)^ *+\d++(?:\t|\u2192|[.:] | ?\| )(.*\n?)"  # as a tool lists a file

Piece = tuple[str, str, int]  # what is written before a text, the text, and its offset in the document


class Spelling:
    """With `escapes`, the pieces' texts are written as in a JSON string."""

    def __init__(self, pieces: list[Piece], closing: str = "", *, escapes: bool = True) -> None:
        self._pieces = pieces
        self._escapes = escapes
        written = (before + (encode_basestring(text)[1:-1] if escapes else text) for before, text, _ in pieces)
        self.text = "".join(written) + closing if pieces else ""

    def in_document(self, found: list[Secret]) -> Iterator[Secret]:
        """What these finds, which are in order, cover of each piece."""
        if not found:
            return
        pieces, start, text, offset = iter(self._pieces), 0, "", 0
        for secret in _unescaped(self.text, found) if self._escapes else found:
            while start < secret.end:
                first, last = max(0, secret.start - start), min(len(text), secret.end - start)
                if first < last:
                    yield secret._replace(start=offset + first, end=offset + last)
                if secret.end <= start + len(text) or not (piece := next(pieces, None)):
                    break
                start += len(text) + len(piece[0])
                _, text, offset = piece


def as_json(leaves: list[Leaf], offsets: Mapping[int, int], closing: str) -> Spelling:
    """`offsets` are by a leaf's position. One that has none is written as an empty string."""
    pieces, quote = [], ""
    for position, leaf in enumerate(leaves):
        before = quote + leaf.punctuation + (quote := "" if leaf.kind == "number" else '"')
        offset = offsets.get(position)
        pieces.append((before, "", 0) if offset is None else (before, leaf.text, offset))
    return Spelling(pieces, quote + closing)


def as_named(leaves: list[Leaf], offsets: Mapping[int, int]) -> Spelling:
    """A line for each leaf that has a name besides its key, and a command line for each list that holds a flag."""
    pieces: list[Piece] = []
    lists: dict[int, list[int]] = {}
    ending = ""
    for position in sorted(offsets):
        leaf = leaves[position]
        if leaf.name:
            name = regex(r'[\\"\s]').sub(" ", leaf.name)
            pieces.append((f'{ending}"{name}": "', leaf.text, offsets[position]))
            ending = '"\n'
        if isinstance(leaf.holder, list):
            lists.setdefault(id(leaf.holder), []).append(position)
    for words in lists.values():
        if any(regex(_FLAG).match(leaves[position].text) for position in words):
            after_flag = False
            for position in words:
                word = leaves[position].text
                is_flag = word.startswith("-")
                quote = '"' if " " in word or (after_flag and not is_flag) else ""
                pieces.append((ending + quote, word, offsets[position]))
                ending, after_flag = quote + " ", is_flag
            ending = ending.strip() + "\n"
    return Spelling(pieces, ending)


def without_line_numbers(text: str) -> Spelling:
    lines = regex(_NUMBERED_LINE).finditer(text) if any(map(str.isdigit, text[:300])) else ()
    return Spelling([("", line[1], line.start(1)) for line in lines], escapes=False)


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
