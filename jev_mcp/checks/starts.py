"""Starting the two checks from what a Python caller gave, which may be of any type."""

import os
from collections.abc import Callable
from typing import Any, SupportsIndex

from jev_mcp.bounds import require_within
from jev_mcp.checks.gate.check import make_call, start_gate
from jev_mcp.checks.output.check import start_output_check
from jev_mcp.checks.steps import Pending
from jev_mcp.compact import compact_json
from jev_mcp.config.settings import Settings
from jev_mcp.errors import InputError
from jev_mcp.questions import decoded
from jev_mcp.results import GateResult, OutputResult

Arguments = dict[str, Any] | str | None  # agent frameworks hand them over as JSON text
Folder = str | os.PathLike[str] | None


def gate(
    settings_in: Callable[[str], Settings],
    command: object,
    tool: object,
    arguments: object,
    request: object,
    cwd: object,
) -> GateResult | Pending[GateResult]:
    call = make_call(text("command", command), text("tool", tool), _arguments(arguments))
    folder = _folder(cwd)
    return start_gate(call, settings_in(folder), text("request", request), folder)


def output(
    settings: Settings, printed: object, command: object, exit_code: object, untrusted: object
) -> OutputResult | Pending[OutputResult]:
    if not isinstance(exit_code, SupportsIndex | None):
        raise _wrong_type("exit_code", "a whole number", exit_code)
    require_within("exit_code", code := None if exit_code is None else exit_code.__index__())
    return start_output_check(text("output", printed), settings, text("command", command), code, bool(untrusted))


def text(name: str, value: object) -> str:
    if not isinstance(value, str | None):
        raise _wrong_type(name, "text", value)
    return value or ""


def _folder(cwd: object) -> str:
    folder = text("cwd", os.fspath(cwd) if isinstance(cwd, os.PathLike) else cwd)
    try:
        os.fsencode(folder)
    except UnicodeEncodeError:
        raise InputError("cwd holds a character that no folder's name can have.") from None
    return folder


def _arguments(given: object) -> dict[str, Any] | None:
    if given is None:
        return None
    require_within("arguments", given)
    # Through JSON either way, so that every key is text.
    arguments = decoded(given.strip() or "{}" if isinstance(given, str) else compact_json(given))
    if not isinstance(arguments, dict):
        raise InputError("arguments must be a dict, or the JSON text of an object in which no key is repeated.")
    return arguments


def _wrong_type(name: str, wanted: str, value: object) -> InputError:
    return InputError(f"{name} must be {wanted}, not {type(value).__name__}.")
