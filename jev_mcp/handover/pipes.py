"""The server's side of the named pipes."""

import errno
import os
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager

import anyio

from jev_mcp.handover import CHUNK_BYTES, installation, open_pipe, remove_pipe


@contextmanager
def own_bell(folder: str) -> Iterator[int]:
    if not hasattr(os, "mkfifo"):
        raise OSError("this system has no named pipes in its folders")
    os.makedirs(os.path.dirname(folder), mode=0o700, exist_ok=True)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    os.chmod(folder, 0o700)
    _remove_abandoned(folder)
    path = os.path.join(folder, installation() + os.urandom(4).hex())
    os.mkfifo(path, 0o600)
    with taken(path) as bell:
        yield bell


@contextmanager
def taken(path: str) -> Iterator[int]:
    """Open, and removed afterwards."""
    pipe = open_pipe(path)
    try:
        yield pipe
    finally:
        remove_pipe(path)
        os.close(pipe)


async def lines(pipe: int) -> AsyncIterator[bytes]:
    rest = b""
    while True:
        await anyio.wait_readable(pipe)
        *whole, rest = (rest + await _read_some(pipe)).split(b"\n")
        for line in whole:
            yield line


async def read(pipe: int, size: int) -> bytes:
    data = b""
    while len(data) < size:
        data += await _read_some(pipe)
    return data


async def write(pipe: int, data: bytes) -> None:
    while data:
        try:
            data = data[os.write(pipe, data) :]
        except BlockingIOError:
            await anyio.wait_writable(pipe)


async def _read_some(pipe: int) -> bytes:
    while True:
        try:
            return os.read(pipe, CHUNK_BYTES)
        except BlockingIOError:
            await anyio.wait_readable(pipe)


def _remove_abandoned(folder: str) -> None:
    """The pipes of servers and hooks that were killed, which nobody reads."""
    for name in os.listdir(folder):
        path = os.path.join(folder, name)
        try:
            os.close(os.open(path, os.O_WRONLY | os.O_NONBLOCK))
        except OSError as error:
            if error.errno == errno.ENXIO:
                remove_pipe(path)
