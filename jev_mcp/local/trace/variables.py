"""How variables get their values: by assignment, from a loop, or as PowerShell's parameters."""

from collections.abc import Sequence

from jev_mcp.local.streams import Stream
from jev_mcp.local.syntax.words import COMMA
from jev_mcp.local.trace.expansion import PRESET
from jev_mcp.local.trace.frame import Frame

MOST_ROUNDS = 32  # of nested loops together; longer ones are walked once, with all their values at a time
MOST_VALUES = 32


def assign(at: Frame, name: str, values: list[Stream], appends: bool = False) -> None:
    """An assignment that may be skipped adds to what the variable may hold."""
    shell = at.shell
    before = shell.variables.get(name) or ([Stream(PRESET[name])] if name in PRESET else [])
    if appends and before:
        shell.budget.spend(len(before[-1].text or "") * len(values))
        values = [Stream(f"{before[-1].text or ''}{new.text}", before[-1].marks | new.marks) for new in values]
    before = before if at.conditional else []
    shell.budget.spend(len(before) * len(values))
    if len(before) > MOST_VALUES:  # `flags="$flags -x"` doubles them each time, and the longer holds the shorter
        before = [old for old in before if not any(f" {old.text} " in f" {new.text} " for new in values)]
    shell.variables[name] = before + values


def rounds_of(at: Frame, name: str, items: list[Stream]) -> list[dict[str, list[Stream]]]:
    """The loop's variable, for each time that its body is walked."""
    unrolls = 0 < len(items) * at.rounds <= MOST_ROUNDS
    return [{name: [item]} for item in items] if unrolls else [{name: items or [Stream()]}]


def bound(defaults: Sequence[str], arguments: Sequence[Stream]) -> dict[str, list[Stream]]:
    """Each default is `name=value`, and a switch's is `false`. An argument too many is an item of the one before."""
    declared: dict[str, list[Stream]] = {}
    for name, _, value in (default.partition("=") for default in defaults):
        declared.setdefault(name, []).append(Stream(value))
    switches = {name for name, values in declared.items() if values[0].text == "false"}
    given: dict[str, list[Stream]] = {}
    unnamed, name, awaited = [], "", False
    for text in (argument.text or "" for argument in arguments):
        if text[:1] == "-" and not awaited:
            start, _, text = text[1:].partition(":")
            name = next((each for each in (start.lower(), *declared) if _fits(each, start.lower(), declared)), "")
            awaited = bool(name) and name not in switches and not text
            given.setdefault(name, []).extend(_items(text) if text else [])
        elif awaited:
            given[name] += _items(text)
            awaited = False
        else:
            unnamed.append(text)
    free = (each for each in declared if each not in given and each not in switches)
    for text in unnamed:
        name = next(free, name)
        given.setdefault(name, []).extend(_items(text))
    return {name: given.get(name) or values for name, values in declared.items()}


def _fits(name: str, start: str, declared: dict[str, list[Stream]]) -> bool:
    return name in declared and name.startswith(start)


def _items(text: str) -> list[Stream]:
    return [Stream(item) for item in text.split(COMMA)]
