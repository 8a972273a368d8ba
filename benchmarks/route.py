"""How long route_step works locally, on a recorded page and on made-up ones. Nothing is sent."""

import gzip
import statistics
import sys
import time
from pathlib import Path

from jev_mcp.checks.route.snapshot import parse_snapshot
from jev_mcp.checks.route.step import start_route
from jev_mcp.checks.setup import load_settings
from jev_mcp.client.codec import encode_request

RECORDED = Path(__file__).parent.parent / "tests/route/snapshots/large.txt.gz"
PARSE_TARGET_MS = 10


def median_ms(work, runs):
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        work()
        times.append((time.perf_counter() - began) * 1000)
    return statistics.median(times)


def links(count):
    return "\n".join(f'- link "Spare part {n}" [ref=e{n}]:\n  - /url: /parts/{n}' for n in range(count))


def report(name, snapshot, settings):
    """Prints a row, and returns the time to parse."""

    def start():
        return start_route("Compare part 399", snapshot, None, None, 0, settings)

    request = start().requests[0]
    offered = sum(len(question.options) - 1 for question in request.questions) - 1
    size = len(encode_request(request, settings.backends[0]))
    parse, whole = median_ms(lambda: parse_snapshot(snapshot), 31), median_ms(start, 9)
    print(f"| {name} | {snapshot.count('[ref='):,} | {offered:,} | {size / 1000:.0f} kB | {parse:.1f} | {whole:.1f} |")
    return parse


def main():
    settings = load_settings(flags={"backend": "typesafe", "router.timeout_seconds": 60}, keyless=True)
    print("| Page | Refs | Offered | Request | Parse, ms | All local work, ms |\n|---|---|---|---|---|---|")
    parse = report("Recorded catalogue", gzip.decompress(RECORDED.read_bytes()).decode(), settings)
    for count in (50, 3000, 15_000):
        report("Made-up links", links(count), settings)
    if parse >= PARSE_TARGET_MS:
        sys.exit(f"Parsing the recorded page took {parse:.1f} ms; the target is under {PARSE_TARGET_MS}.")


if __name__ == "__main__":
    main()
