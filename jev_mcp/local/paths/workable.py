"""Which paths routine work may be given. It says no to whatever it does not know."""

from jev_mcp.local.paths import in_project, is_a, is_credential, is_guarded, within
from jev_mcp.local.paths.readable import may_be_opened
from jev_mcp.local.scene import Scene
from jev_mcp.local.syntax.words import is_glob

CONTAINER_PROJECTS = ("workspace", "workspaces", "testbed", "app", "repo")


def is_project_work(path: str, scene: Scene) -> bool:
    """In the project, and nothing there that holds a credential or decides what runs unasked."""
    if _is_sensitive(path, scene):
        return False
    if in_project(path, scene) is not None:
        return may_be_opened(path, "", "trees", scene)
    # Where the project is not known, a place where projects are kept is taken for it.
    root, first, *below = [*path.lower().split("/"), ""]
    if scene.cwd or within(path, "personal") or within(path, "private") or is_glob(first):
        return False
    return (root == "~" and len(below) > 1 and first != "downloads") or (root == "" and first in CONTAINER_PROJECTS)


def is_scratch(path: str, scene: Scene) -> bool:
    """In a temp folder, and no part of a project that lies there."""
    is_inside = within(path, "temporary") and not is_a(path, "temporary") and not is_glob(path)
    return is_inside and in_project(path, scene) is None and not _is_sensitive(path, scene)


def takes_a_log(path: str, scene: Scene) -> bool:
    return path == "/dev/null" or is_scratch(path, scene) or (path.endswith(".log") and is_project_work(path, scene))


def takes_a_build(path: str, scene: Scene) -> bool:
    local = in_project(path, scene) or ""
    is_built = within(local, "derived-in-project") or within(local, "derived") or local.partition("/")[0] == "bin"
    return takes_a_log(path, scene) or (is_built and is_project_work(path, scene))


def _is_sensitive(path: str, scene: Scene) -> bool:
    is_gits = within(path, "git") or within(path, "git-hook")
    return is_gits or is_credential(path) or within(path, "may-hold-credential") or is_guarded(path, scene)
