"""/mcp, which keeps no state between requests."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import anyio
from mcp.server import MCPServer
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import Message, Receive, Scope, Send

from jev_mcp.server.stdio import MAX_MESSAGE_BYTES

# AccessControl checks every route; the SDK's own check covers only some.
SDK_OPTIONS: dict[str, Any] = {
    "max_request_body_size": MAX_MESSAGE_BYTES,
    "transport_security": TransportSecuritySettings(enable_dns_rebinding_protection=False),
}


class Endpoint:
    """Answers in plain JSON, which is quicker and which a proxy can retry, and streams only a batch's progress.

    It needs the body in one message, as RequestBodyLimitMiddleware gives it.
    """

    def __init__(self, server: MCPServer[None]) -> None:
        self._plain = _manager(server, json_response=True)
        self._streaming = _manager(server, json_response=False)

    @asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[None]:
        async with self._plain.run(), self._streaming.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        unread = [await receive()]
        body = unread[0].get("body", b"")
        manager = self._streaming if b'"jev_batch"' in body and b'"progressToken"' in body else self._plain
        hung_up = asyncio.ensure_future(receive())

        async def replay() -> Message:
            return unread.pop() if unread else await asyncio.shield(hung_up)

        # With no session for a cancellation to name, hanging up is how a caller cancels.
        with anyio.CancelScope() as call:
            hung_up.add_done_callback(lambda _: call.cancel())
            try:
                await manager.handle_request(scope, replay, send)
            finally:
                hung_up.cancel()


def _manager(server: MCPServer[None], *, json_response: bool) -> StreamableHTTPSessionManager:
    server.streamable_http_app(stateless_http=True, json_response=json_response, **SDK_OPTIONS)
    return server.session_manager
