"""Generated values under a plural such as `api_keys`, whatever each is called."""

from collections.abc import Iterator

from jev_mcp.local.credential_names import Role, describes, role_of

from .certainty import judge
from .reading import Value
from .shapes import Part, Shape
from .text import Secret, occurrences

_PLURALS = ("credentials", "secrets", "passwords", "tokens", "keys", "-oauth")
_SECTION = Shape.any_of(
    Shape("a flat JSON object or list", r'"?: ?[\[{][^\[\]{}]{1,2000}+', '": {"a": "b"}'),
    Shape("a YAML block", r'"?: ?\r?\n(?P<margin> *+-| ++).*(?:\n(?P=margin).*){0,40}+', ":\n  a: b\n  c: d"),
)
_MEMBER = Part(
    "a long value, after its name or as an item",
    r"""(?m)(?:(?<![\w.-])([\w.-]++)"?: ?|- |[\[,]\s{0,40}+)["']?([\w+/-]{20,}+=*+)(?:["']|\r?$)""",
    *("stripe: {a20}", '["{a20}"]'),
)


def find_in_sections(text: str, lower: str) -> Iterator[Secret]:
    for plural in _PLURALS:
        done = 0
        for at in occurrences(lower, plural):
            end = at + len(plural)
            if at < done or not text.startswith((":", '":'), end) or not (section := _SECTION.fits(text, end)):
                continue
            role = role_of(text[max(0, at - 12) : end].rpartition("\n")[2])
            if not role or role.needs == "context":
                continue
            done = section.end()
            for member in _MEMBER.each(text, end, done):
                if not describes(member[1] or ""):
                    yield from judge(Role(role.kind, "randomness"), Value(member[2], member.start(2)))
