"""A stdio server answers the hooks of its user, as each would have answered itself."""

import marshal
import math
import os
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from contextvars import copy_context
from typing import NamedTuple

import anyio
from anyio.abc import TaskGroup, TaskStatus

from jev_mcp.checks.setup import load_settings
from jev_mcp.config import caller
from jev_mcp.handover import BLANK_RINGS, END, RING_BYTES, pipes, pipes_folder, view_from
from jev_mcp.handover.signals import death_put_off
from jev_mcp.handover.warm_client import HandedBack, WarmClient
from jev_mcp.hosts.hooks import asking, deadline
from jev_mcp.hosts.hooks.events import read_event
from jev_mcp.hosts.hooks.replies import known_host, reply_to

# The HTTP client reads these from this process's own environment.
_NETWORK_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR")
CLOSING_SECONDS = 2.0
HOOKS_HEAD_START_SECONDS = 0.005  # a hook wakes on this thread's core, and must be able to end before a background job
# Each takes one ring off the bell even while the server is hung, so they must be fewer than the blank rings.
MOST_IDLE_THREADS = len(BLANK_RINGS) // RING_BYTES // 2

Reply = tuple[bytes, Callable[[], None] | None]
DECLINED: Reply = (b"", None)


class Question(NamedTuple):
    hint: str
    event: bytes
    waited: float  # seconds of the hook's deadline that have gone
    environment: Mapping[str, str]
    folder: str
    view: tuple[int | str, ...]


@asynccontextmanager
async def answering_hooks() -> AsyncIterator[None]:
    answerer = _Answerer(pipes_folder(os.environ))
    async with anyio.create_task_group() as tasks:
        await tasks.start(answerer.run)
        try:
            yield
        finally:
            answerer.stop()


class _Answerer:
    """The thread that hears a ring also answers it, as each trip through the event loop keeps the hook waiting."""

    def __init__(self, folder: str) -> None:
        self._folder, self._client = folder, WarmClient()
        self._threads = anyio.CapacityLimiter(math.inf)  # those that wait for Jev must not hold up a local verdict
        self._idle: set[object] = set()  # a token for each thread that waits for a ring
        self._stopped = anyio.Event()

    def stop(self) -> None:
        self._stopped.set()

    async def run(self, task_status: TaskStatus[None]) -> None:
        """Where no bell can be set up, as on Windows or a full disk, hooks judge by themselves."""
        with anyio.CancelScope(shield=True):
            async with death_put_off(self.stop), aclosing(self._client), AsyncExitStack() as held:
                try:
                    bell = held.enter_context(pipes.own_bell(self._folder))
                except OSError:
                    return
                finally:
                    task_status.started()
                await self._listen(bell)

    async def _listen(self, bell: int) -> None:
        """However the server is ended, the hooks that have been heard get a moment to be answered and journalled."""
        async with anyio.create_task_group() as answers:
            answers.start_soon(self._in_a_thread, self._attend, bell, answers)
            await self._stopped.wait()
            self._client.wind_down()
            answers.cancel_scope.deadline = anyio.current_time() + CLOSING_SECONDS
            # Wake each idle thread. An end of file would not do: a stopped hook puts it off, and macOS gives just one.
            await self._in_a_thread(os.write, bell, BLANK_RINGS)

    async def _in_a_thread(self, job: Callable[..., object], *arguments: object) -> None:
        """One that is stuck, as on a dead network drive, must not keep the server alive."""
        with suppress(RuntimeError):  # no more threads can be started
            await anyio.to_thread.run_sync(job, *arguments, abandon_on_cancel=True, limiter=self._threads)

    def _attend(self, bell: int, answers: TaskGroup) -> None:
        while len(self._idle) < MOST_IDLE_THREADS and not self._stopped.is_set():
            ring = self._next_ring(bell)
            # A blank ring needs no answer. Whatever else goes wrong, the hook judges by itself.
            with suppress(Exception):
                name, size = ring.decode().split()
                if not self._idle:
                    anyio.from_thread.run_sync(answers.start_soon, self._in_a_thread, self._attend, bell, answers)
                copy_context().run(self._answer, os.path.join(self._folder, os.path.basename(name)), int(size))

    def _next_ring(self, bell: int) -> bytes:
        self._idle.add(token := object())
        try:
            return os.read(bell, RING_BYTES)
        finally:
            self._idle.remove(token)

    def _answer(self, path: str, size: int) -> None:
        with pipes.taken(f"{path}.question", "rb") as asked, pipes.taken(f"{path}.answer", "wb") as answer:
            reply, later = DECLINED
            try:
                question = Question(*marshal.loads(asked.read(size)))
                caller.act_for(question.environment, question.folder)
                asking.FINISH.set(self._client.finish)
                reply, later = _reply(question)
            finally:
                answer.write(reply + END)
        if later:
            time.sleep(HOOKS_HEAD_START_SECONDS)
            later()


def _reply(question: Question) -> Reply:
    hint, complaint = known_host(question.hint)
    event = read_event(question.event, hint)
    if event.fault or not _can_stand_in(question):
        return DECLINED
    awaited = deadline.AWAITED_SINCE.set(time.monotonic() - question.waited)
    try:
        return reply_to(event, complaint)
    except HandedBack:
        return DECLINED
    finally:
        deadline.AWAITED_SINCE.reset(awaited)


def _can_stand_in(question: Question) -> bool:
    """Whether this process sees the disk, the home and the network as the hook does."""
    try:
        os.scandir(question.folder).close()  # macOS grants folders to each app apart
        same_disk = view_from(question.folder) == question.view
    except OSError:
        return False

    def differs(name: str) -> bool:
        return question.environment.get(name) != os.environ.get(name)

    if not same_disk or differs("HOME"):
        return False
    other_network = any(differs(name) or differs(name.lower()) for name in _NETWORK_VARIABLES)
    return not (other_network and load_settings("hook").backends)
