"""The guard's folders that hold the user's files or carry events, unmasked. Paths are canonical, and may be globs."""

from functools import lru_cache

from jev_mcp.folders import UNREADABLE
from jev_mcp.local.paths import is_a, is_vital, resolved
from jev_mcp.local.paths.spelling import absolute, emptied_folder
from jev_mcp.local.scene import Scene
from jev_mcp.local.syntax.words import UNKNOWN, is_glob, matches

USUAL_STATE_FOLDERS = ("~/.local/state/jev-mcp", "~/library/application support/jev-mcp", "~/appdata/local/jev-mcp")
_USUAL = [[*state.split("/"), name] for state in USUAL_STATE_FOLDERS for name in UNREADABLE]


def may_name_kept(word: str) -> bool:
    """A quick first test, which most words fail."""
    word = word.lower()
    return any(name in word for name in UNREADABLE) or "jev-mcp" in word or is_glob(word)


def is_kept(path: str, scene: Scene) -> bool:
    """Whether the path is one of these folders, or lies in one."""
    parts = path.lower().split("/")
    if UNKNOWN in parts[0] and any(f"/jev-mcp/{name}/" in path + "/" for name in UNREADABLE):
        return True  # `$XDG_STATE_HOME/jev-mcp/…`
    return any(_meets(parts, folder) and (len(parts) >= len(folder) or "**" in parts[-2:]) for folder in _of(scene))


def holds_kept(path: str, scene: Scene) -> bool:
    return any(_meets(path.lower().split("/"), folder) for folder in _of(scene))


def sweep_finds_kept(path: str, scene: Scene) -> bool:
    """Whether all that is below the path, which may be a home or the root, takes in where they are on this machine."""
    return any(_leads(path.lower().rstrip("/").split("/"), folder) for folder in _given(scene.guarded, scene.home))


def _meets(parts: list[str], folder: list[str]) -> bool:
    """A sweep of a whole home or disk is not aimed at them."""
    if not _leads(parts, folder):
        return False
    start = emptied_folder("/".join(parts).partition("**")[0].rstrip("/") or "/")
    return not (is_vital(start) or is_a(start, "temporary"))


def _leads(parts: list[str], folder: list[str]) -> bool:
    """Whether one leads into the other."""
    if parts[0] != folder[0]:
        return False
    for part, name in zip(parts, folder, strict=False):
        if part == "**":
            break
        is_hidden_from_it = name.startswith(".") and not part.startswith(".")
        if not (
            part == name or (UNKNOWN in part and name in UNREADABLE) or (matches(name, part) and not is_hidden_from_it)
        ):
            return False
    return True


def _of(scene: Scene) -> list[list[str]]:
    return _USUAL + _given(scene.guarded, scene.home)


@lru_cache(maxsize=4)
def _given(guarded: tuple[str, ...], home: str) -> list[list[str]]:
    """Each from `~` if it can be, and from the root."""
    spellings = (each for path in guarded for each in (resolved(path, "", Scene(home=home)), absolute(path, "", home)))
    return [parts for path in dict.fromkeys(spellings) if (parts := path.lower().split("/"))[-1] in UNREADABLE]
