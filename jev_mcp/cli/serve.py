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
    sys.setswitchinterval(0.0005)  # how long a thread that is reading a huge input can keep other callers waiting
    if args.transport != "stdio":
        with _lasting_objects():
            from jev_mcp.server.http import serve_http
        serve_http(args.host or "127.0.0.1", 8765 if args.port is None else args.port)
        return exits.OK
    with _lasting_objects():
        from jev_mcp.server.app import JevServer
    if sys.stdin.isatty():
        complain("Serving MCP on stdio, for a host to talk to. Ctrl-D stops it; `jev-mcp --help` lists the commands.")
    JevServer("stdio").run()
    return exits.OK


@contextmanager
def _lasting_objects() -> Iterator[None]:
    """Importing the SDK makes much that is never garbage; the collector is kept from going over it, now and later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(20_000)  # calls in flight would set it off many times a second
        gc.enable()
