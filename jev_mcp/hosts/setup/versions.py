"""Whether a host is new enough to start a hook with no shell. An older one would run a bare Python, or nothing."""

import os
import re
import shutil
import subprocess
from functools import cache

from jev_mcp.hosts.setup.catalog import HOSTS

_ANSWER_SECONDS = 20


def is_too_old(name: str) -> bool:
    needed = _needed(name)
    return bool(needed and (found := _version(shutil.which(needed[0]))) and _numbers(found) < _numbers(needed[1]))


def doubt(name: str) -> str:
    """What to tell the user of hooks that need no shell, where the host's version is not known."""
    needed = _needed(name)
    if not needed or _version(shutil.which(needed[0])):
        return ""
    return (
        f"`{needed[0]} --version` gives no version here, and {HOSTS[name].title} before {needed[1]} may skip these "
        f"hooks. If yours is older, update it, or install again with `{needed[0]}` on the PATH."
    )


def _needed(name: str) -> tuple[str, str] | None:
    hooks = HOSTS[name].hooks
    return hooks.args_since if hooks else None


@cache
def _version(program: str | None) -> str:
    if not (program and os.path.isabs(program)):  # Windows also looks in the open project
        return ""
    try:
        ran = subprocess.run([program, "--version"], input=b"", capture_output=True, timeout=_ANSWER_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    found = re.search(rb"\d{1,9}\.\d{1,9}\.\d{1,9}", ran.stdout)
    return found[0].decode() if found else ""


def _numbers(version: str) -> list[int]:
    return list(map(int, version.split(".")))
