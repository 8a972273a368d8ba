"""jev-mcp hook: always a reply in the host's own form, in time, since hosts read anything else as a verdict.

A running server gives the reply where it can. So nothing else is loaded until that has been tried.
"""

import os
import sys
import time

from jev_mcp.config.folders import LOCATIONS
from jev_mcp.handover import hand_over

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse
    from typing import NoReturn


def arguments(parser: "argparse.ArgumentParser") -> None:
    from jev_mcp.hosts.hooks.dialects import DIALECTS

    parser.add_argument(
        "--host",
        default="",
        help=f"whose settings hold this hook ({', '.join(DIALECTS)}); the event itself outranks it",
    )
    add_env_flag(parser)


def add_env_flag(parser: "argparse.ArgumentParser") -> None:
    parser.add_argument(
        "--env",
        action="append",
        default=[],
        metavar="NAME=PATH",
        help=f"where jev-mcp's own files are ({', '.join(LOCATIONS)})",
    )


def run(args: "argparse.Namespace") -> int:
    """For a caller that keeps its process: there is no deadline, and what would go to the background is done here."""
    from jev_mcp.hosts.hooks.alone import work

    lines: list[bytes] = []
    later = work(_hint(["--host", args.host, *(word for each in args.env for word in ("--env", each))]), lines.append)
    code = _deliver(lines[-1])
    if later:
        later()
    return code


def run_and_exit(flags: list[str]) -> "NoReturn":
    hint, began = _hint(flags), time.monotonic()
    reply, already_read = hand_over(hint, began)
    if reply:
        code = _deliver(reply)
    else:
        from jev_mcp.hosts.hooks.alone import judge_alone

        code = judge_alone(hint, already_read, began, _deliver)
    os._exit(code)  # tearing the interpreter down would keep the host waiting


def _hint(flags: list[str]) -> str:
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


def _deliver(reply: bytes) -> int:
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
