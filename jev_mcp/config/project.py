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


def tightened(project: Layer, above: Mapping[str, Any]) -> Layer:
    """The part of a project's layer that is allowed, given the values of the user and of the projects above it."""
    values: dict[str, Any] = {}
    problems, folder = list(project.problems), os.path.dirname(project.source)
    for key, wanted in project.values.items():
        current = above.get(key, _DEFAULTS.get(key))
        granted: Any = None
        match key:
            case "gate.rules":
                granted = tuple(rule for rule in wanted if rule.verdict != "allow")
                values[key] = current + tuple(_placed(rule, folder) for rule in granted)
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
    return project._replace(values=values, problems=tuple(problems))


def _placed(rule: Rule, folder: str) -> Rule:
    """Its path starts in the project's folder, and its examples run there."""
    return rule._replace(folder=folder) if rule.path or rule.match or rule.not_match else rule
