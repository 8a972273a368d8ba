"""Finding each backend's key, and storing one."""

import json
import os
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from jev_mcp.config import places
from jev_mcp.config.schema import parse_toml
from jev_mcp.config.settings import Key
from jev_mcp.config.vendors import VENDORS
from jev_mcp.errors import ConfigError

FORMAT_VERSION = 1
LOGIN = "login"


class FoundKey(NamedTuple):
    key: Key
    source: str


def find_keys(values: Mapping[str, Any], problems: list[str]) -> dict[str, list[FoundKey]]:
    """Every key that is configured, by backend, the one to use first."""
    try:
        stored = stored_keys()
    except ConfigError as error:
        stored = {}
        problems.append(str(error))
    found = {}
    for name, vendor in VENDORS.items():
        candidates = (
            (places.variable(vendor.key_variable), vendor.key_variable),
            (values.get(f"backends.{name}.api_key"), "api_key"),
            (_from_file(name, values, problems), "api_key_file"),
            (stored.get(name), LOGIN),
        )
        found[name] = [FoundKey(Key(key), source) for key, source in candidates if key and not key.startswith("${")]
        if not vendor.key_variable and stored.get(name) == "":  # `login` has stored the choice alone
            found[name].append(FoundKey(Key(), LOGIN))
    return found


def fits_a_header(key: str) -> bool:
    return key.isascii() and key.isprintable() and " " not in key


def stored_keys() -> dict[str, str]:
    path = places.keys_file()
    try:
        return _parse_stored(path, places.read_utf8(path))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None


def store_key(backend: str, key: str) -> str:
    """Keep a key in a file that only its owner may read. Returns the file's path."""
    lines = [f"{name} = {json.dumps(value)}" for name, value in (stored_keys() | {backend: key}).items()]
    places.write_atomically(places.keys_file(), "\n".join([f"version = {FORMAT_VERSION}", "", "[keys]", *lines, ""]))
    return places.keys_file()


@lru_cache(maxsize=2)
def _parse_stored(path: str, text: str) -> dict[str, str]:
    document = parse_toml(path, text)
    if document.get("version") != FORMAT_VERSION or not isinstance(document.get("keys"), dict):
        raise ConfigError(f"{path}: not a version {FORMAT_VERSION} key file. Upgrade jev-mcp, or remove it and log in.")
    return {name: str(key).strip() for name, key in document["keys"].items()}


def _from_file(name: str, values: Mapping[str, Any], problems: list[str]) -> str:
    setting = f"backends.{name}.api_key_file"
    if setting not in values:
        return ""
    # Relative to the user's file, never to the open project.
    path = os.path.join(os.path.dirname(places.user_file()), os.path.expanduser(values[setting]))
    try:
        return places.read_utf8(path).strip()
    except (OSError, ValueError) as error:
        problems.append(f"{places.user_file()}: {setting} cannot be read: {getattr(error, 'strerror', error)}")
        return ""
