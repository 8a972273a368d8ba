"""The standard streams, for the SDK's stdio transport.

Its own give each read, write and flush to a worker thread, which costs more than a verdict, and take any size of line.
"""

import asyncio
import json
import os
import re
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from itertools import chain
from typing import Self

from mcp.shared.message import SessionMessage
from mcp_types import INVALID_REQUEST

from jev_mcp.errors import is_closed_pipe

MAX_MESSAGE_BYTES = 64 << 20
_EDGE_BYTES = 200


class Streams:
    """`on_input` is called before the messages that have arrived so far are handed on."""

    def __init__(self, on_input: Callable[[], None]) -> None:
        self._on_input = on_input
        self._out = sys.stdout.buffer
        sys.stdout = sys.stderr  # a stray print must miss the wire

    async def write(self, text: str) -> None:
        try:
            self._out.write(text.encode())
            self._out.flush()
        except OSError as error:
            if not is_closed_pipe(error):  # a client that has gone closes stdin too, which ends the server
                raise

    async def flush(self) -> None:
        """`write` has done so."""

    async def send(self, item: SessionMessage) -> None:
        await self.write(item.message.model_dump_json(by_alias=True, exclude_unset=True) + "\n")

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """The process closes its own streams."""

    async def __aiter__(self) -> AsyncIterator[str]:
        chunks, line, too_long = _read_on(sys.stdin.fileno()), bytearray(), False
        ended = False
        while not ended:
            arrived = [await chunks.get(), *(chunks.get_nowait() for _ in range(chunks.qsize()))]
            ended = not arrived[-1]
            self._on_input()
            for piece in (piece for chunk in arrived for piece in chunk.splitlines(keepends=True)):
                line += piece
                if too_long := too_long or len(line) > MAX_MESSAGE_BYTES:
                    del line[_EDGE_BYTES:-_EDGE_BYTES]
                if not piece.endswith(b"\n"):
                    continue
                if too_long:
                    await self.write(_refusal(line))
                else:
                    yield line.decode("utf-8", "replace")
                line, too_long = bytearray(), False
        if line and not too_long:
            yield line.decode("utf-8", "replace")


def _read_on(descriptor: int) -> asyncio.Queue[bytes]:
    """A queue of all that arrives, and then of an empty chunk."""
    loop = asyncio.get_running_loop()
    chunks: asyncio.Queue[bytes] = asyncio.Queue()

    def read() -> bytes:
        try:
            return os.read(descriptor, 1 << 16)
        except ConnectionError:
            return b""

    def pump() -> None:
        with suppress(RuntimeError):  # the loop has closed
            for chunk in chain(iter(read, b""), [b""]):
                loop.call_soon_threadsafe(chunks.put_nowait, chunk)

    def on_readable() -> None:
        chunks.put_nowait(chunk := read())
        if not chunk:
            loop.remove_reader(descriptor)

    try:
        loop.add_reader(descriptor, on_readable)
    except (NotImplementedError, OSError):  # Windows, or a plain file
        threading.Thread(target=pump, daemon=True).start()
    return chunks


def _refusal(edges: bytearray) -> str:
    """Clients put the id before or after the bulk of a message, and wait for ever on a reply without it."""
    found = re.search(rb'"id"\s*:\s*(0|-?[1-9]\d*|"[\w.:-]*")', edges)
    error = {
        "code": INVALID_REQUEST,
        "message": f"The message is larger than the limit of {MAX_MESSAGE_BYTES >> 20} MiB.",
    }
    return json.dumps({"jsonrpc": "2.0", "id": found and json.loads(found[1]), "error": error}) + "\n"
