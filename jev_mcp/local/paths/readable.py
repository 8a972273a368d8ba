"""Which paths a proved command may open. Like the rest of the proof, it says no to whatever it does not know."""

from jev_mcp.local.credential_names import role_of
from jev_mcp.local.paths import in_project, is_a, is_credential, resolved, within
from jev_mcp.local.paths.kept import holds_kept
from jev_mcp.local.paths.spelling import absolute, has_drive, is_under
from jev_mcp.local.scene import Scene
from jev_mcp.local.syntax import Dialect
from jev_mcp.local.syntax.words import UNKNOWN, is_glob

# What lies here is no file: links that lead anywhere, and the network as bash and gawk spell it.
NOT_FILES = ("/dev/", "/proc/", "/sys/", "/inet")


def is_plainly_spelt(word: str, dialect: Dialect, scene: Scene) -> bool:
    """Whether the word leads to the place that it seems to."""
    path = word.replace("\\", "/")
    if UNKNOWN in word or (path != word and dialect == "sh" and not scene.on_windows):
        return False
    if path.startswith("//"):  # to open a share sends the user's login to its host
        return False
    if dialect != "sh" and ":" in path[2 * has_drive(path) :]:  # PowerShell's `env:` is the environment
        return False
    return ".." not in path.lstrip("./").split("/")  # after a name, it goes up from wherever that name links to


def may_be_opened(word: str, folder: str, kind: str, scene: Scene) -> bool:
    """`kind` is that of an allow-list's operands: "names", "files" or "trees"."""
    path = resolved(word, folder, scene)
    return not is_credential(path) and (kind == "names" or _holds_no_credential(path, kind == "trees", scene))


def _holds_no_credential(path: str, is_tree: bool, scene: Scene) -> bool:
    parts = path.lower().split("/")
    if within(path, "may-hold-credential") or any(name[:1] == "." and is_glob(name) for name in parts):
        return False
    if holds_kept(path, scene):
        return False
    if path.startswith(NOT_FILES):
        return is_a(path, "library")
    if is_a(path, "source") or within(path, "library"):
        return not (is_glob(path) and within(path, "personal"))
    if scene.home and is_under(absolute("~", "", scene.home), absolute(path, "", scene.home)):
        return False
    could_be_any_file = is_glob(path) or role_of(parts[-1].partition(".")[0])
    if in_project(path, scene):
        # A folder such as `~/.claude` is no project, though a call may run there.
        is_a_project = not within(path, "personal") or resolved(scene.cwd, "", scene).count("/") > 2
        return is_a_project and (is_tree or not could_be_any_file)
    if could_be_any_file or within(path, "personal"):
        return False
    if within(path, "temporary"):
        return not is_a(path, "temporary")
    # Where the project is not known, a place well inside a home is taken for it.
    return not scene.cwd and parts[0] == "~" and len(parts) > (2 if is_tree else 3) and not within(path, "private")
