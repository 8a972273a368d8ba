"""Run examples/nginx.conf over two replicas, and kill and restart each while clients of both eras call. Needs nginx."""

import asyncio
import itertools
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from mcp import Client

from jev_mcp.fake import FakeJev

CONFIG = Path(__file__).resolve().parent.parent / "examples/nginx.conf"
PORTS = (8771, 8772)


async def listening(port):
    for _ in range(200):
        try:
            (await asyncio.open_connection("127.0.0.1", port))[1].close()
            return
        except OSError:
            await asyncio.sleep(0.05)
    raise SystemExit(f"Nothing listens on {port}")


async def main(stack):
    home, fake = stack.enter_context(tempfile.TemporaryDirectory()), stack.enter_context(FakeJev({"delay_ms": 50}))
    Path(home, "config.toml").write_text("max_requests_per_minute = 0", "utf-8")
    environment = {"HOME": home, "JEV_MCP_CONFIG": f"{home}/config.toml", "JEV_MCP_BASE_URL": fake.url}
    outcomes, numbers, done = Counter(), itertools.count(), asyncio.Event()

    async def start(port, *command, **options):
        process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, **options))
        stack.callback(process.terminate)
        await listening(port)
        return process

    def replica(port):
        return start(port, sys.executable, "-m", "jev_mcp", "--transport", "http", "--port", str(port), env=environment)

    async def caller(mode):
        async with Client("http://127.0.0.1:8770/mcp", mode=mode) as client:
            while not done.is_set():
                result = await client.call_tool("gate_check", {"command": f"frobnicate {next(numbers)}"})
                outcomes["error" if result.is_error else result.structured_content["basis"]] += 1

    replicas = [await replica(port) for port in PORTS]
    await start(8770, "nginx", "-p", home, "-c", CONFIG)
    async with asyncio.TaskGroup() as callers:
        for mode in ("auto", "legacy") * 4:
            callers.create_task(caller(mode))
        for port, process in zip(PORTS, replicas, strict=True):
            await asyncio.sleep(2)
            process.kill()
            await asyncio.sleep(1)
            await replica(port)
        await asyncio.sleep(2)
        done.set()
    print(f"Each replica was killed and restarted once. Calls by outcome: {dict(outcomes)}")
    return 0 if outcomes.keys() == {"jev"} else 1


if __name__ == "__main__":
    with ExitStack() as stack:
        sys.exit(asyncio.run(main(stack)))
