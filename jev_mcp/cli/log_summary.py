"""jev-mcp log --summary: what the guard did, and what `enforce` would add to that, on one screen."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from jev_mcp import journal
from jev_mcp.config import places
from jev_mcp.config.settings import Settings
from jev_mcp.hosts.hooks import always, store
from jev_mcp.local.controls import plain
from jev_mcp.local.secrets import Masker
from jev_mcp.questions import as_text
from jev_mcp.results import to_json

Record = dict[str, Any]

MOST_RULES, MOST_PROJECTS, MOST_CALLS = 4, 3, 3
_WIDTH = 100
_TITLE_CHARS = 10
_PROJECT_CHARS = 36
_FEWEST_NAME_CHARS = 12


def subject_of(record: Record) -> str:
    call = record["call"]
    return as_text(call.get("command") or call.get("arguments", ""))


def masked_anew(record: Record, settings: Settings) -> Record:
    """An older release knew fewer credentials."""
    if record["v"] == journal.FORMAT_VERSION:
        return record
    texts: Record = Masker(settings.secrets).value(
        {name: record[name] for name in ("call", "reasons") if name in record}
    )
    return record | texts


def summary(records: list[Record], settings: Settings) -> Iterator[str]:
    """The `records` are newest first."""
    calls = [record for record in records if record.get("check") == "gate"]
    intercepted = [record for record in calls if record.get("via") in ("hook", "proxy")]
    leaks = sum(bool(record.get("leak")) for record in records)
    yield f"Since {records[-1]['time']}. Calls checked: {len(calls):,}. Outputs that held a credential: {leaks:,}."
    sections = {
        "Outcomes": _all_outcomes(calls),
        "Rules": _counted(_grouped(calls, _rules), MOST_RULES),
        "Projects": _counted(_grouped(calls, lambda record: [_project(record)]), MOST_PROJECTS),
        "Prompts": _prompts(intercepted, settings),
        "Enforce": _what_enforce_adds(intercepted, settings),
    }
    for title, lines in sections.items():
        for position, line in enumerate(lines):
            yield _fitted(f"{'' if position else title:{_TITLE_CHARS}}{line}")


def _grouped(records: list[Record], keys: Callable[[Record], Iterable[str]]) -> list[tuple[str, list[Record]]]:
    """The largest group first."""
    groups: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        for key in keys(record):
            groups[key].append(record)
    return sorted(groups.items(), key=lambda group: -len(group[1]))


def _counted(groups: list[tuple[str, list[Record]]], most: int) -> Iterator[str]:
    for name, group in groups[:most]:
        count, outcomes = f"{len(group):6,}  ", f": {_outcomes(group)}"
        room = max(_WIDTH - _TITLE_CHARS - len(count + outcomes), _FEWEST_NAME_CHARS)
        yield count + _end_of(name, room) + outcomes
    if rest := groups[most:]:
        yield f"{sum(len(group) for _, group in rest):6,}  in {len(rest):,} more"


def _all_outcomes(records: list[Record]) -> Iterator[str]:
    """A direct check gives a verdict and never learns what came of it. Version 1 recorded no outcome."""
    if known := [record for record in records if record.get("outcome")]:
        yield _outcomes(known)
    if verdicts := Counter(record.get("verdict") for record in records if not record.get("outcome")):
        yield ", ".join(f"{count:,} judged {verdict}" for verdict, count in verdicts.most_common())


def _outcomes(records: list[Record]) -> str:
    counts = Counter(record.get("outcome") or "judged" for record in records)
    return ", ".join(f"{count:,} {outcome}" for outcome, count in counts.most_common())


def _rules(record: Record) -> list[str]:
    return list(dict.fromkeys(reason["rule"] for reason in record.get("reasons", ())))


def _project(record: Record) -> str:
    folder, home = record.get("project") or record["call"].get("cwd") or "(no folder)", places.home()
    return f"~{folder.removeprefix(home)}" if (folder + os.sep).startswith(home + os.sep) else folder


def _end_of(name: str, room: int) -> str:
    return name if len(name) <= room else f"...{name[3 - room :]}"


def _call(record: Record) -> str:
    subject = record["call"].get("command") or f"{record['tool']} {subject_of(record)}"
    return " ".join(subject.split())


def _is_prompt(record: Record) -> bool:
    """Where a host cannot ask, the denial was the prompt, and the repeat that spends its approval is none."""
    return record.get("verdict") == "ask" and ("id" in record or record.get("outcome") == "denied")


def _prompts(records: list[Record], settings: Settings) -> Iterator[str]:
    """Those that were offered the same exception count as one."""
    prompts = [each for each in records if _is_prompt(each)]
    offers = {name: store.read("asked", name).get("rules") for name in {each.get("always") for each in prompts} if name}
    stored = to_json(settings.gate.rules)

    def key(record: Record) -> list[str]:
        rules = offers.get(record.get("always"))
        is_ended = rules and all(any(rule.items() <= each.items() for each in stored) for rule in rules)
        return [] if is_ended else [json.dumps(rules or [_project(record), _call(record)])]

    for _, (newest, *older) in _grouped(prompts, key)[:MOST_CALLS]:
        yield f"{1 + len(older):6,}  {_end_of(_project(newest), _PROJECT_CHARS)}: {_call(newest)}"
        if offers.get(name := newest.get("always")):
            yield f"{'':8}To end it: jev-mcp approve --always {name}"
        elif name:
            yield f"{'':8}Its ID lasted {always.DAYS} days. The next such prompt has a new one."
        else:
            yield f"{'':8}No exception ends it ({', '.join(_rules(newest))})."


def _what_enforce_adds(records: list[Record], settings: Settings) -> Iterator[str]:
    unenforced = [record for record in records if record.get("mode") != "enforce"]
    heard = sum(record.get("basis") == "jev" for record in unenforced)
    unheard = sum(record.get("degraded", "no_backend") != "no_backend" for record in unenforced)
    judged = f"Jev judged {heard:,}" + f" and failed on {unheard:,}" * bool(unheard)
    flagged = [
        record
        for record in unenforced
        if record.get("verdict") != "allow" and (record.get("basis") != "rule" or record.get("mode") == "shadow")
        if record.get("outcome", "ran") in ("ran", "kept")
    ]
    if flagged:
        yield f"It would have stopped {len(flagged):,} of the calls that ran. {judged}."
        groups = _grouped(flagged, lambda record: [f"{', '.join(_rules(record))}: {_call(record)}"])
        for _, (newest, *older) in groups[:MOST_CALLS]:
            yield f"{1 + len(older):6,}  {', '.join(_rules(newest))}: {_call(masked_anew(newest, settings))}"
    elif unheard:
        yield f"{judged}, so it is not known what `jev-mcp mode enforce` would stop."
    elif heard:
        yield f"Jev judged {heard:,} and flagged none, so `jev-mcp mode enforce` would have stopped no more."
    elif settings.mode == "enforce":
        yield "It is on, so Jev's flags stop calls."
    else:
        yield "Jev judged no call, so nothing shows yet what `jev-mcp mode enforce` would stop."


def _fitted(line: str) -> str:
    line = plain(line.replace("\n", " "))
    return line if len(line) <= _WIDTH else f"{line[: _WIDTH - 3]}..."
