"""Reading items on a thread, a bounded way ahead of those that are done with."""

import threading
from collections.abc import Callable, Iterable
from queue import SimpleQueue
from typing import Generic, Self, TypeVar

import anyio

T = TypeVar("T")


class ReadAhead(Generic[T]):
    """An item takes `size` of the `places`, from when it is read until it is released."""

    def __init__(self, items: Iterable[T], places: int, size: Callable[[T], int]) -> None:
        self._items = items
        self._places = places
        self._size: Callable[[T], int] = lambda item: min(size(item), places)
        self._room = threading.Semaphore(places)
        self._read: SimpleQueue[T | Exception] = SimpleQueue()
        self._closed = False

    def __enter__(self) -> Self:
        # A daemon, since it may be waiting on a pipe when the run ends.
        threading.Thread(target=self._read_all, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._room.release(self._places)
        self._read.put(StopAsyncIteration())  # ends a thread that was left waiting for an item

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> T:
        waiting = self._read.empty()
        entry = await anyio.to_thread.run_sync(self._read.get, abandon_on_cancel=True) if waiting else self._read.get()
        if isinstance(entry, Exception):
            raise entry
        return entry

    def release(self, item: T) -> None:
        self._room.release(self._size(item))

    def _read_all(self) -> None:
        try:
            for item in self._items:
                for _ in range(self._size(item)):
                    self._room.acquire()
                if self._closed:
                    return
                self._read.put(item)
            self._read.put(StopAsyncIteration())
        except Exception as error:
            self._read.put(error)
