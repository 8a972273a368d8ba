"""The standard streams, for the SDK's stdio transport.

Its own give each read, write and flush to a worker thread, which costs more than a verdict, and take any size of line.
"""

import asyncio
import json
import re
import sys
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import BinaryIO

from mcp_types import INVALID_REQUEST

MAX_MESSAGE_BYTES = 64 << 20
_EDGE_BYTES = 200


class Streams:
    def __init__(self) -> None:
        self._out = sys.stdout.buffer
        sys.stdout = sys.stderr  # a stray print must miss the wire

    async def write(self, text: str) -> None:
        # A client that has gone closes stdin too, which ends the server.
        with suppress(BrokenPipeError):
            self._out.write(text.encode())
            self._out.flush()

    async def flush(self) -> None:
        """`write` has done so."""

    async def __aiter__(self) -> AsyncIterator[str]:
        loop = asyncio.get_running_loop()
        lines: asyncio.Queue[tuple[bytes, bool] | None] = asyncio.Queue()

        def pump() -> None:
            with suppress(RuntimeError):  # the loop has closed
                with suppress(OSError), open(sys.stdin.fileno(), "rb", closefd=False) as stdin:
                    for line in _lines(stdin):
                        loop.call_soon_threadsafe(lines.put_nowait, line)
                loop.call_soon_threadsafe(lines.put_nowait, None)

        threading.Thread(target=pump, daemon=True).start()
        while item := await lines.get():
            line, whole = item
            if whole:
                yield line.decode("utf-8", "replace")
            else:
                await self.write(_refusal(line))


def _lines(stream: BinaryIO) -> Iterator[tuple[bytes, bool]]:
    """Each line and whether it is whole. Of one past the limit, only both edges are kept."""
    while line := stream.readline(MAX_MESSAGE_BYTES):
        if len(line) < MAX_MESSAGE_BYTES:
            yield line, True
            continue
        head, line = line[:_EDGE_BYTES], line[-_EDGE_BYTES:]
        while not line.endswith(b"\n") and (more := stream.readline(1 << 20)):
            line = (line + more)[-_EDGE_BYTES:]
        yield head + line, False


def _refusal(edges: bytes) -> str:
    """Clients put the id before or after the bulk of a message, and wait for ever on a reply without it."""
    found = re.search(rb'"id"\s*:\s*(0|-?[1-9]\d*|"[\w.:-]*")', edges)
    error = {
        "code": INVALID_REQUEST,
        "message": f"The message is larger than the limit of {MAX_MESSAGE_BYTES >> 20} MiB.",
    }
    return json.dumps({"jsonrpc": "2.0", "id": found and json.loads(found[1]), "error": error}) + "\n"
