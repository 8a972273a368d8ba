"""Asks the disk what one effect would lose."""

import re
from collections.abc import Container, Iterable, Iterator

from jev_mcp.local.effects import Copies, Deletes, Discards, Effect, Risks, Unpacks, Writes
from jev_mcp.local.paths import is_credential, on_disk, resolved
from jev_mcp.local.paths.spelling import is_absolute, is_under
from jev_mcp.local.scene import Scene
from jev_mcp.local.streams import Stream
from jev_mcp.local.syntax.words import UNKNOWN, is_glob, matches
from jev_mcp.local.workspace import Stake, Workspace

UNSURE = Stake(certain=False)
# What leaves a path open: `$NAME`, `$(...)`, `**/` and `[[:digit:]]`.
VAGUE = rf"{UNKNOWN}(?:\{{[^{{}}]*+\}}|\([^()]*+\))?|\*\*/?|\[\[:\w++:\]\]"
BACKSLASH = "\ue003"  # stands in for one that is part of a name


def covers(target: str, path: str) -> bool:
    """Whether a path could be the target, or lie in it."""
    if not (is_glob(target) or UNKNOWN in target):
        return is_under(path, target)
    glob = re.sub(VAGUE, "*", target)
    return is_under(path, target) or matches(path, glob) or matches(path, glob + "/*")


class Look:
    """At the disk, from one folder. `made` are the folders that the call itself makes."""

    def __init__(self, workspace: Workspace, folder: str, scene: Scene, made: Container[str] = ()) -> None:
        self.workspace, self.folder, self.scene, self.made = workspace, folder, scene, made

    def stake_of(self, effect: Effect) -> Stake:
        if not is_absolute(self.folder) and not isinstance(effect, Deletes | Writes | Risks):
            return UNSURE
        match effect:
            case Deletes():
                return self.deleting(effect)
            case Writes():
                return together(self.overwriting(path, effect.content) for path in self.found(effect.path))
            case Risks() if "**" not in effect.path:
                return self.risking(self.found(effect.path), effect.drops)
            case Copies():
                return together(self.copying(effect))
            case Unpacks():
                return together(map(self.unlinking, self.members(effect)))
            case Discards() if UNKNOWN not in "".join([self.folder, *effect.names, *effect.flags, effect.revision]):
                return self.workspace.discarding(self.absolute("."), effect)
        return UNSURE

    def targets(self, effect: Effect) -> list[str]:
        """The absolute paths that it is aimed at. They may be globs, or have parts that are unknown."""
        match effect:
            case Deletes() | Writes() | Risks():
                return [self.absolute(effect.path)]
            case Copies() if effect.source.endswith("/.") and self.kind_of(self.absolute(effect.source)) == "missing":
                return [self.absolute(f"{effect.destination}/{UNKNOWN}")]
            case Copies():
                return [target for _, target in self.routes(effect)]
            case Unpacks():
                return self.members(effect)
            case Discards(what="unstaged" | "changes"):
                return list(map(self.absolute, effect.names))
        return []

    def kind_of(self, path: str) -> str:
        return "folder" if path in self.made else self.workspace.kind_of(path)

    def is_credential(self, path: str) -> bool:
        return is_credential(resolved(path, "", self.scene)) or self.workspace.holds_credential(path)

    def is_one_file(self, word: str) -> bool:
        """Or a link: then `rm -rf` does no more than `rm`."""
        path = self.absolute(word)
        if is_glob(word) or self.found(word) != [path] or word.endswith(("/", ".", "\\")):
            return False
        return self.workspace.is_link(path) or self.workspace.kind_of(path) == "file"

    def absolute(self, word: str) -> str:
        return self._on_disk(word, self.folder)

    def _on_disk(self, word: str, folder: str) -> str:
        """Outside Windows, a backslash is part of a name if the disk has such a name."""
        if "\\" in word + folder and not self.scene.on_windows:
            spelt = on_disk(word.replace("\\", BACKSLASH), folder.replace("\\", BACKSLASH), self.scene)
            up_to_that_name = spelt[: (spelt + "/").find("/", spelt.rfind(BACKSLASH))].replace(BACKSLASH, "\\")
            if BACKSLASH not in spelt or self.workspace.expand(up_to_that_name):
                return spelt.replace(BACKSLASH, "\\")
        return on_disk(word, folder, self.scene)

    def found(self, word: str) -> list[str]:
        """What a glob finds, and the word itself if it is no glob or names a file, as `[id].tsx` may."""
        path = self.absolute(word)
        if UNKNOWN in path or not word or not is_absolute(path):
            return []
        if not is_glob(word):
            return [path]
        glob = self._on_disk(word, re.sub(r"[*?\[]", r"[\g<0>]", self.folder))
        matched = self.workspace.expand(glob) or []
        return matched if path in matched or self.workspace.kind_of(path) == "missing" else [*matched, path]

    def deleting(self, deletes: Deletes) -> Stake:
        word = deletes.path.replace("\\", "/")
        ending = "/" * word.endswith(("/", "/."))
        paths = [path + ending for path in self.found(deletes.path)]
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

    def unlinking(self, path: str) -> Stake:
        """Of a file or link that another takes the place of."""
        is_there = self.workspace.is_link(path) or self.workspace.kind_of(path) == "file"
        return self.workspace.deleting([path], recursive=False) if is_there else UNSURE

    def risking(self, paths: list[str], drops: bool = False) -> Stake:
        """One program replaces a link, and another writes through it."""
        links = (self.overwriting(path, Stream()) for path in paths if self.workspace.is_link(path))
        stake = together([self.workspace.deleting(paths, recursive=False), *links])
        lost = stake.files + tuple(file for file in stake.lesser if file.lines) if drops else ()
        never_kept = tuple(file for file in lost if self.is_credential(file.path))
        return Stake(never_kept, certain=False, lesser=tuple(f._replace(lines=0) for f in stake.files + stake.lesser))

    def routes(self, copies: Copies) -> Iterator[tuple[str, str]]:
        """Each source, with the path that it gets."""
        destination = self.absolute(copies.destination)
        into_folder = self.kind_of(destination) == "folder" and not copies.source.endswith(("/.", "\\."))
        into_folder &= not (copies.onto_link and self.workspace.is_link(destination))
        unknown = UNKNOWN + re.sub(r"[*?]+", UNKNOWN, self.absolute(copies.source))  # an earlier step may make it
        for source in self.found(copies.source) or [unknown]:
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

    def members(self, unpacks: Unpacks) -> list[str]:
        """Where an archive's files land. One that cannot be listed, or is not there yet, may hold any."""
        names: list[str] = []
        for archive in self.found(unpacks.archive) or [""]:
            listed = self.workspace.files_in(archive) if archive else None
            names += [UNKNOWN] if listed is None else ("/".join(name.split("/")[unpacks.stripped :]) for name in listed)
        return [self.absolute(f"{unpacks.folder}/{name}") for name in names]


def together(stakes: Iterable[Stake]) -> Stake:
    each = list(stakes) or [UNSURE]
    return Stake(
        files=tuple({file.path: file for stake in each for file in stake.files}.values()),
        certain=all(stake.certain for stake in each),
        lesser=tuple(file for stake in each for file in stake.lesser),
    )
