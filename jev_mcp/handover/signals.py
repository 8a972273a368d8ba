"""Hosts end a server with a signal as often as by closing its stdin."""

import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import anyio


@asynccontextmanager
async def death_put_off(hurry: Callable[[], None]) -> AsyncIterator[None]:
    """A signal that would kill this process calls `hurry`, and kills it once the block has ended."""
    fatal = () if sys.platform == "win32" else (signal.SIGTERM, signal.SIGHUP)
    caught: list[int] = []

    async def watch() -> None:
        async for number in received:
            caught.append(number)
            hurry()

    with anyio.open_signal_receiver(*(each for each in fatal if signal.getsignal(each) == signal.SIG_DFL)) as received:
        async with anyio.create_task_group() as watching:
            watching.start_soon(watch)
            yield
            watching.cancel_scope.cancel()
    if caught:
        signal.raise_signal(caught[0])
