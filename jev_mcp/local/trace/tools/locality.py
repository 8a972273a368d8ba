"""Where a tool does its work: on this machine, on another, or in a service's own store."""

import re
from typing import Literal

from jev_mcp.local.calls import Call
from jev_mcp.local.paths import resolved
from jev_mcp.local.paths.spelling import is_absolute
from jev_mcp.local.scene import Scene
from jev_mcp.local.syntax.words import names

# "store" is told by the arguments, and "service" only by the name.
Place = Literal["here", "machine", "store", "service", "unknown"]

FILE_SERVERS = "fs filesystem files commander editor serena jetbrains"
MACHINE_WORDS = "ssh sftp pod pods container sandbox"
MACHINE_KEYS = "host hostname pod podname container containerid sandboxid instanceid"
STORE_KEYS = "repo repository repositoryid projectid bucket bucketname driveid siteid"
SERVICES = (
    "github gitlab gitea bitbucket bucket blob drive gdrive onedrive sharepoint dropbox firestore firebase supabase "
    "obsidian notion confluence"
)
BEFORE_PATH = r"^file://(?:localhost)?(?:/(?=[A-Za-z]:))?"


def place_of(call: Call) -> Place:
    if call.kind == "fetch":
        return "unknown"
    if call.kind != "other" or call.name.mentions("filesystem") or names(FILE_SERVERS) & set(call.name.server):
        return "here"
    if names_a_store(call):
        return "store"
    if call.has(MACHINE_KEYS) or call.name.mentions(MACHINE_WORDS):
        return "machine"
    return "service" if call.name.mentions(SERVICES) else "unknown"


def names_a_store(call: Call) -> bool:
    """A `repo` that is spelt as a path is a folder on this machine."""
    values = call.fields.values(STORE_KEYS)
    return any(value and not (isinstance(value, str) and (value[0] == "." or is_absolute(value))) for value in values)


def local_path(path: str, place: Place, scene: Scene) -> str:
    """Nothing if it is in a store. No store has a home folder, and a name alone moves no absolute path there."""
    if path.startswith("file://"):
        from urllib.parse import unquote

        return re.sub(BEFORE_PATH, "", unquote(path))
    if is_absolute(path):
        return "" if place == "store" and not resolved(path, "", scene).startswith("~") else path
    return "" if place in ("store", "service") or (place != "here" and "://" in path) else path
