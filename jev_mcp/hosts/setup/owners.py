"""Under `sudo`, what is made in a user's folder goes to that user, who would otherwise be locked out of it."""

import os

from jev_mcp.config import places


def make_folder(folder: str) -> None:
    if not os.path.isdir(folder) and (above := os.path.dirname(folder)) != folder:
        make_folder(above)
        os.mkdir(folder, 0o700)
        if owner := _heir(above):
            places.hand_over(folder, owner)


def make_file(path: str, text: str) -> None:
    folder = os.path.dirname(os.path.realpath(path))
    make_folder(folder)
    places.write_atomically(path, text, owner=_heir(folder))


def _heir(folder: str) -> os.stat_result | None:
    return os.stat(folder) if hasattr(os, "geteuid") and os.geteuid() == 0 else None
