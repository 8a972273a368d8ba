"""Connections that stay open through an agent's pauses."""

import asyncio
import socket
import ssl
import urllib.request
from functools import cached_property
from typing import NamedTuple

import httpx

from jev_mcp import __version__
from jev_mcp.config.backends import is_loopback
from jev_mcp.config.settings import Backend
from jev_mcp.errors import BackendError

USER_AGENT = f"jev-mcp/{__version__}"
MAX_CONNECTIONS = 128
MAX_REPLY_BYTES = 4 << 20

_ONE_CONNECTION = httpx.Limits(max_connections=1, keepalive_expiry=900)
# Probes keep a router from forgetting an idle connection, and expose one that it forgot.
_PROBES = [(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)] + [
    (socket.IPPROTO_TCP, getattr(socket, name), value)
    for name, value in {"TCP_KEEPIDLE": 30, "TCP_KEEPALIVE": 30, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3}.items()
    if hasattr(socket, name)
]


class Response(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes


class Connections:
    """A stack of one-connection transports to a backend. httpx's own pool rescans every connection on each request."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._idle: list[httpx.AsyncHTTPTransport] = []
        self._slots = asyncio.Semaphore(MAX_CONNECTIONS)
        self._headers = {"User-Agent": USER_AGENT, "Content-Type": "application/json", "Accept": "application/json"}
        if backend.key:
            self._headers["Authorization"] = f"Bearer {backend.key}"

    async def post(self, body: bytes) -> Response:
        async with self._slots:
            try:
                return await self._post(body)
            except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, ImportError) as error:
                cause = str(error) or type(error).__name__
                raise BackendError("transport", f"cannot reach {self._backend.url}: {cause}") from None

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    async def _post(self, body: bytes) -> Response:
        request = httpx.Request("POST", self._url, headers=self._headers, content=body)
        reused = bool(self._idle)
        transport = self._idle.pop() if reused else self._transport()
        try:
            try:
                response = await transport.handle_async_request(request)
            except (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError):
                if not reused:
                    raise
                response = await transport.handle_async_request(request)  # it had gone stale; this reconnects
            whole = Response(response.status_code, response.headers, await _bounded_body(response))
        except BaseException:
            await transport.aclose()
            raise
        self._idle.append(transport)
        return whole

    def _transport(self) -> httpx.AsyncHTTPTransport:
        return httpx.AsyncHTTPTransport(self._tls, limits=_ONE_CONNECTION, proxy=self._proxy, socket_options=_PROBES)

    @cached_property
    def _url(self) -> httpx.URL:
        return httpx.URL(self._backend.url)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        # Loading the certificate store takes tens of milliseconds, so plain http goes without.
        return httpx.create_ssl_context() if self._url.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

    @cached_property
    def _proxy(self) -> str | None:
        url = self._url
        # A proxy would read a plain request, key and all, that was meant to stay on this machine.
        if (url.scheme == "http" and is_loopback(url.host)) or urllib.request.proxy_bypass(url.netloc.decode()):
            return None
        proxies = urllib.request.getproxies()
        proxy = proxies.get(url.scheme) or proxies.get("all")
        return f"http://{proxy}" if proxy and "://" not in proxy else proxy


async def _bounded_body(response: httpx.Response) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            raise BackendError("response", f"the reply is larger than {MAX_REPLY_BYTES >> 20} MiB.")
    return bytes(body)
