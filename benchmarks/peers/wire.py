"""Bare JSON-RPC and HTTP clients, so that the client's own cost stays out of the figures."""

import asyncio
import itertools
import json
import re
import subprocess
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path

JEV_MS = 126
LEGACY = "2025-06-18"
MODERN = "2026-07-28"
CLIENT = {"name": "benchmark", "version": "1"}
MODERN_META = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": CLIENT,
}


@asynccontextmanager
async def running(argv, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL} | options
    process = await asyncio.create_subprocess_exec(*argv, limit=1 << 26, **pipes)
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


@asynccontextmanager
async def backend(delay_ms):
    """The fake, in a process of its own. Yields its address."""
    async with running([sys.executable, "-m", "jev_mcp", "fake", "--delay-ms", str(delay_ms)]) as process:
        yield (await process.stdout.readline()).decode().strip()


async def timed(awaitable):
    began = time.perf_counter()
    await awaitable
    return (time.perf_counter() - began) * 1000


def checked(reply):
    if "error" in reply or reply["result"].get("isError"):
        raise RuntimeError(str(reply)[:500])
    return reply["result"]


class Stdio:
    def __init__(self, process):
        self.process = process
        self._waiting = {}
        self._ids = itertools.count(1)

    @classmethod
    @asynccontextmanager
    async def started(cls, argv, options):
        async with running(argv, **options) as process:
            server = cls(process)
            reading = asyncio.create_task(server._read())
            await server.request("initialize", {"protocolVersion": LEGACY, "capabilities": {}, "clientInfo": CLIENT})
            server._send({"method": "notifications/initialized"})
            await server.request("tools/list", {})
            yield server
            reading.cancel()

    async def request(self, method, params):
        number = next(self._ids)
        self._waiting[number] = future = asyncio.get_running_loop().create_future()
        self._send({"id": number, "method": method, "params": params})
        return checked(await future)

    async def call(self, name, arguments):
        return await self.request("tools/call", {"name": name, "arguments": arguments})

    def megabytes(self):
        return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{self.process.pid}/status").read_text("utf-8"))[1]) / 1024

    def _send(self, message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")

    async def _read(self):
        async for line in self.process.stdout:
            reply = json.loads(line)
            if future := self._waiting.pop(reply.get("id"), None):
                future.set_result(reply)
        for future in self._waiting.values():
            future.set_exception(RuntimeError("the server exited"))


class Http:
    """One keep-alive connection."""

    def __init__(self, url, era=MODERN):
        self._authority, self._era, self._streams = url.removeprefix("http://"), era, None

    async def post(self, path, document, headers=()):
        self._streams = self._streams or await asyncio.open_connection(*self._authority.split(":"))
        reader, writer = self._streams
        body = json.dumps(document).encode()
        lines = [f"POST {path} HTTP/1.1", f"Host: {self._authority}", "Content-Type: application/json", *headers]
        writer.write("\r\n".join([*lines, f"Content-Length: {len(body)}", "", ""]).encode() + body)
        if length := re.search(rb"(?i)content-length: (\d+)", await reader.readuntil(b"\r\n\r\n")):
            return json.loads(await reader.readexactly(int(length[1])))
        return json.loads(re.findall(rb"data: (.*)", await reader.readuntil(b"\r\n0\r\n\r\n"))[-1])

    async def call(self, name, arguments):
        params = {"name": name, "arguments": arguments} | ({"_meta": MODERN_META} if self._era == MODERN else {})
        headers = ["Accept: application/json, text/event-stream", f"MCP-Protocol-Version: {self._era}"]
        headers += ["Mcp-Method: tools/call", f"Mcp-Name: {name}"]
        return checked(
            await self.post("/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}, headers)
        )

    def close(self):
        self._streams[1].close()
