"""Credentials known by their name: `NAME=value` and its kin in config files, markup, tables, flags and prose."""

import re
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from .names import CUES, PASSWORD, Role, describes, role_of
from .reading import Value, judge, read_value
from .text import ALPHANUMERIC, Secret, line_before, occurrences, regex
from .values import is_digest, is_expression, is_random, is_wordy

_NAME_CHARACTERS = ALPHANUMERIC + "_.-"

# From a cue in a name to the start of the value. The group's name says how the two are joined.
_LINK = r"""(?x) [\w.-]{0,48}+ (?P<name_end>) (?:
      (?P<paired> \\?["']? (?:,|\ \{)? (?:\s|\\n){0,40}+ (?:[-+]\s+|\d+[\t:\u2192-]\s*)?
          (?<![\w]) \\?["']? (?:(?:Parameter)?[Vv]alue|default) \\?["']? \ *+ [:=] \ *+ )
    | (?P<markup> "?>(?:<!\[CDATA\[)? (?=[^<\s]{1,400}+(?:</|(?<=\]\]>))) | </(?:key|name)>\s{0,40}<(?:string|value)> )
    | (?P<default> ["'\])]{0,2}+ \ (?:\|\||\?\?|or)\ (?=["']) )
    | (?P<argument> ["'],\ ?(?=["']) | \((?=["']) )
    | (?:\\{0,3}["']|\*\*|`)?+ \]?+ (?:
          (?P<equals> [ \t]*+ (?::\ ?&?[Ss]tr(?:ing)?\ ?)? (?:=>|[:?]?=(?!~|=[ =])) [ \t]*+ )
        | (?P<colon> (?:\ \([\w ]{1,30}\) | (?:\ is)?(?:\ [a-z]{3,8}ed)?\ for(?:\ [^\s:]{1,60}+){1,3}+ | \ \d)?
              [ \t]*+ :(?!:) (?:\*\*(?=\ ))? [ \t]*+ ) )
    | (?P<prose> (?:\ for(?:\ \S{1,60}+){1,3}?)?
          \ (?:is(?:\ now)?|was|(?:(?:is|was|has\ been)\ )?(?:(?:re)?set|changed|updated)\ to):? (?:\ ++|(?=\r?\n)) )
    | (?P<heading> (?:\ [a-z']{1,16}+){1,8}+ (?:\ \([^)\n]{1,100}\))? : (?=\s{1,80}+\S{16}) \ *+ )
    | (?P<spaced> [ \t]++ (?:[|\u2502][ \t]++)? | \|(?=\w) )
)"""
_BELOW = r"""[|>\[]?[-+]?\r?\n\s{0,80}+(?:- )?(?=["']?([\w+/.~-]{16,}+=*+)(?:["'],?)?(?:\r?\n|\Z))"""
_FALLBACK = r"""["']?\$\{\w+:[-=]?+([^\s?$}]{1,200}+)\}"""
_SCHEME = (
    r"(?i)(?:bearer|basic|token|bot|ssws|api-?key|key|negotiate|ntlm|oauth|splunk|dpop) +(?=[^\s=])(?![a-z_]+=[^=\s])"
)
_LINE_START = r"[\s>+#-]*+(?:\S*[:-]\d+[:-]|\S+:|\d+[\t:\u2192-])?[\s>+|\u2502-]*"
_LINE_END = r"[ \t]*(?:\r?\n|\\n|\Z|[|\u2502]|(?<=\s)#)"


class Pair(NamedTuple):
    """A credential's name, and what follows it."""

    text: str
    start: int
    name: str
    link: str
    role: Role
    value: Value

    @property
    def generated(self) -> bool:
        return len(self.value.text) >= 16 and is_random(self.value.text)

    @property
    def starts_line(self) -> bool:
        return bool(regex(_LINE_START).fullmatch(line_before(self.text, self.start, 120)))

    def follows(self, pattern: str) -> bool:
        return bool(regex(rf"(?:{pattern})\Z").search(self.text, max(0, self.start - 80), self.start))

    def precedes(self, pattern: str) -> bool:
        return bool(regex(pattern).match(self.text, self.value.end))


def find_assigned(text: str, lower: str, settled: Container[int]) -> Iterator[Secret]:
    """`settled` holds the offsets at which a token is already known to start."""
    done = 0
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
        if secret and _IS_GIVEN[how](Pair(text, start, name, link[how], role, value)):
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


def _role_at(text: str, start: int, name: str) -> Role | None:
    """The plainest names take their meaning from what is around them: `API key`, `page token`, `?key=`, `PASS:`."""
    if name == "PASS" and not text.startswith("=", start + 4):
        return None
    if name.lower() in ("key", "token") and start:
        if text[start - 1] == " " and text[start - 2 : start - 1].isalpha():
            return role_of(f"{text[max(0, start - 24) : start].split()[-1]} {name}".lower())
        if text[start - 1] in "?&" and name == "key":
            return Role("key", "randomness")
    return role_of(name)


# Most names are followed by something far too short to count, and this turns those away cheaply.
_OPENINGS = {
    "anything": r"\S{3}|[|>\[]?[-+]?\r?\n|[\"']?\w+ \w+ \w",
    "symbols": r"\S{6}|[|>\[]?[-+]?\r?\n|(?i:[\\\"']*[a-z]{3,5} \S{8})",
    "randomness": r"\S{12}|[|>\[]?[-+]?\r?\n",
    "context": r"[\\\"']*[\w+/=-]{20}",
}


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


def _is_assigned(pair: Pair) -> bool:
    word = pair.value.text
    if pair.value.quoted:
        # `PASSWORD = "db_password"` names a field, and `"password=" + text + "&"` has no value in it.
        names_field = is_wordy(word) and role_of(word) and regex(r"[-_.:/]|[a-z][A-Z]").search(word)
        return not names_field and not regex(r"[,+)]+$|[+.][\w.$]+[+.]$").match(word)
    if pair.link == "=" and (pair.name.isupper() or pair.name.startswith("-") or pair.follows("[?&;]")):
        if pair.precedes(_LINE_END):  # in an environment, only what is plainly code is not the value
            return not (regex(r"[A-Za-z_]{2,}[.(\[]").match(word) and is_expression(word))
        if not pair.precedes("[,)]"):
            return not is_expression(word)
    in_statement = word.isidentifier() and pair.precedes("[,;)]") and role_of(word)
    if (
        in_statement or is_expression(word) or (pair.link == ":" and regex(r"\d+[:-]").match(word))
    ):  # the last is grep's
        return False
    if pair.generated:
        return True
    if pair.link.startswith("= "):  # `NAME= command` assigns nothing
        return False
    if regex(r"[a-z_]+(?:[A-Z][a-z]+)*\d|[A-Za-z_]*(?:[a-zA-Z]64|256|[iut](?:8|16|32))[A-Za-z_]*").fullmatch(word):
        return pair.precedes(_LINE_END + "| [^-+=?|&]") and not role_of(word)  # or else a numbered variable
    if not regex(r"[A-Za-z_][A-Za-z_.:-]*[?!]?").fullmatch(word) or is_random(word):
        return True
    # Plain words are a password only on a line of their own, as in a config file, or among other settings.
    in_code = pair.name.startswith(("self.", "this.")) or regex(r"_|^[A-Z].*[a-z][A-Z]|[a-z]Pass|:$").search(word)
    alone = pair.starts_line and pair.precedes(_LINE_END)
    alone = alone or (pair.link == "=" and pair.follows(r"=\S+ ") and pair.precedes(_LINE_END + r"| \w+="))
    return alone and len(word) >= 6 and not in_code and word.lower() not in pair.name.lower()


def _is_argument(pair: Pair) -> bool:
    """`define("NAME", "value")`, `setPassword("value")` or a list of arguments, but not just any list of strings."""
    sets = pair.name.startswith(("--", "set")) or pair.follows(
        r"(?i:define|set\w*|put|env\w*(?:\.get)?|header)\( ?[\"']"
    )
    word = pair.value.text
    return (sets and not is_wordy(word)) or (pair.generated and pair.role.needs != "context" and "_" not in word)


def _is_content(pair: Pair) -> bool:
    return pair.value.quoted or not is_expression(pair.value.text)


def _is_announced(pair: Pair) -> bool:
    """A sentence about a credential that ends in a colon. On the same line, a hash is more often a commit or an id."""
    about_else = pair.link.endswith(" ") and describes(pair.link.split()[-1])
    in_doubt = about_else or (
        is_digest(pair.value.text) and pair.link.endswith(" ") and not regex(r" is|ed:").search(pair.link)
    )
    return pair.generated and not in_doubt and pair.role.needs != "context" and not is_expression(pair.value.text)


def _is_stated(pair: Pair) -> bool:
    """With only a space or a verb between them: a flag, a directive, a table's row, SQL or a sentence."""
    name, word = pair.name, pair.value.text
    if name.startswith("-"):
        in_help = regex(r"[A-Z_]+|[A-Z][a-z]+").fullmatch(word) or (
            is_wordy(word) and pair.precedes(r" [a-z]+ [a-z]|  |,")
        )
        return not in_help and not name.startswith(("--no-", "--ask-")) and not word.startswith(("[", "("))
    if pair.link == "|" and not pair.follows(r"\d\||(?m:^)"):  # a pipe or an alternation, not a row
        return False
    if not pair.value.quoted and (is_expression(word) or regex(r"\*\w+\(.*").fullmatch(word)):
        return False
    if pair.generated:
        return pair.role.needs in ("anything", "symbols") or (pair.role.needs == "randomness" and name.isupper())
    if pair.role != PASSWORD or (not pair.value.quoted and pair.follows(r"#define\s+")):
        return False
    if pair.value.quoted:
        return name == "PASSWORD" or not is_wordy(word)
    if pair.follows(r"\b(?:login|machine) \S+\s+|(?m:^)user(?:name)? +\S+\s+"):  # .netrc and its kin
        return pair.precedes(_LINE_END + "| (?:login|account|machine) ")
    if not pair.link.strip(" \t|\u2502") and pair.starts_line and pair.precedes(_LINE_END):
        return not regex(r"[\w.]+_\w*[A-Za-z]|\w+,\w+|[A-Za-z]+[.:]\w*").fullmatch(word) and (
            len(name) > 8 or not is_wordy(word)
        )
    if is_random(word):
        return True
    in_passing = pair.link == " " and not name.isupper() and not pair.follows("with |using |and ")
    chosen = r"(?=.*[A-Za-z]{2})(?=.*\d)(?!(?i:sha|md|utf|base|pkcs|rfc|ipv|argon))"
    return len(word) >= 6 and bool(regex(chosen + (r"(?![a-z\d./-]+$)" if in_passing else "")).match(word))


_IS_GIVEN: dict[str, Callable[[Pair], bool]] = {
    "equals": _is_assigned,
    "colon": _is_assigned,
    "default": lambda pair: not is_wordy(pair.value.text),
    "argument": _is_argument,
    "markup": _is_content,
    "paired": _is_content,
    "heading": _is_announced,
    "prose": _is_stated,
    "spaced": _is_stated,
}
