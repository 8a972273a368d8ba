"""jev-mcp hook: always one JSON object and exit code 0, since hosts read anything else as a verdict."""

import io
import json
import os
import sys
from contextlib import redirect_stderr, suppress
from typing import TYPE_CHECKING, NoReturn

from jev_mcp.cli.terminal import plain
from jev_mcp.hosts.hooks.dialects import DIALECTS, Answer
from jev_mcp.hosts.hooks.events import MAX_EVENT_BYTES, read_event
from jev_mcp.hosts.hooks.respond import respond

if TYPE_CHECKING:
    import argparse


def arguments(parser: "argparse.ArgumentParser") -> None:
    parser.add_argument(
        "--host",
        default="",
        help=f"whose settings hold this hook ({', '.join(DIALECTS)}); the event itself outranks it",
    )


def run(args: "argparse.Namespace") -> int:
    """For a caller that keeps its process: what would go to the background is done before returning."""
    if later := _reply(_stdin(), args.host).later:
        later()
    return 0


def run_and_exit(flags: list[str]) -> NoReturn:
    hint = " ".join(flags).removeprefix("--host=").removeprefix("--host ")
    data = _stdin()
    with suppress(OSError):  # the host has gone, or no process can be started
        if later := _reply(data, hint).later:
            from jev_mcp.hosts.hooks.background import detach

            detach(later, data, hint if hint in DIALECTS else "")
    os._exit(0)  # tearing the interpreter down would keep the host waiting


def _stdin() -> bytes:
    return b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read(MAX_EVENT_BYTES + 1)


def _reply(data: bytes, hint: str) -> Answer:
    known = not hint or hint in DIALECTS
    event = read_event(data, hint if known else "")
    with redirect_stderr(io.StringIO()):  # the client logs each outage, but the user is to hear of it once
        answer = respond(event, "" if known else f"the hook's only flag is --host, with one of {', '.join(DIALECTS)}")
    shown = answer._replace(reason=plain(answer.reason), notice=plain(answer.notice))
    print(json.dumps(event.dialect.reply(shown, event.name, event.phase)), flush=True)
    return answer
