"""What a path could mean that is only known at run time, as in `rm $(cat list)`. That is worth a copy."""

import re
from collections.abc import Iterator
from functools import partial

from jev_mcp.local.judge.stakes import VAGUE, Look, covers
from jev_mcp.local.paths import holds_guarded, is_a, is_credential, is_disposable, is_system, is_vital, resolved
from jev_mcp.local.paths.spelling import is_absolute
from jev_mcp.local.scene import Scene
from jev_mcp.local.syntax.words import UNKNOWN
from jev_mcp.local.workspace import Workspace


class Guesses:
    def __init__(self, workspace: Workspace, scene: Scene) -> None:
        self._workspace, self._scene = workspace, scene
        self._targets: dict[str, set[str]] = {}  # by the folder in which they are sought

    def add(self, target: str, cwd: str) -> None:
        """A path with no known start is sought in the command's folder, or else in the call's."""
        start, *rest = re.split(VAGUE, target)
        if rest and not is_disposable(resolved(target, "", self._scene), self._scene):
            folder = start.rpartition("/")[0] if start else self._scene.cwd if UNKNOWN in cwd else cwd
            self._targets.setdefault(folder, set()).add(target)

    def files(self) -> Iterator[str]:
        scene = self._scene
        for word, targets in self._targets.items():
            for folder in Look(self._workspace, "", scene).found(word):
                place = resolved(folder, "", scene)
                if is_absolute(place) and not (is_vital(place) or is_system(place, scene) or is_a(place, "temporary")):
                    yield from self._workspace.unsaved_in(folder, partial(self._fits, targets))

    def _fits(self, targets: set[str], path: str) -> bool:
        spelt = resolved(path, "", self._scene)
        may_be_kept = not (is_credential(spelt) or holds_guarded(spelt, self._scene))
        return may_be_kept and any(covers(target, path) for target in targets)
