"""jev-mcp hook: always one JSON object and exit code 0, in time, since hosts read anything else as a verdict."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from jev_mcp.hosts.hooks import deadline

if TYPE_CHECKING:
    import argparse

# The rest is loaded by the worker alone, so that Windows, which starts a second Python for it, does not load it twice.


def arguments(parser: "argparse.ArgumentParser") -> None:
    from jev_mcp.hosts.hooks.dialects import DIALECTS

    parser.add_argument(
        "--host",
        default="",
        help=f"whose settings hold this hook ({', '.join(DIALECTS)}); the event itself outranks it",
    )


def run(args: "argparse.Namespace") -> int:
    """For a caller that keeps its process: there is no deadline, and what would go to the background is done here."""
    lines: list[bytes] = []
    later = work(args.host, lines.append)
    print(lines[-1].partition(b"\t")[0].decode(), flush=True)
    if later:
        later()
    return 0


def run_and_exit(flags: list[str]) -> NoReturn:
    hint = " ".join(flags).removeprefix("--host=").removeprefix("--host ")
    reply, _, record = (deadline.last_line(work, hint) or _without_a_worker(hint)).rstrip().partition(b"\t")
    with suppress(OSError):  # the host has gone
        sys.stdout.buffer.write(reply + b"\n")
        sys.stdout.flush()
    if record:
        deadline.within(deadline.CLEARING_UP_SECONDS, lambda: _journal(record))
    os._exit(0)  # tearing the interpreter down would keep the host waiting


def work(hint: str, send: deadline.Send) -> Callable[[], None] | None:
    from jev_mcp.cli.hook_replies import answer_stdin

    return answer_stdin(hint, send)


def _without_a_worker(hint: str) -> bytes:
    from jev_mcp.cli.hook_replies import if_cut_short
    from jev_mcp.hosts.hooks.events import read_event

    return if_cut_short(read_event(b"", hint), hint, None)


def _journal(record: bytes) -> None:
    import json

    from jev_mcp import journal

    journal.append(json.loads(record))
