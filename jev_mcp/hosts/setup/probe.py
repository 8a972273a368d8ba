"""What is installed in a host, what is wrong with it, and how to mend that."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from jev_mcp.errors import ConfigError
from jev_mcp.hosts.hooks import store
from jev_mcp.hosts.setup import entries
from jev_mcp.hosts.setup.catalog import HOSTS
from jev_mcp.hosts.setup.entries import table_at
from jev_mcp.hosts.setup.files import SettingsFile

# The settings with which a host skips every hook, and the value that does it.
_SWITCHES = {
    "claude-code": ("disableAllHooks", True),
    "codex": ("features.hooks", False),
    "gemini": ("hooksConfig.enabled", False),
}


class Installation(NamedTuple):
    host: str
    project: bool
    server: list[str]
    hooks: dict[str, str]
    settings: dict[str, Any]  # of its files together
    unreadable: tuple[str, ...]

    @property
    def summary(self) -> str:
        parts = [part for part in ("server", "hooks", "unreadable") if getattr(self, part)]
        return " and ".join(parts) + (" in this project" if self.project else "")


def installations(name: str) -> Iterator[Installation]:
    """For the user and for this folder, where there is something of ours or a file that cannot be read."""
    host, seen = HOSTS[name], set()
    for project in (False, True) if host.project_file else (False,):
        paths = [host.server_file(project), *([host.hooks_file(project)] if host.hooks else [])]
        settings: dict[str, Any] = {}
        unreadable = []
        for path in dict.fromkeys(path for path in paths if path not in seen):
            seen.add(path)  # in the home folder, a project's files are the user's
            try:
                document = SettingsFile(path).document
                settings |= document | {"hooks": table_at(settings, "hooks") | table_at(document, "hooks")}
            except ConfigError as error:
                unreadable.append(str(error))
        server, hooks = entries.installed_server(settings, host), entries.installed_hooks(settings)
        if server or hooks or unreadable:
            yield Installation(name, project, server, hooks, settings, tuple(unreadable))


def problems(found: Installation) -> Iterator[str]:
    host = HOSTS[found.host]
    again = f"Run `jev-mcp install {found.host}{' --hooks' * bool(found.hooks)}{' --project' * found.project}`."
    yield from (f"{error}. Mend that file." for error in found.unreadable)
    for program in {*found.server[:1], *(entries.words_of(line)[0] for line in found.hooks.values())}:
        if not shutil.which(program):
            yield f"{program} is gone, or is not a program. {again}"
        # Only our own is tried: a project's file may name anything.
        elif program == entries.own_command()[0] and not _starts():
            yield f"{program} cannot import jev_mcp without PYTHONPATH. Install the package for it."
    if not (found.hooks and host.hooks):
        return
    if missing := [event for event in host.hooks.events if event not in found.hooks]:
        yield f"There is no hook on {', '.join(missing)}. {again}"
    if found.host in _SWITCHES:
        switch, off = _SWITCHES[found.host]
        *tables, key = switch.split(".")
        if table_at(found.settings, *tables).get(key) is off:
            yield f"{host.title} skips all hooks. Remove {switch} from its settings."
    if found.host == "codex" and not _trusted_by_codex(found):
        yield host.hooks.advice


def last_heard(name: str) -> str:
    """When this host last ran the prompt hook, which shows that it runs hooks at all."""
    return str(store.read("heard", name).get("time", ""))


@cache
def _starts() -> bool:
    return subprocess.run([*entries.own_command(), "--version"], capture_output=True, check=False).returncode == 0


def _trusted_by_codex(found: Installation) -> bool:
    """Codex notes each trusted hook in the user's config.toml, under the hook's file, event and position."""
    host = HOSTS["codex"]
    try:
        state = table_at(SettingsFile(host.server_file()).document, "hooks", "state")
    except ConfigError:
        return False
    trusted = {
        (os.path.realpath(path), position)
        for key in state
        if table_at(state, key).get("trusted_hash") and table_at(state, key).get("enabled", True)
        for path, position in re.findall(r"^(.*):(\w+:\d+):\d+$", key)
    }
    return all(
        (os.path.realpath(host.hooks_file(found.project)), f"{_snake_case(event)}:{index}") in trusted
        for event in found.hooks
        for index, group in enumerate(found.settings["hooks"][event])
        if entries.installed_hooks({"hooks": {event: [group]}})
    )


def _snake_case(name: str) -> str:
    return re.sub(r"\B([A-Z])", r"_\1", name).lower()
