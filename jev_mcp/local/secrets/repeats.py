"""A credential that its surroundings gave away is still one where it stands bare."""

from collections.abc import Iterator

from .text import BLANK, Secret, line_before, occurrences, regex
from .values import is_random

_SHORTEST = 6
_FEW = 24  # up to here a search for each value is quicker than a look-up of each word
_LENGTHS_PER_HEAD = 16  # bounds the work for one word, whatever the text


class Repeats:
    def __init__(self) -> None:
        self._secrets: dict[str, Secret] = {}
        self._lengths: dict[str, set[int]] = {}

    def remember(self, text: str, found: list[Secret]) -> None:
        for secret in found:
            value = text[secret.start : secret.end]
            if value in self._secrets or len(value) < _SHORTEST or BLANK in value:
                continue
            if len(value) < 12 and value.isalpha() and value[1:].islower():  # also an ordinary word
                continue
            self._secrets[value] = secret
            lengths = self._lengths.setdefault(value[:_SHORTEST], set())
            if len(lengths) < _LENGTHS_PER_HEAD:
                lengths.add(len(value))

    def find(self, text: str, found: list[Secret]) -> Iterator[Secret]:
        taken = {secret.start for secret in found}
        for at, value in self._candidates(text, found):
            end = at + len(value)
            if at not in taken and _stands_alone(text, at, end):
                yield self._secrets[value]._replace(start=at, end=end)

    def _candidates(self, text: str, found: list[Secret]) -> Iterator[tuple[int, str]]:
        if len(self._secrets) <= _FEW:
            yield from ((at, value) for value in self._secrets for at in occurrences(text, value))
            return
        heads = regex(rf"(?<![A-Za-z0-9])(?=(\S{{{_SHORTEST}}}))")
        gaps = zip(
            [0, *(secret.end for secret in found)], [*(secret.start for secret in found), len(text)], strict=True
        )
        for start, end in gaps:
            if self._lengths.keys().isdisjoint(heads.findall(text, start, end)):
                continue
            for head in heads.finditer(text, start, end):
                for length in self._lengths.get(head[1], ()):
                    if (value := text[head.start() : head.start() + length]) in self._secrets:
                        yield head.start(), value


def _stands_alone(text: str, start: int, end: int) -> bool:
    value = text[start:end]
    if is_random(value):
        return True
    if regex(r"(?<=[A-Za-z0-9])(?<!\\[nt])(?<!-p)").match(text, start) or text[end : end + 1].isalnum():
        return False
    # Calling a program's name a password must not hide where that program runs.
    if not regex(r"[A-Za-z][A-Za-z._/-]+\d{0,2}(?:\.\d+)?(?: .*)?").fullmatch(value):
        return True
    before = line_before(text, start, 40)
    runs = regex(r"(?:[;&|(`]|\b(?:sudo|exec|xargs|env|nohup|then|do)|-c [\"'])\s*$").search(before)
    return not (runs or regex(r" +[-/~.]" if before.strip() else r" +\S").match(text, end))
