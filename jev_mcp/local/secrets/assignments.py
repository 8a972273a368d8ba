"""Credentials known by their name: `NAME=value` and its kin in config files, markup, tables, flags and prose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .names import CUES, Role, certainty, role_of
from .text import ALPHANUMERIC, Secret, line_before, occurrences, regex
from .values import inert_length, is_expression, is_literal, is_random, is_wordy

_NAME_CHARACTERS = ALPHANUMERIC + "_.-"

# From a cue to the value. The group's name says how the two are joined.
_LINK = r"""(?x) [\w.-]{0,48}+ (?P<name_end>) (?:
      (?P<paired> \\?["']?,? (?:\s|\\n){1,40}+ (?:[-+]\s+|\d+[\t:\u2192-]\s*)? \\?["']?(?:[Vv]alue|default)\\?["']?\ ?[:=]\ * )
    | (?P<equals> (?:\\{0,3}["']|\*\*|`)?\]? [ \t]*+ (?::\ ?(?:str|string|String|&str)\ ?)? (?:=>|[:?]?=(?![=~])) [ \t]*+ )
    | (?P<colon> (?:\\{0,3}["']|\*\*|`)?\]? (?:\ \([\w ]{1,30}\)|\ for\ [^\s:]{1,60}(?:\ [^\s:]{1,60})?|\ \d)? [ \t]*+ :(?!:) (?:\*\*(?=\ ))? [ \t]*+ )
    | (?P<markup> "?>(?:<!\[CDATA\[)? (?=[^<\s]{1,400}+(?:</|(?<=\]\]>))) | </key>\s{0,40}<string> )
    | (?P<argument> ["'],\ ?(?=["']) | \((?=["']) )
    | (?P<prose> (?:\ for\ \S{1,60}(?:\ \S{1,60}){0,2}?)? \ (?:is(?:\ now)?|was|(?:(?:is|was|has\ been)\ )?(?:re)?set\ to|changed\ to):?\ ++ )
    | (?P<spaced> [ \t]++ (?:[|\u2502][ \t]++)? )
)"""
_QUOTED = r"""(?x) (?:[bur]|\w{0,12}(?:Str|String)\()? (?:
    (?P<escaped>\\{1,3}["']) (?P<a>(?:(?!(?P=escaped))[^\n\0]){0,4096}+) (?P=escaped)
    | "(?P<b>(?:[^"\\\n\0]++|\\.){0,512}+)" | '(?P<c>[^'\n\0]{0,4096}+)' | `(?P<d>[^`\s\0]{1,200}+)` )"""
# Up to a space, a closing quote, an escaped line end, a closing tag or the next `name=`.
_BARE = r"""(?x) ["']?+ (?P<value> (?: [^\s\0"'\\;&,<]++ | ["'](?=[A-Za-z0-9]{2}) | \\(?![nrt"'\s\\])
    | [;&,](?![A-Za-z_][\w.-]{1,40}(?:\ [A-Za-z]{2,20}){0,3}[=:]|["']|amp;) | <(?!/) ){1,64}+ )"""
_SCHEME = r"(?i)(?:bearer|basic|token|bot|ssws|apikey|api-key|key|negotiate|ntlm|oauth|splunk|dpop) +(?=[^\s=])"
_LINE_START = r"[\s>+#-]*(?:\S*[:-]\d+[:-]|\S+:|\d+[\t:\u2192-])?[\s>+-]*"
_LINE_END = r"[ \t]*(?:\r?\n|\\n|\Z|[|\u2502]|(?<=\s)#)"


class Value(NamedTuple):
    text: str
    start: int
    quoted: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def find_assigned(text: str, lower: str) -> Iterator[Secret]:
    done = 0
    for at in sorted(at for cue in CUES if cue in lower for at in occurrences(lower, cue)):
        if at < done or not (link := regex(_LINK).match(text, at)):
            continue
        done = link.start("name_end")
        start = max(0, at - 64)
        start += len(text[start:at].rstrip(_NAME_CHARACTERS))
        start += text[start - 1 : start + 1] in ("\\n", "\\t")
        name = text[start:done]
        role = role_of(name)
        value = role and _value_after(text, link, role)
        if not role or not value:
            continue
        if secret := judge(role, value) if _is_given(text, start, name, link, value, role) else None:
            yield secret
        if secret or len(value.text) > 256:  # reading a long value again for each cue in it would be quadratic
            done = value.end


def read_value(text: str, at: int) -> Value | None:
    """The quoted or bare word at an offset, without the punctuation of what surrounds it."""
    if quoted := regex(_QUOTED).match(text, at):
        group = quoted.lastgroup or 0
        if group == "d" and not regex(r"[A-Za-z0-9].*(?:[A-Z].*\d|\d.*[A-Za-z]{2})").match(quoted[group]):
            return None  # a command substitution, not Markdown
        return Value(quoted[group], quoted.start(group), True)
    if not (bare := regex(_BARE).match(text, at)):
        return None
    word = bare["value"].removesuffix("]]>").rstrip(",;")
    if word.endswith((")", "]", "}", ".")) and not (is_random(word) and regex(r"[^\w.,/+=)\]}-]").search(word)):
        word = word.rstrip(")]}.,;")
    if regex(r"[ \t]+[^\s#]").match(text, bare.end()) and (
        operator := regex(r"[;&|](?=[\w./$-]*$)").search(word[-40:])
    ):
        word = word[: len(word) - len(word[-40:]) + operator.start()]  # what takes arguments is a command
    return Value(word, bare.start("value"), False)


def judge(role: Role, value: Value) -> Secret | None:
    word = value.text[: inert_length(value.text)]
    if word != value.text and value.text[len(word)] in "$`" and not is_random(word):
        return None
    if not word.isascii() and not regex(r"\d").search(word):  # a translated label
        return None
    if regex(r"\s").search(word) and not (role.needs == "anything" and _is_passphrase(word)):
        return None
    sure = certainty(role, word)
    return None if sure is None else Secret(role.kind, value.start, value.start + len(word), sure)


def _is_passphrase(words: str) -> bool:
    plain = regex(r"[A-Za-z0-9][\w!@#]*(?: [A-Za-z0-9][\w!@#]*){2,23}").fullmatch(words)
    return bool(plain) and not regex(r"[A-Z][a-z]+ \D*$").match(words) and all(map(_is_free_word, words.split()))


def _is_free_word(word: str) -> bool:
    return is_literal(word) or (word.lower() in ("correct", "my") or word.isdigit())


def _value_after(text: str, link: re.Match[str], role: Role) -> Value | None:
    at = link.end()
    if link.lastgroup in ("colon", "equals", "prose"):
        # A value on the next line, as in a YAML block or under a heading, must speak for itself.
        below = regex(r"[|>\[]?[-+]?\r?\n\s{0,80}(?:- )?(?=[\"']?([\w+/=.~-]{16,4096}+)[\"',]*(?:\r?\n|\Z))").match(
            text, at
        )
        if below:
            return read_value(text, below.end()) if is_random(below[1]) and "=" not in below[1].rstrip("=") else None
    if fallback := regex(r"[\"']?\$\{\w+:[-=]?(?=[^\s?$}]{1,200}\})([^}]+)").match(text, at):
        return Value(fallback[1], fallback.start(1), True)
    value = read_value(text, at)
    if value and role.kind != "password" and (scheme := regex(_SCHEME).match(text, value.start)):
        return read_value(text, scheme.end())
    if value and link.lastgroup != "prose" and (groups := regex(r"(?:[a-z]{4} ){3}[a-z]{4}(?![\w ])").match(text, at)):
        return Value(groups[0], at, True)  # an app password
    return value


def _is_given(text: str, start: int, name: str, link: re.Match[str], value: Value, role: Role) -> bool:
    """Whether the text gives the name this value, and is not code or prose that puts the two side by side."""
    how, word = link.lastgroup, value.text
    generated = len(word) >= 16 and is_random(word)
    if how == "equals" and link[how] != "=" and link[how].rstrip() == "=":
        return generated and not is_expression(word)  # `NAME= command` assigns nothing
    if how == "argument":
        before = line_before(text, start, 40)
        sets = regex(r"(?i)(?:define|set\w*|put|env\w*(?:\.get)?|header)\( ?[\"']$").search(before)
        return generated or (bool(sets or name.startswith(("--", "set"))) and not is_wordy(word))
    if how in ("markup", "paired"):
        return value.quoted or how == "markup" or not is_expression(word)
    if how in ("spaced", "prose"):
        return _is_stated(text, start, name, link, value, role)
    if value.quoted:
        # `"password": "Password"` is a label, and `PASSWORD = "db_password"` names a field.
        names_itself = is_wordy(word) and role_of(word) and regex(r"[-_.:/ ]|[a-z][A-Z]").search(word)
        return not names_itself and not regex(r"[,+)] |[,)+]$|\W*\+\w+\+").match(word)
    shell_style = link[how or 0] == "=" and (name.isupper() or name.startswith("-") or text[start - 1 : start] in "?&;")
    ends_line = regex(_LINE_END).match(text, value.end)
    if shell_style and text[value.end : value.end + 1] not in (",", ")"):
        return not is_expression(word) or (bool(ends_line) and not regex(r"[a-z_]{2,}[.(\[]").match(word))
    if is_expression(word):
        return False
    if generated or not regex(r"[A-Za-z_][A-Za-z_.:-]*[?!]?").fullmatch(word):
        variable = regex(r"[a-z_]+(?:[A-Z][a-z]+)*\d|\w*(?:[a-zA-Z]64|256|[iut](?:8|16|32))[A-Za-z_]*").fullmatch(word)
        return not variable or (bool(ends_line) and not role_of(word)) or text[value.end : value.end + 1] == " "
    # Plain words are a password only on a line of their own, as in a config file.
    alone = ends_line and regex(_LINE_START).fullmatch(line_before(text, start, 120))
    in_code = name.startswith(("self.", "this.")) or regex(r"_|^[A-Z].*[a-z][A-Z]|[a-z]Pass|:$").search(word)
    return bool(alone) and len(word) >= 6 and not in_code and word.lower() not in name.lower()


def _is_stated(text: str, start: int, name: str, link: re.Match[str], value: Value, role: Role) -> bool:
    """With only a space or a verb between them: a flag, a directive, a table's row, SQL or a sentence."""
    word = value.text
    if not value.quoted and is_expression(word):
        return False
    if name.startswith("-"):
        prose = is_wordy(word) and regex(r" [a-z]+ [a-z]| {2}|,").match(text, value.end)
        return not (prose or name.startswith(("--no-", "--ask-")) or regex(r"[A-Z_]+|[A-Z][a-z]+").fullmatch(word))
    if len(word) >= 16 and is_random(word):
        return role.needs != "context" and (role.needs != "randomness" or name.isupper())
    if role.kind != "password" or name.lower() == "pass":
        return False
    if value.quoted:
        return name == "PASSWORD" or not is_wordy(word)
    before = line_before(text, start, 120)
    if regex(r"\b(?:login|machine) \S+\s+$").search(text[max(0, start - 120) : start]):
        return bool(regex(_LINE_END + r"| (?:login|account|machine) ").match(text, value.end))
    if link.lastgroup == "spaced" and regex(_LINE_START + r"[|\u2502]? *").fullmatch(before):
        directive = len(name) > 8 or not is_wordy(word)
        return (
            directive
            and bool(regex(_LINE_END).match(text, value.end))
            and not regex(r"[A-Za-z_.]+[_.:]\w*").fullmatch(word)
        )
    return len(word) >= 6 and bool(
        regex(r"(?=.*[A-Za-z]{2})(?=.*\d)(?![a-z]+-?\d+[-.)]|(?i:sha|md|utf|base|pkcs|rfc))").match(word)
    )
