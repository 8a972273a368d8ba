"""Putting a host's other servers behind the proxy, and back. An entry keeps its own command, after the proxy's."""

import shutil
from collections.abc import Mapping

from jev_mcp.hosts.setup.catalog import Host
from jev_mcp.hosts.setup.entries import (
    Document,
    command_of,
    env_flags,
    our_arguments,
    set_command,
    starter_of,
    table_at,
)

EMPTY_ARGS = "--empty-args"  # notes that the entry had `args` with nothing in it, so that it gets that back


def is_wrapped(words: list[str]) -> bool:
    return (our_arguments(words) or [])[:1] == ["proxy"]


def others(document: Document, host: Host) -> dict[str, str]:
    """The servers that do not start jev-mcp, each with why it cannot be wrapped, if it cannot."""
    servers = {name: table_at(document, host.key, name) for name in table_at(document, host.key)}
    return {name: _obstacle(entry) for name, entry in servers.items() if our_arguments(command_of(entry)) is None}


def wrap(document: Document, host: Host, command: list[str], locations: Mapping[str, str]) -> None:
    """The `locations` are flags, since the entry's environment is the server's."""
    for entry in (document[host.key][name] for name, obstacle in others(document, host).items() if not obstacle):
        note = [EMPTY_ARGS] if starter_of(entry)[0].get("args") == [] else []
        _replace_command(entry, [*command, "proxy", *env_flags(locations), *note, "--", *command_of(entry)])


def unwrap(document: Document, host: Host) -> None:
    for entry in table_at(document, host.key).values():
        words = command_of(entry)
        if is_wrapped(words) and "--" in words[:-1]:
            end = words.index("--")
            _replace_command(entry, words[end + 1 :])
            starter, _ = starter_of(entry)
            if starter.get("args") == [] and EMPTY_ARGS not in words[:end]:
                del starter["args"]


def _replace_command(entry: Document, words: list[str]) -> None:
    """In the form that the entry already has."""
    starter, key = starter_of(entry)
    set_command(entry, words, as_one_list=isinstance(starter[key], list))


def _obstacle(entry: Document) -> str:
    starter, key = starter_of(entry)
    command, arguments = starter.get(key), starter.get("args", [])
    if not command:
        return "it is remote, or has no command of its own"
    words = command_of(entry)
    if not isinstance(arguments, list) or words not in (command, [command, *arguments]):
        return "its command is not a list of words"
    if " " in words[0] and not shutil.which(words[0]):
        return "its command is a line for a shell, or names no program; give the arguments in `args`"
    return ""
