"""A file that a call moves is still at stake under its new name, as in `mv notes.md old && rm old`."""

from collections.abc import Iterator
from posixpath import dirname, join

from jev_mcp.local.effects import Copies, Deletes, Effect, Renames
from jev_mcp.local.judge.order import folders_around
from jev_mcp.local.judge.stakes import Look, covers
from jev_mcp.local.syntax.words import UNKNOWN, is_glob


class Moves:
    """Give it each effect in turn."""

    def __init__(self) -> None:
        self._origins: dict[str, str] = {}  # for each path that a move has filled, where its content is on the disk now
        self._links: dict[str, str] = {}  # for each new link, where it leads

    def follow(self, effect: Copies | Renames, look: Look) -> None:
        if isinstance(effect, Renames) and effect.links:
            for _, link in look.routes(Copies(effect.path, effect.to)):
                self._links[link] = look.absolute(join(dirname(link), effect.path))
            return
        copies = effect if isinstance(effect, Copies) else Copies(effect.path, effect.to, moves=True)
        for source, target in look.routes(copies) if copies.moves else ():
            if UNKNOWN not in source:
                self._origins[target] = self._origins.pop(source, source)
                for place in self._below(source) if look.kind_of(source) == "folder" else ():
                    self._origins[target + place[len(source) :]] = self._origins.pop(place)

    def origins(self, effect: Effect, look: Look) -> Iterator[str]:
        """Where the disk now has what an effect would destroy under a new name."""
        for path in look.targets(effect) if self._origins or self._links else ():
            if is_glob(path) or (isinstance(effect, Deletes) and effect.recursive):
                places = [place for place in self._origins if covers(path, place)]
            else:
                places = [path] * (path in self._origins)
            yield from map(self._origins.pop, places)
            for folder in folders_around(path):
                leads_to = self._links.get(folder) if folder != path or not isinstance(effect, Deletes) else None
                if origin := self._origins.get(folder, leads_to):
                    yield from look.found(origin + path[len(folder) :])

    def _below(self, folder: str) -> list[str]:
        return [place for place in self._origins if place.startswith(folder + "/")]
