"""jev-mcp undo"""

import argparse
import os
import time
from collections.abc import Iterator

from jev_mcp.checks.gate.keeping import shown
from jev_mcp.checks.setup import load_settings
from jev_mcp.cli import exits
from jev_mcp.cli.terminal import complain, say
from jev_mcp.config import places
from jev_mcp.copies import store
from jev_mcp.copies.restore import restore
from jev_mcp.copies.store import Copy
from jev_mcp.errors import InputError
from jev_mcp.local.secrets import Masker
from jev_mcp.local.syntax.words import and_more

FILES_LISTED = 10


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "id", nargs="?", metavar="ID", help="a copy to put back, or `last`; without it, list this project's copies"
    )


def run(args: argparse.Namespace) -> int:
    settings, here = load_settings("cli"), os.path.realpath(os.getcwd())
    store.expire()
    if args.id is not None:
        lines = _put_back(_chosen(args.id.strip().lower(), here), here)
    else:
        lines = _listing(here)
        if not settings.copies:
            complain("Copies are switched off (copies = false), so no new ones are kept.")
    say(*map(Masker(settings.secrets).text, lines))
    return exits.OK


def _chosen(name: str, here: str) -> Copy:
    fitting = _of_this_project(here) if name == "last" else (each for each in store.newest_first() if each.id == name)
    if copy := next(fitting, None):
        return copy
    if name == "last":
        raise InputError(_none_kept(here))
    raise InputError(f"No copy has the ID {name!r}: it may have expired. `jev-mcp undo` lists this project's copies.")


def _of_this_project(here: str) -> Iterator[Copy]:
    """The project is the repository. Outside one it is this folder, or any above it in which the agent has worked."""
    repository, too_wide = places.repository_of(here), places.too_wide()
    for copy in store.newest_first():
        inside = any(_is_in(path, repository or here) for path in (copy.cwd, *(file.path for file in copy.files)))
        if inside or (not repository and copy.cwd not in too_wide and _is_in(here, copy.cwd)):
            yield copy


def _is_in(path: str, folder: str) -> bool:
    return os.path.normcase(os.path.join(path, "")).startswith(os.path.normcase(os.path.join(folder, "")))


def _none_kept(here: str) -> str:
    return f"No copies are kept for the project in {here!r}."


def _listing(here: str) -> Iterator[str]:
    copies = list(_of_this_project(here))
    for copy in reversed(copies):  # the newest stays on the screen
        yield f"{copy.id}  {time.strftime('%Y-%m-%d %H:%M:%S', time.localtime(copy.time))}  {copy.call}"
        yield from (f"    {shown(file.path, here)}" for file in copy.files[:FILES_LISTED])
        yield from (f"    {more}" for more in and_more(len(copy.files) - FILES_LISTED))
    yield "`jev-mcp undo ID` puts one back, and `jev-mcp undo last` the newest." if copies else _none_kept(here)


def _put_back(copy: Copy, here: str) -> Iterator[str]:
    paths, replaced = restore(copy)
    if not paths:
        yield f"Nothing to put back: the files are as they were before `{copy.call}`."
        return
    yield f"Put back from before `{copy.call}`:"
    yield from (f"    {shown(path, here)}" for path in paths)
    if replaced:
        yield f"What that replaced is kept: `jev-mcp undo {replaced.id}` brings it back."
