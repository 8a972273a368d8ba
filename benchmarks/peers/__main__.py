"""Measure jev-mcp beside its peers, against one loopback backend. Needs Linux, Python 3.12+, Node, unshare and ip."""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from contenders import JUDGETAP, OURS, PEERS, ROOT, SAFETY_NET, SHELLFIRM, Arena
from measures import MEASURES


def show(title, figures):
    print(f"\n{title}")
    for name, figure in figures.items():
        ratio = f"  {figure / figures['ours']:5.2f}x ours" if "ours" in figures and name != "ours" else ""
        print(f"  {name:26}{figure:9.{0 if isinstance(figure, int) else 2}f}{ratio}", flush=True)


async def measure(args):
    rows = (args.data / "agent-commands.jsonl").read_bytes().splitlines()[: args.rows]
    commands = [json.loads(row)["command"] for row in rows]
    for name in args.only:
        async for title, figures in MEASURES[name](Arena(args.venvs, args.glibc), commands):
            show(title, figures)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="a folder with agent-commands.jsonl; its commands are judged, never run")
parser.add_argument(
    "--venvs", type=lambda text: Path(text).resolve(), default=ROOT / ".peers", help="where to install the contenders"
)
parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
parser.add_argument("--rows", type=int, help="replay only this many commands")
parser.add_argument("--glibc", help="a folder with glibc 2.39, for shellfirm, if the system has an older one")
parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
args = parser.parse_args()

if args.isolated:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    asyncio.run(measure(args))
else:
    for contender in (OURS, *PEERS, JUDGETAP, SHELLFIRM, SAFETY_NET):
        Arena(args.venvs).install(contender)
    # Every peer calls its vendor unless told otherwise, so all run where there is only loopback.
    with tempfile.TemporaryDirectory() as scratch:
        command = ["unshare", "--map-root-user", "--net", sys.executable, *sys.argv, "--isolated"]
        sys.exit(subprocess.run(command, env=os.environ | {"TMPDIR": scratch}).returncode)
