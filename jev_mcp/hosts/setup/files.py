"""Changing a settings file, JSON or TOML, without losing anything else in it."""

import copy
import os
import stat
import tomllib
from collections.abc import Callable, MutableMapping
from typing import Any

import tomlkit

from jev_mcp.config import places
from jev_mcp.errors import ConfigError
from jev_mcp.hosts.setup import jsonc

BACKUP_SUFFIX = ".jev-mcp.bak"

Edit = Callable[[dict[str, Any]], None]

_BOM = "\ufeff"


class SettingsFile:
    """Raises ConfigError, with the cause, for a file that it could not put back as it found it."""

    def __init__(self, path: str, *, toml: bool = False) -> None:
        self.path = path
        self._toml = toml or path.endswith(".toml")
        try:
            self._text = self._read()
            self.document = self._parse(self._text)
        except (OSError, ValueError, RecursionError) as error:
            raise self._error(error) from None

    def edited(self, edit: Edit) -> str | None:
        """The whole new text, or None if the edit changes nothing."""
        wanted, body = copy.deepcopy(self.document), self._text.removeprefix(_BOM)
        windows_lines = 0 < body.count("\r\n") == body.count("\n")
        try:
            edit(wanted)
            if wanted == self.document:
                return None
            body = body.replace("\r\n", "\n") if windows_lines else body
            body = _rewritten_toml(body, self.document, wanted) if self._toml else jsonc.rewritten(body, wanted)
            if self._parse(body) != wanted:
                raise ValueError("its layout does not allow the change")
        except ValueError as error:
            raise self._error(error) from None
        return _BOM * self._text.startswith(_BOM) + (body.replace("\n", "\r\n") if windows_lines else body)

    def save(self, text: str) -> str:
        """Returns the path of the backup, if there was anything to back up."""
        try:
            if not os.path.exists(self.path):
                places.write_atomically(self.path, text)
                return ""
            mode = stat.S_IMODE(os.stat(self.path).st_mode)
            if not mode & stat.S_IWUSR:
                raise ValueError("it is read-only")
            if self._read() != self._text:
                raise ValueError("another program has just changed it")
            backup = self.path + BACKUP_SUFFIX
            if os.path.islink(backup):  # a project could aim one at any file
                os.unlink(backup)
            places.write_atomically(backup, self._text)
            places.write_atomically(self.path, text, mode)
        except (OSError, ValueError) as error:
            raise self._error(error) from None
        return backup

    def _read(self) -> str:
        if not os.path.exists(self.path):
            return ""
        if not os.path.isfile(self.path):
            raise ValueError("it is not a regular file")
        with open(self.path, encoding="utf-8", newline="") as file:
            return file.read()

    def _parse(self, text: str) -> dict[str, Any]:
        return (tomllib.loads if self._toml else jsonc.parse)(text.removeprefix(_BOM))

    def _error(self, error: Exception) -> ConfigError:
        cause = "it is not UTF-8" if isinstance(error, UnicodeError) else getattr(error, "strerror", error)
        return ConfigError(f"{self.path}: {cause}")


def snippet(path: str, edit: Edit) -> str:
    """What the edit would make of an empty file of this kind."""
    document: dict[str, Any] = {}
    edit(document)
    return _rewritten_toml("", {}, document) if path.endswith(".toml") else jsonc.rewritten("", document)


def _rewritten_toml(text: str, present: dict[str, Any], wanted: dict[str, Any]) -> str:
    document = tomlkit.parse(text)
    _update(document, present, wanted)
    new = tomlkit.dumps(document)
    # tomlkit counts the comments above the next table as part of the one before, and drops them with it.
    remaining = new.splitlines()
    lost = [line for line in text.splitlines() if line.lstrip().startswith("#") and line not in remaining]
    if lost:
        raise ValueError("a comment would be lost")
    return new if text.endswith("\n\n") or not new.endswith("\n\n") else new[:-1]


def _update(table: MutableMapping[str, Any], present: dict[str, Any], wanted: dict[str, Any]) -> None:
    for key in present.keys() - wanted.keys():
        del table[key]
    for key, value in wanted.items():
        if isinstance(value, dict) and isinstance(present.get(key), dict):
            _update(table[key], present[key], value)
        elif present.get(key) != value:
            table[key] = value
