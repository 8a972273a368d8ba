"""Generated values under a plural such as `api_keys`, whatever each is called."""

from collections.abc import Iterator

from jev_mcp.local.credential_names import Role, describes, role_of

from .certainty import judge
from .cues import name_start
from .reading import Value
from .shapes import Part, Shape
from .text import Secret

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


def find_in_sections(text: str, lower: str, cues: list[int]) -> Iterator[Secret]:
    done = 0
    for plural in _PLURAL.at_each(lower, cues):
        if plural.start() < done or not (section := _SECTION.fits(text, plural.end())):
            continue
        role = role_of(text[name_start(text, plural.start()) : plural.end()])
        if not role or role.needs == "context":
            continue
        done = section.end()
        for member in _MEMBER.each(text, plural.end(), done):
            if not describes(member[1] or ""):
                yield from judge(Role(role.kind, "randomness"), Value(member[2], member.start(2)))
