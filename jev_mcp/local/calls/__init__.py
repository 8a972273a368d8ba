"""One shape for the tool calls of every host."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from jev_mcp.local.calls.arguments import FOLDERS, Fields, Group, groups_of
from jev_mcp.local.calls.commands import commands_in
from jev_mcp.local.calls.host_tools import INDIRECT_SHELLS, LISTERS, is_bookkeeping, tool_kind
from jev_mcp.local.calls.naming import Name, name_of, plain_name
from jev_mcp.local.syntax.patches import read_patch
from jev_mcp.local.syntax.tree import TooComplex
from jev_mcp.local.syntax.words import names

__all__ = ["Call", "parse_call", "plain_name", "tool_kind"]

PATHS = (
    "path paths file files *filepath *filepaths filename filenames notebookpath absolutepath relativepath fullpath "
    "localpath searchpath targetfile targetpath directorypath folderpath relativeworkspacepath attachments"
)
FOLDERS_ACTED_ON = "directory dirpath dir"  # by a call that names no other path
PATCHES = "command input patch diff patchtext"


class Call(NamedTuple):
    tool: str
    kind: str  # "bash", "write", "edit", "read", "fetch" or "other"
    arguments: dict[str, Any]
    command: str = ""  # of a shell tool that runs just this, at once
    paths: tuple[str, ...] = ()
    name: Name = Name((), ())
    groups: Sequence[Group] = ()  # none if the arguments nest too far to be read
    fields: Fields = Fields(())  # of all the groups together
    commands: Sequence[tuple[str, str]] = ()  # all that any tool is given, each with its folder if it has one
    marked_destructive: bool = False  # by the tool's own annotations
    other_folders: Sequence[str] = ()  # where its relative paths may start instead

    def strings(self, keys: str) -> list[str]:
        return self.fields.strings(keys)

    def has(self, keys: str) -> bool:
        return any(self.fields.values(keys))

    def is_on(self, keys: str) -> bool:
        return self.fields.is_on(keys)

    @property
    def size(self) -> int:
        """About how many characters it has."""
        return sum(map(len, self.strings("*")))

    @property
    def folders(self) -> list[str]:
        """Where it says that it runs, or that its paths start."""
        return [folder for folder in self.strings(FOLDERS) if (folder,) != self.paths]

    @property
    def patches(self) -> list[str]:
        return self.strings(PATCHES if self.kind == "edit" else "patch diff patchtext")

    @property
    def is_bookkeeping(self) -> bool:
        return is_bookkeeping(self.tool, self.arguments)

    @property
    def only_lists(self) -> bool:
        return plain_name(self.tool) in names(LISTERS)

    @property
    def searches(self) -> bool:
        return self.only_lists or self.name.says("grep rg search")

    @property
    def searched(self) -> list[str]:
        """Its paths, and the globs that narrow a search."""
        return [*self.paths, *self.strings("glob include includes includepattern filepattern")]


def parse_call(tool: str, arguments: dict[str, Any]) -> Call:
    kind, name = tool_kind(tool), name_of(tool)
    # Some editors take their action as an argument.
    if kind == "edit" and arguments.get("command") == "view" and arguments.keys() <= {"command", "path", "view_range"}:
        kind = "read"
    try:
        groups = groups_of(arguments)
        found = [(text, group) for group in groups for text in commands_in(group, name, kind)]
    except (TooComplex, RecursionError):
        return Call(tool, kind, arguments)
    fields = Fields(field for group in groups for field in group.fields)
    anywhere = next(iter(fields.strings(FOLDERS)), "")
    commands = [(text, group.folder or anywhere) for text, group in found]
    call = Call(tool, kind, arguments, name=name, groups=groups, fields=fields, commands=commands)
    if kind == "bash":
        is_direct = len(found) == 1 and found[0][1] is groups[0] and plain_name(tool) not in names(INDIRECT_SHELLS)
        return call._replace(command=found[0][0] if is_direct else "")
    paths = call.strings(PATHS)
    paths += (change.path for patch in call.patches for change in read_patch(patch) if change.path)
    return call._replace(paths=tuple(dict.fromkeys(paths or call.strings(FOLDERS_ACTED_ON))))
