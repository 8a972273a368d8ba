"""Scanning pieces on every core, with only a few of them in memory."""

import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, islice

from jev_mcp.checks.scan.leaks import leaks_in
from jev_mcp.checks.scan.pieces import PIECE_CHARS, Piece
from jev_mcp.checks.scan.result import Scanned
from jev_mcp.config.settings import Settings

Part = Piece | Scanned  # a binary file, or one that cannot be read, has its result already

_LOADS_ALONE = 2  # so few are done sooner than other processes start
_MOST_WORKERS = 8


def scan(parts: Iterable[Part], settings: Settings) -> Iterator[Scanned]:
    """A result for each part, in order."""
    loads = _loads(parts)
    for load in islice(loads, _LOADS_ALONE):
        yield from _scan(load, settings)
    if load := next(loads, []):
        yield from _in_workers(chain([load], loads), settings)


def _in_workers(loads: Iterator[list[Part]], settings: Settings) -> Iterator[Scanned]:
    from concurrent.futures import ProcessPoolExecutor

    workers = min(os.cpu_count() or 1, _MOST_WORKERS)
    begun: deque[Future[list[Scanned]]] = deque()
    # Ctrl-C reaches every process, and only this one should answer it.
    with ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)) as pool:
        for load in loads:
            begun.append(pool.submit(_scan, load, settings))
            if len(begun) > 2 * workers:
                yield from begun.popleft().result()
        for future in begun:
            yield from future.result()


def _loads(parts: Iterable[Part]) -> Iterator[list[Part]]:
    load: list[Part] = []
    size = 0
    for part in parts:
        load.append(part)
        if (size := size + len(part.text if isinstance(part, Piece) else part.path)) >= PIECE_CHARS:
            yield load
            load, size = [], 0
    yield load


def _scan(load: list[Part], settings: Settings) -> list[Scanned]:
    return [Scanned(part.path, tuple(leaks_in(part, settings))) if isinstance(part, Piece) else part for part in load]
