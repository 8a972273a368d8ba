"""Connections that stay open through an agent's pauses."""

import asyncio
import ssl
import urllib.request
from functools import cached_property
from typing import NamedTuple

import httpcore
import httpx
import socksio

from jev_mcp import __version__
from jev_mcp.client.sockets import Sockets
from jev_mcp.config.backends import is_loopback
from jev_mcp.config.settings import Backend
from jev_mcp.errors import BackendError

MAX_CONNECTIONS = 128
MAX_REPLY_BYTES = 4 << 20
IDLE_SECONDS = 900

_HEADERS = {"User-Agent": f"jev-mcp/{__version__}", "Content-Type": "application/json", "Accept-Encoding": "identity"}
_BROKEN = (httpcore.ProtocolError, httpcore.NetworkError, httpcore.ProxyError, socksio.ProtocolError, OSError)
_MISCONFIGURED = (httpx.InvalidURL, httpcore.UnsupportedProtocol, ValueError, RuntimeError)


class Response(NamedTuple):
    status: int
    raw_headers: list[tuple[bytes, bytes]]
    body: bytes

    @property
    def headers(self) -> httpx.Headers:
        return httpx.Headers(self.raw_headers)


class Connections:
    """A stack of connections to one backend, below httpx's client, whose pool rescans them all on each request."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._idle: list[httpcore.AsyncConnectionInterface] = []
        self._slots = asyncio.Semaphore(MAX_CONNECTIONS)

    async def post(self, body: bytes) -> Response:
        async with self._slots:
            try:
                if self._idle and (response := await self._reuse(self._idle.pop(), body)):
                    return response
                return await self._exchange(self._factory.create_connection(self._target.url.origin), body)
            except (*_BROKEN, *_MISCONFIGURED) as error:
                cause = str(error) or type(error).__name__
                raise BackendError("transport", f"cannot reach {self._backend.url}: {cause}") from None

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    async def _reuse(self, connection: httpcore.AsyncConnectionInterface, body: bytes) -> Response | None:
        """None if the connection has gone stale, which may show only once it is used."""
        try:
            if not connection.has_expired():
                return await self._exchange(connection, body)
        except _BROKEN:
            pass
        await connection.aclose()
        return None

    async def _exchange(self, connection: httpcore.AsyncConnectionInterface, body: bytes) -> Response:
        headers = [*self._target.headers, (b"Content-Length", b"%d" % len(body))]
        received = bytearray()
        try:
            request = httpcore.Request(b"POST", self._target.url, headers=headers, content=body)
            response = await connection.handle_async_request(request)
            async for chunk in response.aiter_stream():
                received += chunk
                if len(received) > MAX_REPLY_BYTES:
                    raise BackendError("response", f"the reply is larger than {MAX_REPLY_BYTES >> 20} MiB.")
            await response.aclose()
        except BaseException:
            await connection.aclose()
            raise
        if connection.is_idle() and not connection.is_closed():
            self._idle.append(connection)
        return Response(response.status, response.headers, bytes(received))

    @cached_property
    def _target(self) -> httpcore.Request:
        url, key = httpx.URL(self._backend.url), self._backend.key
        headers = {"Host": url.netloc.decode()} | _HEADERS | ({"Authorization": f"Bearer {key}"} if key else {})
        return httpcore.Request("POST", str(url), headers=list(headers.items()))

    @cached_property
    def _factory(self) -> httpcore.AsyncConnectionPool:
        url = httpx.URL(self._backend.url)
        # Loading the certificate store takes tens of milliseconds, so plain http goes without.
        tls = httpx.create_ssl_context() if url.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        return httpcore.AsyncConnectionPool(
            tls, _proxy_for(url), keepalive_expiry=IDLE_SECONDS, network_backend=Sockets()
        )


def _proxy_for(url: httpx.URL) -> httpcore.Proxy | None:
    # A proxy would read a plain request, key and all, that was meant to stay on this machine.
    if (url.scheme == "http" and is_loopback(url.host)) or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    proxies = urllib.request.getproxies()
    if not (address := proxies.get(url.scheme) or proxies.get("all")):
        return None
    proxy = httpx.Proxy(address if "://" in address else f"http://{address}")
    return httpcore.Proxy(str(proxy.url), auth=proxy.raw_auth)
