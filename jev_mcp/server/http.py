"""Streamable HTTP and legacy SSE on one port."""

import asyncio
import socket
import sys

import uvicorn
from mcp.server.transport_security import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from jev_mcp import __version__
from jev_mcp.config import places
from jev_mcp.config.backends import is_loopback
from jev_mcp.errors import ConfigError
from jev_mcp.server.access import AccessControl
from jev_mcp.server.app import JevServer
from jev_mcp.server.endpoint import SDK_OPTIONS, Endpoint
from jev_mcp.server.stdio import MAX_MESSAGE_BYTES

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
    endpoint = Endpoint(server)
    routes = [
        Route("/mcp", RequestBodyLimitMiddleware(endpoint, MAX_MESSAGE_BYTES)),
        Route("/health", _health),
        *server.sse_app(**SDK_OPTIONS).routes,
    ]
    app = Router(routes, lifespan=endpoint.lifespan)
    guarded = AccessControl(app, token, lambda: server.judge.settings().server.allowed_hosts)

    async def arrive(scope: Scope, receive: Receive, send: Send) -> None:
        server.judge.note_arrival()
        await asyncio.sleep(0)  # lets the others that came with it arrive first
        await guarded(scope, receive, send)

    return arrive


async def _health(_: Request) -> Response:
    return JSONResponse({"status": "ok", "version": __version__})
