"""Changing a settings file, JSON, TOML or OpenCode's plugin, without losing anything else in it."""

import copy
import json
import os
import stat
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Any

from jev_mcp.config import places
from jev_mcp.errors import ConfigError
from jev_mcp.hosts.setup import backups, jsonc, owners, plugin, toml
from jev_mcp.hosts.setup.entries import FOREIGN

Edit = Callable[[dict[str, Any]], None]

_BOM = "\ufeff"
_EMPTY = ("", "{}", '{"version":1}')


class SettingsFile:
    """Raises ConfigError, with the cause, for a file that it could not put back as it found it."""

    def __init__(self, path: str, *, kind: ModuleType | None = None) -> None:
        self.path = path
        self._format = kind or _format_of(path)
        try:
            self._text = self._read()
            self.document: dict[str, Any] = self._format.parse(self._text.removeprefix(_BOM))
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
            body = self._format.rewritten(body, wanted)
        except ValueError as error:
            raise self._error(error) from None
        text: str = body.replace("\n", "\r\n") if windows_lines else body
        return _BOM + text if self._text.startswith(_BOM) else text

    def undone(self, removal: Edit) -> str | None:
        """As `edited`, but from the very text that it had before `install`, if nobody has changed it since."""
        text = self.edited(removal)
        if text is not None and (backup := backups.before_install(self.path, self._text)):
            with suppress(ConfigError):  # a damaged backup must not keep jev-mcp in
                earlier = SettingsFile(backup, kind=self._format)
                return earlier._text if (cleared := earlier.edited(removal)) is None else cleared
        return text

    def write(self, text: str) -> None:
        with self._about_to_change():
            self._put(text)

    def save_installed(self, text: str) -> str:
        """Returns what was done, in a sentence."""
        with self._about_to_change():
            if is_there := os.path.exists(self.path):
                backup = backups.before_install(self.path, self._text)
                backup = backups.keep(self.path, self._text) if backup is None else backup
            else:
                backup = ""
            self._put(text)
        backups.note_install(self.path, text, backup)
        return self._changed(backup) if is_there else f"Wrote {self.path}."

    def save_uninstalled(self, text: str, *, disposable: bool) -> str:
        """Returns what was done, in a sentence. A `disposable` file that is left empty is removed."""
        with self._about_to_change():
            began_as_ours = not backups.exists_for(self.path) or backups.before_install(self.path, self._text) == ""
            ours = disposable and began_as_ours and not os.path.islink(self.path)
            ours |= self._format is plugin and FOREIGN not in self.document
            backups.forget_install(self.path)
            if ours and "".join(text.split()) in _EMPTY:
                os.unlink(self.path)
                return f"Removed {self.path}, which held nothing else."
            backup = backups.keep(self.path, self._text)
            self._put(text)
        return self._changed(backup)

    @contextmanager
    def _about_to_change(self) -> Iterator[None]:
        try:
            if os.path.exists(self.path) and not os.stat(self.path).st_mode & stat.S_IWUSR:
                raise ValueError("it is read-only")
            if self._read() != self._text:
                raise ValueError("another program has just changed it")
            yield
        except (OSError, ValueError) as error:
            raise self._error(error) from None

    def _put(self, text: str) -> None:
        if os.path.exists(self.path):
            status = os.stat(self.path)
            places.write_atomically(self.path, text, stat.S_IMODE(status.st_mode), status)
        else:
            owners.make_file(self.path, text)

    def _changed(self, backup: str) -> str:
        return f"Changed {self.path}; the old one is {backup}." if backup else f"Changed {self.path}."

    def _read(self) -> str:
        if not os.path.exists(self.path):
            return ""
        if not os.path.isfile(self.path):
            raise ValueError("it is not a regular file")
        with open(self.path, encoding="utf-8", newline="") as file:
            return file.read()

    def _error(self, error: Exception) -> ConfigError:
        cause = "it is not UTF-8" if isinstance(error, UnicodeError) else getattr(error, "strerror", error)
        if isinstance(error, json.JSONDecodeError | tomllib.TOMLDecodeError):
            cause = f"it is not valid {'TOML' if self._format is toml else 'JSON'} ({error})"
        return ConfigError(f"{self.path}: {cause}")


def snippet(path: str, edit: Edit) -> str:
    """What the edit would make of an empty file of this kind."""
    document: dict[str, Any] = {}
    edit(document)
    text: str = _format_of(path).rewritten("", document)
    return text


def _format_of(path: str) -> ModuleType:
    return {".toml": toml, ".js": plugin}.get(os.path.splitext(path)[1], jsonc)
