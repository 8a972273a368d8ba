"""Finds the file in which a project defines its tasks. Nothing is run."""

from collections.abc import Sequence
from typing import Any

from jev_mcp.local.effects import Effects, Runs
from jev_mcp.local.notation import Command, harm
from jev_mcp.local.scene import MAX_SCRIPT_CHARS

# Tasks that say what they do by their name, wherever they are defined.
TASK_HARMS = {harm.DATABASE_RESET: ["... db:drop|db:reset|db:wipe|db-drop|db-reset|reset-db|drop-db"]}


def nearest(command: Command, folder: str, files: Sequence[str], upwards: bool = True) -> tuple[str, str]:
    """The path and text of the first of these files in the folder, or above it."""
    shell = command.shell
    for level in range(shell.absolute(folder).count("/") + 1 if upwards else 1):
        for file in files:
            path = shell.absolute(file if file[:1] == "/" else f"{folder}/{'../' * level}{file}")
            shell.budget.spend(len(path))
            if text := shell.written(path).text or shell.read(path):
                shell.budget.spend(len(text) // 8)
                return path, text
    return "", ""


def beyond_limit(text: str, most: int = MAX_SCRIPT_CHARS) -> Effects:
    return [harm.TOO_LONG] if len(text) > most else []


def task(text: str, path: str, name: str, in_turn: bool) -> Runs:
    folder, _, file = path.rpartition("/")
    return Runs(text, dialect="sh", cwd=folder, origin=f"{file} ({name})", in_turn=in_turn)


def table_in(parent: object, key: str) -> dict[str, Any]:
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, dict) else {}


def strings_in(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
