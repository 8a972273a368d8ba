"""Reading the lines that a unified diff adds, as `git diff`, `git show`, `git log -p` and `diff -u` print it."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO

from jev_mcp.checks.scan.decoding import text_of
from jev_mcp.checks.scan.pieces import Piece, pieces_of
from jev_mcp.checks.scan.result import Scanned
from jev_mcp.errors import InputError

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# `git log --graph` draws its branches in a margin: `| * commit 1a2b3c4`, `| | diff --git a/x b/x`.
_COMMIT = re.compile(r"(?P<margin>(?:\| )*\*[| .-]* )?(?P<word>commit |From )?(?P<id>[0-9a-f]{7,64})(?: |$)")
_GIT_FILE = re.compile(r"(?P<margin>[| ]*)diff --(?:git (?P<both>.*)|(?:cc|combined) (?P<merged>.*))")
# `@@ -1,4 +1,5 @@`. A merge has one more `@`, old range and column of signs for each further parent.
_HUNK = re.compile(
    r"@(?P<columns>@+) -\d+(?:,(?P<old>\d{1,12}))? (?:-[\d,]+ )*\+(?P<start>\d{1,12})(?:,(?P<new>\d{1,12}))? @@"
)
_PREFIX = re.compile(r"^[a-z12]/")  # b/, or w/ and its kin under diff.mnemonicPrefix
_STATISTICS = re.compile(r"[| ]+\d+ files? changed, ")
_MESSAGE_INDENT = 4  # a commit's message may quote a diff
_HOW = "Give the whole output of a command such as `git diff`, `git log -p` or `diff -u`."


def read_diff(file: IO[bytes]) -> Iterator[Piece | Scanned]:
    """Any other text raises InputError, so that it does not pass unread."""
    lines = _lines(text_of(file, even_binary=True) or ())
    commit = path = renamed = ""
    graph = margin = 0
    header: re.Match[str] | None = None
    is_blank, is_diff = True, False
    log: Counter[str] = Counter()
    for line in lines:
        is_blank = is_blank and not line.strip()
        own = line[margin:]
        if path and (found := _HUNK.match(own)):
            yield from _Hunk(found, path).pieces(lines, margin, commit)
        elif found := _COMMIT.match(line):
            commit, graph, path = found["id"][:12], len(found["margin"] or ""), ""
            log["commits"] += bool(found["word"])
        elif (found := _GIT_FILE.match(line)) and len(found["margin"]) < (graph + _MESSAGE_INDENT if graph else 1):
            header, margin, renamed, is_diff = found, len(found["margin"]), "", True
        elif own.startswith(("rename to ", "copy to ")):
            renamed = _unquoted(own.split(" ", 2)[2])
        elif own.startswith("+++ "):
            path, is_diff = renamed or _path(own[4:].partition("\t")[0], header), True
        elif own.startswith(("Binary files ", "GIT binary patch")):
            is_diff = True
            yield Scanned(header[0] if header else own, binary=True)
        elif path and own.startswith("+"):
            raise _broken(path)
        elif not is_diff:
            log["merges"] += line.startswith("Merge: ", graph)
            log["statistics"] += bool(_STATISTICS.match(line))
    # A merge or an empty commit has no diff to show, but more commits without one mean that `-p` was left out.
    has_none_to_show = log["commits"] and log["commits"] - log["merges"] <= 1 and not log["statistics"]
    if not (is_blank or is_diff or has_none_to_show):
        raise InputError(f"The input is not a unified diff. {_HOW}")


class _Hunk:
    def __init__(self, header: re.Match[str], path: str) -> None:
        self._path = path
        self._columns, self._start = len(header["columns"]), int(header["start"])
        self._old, self._new = int(header["old"] or 1), int(header["new"] or 1)
        self._added = bytearray()  # for each line of the new text, whether the hunk adds it

    def pieces(self, lines: Iterator[str], margin: int, commit: str) -> Iterator[Piece]:
        """The unchanged lines are read too, since one of them may name the value that an added line holds."""
        for piece in pieces_of(self._new_text(line[margin:] for line in lines), self._path, self._start):
            if 1 in (added := bytes(self._added[piece.line - self._start :])):
                yield piece._replace(added=added, commit=commit)

    def _new_text(self, lines: Iterator[str]) -> Iterator[str]:
        old, has_signs = 0, self._columns > 1
        while old < self._old or len(self._added) < self._new:
            line = next(lines, "the end")
            if line.startswith("\\"):  # \ No newline at end of file
                continue
            signs = line[: self._columns].ljust(self._columns)
            if signs.strip("+- "):
                raise _broken(self._path)
            has_signs = has_signs or not signs.isspace()
            old += signs[0] == ("-" if "-" in signs else " ")
            if "-" not in signs:
                self._added.append(not signs.strip("+"))
                yield line[self._columns :] + "\n"
        if not has_signs:  # as with --word-diff
            raise _broken(self._path)


def _broken(path: str) -> InputError:
    return InputError(f"The diff of {path} is cut short, edited, or not by lines. {_HOW}")


def _path(name: str, header: re.Match[str] | None) -> str:
    if header and header["merged"]:
        return _unquoted(header["merged"])
    has_prefix = header and header["both"] != f"{name} {name}"
    return _PREFIX.sub("", _unquoted(name)) if has_prefix else _unquoted(name)


def _unquoted(name: str) -> str:
    """Git quotes an unusual name as C does: `"caf\\303\\251"`."""
    if not name.startswith('"'):
        return name
    unescaped = codecs.decode(name[1:-1].encode(), "unicode_escape", "replace")
    return unescaped.encode("latin-1", "replace").decode("utf-8", "surrogateescape")


def _lines(blocks: Iterable[str]) -> Iterator[str]:
    """Without colours and line ends."""
    begun: list[str] = []
    for block in blocks:
        ended, line_end, rest = block.rpartition("\n")
        if line_end:
            yield from _COLOUR.sub("", "".join([*begun, ended])).split("\n")
            begun.clear()
        begun.append(rest)
    yield from filter(None, [_COLOUR.sub("", "".join(begun))])
