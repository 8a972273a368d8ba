"""What jev-mcp puts into a host's settings, and how it knows its own entries again."""

import re
import shlex
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from jev_mcp.hosts.setup.catalog import HOSTS, Host

SERVER_NAME = "jev-mcp"

Document = dict[str, Any]


def own_command() -> list[str]:
    """Absolute, since a GUI host lacks the shell's PATH. The flags keep a project's files off Python's import path."""
    return [sys.executable, "-EP", "-m", "jev_mcp"]


def add_server(document: Document, host: Host, command: list[str], environment: Mapping[str, str]) -> None:
    servers = _part(document, host.key, dict)
    if SERVER_NAME in servers and not installed_server(document, host):
        raise ValueError(f"it has another program's server under the name {SERVER_NAME}")
    if host.shape == "argv":
        fields: Document = {"type": "local", "command": [*command, "serve"]}
    else:
        fields = {"type": "stdio"} if host.shape == "typed" else {}
        fields |= {"command": command[0], "args": [*command[1:], "serve"]}
    entry = _part(servers, SERVER_NAME, dict)
    if entry and installed_server(document, host)[: len(command)] == command:
        fields = {}  # with whatever flags the user has added
    entry.update(fields)
    for name, value in environment.items():
        _part(entry, "environment" if host.shape == "argv" else "env", dict).setdefault(name, value)


def remove_server(document: Document, host: Host) -> None:
    if installed_server(document, host):
        del document[host.key][SERVER_NAME]
        if not document[host.key]:
            del document[host.key]


def installed_server(document: Document, host: Host) -> list[str]:
    """The words of our server's command, if it is there."""
    entry = table_at(document, host.key, SERVER_NAME)
    command = entry.get("command", "")
    words = [*map(str, command if isinstance(command, list) else [command, *_of(entry.get("args"), list)])]
    return words if _our_arguments(words) is not None else []


def add_hooks(document: Document, name: str, command: list[str]) -> None:
    hooks = HOSTS[name].hooks
    assert hooks
    line = hook_line(name, command)
    if hooks.versioned:
        document.setdefault("version", 1)
    for event, matcher in hooks.events.items():
        groups = _part(_part(document, "hooks", dict), event, list)
        present = [handler for _, handler in _our_handlers(groups)]
        for handler in present:
            handler["command"] = line
        if not present:
            handler = {"type": "command", "command": line, hooks.timeout[0]: hooks.timeout[1]}
            groups.append(
                ({"matcher": matcher} if matcher else {}) | ({"hooks": [handler]} if hooks.nested else handler)
            )


def remove_hooks(document: Document) -> None:
    for event in installed_hooks(document):
        groups = document["hooks"][event]
        for group, handler in list(_our_handlers(groups)):
            if group is not handler:
                group["hooks"].remove(handler)
            if not group.get("hooks"):
                groups.remove(group)
        if not groups:
            del document["hooks"][event]
        if not document["hooks"]:
            del document["hooks"]


def installed_hooks(document: Document) -> dict[str, str]:
    """Our hook's command line, by event."""
    events = table_at(document, "hooks").items()
    return {event: handler["command"] for event, groups in events for _, handler in _our_handlers(_of(groups, list))}


def hook_line(name: str, command: list[str]) -> str:
    """One line for a shell: a host that loads another's settings may drop separate `args`."""
    program, words = command[0], [*command[1:], "hook", "--host", name]
    if not sys.platform.startswith("win"):
        return shlex.join([program, *words])
    # Forward slashes and no quotes is the one spelling that bash, cmd and PowerShell all take.
    program, hooks = program.replace("\\", "/"), HOSTS[name].hooks
    if not re.fullmatch(r"[\w:/.~-]+", program):
        program = "& '" + program.replace("'", "''") + "'" if hooks and hooks.powershell else shlex.quote(program)
    return " ".join([program, *words])


def words_of(line: str) -> list[str]:
    """The reverse of `hook_line`."""
    if line.startswith("& "):
        line = line.removeprefix("& ").replace("''", "'\"'\"'")
    try:
        return shlex.split(line)
    except ValueError:
        return []


def _our_handlers(groups: list[Any]) -> Iterator[tuple[Document, Document]]:
    for group in groups:
        for handler in _of(_of(group, dict).get("hooks"), list) or [group]:
            arguments = _our_arguments(words_of(str(_of(handler, dict).get("command"))))
            if re.fullmatch(r"hook( --host[ =][\w-]+)?", " ".join(arguments or ())):
                yield group, handler


def _our_arguments(words: list[str]) -> list[str] | None:
    """What follows jev-mcp in a command that starts it, as a program or as a module."""
    if words and re.search(r"(^|[/\\])jev-mcp(\.exe)?$", words[0]):
        return words[1:]
    return next((words[at + 2 :] for at in (1, 2) if words[at : at + 2] == ["-m", "jev_mcp"]), None)


def table_at(document: Document, *keys: str) -> Document:
    """The table under these keys; an empty one if anything else stands there."""
    for key in keys:
        document = _of(document.get(key), dict)
    return document


def _of(value: Any, kind: type) -> Any:
    return value if isinstance(value, kind) else kind()


def _part(table: Document, key: str, kind: type) -> Any:
    if table.get(key) is None:
        table[key] = kind()
    if not isinstance(table[key], kind):
        raise ValueError(f"its `{key}` is not {'a list' if kind is list else 'an object'}")
    return table[key]
