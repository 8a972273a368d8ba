"""What a path is, by its spelling alone. Every question here takes a canonical path."""

from functools import lru_cache

from jev_mcp.local.paths.classes import is_a, within
from jev_mcp.local.paths.spelling import absolute, as_windows_opens, as_windows_reads, canonical, has_drive, is_under
from jev_mcp.local.paths.table import CREDENTIAL_SAMPLES
from jev_mcp.local.scene import Scene
from jev_mcp.local.syntax.words import LONGEST_GLOB, is_glob, matches, names

__all__ = ["is_a", "within"]


def resolved(path: str, cwd: str, scene: Scene) -> str:
    return _resolved(path, cwd, scene.home, scene.on_windows)


@lru_cache(maxsize=64)  # the project's folder and the guard's own are asked for at every step
def _resolved(path: str, cwd: str, home: str, on_windows: bool) -> str:
    path = absolute(path, cwd, home)
    return canonical(as_windows_reads(path) if on_windows else path, home)


def on_disk(path: str, cwd: str, scene: Scene) -> str:
    """The name to open a path by, which unlike its canonical one is not for comparing."""
    path = absolute(path, cwd, scene.home)
    return as_windows_opens(path, scene.cwd) if scene.platform == "win32" else path


def is_credential(path: str) -> bool:
    if is_glob(path) and any(map(_aims_at_credential, path.lower().split("/"))):
        return True
    return within(path, "credential") and not is_a(path, "no-credential")


def _aims_at_credential(name: str) -> bool:
    return name.startswith((".", "id_", "cred", "secret")) and name != ".*" and could_find_credential(name)


def could_find_credential(glob: str) -> bool:
    return is_glob(glob) and (
        len(glob) > LONGEST_GLOB or any(matches(name, glob) for name in names(CREDENTIAL_SAMPLES))
    )


def is_guarded(path: str, scene: Scene) -> bool:
    return within(path, "guard") or any(is_under(scene.fold(path), own) for own in _own(scene))


def holds_guarded(path: str, scene: Scene) -> bool:
    return is_a(path, "host") or is_guarded(path, scene) or any(is_under(own, scene.fold(path)) for own in _own(scene))


def _own(scene: Scene) -> list[str]:
    return [scene.fold(resolved(own, "", scene)) for own in scene.guarded]


def in_project(path: str, scene: Scene) -> str | None:
    """The path as seen from the call's folder, if it lies inside and that folder can be a project."""
    if not (path.startswith(("/", "~", "..")) or has_drive(path)):
        return path
    root = resolved(scene.cwd, "", scene)
    if not scene.cwd or not is_under(scene.fold(path), scene.fold(root)) or is_vital(root) or is_under(root, "/etc"):
        return None
    return None if is_a(root, "temporary") else path[len(root) + 1 :] or "."


def is_vital(path: str) -> bool:
    """Root, a home or a whole system folder: also through a glob such as `/e*`."""
    if is_glob(path) and path.count("/") == 1 and (path[0] == "/" or has_drive(path)):
        glob = path.partition("/")[2].lower()
        return any(matches(folder, glob) for folder in ("bin", "etc", "usr", "var", "home", "users", "windows"))
    return is_a(path, "vital") or is_a(path, "system")


def is_system(path: str, scene: Scene) -> bool:
    if not within(path, "system") or within(path, "no-system") or within(path, "temporary") or within(path, "sink"):
        return False
    return in_project(path, scene) is None


def is_disposable(path: str, scene: Scene) -> bool:
    """Build output, a cache, a log or a temp folder: what can be made again."""
    local = in_project(path, scene)
    if local is not None:
        built = within(local, "derived-in-project") and not scene.fold(local).startswith(("src/", "lib/"))
        return built or within(local, "derived") or local.endswith("*~")
    if within(path, "temporary"):
        return not is_a(path, "temporary") and not is_under(
            scene.fold(resolved(scene.cwd, "", scene)), scene.fold(path)
        )
    if within(path, "cache"):
        return True
    if within(path, "system") or path.startswith(("/*", "~/.gradle")):
        return False
    # `~/build` and `/out` are anybody's guess, but further down these are some project's.
    inner = path.split("/")[2 if path[0] in "/~" else 1 :]
    return within(path, "derived") or (within("/".join(inner), "derived-in-project") and "src" not in inner[-3:])
