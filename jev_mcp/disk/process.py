"""Runs a program for its output, within the allowance."""

import os
from contextlib import suppress
from threading import Thread
from typing import TYPE_CHECKING

from jev_mcp.disk import limits
from jev_mcp.disk.limits import Allowance, Unsure

if TYPE_CHECKING:
    from subprocess import Popen

SIGKILL = 9


class Process:
    """Threads serve its pipes, so that neither a stalled program nor an endless answer holds up the caller."""

    def __init__(self, command: list[str], environment: dict[str, str], stdin: bytes) -> None:
        (its_input, to_it), (from_it, its_output) = os.pipe(), os.pipe()
        self._output = b""
        self._reader = Thread(target=self._read, args=[from_it], daemon=True)
        try:
            self._reader.start()
            if stdin:
                Thread(target=self._write, args=[to_it, stdin], daemon=True).start()
            else:
                os.close(to_it)
            self._child = _start(command, environment, its_input, its_output)
        finally:
            os.close(its_input)
            os.close(its_output)

    def _write(self, descriptor: int, data: bytes) -> None:
        with suppress(OSError), open(descriptor, "wb") as pipe:
            pipe.write(data)

    def _read(self, descriptor: int) -> None:
        with open(descriptor, "rb") as pipe:
            self._output = pipe.read(limits.MAX_BYTES)

    def answer(self, allowance: Allowance) -> bytes:
        self._reader.join(min(allowance.seconds_left(), 3600))  # a deadline may be infinite, and a wait may not
        if self._reader.is_alive() or len(self._output) == limits.MAX_BYTES or self._child.wait() != 0:
            raise Unsure("it gave no answer")
        return self._output

    def stop(self) -> None:
        self._child.kill()
        self._child.wait()


class _Spawned:
    """The little of `Popen` that is needed. To load `subprocess` takes a sixth of the time that a look may take."""

    def __init__(self, command: list[str], environment: dict[str, str], stdin: int, stdout: int) -> None:
        streams = [
            (os.POSIX_SPAWN_DUP2, stdin, 0),
            (os.POSIX_SPAWN_DUP2, stdout, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        self._id = os.posix_spawn(command[0], command, environment, file_actions=streams)
        self._status: int | None = None

    def wait(self) -> int:
        if self._status is None:
            self._status = -1  # should the wait fail, the id may be another's by now
            self._status = os.waitpid(self._id, 0)[1]
        return self._status

    def kill(self) -> None:
        if self._status is None:
            os.kill(self._id, SIGKILL)


def _start(command: list[str], environment: dict[str, str], stdin: int, stdout: int) -> "_Spawned | Popen[bytes]":
    if hasattr(os, "posix_spawn"):
        return _Spawned(command, environment, stdin, stdout)
    import subprocess

    unseen = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # or each question flashes a console in a desktop host
    return subprocess.Popen(
        command, env=environment, stdin=stdin, stdout=stdout, stderr=subprocess.DEVNULL, creationflags=unseen
    )
