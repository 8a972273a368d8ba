"""Credentials known by their name: `NAME=value` and its kin in config files, markup, tables, flags and prose."""

import re
from collections.abc import Container, Iterator

from jev_mcp.local.credential_names import CUES, PASSWORD, Role, describes, role_of

from .actions import closes_a_string, defused, opens_a_setting, variables_run
from .certainty import judge
from .cues import name_start
from .links import LINK
from .pairs import IS_GIVEN, Pair
from .reading import Value, after_scheme, read_block, read_value
from .shapes import Ending, Part, Shape, Whole
from .text import Secret, line_before
from .values import is_literal, is_random

_LONGEST_PHRASE = 200
_BELOW = Shape(
    "one long word on the next line",
    r"""\[?\r?\n\s{0,80}+(?:- )?(?=["']?([\w+/.~-]{16,}+=*+)(?:["'],?)?(?:\r?\n|\Z))""",
    "\n  {a16}\n",
)
_FALLBACK = Shape("a shell variable's default", r"""["']?\$\{\w+:[-=]?+([^\s?$}]{1,200}+)\}""", "${PW:-harbor42}")
_PHRASE = Shape(
    "to the end of a line or a string, a few unquoted words with capitals, and then a number",
    r"""(?:[A-Z][a-z]++ ){1,3}+[A-Z][a-z]++ ?\d{2,4}+[!#]?(?=\r?\n|["']|\Z)""",
    "Blue Horse42",
    unlike=("At least 12",),
)
_WHOLE_SETTING = Ending(
    "what takes a name and its value in one pair of quotes",
    r"""(?:\b(?:docker|podman) [^;&|]* -e |--(?:env|build-arg|from-literal)[ =]|\b(?:set|export) )(["'])[\w.-]++=""",
    *('docker run -e "PW=', "--from-literal='password=", 'set "PW='),
    unlike=('sh -c "PW=',),
)
_RESOURCE = Ending("a resource's name", r"\b[au]rn:[\w:*${}-]*", "arn:aws:secretsmanager:", "arn:${Partition}:")
# Most names are followed by something far too short to count, and these turn those away cheaply.
_OR_BELOW = r"""|(?:[|>\[][-+]?|["']{3})?\r?\n"""
_OPENINGS = {
    "anything": Shape("three characters, or a phrase", r"\S{3}|[\"']\w \w" + _OR_BELOW, "abc", "'I am 42'"),
    "symbols": Shape("six characters, or two words", r"\S{6}|[\\\"']*[A-Za-z]{3,5} \S{4}" + _OR_BELOW, "Basic abcd"),
    "mixture": Shape("six characters", r"\S{6}" + _OR_BELOW, "weak42"),
    "randomness": Shape("twelve characters", r"\S{12}" + _OR_BELOW, "{a12}", unlike=("{a11}",)),
    "context": Shape("a word of twenty characters", r"[\\\"']*[\w+/=-]{20}", '"{a20}"'),
}
_LONG_VARIABLE = Part(
    "a long value that ends the line of a variable",
    r"""=(?<=[A-Z]{2}=)["']?([\w+/-]{24,200}+={0,2}+)["']?(?=\r?\n|\Z)""",
    "API={a24}",
)
_VARIABLE = Whole("a variable of the environment", r"[A-Z][A-Z\d_]+", "WEATHER_API")
_JUMBLED = Shape(
    "both cases and digits, and no path",
    r"(?=.*[a-z][A-Z])(?=.*[A-Z][a-z])(?=.*\d)(?!(?:.*[/_-]){4})",
    "xKp9",
    unlike=("{h32}",),
)


def find_assigned(text: str, cues: list[int], settled: Container[int], in_code: bool) -> Iterator[Secret]:
    """`settled` holds the offsets at which a token is already known to start. Text `in_code` may be run."""
    done, block_end, run = 0, 0, None
    for link in LINK.at_each(text, cues):
        if link.start() < done:
            continue
        done = link.start("name_end")
        if link.end() in settled:
            continue
        start = name_start(text, link.start())
        name, how = text[start:done], link.lastgroup or ""
        role = _role_at(text, start, name)
        if not role or not _OPENINGS[role.needs].fits(text, link.end()):
            continue
        block = read_block(text, link.end()) if link.end() > block_end else None  # each line in one block at most
        block_end = block.end if block else block_end
        if not (value := block or _value_after(text, link, role)):
            continue
        whole = _unsplit(text, value, role, in_code)
        found = judge(role, whole)
        if found and link[how] == "=" and (whole != value or len(value.text.split(maxsplit=1)) > 1):  # may be a command
            run = variables_run(text) if run is None else run
            found = [] if name in run or closes_a_string(text, value.start - 1) else found
        if found and IS_GIVEN[how](Pair(text, start, name, link[how], role, value)):
            yield from found
            done = found[-1].end
        if len(value.text) > 256 and "\n" not in value.text:  # reading it again for each cue in it would be quadratic
            done = value.end


def find_generated_variables(text: str) -> Iterator[Secret]:
    """In an environment, a long generated value is a credential unless its name or its shape says otherwise."""
    if "=" not in text or text.islower():
        return
    for match in _LONG_VARIABLE.each(text):
        name, word = line_before(text, match.start(), 80).removeprefix("export "), match[1]
        is_unknown = _VARIABLE.fits(name) and not any(cue in name.lower() for cue in CUES) and not describes(name)
        if is_unknown and _JUMBLED.fits(word):
            yield from judge(Role("token", "randomness"), Value(word, match.start(1)))


def _unsplit(text: str, value: Value, role: Role, in_code: bool) -> Value:
    """Where its quotes are sure, a password such as `Tom & Jerry 42!` does not end at an operator."""
    if not value.quoted or role.needs != "anything" or (plain := defused(value.text)) == value.text or "\n" in plain:
        return value
    is_sure = not in_code or opens_a_setting(text, value.start - 1)
    return value._replace(text=plain) if is_sure and is_literal(value.text) else value


def _role_at(text: str, start: int, name: str) -> Role | None:
    """The plainest names take their meaning from what is around them: `API key`, `page token`, `?key=`, `PASS:`."""
    if name == "PASS" and not text.startswith("=", start + 4):
        return None
    if text[start - 1 : start] == ":" and _RESOURCE.fits(line_before(text, start, 80)):
        return None
    if name.lower() in ("key", "token") and start:
        if text[start - 1] == " " and text[start - 2 : start - 1].isalpha():
            joint = "_" if text.startswith(("=", " ="), start + len(name)) else " "  # a setting, or else a phrase
            return role_of(f"{text[max(0, start - 24) : start].split()[-1]}{joint}{name}".lower())
        if text[start - 1] in "?&" and name == "key":
            return Role("key", "randomness")
    return role_of(name)


def _value_after(text: str, link: re.Match[str], role: Role) -> Value | None:
    at = link.end()
    if below := _BELOW.fits(text, at):  # such a value must speak for itself
        return Value(below[1], below.start(1)) if link.lastgroup != "spaced" and is_random(below[1]) else None
    if fallback := _FALLBACK.fits(text, at):
        return Value(fallback[1], fallback.start(1))
    if text.startswith(('["', "['"), at):  # and so must the first item of a list
        return item if (item := read_value(text, at + 1)) and is_random(item.text) else None
    if link.lastgroup in ("colon", "equals") and role == PASSWORD and (phrase := _PHRASE.fits(text, at)):
        return Value(phrase[0], at)
    value = read_value(text, at)
    if value and not value.quoted and text.startswith(" ", value.end) and role == PASSWORD:
        return _to_closing_quote(text, at) or value
    return after_scheme(text, value) if value and role.kind != "password" else value


def _to_closing_quote(text: str, at: int) -> Value | None:
    """The value of `docker run -e "PASSWORD=correct horse battery"`."""
    if not (opening := _WHOLE_SETTING.fits(line_before(text, at))):
        return None
    words, closed, _ = text[at : at + _LONGEST_PHRASE].partition(opening[1])
    return Value(words, at) if closed and "\n" not in words else None
