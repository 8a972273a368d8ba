"""Knowing a credential again in a later process, with nothing stored that holds it."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from .text import narrow

_ODD_OR_EVEN = b"01" * 128
_HINT_CHARS = 12


class Trace(NamedTuple):
    salt: str
    digest: str
    length: int
    hint: str  # one bit of each of its first characters, so that a search need not hash at every offset
    kind: str
    sure: bool
    number: int  # of its placeholder

    @classmethod
    def of(cls, value: str, kind: str, sure: bool, number: int) -> "Trace":
        salt = os.urandom(16).hex()
        return cls(salt, _digest(salt, value), len(value), _bits(value[:_HINT_CHARS]), kind, sure, number)


def recognised(text: str, traces: list[Trace]) -> Iterator[tuple[str, Trace]]:
    """The credentials that these are the traces of, as far as the text holds them."""
    bits = _bits(text)
    for trace in traces:
        at = bits.find(trace.hint)
        while at >= 0 and _digest(trace.salt, text[at : at + trace.length]) != trace.digest:
            at = bits.find(trace.hint, at + 1)
        if at >= 0:
            yield text[at : at + trace.length], trace


def _bits(text: str) -> str:
    return narrow(text).translate(_ODD_OR_EVEN).decode()


def _digest(salt: str, value: str) -> str:
    from hashlib import blake2b  # slow to load, and most hooks have nothing to hash

    return blake2b((salt + value).encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()
