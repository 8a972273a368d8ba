"""One shape for the tool calls of every host."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from jev_mcp.local.syntax.patches import read_patch

# Names are compared in lower case, without `_` and `-`.
TOOLS = {
    "bash": "bash sh zsh shell powershell pwsh cmd terminal runshellcommand runinterminal execcommand localshell "
    "shellcommand runcommand executecommand executebash runterminalcmd runterminalcommand container.exec",
    "write": "write writefile createfile create writetofile savefile delete deletefile removefile",
    "edit": "edit multiedit notebookedit editfile editfiles editnotebookfile replace replaceinfile strreplace "
    "replacestringinfile multireplacestringinfile inserteditintofile searchreplace applypatch applydiff patch "
    "strreplaceeditor strreplacebasededittool",
    "read": "read readfile readmanyfiles view viewfile notebookread grep grepsearch searchfilecontent glob "
    "filesearch ls listdir listdirectory",
    "fetch": "fetch webfetch fetchwebpage websearch googlewebsearch",
}
KINDS = {name: kind for kind, names in TOOLS.items() for name in names.split()}
COMMAND_KEYS = ("command", "cmd", "commandline")
PATCH_KEYS = ("command", "input", "patch", "diff", "patchtext")
PATH_KEYS = (
    *("path", "paths", "file", "files", "filepath", "filepaths", "filename", "notebookpath", "absolutepath"),
    *("targetfile", "dirpath", "destination"),
)
NEW_TEXT_KEYS = ("content", "contents", "filetext", "newstring", "newstr", "newtext", "newsource", "newcode")
NEW_TEXT_KEYS_OF_EDITORS = ("code", "codeedit", "inserttext", "text")
FOLDER_KEYS = ("workdir", "cwd", "directory", "dirpath", "workingdirectory")
LISTING_TOOLS = ("glob", "filesearch", "ls", "listdir", "listdirectory")


class Call(NamedTuple):
    tool: str
    kind: str  # "bash", "write", "edit", "read", "fetch" or "other"
    arguments: dict[str, Any]
    command: str = ""
    paths: tuple[str, ...] = ()
    new_text: str = ""  # all that the call would put into its files

    @property
    def shell_text(self) -> str:
        """A tool that is no shell may still be given a command. An editor's `command` is its own."""
        is_an_action = self.kind == "edit" or self.arguments.get("command") == "view"
        return self.command or ("" if is_an_action else shell_text(self.arguments))

    @property
    def folders(self) -> list[str]:
        return list(strings_under(self.arguments, FOLDER_KEYS))

    @property
    def only_lists(self) -> bool:
        return plain_name(self.tool) in LISTING_TOOLS

    @property
    def searches(self) -> bool:
        return self.only_lists or any(word in plain_name(self.tool) for word in ("grep", "search"))

    @property
    def searched(self) -> list[str]:
        """Its paths, and the globs that narrow a search."""
        return [*self.paths, *strings_under(self.arguments, ("glob", "include", "includepattern"))]


def plain_name(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")


def tool_kind(tool: str) -> str:
    return KINDS.get(plain_name(tool.strip()), "other")


def parse_call(tool: str, arguments: dict[str, Any]) -> Call:
    kind = tool_kind(tool)
    # Some editors take their action as an argument.
    if kind == "edit" and arguments.get("command") == "view" and arguments.keys() <= {"command", "path", "view_range"}:
        kind = "read"
    if kind == "bash":
        return Call(tool, kind, arguments, shell_text(arguments))
    paths = list(strings_under(arguments, PATH_KEYS))
    texts = list(strings_under(arguments, NEW_TEXT_KEYS + (() if kind == "other" else NEW_TEXT_KEYS_OF_EDITORS)))
    if kind == "edit":
        for patch in strings_under(arguments, PATCH_KEYS):
            paths += (change.path for change in read_patch(patch) if change.path)
    return Call(tool, kind, arguments, "", tuple(dict.fromkeys(paths)), "\n".join(texts))


def shell_text(arguments: dict[str, Any]) -> str:
    """The command in a call's arguments, whether it is given as text or as an argv list."""
    named = {plain_name(key): value for key, value in arguments.items()}
    more = named.get("args")
    lines = []
    for value in map(named.get, (*COMMAND_KEYS, "argv")):
        if value and isinstance(value, str | list):
            line = value if isinstance(value, str) else join_words(value)
            lines.append(f"{line} {join_words(more)}" if isinstance(more, list) else line)
    return "\n".join(lines)


def join_words(words: list[Any]) -> str:
    import shlex

    return shlex.join(str(word) for word in words if isinstance(word, str | int | float))


def strings_under(arguments: dict[str, Any], keys: tuple[str, ...]) -> Iterator[str]:
    """Every string held by one of these keys, at any depth."""
    pending: list[tuple[str, Any]] = [("", arguments)]
    for key, value in pending:
        if isinstance(value, dict):
            pending += ((plain_name(str(name)), inner) for name, inner in value.items())
        elif isinstance(value, list):
            pending += ((key, inner) for inner in value)
        elif value and isinstance(value, str) and key in keys:
            yield value
