"""Which of a host's files to change, and how."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from jev_mcp.config import places
from jev_mcp.errors import ConfigError, InputError
from jev_mcp.folders import LOCATIONS
from jev_mcp.hosts.setup import entries, wrapping
from jev_mcp.hosts.setup.catalog import HOSTS
from jev_mcp.hosts.setup.files import Edit, SettingsFile
from jev_mcp.hosts.setup.probe import Installation, installations, is_dead, needs_shell

Edits = dict[str, Edit]  # by file


def installation(name: str, *, hooks: bool, project: bool, wrap: bool = False) -> Edits:
    # A host starts its servers and hooks with an environment of its own, in which they must find the user's files.
    given = {variable: os.path.expanduser(places.variable(variable)) for variable in LOCATIONS}
    locations = {variable: os.path.abspath(path) for variable, path in given.items() if path}
    host = HOSTS[name]
    with suppress(ConfigError):  # the edit itself reports it
        server_file = SettingsFile(host.server_file(project and bool(host.project_file)))
        locations |= entries.server_locations(server_file.document, host)
    shell = needs_shell(name, project=project)
    host, command = HOSTS[name], entries.own_command()
    edits = additions(name, command, hooks=hooks, project=project, environment=locations, shell=shell)
    if wrap:
        if project and not host.project_file:
            raise InputError(f"{host.title} has no servers for one project. Leave out --project or --wrap.")
        path = host.server_file(project)
        edits[path] = _in_turn(edits[path], partial(wrapping.wrap, host=host, command=command, locations=locations))
    return edits


def additions(
    name: str,
    command: list[str],
    *,
    hooks: bool,
    shell: bool,
    project: bool = False,
    environment: dict[str, str] | None = None,
) -> Edits:
    server = partial(entries.add_server, host=HOSTS[name], command=command, environment=environment or {})
    words = entries.hook_words(name, command, environment or {})
    add_hooks = partial(entries.add_hooks, name=name, words=words, shell=shell)
    return _by_file(name, project, server, add_hooks if hooks else None)


def repairs(*, project: bool) -> Iterator[Edits]:
    """For every host, what makes the entries that are there work again. A project's files are changed only if asked."""
    for name in HOSTS:
        for found in installations(name):
            if project or not found.project:
                yield from _repairs(found)


def _repairs(found: Installation) -> Iterator[Edits]:
    host, command = HOSTS[found.host], entries.own_command()

    def point_servers(document: entries.Document) -> None:
        for name, words in entries.our_servers(document, host).items():
            if is_dead(words, project=found.project):
                entries.point_server(document[host.key][name], host, command)

    if any(is_dead(words, project=found.project) for words in found.servers.values()):
        yield {host.server_file(found.project): point_servers}
    if host.hooks and (
        found.loses_arguments or any(is_dead(each, project=found.project) for each in found.hooks.values())
    ):
        locations = found.hook_locations | entries.server_locations(found.settings, host)
        words, shell = (
            entries.hook_words(found.host, command, locations),
            needs_shell(found.host, project=found.project),
        )
        yield {host.hooks_file(found.project): partial(entries.point_hooks, hooks=host.hooks, words=words, shell=shell)}


def removal(name: str, *, project: bool) -> Edits:
    host = HOSTS[name]
    server = _in_turn(partial(wrapping.unwrap, host=host), partial(entries.remove_server, host=host))
    edits = _by_file(name, project, server, entries.remove_hooks)
    if host.other_folder and os.path.exists(other := host._replace(folder=host.other_folder).server_file()):
        edits[other] = server
    return edits


def is_as_installed(document: entries.Document) -> bool:
    """Whether the user has added nothing, such as a key, to our server's entry or to the plugin."""
    for table in document:
        entry = entries.table_at(document, table, entries.SERVER_NAME)
        variables = entries.table_at(entry, "env") | entries.table_at(entry, "environment")
        if entry.keys() - {"type", "command", "args", "env", "environment"} or variables.keys() - {*LOCATIONS}:
            return False
    return entries.FOREIGN not in document


def _by_file(name: str, project: bool, server: Edit, hooks: Edit | None) -> Edits:
    host = HOSTS[name]
    if project and not host.project_file:
        if hooks and host.hooks:
            return {host.hooks_file(project): hooks}
        raise InputError(f"{host.title} has no servers for one project. Leave out --project.")
    if not (hooks and host.hooks):
        return {host.server_file(project): server}
    if host.hooks_file(project) != host.server_file(project):
        return {host.server_file(project): server, host.hooks_file(project): hooks}
    return {host.server_file(project): _in_turn(server, hooks)}


def _in_turn(first: Edit, second: Edit) -> Edit:
    def both(document: entries.Document) -> None:
        first(document)
        second(document)

    return both
