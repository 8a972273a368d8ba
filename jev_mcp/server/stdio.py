"""The SDK's stdio transport, with a limit on the size of a message."""

import json
import os
import re
import sys
from collections.abc import Awaitable, Callable
from contextlib import redirect_stdout
from typing import Any, BinaryIO

import anyio
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from mcp_types import INVALID_REQUEST, ErrorData, JSONRPCError

from jev_mcp.errors import is_closed_pipe
from jev_mcp.server.app import MAX_MESSAGE_BYTES, JevServer

_EDGE_BYTES = 200
_ID = re.compile(rb'"id"\s*:\s*(0|-?[1-9]\d*|"[\w.:-]*")')  # "id": 7, or "id": "call-7"


async def serve_stdio(server: JevServer) -> None:
    """Returns when the client has gone."""
    if sys.platform != "win32":  # a host may hand over non-blocking pipes, and the transport's threads need to wait
        os.set_blocking(sys.stdin.fileno(), True)
        os.set_blocking(sys.stdout.fileno(), True)
    lines = _BoundedLines(os.fdopen(sys.stdin.fileno(), "rb", closefd=False), lambda reply: outgoing.send(reply))
    try:
        # With no buffer, a reply that nobody reads is no obstacle to ending. A stray print misses the wire.
        with open(sys.stdout.fileno(), "wb", buffering=0, closefd=False) as wire, redirect_stdout(sys.stderr):
            async with stdio_server(lines, _FlushedLines(wire)) as (incoming, outgoing):
                await server.run(incoming, outgoing, server.create_initialization_options())
    except* OSError as errors:
        if errors.split(is_closed_pipe)[1]:
            raise


class _FlushedLines(anyio.AsyncFile[Any]):
    """A reply takes one trip to a worker thread, where a write and then a flush would take two."""

    async def write(self, text: Any) -> int:
        await anyio.to_thread.run_sync(self._send, memoryview(text.encode()), abandon_on_cancel=True)
        return len(text)

    async def flush(self) -> None:
        """`write` has done so."""

    def _send(self, line: memoryview) -> None:
        while line:
            line = line[self.wrapped.write(line) :]


class _BoundedLines(anyio.AsyncFile[Any]):
    """A message past the limit is refused, and is never held whole."""

    def __init__(self, file: BinaryIO, refuse: Callable[[SessionMessage], Awaitable[None]]) -> None:
        super().__init__(file)
        self._refuse = refuse

    async def readline(self) -> str:
        # A read that waits for the client must not hold up Ctrl-C.
        while not isinstance(line := await anyio.to_thread.run_sync(self._next, abandon_on_cancel=True), str):
            await self._refuse(SessionMessage(line))
        return line

    def _next(self) -> str | JSONRPCError:
        line: bytes = self.wrapped.readline(MAX_MESSAGE_BYTES + 1)
        if len(line) <= MAX_MESSAGE_BYTES:
            return line.decode("utf-8", "replace")
        head, tail = line[:_EDGE_BYTES], line[-_EDGE_BYTES:]
        while not tail.endswith(b"\n") and (more := self.wrapped.readline(1 << 20)):
            tail = (tail + more)[-_EDGE_BYTES:]
        # Clients put the id before or after the bulk of a message, and wait for ever on a reply without it.
        found = _ID.search(head + tail)
        message = f"The message is larger than the limit of {MAX_MESSAGE_BYTES >> 20} MiB."
        error = ErrorData(code=INVALID_REQUEST, message=message)
        return JSONRPCError(jsonrpc="2.0", id=json.loads(found[1]) if found else None, error=error)
