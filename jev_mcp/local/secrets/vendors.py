"""Tokens that their own shape gives away."""

import re
from collections.abc import Iterator
from functools import cache

from .formats import FORMATS, IN_BASE64
from .prefixed import prefixed_at
from .shapes import Shape, Whole
from .text import ALPHANUMERIC, DIGITS, LOWER, UPPER, Secret, byte_classes, narrow, occurrences, regex
from .values import is_random, is_stand_in

_SHORTEST = 16
_RUNS = byte_classes(a=ALPHANUMERIC + "_-.~")
_CASES = byte_classes(a=LOWER, A=UPPER + DIGITS, j="_-.~")
_HEAD = 2
_SHA256_CHARS = 43
_PIECES = 6  # how far into a hyphenated word a token may start
_FEWEST_MARKS = 4  # a token has this many capitals and digits, or else a long run of lower case
_LONG_WORD = b"a" * _SHORTEST
_LEAD = Shape("the tail of an escape, or dashes", r"(?<=\\)(?:[nrt]|u00..)|(?<=%)[0-9A-Fa-f]{2}|[_.~-]+", "--")
_NAME = Whole.any_of(
    Whole("words in camel case", r"[a-z]{0,16}(?:[A-Z][a-z]{2,16}){2,}\d*", "requiredCharacteristicTypes"),
    Whole(
        "words run together", r"(?:[b-df-hj-np-tv-z]{0,4}+[aeiou]{1,3}+){8,}+[a-z]{0,4}", "servingpriorityparameters"
    ),
)


@cache
def _by_head() -> dict[str, list[tuple[str, str, str]]]:
    index: dict[str, list[tuple[str, str, str]]] = {}
    for kind, _, prefixes, rest, _ in FORMATS:
        for prefix in prefixes.split():
            index.setdefault(prefix[:_HEAD], []).append((kind, prefix, rest))
    return index


def find_tokens(text: str) -> Iterator[Secret]:
    """Looks up the start of each long word, so that the time does not grow with the table."""
    data = narrow(text)
    runs, cases, done = data.translate(_RUNS), data.translate(_CASES), 0
    for word in re.finditer(_LONG_WORD + b"a*", runs) if _LONG_WORD in runs else ():
        at, end = word.span()
        if at < done or (cases.count(b"A", at, end) < _FEWEST_MARKS and cases.find(_LONG_WORD, at, end) < 0):
            continue
        # A digest in a wheel's RECORD may have any prefix by chance.
        if end - at == _SHA256_CHARS and text.endswith(",sha256=", 0, at):
            continue
        if (text[at - 1 : at] in ("\\", "%") or text[at] in "-_.~") and (lead := _LEAD.fits(text, at)):
            at = lead.end()
        if listed := _listed_in(text, cases, at, end):
            kind, start, body = listed
            if (sure := _certainty(body[0][:200])) is not None:
                yield Secret(kind, start, body.end(), sure)
            done = body.end()
        elif at < cases.find(b"j", at, end) < end - _SHORTEST // 2 and (token := prefixed_at(text, at)):
            yield token
            done = token.end
    if "+" in text or "/" in text:
        yield from _in_broken_words(text)


def _in_broken_words(text: str) -> Iterator[Secret]:
    """In base64, a `+` or a `/` may end the first word while it is still too short to be looked up."""
    for kind, _, prefixes, rest, _ in IN_BASE64:
        for prefix in prefixes.split():
            done = 0
            for at in occurrences(text, prefix) if len(prefix) < _SHORTEST else ():
                if at < done or text[at : at + _SHORTEST].isalnum():
                    continue
                if body := regex(rest).match(text, at + len(prefix)):
                    done = body.end()
                    if (sure := _certainty(body[0][:200])) is not None:
                        yield Secret(kind, at, done, sure)


def _listed_in(text: str, cases: bytes, at: int, end: int) -> tuple[str, int, re.Match[str]] | None:
    """The kind, start and body of a listed token in a word."""
    index = _by_head()
    for piece in range(_PIECES):
        for kind, prefix, rest in index.get(text[at : at + _HEAD], ()):
            # Inside a word, a short prefix turns up by chance in hashes.
            fits = (not piece or len(prefix) >= 4) and text.startswith(prefix, at)
            if fits and (body := regex(f"(?:{rest})(?![A-Za-z0-9])").match(text, at + len(prefix))):
                return kind, at, body
        if not (at := cases.find(b"j", at, max(0, end - _SHORTEST)) + 1):
            break
    return None


def _certainty(body: str) -> bool | None:
    if is_stand_in(body) or len(set(body)) < 3:
        return None
    if is_random(body):
        return True
    longest = max(body.replace("-", "_").replace(".", "_").split("_"), key=len)
    if len(longest) < _SHORTEST or _NAME.fits(longest):
        return None
    # A token from a small alphabet can be random without ever switching between cases and digits.
    return len(set(longest)) >= 8
