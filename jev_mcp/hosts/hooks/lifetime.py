"""Whether the host that started a hook is still there."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import psutil

_SHELLS = "(ba|da|a|k|z|fi|t?c)?sh|nu|cmd|powershell|pwsh"
_STARTER = rf"(?i)(.*[/\\])?-?({_SHELLS}|g?timeout|time|sudo)(\.exe)?"  # /bin/sh, -zsh, PWSH.EXE, timeout


def watch_host(workers_word: str) -> Callable[[], bool]:
    """Call it while the hook still waits, since the way to the host leads through processes that end with the hook.

    `workers_word` stands in the command of a worker that is not forked. A host that cannot be seen counts as there.
    """
    with suppress(psutil.Error):
        process = psutil.Process().parent()
        while process and _is_a_go_between(process.cmdline() or [""], workers_word):
            process = process.parent()
        if process:
            return partial(_is_alive, process)
    return lambda: True


def _is_a_go_between(words: list[str], workers_word: str) -> bool:
    """The hook itself, or what started it or its worker: a shell, or a launcher as in `uvx jev-mcp hook`."""
    return workers_word in words or "hook" in words or bool(re.fullmatch(_STARTER, words[0]))


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.AccessDenied)
