"""Whether the host that started a hook is still there. psutil loads late, since it would add a fifth to the wait."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

_SHELLS = "(ba|da|a|k|z|fi|t?c)?sh|nu|cmd|powershell|pwsh"
_STARTER = rf"(?i)(.*[/\\])?-?({_SHELLS}|g?timeout|time|sudo)(\.exe)?"  # /bin/sh, -zsh, PWSH.EXE, timeout

Ancestors = Iterator[tuple[int, list[str]]]  # the id and the command of each, nearest first


def watch_host(workers_word: str) -> Callable[[], bool]:
    """Call it while the hook still waits, since the way to the host leads through processes that end with the hook.

    `workers_word` stands in the command of a worker that is not forked. A host that cannot be seen counts as there.
    """
    for pid, words in _ancestors_on_linux() if sys.platform == "linux" else _ancestors():
        if not _is_a_go_between(words or [""], workers_word):
            return partial(_is_alive, pid)
    return lambda: True


def _is_a_go_between(words: list[str], workers_word: str) -> bool:
    """The hook itself, or what started it or its worker: a shell, or a launcher as in `uvx jev-mcp hook`."""
    return workers_word in words or "hook" in words or bool(re.fullmatch(_STARTER, words[0]))


def _ancestors() -> Ancestors:
    import psutil

    with suppress(psutil.Error):
        process: psutil.Process | None = psutil.Process()
        while process and (process := process.parent()):
            yield process.pid, process.cmdline()


def _ancestors_on_linux() -> Ancestors:
    pid = os.getppid()
    with suppress(OSError):
        while pid:
            with open(f"/proc/{pid}/cmdline", "rb") as command, open(f"/proc/{pid}/stat", "rb") as status:
                words, parent = command.read(), status.read().rpartition(b")")[2].split()[1]  # 7 (sh) S 1 ...
            yield pid, os.fsdecode(words).split("\0")
            pid = int(parent)


def _is_alive(pid: int) -> bool:
    import psutil

    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.AccessDenied)
