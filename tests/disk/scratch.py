"""Scratch folders and repositories, and what a fresh `Disk` says of them."""

import os
import shlex
import subprocess
import time
from functools import cache

import pytest

from jev_mcp import gate_check
from jev_mcp.disk import Disk
from jev_mcp.local.effects import Discards, Harm

THROUGH_A_SHELL = ("clone", "fetch", "push", "submodule")

NOTES = "".join(f"note {number}\n" for number in range(10))
ONLY_COPY = ["files.only-copy"]


@cache
def git_has_a_shell():
    """Git for Windows brings one, but a bare git.exe does not."""
    return subprocess.run(["git", "-c", "alias.try=!exit 0", "try"], capture_output=True).returncode == 0


def is_disposable(path):
    return "dist" in path.split("/") or path.endswith(".log")


def disk(seconds=20):
    return Disk(is_disposable, time.monotonic() + seconds)


def discards(what, *names, revision="HEAD", flags=()):
    return Discards(Harm("git.test", "discards."), what, names, revision, flags)


class Folder:
    def __init__(self, path):
        path.mkdir(parents=True, exist_ok=True)
        self.path = path.resolve()

    def __truediv__(self, name):
        return f"{self.path.as_posix()}/{name}"

    def write(self, files):
        for name, content in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def git(self, command, check=True):
        if command.startswith(THROUGH_A_SHELL) and not git_has_a_shell():
            pytest.skip("this git has no POSIX shell")
        ran = subprocess.run(["git", *shlex.split(command)], cwd=self.path, capture_output=True, timeout=20)
        assert ran.returncode == 0 or not check, ran.stderr
        return os.fsdecode(ran.stdout).strip()

    def init(self, files):
        self.git("init")
        self.commit(files)
        return self

    def commit(self, files):
        self.write(files)
        self.git("add -f -- " + shlex.join(files))
        self.git("commit -m " + shlex.quote(" ".join(files)))
        return self.git("rev-parse HEAD")

    def named(self, stake):
        return {file.path.removeprefix(self / ""): file.lines for file in stake.files}

    def lost(self, stake):
        """The files with their lines, and then the commits, if any, of an answer that must be certain."""
        assert stake.certain
        return (self.named(stake), set(stake.commits)) if stake.commits else self.named(stake)

    def deleting(self, *names, recursive=True):
        return self.lost(disk().deleting([(self / name).removesuffix("/.") for name in names], recursive))

    def stake(self, what, *names, at="", **details):
        return disk().discarding(self / at, discards(what, *names, **details))

    def discarding(self, what, *names, **details):
        return self.lost(self.stake(what, *names, **details))


def rules(command, folder):
    return [reason.rule for reason in gate_check(command, cwd=str(folder.path)).reasons]
