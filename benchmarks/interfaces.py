"""Time each tool and command at its usual size and at ten times that, and then at and past the limits.

The backend is the fake, with no delay. The server is held to 2 GB of memory. Needs Linux.
"""

import asyncio
import itertools
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from peers.wire import Stdio, backend, timed

from jev_mcp.bounds import MAX_COMMAND_CHARS, MAX_TEXT_CHARS

JEV_MCP = [sys.executable, "-m", "jev_mcp"]
QUESTIONS = [{"id": "q", "type": "boolean", "instructions": "Is it urgent?"}]
WORDS = ["build", "cache", "module", "request", "token", "value", "worker", "error", "retry", "user", "config", "key"]
draw, fresh = random.Random(0), itertools.count()


def log_text(size):
    lines = (f"{draw.getrandbits(40):x} {' '.join(draw.choices(WORDS, k=8))}\n" for _ in range(size // 40))
    return "".join(lines)[:size]


def script(size):
    steps = (f"cd pkg{n} && grep -n {draw.choice(WORDS)} src/a{n}.ts | head -5; cd ..\n" for n in range(size // 40))
    return "".join(steps)[:size].rpartition("\n")[0]


def page(controls):
    return "\n".join(f'- link "{draw.choice(WORDS)} {n}" [ref=e{n}]' for n in range(controls))


TOOLS = {  # a title, the usual size, and the call of that size
    "gate_check, characters": (200, lambda size: ("gate_check", {"command": script(size)})),
    "gate_check of a write, characters": (
        5000,
        lambda size: ("gate_check", {"tool": "write", "arguments": {"path": "a.md", "content": log_text(size)}}),
    ),
    "output_check, characters": (5000, lambda size: ("output_check", {"output": log_text(size), "exit_code": 0})),
    "jev_evaluate, characters": (
        2000,
        lambda size: ("jev_evaluate", {"state": log_text(size), "questions": QUESTIONS}),
    ),
    "jev_batch, items": (
        20,
        lambda size: ("jev_batch", {"items": [{"state": log_text(200)} for _ in range(size)], "questions": QUESTIONS}),
    ),
    "route_step, controls": (
        100,
        lambda size: ("route_step", {"goal": f"Open page {next(fresh)}", "snapshot": page(size)}),
    ),
}
EXTREMES = {
    "a command of 1 MB": lambda: ("gate_check", {"command": script(1_000_000) + "\nrm -rf ~"}),
    "a heredoc of 1 MB": lambda: ("gate_check", {"command": f"cat > a.md <<'END'\n{log_text(1_000_000)}\nEND"}),
    "a command past the limit": lambda: ("gate_check", {"command": "a;" * MAX_COMMAND_CHARS}),
    "a command nested 10,000 deep": lambda: ("gate_check", {"command": "$(" * 10_000 + "ls" + ")" * 10_000}),
    "an output of 4 MB": lambda: ("output_check", {"output": log_text(4_000_000)}),
    "an output past the limit": lambda: ("output_check", {"output": "a" * (MAX_TEXT_CHARS + 1)}),
    "a state nested 100 deep": lambda: (
        "jev_evaluate",
        {"state": json.loads("[" * 100 + "]" * 100), "questions": QUESTIONS},
    ),
    "a message of 100 MB": lambda: ("output_check", {"output": "a" * 100_000_000}),
}


def run_ms(*argv):
    began = time.perf_counter()
    subprocess.run([*JEV_MCP, *argv], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - began) * 1000


def calibrate_ms(size):
    name = f"records-{next(fresh)}"
    rows = ({"text": log_text(200), "spam": draw.random() < 0.5} for _ in range(size))
    Path(f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
    command = ("calibrate", "moderation", f"{name}.jsonl", "--state", "text", "--answers", f"{name}.answers")
    return run_ms(*command), run_ms(*command, "--offline")


async def log_ms(server, adding):
    for _ in range(adding):
        await server.call("gate_check", {"command": f"ls {next(fresh)}"})
    return median(run_ms("log") for _ in range(5))


def row(title, size, usual, large):
    print(f"| {title} | {size:,} | {usual:.1f} | {large:.1f} |", flush=True)


async def usual_sizes(server):
    print("| What | Usual size | ms | ms at ten times that |\n|---|---|---|---|")
    row("`log`, records", 2000, await log_ms(server, adding=2000), await log_ms(server, adding=18_000))
    for title, (size, make) in TOOLS.items():
        row(title, size, *[median([await timed(server.call(*make(n))) for _ in range(15)]) for n in (size, 10 * size)])
    usual, large = calibrate_ms(200), calibrate_ms(2000)
    row("`calibrate`, records", 200, usual[0], large[0])
    row("`calibrate --offline`, records", 200, usual[1], large[1])
    row("`check`, characters", 200, *(median(run_ms("check", script(n)) for _ in range(9)) for n in (200, 2000)))
    print(f"| `--help` | | {median(run_ms('--help') for _ in range(9)):.1f} | |")


async def outcome(server, call):
    try:
        result = (await server.call(*call))["structuredContent"]
    except RuntimeError as error:
        return "refused" if "limit" in str(error) else str(error)
    return result.get("verdict") or result["failure_class"]


async def extremes(server):
    print("\n| Input | Outcome | ms | Longest wait of another caller, ms |\n|---|---|---|---|")
    for title, make in EXTREMES.items():
        call, waits = make(), []
        began = time.perf_counter()
        task = asyncio.create_task(outcome(server, call))
        await asyncio.sleep(0)
        while not task.done():
            waits.append(await timed(server.call("gate_check", {"command": "git status"})))
            await asyncio.wait([task], timeout=0.01)
        print(
            f"| {title} | {task.result()} | {(time.perf_counter() - began) * 1000:.0f} | {max(waits):.0f} |", flush=True
        )
    peak = Path(f"/proc/{server.process.pid}/status").read_text("utf-8").partition("VmHWM:")[2].split()[0]
    print(f"\nPeak memory: {int(peak) // 1024} MB")


async def main(home):
    os.chdir(home)
    Path("config.toml").write_text("max_requests_per_minute = 0\nrouter.enabled = true", "utf-8")
    async with backend(0) as url:
        os.environ.clear()
        os.environ.update(HOME=home, JEV_MCP_CONFIG=f"{home}/config.toml", JEV_MCP_BASE_URL=url)
        async with Stdio.started(JEV_MCP, {}) as server:
            resource.prlimit(server.process.pid, resource.RLIMIT_AS, (2 << 30, 2 << 30))
            await usual_sizes(server)
            await extremes(server)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(scratch))
