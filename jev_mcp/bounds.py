"""How much a check accepts. Past these limits it refuses at once."""

from typing import Any

from jev_mcp.errors import InputError

MAX_COMMAND_CHARS = 1_200_000
MAX_TEXT_CHARS = 8 << 20  # an output, a state, or a tool's arguments
MAX_NESTING = 50
_MOST_BITS = 14_000  # Python refuses to spell a longer number


def require_within(name: str, value: Any, limit: int = MAX_TEXT_CHARS) -> None:
    if size_of(value, name) > limit:
        raise InputError(f"{name} is longer than the limit of {limit:,} characters. Check it in parts.")


def size_of(value: Any, name: str = "the input", depth: int = 0) -> int:
    """Roughly the characters in a JSON value. Raises InputError for anything else."""
    if isinstance(value, str):
        return len(value)
    if depth >= MAX_NESTING:
        raise InputError(f"{name} is nested deeper than the limit of {MAX_NESTING} levels.")
    if isinstance(value, dict):
        if not all(isinstance(key, str | int | float | None) for key in value):
            raise InputError(f"{name} has a key that JSON cannot carry.")
        return sum(len(str(key)) + size_of(item, name, depth + 1) + 4 for key, item in value.items())
    if isinstance(value, list | tuple):
        return sum(size_of(item, name, depth + 1) + 2 for item in value)
    is_number = isinstance(value, float) and abs(value) < float("inf")
    if value is None or is_number or (isinstance(value, int) and value.bit_length() <= _MOST_BITS):
        return 4
    raise InputError(f"{name} holds a {type(value).__name__} that JSON cannot carry.")
