"""What the local judge may see of this machine's disk, for a caller that is on it."""

import os
import time
from typing import TYPE_CHECKING

from jev_mcp.local.paths import is_disposable, resolved
from jev_mcp.local.scene import MAX_SCRIPT_CHARS, Scene

if TYPE_CHECKING:
    from jev_mcp.local.workspace import Workspace

LOOKING_SECONDS = 2


def read_script(path: str) -> str | None:
    """A script runs whatever stray bytes it holds. A project may put a pipe or a device under any name."""
    try:
        if not os.path.isfile(path):
            return None
        with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
            return file.read(MAX_SCRIPT_CHARS + 1)
    except (OSError, ValueError):
        return None


def open_workspace(scene: Scene) -> "Workspace":
    from jev_mcp.disk import Disk

    # The disk names files by their real paths, so the project must be known by its own.
    real = scene._replace(cwd=scene.cwd and os.path.realpath(scene.cwd), home=os.path.realpath(scene.home))
    # It spells them with `/`, so a backslash is part of a name.
    deadline = time.monotonic() + LOOKING_SECONDS
    return Disk(lambda path: is_disposable(resolved(path.replace("\\", "_"), "", real), real), deadline)
