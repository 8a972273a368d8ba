"""A credential that its surroundings gave away is still one where it stands bare."""

from collections.abc import Iterator

from .actions import inert
from .clock import in_time
from .text import BLANK, Secret, line_before, occurrences, regex
from .values import is_random

_SHORTEST = 6
_FEW = 48  # up to here a search for each value is quicker than a look-up at each offset
_ANCHOR = 4  # characters of a value by which it is looked up
_PLACES_PER_ANCHOR = 8  # bounds the work at one offset, whatever the text
# Words and paths, a program that goes by its version, or one with arguments: Remove-Item, python3.12, git push origin.
_PROGRAM = r"[A-Za-z][A-Za-z._/-]+|(?:python|pypy|ruby|perl|php|sqlite|base|mkfs\.[a-z]+)[\d.]+|[a-z][\w./-]+ .*"
_STARTS_LINE = r'(?:^|\\n|": ")\s*$'  # also in JSON
_STARTS_COMMAND = r"(?:[;&|(`]|\b(?:sudo|exec|xargs|env|nohup|then|do)|-c [\"'])\s*$"


class Repeats:
    """With `even_words`, also values so short or ordinary that they may stand elsewhere by chance."""

    def __init__(self, *, even_words: bool = False, in_code: bool = True) -> None:
        self.secrets: dict[str, Secret] = {}
        self.in_code = in_code  # whether the text that is searched next may be run
        self._even_words = even_words
        # For an anchor: how far into a value it stands, and that value's length.
        self._places: dict[str, tuple[tuple[int, int], ...]] = {}

    def remember(self, text: str, found: list[Secret]) -> None:
        for secret in in_time(found):
            value = text[secret.start : secret.end]
            self.add(value, secret)
            for line in value.split() if "\n" in value else ():
                if is_random(line):
                    self.add(line, secret)

    def add(self, value: str, secret: Secret) -> None:
        if known := self.secrets.get(value):
            self.secrets[value] = known if known.sure or not secret.sure else secret
            return
        if len(value) < _ANCHOR or BLANK in value or (_is_ordinary(value) and not self._even_words):
            return
        self.secrets[value] = secret
        for offset in range(len(value) - _ANCHOR + 1):
            places = self._places.get(anchor := value[offset : offset + _ANCHOR], ())
            if (offset, len(value)) in places:
                return
            if len(places) < _PLACES_PER_ANCHOR:
                break
        self._places[anchor] = (*places, (offset, len(value)))

    def find(self, text: str, found: list[Secret]) -> Iterator[Secret]:
        taken = {(secret.start, secret.end) for secret in found}
        for at, value in self._candidates(text):
            end = at + len(value)
            if (at, end) in taken or not _stands_alone(text, at, end):
                continue
            if self.in_code and _is_split(text, at, end):
                end = at + len(inert(value))
            if at < end and not (self.in_code and _is_run(text, at, end)):
                yield self.secrets[value]._replace(start=at, end=end)

    def _candidates(self, text: str) -> Iterator[tuple[int, str]]:
        if len(self.secrets) <= _FEW:
            yield from ((at, value) for value in self.secrets for at in occurrences(text, value))
            return
        places = self._places
        for at in (at for at in range(len(text)) if text[at : at + _ANCHOR] in places):
            for offset, length in places[text[at : at + _ANCHOR]]:
                if at >= offset and (value := text[at - offset : at - offset + length]) in self.secrets:
                    yield at - offset, value


def _is_ordinary(value: str) -> bool:
    return len(value) < _SHORTEST or (len(value) < 12 and value.isalpha() and value[1:].islower())


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Not inside a longer word, although it may follow an escaped line end, `-p` or a URL's `%20`."""
    glued = regex(r"(?<=[A-Za-z0-9])(?<!\\[nt])(?<!-p)(?<!%[0-9A-F]{2})").match(text, start)
    return not (glued or text[end : end + 1].isalnum()) or is_random(text[start:end])


def _is_split(text: str, start: int, end: int) -> bool:
    """Whether a shell would run the end of a password such as `x; reboot`, which only quotes keep whole."""
    value = text[start:end]
    if inert(value) == value or is_random(value):
        return False
    before = line_before(text, start, 40)
    is_quoted = before.endswith(("'", '"')) and text.startswith(before[-1], end)
    return not is_quoted or _starts_command(before)


def _is_run(text: str, start: int, end: int) -> bool:
    """Calling a program's name a password must not hide where that program runs."""
    value, before = text[start:end], line_before(text, start, 40)
    if not regex(_PROGRAM).fullmatch(value) or is_random(value):
        return False
    if " " in value and not before.strip():
        return True
    has_arguments = regex(r" +\S" if regex(_STARTS_LINE).search(before) else r" +[-/~.]").match(text, end)
    return bool(has_arguments) or _starts_command(before)


def _starts_command(before: str) -> bool:
    return bool(regex(_STARTS_COMMAND).search(before))
