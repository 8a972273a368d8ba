"""A hook that no server answers judges by itself.

The judge is loaded by the worker only, so that Windows, which starts a second Python for it, does not load it twice.
"""

import io
import sys
from collections.abc import Callable
from contextlib import redirect_stderr
from functools import partial
from typing import cast

from jev_mcp.hosts.hooks import deadline


def judge_alone(hint: str, already_read: bytes, began: float, deliver: Callable[[bytes], int]) -> int:
    """Returns the exit code that `deliver` gives for the reply."""
    job = partial(work, already_read=already_read) if already_read else work
    line = deadline.last_line(job, hint, since=began) or _without_a_worker(hint)
    reply, _, record = line.removesuffix(b"\n").partition(b"\t")
    code = deliver(reply)
    if record:
        deadline.within(deadline.CLEARING_UP_SECONDS, lambda: _journal(record))
    return code


def work(hint: str, send: deadline.Send, already_read: bytes = b"") -> Callable[[], None] | None:
    """Sends a refusal for as much of the event as is known, and last the true reply. Returns any job for later."""
    from jev_mcp.config.layers import load_layers
    from jev_mcp.config.settings import Origin
    from jev_mcp.hosts.hooks.events import arriving
    from jev_mcp.hosts.hooks.replies import if_cut_short, known_host, reply_to

    hint, complaint = known_host(hint)
    users_own = load_layers(Origin("hook"))  # no project can change the mode or switch the journal off
    stdin = io.BytesIO() if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer
    for event in arriving(cast(io.BufferedIOBase, stdin), hint, already_read):
        send(if_cut_short(event, hint, users_own))
    with redirect_stderr(io.StringIO()):  # the client logs each outage, but the user is to hear of it once
        reply, later = reply_to(event, complaint)
    send(reply)
    return later


def _without_a_worker(hint: str) -> bytes:
    from jev_mcp.hosts.hooks.events import read_event
    from jev_mcp.hosts.hooks.replies import if_cut_short

    return if_cut_short(read_event(b"", hint), hint, None)


def _journal(record: bytes) -> None:
    import json

    from jev_mcp import journal

    journal.append(json.loads(record))
