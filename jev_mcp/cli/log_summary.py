"""jev-mcp log --summary: what the guard did, and what `enforce` would add to that, on one screen."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from jev_mcp.config import places
from jev_mcp.config.settings import Settings
from jev_mcp.hosts.hooks import always, store
from jev_mcp.local.controls import plain
from jev_mcp.questions import as_text
from jev_mcp.results import to_json

Record = dict[str, Any]

MOST_RULES, MOST_PROJECTS, MOST_CALLS = 4, 3, 3
_PROMPTED = ("asked", "approved", "denied")
_WIDTH = 100
_PROJECT_CHARS = 36


def subject_of(record: Record) -> str:
    call = record["call"]
    return as_text(call.get("command") or call.get("arguments", ""))


def summary(records: list[Record], settings: Settings) -> Iterator[str]:
    """The `records` are newest first."""
    calls = [record for record in records if record.get("check") == "gate"]
    intercepted = [record for record in calls if record.get("via") in ("hook", "proxy")]
    leaks = sum(bool(record.get("leak")) for record in records)
    yield f"Since {records[-1]['time']}. Calls checked: {len(calls):,}. Outputs that held a credential: {leaks:,}."
    sections = {
        "Outcomes": [_outcomes(calls)] if calls else [],
        "Rules": _counted(_grouped(calls, _rules), MOST_RULES),
        "Projects": _counted(_grouped(calls, lambda record: [_project(record)]), MOST_PROJECTS),
        "Prompts": _prompts(intercepted, settings),
        "Enforce": _what_enforce_adds(intercepted, settings),
    }
    for title, lines in sections.items():
        for position, line in enumerate(lines):
            yield _fitted(f"{'' if position else title:10}{line}")


def _grouped(records: list[Record], keys: Callable[[Record], Iterable[str]]) -> list[tuple[str, list[Record]]]:
    """The largest group first."""
    groups: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        for key in keys(record):
            groups[key].append(record)
    return sorted(groups.items(), key=lambda group: -len(group[1]))


def _counted(groups: list[tuple[str, list[Record]]], most: int) -> Iterator[str]:
    yield from (f"{len(group):5,}  {name}: {_outcomes(group)}" for name, group in groups[:most])
    if rest := groups[most:]:
        yield f"{sum(len(group) for _, group in rest):5,}  in {len(rest):,} more"


def _outcomes(records: list[Record]) -> str:
    """A direct check gives a verdict and never learns what came of it. Version 1 recorded no outcome."""
    counts = Counter(record.get("outcome") or f"judged {record.get('verdict')}" for record in records)
    return ", ".join(f"{count:,} {outcome}" for outcome, count in counts.most_common())


def _rules(record: Record) -> list[str]:
    return list(dict.fromkeys(reason["rule"] for reason in record.get("reasons", ())))


def _project(record: Record) -> str:
    folder, home = record.get("project") or record["call"].get("cwd") or "(no folder)", places.home()
    folder = f"~{folder.removeprefix(home)}" if (folder + os.sep).startswith(home + os.sep) else folder
    return folder if len(folder) <= _PROJECT_CHARS else f"...{folder[3 - _PROJECT_CHARS :]}"


def _call(record: Record) -> str:
    subject = record["call"].get("command") or f"{record['tool']} {subject_of(record)}"
    return " ".join(subject.split())


def _prompts(records: list[Record], settings: Settings) -> Iterator[str]:
    """Those that were offered the same exception count as one."""
    prompts = [each for each in records if each.get("verdict") == "ask" and each.get("outcome") in _PROMPTED]
    offers = {name: store.read("asked", name).get("rules") for name in {each.get("always") for each in prompts} if name}
    stored = to_json(settings.gate.rules)

    def key(record: Record) -> list[str]:
        rules = offers.get(record.get("always"))
        is_ended = rules and all(any(rule.items() <= each.items() for each in stored) for rule in rules)
        return [] if is_ended else [json.dumps(rules or [_project(record), _call(record)])]

    for _, (newest, *older) in _grouped(prompts, key)[:MOST_CALLS]:
        yield f"{1 + len(older):5,}  {_project(newest)}: {_call(newest)}"
        if offers.get(name := newest.get("always")):
            yield f"{'':7}To end it: jev-mcp approve --always {name}"
        elif name:
            yield f"{'':7}Its ID lasted {always.DAYS} days. The next such prompt has a new one."
        else:
            yield f"{'':7}No exception ends it ({', '.join(_rules(newest))})."


def _what_enforce_adds(records: list[Record], settings: Settings) -> Iterator[str]:
    unenforced = [record for record in records if record.get("mode") != "enforce"]
    heard = sum(record.get("basis") == "jev" for record in unenforced)
    flagged = [
        record
        for record in unenforced
        if record.get("verdict") != "allow" and (record.get("basis") == "jev" or record.get("mode") == "shadow")
    ]
    if flagged:
        yield f"It would have stopped {len(flagged):,} of the calls that ran. Jev judged {heard:,}."
        groups = _grouped(flagged, lambda record: [f"{', '.join(_rules(record))}: {_call(record)}"])
        yield from (f"{len(group):5,}  {name}" for name, group in groups[:MOST_CALLS])
    elif heard:
        yield f"Jev judged {heard:,} and flagged none, so `jev-mcp mode enforce` would have stopped no more."
    elif settings.mode == "enforce":
        yield "It is on, so Jev's flags stop calls."
    else:
        yield "Jev judged no call, so nothing shows yet what `jev-mcp mode enforce` would stop."


def _fitted(line: str) -> str:
    line = plain(line.replace("\n", " "))
    return line if len(line) <= _WIDTH else f"{line[: _WIDTH - 3]}..."
