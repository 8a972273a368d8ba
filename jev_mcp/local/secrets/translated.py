"""Passwords that are named in another language. The name is put into English, so that every finder can read it."""

import re
from collections.abc import Callable, Iterable, Iterator

from jev_mcp.local.credential_names import PASSWORD_ABROAD, in_lower_case

from .shapes import Part, Shape
from .text import Secret

_JOINT = Shape(
    "a wide colon, or the word for `is`",
    r"(?P<colon> ?\uff1a ?)| (?:es|ist|est|\xe9|\xe8|är|er|on|to|adalah|là)(?=:? )| ?[是为為は][\uff1a: ]?",
    *(" es x", "是x"),
    unlike=(" estimado",),
)
_CHOSEN = Part("what no word of a sentence has", r"[\d!@#$%*_+]|[a-z][A-Z]", "harbor42", unlike=("obligatoria",))
_IDEOGRAPH = Part("a character of a script that has no spaces between words", r"[\u3000-\ud7ff]", "6-20位")
_STOP = Part("a wide stop, after a word", r"(?<=.{6})[\u3001\u3002\uff01\uff09\uff0c\uff1b]", "harbor42\u3002")
_FOREIGN_LETTERS = r"[^\W\x00-\x7f]+"


def find_translated(text: str, find: Callable[[str], Iterable[Secret]]) -> Iterator[Secret]:
    if not (words := _words_in(text)):
        return
    from bisect import bisect_right

    english, places, shifts = _in_english(text, words)
    for kind, start, end, sure in find(english):
        start, end = (at + shifts[bisect_right(places, at)] for at in (start, end))
        end = start + stop.start() if (stop := _STOP.fits(text[start:end])) else end
        value = text[start:end]
        # The scanner does not know this language's messages, so a plain word counts only where it is plainly given.
        is_given = text[start - 1] in "=\"'" and value.isascii() and value.isalpha() and value.islower()
        if kind == "password" and (is_given or _CHOSEN.fits(value)) and not _IDEOGRAPH.fits(value):
            yield Secret(kind, start, end, sure)


def _words_in(text: str) -> list[str]:
    """Also as JSON escapes them."""
    lower = in_lower_case(text)
    words = [word for word in PASSWORD_ABROAD if word in lower]
    if "\\u" in text:
        escaped = (_escaped(form).lower() for word in PASSWORD_ABROAD for form in _cases(word))
        words += (word for word in escaped if word in lower)
    return words


def _cases(word: str) -> set[str]:
    return {word, word.title(), word.upper(), word.replace("i", "İ").upper()}


def _escaped(word: str) -> str:
    return "".join(letter if letter.isascii() else f"\\u{ord(letter):04x}" for letter in word)


def _in_english(text: str, words: list[str]) -> tuple[str, list[int], list[int]]:
    """The new text; where each new name ends in it; and what to add to an offset, before the first and after each."""
    pieces, places, shifts, done = [], [], [0], 0
    for name in re.finditer(f"(?i)(?:{'|'.join(map(re.escape, words))})(?![a-z])", text):
        joint = _JOINT.fits(text, name.end())
        english = "PASSWORD" if name[0].isupper() else "password"
        english += "" if not joint else ": " if joint["colon"] else " is "
        pieces += [text[done : name.start()], english]
        done = joint.end() if joint else name.end()
        places.append(name.start() - shifts[-1] + len(english))
        shifts.append(done - places[-1])
    # With plain letters in place of the others, the names beside it, as in a table's header, read as names too.
    return re.sub(_FOREIGN_LETTERS, lambda run: "e" * len(run[0]), "".join(pieces) + text[done:]), places, shifts
