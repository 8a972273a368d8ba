"""The environment and the working folder that decide: this process's, or those of the hook that it is answering for."""

import os
from collections.abc import Mapping
from contextvars import ContextVar

_other: ContextVar[tuple[Mapping[str, str], str] | None] = ContextVar("caller", default=None)


def act_for(environment: Mapping[str, str], folder: str) -> None:
    """Holds for the rest of this context, and for the tasks and threads that anyio starts from it."""
    _other.set((environment, folder))


def environment() -> Mapping[str, str]:
    other = _other.get()
    return other[0] if other else os.environ


def folder() -> str:
    other = _other.get()
    return other[1] if other else os.getcwd()


def absolute(path: str) -> str:
    path = os.path.expanduser(path)
    return os.path.abspath(path if os.path.isabs(path) else os.path.join(folder(), path))
