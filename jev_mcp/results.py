"""What the gate and the output check return, and any result's JSON form."""

from typing import Any, NamedTuple

from jev_mcp.errors import BackendError, FailureKind
from jev_mcp.verdicts import Basis, FailureClass, Reason, Verdict


class Degraded(NamedTuple):
    """Jev was needed and did not answer."""

    kind: FailureKind
    message: str

    @classmethod
    def by(cls, error: BackendError) -> "Degraded":
        return cls(error.kind, str(error))


class GateResult(NamedTuple):
    verdict: Verdict
    basis: Basis
    reasons: tuple[Reason, ...] = ()
    scores: dict[str, float] | None = None
    backend: str = ""
    model: str = ""
    degraded: Degraded | None = None
    warnings: tuple[str, ...] = ()


class LeakedSecret(NamedTuple):
    kind: str
    line: int


class OutputResult(NamedTuple):
    leak: bool
    failure_class: FailureClass
    secrets: tuple[LeakedSecret, ...] = ()
    masked_output: str = ""
    note: str = ""
    advice: str = ""
    injection: bool | None = None
    scores: dict[str, float] | None = None
    backend: str = ""
    model: str = ""
    elided_chars: int = 0
    degraded: Degraded | None = None
    warnings: tuple[str, ...] = ()


def to_json(value: Any) -> Any:
    """A result as plain JSON values, without the fields that are empty."""
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    if hasattr(value, "_fields"):
        empty = value._field_defaults
        fields = zip(value._fields, value, strict=True)
        return {name: to_json(item) for name, item in fields if name not in empty or item != empty[name]}
    return [to_json(item) for item in value] if isinstance(value, list | tuple) else value
