"""Whether the host that started a hook is still there."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import psutil

_SHELL = r"(?i)(.*[/\\])?-?((ba|da|a|k|z|fi|t?c)?sh|nu|cmd|powershell|pwsh)(\.exe)?"  # /bin/sh, -zsh, PWSH.EXE
_ENDS_AS_A_HOOK = r" hook( --.*)?$"  # uvx jev-mcp hook --host codex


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
    """The hook itself, or a shell or a launcher that started it or its worker."""
    return bool(workers_word in words or re.fullmatch(_SHELL, words[0]) or re.search(_ENDS_AS_A_HOOK, " ".join(words)))


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.AccessDenied)
