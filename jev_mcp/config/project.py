"""What a project's file may change: it can tighten the gate and send less, and nothing else."""

import os
from collections.abc import Mapping
from typing import Any

from jev_mcp.config.schema import Layer
from jev_mcp.config.settings import GateSettings, OutputSettings
from jev_mcp.verdicts import Rule

_DEFAULTS: dict[str, Any] = {
    **{f"gate.{key}": value for key, value in GateSettings()._asdict().items()},
    **{f"output.{key}": value for key, value in OutputSettings()._asdict().items()},
}
_LIMIT = 'a project may only add ask or block rules, lower cuts, set on_error = "ask" and send less'


def tightened(project: Layer, user: Mapping[str, Any]) -> Layer:
    """The part of a project's layer that is allowed, given the user's own values."""
    values: dict[str, Any] = {}
    problems = list(project.problems)
    for key, wanted in project.values.items():
        current = user.get(key, _DEFAULTS.get(key))
        granted: Any = None
        match key:
            case "gate.rules":
                granted = tuple(rule for rule in wanted if rule.verdict != "allow")
                values[key] = current + tuple(_anchored(rule, project.source) for rule in granted)
            case "gate.cuts":
                granted = wanted
                values[key] = current + tuple(change._replace(lower_only=True) for change in wanted)
            case "gate.tools" | "output.tools":
                granted = values[key] = tuple(tool for tool in wanted if tool.lower() in map(str.lower, current))
            case "gate.argument_chars" | "output.chars" if wanted <= current:
                granted = values[key] = wanted
            case "gate.on_error" if wanted in ("ask", current):
                granted = values[key] = wanted
        if granted != wanted:
            problems.append(f"{project.source}: {key} is ignored{' in part' if granted else ''}: {_LIMIT}")
    # What could not be read may be what says to send less.
    if {"gate.tools", "gate.argument_chars", "output.tools", "output.chars"} & {*project.rejected}:
        values |= {"gate.tools": (), "output.tools": ()}
    return Layer(project.source, values, tuple(problems))


def _anchored(rule: Rule, file: str) -> Rule:
    """As in .gitignore, a path with a folder in it starts at the file, so it binds from any folder of the project."""
    if "/" not in rule.path or rule.path.startswith(("~", "*")):
        return rule
    return rule._replace(path=os.path.normpath(os.path.join(os.path.dirname(file).replace("[", "[[]"), rule.path)))
