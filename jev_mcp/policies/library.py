"""Finding policies by name: built-in first, then the user's, then the project's, so that none can be shadowed."""

import os
from collections.abc import Iterator
from functools import cache, lru_cache

from jev_mcp.config import places
from jev_mcp.config.settings import Settings
from jev_mcp.errors import ConfigError, InputError, JevError
from jev_mcp.local.secrets import Masker
from jev_mcp.policies.masking import masked_policy
from jev_mcp.policies.parse import parse_policy, with_change
from jev_mcp.policies.policy import BUILT_IN, Policy

_BUILT_IN_FOLDER = os.path.join(os.path.dirname(__file__), "builtin")


@cache
def built_in(name: str) -> Policy:
    return parse_policy(name, BUILT_IN, places.read_utf8(os.path.join(_BUILT_IN_FOLDER, f"{name}.toml")))


def find_policy(name: str, settings: Settings) -> Policy:
    """The policy of that name. The gate's own comes with the cuts that the settings give it."""
    if name == settings.gate.policy:
        return gate_policy(settings)[0]
    # Only a person's own process may name a file; an MCP caller gets names alone.
    if name.lower().endswith(".toml") and settings.origin.via in ("cli", "api"):
        return _load(os.path.abspath(name), settings)
    return _named(name, settings, settings.origin.folder)


def gate_policy(settings: Settings) -> tuple[Policy, tuple[str, ...], tuple[str, ...]]:
    """The gate's policy, which is never a project's, with the errors and warnings met in applying `gate.cuts`."""
    name = settings.gate.policy
    if name.lower().endswith(".toml"):
        policy = _load(os.path.join(os.path.dirname(places.user_file()), os.path.expanduser(name)), settings)
    else:
        policy = _named(name, settings, "")
    errors: list[str] = []
    warnings: list[str] = []
    for change in settings.gate.cuts:
        try:
            policy = with_change(policy, change)
        except ConfigError as error:
            (warnings if change.lower_only else errors).append(str(error))
    return policy, tuple(errors), tuple(warnings)


def all_policies(settings: Settings) -> tuple[list[Policy], list[str]]:
    """Every policy that can be named, and what is wrong with the files that cannot."""
    policies: dict[str, Policy] = {}
    problems = []
    for name, path in _files(settings.origin.folder):
        if name in policies:
            problems.append(f"{path} is ignored: the name {name} is taken ({policies[name].source})")
            continue
        try:
            policies[name] = find_policy(name, settings)
        except JevError as error:
            problems.append(str(error))
    return list(policies.values()), problems


def policy_text(policy: Policy) -> str:
    built = os.path.join(_BUILT_IN_FOLDER, f"{policy.name}.toml")
    return places.read_utf8(built if policy.source == BUILT_IN else policy.source)


def _named(name: str, settings: Settings, project_folder: str) -> Policy:
    if name in _built_in_names():
        return built_in(name)
    files = list(_files(project_folder))
    for found, path in files:
        if found == name:
            return _load(path, settings)
    raise InputError(f"There is no policy {name!r}. The policies are {', '.join(dict(files))}.")


@cache
def _built_in_names() -> dict[str, str]:
    return dict(_listed(_BUILT_IN_FOLDER))


def _files(project_folder: str) -> Iterator[tuple[str, str]]:
    yield from _built_in_names().items()
    yield from _listed(os.path.join(os.path.dirname(places.user_file()), "policies"))
    if project_folder:
        for folder in places.upwards(project_folder, places.PROJECT_POLICIES):
            yield from _listed(folder)


def _listed(folder: str) -> list[tuple[str, str]]:
    try:
        files = sorted(file for file in os.listdir(folder) if not file.startswith("."))
    except OSError:
        return []
    return [(file.removesuffix(".toml"), os.path.join(folder, file)) for file in files if file.endswith(".toml")]


def _load(path: str, settings: Settings) -> Policy:
    try:
        return _masked(path, places.read_utf8(path), settings.secrets)
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None


@lru_cache(maxsize=64)
def _masked(path: str, text: str, secrets: tuple[str, ...]) -> Policy:
    return masked_policy(parse_policy(os.path.basename(path).removesuffix(".toml"), path, text), Masker(secrets))
