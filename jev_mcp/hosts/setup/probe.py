"""What is installed in a host, and whether it can still start."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from jev_mcp.errors import ConfigError
from jev_mcp.hosts.setup import entries, versions
from jev_mcp.hosts.setup.catalog import HOSTS
from jev_mcp.hosts.setup.entries import Document, table_at
from jev_mcp.hosts.setup.files import SettingsFile
from jev_mcp.hosts.setup.wrapping import is_wrapped

_START_SECONDS = 30


class Installation(NamedTuple):
    host: str
    project: bool
    settings: Document  # of its files together
    unreadable: tuple[str, ...]

    @property
    def servers(self) -> dict[str, list[str]]:
        return entries.our_servers(self.settings, HOSTS[self.host])

    @property
    def wrapped(self) -> dict[str, list[str]]:
        """The servers that stand behind the proxy."""
        return {name: words for name, words in self.servers.items() if is_wrapped(words)}

    @property
    def hooks(self) -> dict[str, list[str]]:
        return entries.installed_hooks(self.settings)

    @property
    def has_plugin(self) -> bool:
        """Whether Claude Code's plugin is on, which brings hooks of its own."""
        plugins = table_at(self.settings, "enabledPlugins").items()
        return any(name.startswith(f"{entries.SERVER_NAME}@") and is_on for name, is_on in plugins)

    @property
    def hook_locations(self) -> dict[str, str]:
        return entries.hook_locations(next(iter(self.hooks.values()), []))

    @property
    def has_arguments(self) -> bool:
        return any("args" in handler for _, handler in entries.our_hooks(self.settings))

    @property
    def loses_arguments(self) -> bool:
        """Whether this host or another may run its hooks without their `args`."""
        return self.has_arguments and needs_shell(self.host, project=self.project)


def installations(name: str) -> Iterator[Installation]:
    """For the user and for this folder, where there is something of ours or a file that cannot be read."""
    host, seen = HOSTS[name], set()
    for project in (False, True):
        settings: Document = {}
        unreadable = []
        for path in [path for path in host.files(project) if path not in seen]:
            seen.add(path)  # in the home folder, a project's files are the user's
            try:
                document = SettingsFile(path).document
                settings |= document | {"hooks": table_at(settings, "hooks") | table_at(document, "hooks")}
            except ConfigError as error:
                unreadable.append(str(error))
        found = Installation(name, project, settings, tuple(unreadable))
        if found.servers or found.hooks or found.has_plugin or unreadable:
            yield found


def needs_shell(name: str, *, project: bool) -> bool:
    """A host that borrows these hooks and drops their `args` would run a bare Python, which checks nothing.

    There is no telling which hosts will open a project.
    """
    hooks = HOSTS[name].hooks
    if not (hooks and hooks.program_key):
        return True
    return any(project or HOSTS[each].is_present() for each in hooks.borrowers) or versions.is_too_old(name)


def is_dead(words: list[str], *, project: bool) -> bool:
    """Whether this command of ours no longer starts jev-mcp. A project's file may name anything, so that is not run."""
    program, own = words[0], entries.own_command()
    if not shutil.which(program):
        return True
    is_trusted = program == own[0] or (not project and os.path.isabs(program))
    return is_trusted and len(entries.our_start(words)) == len(own) and not _starts(program)


@cache
def _starts(python: str) -> bool:
    command = [python, *entries.own_command()[1:], "--version"]
    try:
        return not subprocess.run(
            command, input=b"", capture_output=True, check=False, timeout=_START_SECONDS
        ).returncode
    except (OSError, subprocess.TimeoutExpired):
        return False
