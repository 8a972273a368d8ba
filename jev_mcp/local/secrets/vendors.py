"""Tokens that their own shape gives away."""

from collections.abc import Iterator
from functools import cache

from .formats import FORMATS
from .text import ALPHANUMERIC, Secret, byte_classes, narrow, regex
from .values import is_random, is_stand_in

_SHORTEST = 16
_RUNS = byte_classes(a=ALPHANUMERIC + "_-.~")
_JOINTS = byte_classes(j="_-.~")
_HEAD = 2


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
        at += {"\\": text[at] in "nrt", "%": 2}.get(
            text[at - 1 : at], 0
        )  # the tail of an escape is no part of the word
        for _ in range(6):
            if text[at : at + _HEAD] in index and (secret := _token_at(text, at)):
                yield secret
                end = secret.end
                break
            if not (at := joints.find(b"j", at, end - _SHORTEST) + 1):
                break
        at = runs.find(long_run, end)


def _token_at(text: str, at: int) -> Secret | None:
    for kind, prefix, rest in _by_head()[text[at : at + _HEAD]]:
        if text.startswith(prefix, at) and (body := regex(f"(?:{rest})(?![A-Za-z0-9])").match(text, at + len(prefix))):
            if is_stand_in(body[0][:200]) or not (is_random(body[0]) or _is_one_case(body[0])):
                return None
            return Secret(kind, at, body.end(), True)
    return None


def _is_one_case(body: str) -> bool:
    """Short tokens of one alphabet can be random without ever switching."""
    return body.isalnum() and len(set(body)) >= 8 and not regex(r"(?:[A-Z]?[a-z]{2,}+){2,}\d*").fullmatch(body)
