"""Asks the disk what one effect would lose."""

import re
from collections.abc import Iterable, Iterator

from jev_mcp.local.effects import Copies, Deletes, Discards, Effect, Unpacks, Writes
from jev_mcp.local.paths import on_disk
from jev_mcp.local.paths.spelling import is_absolute
from jev_mcp.local.scene import Scene
from jev_mcp.local.streams import Stream
from jev_mcp.local.syntax.words import UNKNOWN, is_glob
from jev_mcp.local.workspace import Stake, Workspace

UNSURE = Stake(certain=False)


class Look:
    """At the disk, from one folder."""

    def __init__(self, workspace: Workspace, folder: str, scene: Scene) -> None:
        self.workspace, self.folder, self.scene = workspace, folder, scene

    def stake_of(self, effect: Effect) -> Stake:
        if not is_absolute(self.folder) and not isinstance(effect, Deletes | Writes):
            return UNSURE
        match effect:
            case Deletes():
                return self.deleting(effect)
            case Writes():
                return _together(self.overwriting(path, effect.content) for path in self.found(effect.path))
            case Copies():
                return _together(self.copying(effect))
            case Unpacks():
                return _together(self.unpacking(effect))
            case Discards() if UNKNOWN not in "".join([self.folder, *effect.names, *effect.flags, effect.revision]):
                return self.workspace.discarding(self.absolute("."), effect)
        return UNSURE

    def is_one_file(self, word: str) -> bool:
        """Or a link: then `rm -rf` does no more than `rm`."""
        path = self.absolute(word)
        if is_glob(word) or self.found(word) != [path] or word.endswith(("/", ".", "\\")):
            return False
        return self.workspace.is_link(path) or self.workspace.kind_of(path) == "file"

    def absolute(self, word: str) -> str:
        return on_disk(word, self.folder, self.scene)

    def found(self, word: str) -> list[str]:
        """What a glob finds, and the word itself if it is no glob or names a file, as `[id].tsx` may."""
        path = self.absolute(word)
        if UNKNOWN in path or not word or not is_absolute(path):
            return []
        if not is_glob(word):
            return [path]
        glob = on_disk(word, re.sub(r"[*?\[]", r"[\g<0>]", self.folder), self.scene)
        matched = self.workspace.expand(glob) or []
        return matched if path in matched or self.workspace.kind_of(path) == "missing" else [*matched, path]

    def deleting(self, deletes: Deletes) -> Stake:
        word = deletes.path.replace("\\", "/")
        ending = "/" * word.endswith(("/", "/."))
        paths = [path + ending for path in self.found(word)]
        stake = self.workspace.deleting(paths, deletes.recursive) if paths else UNSURE
        if "**" in word and not stake.files:  # the glob is only a guess at what a search finds, so all must be saved
            around = self.found(word.partition("**")[0] or ".")
            whole = self.workspace.deleting(around, recursive=True) if around else UNSURE
            return Stake(certain=whole.certain and not (whole.files or whole.commits), lesser=stake.lesser)
        # Past a link, `..` leads somewhere else than it seems to.
        return stake._replace(certain=False) if "/../" in word.lstrip("./") + "/" else stake

    def overwriting(self, path: str, content: Stream) -> Stake:
        if self.workspace.kind_of(path) != "file":
            return UNSURE
        return self.workspace.overwriting(path, None if UNKNOWN in (content.text or "") else content.text)

    def routes(self, copies: Copies) -> Iterator[tuple[str, str]]:
        """Each source, with the path that it gets."""
        destination = self.absolute(copies.destination)
        into_folder = self.workspace.kind_of(destination) == "folder" and not copies.source.endswith(("/.", "\\."))
        for source in self.found(copies.source) or [UNKNOWN]:
            name = source.rpartition("/")[2]
            if ":" in name and self.workspace.kind_of(source) == "missing":  # as in `scp box:notes.md .`
                name = name.rpartition(":")[2]
            yield source, f"{destination}/{name}" if into_folder else destination

    def copying(self, copies: Copies) -> Iterator[Stake]:
        kind_of = self.workspace.kind_of
        for source, target in self.routes(copies):
            if (copies.moves or copies.unlinks) and self.workspace.is_link(target):
                yield self.workspace.deleting([target], recursive=False)
            elif kind_of(source) == "file" and copies.content.text is None and kind_of(target) == "file":
                yield self.workspace.replacing(target, source)
            elif kind_of(source) != "folder" or (copies.unlinks and not copies.moves and kind_of(target) == "file"):
                yield self.overwriting(target, copies.content)
            elif kind_of(target) == "folder" and not copies.moves:
                inside = (
                    file for file in self.workspace.files_in(source) or () if kind_of(f"{target}/{file}") == "file"
                )
                yield from (self.workspace.replacing(f"{target}/{file}", f"{source}/{file}") for file in inside)

    def piling_up(self, copies: Copies) -> Stake:
        """Several files are moved one by one to a name that is no folder, where each replaces the last."""
        sources = self.found(copies.source) if copies.moves and not copies.destination.endswith("/") else []
        if len(sources) < 2 or UNKNOWN in copies.destination:
            return UNSURE
        is_folder = self.workspace.kind_of(self.absolute(copies.destination)) == "folder"
        return UNSURE if is_folder else self.workspace.deleting(sources, recursive=False)

    def unpacking(self, unpacks: Unpacks) -> Iterator[Stake]:
        for archive in self.found(unpacks.archive):
            for member in self.workspace.files_in(archive) or ():
                name = "/".join(member.split("/")[unpacks.stripped :])
                yield self.overwriting(self.absolute(f"{unpacks.folder}/{name}"), Stream())


def _together(stakes: Iterable[Stake]) -> Stake:
    each = list(stakes) or [UNSURE]
    return Stake(
        files=tuple({file.path: file for stake in each for file in stake.files}.values()),
        certain=all(stake.certain for stake in each),
        lesser=tuple(file for stake in each for file in stake.lesser),
    )
