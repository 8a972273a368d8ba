"""The credentials in one piece of a file."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from jev_mcp.checks.output.masking import reportable
from jev_mcp.checks.scan.pieces import Piece
from jev_mcp.checks.scan.result import Leak
from jev_mcp.config.settings import Settings
from jev_mcp.local.secrets import find_secrets
from jev_mcp.local.secrets.text import occurrences

# The last two are other scanners', so that a dummy which is marked already needs no second comment.
MARKERS = ("jev-mcp:allow", "gitleaks:allow", "pragma: allowlist secret")


def leaks_in(piece: Piece, settings: Settings) -> Iterator[Leak]:
    """In order, those that are sure, new and no dummies."""
    text = piece.text
    # The scanner knows some files by the command that shows them, such as `cat .pgpass`.
    command = "cat " + re.sub(r"[^\w./-]", "_", piece.path.replace("\\", "/"))
    found = [each for each in find_secrets(text, settings.secrets, command) if each.sure and each.start in piece.own]
    if not (found := reportable(found, text, "", [piece.path], settings)):
        return
    line_ends = list(occurrences(text, "\n"))
    marked = {bisect_left(line_ends, at) for marker in MARKERS for at in occurrences(text, marker)}
    for secret in found:
        lines = range(bisect_left(line_ends, secret.start), bisect_left(line_ends, secret.end - 1) + 1)
        first = lines.start if piece.added is None else piece.added.find(1, lines.start, lines.stop)
        if first >= 0 and (secret.kind == "configured-key" or marked.isdisjoint(lines)):
            yield Leak(piece.path, piece.line + first, secret.kind, piece.commit)
