"""Credentials known by their name: `NAME=value` and its kin in config files, markup, tables, flags and prose."""

import re
from collections.abc import Container, Iterator

from jev_mcp.local.credential_names import CUES, Role, describes, role_of

from .pairs import IS_GIVEN, Pair
from .reading import Value, judge, read_value
from .text import ALPHANUMERIC, Secret, line_before, occurrences, regex
from .values import is_random

_NAME_CHARACTERS = ALPHANUMERIC + "_.-"

# From a cue in a name to the start of the value. The group's name says how the two are joined.
# The first and last tests turn away, for speed, common words that hold a cue and values too small to matter.
_LINK = r"""(?x) (?!author(?!i[sz])|passe[ds]|passing|keyword|tokeni[sz]) [\w.-]{0,48}+ (?P<name_end>) (?:
      (?P<paired> \\?["']? (?:,|\ \{)? (?:\s|\\n){0,40}+ (?:[-+]\s+|\d+[\t:\u2192-]\s*)?
          (?<!\w) \\?["']? (?:(?:Parameter)?[Vv]alue|default) \\?["']? \ *+ [:=] \ *+ )
    | (?P<markup> "?>(?:<!\[CDATA\[)? (?=[^<\s]{1,400}+(?:</|(?<=\]\]>))) | </(?:key|name)>\s{0,40}<(?:string|value)> )
    | (?P<default> ["'\])]{0,2}+ \ (?:\|\||\?\?|or)\ (?=["']) )
    | (?P<argument> ["'],\ {0,40}+(?=["']) | \((?=["']) )
    | (?:\\{0,3}["']|\*\*|`)?+ \]?+ (?:
          (?P<equals> [ \t]*+ (?::\ ?&?[Ss]tr(?:ing)?\ ?)? (?:=>(?:\s{1,40}+string\(\d+\))?|[:?]?=(?!~|=[ =]))
              [ \t]*+ )
        | (?P<colon> (?:\ \([\w ]{1,30}\) | (?:\ is)?(?:\ [a-z]{3,8}ed)?\ for(?:\ [^\s:]{1,60}+){1,3}+ | \ \d)?
              [ \t]*+ :(?!:) (?:\*\*(?=\ ))? [ \t]*+ ) )
    | (?P<prose> (?:\ for(?:\ \S{1,60}+){1,3}?)?
          \ (?:is(?:\ now)?|was|(?:(?:is|was|has\ been)\ )?(?:(?:re)?set|changed|updated)\ to):? (?:\ ++|(?=\r?\n)) )
    | (?P<heading> (?:\ [a-z']{1,16}+){1,8}+ (?:\ \([^)\n]{1,100}\))? : (?=\s{1,80}+\S{16}) \ *+ )
    | (?P<spaced> [ \t]++ (?:(?:[|\u2502]|\.{3,80}+:?|->|\u2192)[ \t]++)? | \|(?=\w) )
) (?!\d{1,5}+[,}]|\w{1,2}+[\s,)])"""
_BELOW = r"""[|>\[]?[-+]?\r?\n\s{0,80}+(?:- )?(?=["']?([\w+/.~-]{16,}+=*+)(?:["'],?)?(?:\r?\n|\Z))"""
_FALLBACK = r"""["']?\$\{\w+:[-=]?+([^\s?$}]{1,200}+)\}"""
_SCHEME = (
    r"(?i)(?:bearer|basic|token|bot|ssws|api-?key|key|negotiate|ntlm|oauth|splunk|dpop) +(?=[^\s=])(?![a-z_]+=[^=\s])"
)
_EXPANDED = r"""["']?\$\{?(\w++)(?!\ ?=)"""
_RUN = (
    rf"(?:[;&|`]|\$\(|(?<![\w=])[({{]|\b(?:eval|exec|command|sudo|env|nohup|time|xargs|if|then|else|do|\w*sh -l?c) )"
    rf" *+{_EXPANDED}|{_EXPANDED}[}}\"' ]*+\| *+(?:sudo )?(?:ba|z)?sh\b"
)
# Most names are followed by something far too short to count, and this turns those away cheaply.
_OPENINGS = {
    "anything": r"\S{3}|[|>\[]?[-+]?\r?\n|[\"']?\w+ \w+ \w",
    "symbols": r"\S{6}|[|>\[]?[-+]?\r?\n|(?i:[\\\"']*[a-z]{3,5} \S{8})",
    "randomness": r"\S{12}|[|>\[]?[-+]?\r?\n",
    "context": r"[\\\"']*[\w+/=-]{20}",
}


def find_assigned(text: str, lower: str, settled: Container[int]) -> Iterator[Secret]:
    """`settled` holds the offsets at which a token is already known to start."""
    done, run = 0, None
    for at in sorted(at for cue in CUES for at in occurrences(lower, cue)):
        if at < done or not (link := regex(_LINK).match(text, at)):
            continue
        done = link.start("name_end")
        if link.end() in settled:
            continue
        start = max(0, at - 64)
        start += len(text[start:at].rstrip(_NAME_CHARACTERS))
        start += text[start - 1 : start + 1] in ("\\n", "\\t")
        name, how = text[start:done], link.lastgroup or ""
        role = _role_at(text, start, name)
        if not role or not regex(_OPENINGS[role.needs]).match(text, link.end()):
            continue
        if not (value := _value_after(text, link, role)):
            continue
        secret = judge(role, value)
        if secret and " " in value.text and link[how] == "=":  # a passphrase, unless it is run as a command
            run = _variables_run(text) if run is None else run
            secret = None if name in run else secret
        if secret and IS_GIVEN[how](Pair(text, start, name, link[how], role, value)):
            yield secret
            done = secret.end
        if len(value.text) > 256:  # reading a long value again for each cue in it would be quadratic
            done = value.end


def find_generated_variables(text: str) -> Iterator[Secret]:
    """In an environment, a long generated value is a credential unless its name or its shape says otherwise."""
    if "=" not in text or text.islower():
        return
    for match in regex(r"""=(?<=[A-Z]{2}=)["']?([\w+/-]{24,200}+={0,2}+)["']?(?=\r?\n|\Z)""").finditer(text):
        name, word = line_before(text, match.start(), 80).removeprefix("export "), match[1]
        if not regex(r"[A-Z][A-Z\d_]+").fullmatch(name) or any(cue in name.lower() for cue in CUES) or describes(name):
            continue
        jumbled = regex(r"(?=.*[a-z][A-Z])(?=.*[A-Z][a-z])(?=.*\d)(?!(?:.*[/_-]){4})").match(word)
        if jumbled and (secret := judge(Role("token", "randomness"), Value(word, match.start(1)))):
            yield secret


def _variables_run(text: str) -> set[str]:
    """The shell variables that stand where a command does. In a heredoc, a line's first word is only input."""
    found = regex(_RUN if "<<" in text else f"{_RUN}|(?m:^)[ \t]*+{_EXPANDED}").findall(text)
    return {name for names in found for name in names}


def _role_at(text: str, start: int, name: str) -> Role | None:
    """The plainest names take their meaning from what is around them: `API key`, `page token`, `?key=`, `PASS:`."""
    if name == "PASS" and not text.startswith("=", start + 4):
        return None
    if text[start - 1 : start] == ":" and regex(r"\barn:[\w:*-]*$").search(line_before(text, start, 80)):
        return None
    if name.lower() in ("key", "token") and start:
        if text[start - 1] == " " and text[start - 2 : start - 1].isalpha():
            return role_of(f"{text[max(0, start - 24) : start].split()[-1]} {name}".lower())
        if text[start - 1] in "?&" and name == "key":
            return Role("key", "randomness")
    return role_of(name)


def _value_after(text: str, link: re.Match[str], role: Role) -> Value | None:
    at = link.end()
    if below := regex(_BELOW).match(text, at):  # as in a YAML block; such a value must speak for itself
        return Value(below[1], below.start(1)) if link.lastgroup != "spaced" and is_random(below[1]) else None
    if fallback := regex(_FALLBACK).match(text, at):
        return Value(fallback[1], fallback.start(1))
    value = read_value(text, at)
    if value and role.kind != "password" and (scheme := regex(_SCHEME).match(text, value.start)):
        return read_value(text, scheme.end())
    return value
