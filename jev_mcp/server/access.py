"""Who may reach the HTTP server: Host, Origin and the bearer token, on every route."""

import hmac
import re
from collections.abc import Callable

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from jev_mcp.config.backends import is_loopback

_AUTHORITY = re.compile(r"(\[[\d:a-f]+\]|[\w.-]+)(?::\d+)?")


class AccessControl:
    def __init__(self, app: ASGIApp, token: str, allowed_hosts: Callable[[], tuple[str, ...]]) -> None:
        self._app = app
        self._token = token.encode()
        self._allowed_hosts = allowed_hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        hosts = headers.getlist("host")
        if len(hosts) != 1 or not self._is_ours(hosts[0], scope):
            return PlainTextResponse("This Host is not allowed. List it in server.allowed_hosts.", 421)
        if not all(self._is_ours(origin.partition("://")[2], scope) for origin in headers.getlist("origin")):
            return PlainTextResponse("This Origin is not allowed. List its host in server.allowed_hosts.", 403)
        if self._token and scope["path"] != "/health":
            scheme, _, offered = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(offered.strip().encode("latin-1"), self._token):
                return PlainTextResponse("Send JEV_MCP_TOKEN as a bearer token.", 401, {"WWW-Authenticate": "Bearer"})
        return None

    def _is_ours(self, authority: str, scope: Scope) -> bool:
        """Loopback, the very address that the request came in on, or a name that the user has listed."""
        match = _AUTHORITY.fullmatch(authority.lower())
        if match is None:
            return False
        if is_loopback(match[1]) or match[1].strip("[]") == (scope.get("server") or ("",))[0]:
            return True
        return any(name.lower().removesuffix(":*") in (match[0], match[1]) for name in self._allowed_hosts())
