"""What every finder shares: the result type, and cheap ways to look at text."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

LOWER = "abcdefghijklmnopqrstuvwxyz"
UPPER = LOWER.upper()
DIGITS = "0123456789"
ALPHANUMERIC = LOWER + UPPER + DIGITS

# Stands in for a placeholder while scanning, so that no finder reads one as a name or a value.
BLANK = "\0"


class Secret(NamedTuple):
    kind: str
    start: int
    end: int
    sure: bool  # False: it looks like a credential, and only its surroundings can tell


@cache
def regex(pattern: str) -> re.Pattern[str]:
    """Compiled on first use: a hook is a new process for each call, and most calls need no pattern at all."""
    return re.compile(pattern, re.ASCII)


@cache
def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def narrow(text: str) -> bytes:
    """One byte for each character, so that offsets carry over."""
    return text.encode("ascii", "replace")


def byte_classes(**members: str) -> bytes:
    """A table for `bytes.translate` that maps each group to its one-letter name, and the rest to a space."""
    table = bytearray(b" " * 256)
    for name, characters in members.items():
        for character in characters:
            table[ord(character)] = ord(name)
    return bytes(table)


def occurrences(text: str, needle: str) -> Iterator[int]:
    at = text.find(needle)
    while at >= 0:
        yield at
        at = text.find(needle, at + len(needle))


def line_before(text: str, at: int, limit: int = 300) -> str:
    """The start of the line that `at` is in. The limit keeps one huge line from costing quadratic time."""
    return text[max(0, at - limit) : at].rpartition("\n")[2]


def from_base64(encoded: str) -> str:
    """As much as can be decoded, in either alphabet."""
    from binascii import a2b_base64

    digits = regex(r"[^A-Za-z0-9+/]").sub("", encoded.replace("-", "+").replace("_", "/"))
    return a2b_base64(digits[: len(digits) - (len(digits) % 4 == 1)] + "==").decode("latin-1")
