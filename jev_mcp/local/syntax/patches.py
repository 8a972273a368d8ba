"""Patches, as git and as the agents' own `apply_patch` write them."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

Action = Literal["add", "update", "delete"]
HEADERS: dict[str, Action] = {
    "*** Add File: ": "add",
    "*** Update File: ": "update",
    "*** Delete File: ": "delete",
    "*** Move to: ": "add",
    "--- a/": "update",
    "+++ ": "update",
}


class Change(NamedTuple):
    action: Action
    path: str  # empty for what stands before any header
    added: str


def read_patch(patch: str) -> Iterator[Change]:
    action: Action = "update"
    path = ""
    added: list[str] = []
    for line in patch.splitlines():
        if header := next((header for header in HEADERS if line.lstrip().startswith(header)), ""):
            named = line.lstrip()[len(header) :].partition("\t")[0].strip()
            removes = named == "/dev/null"
            yield Change("delete" if removes else action, path, "".join(added))
            action, added = HEADERS[header], []
            path = "" if removes else named.removeprefix("b/") if header == "+++ " else named
        elif line.startswith("+"):
            added.append(line[1:] + "\n")
    yield Change(action, path, "".join(added))
