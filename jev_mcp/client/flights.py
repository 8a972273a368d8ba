"""Identical work that is asked for at the same time is done once."""

from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

import anyio

T = TypeVar("T")


class Flight(Generic[T]):
    """A value that one task makes and others wait for."""

    def __init__(self) -> None:
        self._ended = anyio.Event()
        self._value: T | None = None

    async def make(self, work: Callable[[], Awaitable[T]]) -> T:
        try:
            self._value = await work()
            return self._value
        finally:
            self._ended.set()

    async def wait(self) -> T | None:
        """None if its maker was cancelled or raised."""
        await self._ended.wait()
        return self._value


class Flights(Generic[T]):
    """The first caller does the work. If it is cancelled, the next one starts again."""

    def __init__(self) -> None:
        self._flights: dict[Hashable, Flight[T]] = {}

    async def join(self, key: Hashable, work: Callable[[], Awaitable[T]]) -> tuple[T, bool]:
        """The value, and whether another caller made it."""
        while key in self._flights:
            if (value := await self._flights[key].wait()) is not None:
                return value, True
        self._flights[key] = Flight()
        try:
            return await self._flights[key].make(work), False
        finally:
            del self._flights[key]
