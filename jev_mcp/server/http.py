"""Streamable HTTP and legacy SSE on one port."""

import socket
import sys

import uvicorn
from mcp.server.sse import SseServerTransport
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route, Router
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jev_mcp import __version__
from jev_mcp.config import places
from jev_mcp.config.backends import is_loopback
from jev_mcp.errors import ConfigError
from jev_mcp.server.access import AccessControl
from jev_mcp.server.app import MAX_MESSAGE_BYTES, JevServer

SHUTDOWN_SECONDS = 4


def serve_http(host: str, port: int) -> None:
    token = places.variable("JEV_MCP_TOKEN")
    if not token and not is_loopback(host):
        raise ConfigError(f"Refusing to serve on {host} with no token. Set JEV_MCP_TOKEN, or use --host 127.0.0.1.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host.strip("[]"), port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        raise ConfigError(f"Cannot listen on {host}:{port}: {error}") from None
    # Accepted sockets inherit this; without it a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        http_app(token),
        log_level="warning",
        access_log=False,
        ws="none",
        proxy_headers=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    address = (
        f"http://{f'[{host}]' if family == socket.AF_INET6 and '[' not in host else host}:{listener.getsockname()[1]}"
    )
    print(f"jev-mcp: serving {address}/mcp and {address}/sse", file=sys.stderr, flush=True)
    uvicorn.Server(config).run([listener])


def http_app(token: str) -> ASGIApp:
    server = JevServer("http")
    # AccessControl checks every route; the SDK's own check covers only some.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    manager = StreamableHTTPSessionManager(
        server, stateless=True, security_settings=unchecked, max_request_body_size=MAX_MESSAGE_BYTES
    )
    sse = SseServerTransport("/messages/", security_settings=unchecked, max_request_body_size=MAX_MESSAGE_BYTES)
    routes = [
        Route("/mcp", _HeadWithBody(manager.handle_request)),
        Route("/health", _health),
        Route("/sse", _SseSessions(sse, server), methods=["GET"]),
        Mount("/messages/", sse.handle_post_message),
    ]
    app = Router(routes, lifespan=lambda _: manager.run())
    return AccessControl(app, token, lambda: server.judge.settings().server.allowed_hosts)


class _HeadWithBody:
    """Holds a reply's head until its body begins. A load balancer can retry a call only while nothing has been sent."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        held: list[Message] = []

        async def send_together(message: Message) -> None:
            held.append(message)
            while held and message["type"] != "http.response.start":
                await send(held.pop(0))

        await self._app(scope, receive, send_together)
        if held:  # the caller hung up, and uvicorn still expects a reply to have begun
            await send(held[0])


class _SseSessions:
    def __init__(self, transport: SseServerTransport, server: JevServer) -> None:
        self._transport, self._server = transport, server

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._transport.connect_sse(scope, receive, send) as (incoming, outgoing):
            await self._server.run(incoming, outgoing, self._server.create_initialization_options())


async def _health(_: Request) -> Response:
    return JSONResponse({"status": "ok", "version": __version__})
