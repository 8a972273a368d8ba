"""Playwright MCP on a local Chromium, and a folder served on localhost."""

import json
import os
import shutil
import sys
import tempfile
import threading
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from mcp import Client, StdioServerParameters

PACKAGE = "@playwright/mcp@0.0.88"
LOCAL_ONLY = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serve(folder):
    """Yields the site's address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@asynccontextmanager
async def playwright():
    """Yields an MCP client. PLAYWRIGHT_MCP and CHROMIUM name the programs, where they are not on PATH."""
    chromium = program("CHROMIUM", "chromium", "chromium-browser", "google-chrome")
    installed = program("PLAYWRIGHT_MCP", "playwright-mcp")
    command = [installed] if installed else [shutil.which("npx"), "--yes", PACKAGE]
    if not chromium:
        sys.exit("Chromium is not on PATH. Install it, or set CHROMIUM to its path.")
    if not command[0]:
        sys.exit("npx is not on PATH. Install Node.js, or set PLAYWRIGHT_MCP to the path of playwright-mcp.")
    launch = {"executablePath": chromium, "args": LOCAL_ONLY, "headless": True}
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")  # as root, Chromium does not start with its sandbox
    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "config.json")
        config.write_text(json.dumps({"browser": {"browserName": "chromium", "launchOptions": launch}}), "utf-8")
        arguments = [*command[1:], "--isolated", "--config", str(config), "--output-dir", scratch]
        async with Client(StdioServerParameters(command=command[0], args=arguments, env=dict(os.environ))) as client:
            yield client


def program(variable, *names):
    return os.environ.get(variable) or next(filter(None, map(shutil.which, names)), None)
