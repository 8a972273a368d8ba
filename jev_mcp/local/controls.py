"""Text from outside is shown, never obeyed."""

import re

_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def plain(text: str) -> str:
    """Text with its control characters spelt out, apart from newlines and tabs."""
    if text.replace("\n", "").isprintable():  # spares a hook the pattern's compilation
        return text
    return re.sub(_CONTROLS, lambda match: ascii(match[0])[1:-1], text)
