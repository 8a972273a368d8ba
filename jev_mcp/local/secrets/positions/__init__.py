"""Credentials known by their position: in a URL, a file's line, a statement or a command's arguments."""

import re
from collections.abc import Iterator

from jev_mcp.local.credential_names import CUES
from jev_mcp.local.secrets.certainty import judge
from jev_mcp.local.secrets.reading import Value, read_value
from jev_mcp.local.secrets.text import ALPHANUMERIC, Secret, line_before, regex

from .code import IN_CODE
from .commands import IN_COMMANDS
from .files import IN_FILES
from .marks import INNER_MARKS
from .urls import IN_URLS

POSITIONS = (*IN_URLS, *INNER_MARKS, *IN_FILES, *IN_CODE, *IN_COMMANDS)
_NEEDED = {position.only_with or position.cue for position in POSITIONS}
# These can only stand beside the cue of a name, which spares a search of the whole text for each.
_BESIDE_NAMES = {needed for needed in _NEEDED if any(cue in needed for cue in CUES)}
_LONGEST = max(map(len, _BESIDE_NAMES))


def find_by_position(text: str, lower: str, cues: list[int]) -> Iterator[Secret]:
    beside_names = "".join([lower[max(0, at - _LONGEST) : at + _LONGEST] for at in cues])
    present = {needed for needed in _NEEDED if needed in (beside_names if needed in _BESIDE_NAMES else lower)}
    for position in POSITIONS if present else ():
        if (position.only_with or position.cue) in present:
            for match in regex(f"(?m){re.escape(position.cue)}{position.rest}").finditer(lower):
                if position.not_after and position.not_after in line_before(lower, match.start()) + position.cue:
                    continue
                if value := _value_of(text, match):
                    yield from judge(position.role, value)


def _value_of(text: str, match: re.Match[str]) -> Value | None:
    if match.re.groups:
        start, end = match.span(1)
    else:
        before = text[max(0, match.start() - 80) : match.start()]
        start, end = match.start() - len(before) + len(before.rstrip(ALPHANUMERIC + "_-.~")), match.end()
    return Value(text[start:end], start) if end > start else read_value(text, start)
