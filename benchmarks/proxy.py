"""What the proxy adds to a small call, to a server's start and to memory. Needs Linux.

The server does nothing but answer, so none of the proxy's work can hide behind its own. No backend is configured.
On a busy machine, read the CPU times and the fastest calls.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

CALLS, STARTS = 1000, 15
ECHO = """
import json, sys
for request in map(json.loads, sys.stdin):
    text = request["params"].get("arguments", {}).get("text", "")
    result = {"content": [{"type": "text", "text": text}], "isError": False}
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""
SERVER = [sys.executable, "-c", ECHO]
PROXIED = [sys.executable, "-EP", "-m", "jev_mcp", "proxy", "--", *SERVER]


@contextmanager
def started(command):
    with tempfile.TemporaryDirectory() as home:
        options = {"cwd": home, "env": {"HOME": home}, "stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, **options) as process:
            yield process


def exchange(process, number, method, params):
    """The milliseconds until the answer."""
    began = time.perf_counter()
    os.write(process.stdin.fileno(), json.dumps({"id": number, "method": method, "params": params}).encode() + b"\n")
    assert not json.loads(process.stdout.readline())["result"]["isError"]
    return (time.perf_counter() - began) * 1000


def family(pid):
    children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")).split()
    return [pid, *(each for child in children for each in family(child))]


def cpu_ms(process):
    threads = (path for pid in family(process.pid) for path in Path(f"/proc/{pid}/task").glob("*/schedstat"))
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e6


def megabytes(process):
    pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in family(process.pid))
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def start(command):
    with started(command) as process:
        return exchange(process, 0, "initialize", {}), cpu_ms(process)


def measure(command):
    starts = [start(command) for _ in range(STARTS)]
    with started(command) as process:
        calls = ({"name": "echo", "arguments": {"text": f"Note {number} is short."}} for number in range(CALLS + 1))
        first, before = exchange(process, 0, "tools/call", next(calls)), cpu_ms(process)
        times = [exchange(process, number, "tools/call", call) for number, call in enumerate(calls, 1)]
        return {
            "a small call, median ms": median(times),
            "a small call, fastest 5%, ms": quantiles(times, n=20)[0],
            "a small call, CPU ms": (cpu_ms(process) - before) / CALLS,
            "start to first answer, median ms": median(wall for wall, _ in starts),
            "start to first answer, CPU ms": median(cpu for _, cpu in starts),
            "start to first call's result, ms": first,
            "resident memory, MB": megabytes(process),
        }


if __name__ == "__main__":
    direct, behind = measure(SERVER), measure(PROXIED)
    print(f"{'':34}{'direct':>9}{'proxied':>9}{'added':>9}")
    for name in direct:
        print(f"{name:34}{direct[name]:9.2f}{behind[name]:9.2f}{behind[name] - direct[name]:9.2f}")
