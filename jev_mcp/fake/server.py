"""The fake's socket. It speaks HTTP by hand, since most of its faults are ones that a framework prevents."""

import json
import ssl
from collections import Counter, deque
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple, Self

import anyio
from anyio.abc import ByteStream, SocketAttribute, TaskStatus
from anyio.from_thread import start_blocking_portal
from anyio.streams.buffered import BufferedByteReceiveStream
from anyio.streams.tls import TLSStream

from jev_mcp.fake.replies import http_reply, reply_to
from jev_mcp.fake.script import Player

REQUESTS_KEPT = 10_000
_DRIP_SECONDS = 0.2
_LONGEST_HEAD = 1 << 16
_GONE = (OSError, anyio.BrokenResourceError, anyio.EndOfStream, anyio.IncompleteRead)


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
        with ExitStack() as stack:
            portal = stack.enter_context(start_blocking_portal())
            serving, self.port = portal.start_task(self._serve)
            stack.callback(serving.cancel)
            self._stop = stack.pop_all().close
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    async def _serve(self, *, task_status: TaskStatus[int]) -> None:
        async with await anyio.create_tcp_listener(local_host="127.0.0.1", local_port=self.port) as listener:
            task_status.started(listener.extra(SocketAttribute.local_port))
            await listener.serve(self._converse)

    async def _converse(self, stream: ByteStream) -> None:
        self.counts["connections"] += 1
        async with stream:
            with suppress(*_GONE, ValueError, anyio.DelimiterNotFound):
                if self._tls:
                    stream = await TLSStream.wrap(stream, ssl_context=self._tls, standard_compatible=False)
                incoming = BufferedByteReceiveStream(stream)
                while await self._answer(await _read_request(incoming), stream):
                    pass

    async def _answer(self, request: Received, stream: ByteStream) -> bool:
        """Whether the connection stays open."""
        if request.path == "/stats":
            await stream.send(http_reply(200, self.counts))
            return True
        self.counts.update(("requests", request.path))
        self.requests.append(request)
        try:
            payload = request.payload
            behaviour = self._player.behaviour_for(payload["state"])
            reply = reply_to(payload, behaviour, request.headers.get("authorization", ""))
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, StopIteration) as error:
            await stream.send(http_reply(400, {"detail": f"Not a System One request that the script fits: {error!r}"}))
            return True
        if behaviour.delay_ms:
            await anyio.sleep(behaviour.delay_ms / 1000)
        match behaviour.fault:
            case "reset":
                return False
            case "hang":
                with suppress(*_GONE):
                    async for _ in stream:
                        pass
                self.counts["abandoned"] += 1
                return False
            case "truncated":
                await stream.send(reply[:-10])
                return False
            case "drip":
                for index in range(len(reply)):
                    await stream.send(reply[index : index + 1])
                    await anyio.sleep(_DRIP_SECONDS)
            case _:
                await stream.send(reply)
        return True


async def _read_request(reader: BufferedByteReceiveStream) -> Received:
    first, *lines = (await reader.receive_until(b"\r\n\r\n", _LONGEST_HEAD)).decode("latin-1").strip().split("\r\n")
    headers = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
    _, path, _ = first.split(" ")
    return Received(path, headers, await reader.receive_exactly(int(headers.get("content-length", 0))))
