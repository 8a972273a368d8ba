"""Sockets for httpcore, straight on asyncio. Its own yield to the event loop a dozen times in each request."""

import asyncio
import socket
import ssl
from contextlib import suppress
from typing import Any, Self, cast

import httpcore

from jev_mcp.config.backends import is_loopback

# Probes keep a router from forgetting an idle connection, and expose one that it forgot.
_PROBES = [(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)] + [
    (socket.IPPROTO_TCP, getattr(socket, name), value)
    for name, value in {"TCP_KEEPIDLE": 30, "TCP_KEEPALIVE": 30, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3}.items()
    if hasattr(socket, name)
]
_MOST_UNREAD_CHUNKS = 256


class Sockets(httpcore.AsyncNetworkBackend):
    """Timeouts are left to the caller's one deadline."""

    async def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.AsyncNetworkStream:
        loop = asyncio.get_running_loop()
        # Racing IPv6 with IPv4 is an option of the standard loop only, and a caller may bring another.
        races = isinstance(loop, asyncio.BaseEventLoop) and not is_loopback(host)
        options: dict[str, Any] = {"happy_eyeballs_delay": 0.25} if races else {}
        transport, stream = await loop.create_connection(_Stream, host, port, **options)
        for option in _PROBES:
            with suppress(OSError):  # a system may know an option's name and still refuse it
                transport.get_extra_info("socket").setsockopt(*option)
        return stream


class _Stream(asyncio.Protocol, httpcore.AsyncNetworkStream):
    def __init__(self) -> None:
        self._unread: asyncio.Queue[bytes] = asyncio.Queue()
        self._unsent: list[bytes] = []

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._unread.put_nowait(data)
        if self._unread.qsize() > _MOST_UNREAD_CHUNKS:  # a server that talks on while nobody listens
            self._transport.abort()

    def connection_lost(self, _: Exception | None) -> None:
        self._unread.put_nowait(b"")

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        """Held until the reply is awaited, so that a request's head and body share a packet."""
        self._unsent.append(buffer)

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        if self._unsent and not self._transport.is_closing():
            self._transport.write(b"".join(self._unsent))
        self._unsent.clear()
        return await self._unread.get()

    async def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> Self:
        if self._transport.is_closing():
            raise ConnectionError("the connection was closed before the TLS handshake")
        loop = asyncio.get_running_loop()
        secured = await loop.start_tls(self._transport, self, ssl_context, server_hostname=server_hostname)
        if secured is None or not self._unread.empty():  # what came before the handshake must not pass for a reply
            self._transport.abort()
            raise ConnectionError("the TLS handshake was interrupted")
        self._transport = secured
        return self

    async def aclose(self) -> None:
        self._transport.abort()

    def get_extra_info(self, info: str) -> Any:
        return not self._unread.empty() if info == "is_readable" else self._transport.get_extra_info(info)
