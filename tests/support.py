import json
import os
import random
import re
import string
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import anyio
from mcp import Client, StdioServerParameters

from jev_mcp.server.app import JevServer

ROOT = Path(__file__).parent.parent
JEV_MCP = [sys.executable, "-m", "jev_mcp"]
KEY = "made-up-" + "k3y" * 6
UNKNOWN_COMMAND = "frobnicate --all"  # neither flagged nor proved harmless, so it goes to Jev
BOOLEAN = [{"id": "urgent", "type": "boolean", "instructions": "Is it urgent?"}]


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def token(seed=0):
    """A made-up credential in a format that the scanner knows."""
    return "ghp_" + "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=36))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")
    return path


def connect(via="stdio", **options):
    """A real MCP client on a server in this process."""
    return Client(JevServer(via), **options)


def connect_stdio(**options):
    """A real MCP client on a server process."""
    return Client(StdioServerParameters(command=JEV_MCP[0], args=JEV_MCP[1:], env=dict(os.environ)), **options)


async def call(client, tool_name, /, **arguments):
    result = await client.call_tool(tool_name, arguments)
    assert not result.is_error, result.content[0].text
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


async def error_of(client, tool_name, /, **arguments):
    result = await client.call_tool(tool_name, arguments)
    assert result.is_error, result.structured_content
    return result.content[0].text


async def once(tool_name, /, **arguments):
    """One call on a fresh server."""
    async with connect() as client:
        return await call(client, tool_name, **arguments)


async def read(client, uri):
    return json.loads((await client.read_resource(uri)).contents[0].text)


async def until(condition):
    with anyio.fail_after(60):
        while not condition():
            await anyio.sleep(0.005)


def sent(fake):
    """Every request body that the fake has received, as one text."""
    return "\n".join(request.body.decode() for request in fake.requests)


@contextmanager
def http_server(*flags, **environment):
    """A server process on a free port. Yields its address and the process."""
    command = [*JEV_MCP, "serve", "--transport", "http", "--port", "0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | environment) as process:
        try:
            yield re.search(r"(http://\S+)/mcp", process.stderr.readline())[1], process
        finally:
            process.kill()
