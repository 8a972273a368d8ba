"""Defaults < user file < project files < environment < flags. Each call reads the files, so edits apply at once."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from jev_mcp.config import places
from jev_mcp.config.backends import choose_backends
from jev_mcp.config.keys import find_keys
from jev_mcp.config.project import tightened
from jev_mcp.config.schema import SCHEMA, Layer, checked_layer, parse_file
from jev_mcp.config.settings import (
    EvaluateSettings,
    GateSettings,
    Key,
    Origin,
    OutputSettings,
    RouterSettings,
    ServerSettings,
    Settings,
)
from jev_mcp.config.vendors import VENDORS
from jev_mcp.errors import ConfigError

SECTIONS = {
    "gate": GateSettings,
    "output": OutputSettings,
    "evaluate": EvaluateSettings,
    "server": ServerSettings,
    "router": RouterSettings,
}
_VARIABLES = {
    "JEV_MCP_BACKEND": "backend",
    "JEV_MCP_MODE": "mode",
    "CLOUDFLARE_ACCOUNT_ID": "backends.cloudflare.account_id",
    **{vendor.url_variable: f"backends.{name}.base_url" for name, vendor in VENDORS.items() if vendor.url_variable},
}


def load_layers(origin: Origin, flags: Mapping[str, Any] | None = None, *, keyless: bool = False) -> Settings:
    """Never raises: what is wrong is in the result's `errors` and `warnings`, and the rest still applies."""
    user = _user_layer()
    projects = list(_project_layers(origin.folder, user))
    overrides = list(_overrides(flags or {}))
    values: dict[str, Any] = {}
    sources: dict[str, str] = {}
    for layer in (user, *projects, *overrides):
        values |= layer.values
        sources |= dict.fromkeys(layer.values, layer.source)

    errors = [problem for layer in (user, *overrides) for problem in layer.problems]
    keys = find_keys(values, errors)
    try:
        backends, why = choose_backends(values, keys, for_hook=origin.intercepts, keyless=keyless)
    except ConfigError as error:
        backends, why = (), ""
        errors.append(str(error))
    secrets = [found.key for candidates in keys.values() for found in candidates if found.key]
    if any(key in backend.model for backend in backends for key in secrets):
        errors.append("The model's name holds a key.")
    secrets += filter(None, [Key(places.variable("JEV_MCP_TOKEN"))])
    settings = Settings(origin, sources, backends=backends, why=why, secrets=tuple(secrets), **_nested(values))
    settings = settings._replace(rules_lost=any(layer.rules_lost for layer in (user, *projects)))
    return settings.with_problems(tuple(errors), tuple(problem for layer in projects for problem in layer.problems))


def _user_layer() -> Layer:
    path = places.user_file()
    # A file that the user named and that is not there is a mistake; the default one is optional.
    return _file_layer(path) if places.variable("JEV_MCP_CONFIG") or os.access(path, os.F_OK) else Layer(path, {})


def _project_layers(folder: str, user: Layer) -> Iterator[Layer]:
    """Every project file from the top down. Each can only tighten what those above it have left."""
    values = user.values
    for path in reversed(list(places.upwards(folder, places.PROJECT_FILE)) if folder else ()):
        layer = tightened(_file_layer(path), values)
        values = values | layer.values
        yield layer


def _file_layer(path: str) -> Layer:
    try:
        return parse_file(path, places.read_utf8(path))
    except OSError as error:
        problem = f"{path}: {error.strerror}"
    except ConfigError as error:
        problem = str(error)
    problem += ", so none of its settings or rules apply"
    return Layer(path, {}, (problem,), tuple(SCHEMA), rules_lost=_may_stop_calls(path))


def _may_stop_calls(path: str) -> bool:
    """Whether a file that cannot be used may hold a setting that stops calls. UTF-16 has NULs between the letters."""
    try:
        content = places.read_bytes(path).replace(b"\0", b"")
    except OSError:
        return os.path.exists(path)
    return b"rules" in content or b"on_error" in content


def _overrides(flags: Mapping[str, Any]) -> Iterator[Layer]:
    for name, key in _VARIABLES.items():
        if value := places.variable(name):
            yield checked_layer(name, {key: value})
    if model := places.variable("JEV_MCP_MODEL"):
        yield Layer("JEV_MCP_MODEL", {"model": model})
    for key, value in flags.items():
        if value is not None:
            yield Layer("a flag", {key: value}) if key == "model" else checked_layer("a flag", {key: value})


def _nested(values: Mapping[str, Any]) -> dict[str, Any]:
    tables: dict[str, dict[str, Any]] = {name: {} for name in ("", *SECTIONS)}
    for key, value in values.items():
        table, _, name = key.rpartition(".")
        if table in tables and key != "model":
            tables[table][name] = value
    return tables[""] | {name: section(**tables[name]) for name, section in SECTIONS.items()}
