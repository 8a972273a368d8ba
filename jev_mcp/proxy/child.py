"""The server's process. It and all that it starts end with the proxy, even if the proxy is killed."""

import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from subprocess import DEVNULL, PIPE

from jev_mcp.errors import InputError

GRACE_SECONDS = 2  # for a server to end by itself

# Leads the server's process group, and ends the group once its stdin closes, which the proxy's death does too.
_WARDEN = "trap '' HUP INT TERM; read -r _; kill -TERM 0; sleep 1; kill -KILL 0"


class Child:
    """It has the proxy's environment, folder and stderr."""

    def __init__(self, command: list[str]) -> None:
        try:
            self.process = self._start(command)
        except OSError as error:
            raise InputError(f"The server {command[0]} cannot be started: {error.strerror}.") from None
        assert self.process.stdin and self.process.stdout
        self.stdin, self.stdout = self.process.stdin, self.process.stdout

    def wait(self) -> int:
        """Its exit code, or what a shell gives for the signal that ended it."""
        code = self.process.wait()
        self.end()
        return code if code >= 0 else 128 - code

    if sys.platform == "win32":

        def _start(self, command: list[str]) -> "subprocess.Popen[bytes]":
            import shutil

            _end_children_with_this_process()
            program = shutil.which(command[0]) or command[0]  # `npx` is `npx.cmd`
            words = [program, *command[1:]]
            is_batch_file = program.lower().endswith((".cmd", ".bat"))
            return subprocess.Popen(batch_line(words) if is_batch_file else words, stdin=PIPE, stdout=PIPE)

        def end(self) -> None:
            self.process.kill()

    else:

        def _start(self, command: list[str]) -> "subprocess.Popen[bytes]":
            self._warden = subprocess.Popen(
                ["/bin/sh", "-c", _WARDEN], stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0
            )
            process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, process_group=self._warden.pid)
            for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
                signal.signal(number, self._pass_signal)
            return process

        def _pass_signal(self, number: int, _: object) -> None:
            with suppress(OSError):
                os.killpg(self._warden.pid, number)
            threading.Timer(GRACE_SECONDS, self.end).start()

        def end(self) -> None:
            assert self._warden.stdin
            self._warden.stdin.close()


def batch_line(words: list[str]) -> str:
    """cmd.exe runs a batch file, and would take an `&` outside quotes for the start of another command."""
    quoted = ('"' + re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", word) + '"' for word in words)  # `a\"` is `"a\\"""`
    return f'"{os.environ.get("COMSPEC", "cmd.exe")}" /d /v:off /s /c "{" ".join(quoted)}"'


if sys.platform == "win32":

    def _end_children_with_this_process() -> None:
        """Join a job, which children inherit, and which Windows ends when its only handle is closed."""
        import ctypes
        import struct

        extended_limits, kill_on_close, may_break_away = 9, 0x2000, 0x800
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job, this_process = ctypes.c_void_p(kernel.CreateJobObjectW(None, None)), ctypes.c_void_p(-1)
        size = 144 if sys.maxsize > 1 << 32 else 112  # of JOBOBJECT_EXTENDED_LIMIT_INFORMATION
        limits = struct.pack("<16xI", kill_on_close | may_break_away).ljust(size, b"\0")
        kernel.SetInformationJobObject(job, extended_limits, limits, size)
        kernel.AssignProcessToJobObject(job, this_process)
