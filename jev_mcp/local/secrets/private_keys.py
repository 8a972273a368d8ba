"""Private keys in PEM, OpenSSH, PGP and PuTTY armour, whole or cut short at either end.

Only key material is masked, never "whatever lies between the markers": that would be a place to hide commands.
"""

import re
from collections.abc import Iterator

from .shapes import Part, Shape, Whole
from .text import Secret, line_before
from .values import is_stand_in

_MARKER = Part(
    "the first or last line of a key's armour",
    r"-{4,5} ?(?:(?P<begin>BEGIN)|END) [A-Z0-9 ]{0,30}(?:PRIVATE KEY|Static key V1)(?: BLOCK)? ?-{0,5}",
    "-----END EC PRIVATE KEY-----",
    unlike=("-----END PUBLIC KEY-----",),
)
_PUTTY = Part("the start of a PuTTY key", r"(?P<begin>Private-Lines: \d+)", "Private-Lines: 2")
_CHUNK = Part(
    "base64, after any escaped line ends", r"(?:\\{1,4}[nr]){0,4}+(?<!\\)((?:[A-Za-z0-9+/=]++|\\/)++)", r"\n{b64}"
)
_FILLER = Shape.any_of(
    Shape("a line end and grep's file name", r"\n[\w./-]{1,200}[:-](?!.*\n)", "\nid_rsa-"),
    Shape("line ends, quotes, and the margin of a diff or a listing", r"""[\s\d"',+>#|\u2192:-]|\\[nr]?""", "+", r"\n"),
    Shape("a header of the armour", r"(?:Proc-Type|DEK-Info): [A-Z\d,-]++", "Proc-Type: 4,ENCRYPTED"),
)
_MARGIN = Whole("what may lie between two lines of one key", f"(?:{_FILLER.pattern})*+", "\n  3\t", "\nid_rsa-3-")
_NO_LINE = Shape(
    "a path, words or filler",
    r"/[a-z]{3,}/[a-z]{3,}/|(?:[A-Z]?[a-z]{2,}+[/=]?)+\d*$|[X=]+$",
    *("/usr/local/bin", "PrivateKeyHeader", "XXXX"),
)
_KEY_MATERIAL = Shape(
    "three capitals, or an OpenVPN key's hex", r"(?:[^A-Z]*+[A-Z]){3}|[+]?[0-9a-f]{32}$", "{b64}", "{h32}"
)
_WORD = Whole("a word or a path", r"/?[a-z]{2}[a-z/]*\d?|[A-Z][a-z]{3,}", "shutdown", "/bin/sh", "Wipe")
_LINE_END = Shape(
    "the end of a line, or a cut", r"""\r?\n|\\+[nr]|["']|\Z| ?(?:-----|\.\.\.|\u2026|\[)""", "\n", " ..."
)
_BREAK = r"(?:\r?\n|(?:\\++r)?\\++n)"
_ONE_MORE_LINE = Whole(
    "one word that ends a line, between the margins of two lines or between spaces",
    rf"(?P<before>(?:[\"', ]*+{_BREAK}){{1,2}}+(?:.*?[^A-Za-z0-9+/\\\n])??| )(?P<word>[A-Za-z0-9+/]++)"
    rf"(?P<after>(?:[\"', ]*+{_BREAK}){{1,2}}+.*| )",
    *("\nabcd\n", r"\nabcd\n", " abcd ", "\n10:01 api | abcd\n10:01 api | "),
    unlike=("\n", "\nabcd\nefgh\n"),
)
_ACTS_ALONE = Whole(
    "a program's path, or one that does harm with no argument",
    r"(?:/[a-z]{2,}+){2,}|(?i:halt|reboot|poweroff|shutdown)",
    *("/bin/wipe", "halt"),
)
_FULL_WIDTH = 64
_REACH = 240  # how far the next line of a key can be: past a log's prefix, or the armour's headers
_LONGEST = 16_000

Span = tuple[int, int]


def find_private_keys(text: str, lower: str, in_code: bool) -> Iterator[Secret]:
    """Text `in_code` may be run."""
    markers: list[re.Match[str]] = []
    if "private key" in lower or "static key" in lower:
        markers += _MARKER.each(text)
    if "private-lines" in lower:
        markers = sorted([*markers, *_PUTTY.each(text)], key=re.Match.start)
    for before, after in zip([None, *markers], [*markers, None], strict=True) if markers else ():
        start, end = before.end() if before else 0, after.start() if after else len(text)
        opening = before.span() if before and before["begin"] else None
        closing = after.span() if after and not after["begin"] else None
        if opening or closing:
            yield from _joined(text, _key_between(text, start, end, opening, closing, in_code))


def _key_between(
    text: str, start: int, end: int, opening: Span | None, closing: Span | None, in_code: bool
) -> list[Span]:
    if not opening:
        start = max(start, end - _LONGEST)
    lines: list[Span] = []
    for chunk in _CHUNK.each(text, start, end):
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
    if closing and (last := _line_above_marker(text, lines[-1], end, in_code)):
        lines.append(last)
    return [span for span in (opening, *lines, closing) if span]


def _is_full_line(chunk: str) -> bool:
    if len(chunk) < 16 or _NO_LINE.fits(chunk):
        return False
    return bool(_KEY_MATERIAL.fits(chunk))


def _is_last_line(text: str, chunk: re.Match[str], previous_end: int) -> bool:
    """A key's last line is short, and so is one that was cut."""
    word = chunk[1].lstrip("+")
    if not word or word.isdigit() or _WORD.fits(word):
        return False
    ends = _LINE_END.fits(text, chunk.end())
    gap = text[previous_end : chunk.start(1)]
    return bool(ends and (word.endswith("=") or (gap.count("\n") <= 1 and _MARGIN.fits(gap))))


def _line_above_marker(text: str, previous: Span, end: int, in_code: bool) -> Span | None:
    """Between a full line and the END marker, even what reads as a word or a number is the key's last line."""
    if previous[1] - previous[0] < _FULL_WIDTH or end - previous[1] > _REACH:
        return None
    if not (last := _ONE_MORE_LINE.fits(text[previous[1] : end])):
        return None
    if in_code and (_ACTS_ALONE.fits(last["word"]) or not _MARGIN.fits(last["before"] + last["after"])):
        return None
    return previous[1] + last.start("word"), previous[1] + last.end("word")


def _joined(text: str, spans: list[Span]) -> Iterator[Secret]:
    if not spans:
        return
    start, end = spans[0]
    for next_start, next_end in spans[1:]:
        # The lines of a key in a list stay the items that they are.
        if not _MARGIN.fits(gap := text[end:next_start]) or '",' in gap:
            yield from _unless_marker(text, start, end)
            start = next_start
        end = next_end
    yield from _unless_marker(text, start, end)


def _unless_marker(text: str, start: int, end: int) -> Iterator[Secret]:
    if not _MARKER.compiled.fullmatch(text, start, end):
        yield Secret("private-key", start, end, True)
