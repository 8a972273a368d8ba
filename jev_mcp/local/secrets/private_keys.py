"""Private keys in PEM, OpenSSH, PGP and PuTTY armour, whole or cut short at either end.

Only key material is masked, never "whatever lies between the markers": that would be a place to hide commands.
"""

import re
from collections.abc import Iterator

from .text import Secret, line_before, regex
from .values import is_stand_in

_MARKER = (
    r"""(?x) -{4,5}\ ?(?:(?P<begin>BEGIN)|END)\ [A-Z0-9 ]{0,30}(?:PRIVATE\ KEY|Static\ key\ V1)(?:\ BLOCK)?\ ?-{0,5}"""
)
_PUTTY = r"(?P<begin>Private-Lines: \d+)"
_CHUNK = r"(?:\\{1,4}[nr]){0,4}+((?:[A-Za-z0-9+/=]++|\\/)++)"
# What may lie between two lines of one key: line ends, quotes, and the margin of a diff, a listing or grep.
_MARGIN = (
    r"""(?:[\s\d"',+>#|\u2192:-]|\\[nr]?|(?<=\n)[\w./-]{1,200}[:-](?!.*\n)|(?:Proc-Type|DEK-Info): [A-Z\d,-]++)*+"""
)
_REACH = 240  # how far the next line of a key can be: past a log's prefix, or the armour's headers
_LONGEST = 16_000

Span = tuple[int, int]


def find_private_keys(text: str, lower: str) -> Iterator[Secret]:
    markers: list[re.Match[str]] = []
    if "private key" in lower or "static key" in lower:
        markers += regex(_MARKER).finditer(text)
    if "private-lines" in lower:
        markers = sorted([*markers, *regex(_PUTTY).finditer(text)], key=re.Match.start)
    for before, after in zip([None, *markers], [*markers, None], strict=True) if markers else ():
        start, end = before.end() if before else 0, after.start() if after else len(text)
        opening = before.span() if before and before["begin"] else None
        closing = after.span() if after and not after["begin"] else None
        if opening or closing:
            yield from _joined(text, _key_between(text, start, end, opening, closing))


def _key_between(text: str, start: int, end: int, opening: Span | None, closing: Span | None) -> list[Span]:
    if not opening:
        start = max(start, end - _LONGEST)
    lines: list[Span] = []
    for chunk in regex(_CHUNK).finditer(text, start, end):
        if chunk.start() - (lines[-1][1] if lines else start) > _REACH:
            if opening and not (closing and end - start < _LONGEST):
                break
            lines = lines if opening else []
        if text.endswith(",", 0, chunk.start()) and "DEK-Info" in line_before(text, chunk.start(), 40):
            continue
        if _is_full_line(chunk[1]) or (lines and _is_last_line(text, chunk, lines[-1][1])):
            lines.append(chunk.span(1))
    if not lines or (not opening and end - lines[-1][1] > _REACH):
        return []
    if len(lines) == 1 and is_stand_in(text[lines[0][0] : lines[0][1] + 3]) and lines[0][1] - lines[0][0] < 40:
        return []
    return [span for span in (opening, *lines, closing) if span]


def _is_full_line(chunk: str) -> bool:
    if len(chunk) < 16 or regex(r"/[a-z]{3,}/[a-z]{3,}/|(?:[A-Z]?[a-z]{2,}+[/=]?)+\d*$|[X=]+$").match(chunk):
        return False
    return bool(regex(r"(?:[^A-Z]*+[A-Z]){3}|[+]?[0-9a-f]{32}$").match(chunk))


def _is_last_line(text: str, chunk: re.Match[str], previous_end: int) -> bool:
    """A key's last line is short, and so is one that was cut."""
    word = chunk[1].lstrip("+")
    if not word or word.isdigit() or regex(r"/?[a-z]{2}[a-z/]*\d?|[A-Z][a-z]{3,}").fullmatch(word):
        return False
    ends = regex(r"""\r?\n|\\+[nr]|["']|\Z| ?(?:-----|\.\.\.|\u2026|\[)""").match(text, chunk.end())
    gap = text[previous_end : chunk.start(1)]
    return bool(ends and (word.endswith("=") or (gap.count("\n") <= 1 and regex(_MARGIN).fullmatch(gap))))


def _joined(text: str, spans: list[Span]) -> Iterator[Secret]:
    if not spans:
        return
    start, end = spans[0]
    for next_start, next_end in spans[1:]:
        # The lines of a key in a list stay the items that they are.
        if not regex(_MARGIN).fullmatch(text, end, next_start) or '",' in text[end:next_start]:
            yield from _unless_marker(text, start, end)
            start = next_start
        end = next_end
    yield from _unless_marker(text, start, end)


def _unless_marker(text: str, start: int, end: int) -> Iterator[Secret]:
    if not regex(_MARKER).fullmatch(text, start, end):
        yield Secret("private-key", start, end, True)
