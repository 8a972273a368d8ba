"""Making text fit to send: credentials masked, typed values blanked, and only then cut."""

import re
from collections.abc import Iterable
from typing import Any

from jev_mcp.local.secrets import Document, Masker
from jev_mcp.local.secrets.document import Part

TYPED = "[typed]"

_UNSPACED = "\u0e00-\u0e7f\u2e80-\u9fff"  # in these scripts each character counts as a word
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_RUN = 3  # this many words of a value in a row are an echo of it
_SHORTEST_ECHO = 3  # characters; a quantity of 2 must not blank every 2 on the page


class Screen:
    """Pages repeat what was typed, in headings, labels and addresses. This blanks those echoes too."""

    def __init__(
        self, keys: tuple[str, ...], goal: str, texts: list[str], unsent: list[Any], typed: Iterable[str]
    ) -> None:
        """The goal, the `texts` that may be sent, and what is `unsent` are masked as one document."""
        self.masker = Masker(keys, even_words=True)
        self._masked: dict[str, str] = {}
        for part in unsent:
            self.masker.read(Document(part, printed_by=""))
        self.masker.read(asked := Document(goal, printed_by=""))
        self.masked(texts)
        self.goal: str = self.masker.value(asked)
        self._runs: set[tuple[str, ...]] = set()
        for value in typed:
            if len(value.strip()) >= _SHORTEST_ECHO and (parts := words(value)):
                self._runs.update(_runs(parts, min(len(parts), _RUN)))
        # The goal is sent anyway, and Jev needs its words to find "Red shoes" after a search for shoes.
        said = words(self.goal)
        for length in range(1, _RUN + 1):
            self._runs.difference_update(_runs(said, length))
        self._firsts = {run[0] for run in self._runs}

    def text(self, text: str) -> str:
        return self.texts([text])[text]

    def texts(self, texts: Iterable[str]) -> dict[str, str]:
        """Each text's safe form."""
        return {text: self._without_echoes(masked) for text, masked in self.masked(texts).items()}

    def masked(self, texts: Iterable[str]) -> dict[str, str]:
        """Each text on one line."""
        distinct = dict.fromkeys(texts)
        if new := [text for text in distinct if text not in self._masked]:
            self._masked.update(
                zip(new, self.masker.value(Document(list(map(_one_line, new)), "", _as_output)), strict=True)
            )
        return {text: self._masked[text] for text in distinct}

    def _without_echoes(self, text: str) -> str:
        if not self._firsts or self._firsts.isdisjoint(parts := words(text)):
            return text
        echoed: set[int] = set()
        for length in range(1, _RUN + 1):
            for start, run in enumerate(_runs(parts, length)):
                if run in self._runs:
                    echoed.update(range(start, start + length))
        pieces, at = [], 0
        for position, word in enumerate(_WORD.finditer(text)):
            if position in echoed:
                pieces += [] if position - 1 in echoed else [text[at : word.start()], TYPED]
                at = word.end()
        return "".join(pieces) + text[at:]


def words(text: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(text)]


def clip(text: str, size: int) -> str:
    """About `size` bytes of a text that is already safe. Its end stays, since that is where alike names differ."""
    data = text.encode("utf-8", "replace")
    if len(data) <= size:
        return text
    return data[: size - size // 3].decode("utf-8", "ignore") + "…" + data[-(size // 3) :].decode("utf-8", "ignore")


def _runs(parts: list[str], length: int) -> Iterable[tuple[str, ...]]:
    return zip(*(parts[offset:] for offset in range(length)), strict=False)


def _as_output(*_: object) -> Part:
    """The list of a page's texts is ours, so its JSON can give nothing away."""
    return "output"


def _one_line(text: str) -> str:
    # Dropping what cannot be seen, before the scan, also rejoins a credential that it had split.
    return text if text.isprintable() else "".join(filter(str.isprintable, " ".join(text.split())))
