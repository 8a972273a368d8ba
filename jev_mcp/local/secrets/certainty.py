"""How sure it is that a value is a credential, given what its name or its place says."""

from jev_mcp.local.credential_names import Role

from .text import regex
from .values import DEFAULTS, is_digest, is_literal, is_random, is_wordy

_NO_CREDENTIAL = r"[A-Z]{2,}\d?(?:_[A-Z]+\d{0,3}|_\d)+|\d{1,3}|v?\d+(?:\.\d+)+\S*"  # a variable, a count, a version
_SEQUENCES = ("abcdefg", "1234567", "0123456")


def certainty(role: Role, value: str) -> bool | None:
    """Whether a value in this role is surely a credential (True), may be one (False), or is none (None)."""
    if role.needs == "context":
        return False if len(value) >= 20 and is_random(value) and not is_digest(value) and is_literal(value) else None
    if role.needs == "randomness":
        return True if len(value) >= 12 and is_random(value) and is_literal(value) else None
    if len(value) < 4 or not is_literal(value) or regex(_NO_CREDENTIAL).fullmatch(value):
        return None
    if role.needs == "anything":
        return value.lower() not in DEFAULTS
    if is_random(value) or is_random(value.partition(":")[2]):  # also as `user:password`
        return True
    if is_wordy(value):
        if regex(r"[a-z]{20,}").fullmatch(value):
            return not value.startswith(_SEQUENCES)
        return False if role.kind in ("secret", "key") and regex(r"(?:[a-z]+-){3,}[a-z]+").fullmatch(value) else None
    if role.kind in ("password", "secret"):
        return True if len(value) >= 6 else None
    # Tokens are generated, so one that reads well is mostly a test's or a manual's.
    if len(value) < 10 or value.isdigit() or "test" in value.lower() or not regex(r"\d").search(value):
        return None
    if regex(r"(?:[a-z]+[./]){2,}\d{1,4}").fullmatch(value):  # a design token
        return None
    return not regex(r"(?i)token|key|abc|123").search(value)
