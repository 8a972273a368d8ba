"""Where jev-mcp keeps its files, and how it reads and writes them."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress

from jev_mcp import folders
from jev_mcp.config import caller

PROJECT_FILE = ".jev-mcp.toml"
PROJECT_POLICIES = os.path.join(".jev-mcp", "policies")
MAX_FILE_BYTES = 1 << 20
_HOOK_FILES = {
    "CLAUDE_CONFIG_DIR": ("settings.json",),
    "CODEX_HOME": ("hooks.json", "config.toml"),
    "COPILOT_HOME": ("hooks", "settings.json", "config.json"),
}


def variable(name: str) -> str:
    return folders.variable(caller.environment(), name)


def home() -> str:
    return os.path.expanduser("~")


def config_folder() -> str:
    return folders.config(caller.environment())


def state_folder() -> str:
    return folders.state(caller.environment())


def user_file() -> str:
    named = variable("JEV_MCP_CONFIG")
    return caller.absolute(named) if named else os.path.join(config_folder(), "config.toml")


def keys_file() -> str:
    return os.path.join(config_folder(), "keys.toml")


def guarded() -> tuple[str, ...]:
    """What the agent may not change, each also by its real path."""
    state = state_folder()
    unread = (os.path.join(state, name) for name in folders.UNREADABLE)
    real: dict[str, str] = {}
    for path in (*_moved_hooks(), config_folder(), user_file(), state, *unread):
        above, name = os.path.split(path)
        # Every call pays for this, so no folder is followed twice. `islink` would miss a junction on Windows.
        is_plain = above in real and os.name == "posix" and not os.path.islink(path)
        real[path] = os.path.join(real[above], name) if is_plain else os.path.realpath(path)
    return tuple(dict.fromkeys(spelling for pair in real.items() for spelling in pair))


def _moved_hooks() -> Iterator[str]:
    """The files that decide a host's hooks, where a variable has moved them from their usual folder."""
    for name, files in _HOOK_FILES.items():
        if folder := variable(name):
            yield from (os.path.join(caller.absolute(folder), file) for file in files)


def upwards(folder: str, name: str) -> Iterator[str]:
    """Each existing `name` in this folder or above it, nearest first."""
    while True:
        path = os.path.join(folder, name)
        if os.access(path, os.F_OK):
            yield path
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return


def repository_of(folder: str) -> str:
    """The top of the repository that a folder lies in, if any. One that is a whole home or disk is no project."""
    tops = map(os.path.dirname, upwards(folder, ".git")) if folder else ()
    return next((top for top in tops if top not in too_wide()), "")


def project_of(folder: str) -> str:
    return repository_of(folder) or folder


def too_wide() -> tuple[str, ...]:
    return home(), os.path.realpath(home()), os.path.abspath(os.sep)


def read_bytes(path: str) -> bytes:
    """A small regular file's content. A project may put a pipe or a device under any name, so those are refused."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_FILE_BYTES:
        raise OSError(0, "not a regular file of at most 1 MiB")
    with open(path, "rb", buffering=0) as file:
        return file.read(MAX_FILE_BYTES)


def read_utf8(path: str) -> str:
    """The text of a file that is obeyed, such as settings, where a garbled letter would change the meaning."""
    data = read_bytes(path)
    if b"\0" not in data:  # UTF-16 would decode, with a NUL beside each letter
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    raise OSError(0, "not UTF-8 text (save it as UTF-8)", path)


def open_private(path: str, flags: int) -> int:
    """Open a file that only its owner may read, creating it and its folder where needed."""
    flags |= os.O_CREAT | getattr(os, "O_BINARY", 0)
    try:
        return os.open(path, flags, 0o600)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        return os.open(path, flags, 0o600)


def write_atomically(path: str, text: str, mode: int = 0o600, owner: os.stat_result | None = None) -> None:
    """Replace a file whole, through any symbolic link, so that no reader ever sees half of it."""
    path = os.path.realpath(path)
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(open_private(draft, os.O_WRONLY | os.O_EXCL), "wb") as file:
            file.write(text.encode())
        if owner:
            hand_over(draft, owner)
        os.chmod(draft, mode)
        os.replace(draft, path)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)


def hand_over(path: str, owner: os.stat_result) -> None:
    """Give a file the user and, where that is permitted, the group of another."""
    if hasattr(os, "chown"):
        if os.lstat(path).st_uid != owner.st_uid:
            os.chown(path, owner.st_uid, -1, follow_symlinks=False)
        with suppress(OSError):
            os.chown(path, -1, owner.st_gid, follow_symlinks=False)
