"""jev-mcp approve"""

import argparse
from collections.abc import Iterator
from typing import Any

from jev_mcp.cli import exits
from jev_mcp.cli.terminal import say
from jev_mcp.config import places
from jev_mcp.errors import InputError
from jev_mcp.hosts.hooks import always, approvals
from jev_mcp.questions import as_text


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="from the hook's message; without it, list what is waiting")
    parser.add_argument("--always", action="store_true", help="store the narrowest exception, for that call's project")


def run(args: argparse.Namespace) -> int:
    if args.always:
        return _for_good(args.id)
    if args.id:
        record = approvals.grant(args.id)
        say(f"Approved, for one run in the next {approvals.MINUTES} minutes:", *_lines(record))
        say("Tell the agent to try it again.")
        return exits.OK
    waiting = approvals.waiting()
    for name, record in waiting.items():
        say(f"jev-mcp approve {name}", *_lines(record), "")
    if not waiting:
        say("No call is waiting for approval.")
    return exits.OK


def _for_good(name: str | None) -> int:
    if not name:
        raise InputError("--always needs the ID with which the prompt ended.")
    record = always.offered(name)
    approvals.refuse_agents_shell(record["host"])
    if written := always.store_in_settings(record["rules"]):
        say(f"Added to {places.user_file()}:", "", *written.split("\n"), "", "To be asked again, delete that there.")
    else:
        say(f"{places.user_file()} already has that exception.")
    return exits.OK


def _lines(record: dict[str, Any]) -> Iterator[str]:
    call = record["call"]
    yield f"  {call['tool']} by {record['host']}, in {call.get('cwd', 'its folder')!r}"
    yield from (f"  | {line}" for line in as_text(call.get("command") or call.get("arguments", "")).split("\n"))
    yield from (f"  {line}" for line in record["reason"].split("\n"))
