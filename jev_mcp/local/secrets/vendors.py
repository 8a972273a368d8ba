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
        if text[at - 1 : at] in ("\\", "%") or text[at] in "-_.~":
            at += _lead(text, at)
        for piece in range(6):
            if text[at : at + _HEAD] in index and (secret := _token_at(text, at, shortest_prefix=4 if piece else 0)):
                yield secret
                end = secret.end
                break
            if not (at := joints.find(b"j", at, end - _SHORTEST) + 1):
                break
        at = runs.find(long_run, end)


def _lead(text: str, at: int) -> int:
    """The length of what comes before the word proper: the tail of an escape such as `\\n` or `%3D`, or dashes."""
    lead = regex(r"(?<=\\)(?:[nrt]|u00..)|(?<=%)[0-9A-Fa-f]{2}|[_.~-]*").match(text, at)
    return len(lead[0]) if lead else 0


def _token_at(text: str, at: int, shortest_prefix: int) -> Secret | None:
    for kind, prefix, rest in _by_head()[text[at : at + _HEAD]]:
        if len(prefix) < shortest_prefix:  # inside a word, a short prefix turns up by chance in hashes
            continue
        if text.startswith(prefix, at) and (body := regex(f"(?:{rest})(?![A-Za-z0-9])").match(text, at + len(prefix))):
            if is_stand_in(body[0][:200]) or not (is_random(body[0]) or _is_one_case(body[0])):
                return None
            return Secret(kind, at, body.end(), True)
    return None


def _is_one_case(body: str) -> bool:
    """Short tokens of one alphabet can be random without ever switching."""
    return body.isalnum() and len(set(body)) >= 8 and not regex(r"(?:[A-Z]?[a-z]{2,}+){2,}\d*").fullmatch(body)
