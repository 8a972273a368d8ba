"""The server's side of the named pipes. A read or a write here waits, but not for a hook that has gone."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Literal

from jev_mcp.handover import installation, remove_pipe


@contextmanager
def own_bell(folder: str) -> Iterator[int]:
    """Removed afterwards, but left open, since a thread that was given up on may still be using it."""
    if not hasattr(os, "mkfifo"):
        raise OSError("this system has no named pipes in its folders")
    os.makedirs(os.path.dirname(folder), mode=0o700, exist_ok=True)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    os.chmod(folder, 0o700)
    _remove_abandoned(folder)
    path = os.path.join(folder, installation() + os.urandom(4).hex())
    os.mkfifo(path, 0o600)
    try:
        yield _opened(path, os.O_RDWR)  # a pipe with no writer would seem to have ended
    finally:
        remove_pipe(path)


@contextmanager
def taken(path: str, mode: Literal["rb", "wb"]) -> Iterator[IO[bytes]]:
    """Open, and removed afterwards."""
    try:
        with open(_opened(path, os.O_RDONLY if mode == "rb" else os.O_WRONLY), mode) as pipe:
            yield pipe
    finally:
        remove_pipe(path)


def _opened(path: str, access: int) -> int:
    """Opening does not wait for the other side."""
    pipe = os.open(path, access | os.O_NONBLOCK | os.O_NOFOLLOW)
    os.set_blocking(pipe, True)
    return pipe


def _remove_abandoned(folder: str) -> None:
    """The pipes of servers and hooks that were killed, which nobody reads."""
    for name in os.listdir(folder):
        path = os.path.join(folder, name)
        try:
            os.close(_opened(path, os.O_WRONLY))
        except OSError as error:
            if error.errno == errno.ENXIO:
                remove_pipe(path)
