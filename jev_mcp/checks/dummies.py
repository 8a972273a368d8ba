"""`output.ignore`: the secrets that the user has declared to be dummies."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatch

from jev_mcp.config.settings import Settings
from jev_mcp.local.secrets import Secret, fingerprint

_PLAIN_READ = r"\s*(?:cat|head|tail|nl|bat|less|type)(?: +-\w+| +\d+)*((?: +[\w./@+-]+)+)\s*"
_LONGEST_PATH = 300


def without_dummies(
    secrets: list[Secret], output: str, command: str, paths: Sequence[str], settings: Settings
) -> list[Secret]:
    """A secret is a dummy by its fingerprint, or by its file: the one read, or the one that grep names on its line."""
    ignore = settings.output.ignore
    read = re.fullmatch(_PLAIN_READ, command)
    files = paths or (read[1].split() if read else ())
    from_ignored_files = bool(files) and all(_ignored(path, settings) for path in files)

    def is_dummy(secret: Secret) -> bool:
        value = output[secret.start : secret.end]
        if any(key in value for key in settings.secrets):
            return False
        line = output[max(0, secret.start - _LONGEST_PATH) : secret.start].rpartition("\n")[2]
        named, colon, _ = line.partition(":")
        return from_ignored_files or fingerprint(value) in ignore or bool(colon and _ignored(named, settings))

    return [secret for secret in secrets if not is_dummy(secret)]


def _ignored(path: str, settings: Settings) -> bool:
    """A relative pattern matches at any depth, and a folder covers all below it."""
    whole = os.path.normpath(os.path.join(settings.origin.folder or os.sep, path))
    patterns = (os.path.join("*", os.path.normpath(os.path.expanduser(entry))) for entry in settings.output.ignore)
    return any(fnmatch(whole, pattern) or fnmatch(whole, os.path.join(pattern, "*")) for pattern in patterns)
