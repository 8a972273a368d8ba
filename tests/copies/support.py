import os
import stat
import subprocess
import time
from pathlib import Path

from jev_mcp.copies import store
from jev_mcp.copies.keep import keep


def kept(*paths, call="rm"):
    """The ID of a complete copy of these."""
    copy, left_out = keep(map(str, paths), os.getcwd(), call)
    assert left_out == {}
    return copy.id


def ids():
    return [copy.id for copy in store.newest_first()]


def stored_files():
    return [path for path in Path(store.folder()).rglob("*") if path.is_file()]


def pass_time(monkeypatch, seconds):
    now = time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: now() + seconds * 10**9)
    monkeypatch.setattr(time, "time", lambda: time.time_ns() / 1e9)


def snapshot(folder):
    """Each file's mode and bytes, and each link's target."""
    found = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name != ".git"]
        for path in (Path(parent, name) for name in files + folders):
            name = str(path.relative_to(folder))
            if path.is_symlink():
                found[name] = os.readlink(path)
            elif path.is_file():
                found[name] = (stat.S_IMODE(path.stat().st_mode), path.read_bytes())
    return found


def git(*words, cwd=None):
    command = ["git", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", *words]
    return subprocess.run(command, cwd=cwd, capture_output=True, check=True).stdout
