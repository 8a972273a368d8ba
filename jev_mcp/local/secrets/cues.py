"""The few places in a text that are worth a closer look: where a part of a credential's name stands."""

from jev_mcp.local.credential_names import CUES

from .text import ALPHANUMERIC, occurrences

_NAME_CHARACTERS = ALPHANUMERIC + "_.-"


def find_cues(lower: str) -> list[int]:
    return sorted(at for cue in CUES for at in occurrences(lower, cue))


def name_start(text: str, cue: int) -> int:
    """Where the name starts that holds a cue. The letter of an escaped line end is no part of it."""
    start = max(0, cue - 64)
    start += len(text[start:cue].rstrip(_NAME_CHARACTERS))
    return start + (text[start - 1 : start + 1] in ("\\n", "\\t"))
