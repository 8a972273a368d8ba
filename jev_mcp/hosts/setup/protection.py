"""Whether a host is protected, why, and how to mend what is wrong."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple

from jev_mcp.config.layers import load_layers
from jev_mcp.config.settings import Origin
from jev_mcp.errors import ConfigError
from jev_mcp.folders import LOCATIONS
from jev_mcp.hosts.hooks import store
from jev_mcp.hosts.setup import entries, versions
from jev_mcp.hosts.setup.catalog import HOSTS, Host
from jev_mcp.hosts.setup.entries import table_at
from jev_mcp.hosts.setup.files import SettingsFile
from jev_mcp.hosts.setup.probe import Installation, installations, is_dead

Level = Literal["not protected", "partly protected", "ok"]
_LEVELS: tuple[Level, ...] = ("not protected", "partly protected", "ok")
_PLUGINS_COMMAND = ["jev-mcp"]


class Protection(NamedTuple):
    host: str
    level: Level
    why: str
    broken: bool = False  # something that was installed needs mending


class _Fault(NamedTuple):
    leaves: Level  # the most that hooks can still give
    message: str


def protections() -> Iterator[Protection]:
    """For each host that is on this machine, as seen from this folder."""
    for name, host in HOSTS.items():
        if found := list(installations(name)):
            each = [_protection(one) for one in found]
            best = max(each, key=lambda one: _LEVELS.index(one.level))
            whys = dict.fromkeys([best.why, *(one.why for one in each if one.broken)])
            yield Protection(name, best.level, _told_once(whys), any(one.broken for one in each))
        elif host.is_present():
            yield Protection(name, "not protected", f"jev-mcp is not installed. {_advice(name)}")


def _protection(found: Installation) -> Protection:
    faults = list(dict.fromkeys(_faults(found)))
    has_hooks = bool(found.hooks or found.has_plugin)
    most: Level = "ok" if has_hooks else "not protected"
    level = min([most, *(fault.leaves for fault in faults)], key=_LEVELS.index)
    wrapped = [name for name, words in found.wrapped.items() if not is_dead(words, project=found.project)]
    with _looking_in(found.hook_locations or entries.server_locations(found.settings, HOSTS[found.host])):
        mode, heard = load_layers(Origin("hook")).mode, store.read("heard", found.host).get("time")
    whys = [fault.message for fault in faults]
    if mode in ("off", "shadow") and (has_hooks or wrapped):
        level, whys = "not protected", [f"Nothing is stopped in {mode} mode. Run `jev-mcp mode guard`.", *whys]
    elif level == "ok":
        since = f"They last saw a prompt at {heard}." if heard else "No hook has run this week: restart the agent."
        whys.insert(0, f"Hooks check every call{' in this project' * found.project}. {since}")
        if found.has_arguments and not heard and (doubt := versions.doubt(found.host)):
            whys.append(doubt)
    elif level == "not protected" and wrapped:
        level, whys = "partly protected", [f"Only calls to these servers are checked: {', '.join(wrapped)}.", *whys]
    elif not has_hooks and not found.unreadable:
        whys.append(f"With no hooks, a call is checked only when the agent asks for that. {_advice(found.host)}")
    return Protection(found.host, level, " ".join(whys), broken=bool(faults))


def _told_once(whys: Iterable[str]) -> str:
    """Several faults may have one cure, which is then named after the last of them."""
    sentences = re.split(r"(?<=\.) ", " ".join(whys))
    return " ".join(reversed(dict.fromkeys(reversed(sentences))))


def _advice(name: str) -> str:
    return f"Run `jev-mcp install {name}{'' if HOSTS[name].hooks else ' --wrap'}`."


def _faults(found: Installation) -> Iterator[_Fault]:
    host = HOSTS[found.host]
    again = f"Run `jev-mcp install {found.host}{' --project' * found.project}`."
    yield from (_Fault("ok", f"{error}. Mend that file.") for error in found.unreadable)
    hooks = [*found.hooks.values()] or [_PLUGINS_COMMAND] * found.has_plugin
    dead_hooks = [words[0] for words in hooks if is_dead(words, project=found.project)]
    dead_servers = {name: words[0] for name, words in found.servers.items() if is_dead(words, project=found.project)}
    if programs := dict.fromkeys([*dead_hooks, *dead_servers.values()]):
        parts = ", ".join([*(["the hooks"] if dead_hooks else []), *(f"the server {name}" for name in dead_servers)])
        message = f"Dead entries: {parts}. {' and '.join(programs)} is gone, or cannot import jev_mcp. {again}"
        yield _Fault("not protected" if dead_hooks else "ok", message)
    if hooks and (file := _switched_off_in(host)) and host.hooks and host.hooks.switch:
        yield _Fault("not protected", f"{host.title} skips all hooks. Remove {host.hooks.switch.key} from {file}.")
    if not (found.hooks and host.hooks):
        return
    if missing := [event for event in host.hooks.events if event not in found.hooks]:
        yield _Fault("partly protected", f"There is no hook on {', '.join(missing)}. {again}")
    if entries.FOREIGN in found.settings:
        yield _Fault("partly protected", f"{host.hooks_file(found.project)} is edited or out of date. {again}")
    if entries.server_locations(found.settings, host).keys() - found.hook_locations.keys():
        yield _Fault("partly protected", f"The hooks are not told where the server's settings are. {again}")
    if found.has_arguments and versions.is_too_old(found.host):
        yield _Fault("not protected", f"This {host.title} is too old for hooks in that form. {again}")
    elif found.loses_arguments:
        yield _Fault("ok", f"Another agent here loads these hooks, and may not be able to start them. {again}")
    if found.host == "codex" and not _trusted_by_codex(found):
        yield _Fault("not protected", host.hooks.advice)


def _switched_off_in(host: Host) -> str:
    """The file that has the last word on the host's hooks, if that word is no."""
    if not (host.hooks and (switch := host.hooks.switch)):
        return ""
    *tables, key = switch.key.split(".")
    paths = [*(os.path.join(host.folder(), file) for file in switch.files), *map(os.path.abspath, switch.project_files)]
    for path in reversed(paths):
        with suppress(ConfigError):
            if key in (table := table_at(SettingsFile(path).document, *tables)):
                return path if table[key] is switch.off else ""
    return ""


@contextmanager
def _looking_in(locations: dict[str, str]) -> Iterator[None]:
    """See the settings and the state that the host's entries were told to use."""
    before = {name: os.environ[name] for name in LOCATIONS if name in os.environ}
    os.environ.update({name: path for name, path in locations.items() if path.isprintable()})
    try:
        yield
    finally:
        for name in locations:
            os.environ.pop(name, None)
        os.environ.update(before)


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
