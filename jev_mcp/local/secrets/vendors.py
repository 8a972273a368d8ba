"""Tokens that their own shape gives away."""

import re
from collections.abc import Iterator
from functools import cache

from .formats import FORMATS
from .text import ALPHANUMERIC, Secret, byte_classes, narrow, regex
from .values import is_random, is_stand_in

_SHORTEST = 16
_RUNS = byte_classes(a=ALPHANUMERIC + "_-.~")
_JOINTS = byte_classes(j="_-.~")
_HEAD = 2
_PIECES = 6  # how far into a hyphenated word a token may start


@cache
def _by_head() -> dict[str, list[tuple[str, str, str]]]:
    index: dict[str, list[tuple[str, str, str]]] = {}
    for kind, prefixes, rest in FORMATS:
        for prefix in prefixes.split():
            index.setdefault(prefix[:_HEAD], []).append((kind, prefix, rest))
    return index


def find_tokens(text: str) -> Iterator[Secret]:
    """Looks up the start of each long word, so that the time does not grow with the table."""
    data = narrow(text)
    runs, joints, long_run = data.translate(_RUNS) + b" ", data.translate(_JOINTS), b"a" * _SHORTEST
    at = runs.find(long_run)
    while at >= 0:
        end, index = runs.find(b" ", at), _by_head()
        if text[at - 1 : at] in ("\\", "%") or text[at] in "-_.~":
            at += _lead(text, at)
        for piece in range(_PIECES):
            # Inside a word, a short prefix turns up by chance in hashes.
            if text[at : at + _HEAD] in index and (match := _format_at(text, at, shortest_prefix=4 if piece else 0)):
                kind, body = match
                if (sure := _certainty(body[0][:200])) is not None:
                    yield Secret(kind, at, body.end(), sure)
                end = body.end()
                break
            if not (at := joints.find(b"j", at, max(0, end - _SHORTEST)) + 1):
                break
        at = runs.find(long_run, end)


def _lead(text: str, at: int) -> int:
    """The length of what comes before the word proper: the tail of an escape such as `\\n` or `%3D`, or dashes."""
    lead = regex(r"(?<=\\)(?:[nrt]|u00..)|(?<=%)[0-9A-Fa-f]{2}|[_.~-]*").match(text, at)
    return len(lead[0]) if lead else 0


def _format_at(text: str, at: int, shortest_prefix: int) -> tuple[str, re.Match[str]] | None:
    for kind, prefix, rest in _by_head()[text[at : at + _HEAD]]:
        fits = len(prefix) >= shortest_prefix and text.startswith(prefix, at)
        if fits and (body := regex(f"(?:{rest})(?![A-Za-z0-9])").match(text, at + len(prefix))):
            return kind, body
    return None


def _certainty(body: str) -> bool | None:
    if is_stand_in(body):
        return None
    if is_random(body):
        return True
    longest = max(regex(r"[_.-]").split(body), key=len)
    if len(longest) < _SHORTEST or regex(r"[a-z]{0,12}(?:[A-Z][a-z]{2,12}){2,}\d*").fullmatch(longest):  # a name
        return None
    # A token from a small alphabet can be random without ever switching between cases and digits.
    return len(set(longest)) >= 8
