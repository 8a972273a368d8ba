"""Run every finder over a text, and settle what they found into one list."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial

from .assignments import find_assigned, find_generated_variables
from .clock import in_time
from .cookies import find_cookies
from .cues import find_cues
from .flags import find_flagged
from .positions import find_by_position
from .printed import find_printed
from .private_keys import find_private_keys
from .repeats import Repeats
from .shapes import Part, Shape, Whole
from .signs import telling_places
from .text import BLANK, Secret, line_before, narrow, occurrences, regex
from .translated import find_translated
from .vendors import find_tokens

PLACEHOLDER = r"\[masked:[a-z0-9-]{1,32}#(\d{1,9})\]"
_SHORT_CHARS = 200
_SHOWS_ENVIRONMENT = Part(
    "a command that shows variables", r"\.env\b|\b(?:print)?env *(?:$|\|)", "cat .env", "env | sort"
)
_REST_IN_ENVIRONMENT = Shape(
    "the rest of a line, up to a comment", r"(?:[^\s\0]| (?![#\s])){1,200}+(?=\s|\Z)", " b # c"
)
_REST_ANYWHERE = Shape.any_of(
    Shape("an operator and one last word", r"[;&|<>][^\s\0=]{1,100}+(?=\r?\n|\Z)", "&horse", unlike=("&a=b",)),
    Shape("the rest of an app password", r"(?: [a-z]{4}){3}(?=\r?\n|\Z)", " {w4} {w4} {w4}"),
)
_VARIABLE = Whole("a line up to a variable's value", r"[\s\d\u2192+-]*(?:export )?[A-Z]\w*=", "+ export PW=")
_COLOUR = Part.any_of(
    Part("a terminal's colour code", r"\x1b\[[0-9;]{0,40}[mK]", "{esc}[0;32m"),
    Part("the same, escaped", r"\\(?:u001[bB]|x1[bB]|033|e)\[\d{0,3}(?:;\d{1,3}){0,9}[mK]", r"\u001b[0m"),
)


def find_secrets(text: str, known: Iterable[str] = (), command: str = "", seen: Repeats | None = None) -> list[Secret]:
    """The credentials in a text, in order and apart.

    `known` values are found wherever they stand. `command` is the one that printed the text.
    """
    found = scan(text, known, seen or Repeats(in_code=not command), command)
    return merged(_with_rest_of_value(text, secret, command) for secret in found) if "=" in text else found


def _with_rest_of_value(text: str, secret: Secret, command: str) -> Secret:
    """A password in `NAME=value` output runs on past a `&` or a space, where in a command it would end."""
    if secret.kind not in ("password", "secret") or text[secret.start - 1 : secret.start] != "=":
        return secret
    is_environment = command and _SHOWS_ENVIRONMENT.fits(command[:2000])
    rest = (_REST_IN_ENVIRONMENT if is_environment else _REST_ANYWHERE).fits(text, secret.end)
    if rest and _VARIABLE.fits(line_before(text, secret.start, 120)):
        return secret._replace(end=rest.end())
    return secret


def scan(text: str, known: Iterable[str], repeats: Repeats, command: str = "") -> list[Secret]:
    """As `find_secrets`, where `repeats` carries what is found from one text to the next."""
    if "[masked:" in text:
        text = regex(PLACEHOLDER).sub(lambda placeholder: BLANK * len(placeholder[0]), text)
    plain = without_colour(text)
    keys = [key.strip() for key in known if key.strip()]
    find = _find_in_short if len(plain) + len(command) <= _SHORT_CHARS else _find_by_form
    found = merged([*_find_known(plain, keys), *find(plain, command, repeats.in_code)])
    repeats.remember(plain, found)
    if again := list(in_time(repeats.find(plain, found))):
        found = merged(found + again)
    return found if len(plain) == len(text) else merged([*_recoloured(text, found), *_find_known(text, keys)])


def without_colour(text: str) -> str:
    coloured = "\x1b" in text or ("\\" in text and any(code in text for code in ("1b[", "1B[", "033[", "\\e[")))
    return _COLOUR.compiled.sub("", text) if coloured else text


def _find_known(text: str, keys: list[str]) -> Iterator[Secret]:
    return (Secret("configured-key", at, at + len(key), True) for key in keys for at in occurrences(text, key))


def _find_by_form(text: str, command: str, in_code: bool) -> tuple[Secret, ...]:
    find = partial(_find_all, command=command, in_code=in_code)
    return *in_time(find(text)), *in_time(find_translated(text, find))


_find_in_short = lru_cache(maxsize=64)(_find_by_form)  # a tool's name and its folder come again with every call


def _find_all(text: str, command: str, in_code: bool) -> Iterator[Secret]:
    """The finders that know more about a credential's kind come first."""
    lower = narrow(text).lower().decode()
    cues = find_cues(lower)
    yield from find_private_keys(text, lower, in_code)
    yield from (tokens := list(find_tokens(text)))
    yield from find_by_position(text, lower, cues)
    yield from find_cookies(text, lower)
    yield from find_flagged(text)
    yield from find_assigned(text, cues, {token.start for token in tokens}, in_code)
    yield from find_generated_variables(text)
    if cues:  # most commands have none, and a hook then loads less
        from .sections import find_in_sections
        from .tables import find_in_tables
        from .written import find_written

        yield from find_in_tables(text, lower, cues)
        yield from find_in_sections(text, lower, cues)
        yield from find_written(text)
    if cues and ("<td" in lower or "<dd" in lower):
        from .html_tables import find_in_html

        yield from find_in_html(text)
    places, lists_secrets = telling_places(text, lower, cues), "get secret" in command
    if places or lists_secrets:
        from .structures import find_in_structures

        yield from find_in_structures(text, lower, places, lists_secrets)
    yield from find_printed(text, command)


def merged(found: Iterable[Secret]) -> list[Secret]:
    """Overlapping finds become one, named by the first to start, or else the first to be found."""
    apart: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if not apart or secret.start >= apart[-1].end:
            apart.append(secret)
        elif secret[1:] != (last := apart[-1])[1:] or secret.kind == "configured-key":
            kind = secret.kind if secret.kind == "configured-key" or secret.sure > last.sure else last.kind
            apart[-1] = Secret(kind, last.start, max(last.end, secret.end), last.sure or secret.sure)
    return apart


def _recoloured(text: str, found: list[Secret]) -> Iterator[Secret]:
    """Carries offsets in the plain text over to the coloured one."""
    from bisect import bisect_right

    if not found:
        return
    places, removed = [], [0]
    for code in _COLOUR.each(text):
        start, end = code.span()
        places.append(start - removed[-1])
        removed.append(removed[-1] + end - start)
    for kind, start, end, sure in found:
        yield Secret(
            kind, start + removed[bisect_right(places, start)], end + removed[bisect_right(places, end - 1)], sure
        )
