"""Which of a host's files to change, and how."""

import os
from functools import partial

from jev_mcp.config import places
from jev_mcp.errors import InputError
from jev_mcp.hosts.setup import entries
from jev_mcp.hosts.setup.catalog import HOSTS
from jev_mcp.hosts.setup.files import Edit

# A host starts its servers with a bare environment, in which they must still find the user's settings and keys.
_LOCATIONS = ("JEV_MCP_CONFIG", "XDG_CONFIG_HOME", "XDG_STATE_HOME")


def installation(name: str, *, hooks: bool, project: bool) -> dict[str, Edit]:
    given = {variable: os.path.expanduser(places.variable(variable)) for variable in _LOCATIONS}
    locations = {variable: os.path.abspath(path) for variable, path in given.items() if path}
    return additions(name, entries.own_command(), hooks=hooks, project=project, environment=locations)


def additions(
    name: str, command: list[str], *, hooks: bool, project: bool = False, environment: dict[str, str] | None = None
) -> dict[str, Edit]:
    server = partial(entries.add_server, host=HOSTS[name], command=command, environment=environment or {})
    return _by_file(name, project, server, partial(entries.add_hooks, name=name, command=command) if hooks else None)


def removal(name: str, *, project: bool) -> dict[str, Edit]:
    return _by_file(name, project, partial(entries.remove_server, host=HOSTS[name]), entries.remove_hooks)


def is_as_installed(document: entries.Document) -> bool:
    """Whether the user has added nothing, such as a key, to our server's entry."""
    for table in document:
        entry = entries.table_at(document, table, entries.SERVER_NAME)
        variables = entries.table_at(entry, "env") | entries.table_at(entry, "environment")
        if entry.keys() - {"type", "command", "args", "env", "environment"} or variables.keys() - {*_LOCATIONS}:
            return False
    return True


def is_present(name: str) -> bool:
    return os.path.isdir(HOSTS[name].folder()) or os.path.exists(HOSTS[name].server_file())


def _by_file(name: str, project: bool, server: Edit, hooks: Edit | None) -> dict[str, Edit]:
    host = HOSTS[name]
    if project and not host.project_file:
        raise InputError(f"{host.title} has no settings for one project. Leave out --project.")
    if not (hooks and host.hooks):
        return {host.server_file(project): server}
    if host.hooks_file(project) != host.server_file(project):
        return {host.server_file(project): server, host.hooks_file(project): hooks}

    def both(document: entries.Document) -> None:
        server(document)
        hooks(document)

    return {host.server_file(project): both}
