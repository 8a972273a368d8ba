"""Connections that stay open through an agent's pauses."""

import os
import socket
import ssl
import sys
import urllib.request
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import anyio
import httpx
import socksio
import truststore

from jev_mcp import __version__
from jev_mcp.config.backends import is_loopback
from jev_mcp.config.settings import Backend
from jev_mcp.errors import BackendError

MAX_CONNECTIONS = 128
MAX_REPLY_BYTES = 4 << 20
IDLE_SECONDS = 900

_HEADERS = {"User-Agent": f"jev-mcp/{__version__}", "Content-Type": "application/json", "Accept-Encoding": "identity"}
_BROKEN = (httpx.TransportError, socksio.ProtocolError, OSError)
_MISCONFIGURED = (httpx.InvalidURL, ValueError)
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
    """A stack of httpx clients with one connection each, since one client rescans its whole pool on each request."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._headers = _HEADERS | ({"Authorization": f"Bearer {backend.key}"} if backend.key else {})
        self._idle: list[httpx.AsyncClient] = []
        self._slots = anyio.Semaphore(MAX_CONNECTIONS, fast_acquire=True)

    async def post(self, body: bytes) -> Response:
        async with self._slots:
            try:
                if self._idle:
                    with suppress(*_BROKEN):  # that a connection has gone stale may show only once it is used
                        return await self._exchange(self._idle.pop(), body)
                return await self._exchange(self._new_client(), body)
            except (*_BROKEN, *_MISCONFIGURED) as error:
                cause = str(error).rstrip(".") or "the connection was dropped"
                raise BackendError("transport", f"cannot reach {self._backend.url}: {cause}.") from None

    async def aclose(self) -> None:
        while self._idle:
            await _close(self._idle.pop())

    async def _exchange(self, client: httpx.AsyncClient, body: bytes) -> Response:
        received, opened = bytearray(), []

        async def trace(event: str, details: dict[str, Any]) -> None:
            if event.endswith(".connect_tcp.complete"):
                opened.append(details["return_value"])
                _keep_alive(opened[-1].get_extra_info("socket"))

        try:
            async with client.stream("POST", self._url, content=body, extensions={"trace": trace}) as response:
                async for chunk in response.aiter_raw():
                    received += chunk
                    if len(received) > MAX_REPLY_BYTES:
                        raise BackendError("response", f"the reply is larger than {MAX_REPLY_BYTES >> 20} MiB.")
        except BaseException:
            await _close(client, *opened)  # httpx leaves a socket open when a handshake is cut short
            raise
        self._idle.append(client)
        return Response(response.status_code, response.headers, bytes(received))

    def _new_client(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(
            headers=self._headers,
            verify=self._tls,
            timeout=None,  # the caller has one deadline for all of it
            limits=httpx.Limits(keepalive_expiry=IDLE_SECONDS),
            proxy=self._proxy,
            trust_env=False,  # httpx fails on entries that are common in NO_PROXY, such as [::1]
        )

    @cached_property
    def _url(self) -> httpx.URL:
        return httpx.URL(self._backend.url)

    @cached_property
    def _proxy(self) -> str | None:
        url, proxies = self._url, urllib.request.getproxies()
        # A proxy would read a plain request, key and all, that was meant to stay on this machine.
        if (url.scheme == "http" and is_loopback(url.host)) or urllib.request.proxy_bypass(url.netloc.decode()):
            return None
        address = proxies.get(url.scheme) or proxies.get("all")
        return f"http://{address}" if address and "://" not in address else address

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        """The system's trust store, unless the user has named another."""
        if self._url.scheme == "https":
            if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
                return httpx.create_ssl_context()
            # There truststore reads this file again for each connection, and a burst of them runs out of time.
            if sys.platform == "linux" and ssl.get_default_verify_paths().cafile:
                return ssl.create_default_context()
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _keep_alive(connection: socket.socket) -> None:
    """Not through httpx's `socket_options`, with which an option that the system refuses fails the request."""
    for option in _PROBES:
        with suppress(OSError):
            connection.setsockopt(*option)


async def _close(*resources: Any) -> None:
    with anyio.CancelScope(shield=True):
        for resource in resources:
            await resource.aclose()
