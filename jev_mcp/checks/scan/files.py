"""Reading files and folders."""

import os
from collections.abc import Iterable, Iterator

from jev_mcp.checks.scan.decoding import text_of
from jev_mcp.checks.scan.pieces import Piece, pieces_of
from jev_mcp.checks.scan.result import Scanned

_HISTORY = (".git", ".hg", ".svn")


def read_files(paths: Iterable[str]) -> Iterator[Piece | Scanned]:
    for path in dict.fromkeys(file for named in paths for file in _files(named)):
        try:
            with open(path, "rb") as file:
                blocks = text_of(file)
                yield from pieces_of(blocks, path) if blocks else [Scanned(path, binary=True)]
        except OSError as error:
            yield Scanned(path, error=error.strerror or str(error))


def _files(path: str) -> Iterator[str]:
    """What is named is always read. Below a folder, only plain files are, so a link leads nowhere else."""
    waiting = [path]
    while waiting:
        path = waiting.pop()
        try:
            with os.scandir(path) as entries:
                inside = [entry.path for entry in entries if _is_wanted(entry)]
        except OSError:  # a file, or else a fault that shows when it is opened
            yield path
        else:
            waiting += sorted((each.removeprefix(os.curdir + os.sep) for each in inside), reverse=True)


def _is_wanted(entry: os.DirEntry[str]) -> bool:
    return entry.name not in _HISTORY and (entry.is_file(follow_symlinks=False) or entry.is_dir(follow_symlinks=False))
