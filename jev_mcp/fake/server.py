"""The fake's socket. It speaks HTTP by hand, since most of its faults are ones that a framework prevents."""

import asyncio
import json
import ssl
import threading
from collections import Counter, deque
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, NamedTuple, Self

from jev_mcp.fake.replies import http_reply, reply_to
from jev_mcp.fake.script import Player

REQUESTS_KEPT = 10_000
_DRIP_SECONDS = 0.2


class Received(NamedTuple):
    path: str
    headers: dict[str, str]
    body: bytes

    @property
    def payload(self) -> Any:
        """The state and questions, out of Cloudflare's wrapper if they came in one."""
        document = json.loads(self.body)
        return document.get("input", document)


class FakeJev:
    """`with FakeJev(script) as fake` serves at `fake.url` from a thread."""

    def __init__(self, script: object = None, *, port: int = 0, tls: ssl.SSLContext | None = None) -> None:
        self.play(script or {})
        self.port = port
        self.requests: deque[Received] = deque(maxlen=REQUESTS_KEPT)
        self.counts = Counter(requests=0, connections=0, abandoned=0)  # and the requests to each path
        self._tls = tls

    @property
    def url(self) -> str:
        return f"{'https' if self._tls else 'http'}://127.0.0.1:{self.port}"

    def play(self, script: object) -> None:
        """Follow this script from the next request on."""
        self._player = Player(script)

    def __enter__(self) -> Self:
        started: Future[None] = Future()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(started)), daemon=True)
        self._thread.start()
        started.result()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    async def _serve(self, started: Future[None]) -> None:
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        try:
            server = await asyncio.start_server(self._converse, "127.0.0.1", self.port, ssl=self._tls, backlog=1024)
        except (OSError, OverflowError) as error:
            started.set_exception(error)
            return
        self.port = server.sockets[0].getsockname()[1]
        started.set_result(None)
        await self._stop.wait()
        server.close()

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.counts["connections"] += 1
        with suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError, asyncio.CancelledError):
            while await self._answer(await _read_request(reader), reader, writer):
                await writer.drain()
        writer.transport.abort()

    async def _answer(self, request: Received, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> bool:
        """Whether the connection stays open."""
        if request.path == "/stats":
            writer.write(http_reply(200, self.counts))
            return True
        self.counts.update(("requests", request.path))
        self.requests.append(request)
        try:
            payload = request.payload
            behaviour = self._player.behaviour_for(payload["state"])
            reply = reply_to(payload, behaviour, request.headers.get("authorization", ""))
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, StopIteration) as error:
            writer.write(http_reply(400, {"detail": f"Not a System One request that the script fits: {error!r}"}))
            return True
        if behaviour.delay_ms:
            await asyncio.sleep(behaviour.delay_ms / 1000)
        match behaviour.fault:
            case "reset":
                return False
            case "hang":
                await reader.read()
                self.counts["abandoned"] += 1
                return False
            case "truncated":
                writer.write(reply[:-10])
                return False
            case "drip":
                for index in range(len(reply)):
                    writer.write(reply[index : index + 1])
                    await writer.drain()
                    await asyncio.sleep(_DRIP_SECONDS)
            case _:
                writer.write(reply)
        return True


async def _read_request(reader: asyncio.StreamReader) -> Received:
    first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")
    headers = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
    _, path, _ = first.split(" ")
    return Received(path, headers, await reader.readexactly(int(headers.get("content-length", 0))))
