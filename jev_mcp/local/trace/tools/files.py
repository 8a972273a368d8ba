"""What a tool does to the files that it names."""

import re
from collections.abc import Iterator
from posixpath import dirname, join

from jev_mcp.local.calls import PATHS, Call
from jev_mcp.local.calls.arguments import NEW_TEXT, WHOLE_TEXT, Group
from jev_mcp.local.calls.naming import Name
from jev_mcp.local.effects import Copies, Deletes, Effects, Reads, Sends, Shows, Writes, Writing
from jev_mcp.local.notation import Command
from jev_mcp.local.paths import is_credential, is_vital
from jev_mcp.local.paths.kept import is_kept
from jev_mcp.local.streams import Stream, mark, placeholder_in
from jev_mcp.local.syntax.words import UNKNOWN, names, words_in
from jev_mcp.local.trace.tools.locality import Place, local_path

SOME_FILE = UNKNOWN + "{file}"
# Keys
SOURCES = "source sources sourcepath sourcefile src srcpath from frompath oldpath"
DESTINATIONS = "destination destinationpath dest destpath dst to topath target targetpath newpath"
INPUTS = "source sourcepath sourcefile src uri inputpath inputfile imagepath documentpath"
OUTPUTS = "outputpath outputfile savepath downloadpath"
PARTS = "oldstring oldstr oldtext startline line insertline offset range position"  # only some of the file changes
# Words of the action
WRITES_WHOLE = "write create save put overwrite rewrite"
EDITS = "edit replace insert patch modify update append prepend delete remove download"
DELETES = "delete remove rm rmdir unlink trash"
FOLDERS = "directory directories dir folder folders rmdir tree"
FILES = f"{FOLDERS} file files path paths item items fs filesystem trash"
SENDS = "upload attach send share post"
ONLY_NAMES = "list ls glob tree info stat exists metadata size ignore gitignore"
REPLACEMENT = r"(?m)^={7}\r?\n((?:(?![>+]{7} REPLACE).*\n)*+)"  # the second half of a search-and-replace block


class FileTool:
    def __init__(self, call: Call, command: Command, place: Place) -> None:
        self.call, self.command, self.place = call, command, place
        # An editor's `command`, or a `mode`, says more than its name.
        chosen = call.groups[0].strings("command mode action operation")
        words = tuple(word for each in chosen if each.isidentifier() for word in words_in(each))
        self.chosen, self.action = Name((), words), Name((), call.name.own + words)
        self.deletes = any(map(_deletes_files, (call.name.own, words)))
        self.deletes |= self.action.says(DELETES) and call.is_on("recursive")

    def effects(self) -> Effects:
        call, action = self.call, self.action
        yield from map(Shows, self.credentials([url for url in call.strings("url urls uri") if url[:5] == "file:"]))
        yield from (Writes(path, "overwrites") for path in self.local(call.strings(OUTPUTS)))
        copies = list(self.copies()) if action.says("move mv rename copy cp") else []
        yield from copies
        if self.deletes:
            recursive = call.is_on("recursive") or action.says(FOLDERS) or not call.has(PATHS)
            for path in self.local(list(call.paths)):
                is_tree = recursive or is_vital(self.command.resolve(path))  # many such tools take a folder too
                yield Deletes(path, is_tree, "trashes" if action.says("trash") else "deletes")
        has_text = bool(call.fields.values(f"{WHOLE_TEXT} {NEW_TEXT}") or call.patches)
        writes = (has_text and bool(call.paths)) or (self.is_named_for_writing() and not self.deletes)
        if writes:
            yield from self.writes()
        if action.says(SENDS) or call.has("attachments"):
            for path in self.credentials(call.searched):
                yield Sends(mark("secret", path), [call.tool], routine=True)
        elif action.says("read view cat grep") or not (writes or copies or self.deletes or self.only_names()):
            yield from map(Shows, self.credentials(call.searched or call.folders * call.searches))
            yield from map(Shows, self.credentials(call.strings(INPUTS)))
            folders = self.local([*call.paths] or ["."]) if call.searches else ()
            yield from (Reads(folder, selective=call.has("glob type include")) for folder in folders)

    def local(self, paths: list[str]) -> list[str]:
        return [local for path in paths if (local := local_path(path, self.place, self.command.shell.scene))]

    def credentials(self, paths: list[str]) -> list[str]:
        shell = self.command.shell
        found = map(shell.resolve, self.local(paths))
        return [path for path in found if is_credential(path) or is_kept(path, shell.scene)]

    def is_named_for_writing(self) -> bool:
        """Another tool's `path` may as well be a route or a cookie's."""
        call, action = self.call, self.action
        if call.kind != "other" or not call.paths:
            return call.kind in ("write", "edit")
        is_about_files = self.place == "here" or action.says("file files write append") or call.has("*filepath")
        is_about_files |= any(path.startswith(("~", "/etc/", "/home/", "/Users/")) for path in call.paths)
        return is_about_files and action.says(f"{WRITES_WHOLE} {EDITS}") and not action.says(FOLDERS)

    def only_names(self) -> bool:
        return self.call.only_lists or self.action.says(ONLY_NAMES) or self.call.name.own[-2:] == ("git", "add")

    def copies(self) -> Iterator[Copies]:
        for group in self.call.groups:
            destinations = group.strings(DESTINATIONS)[:1]
            for source in self.local(group.strings(SOURCES) or group.strings(PATHS)):
                beside = [join(dirname(source), name) for name in group.strings("newname")[:1]]
                for destination in self.local(destinations or beside):
                    if destination != source:
                        yield Copies(source, destination, moves=not self.action.says("copy cp"))

    def writes(self) -> Effects:
        call = self.call
        knows_text = call.kind != "other" or self.action.says(f"{WRITES_WHOLE} {EDITS}")
        keys = f"{WHOLE_TEXT} {NEW_TEXT}" + " text code data" * knows_text
        how = self.how()
        for owner, texts in _texts_by_owner(call, keys).items():
            named = owner.strings(PATHS)
            self.command.shell.budget.spend(len(named) * sum(map(len, texts)))
            content = Stream("\n".join(texts) if texts else None)
            paths = self.local(named)
            yield from (Writes(path, how, content) for path in paths)
            # Wherever it goes, a placeholder takes the place of a credential.
            if not paths and placeholder_in(content.text or ""):
                yield Writes(SOME_FILE, "edits", content)
        for patch in call.patches:
            from jev_mcp.local.programs.files import patch_effects

            for effect in patch_effects(patch):
                if isinstance(effect, Writes | Deletes) and self.local([effect.path]):
                    yield effect

    def how(self) -> Writing:
        if self.action.says("append") or self.call.is_on("append") or self.call.strings("mode") == ["a"]:
            return "adds to"
        told = self.chosen if self.chosen.says(f"{WRITES_WHOLE} {EDITS}") else self.call.name
        if told.says("replace insert"):
            return "edits"
        has_text = bool(self.call.fields.values(f"{WHOLE_TEXT} text"))
        is_whole = told.says(WRITES_WHOLE) and has_text and not self.call.has(PARTS)
        return "overwrites" if is_whole or self.call.kind == "write" else "edits"


def _deletes_files(words: tuple[str, ...]) -> bool:
    """As `delete_file` and `file_delete` do, and `delete_lines` does not."""
    at = next((index for index, word in enumerate(words) if word in names(DELETES)), None)
    if at is None:
        return False
    objects = words[at + 1 :] or words[at - 1 : at]
    return not objects or objects[0] in names(FILES) or objects[-1] in names(FILES)


def _texts_by_owner(call: Call, keys: str) -> dict[Group, list[str]]:
    """A text belongs to the nearest object, at or around it, that names a path."""
    owners: dict[Group, Group] = {}
    texts: dict[Group, list[str]] = {}
    for group in call.groups:
        owners[group] = owner = group if not group.parent or group.strings(PATHS) else owners[group.parent]
        own = group.strings(keys) or [""] * ("" in group.values(keys))
        own += (text for diff in group.strings("diff") for text in re.findall(REPLACEMENT, diff))
        texts.setdefault(owner, []).extend(own)
    return texts
