"""Memory and rate of `jev-mcp batch --out` against the fake, with the request cap lifted. POSIX only.

Usage: python benchmarks/batch.py [--records 100000] [--concurrency 16] [--delay-ms 100]

Fails unless the run stays under 200 MB and reaches 90% of the rate that the concurrency allows, start-up included.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from jev_mcp.fake import FakeJev

MOST_MEGABYTES = 200
LEAST_SHARE = 0.9


def run_batch(home: Path, url: str, concurrency: int) -> tuple[float, float, float]:
    """Seconds, seconds of CPU, and peak megabytes."""
    environment = {"HOME": str(home), "JEV_MCP_CONFIG": str(home / "config.toml"), "JEV_MCP_BASE_URL": url}
    command = [sys.executable, "-m", "jev_mcp", "batch", "in.jsonl", "--state", "text", "--policy", "moderation"]
    began = time.perf_counter()
    process = subprocess.Popen([*command, "--out", "out.jsonl", "-j", str(concurrency)], cwd=home, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"The batch exited with {process.returncode}.")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, peak


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--concurrency", type=int, default=16)
    parser.add_argument("--delay-ms", type=float, default=100)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, FakeJev({"delay_ms": args.delay_ms}) as fake:
        home = Path(folder)
        (home / "config.toml").write_text("max_requests_per_minute = 0", "utf-8")
        with open(home / "in.jsonl", "w", encoding="utf-8") as file:
            for number in range(args.records):
                text = f"Ticket {number}: the export has been stuck since Monday, and nobody has answered. " * 3
                print(json.dumps({"id": f"t{number}", "text": text}), file=file)
        seconds, cpu, peak = run_batch(home, fake.url, args.concurrency)
        resume_seconds, _, resume_peak = run_batch(home, fake.url, args.concurrency)
        with open(home / "out.jsonl", encoding="utf-8") as file:
            in_order = [json.loads(line)["id"] for line in file] == [f"t{number}" for number in range(args.records)]
    rate = args.records / seconds
    share = rate * args.delay_ms / 1000 / args.concurrency
    print(f"{args.records:,} records, {args.concurrency} at once, {args.delay_ms:g} ms each")
    print(f"run:    {rate:.0f} a second, {share:.1%} of the most; {cpu / args.records * 1000:.2f} ms of CPU each")
    print(f"memory: {peak:.0f} MB; {resume_peak:.0f} MB to resume the finished run, in {resume_seconds:.1f} s")
    print(f"sent:   {fake.counts['requests']:,} requests in both; rows {'in' if in_order else 'OUT OF'} order")
    sound = in_order and fake.counts["requests"] == args.records
    return 0 if sound and max(peak, resume_peak) < MOST_MEGABYTES and share >= LEAST_SHARE else 1


if __name__ == "__main__":
    sys.exit(main())
