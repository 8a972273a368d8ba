"""The pipes between the host and the server, from the server's start to its end."""

import queue
import time
from contextlib import suppress
from typing import IO

from jev_mcp.proxy.child import GRACE_SECONDS, Child
from jev_mcp.proxy.lane import in_background
from jev_mcp.proxy.messages import lines_of
from jev_mcp.proxy.session import Session

LAST_ANSWERS_SECONDS = 30


class Outbox:
    """Nobody waits for a slow reader, so a side that writes much before it reads cannot bring all to a stop."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.writer = in_background(lambda: self._write(stream))

    def send(self, line: bytes) -> None:
        if self.writer.is_alive():  # a line that ended with its stream may be followed by one that was held
            self._lines.put(line if line.endswith(b"\n") else line + b"\n")

    def close(self) -> None:
        """After what has been sent so far."""
        self._lines.put(b"")

    def _write(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:  # the reader has gone
            while line := self._lines.get():
                stream.write(line)
                stream.flush()


def relay(child: Child, command: list[str], from_host: IO[bytes], to_host: IO[bytes]) -> int:
    """Returns the server's exit code."""
    host, server = Outbox(to_host), Outbox(child.stdin)
    session = Session(command, host.send, server.send)

    def serve_host() -> None:
        try:
            for line in lines_of(from_host):
                session.from_host(line)
            session.finish_calls()
            server.close()
            latest = time.monotonic() + LAST_ANSWERS_SECONDS
            while session.unanswered and host.writer.is_alive() and time.monotonic() < latest:
                time.sleep(0.05)
            time.sleep(GRACE_SECONDS)
        finally:
            child.end()

    def serve_server() -> None:
        for line in lines_of(child.stdout):
            session.from_server(line)

    in_background(serve_host)
    reader = in_background(serve_server)
    code = child.wait()
    reader.join(GRACE_SECONDS)  # a process that it left behind may hold the pipe open
    session.finish_results()
    host.close()
    host.writer.join(LAST_ANSWERS_SECONDS)
    return code
