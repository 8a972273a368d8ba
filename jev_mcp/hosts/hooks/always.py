"""Ending a prompt for good: a hook notes the exceptions that would do so, and the user has them stored."""

import re
from typing import Any

from jev_mcp.checks.gate.check import Examined
from jev_mcp.checks.gate.exceptions import as_toml, lasting_exceptions
from jev_mcp.config import places
from jev_mcp.errors import InputError
from jev_mcp.hosts.hooks import store
from jev_mcp.results import GateResult, to_json

DAYS = store.LIFETIMES["asked"] // store.DAY


def offer(name: str, host: str, examined: Examined, result: GateResult) -> str:
    """The ID under which the exceptions wait, or nothing if none could end this prompt."""
    rules = [to_json(rule) for rule in lasting_exceptions(examined, result)]
    if rules and store.read("asked", name).get("rules", rules) != rules:  # an ID that was shown keeps its meaning
        name = store.digest(name, rules)[: len(name)]
    return name if rules and store.write("asked", name, host=host, rules=rules) else ""


def offered(name: str) -> dict[str, Any]:
    if record := re.fullmatch("[0-9a-f]+", name) and store.read("asked", name):
        return record
    raise InputError(f"No prompt of the last {DAYS} days ended with that ID. Let the agent try again.")


def store_in_settings(rules: list[dict[str, str]]) -> str:
    """Adds those that the user's file lacks, and returns them as they are written there."""
    from jev_mcp.hosts.setup import toml
    from jev_mcp.hosts.setup.files import SettingsFile

    file = SettingsFile(places.user_file(), kind=toml)
    added: list[dict[str, str]] = []

    def add(document: dict[str, Any]) -> None:
        gate = document.setdefault("gate", {})
        if not isinstance(gate, dict) or not isinstance(present := gate.setdefault("rules", []), list):
            raise ValueError("gate.rules is not a list of tables")
        added.extend(rule for rule in rules if rule not in present)
        present += added

    if text := file.edited(add):
        file.write(text)  # the file may hold a key, which is not to be left lying in a copy
    return "\n\n".join(map(as_toml, added))
