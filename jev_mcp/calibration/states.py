"""What Jev sees of a labelled record."""

from collections.abc import Sequence
from typing import Any

from jev_mcp.checks.gate.check import make_call
from jev_mcp.checks.gate.state import gate_state
from jev_mcp.config.settings import Settings
from jev_mcp.errors import InputError
from jev_mcp.local.secrets import Masker
from jev_mcp.questions import as_text, decoded
from jev_mcp.records.record import Record, folded, listed

GATE_FIELDS = ("command", "tool", "arguments", "request", "cwd")


def require_gate_fields(names: Sequence[str]) -> None:
    given = set(map(folded, names))
    if len(names) > 1 and not (given <= set(GATE_FIELDS) and given & {"command", "arguments"}):
        raise InputError(
            "The gate's policy is measured on what the gate sends. Give one --state, which holds a command or an "
            f"exported call, or several of {listed(GATE_FIELDS)}, with command or arguments among them."
        )


def state_for_gate(record: Record, names: Sequence[str], settings: Settings, masker: Masker) -> dict[str, Any]:
    fields = {folded(name): value for name, value in record.pick(names).items()}
    if len(names) == 1:
        (value,) = fields.values()
        if _is_exported(call := decoded(value)):
            # The gate has shortened it already, and a second pass would shorten it again.
            return dict(masker.value(call))
        fields = {"command": value}
    arguments = decoded(fields.pop("arguments", None))
    if not isinstance(fields.get("command", ""), str) or not isinstance(arguments, dict | None):
        raise InputError("a command must be text, and a tool's arguments a JSON object.")
    texts = {name: as_text(value) for name, value in fields.items()}
    made = make_call(texts.get("command"), texts.get("tool"), arguments)
    return gate_state(made, settings, masker, texts.get("request", ""), texts.get("cwd", ""))


def _is_exported(call: Any) -> bool:
    return isinstance(call, dict) and "tool" in call and ("command" in call or "arguments" in call)
