"""jev-mcp log"""

import argparse
import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any, get_args

from jev_mcp import journal
from jev_mcp.checks.setup import load_settings
from jev_mcp.cli import exits
from jev_mcp.cli.log_summary import Record, masked_anew, subject_of, summary
from jev_mcp.cli.terminal import complain, say, say_json
from jev_mcp.hosts.hooks.store import digest
from jev_mcp.local.calls import tool_kind
from jev_mcp.local.excerpts import head_and_tail
from jev_mcp.policies.library import gate_policy
from jev_mcp.verdicts import SEVERITY, Basis

SHOWN = 20
SUMMARISED = "7d"
_SUBJECT_CHARS = 120
_UNREAD = ("judge.refused", "input.too-long", "hook.unchecked")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-n", "--limit", type=_count, help=f"how many to print; default {SHOWN}, or all with --export")
    parser.add_argument("--verdict", action="append", choices=[*SEVERITY, "leak", "injection"], help="repeatable")
    parser.add_argument("--basis", action="append", choices=get_args(Basis), help="repeatable")
    parser.add_argument("--tool", help="a tool's name, or a kind: bash, write, edit or read")
    parser.add_argument("--since", type=_moment, metavar="AGE|DATE", help="such as 30m, 12h, 7d or 2027-01-31 (UTC)")
    parser.add_argument("--grep", metavar="TEXT", help="only records with this text in the call or the reasons")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--summary", action="store_true", help=f"what the guard did; by default, --since {SUMMARISED}")
    form.add_argument("--json", action="store_true", help="print the records and the totals as one object")
    form.add_argument("--export", action="store_true", help="print JSON Lines to label, for `jev-mcp calibrate`")


def run(args: argparse.Namespace) -> int:
    settings = load_settings("cli")
    complain(*settings.problems)
    if not settings.journal:
        complain("The journal is switched off (journal = false), so nothing new is recorded.")
    if args.summary and not args.since:
        args.since = _moment(SUMMARISED)
    records = [record for record in journal.newest_first() if "call" in record and _wanted(record, args)]
    shown = [masked_anew(record, settings) for record in records[: SHOWN if args.limit is None else args.limit]]
    if args.export:
        masked = [masked_anew(record, settings) for record in records]
        for row in _rows(masked, list(gate_policy(settings)[0].criteria))[: args.limit]:
            print(json.dumps(row))
    elif args.json:
        say_json({"records": shown, "totals": _totals(records)})
    elif records and args.summary:
        say(*summary(records, settings))
    elif records:
        say(*(line for record in shown for line in _lines(record)), *_footer(_totals(records), len(shown)))
    else:
        say(f"No verdicts to show from {journal.path()}.")
    return exits.OK


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("expected a whole number, 0 or more")
    return int(text)


def _moment(text: str) -> str:
    """In the journal's own form, which sorts as text."""
    if age := re.fullmatch(r"(\d{1,9})([smhd])", text):
        return journal.timestamp(max(0, time.time() - int(age[1]) * _SECONDS[age[2]]))
    if not re.fullmatch(r"\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\dZ?)?)?", text):
        raise argparse.ArgumentTypeError("expected an age such as 30m, 12h or 7d, or a date such as 2027-01-31")
    return text


def _verdict(record: Record) -> str:
    found = next((name for name in ("leak", "injection") if record.get(name)), "clean")
    return str(record.get("verdict", found))


def _wanted(record: Record, args: argparse.Namespace) -> bool:
    return (
        (not args.verdict or any(name == record.get("verdict") or record.get(name) for name in args.verdict))
        and (not args.basis or record.get("basis") in args.basis)
        and (not args.tool or args.tool.lower() in (record["tool"].lower(), tool_kind(record["tool"])))
        and (not args.since or record["time"] >= args.since)
        and (not args.grep or args.grep.lower() in " ".join([subject_of(record), *_reasons(record)]).lower())
    )


def _reasons(record: Record) -> list[str]:
    return [f"{reason['rule']}: {' '.join(reason['message'].split())}" for reason in record.get("reasons", ())]


def _lines(record: Record) -> Iterator[str]:
    subject = " ".join(head_and_tail(subject_of(record), _SUBJECT_CHARS).text.split())
    basis = record.get("basis") or ("jev" if "backend" in record else "rule")
    yield f"{record['time']}  {_verdict(record):5}  {basis:8}  {record['tool']}: {subject}"
    yield from (f"    {reason}" for reason in _reasons(record))
    if record.get("verdict") != "allow" and "outcome" in record:
        yield f"    outcome: {record['outcome']}"
    if record.get("copy"):
        yield f"    a copy was kept: jev-mcp undo {record['copy']}"
    if record.get("secrets"):
        yield f"    {', '.join(record['secrets'])}"
    if record.get("degraded", "no_backend") != "no_backend":
        yield f"    Jev was not heard ({record['degraded']})"


def _totals(records: list[Record]) -> dict[str, Any]:
    bases = Counter(record["basis"] for record in records if "basis" in record)
    return {
        "records": len(records),
        "verdicts": Counter(map(_verdict, records)),
        "bases": bases,
        "local_share": round((bases["rule"] + bases["harmless"] + bases["routine"]) / bases.total(), 4)
        if bases
        else None,
        "tokens": sum(record.get("tokens", 0) for record in records),
    }


def _footer(totals: dict[str, Any], shown: int) -> Iterator[str]:
    verdicts = ", ".join(f"{count} {name}" for name, count in totals["verdicts"].most_common())
    yield f"\nThe newest {shown} of {totals['records']}: {verdicts}."
    share = "" if totals["local_share"] is None else f"{totals['local_share']:.0%} of calls answered locally; "
    yield f"{share}{totals['tokens']:,} tokens spent."


def _rows(records: list[Record], questions: list[str]) -> list[Record]:
    """Each distinct call once, with its newest verdict and an empty label for each question."""
    rows: dict[str, Record] = {}
    for record in records:
        # A call that Jev would not read has no score to calibrate, and would fail every run.
        unread = any(reason["rule"] in _UNREAD for reason in record.get("reasons", ()))
        if record.get("check") == "gate" and not unread:
            name = digest(record["call"])[:16]
            row = {"id": name, "call": record["call"], "verdict": record["verdict"], "basis": record["basis"]}
            rows.setdefault(name, row | {question: None for question in questions if question not in row})
    return list(rows.values())
