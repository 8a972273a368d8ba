"""What jev-mcp puts into a host's settings, and how it knows its own entries again."""

import re
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from jev_mcp.folders import LOCATIONS
from jev_mcp.hosts.setup.catalog import HOSTS, Hooks, Host
from jev_mcp.hosts.setup.lines import line_of, words_of

SERVER_NAME = "jev-mcp"
FOREIGN = "foreign"  # marks a file that should be all ours, and is not as we would write it

Document = dict[str, Any]

_AS_MODULE = ["-m", "jev_mcp"]
_AS_CODE = ["-c", "from jev_mcp.hook import main; main()"]  # for hooks: what `-m` loads takes longer than a verdict
_COMMAND_KEYS = ("command", "exec", "args", "powershell")
_HOOK_ARGUMENTS = r"hook( --host[ =][\w-]+)?( --env .+)?"


def own_command() -> list[str]:
    """Absolute, since a GUI host lacks the shell's PATH. The flags keep a project's files off Python's import path."""
    return [sys.executable, "-EP", *_AS_MODULE]


def our_start(words: list[str]) -> list[str]:
    """The words with which a command starts jev-mcp, as a program, a module or a line of code. Empty for another."""
    if words and re.search(r"(^|[/\\])jev-mcp(\.exe)?$", words[0]):
        return words[:1]
    return next((words[: at + 2] for at in (1, 2) if words[at : at + 2] in (_AS_MODULE, _AS_CODE)), [])


def starter_of(entry: Document) -> tuple[Document, str]:
    """The table that holds a program and its `args`, and the program's key. Older settings of Zed nest it."""
    return (entry["command"], "path") if isinstance(entry.get("command"), dict) else (entry, "command")


def command_of(entry: Any) -> list[str]:
    """The words that start a server, or a hook that needs no shell."""
    entry, key = starter_of(_of(entry, dict))
    command = entry.get("exec") or entry.get(key, "")
    return [*map(str, command if isinstance(command, list) else [command, *_of(entry.get("args"), list)])]


def our_arguments(words: list[str]) -> list[str] | None:
    start = our_start(words)
    return words[len(start) :] if start else None


def our_servers(document: Document, host: Host) -> dict[str, list[str]]:
    """The command of each server that starts jev-mcp: our own, and those behind the proxy."""
    commands = {name: command_of(entry) for name, entry in table_at(document, host.key).items()}
    return {name: words for name, words in commands.items() if our_arguments(words) is not None}


def installed_server(document: Document, host: Host) -> list[str]:
    """The words of our server's command, if it is there."""
    return our_servers(document, host).get(SERVER_NAME, [])


def add_server(document: Document, host: Host, command: list[str], environment: Mapping[str, str]) -> None:
    servers = _part(document, host.key, dict)
    if SERVER_NAME in servers and not installed_server(document, host):
        raise ValueError(f"it has another program's server under the name {SERVER_NAME}")
    entry = _part(servers, SERVER_NAME, dict)
    if host.shape != "plain":
        entry.setdefault("type", "local" if host.shape == "argv" else "stdio")
    point_server(entry, host, command)
    for name, value in environment.items():
        _part(entry, _environment_key(host), dict).setdefault(name, value)


def point_server(entry: Document, host: Host, command: list[str]) -> None:
    """Have it start this jev-mcp, with whatever arguments it has."""
    words = [*command, *(our_arguments(command_of(entry)) or ["serve"])]
    set_command(entry, words, as_one_list=host.shape == "argv")


def set_command(entry: Document, words: list[str], *, as_one_list: bool) -> None:
    starter, key = starter_of(entry)
    starter.update({key: words} if as_one_list else {key: words[0], "args": words[1:]})


def remove_server(document: Document, host: Host) -> None:
    if installed_server(document, host):
        del document[host.key][SERVER_NAME]
        if not document[host.key]:
            del document[host.key]


def server_locations(document: Document, host: Host) -> dict[str, str]:
    """Where our server's entry tells it to look for its files."""
    given = table_at(document, host.key, SERVER_NAME, _environment_key(host))
    return {name: str(given[name]) for name in LOCATIONS if given.get(name) and "${" not in str(given[name])}


def hook_words(name: str, command: list[str], locations: Mapping[str, str]) -> list[str]:
    start = [*command[:-2], *_AS_CODE] if command[-2:] == _AS_MODULE and sys.platform != "win32" else command
    return [*start, "hook", "--host", name, *env_flags(locations)]


def env_flags(locations: Mapping[str, str]) -> list[str]:
    return [word for variable, path in locations.items() for word in ("--env", f"{variable}={path}")]


def hook_locations(words: list[str]) -> dict[str, str]:
    return {name: path for name, _, path in (word.partition("=") for word in words) if name in LOCATIONS}


def add_hooks(document: Document, name: str, words: list[str], *, shell: bool) -> None:
    hooks = HOSTS[name].hooks
    assert hooks
    point_hooks(document, hooks, words, shell=shell)
    if hooks.versioned:
        document.setdefault("version", 1)
    for event, matcher in hooks.events.items():
        groups = _part(_part(document, "hooks", dict), event, list)
        if not any(_our_handlers(groups)):
            handler = {**_starting(hooks, words, shell=shell), **hooks.fields}
            groups.append(
                ({"matcher": matcher} if matcher else {}) | ({"hooks": [handler]} if hooks.nested else handler)
            )


def point_hooks(document: Document, hooks: Hooks, words: list[str], *, shell: bool) -> None:
    """Have the hooks of ours that are there run these words."""
    document.pop(FOREIGN, None)
    fields = _starting(hooks, words, shell=shell)
    for _, handler in our_hooks(document):
        for key in {*_COMMAND_KEYS} - fields.keys():
            handler.pop(key, None)
        handler.update(fields)


def remove_hooks(document: Document) -> None:
    document.pop(FOREIGN, None)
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


def our_hooks(document: Document) -> list[tuple[str, Document]]:
    """Each handler of ours, after its event."""
    events = table_at(document, "hooks").items()
    return [(event, handler) for event, groups in events for _, handler in _our_handlers(_of(groups, list))]


def installed_hooks(document: Document) -> dict[str, list[str]]:
    """The words of our hook's command, by event."""
    return {event: _handler_words(handler) for event, handler in our_hooks(document)}


def _starting(hooks: Hooks, words: list[str], *, shell: bool) -> Document:
    """The fields with which a handler runs these words."""
    if not shell:
        return {hooks.program_key: words[0], "args": words[1:]}
    line = line_of(words)
    if hooks.by_exit_code and sys.platform.startswith("win"):  # PowerShell would turn exit code 2 into 1
        return {"command": line, "powershell": f"{line}; exit $LASTEXITCODE"}
    return {"command": line}


def _handler_words(handler: Document) -> list[str]:
    return command_of(handler) if "args" in handler else words_of(str(handler.get("command")))


def _our_handlers(groups: list[Any]) -> Iterator[tuple[Document, Document]]:
    for group in groups:
        for handler in _of(_of(group, dict).get("hooks"), list) or [group]:
            if re.fullmatch(_HOOK_ARGUMENTS, " ".join(our_arguments(_handler_words(_of(handler, dict))) or ())):
                yield group, handler


def _environment_key(host: Host) -> str:
    return "environment" if host.shape == "argv" else "env"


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
