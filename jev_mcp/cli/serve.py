"""jev-mcp serve"""

import argparse
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from jev_mcp.checks.setup import load_settings
from jev_mcp.cli import exits
from jev_mcp.cli.terminal import complain
from jev_mcp.errors import InputError


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--transport",
        choices=["stdio", "http", "sse"],
        default="stdio",
        help="http and sse both serve /mcp, /sse and /health",
    )
    parser.add_argument("--host", help="default 127.0.0.1; beyond loopback, JEV_MCP_TOKEN must be set")
    parser.add_argument("--port", type=int, help="default 8765; 0 takes a free one")


def run(args: argparse.Namespace) -> int:
    if args.transport == "stdio" and (args.host or args.port is not None):
        raise InputError("--host and --port need --transport http.")
    complain(*load_settings("stdio" if args.transport == "stdio" else "http").problems)
    if args.transport != "stdio":
        with _lasting_objects():
            from jev_mcp.server.http import serve_http
        serve_http(args.host or "127.0.0.1", 8765 if args.port is None else args.port)
        return exits.OK
    with _lasting_objects():
        import anyio

        from jev_mcp.handover.server import answering_hooks
        from jev_mcp.server.app import JevServer
        from jev_mcp.server.stdio import serve_stdio
    if sys.stdin.isatty():
        complain("Serving MCP on stdio, for a host to talk to. Ctrl-D stops it; `jev-mcp --help` lists the commands.")

    async def serve() -> None:
        async with answering_hooks():
            await serve_stdio(JevServer("stdio"))

    anyio.run(serve)
    return exits.OK


@contextmanager
def _lasting_objects() -> Iterator[None]:
    """Importing the SDK makes much that is never garbage; start-up is quicker when the collector skips it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
