"""Every error that jev-mcp raises on purpose. Each message names the cause and holds no credential.

JevError
├── InputError      the call is wrong or past a limit; the caller can mend it
├── ConfigError     a settings or policy file is wrong
└── BackendError    Jev was needed and gave no usable answer; `kind` says why
"""

import errno
import sys
from typing import Literal

FailureKind = Literal[
    "no_backend", "auth", "billing", "rate_limit", "refused", "timeout", "transport", "server", "response"
]


class JevError(Exception):
    pass


class InputError(JevError):
    pass


class ConfigError(JevError):
    pass


class BackendError(JevError):
    """A `lasting` one would meet any other request too, until the user mends the key, the account or the server."""

    def __init__(
        self,
        kind: FailureKind,
        message: str,
        *,
        status: int = 0,
        retry_after: float | None = None,
        lasting: bool = False,
    ) -> None:
        super().__init__(message)
        self.kind: FailureKind = kind
        self.status = status
        self.retry_after = retry_after
        self.lasting = lasting or kind in ("auth", "billing")

    def __reduce__(self) -> tuple[object, ...]:
        """So that it can cross from a worker process to its pool."""
        return type(self), (self.kind, str(self)), self.__dict__

    @property
    def passing(self) -> bool:
        """Whether the same request may well succeed later."""
        return self.kind in ("rate_limit", "timeout", "transport", "server")

    @property
    def too_long(self) -> bool:
        return self.status == 413


def is_closed_pipe(error: BaseException) -> bool:
    """Whether a write failed because its reader has gone. Windows calls that an invalid argument."""
    invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (invalid and sys.platform == "win32")
