"""A hook's work runs in a process of its own, so that the host gets an answer in time wherever that one is stuck.

Nothing less would do: a regular expression holds up every thread, and Windows has no alarm signal. The worker sends a
line each time that it has a better answer, and the last whole line stands when it ends, dies or runs out of time.
"""

import faulthandler
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import IO, TYPE_CHECKING, Any, NamedTuple, NoReturn

if TYPE_CHECKING:
    from threading import Thread

SECONDS = 8.0  # of the 10 that a hook has; the rest is for Python to start, and for the clearing up
CLEARING_UP_SECONDS = 0.4
_SHARE_FOR_WAITING = 0.75  # of SECONDS; the rest is for loading the client, and for answering

Send = Callable[[bytes], None]
Work = Callable[[str, Send], Callable[[], None] | None]  # may return a job that the host must not wait for

_CARRYING_ON = b"\n"  # an empty line: the answer is final, and the worker goes on with a job of its own
# Where there is no fork, a new Python finds the work by its name, on the same import path.
START = (
    "import gc, sys; gc.disable(); module, name, argument, since, *sys.path = sys.argv[1:]; "
    "from importlib import import_module; from jev_mcp.hosts.hooks.deadline import serve; "
    "serve(getattr(import_module(module), name), argument, float(since))"
)

AWAITED_SINCE = ContextVar("awaited_since", default=float("inf"))  # set for as long as the host waits for the work
HOST_IS_THERE = ContextVar[Callable[[], bool]]("host_is_there", default=lambda: True)  # set for a job that goes on


class _Worker(NamedTuple):
    lines: IO[bytes]
    kill: Callable[[], Any]
    wait: Callable[[], Any]


def last_line(work: Work, argument: str, given: bytes = b"", since: float | None = None) -> bytes:
    """The last line that the work sends in time, if any. The work reads what it is given, or this process's stdin."""
    since = time.monotonic() if since is None else since
    try:
        forks = hasattr(os, "fork") and not given
        worker = _fork(work, argument, since) if forks else _spawn(work, argument, since, given)
    except OSError:
        return b""
    last = b""

    def listen() -> None:
        nonlocal last
        for line in worker.lines:
            if line == _CARRYING_ON:
                return
            if line.endswith(b"\n"):
                last = line
        worker.wait()

    listener = within(since + SECONDS - time.monotonic(), listen)
    if listener.is_alive():
        with suppress(OSError):
            worker.kill()
        listener.join(CLEARING_UP_SECONDS)
    return last


def seconds_to_wait() -> float:
    """How long the work can still wait for something and answer in time."""
    return AWAITED_SINCE.get() + _SHARE_FOR_WAITING * SECONDS - time.monotonic()


def within(seconds: float, job: Callable[[], None]) -> "Thread":
    """Wait no longer than this for a job that may block."""
    from threading import Thread  # by now the worker is under way

    def quietly() -> None:
        with suppress(OSError):
            job()

    thread = Thread(target=quietly, daemon=True)
    thread.start()
    thread.join(seconds)
    return thread


def serve(work: Work, argument: str, since: float) -> NoReturn:
    """The worker's whole life. Its stdout leads to the process that waits for it."""
    awaited = AWAITED_SINCE.set(since)
    try:
        pipe, nowhere = os.fdopen(os.dup(1), "wb"), os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 1)  # a stray print must not pass for an answer
        # Should the host kill the process that waits, this ends a stuck worker, whatever holds Python up.
        faulthandler.dump_traceback_later(2 * SECONDS, file=nowhere, exit=True)

        def send(line: bytes) -> None:
            pipe.write(line + b"\n")
            pipe.flush()

        if later := work(argument, send):
            from jev_mcp.hosts.hooks.lifetime import watch_host

            HOST_IS_THERE.set(watch_host(START))
            AWAITED_SINCE.reset(awaited)
            faulthandler.cancel_dump_traceback_later()
            # The host reads until every copy of its pipes is closed, so the worker must not keep one.
            os.dup2(nowhere, 0)
            os.dup2(nowhere, 2)
            if hasattr(os, "setsid"):
                os.setsid()
            send(b"")
            if hasattr(os, "fork"):
                os.closerange(3, 1024)
                os.nice(10)  # loading the HTTP client must not slow the tool that is now running
            later()
    finally:
        os._exit(0)


def _fork(work: Work, argument: str, since: float) -> _Worker:
    reading, writing = os.pipe()
    if (pid := os.fork()) == 0:
        os.dup2(writing, 1)
        os.close(reading)
        serve(work, argument, since)
    os.close(writing)
    return _Worker(os.fdopen(reading, "rb"), lambda: os.kill(pid, 9), lambda: os.waitpid(pid, 0))


def _spawn(work: Work, argument: str, since: float, given: bytes) -> _Worker:
    import subprocess

    flags = getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    command = [sys.executable, "-EP", "-c", START, work.__module__, work.__name__, argument, str(since), *sys.path]
    stdin = subprocess.PIPE if given else None
    process = subprocess.Popen(
        command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, creationflags=flags
    )
    assert process.stdout
    if feed := process.stdin:
        within(0, lambda: _write_all(feed, given))
    return _Worker(process.stdout, process.kill, process.wait)


def _write_all(pipe: IO[bytes], data: bytes) -> None:
    with pipe:
        pipe.write(data)
