"""OpenCode's plugin, read and written as if it were a file of hooks like any other host's."""

import json
import re
from importlib.resources import files

from jev_mcp.hosts.setup.catalog import HOSTS
from jev_mcp.hosts.setup.entries import FOREIGN, Document, installed_hooks

_COMMAND = r"(?m)^const COMMAND = (\[.*\]);"


def parse(text: str) -> Document:
    if not text.strip():
        return {}
    found, hooks = re.search(_COMMAND, text), HOSTS["opencode"].hooks
    assert hooks
    program, *arguments = (json.loads(found[1]) if found else None) or [""]
    document: Document = {"hooks": {event: [{"command": program, "args": arguments}] for event in hooks.events}}
    if not installed_hooks(document):
        raise ValueError("it is not jev-mcp's plugin")
    return document if rewritten("", document) == text.replace("\r\n", "\n") else document | {FOREIGN: True}


def rewritten(text: str, wanted: Document) -> str:
    """The whole plugin anew, or nothing once it has no hooks."""
    words = next(iter(installed_hooks(wanted).values()), None)
    source = files(__package__).joinpath("opencode.js").read_text(encoding="utf-8")
    return re.sub(_COMMAND, lambda _: f"const COMMAND = {json.dumps(words)};", source) if words else ""
