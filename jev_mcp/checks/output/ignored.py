"""`output.ignore`: the secrets that the user has declared to be made up."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatch

from jev_mcp.config.settings import Settings
from jev_mcp.local.secrets import Secret, fingerprint

_PLAIN_READ = r"\s*(?:cat|head|tail|nl|bat|less|type)(?: +-\w+| +\d+)*((?: +[\w./@+-]+)+)\s*"
_LONGEST_PATH = 300


def without_ignored(
    secrets: list[Secret], output: str, command: str, paths: Sequence[str], settings: Settings
) -> list[Secret]:
    """A secret is a dummy by its fingerprint, or by its file: the one read, or the one that grep names on its line."""
    ignore = settings.output.ignore
    read = re.fullmatch(_PLAIN_READ, command)
    files = paths or (read[1].split() if read else ())
    from_ignored_files = bool(files) and all(_ignored(path, settings) for path in files)
    searched = re.match(r"\s*(?:git )?(?:e?grep|rg) ", command)

    def is_dummy(secret: Secret) -> bool:
        value = output[secret.start : secret.end]
        if any(key in value for key in settings.secrets):
            return False
        line = output[max(0, secret.start - _LONGEST_PATH) : secret.start].rpartition("\n")[2]
        named = searched and re.match(r"([^\s:]+):", line)
        return from_ignored_files or fingerprint(value) in ignore or bool(named and _ignored(named[1], settings))

    return [secret for secret in secrets if not is_dummy(secret)]


def _ignored(path: str, settings: Settings) -> bool:
    """A relative pattern matches at any depth below the working folder, and a folder covers all that it holds."""
    folder = os.path.join(settings.origin.folder, "")
    whole = os.path.normpath(os.path.join(folder, path))
    for entry in settings.output.ignore:
        pattern = os.path.normpath(os.path.expanduser(entry))
        subject = whole if os.path.isabs(pattern) else os.sep + whole.removeprefix(folder)
        if any(fnmatch(subject, os.path.join("*", pattern) + below) for below in ("", os.sep + "*")):
            return True
    return False
