"""Which folder a call means. A server need not take a relative path from the one that it was started in."""

import os
from collections.abc import Sequence
from functools import cache

from jev_mcp.config import places
from jev_mcp.hosts.hooks.dialects import Json
from jev_mcp.local.calls import PATHS, parse_call
from jev_mcp.local.paths.spelling import absolute, is_absolute, is_under
from jev_mcp.local.scene import Scene
from jev_mcp.local.trace.tools.files import DESTINATIONS, OUTPUTS, SOURCES
from jev_mcp.local.trace.tools.locality import local_path


def folders_meant(tool: str, arguments: Json, own: str, named: Sequence[str]) -> list[str]:
    """All those that hold one of the call's relative paths; or else the one to take for its project.

    `own` is where the server started, and `named` are the client's roots and the words of the server's command.
    """
    offered = [folder for folder in map(_as_folder, named) if folder]
    if not offered:
        return [own]
    words = parse_call(tool, arguments).strings(f"{PATHS} {SOURCES} {DESTINATIONS} {OUTPUTS}")
    relative = [word for word in words if not is_absolute(word.replace("\\", "/"))]
    holding = [each for each in (*offered, own) if any(os.path.lexists(os.path.join(each, word)) for word in relative)]
    paths = [absolute(word, "", places.home()) for word in words]
    around = (each for each in offered if any(is_under(path, absolute(each, "", "")) for path in paths))
    # A desktop host starts its servers in home or the root, which says nothing of where they work.
    usual = offered[0] if relative or own in places.too_wide() else own
    return list(dict.fromkeys(holding)) or [next(around, usual)]


@cache
def _as_folder(word: str) -> str:
    path = word.partition("=")[2] if word.startswith("-") else word  # as in `--root=notes`
    path = os.path.expanduser(local_path(path, "here", Scene()))
    return os.path.abspath(path) if os.path.isdir(path) else ""
