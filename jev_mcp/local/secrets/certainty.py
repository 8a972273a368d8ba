"""Whether a value is a credential, given what its name or its place says, and how sure that is."""

from jev_mcp.local.credential_names import PASSWORD, Role

from .actions import could_be_run, inert, is_command
from .reading import Value
from .shapes import Part, Whole
from .text import Secret
from .values import DEFAULTS, is_digest, is_literal, is_random, is_wordy

_NO_CREDENTIAL = Whole.any_of(
    Whole("the name of a variable", r"[A-Z]{2,}\d?(?:_[A-Z]+\d{0,3}|_\d)+", "DB_PASSWORD_2"),
    Whole("a count", r"\d{1,3}", "128"),
    Whole("a package and its version", r"(?:[a-z]+-)+\d+(?:\.\d+)+", "jjwt-jackson-0.11.2"),
    Whole("a package for Windows", r"(?:[a-z]+-)+[a-z]*win(?:32|64)", "types-pywin32"),
    Whole("a version", r"v?\d+(?:\.\d+)+\S*", "v1.2.3-beta"),
)
_PIN = Whole("a number that may be a PIN", r"(?!0+$)\d{4,}", "1111", unlike=("0000", "12"))
_RUN_OF_LETTERS = Whole("many lower-case letters that are not the alphabet", r"(?!abcdefg)[a-z]{20,}", "{w24}")
_HYPHENATED = Whole("four or more words with hyphens", r"(?:[a-z]+-){3,}[a-z]+", "keep-this-very-quiet")
_SHORT_HEX = Whole(
    "a few hex digits", r"(?=.*\d)(?=.*[a-f])(?!.*(?:abc|123))[0-9a-f]{8,9}", "9e1c07fd", unlike=("abcd1234",)
)
_DESIGN_TOKEN = Whole("a design token", r"(?:[a-z]+[./]){2,}\d{1,4}", "colors.blue.500")
_MADE_BY_HAND = Part("a word that no generator writes", r"(?i:token|key|abc|123)", "my-token-1")
MIXED_WORD = Part("a word that only a password has", r"[A-Za-z]{3}[@#!]?\d\d|[a-z][\d@$][a-z]", "Horse42", "h0rse")
HASHER = Whole("a way to hash", r"(?i:argon2[id]*|[bs]crypt|pbkdf2|(?:pbkdf2.|bcrypt.)?sha-?\d{1,3})", "argon2id")
_FRENCH_LABEL = Part("the French for password, as a form's label has it", r"(?i:mot de passe)", "Mot de passe oublié")
_DIGIT = Part("a digit", r"\d", "a1")
_SPACE = Part("white space", r"\s", "a b")


def judge(role: Role, value: Value) -> list[Secret]:
    """The credential that a value in this role is, if it is one. A value of several lines gives one for each."""
    if len(lines := value.lines()) < 2:
        return [secret for line in lines if _may_hide(value, line) and (secret := _judge_line(role, line))]
    lines = [line for line in lines if _may_hide(value, line)]
    found = (_judge_line(role, line) for line in lines if line is lines[0] or is_random(line.text))
    if not (first := next(filter(None, found), None)):
        return []
    safe = (line._replace(text=inert(line.text)) for line in lines if not is_command(line.text))
    return [first._replace(start=line.start, end=line.end) for line in safe if line.text]


def is_mixture(text: str) -> bool:
    """Whether it can pass for a credential where settings, messages and labels stand too."""
    return bool(MIXED_WORD.fits(text) or is_random(text)) and not HASHER.fits(text)


def _may_hide(value: Value, line: Value) -> bool:
    """After a real line end, a shell may well run what comes next."""
    return "\n" not in value.text or line.start == value.start or not could_be_run(line.text)


def _judge_line(role: Role, value: Value) -> Secret | None:
    word = inert(value.text)
    if value.text[len(word) :].startswith(("$", "`")) and not is_random(word):
        return None
    sure = _certainty_of_phrase(role, word) if _SPACE.fits(word) else _certainty(role, word)
    return None if sure is None else Secret(role.kind, value.start, value.start + len(word), sure)


def _certainty_of_phrase(role: Role, words: str) -> bool | None:
    chosen_by_a_person = role.needs == "anything" or (role.kind in ("password", "secret") and role.needs == "symbols")
    if not chosen_by_a_person or len(words) > 300 or is_command(words) or not is_literal(words):
        return None
    if role.needs == "symbols" or _FRENCH_LABEL.fits(words):
        return True if MIXED_WORD.fits(words) else None
    return bool(_DIGIT.fits(words)) or words.count(" ") > 1


def _certainty(role: Role, value: str) -> bool | None:
    """Whether a word in this role is surely a credential (True), may be one (False), or is none (None)."""
    if role.needs == "context":
        return False if len(value) >= 20 and is_random(value) and not is_digest(value) and is_literal(value) else None
    if role.needs == "randomness":
        return True if len(value) >= 12 and is_random(value) and is_literal(value) else None
    if role.needs == "mixture" and not is_mixture(value):
        return None
    if role == PASSWORD and _PIN.fits(value):
        return True
    if len(value) < 4 or not is_literal(value) or _NO_CREDENTIAL.fits(value):
        return None
    if not value.isascii() and not _DIGIT.fits(value):  # a translated label
        return None
    if role.needs == "anything":
        return value.lower() not in DEFAULTS
    if is_random(value) or is_random(value.partition(":")[2]):  # also as `user:password`
        return True
    if is_wordy(value):
        if _RUN_OF_LETTERS.fits(value):
            return True
        return False if role.kind in ("secret", "key") and _HYPHENATED.fits(value) else None
    if role.kind in ("password", "secret"):
        return True if len(value) >= 6 else None
    # Tokens are generated, so one that reads well is mostly a test's or a manual's.
    if _SHORT_HEX.fits(value):
        return False
    if len(value) < 10 or value.isdigit() or "test" in value.lower() or not _DIGIT.fits(value):
        return None
    return None if _DESIGN_TOKEN.fits(value) else not _MADE_BY_HAND.fits(value)
