"""Asking Jev in a process that the host does not wait for."""

import os
import sys
from collections.abc import Callable

from jev_mcp.hosts.hooks.events import read_event
from jev_mcp.hosts.hooks.respond import respond


def detach(job: Callable[[], None], data: bytes, hint: str) -> None:
    """Carry on with `job` elsewhere. Returns at once in this process, whose reply must already be written."""
    # The host reads until every copy of its pipes is closed, so the child must never hold one.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    if not hasattr(os, "fork"):
        _spawn(data, hint)
    elif os.fork() == 0:
        try:
            os.setsid()
            os.closerange(3, 1024)
            os.nice(10)  # loading the HTTP client must not slow the tool that is now running
            job()
        finally:
            os._exit(0)


def _spawn(data: bytes, hint: str) -> None:
    """A job cannot be handed to a new process, so that process gets the event, through a pipe, and starts over."""
    import subprocess

    flags = getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    command = [sys.executable, "-EP", "-m", __name__, hint]
    pipe = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=-1, creationflags=flags).stdin
    assert pipe
    with pipe:
        pipe.write(data)


if __name__ == "__main__":
    from jev_mcp.hosts.hooks.conversation import Conversation

    event = read_event(sys.stdin.buffer.read(), sys.argv[1])
    answer = respond(event)
    Conversation(event).leave(answer.notice)
    if answer.later:
        answer.later()
