"""Scanning files and folders."""

import os
import signal
from collections.abc import Iterable, Iterator
from functools import partial

from jev_mcp.checks.scan.decoding import text_of
from jev_mcp.checks.scan.result import Leak, Scanned
from jev_mcp.checks.scan.text import find_in_text
from jev_mcp.config.settings import Settings

_HISTORY = (".git", ".hg", ".svn")
_WORTH_WORKERS = 200  # files
_MOST_WORKERS = 8
_FILES_AT_A_TIME = 16


def scan_files(paths: Iterable[str], settings: Settings) -> Iterator[Scanned]:
    """A result for each file, in order."""
    files = dict.fromkeys(file for path in paths for file in _files(path))
    scan = partial(_scan, settings=settings)
    if len(files) < _WORTH_WORKERS:
        yield from map(scan, files)
        return
    from concurrent.futures import ProcessPoolExecutor

    workers = min(os.cpu_count() or 1, _MOST_WORKERS)
    # Ctrl-C reaches every process, and only this one should answer it.
    with ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)) as pool:
        yield from pool.map(scan, files, chunksize=_FILES_AT_A_TIME)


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


def _scan(path: str, settings: Settings) -> Scanned:
    try:
        with open(path, "rb") as file:
            if (blocks := text_of(file)) is None:
                return Scanned(path, binary=True)
            leaks = (Leak(path, find.lines[0], find.kind) for find in find_in_text(blocks, path, settings))
            return Scanned(path, tuple(dict.fromkeys(leaks)))
    except OSError as error:
        return Scanned(path, error=error.strerror or str(error))
