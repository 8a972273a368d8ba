"""Finds the file in which a project defines its tasks. Nothing is run."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from jev_mcp.local.effects import Effects, Runs, RunsUnread
from jev_mcp.local.notation import Command, harm
from jev_mcp.local.scene import MAX_SCRIPT_CHARS
from jev_mcp.local.streams import mark

MOST_MODULES = 64
# In settings that are code, such as `conftest.py` and `vite.config.ts`: it starts a program, deletes, or looks outside.
CODE_DOES_MORE = r"""(?x) child_process | execa | subprocess | os\.system | Command::new
    | rmSync | rimraf | rmtree | remove_dir_all | (?:outDir|distDir)\W{1,6}?["'](?:/|\.\.) """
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


def unread(path: str) -> Effects:
    """This file, if there is one, gives the command something to run that is not followed. That is not routine."""
    return [RunsUnread(mark("tasks", path))] if path else []


def unread_if(files: str, sign: str, modules: str = "", folder_flag: str = "") -> Callable[[Command], Effects]:
    """For settings that are searched for a `sign` of more than a build. `modules` finds the folders that they name."""

    def effects(command: Command) -> Effects:
        folders = [start := command.options.last(folder_flag) or "."]
        for folder in folders:
            for path, text in (nearest(command, folder, [file], upwards=folder == start) for file in files.split()):
                named = re.findall(modules, text) if modules else []
                found = {f"{path.rpartition('/')[0]}/{name.replace(':', '/')}" for name in named}
                folders += sorted(found.difference(folders))
                if len(folders) > MOST_MODULES or len(text) > MAX_SCRIPT_CHARS or (text and re.search(sign, text)):
                    return unread(path)
        return []

    return effects


def table_in(parent: object, key: str) -> dict[str, Any]:
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, dict) else {}


def strings_in(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
