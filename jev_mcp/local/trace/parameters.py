"""Gives the parameters of a PowerShell function or script their values."""

from collections.abc import Sequence

from jev_mcp.local.streams import Stream
from jev_mcp.local.syntax.words import COMMA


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
