"""jev-mcp hook: always a reply in the host's own form, in time, since hosts read anything else as a verdict."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from jev_mcp.config import places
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
    add_env_flag(parser)


def add_env_flag(parser: "argparse.ArgumentParser") -> None:
    parser.add_argument(
        "--env",
        action="append",
        default=[],
        metavar="NAME=PATH",
        help=f"where jev-mcp's own files are ({', '.join(places.LOCATIONS)})",
    )


def run(args: "argparse.Namespace") -> int:
    """For a caller that keeps its process: there is no deadline, and what would go to the background is done here."""
    lines: list[bytes] = []
    later = work(_hint(["--host", args.host, *(word for each in args.env for word in ("--env", each))]), lines.append)
    code = _deliver(lines[-1].partition(b"\t")[0])
    if later:
        later()
    return code


def run_and_exit(flags: list[str]) -> NoReturn:
    hint = _hint(flags)
    reply, _, record = (deadline.last_line(work, hint) or _without_a_worker(hint)).rstrip().partition(b"\t")
    code = _deliver(reply)
    if record:
        deadline.within(deadline.CLEARING_UP_SECONDS, lambda: _journal(record))
    os._exit(code)  # tearing the interpreter down would keep the host waiting


def work(hint: str, send: deadline.Send) -> Callable[[], None] | None:
    from jev_mcp.cli.hook_replies import answer_stdin

    return answer_stdin(hint, send)


def _hint(flags: list[str]) -> str:
    """Obeys each `--env`, and returns the host's name. Whatever else is there comes with it, to be complained of."""
    rest: list[str] = []
    for word in flags:
        name, _, path = word.partition("=")
        if rest[-1:] == ["--env"] and name in places.LOCATIONS:
            rest.pop()
            os.environ[name] = path
        else:
            rest.append(word)
    return " ".join(rest).removeprefix("--host=").removeprefix("--host ")


def _deliver(reply: bytes) -> int:
    """Returns the exit code. A reply is printed as it is, unless the host reads only text and an exit code."""
    code, stream, data = 0, sys.stdout, reply + b"\n"
    if reply.startswith(b'{"exit_code"'):
        import json

        code, text = json.loads(reply).values()
        stream, data = sys.stderr if code else sys.stdout, text.encode(errors="replace")
    with suppress(OSError):  # the host has gone
        stream.buffer.write(data)
        stream.flush()
    return code


def _without_a_worker(hint: str) -> bytes:
    from jev_mcp.cli.hook_replies import if_cut_short
    from jev_mcp.hosts.hooks.events import read_event

    return if_cut_short(read_event(b"", hint), hint, None)


def _journal(record: bytes) -> None:
    import json

    from jev_mcp import journal

    journal.append(json.loads(record))
