"""Random work in a scratch repository, and then the real command: what vanishes must have been named."""

import os
import random
import shutil

import pytest

from tests.disk.scratch import disk, is_disposable
from tests.platforms import HAS_LINKS

PATHS = ["a.txt", "src", "src/b.txt", "src/deep", "src/deep/c d", "new/é", "new", ".env", "x.log", "dist/out"]
GIT_STEPS = ["add -f", "add -f", "add -fN", "rm -r --cached", "update-index --assume-unchanged"]
CALLS = {  # each command, and the same as a question
    "reset --hard": lambda repo: repo.stake("reset"),
    "reset --hard other": lambda repo: repo.stake("reset", revision="other"),
    "checkout -f other": lambda repo: repo.stake("changes", revision="other"),
    "checkout other -- .": lambda repo: repo.stake("changes", ".", revision="other"),
    "restore -SW -s other .": lambda repo: repo.stake("changes", ".", revision="other"),
    "checkout -- .": lambda repo: repo.stake("unstaged", "."),
    "rm -rf .": lambda repo: repo.stake("changes", "."),
    "clean -f": lambda repo: repo.stake("untracked"),
    "clean -fdx": lambda repo: repo.stake("untracked", flags=["-d", "-x"]),
    "clean -fdX": lambda repo: repo.stake("untracked", flags=["-d", "-X"]),
    "": lambda repo: disk().deleting([repo / name for name in ("src", "new") if os.path.lexists(repo / name)], True),
}


def remove(path):
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    elif os.path.lexists(path):
        path.unlink()


def work(repo, draw, steps):
    for name in draw.choices(PATHS, k=7):
        path = repo.path / name
        for parent in reversed(path.relative_to(repo.path).parents):
            if not (repo.path / parent).is_dir():
                remove(repo.path / parent)
                (repo.path / parent).mkdir()
        remove(path)
        kind = draw.random()
        if kind < 0.1 and HAS_LINKS:
            path.symlink_to(f"nowhere{draw.random()}")
        elif kind < 0.9:
            path.write_text(f"{draw.random()}\n", "utf-8")
        if draw.random() < 0.4:
            repo.git(f"{draw.choice(steps)} '{name}'", check=False)


def contents(repo):
    paths = [path for path in repo.path.rglob("*") if ".git" not in path.parts]
    return {
        path.as_posix(): os.readlink(path) if path.is_symlink() else path.read_text("utf-8").strip()
        for path in paths
        if path.is_symlink() or path.is_file()
    }


def held_by(repo, *holders):
    """The text of everything that they lead to."""
    return repo.git("show " + repo.git("rev-list --objects --no-object-names " + " ".join(holders)))


@pytest.mark.parametrize("command", CALLS)
@pytest.mark.parametrize("seed", range(3))
def test_every_byte_that_vanishes_was_named(repo, command, seed):
    draw = random.Random(f"{seed} {command}")
    for branch in ("-b other", "main"):
        repo.git(f"checkout -f {branch}")
        work(repo, draw, GIT_STEPS[:1])
        repo.git("add -A")
        repo.git("commit --allow-empty -m work")
    work(repo, draw, GIT_STEPS)
    before, tracked = contents(repo), {repo / name for name in repo.git("ls-files -z").split("\0")}

    stake = CALLS[command](repo)
    if command:
        repo.git(command, check=False)
    else:
        remove(repo.path / "src")
        remove(repo.path / "new")

    after, held = contents(repo), held_by(repo, "--all --indexed-objects", *stake.commits)
    vanished = {path for path, text in before.items() if after.get(path) != text and text not in held}
    named = {file.path for file in stake.files}
    assert {path for path in vanished if path in tracked or not is_disposable(path)} <= named
    committed = held_by(repo, "HEAD")
    assert not [path for path in named if before[path] in committed]
