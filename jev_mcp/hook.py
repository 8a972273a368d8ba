"""A hook's process: always a reply in the host's own form, in time, since hosts read anything else as a verdict.

A running server gives the reply where it can, so nothing else is loaded until that has been tried.
"""

import os
import sys
import time

from jev_mcp.folders import LOCATIONS
from jev_mcp.handover import hand_over

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


def main() -> "NoReturn":
    """For the command line `hook FLAGS`. It ends the process."""
    hint, began = obey_flags(sys.argv[2:]), time.monotonic()
    reply, already_read = hand_over(hint, began)
    if reply:
        code = deliver(reply)
    else:
        import gc

        gc.disable()  # it ends in milliseconds, and nearly all that it makes is modules
        from jev_mcp.hosts.hooks.alone import judge_alone

        code = judge_alone(hint, already_read, began, deliver)
    os._exit(code)  # tearing the interpreter down would keep the host waiting


def obey_flags(flags: list[str]) -> str:
    """Obeys each `--env`, and returns the host's name. Whatever else is there comes with it, to be complained of."""
    rest: list[str] = []
    for word in flags:
        name, _, path = word.partition("=")
        if rest[-1:] == ["--env"] and name in LOCATIONS:
            rest.pop()
            os.environ[name] = path
        else:
            rest.append(word)
    return " ".join(rest).removeprefix("--host=").removeprefix("--host ")


def deliver(reply: bytes) -> int:
    """Prints a line of `hooks/replies.py`, and returns the exit code."""
    code, data = 0, reply + b"\n"
    if reply[:1].isdigit():
        code, data = int(reply[:1]), reply[1:].decode("unicode_escape").encode(errors="replace")
    stream = sys.stderr if code else sys.stdout
    try:
        stream.buffer.write(data)
        stream.flush()
    except OSError:  # the host has gone
        return code
    return code
