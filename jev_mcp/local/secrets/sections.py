"""Values under a plural such as `api_keys` or `passwords`, whatever each is called."""

from collections.abc import Iterator

from jev_mcp.local.credential_names import PASSWORD, Role, describes, role_of

from .certainty import HASHER, is_mixture, judge
from .cues import name_start
from .reading import Value
from .shapes import Part, Shape
from .text import Secret
from .values import is_expression

_PLURAL = Shape(
    "from a cue, a plural", r"credentials|secrets|passwords|tokens|keys|(?<=-o)auth", "keys", unlike=("key",)
)
_SECTION = Shape.any_of(
    Shape("a flat JSON object or list", r'"?: ?[\[{][^\[\]{}]{1,2000}+', '": {"a": "b"}'),
    Shape("a YAML block", r'"?: ?\r?\n(?P<margin> *+-| ++).*(?:\n(?P=margin).*){0,40}+', ":\n  a: b\n  c: d"),
)
_MEMBER = Part(
    "a long value, after its name or as an item",
    r"""(?m)(?:(?<![\w.-])([\w.-]++)"?: ?|- |[\[,]\s{0,40}+)["']?([\w+/-]{20,}+=*+)(?:["']|\r?$)""",
    *("stripe: {a20}", '["{a20}"]'),
)
_PASSWORDS = Shape.any_of(
    Shape(
        "an object or a list in JSON or in code, with those just inside it",
        r"""\\?["']? ?(?::|=>?) ?[\[{](?:[^\[\]{}]++|[\[{][^\[\]{}]*+[\]}])++""",
        *('": {"a": {"b": "c"}}', " = ['a']"),
    ),
    Shape("a tuple of strings", r""" ?= ?\((?=\s*+["'])[^()]++""", " = ('a', 'b')"),
    Shape("a YAML block", r":\r?\n(?P<margin> *+-| ++).*(?:\n(?P=margin).*)*+", ":\n  a: b\n  c: d"),
    Shape("a section of a TOML or INI file", r"\](?:\r?\n[\w.@-]++ ?=.*)++", "]\na = b"),
)
_PASSWORD = Part(
    "a string, or the rest of a line, after its name or as an item",
    r"""(?m)(?:(?<![\w.@-])(?P<name>[\w.@-]++)\\?["']? ?(?::|=>?) ?|- |[\[(,]\s*+)"""
    r"""(?:(?P<quote>\\?["'])(?P<quoted>(?:(?!(?P=quote)).){1,200}+)(?P=quote)(?! ?[:=])"""
    r"""|(?<= |=)(?P<bare>[^\s"'\[{#][^\s:]{0,200}+(?: \w++)?)(?=\r?$| #))""",
    *('"ann": "a b"', "ann: harbor42", "['a']"),
)


def find_in_sections(text: str, lower: str, cues: list[int]) -> Iterator[Secret]:
    done = 0
    for plural in _PLURAL.at_each(lower, cues):
        are_passwords = plural[0] == "passwords"
        if plural.start() < done or not (
            section := (_PASSWORDS if are_passwords else _SECTION).fits(text, plural.end())
        ):
            continue
        role = role_of(text[name_start(text, plural.start()) : plural.end()])
        if not role or role.needs == "context":
            done = section.end() if are_passwords else done
            continue
        done = section.end()
        if are_passwords:
            yield from _passwords(text, plural.end(), done)
        for member in _MEMBER.each(text, plural.end(), done):
            if not describes(member[1] or ""):
                yield from judge(Role(role.kind, "randomness"), Value(member[2], member.start(2)))


def _passwords(text: str, start: int, end: int) -> Iterator[Secret]:
    """Settings and messages stand under this name too, so a plain word counts only beside a clear password."""
    members = (each for each in _PASSWORD.each(text, start, end) if not describes(each["name"] or ""))
    values = [Value(each[each.lastgroup or 0], each.start(each.lastgroup or 0)) for each in members]
    values = [value for value in values if value.text.count(" ") < 3 and not is_expression(value.text)]
    values = [value for value in values if not HASHER.fits(value.text)]
    chosen = {value for value in values if is_mixture(value.text)}
    for value in values if chosen else ():
        if value in chosen or " " not in value.text:
            yield from judge(PASSWORD, value)
