"""Putting a copy back. All of it is made ready, and all that it replaces is kept, before any file is changed."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import NamedTuple

from jev_mcp.copies.content import digest_of, duplicate
from jev_mcp.copies.keep import keep, never_kept
from jev_mcp.copies.store import Copy, Entry
from jev_mcp.errors import InputError


class Restored(NamedTuple):
    paths: list[str]  # without those that were as in the copy already
    replaced: Copy | None


def restore(copy: Copy) -> Restored:
    files = [file for file in copy.files if not _is_in_place(file)]
    paths = [file.path for file in files]
    needed = [each for each in copy.folders if any(path.startswith(os.path.join(each.path, "")) for path in paths)]
    for path, cause in (*never_kept(paths), *_obstacles(needed, paths)):
        raise _refusal(path, cause)
    missing = [folder for folder in needed if not os.path.lexists(folder.path)]
    with ExitStack() as unwinding:
        drafts = {path: os.path.join(os.path.dirname(path), f".undo-{os.urandom(6).hex()}.tmp") for path in paths}
        for folder in missing:
            os.mkdir(folder.path, 0o700)
            unwinding.callback(_quietly, os.rmdir, folder.path)
        for file in files:
            unwinding.callback(_quietly, os.unlink, drafts[file.path])
            _prepare(copy, file, drafts[file.path])
        replaced = keep(filter(os.path.lexists, paths), copy.cwd, f"jev-mcp undo {copy.id}", all_or_none=True)
        for path, cause in replaced.left_out.items():
            raise _refusal(path, f"what is there now cannot be kept, as {cause}")
        for path, cause in _obstacles(needed, paths):  # again, since that took time
            raise _refusal(path, cause)
        for path, draft in drafts.items():
            if os.name == "nt" and os.path.isfile(path) and not os.path.islink(path):
                os.chmod(path, stat.S_IWRITE)  # Windows replaces no read-only file
            os.replace(draft, path)
    for folder in reversed(missing):
        _set_rights(folder.path, folder)
    return Restored(paths, replaced.copy)


def _is_in_place(file: Entry) -> bool:
    try:
        if file.link:
            return os.readlink(file.path) == file.link
        status = os.lstat(file.path)
        same_outside = (status.st_mode, status.st_size) == (stat.S_IFREG | file.mode, file.size)
        return same_outside and digest_of(file.path) == file.content
    except OSError:
        return False


def _obstacles(folders: list[Entry], paths: list[str]) -> Iterator[tuple[str, str]]:
    for folder in (each.path for each in folders):
        if os.path.normcase(os.path.realpath(folder)) != os.path.normcase(folder) or os.path.islink(folder):
            yield folder, "it was a folder, and is now a link to somewhere else"
        elif os.path.lexists(folder) and not os.path.isdir(folder):
            yield folder, "it was a folder, and is now a file"
    yield from (
        (path, "a folder is in its place") for path in paths if os.path.isdir(path) and not os.path.islink(path)
    )


def _prepare(copy: Copy, file: Entry, draft: str) -> None:
    try:
        if file.link:
            os.symlink(file.link, draft)
        else:
            duplicate(copy.content_of(file), draft)
            if digest_of(draft) != file.content:
                raise _refusal(file.path, "its copy is damaged")
        _set_rights(draft, file)
    except OSError as error:
        raise _refusal(file.path, str(error.strerror)) from None


def _set_rights(path: str, entry: Entry) -> None:
    if hasattr(os, "lchown"):
        with suppress(OSError):  # only root may give a file away
            os.lchown(path, *entry.owner)
    if not entry.link:
        os.chmod(path, entry.mode)


def _quietly(remove: Callable[[str], None], path: str) -> None:
    """A draft that has taken its place is gone, and its folder is not empty."""
    with suppress(OSError):
        remove(path)


def _refusal(path: str, cause: str) -> InputError:
    return InputError(f"Nothing was changed, because {path!r} cannot be put back: {cause}.")
