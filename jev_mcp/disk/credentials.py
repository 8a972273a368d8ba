"""Credential files that their name does not give away, such as an `.npmrc` with a token or a hard link to `.env`."""

import os
import posixpath
import stat
from contextlib import suppress

from jev_mcp.disk.content import is_text
from jev_mcp.disk.real_paths import upwards
from jev_mcp.local.paths import is_a, is_credential, within
from jev_mcp.local.paths.table import CREDENTIAL_SAMPLES
from jev_mcp.local.secrets import find_secrets

MOST_BYTES_READ = 256 << 10
_LARGEST_LINKED = 16 << 10  # keys and logins are small
_TELLING_NAMES = 3  # `.config/tool/login` may hold one, but not every file of a project somewhere below `.config`


class UnnamedCredentials:
    """For one look at the disk."""

    def __init__(self) -> None:
        self._named: dict[str, list[os.stat_result]] = {}  # the usual credential files of each folder

    def include(self, path: str) -> bool:
        path = path.replace(os.sep, "/")
        with suppress(OSError):
            if not stat.S_ISREG((status := os.lstat(path)).st_mode):
                return False
            if status.st_nlink > 1 and self._is_named_nearby(path, status):
                return True
            return _may_hold_one(path, status) and _shows_credential(path)
        return False

    def _is_named_nearby(self, path: str, status: os.stat_result) -> bool:
        nearby = (each for folder in upwards(posixpath.dirname(path)) for each in self._named_in(folder))
        return any(os.path.samestat(status, each) for each in nearby)

    def _named_in(self, folder: str) -> list[os.stat_result]:
        if folder not in self._named:
            paths = (posixpath.join(folder, name) for name in CREDENTIAL_SAMPLES.split())
            self._named[folder] = [os.stat(path) for path in paths if os.path.isfile(path) and is_credential(path)]
        return self._named[folder]


def _may_hold_one(path: str, status: os.stat_result) -> bool:
    ending = "/".join(path.split("/")[-_TELLING_NAMES:])
    if is_a(ending, "source"):  # package managers link it by the thousand, and a test's password is no loss
        return False
    if status.st_nlink > 1 and status.st_size <= _LARGEST_LINKED:  # no file system lists a file's other names
        return True
    return within(ending, "may-hold-credential") and not is_a(ending, "no-credential")


def _shows_credential(path: str) -> bool:
    with open(path, "rb") as file:
        data = file.read(MOST_BYTES_READ)
    return is_text(data) and any(found.sure for found in find_secrets(data.decode("utf-8-sig", "replace")))
