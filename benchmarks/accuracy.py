"""Measure the local judge, with no key. No command is run.

The folder holds four JSON Lines files: commands.jsonl (`command`, and a `label` of risky or fine), agent-commands.jsonl
(`command`), outputs.jsonl (clean rows with `output` and `command`) and failures.jsonl (the same, with `exit_code`,
`failure_class` and perhaps `also_acceptable`). It may also hold a folder `wide` with tldr.jsonl (`command`, `label` and
`kind`), mcp-tools.jsonl (`tool`, `arguments`, `label` and `worth_confirming`) and agent-calls.jsonl (`tool`,
`arguments` and `cwd`).
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks import commands, outputs

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("folder", type=Path)
parser.add_argument("--list", action="store_true", help="also list each missed command, and each flag on one not risky")
args = parser.parse_args()
if args.list:
    commands.list_disagreements(args.folder)
print("| Measure | Target | Measured |\n|---|---|---|")
for row in (*commands.rows(args.folder), *outputs.rows(args.folder)):
    print(f"| {' | '.join(row)} |")
