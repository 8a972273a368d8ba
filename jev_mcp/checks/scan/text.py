"""The lines of a text of any size that hold a credential."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jev_mcp.checks.output.masking import reportable
from jev_mcp.config.settings import Settings
from jev_mcp.local.secrets import Secret, find_secrets
from jev_mcp.local.secrets.text import occurrences

# The last two are other scanners', so that a dummy which is marked already needs no second comment.
MARKERS = ("jev-mcp:allow", "gitleaks:allow", "pragma: allowlist secret")
PIECE_CHARS = 1 << 20
_MARGIN_CHARS = 1 << 15  # read on both sides of a piece, and longer than any private key


class Find(NamedTuple):
    kind: str
    lines: range


class _Window(NamedTuple):
    text: str
    line: int  # the number of its first line
    piece: range  # the offsets that no other window answers for


def find_in_text(blocks: Iterable[str], path: str, settings: Settings) -> Iterator[Find]:
    """In order, the sure credentials in the text of that file, apart from the dummies."""
    # The scanner knows some files by the command that shows them, such as `cat .pgpass`.
    command = "cat " + re.sub(r"[^\w./-]", "_", path.replace("\\", "/"))
    for text, line, piece in _windows(blocks):
        found = [each for each in find_secrets(text, settings.secrets, command) if each.sure and each.start in piece]
        if found := reportable(found, text, "", [path], settings):
            yield from _unmarked(found, text, line)


def _unmarked(found: list[Secret], text: str, first_line: int) -> Iterator[Find]:
    line_ends = list(occurrences(text, "\n"))

    def line_of(offset: int) -> int:
        return first_line + bisect_left(line_ends, offset)

    marked = {line_of(at) for marker in MARKERS for at in occurrences(text, marker)}
    for secret in found:
        lines = range(line_of(secret.start), line_of(secret.end - 1) + 1)
        if secret.kind == "configured-key" or marked.isdisjoint(lines):
            yield Find(secret.kind, lines)


def _windows(blocks: Iterable[str]) -> Iterator[_Window]:
    """Overlapping parts of a text. Each begins with its first line, which may head a table."""
    text, heading, line, start = "", None, 1, 0
    for block in _gathered(blocks):
        text += block
        while len(text) >= (end := start + PIECE_CHARS) + _MARGIN_CHARS:
            yield _Window(text[: end + _MARGIN_CHARS], line, range(start, end))
            if heading is None:
                heading = text[: text.find("\n", 0, _MARGIN_CHARS) + 1]
            cut = text.rfind("\n", end - 2 * _MARGIN_CHARS, end - _MARGIN_CHARS) + 1 or end - _MARGIN_CHARS
            line += text.count("\n", len(heading), cut)
            text, start = heading + text[cut:], len(heading) + end - cut
    yield _Window(text, line, range(start, len(text)))


def _gathered(blocks: Iterable[str]) -> Iterator[str]:
    """Small blocks joined, so that a long text is not copied again for each."""
    waiting: list[str] = []
    size = 0
    for block in blocks:
        waiting.append(block)
        if (size := size + len(block)) >= PIECE_CHARS:
            yield "".join(waiting)
            waiting, size = [], 0
    yield "".join(waiting)
