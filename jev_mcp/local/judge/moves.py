"""A file that a call moves is still at stake under its new name, as in `mv notes.md old && rm old`."""

from jev_mcp.local.effects import Copies, Deletes, Effect, Writes
from jev_mcp.local.judge.order import folders_around
from jev_mcp.local.judge.stakes import Look
from jev_mcp.local.paths.spelling import is_under
from jev_mcp.local.syntax.words import UNKNOWN, is_glob, matches
from jev_mcp.local.workspace import OnlyCopy, Workspace


class Moves:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._origins: dict[str, str] = {}  # for each path that a move has filled, where its content is on the disk now

    def lost_to(self, effect: Effect, look: Look) -> tuple[OnlyCopy, ...]:
        """What an effect destroys of all that has been moved so far. Call it for each effect in turn."""
        if isinstance(effect, Copies) and effect.moves:
            for source, target in look.routes(effect):
                if UNKNOWN not in source:
                    self._origins[target] = self._origins.pop(source, source)
        if not (self._origins and isinstance(effect, Deletes | Writes)):
            return ()
        path = look.absolute(effect.path)
        if is_glob(path) or (isinstance(effect, Deletes) and effect.recursive):
            places = [place for place in self._origins if is_under(place, path) or matches(place, path)]
        else:
            places = [path] if path in self._origins else []
        origins = [self._origins.pop(place) for place in places]
        moved_around = (folder for folder in folders_around(path) if folder != path and folder in self._origins)
        origins += (file for folder in moved_around for file in look.found(self._origins[folder] + path[len(folder) :]))
        if isinstance(effect, Writes):  # through a link, if that is what was moved
            return tuple(file for origin in origins for file in look.overwriting(origin, effect.content).files)
        return self._workspace.deleting(origins, recursive=True).files if origins else ()
