"""Whether a text really gives a name the value beside it, or is code or prose that only puts the two together."""

from collections.abc import Callable
from typing import NamedTuple

from jev_mcp.local.credential_names import PASSWORD, Role, describes, role_of

from .labels import is_label
from .reading import Value
from .text import line_before, regex
from .values import is_digest, is_expression, is_literal, is_random, is_wordy

# Indentation, and the margin of a diff, a listing, a table or grep.
_LINE_START = r"[\s>+#-]*+(?:\S*[:-]\d+[:-]|\S+:|\d+[\t:\u2192-])?[\s>+|\u2502-]*"
_LINE_END = r"[ \t]*(?:\r?\n|\\n|\Z|[|\u2502]|(?<=\s)#)"
_NUMBERED_NAME = r"[a-z_]+(?:[A-Z][a-z]+)*\d|[A-Za-z_]*(?:[a-zA-Z]64|256|[iut](?:8|16|32))[A-Za-z_]*"
_SETTER = r"""(?i:define|set\w*|put|env\w*(?:\.get)?|header)\( ?["']"""
_NETRC = r"\b(?:login|machine) \S+\s+|(?m:^)user(?:name)? +\S+\s+"
_LETTERS_AND_DIGITS = r"(?=.*[A-Za-z]{2})(?=.*\d)(?!(?i:sha|md|utf|base|pkcs|rfc|ipv|argon)).{6}"


class Pair(NamedTuple):
    text: str
    start: int  # of the name
    name: str
    link: str  # what stands between the name and the value
    role: Role
    value: Value

    @property
    def generated(self) -> bool:
        return len(self.value.text) >= 16 and is_random(self.value.text)

    @property
    def fills_line(self) -> bool:
        return self.precedes(_LINE_END) and bool(regex(_LINE_START).fullmatch(line_before(self.text, self.start, 120)))

    def reads(self, pattern: str) -> bool:
        return bool(regex(pattern).fullmatch(self.value.text[:200]))

    def follows(self, pattern: str) -> bool:
        return bool(regex(rf"(?:{pattern})\Z").search(self.text, max(0, self.start - 80), self.start))

    def precedes(self, pattern: str) -> bool:
        return bool(regex(pattern).match(self.text, self.value.end))


def _is_assigned(pair: Pair) -> bool:
    word = pair.value.text
    if pair.value.quoted:
        # `PASSWORD = "db_password"` names a field, and `"password=" + text + "&"` has no value in it.
        in_command = pair.link == "=" and " " in word and (pair.name.isupper() or pair.name.startswith("-"))
        return (in_command or not is_label(word)) and not pair.reads(r"[,+)]+|[+.][\w.$]+[+.]")
    if pair.link == "=" and (pair.name.isupper() or pair.name.startswith("-") or pair.follows("[?&;]")):
        if pair.precedes(_LINE_END):  # in an environment, only what is plainly code is not the value
            return not (
                pair.reads(r"[A-Za-z_]{2}[\w.]*[(\[].*|[A-Za-z_]\w+(?:\.[A-Za-z_]+\d?)+") and is_expression(word)
            )
        if not pair.precedes("[,)]"):
            return not is_expression(word)
    if _is_code(pair):
        return False
    if pair.generated:
        return True
    if pair.link.startswith("= "):  # `NAME= command` assigns nothing
        return False
    return not pair.reads(r"[A-Za-z_][A-Za-z_.:-]*[?!]?") or is_random(word) or _is_plain_setting(pair)


def _is_code(pair: Pair) -> bool:
    word = pair.value.text
    if is_expression(word) or (pair.link == ":" and pair.reads(r"\d+[:-].*")):  # the latter is grep's `file:12:`
        return True
    in_statement = pair.precedes("[,;)]| [-+=?|&] ")
    if pair.reads(_NUMBERED_NAME):  # `hunter2` is a password, and `password2` or `arg1` a variable
        if role_of(word):
            return in_statement or " =" in pair.link
        return in_statement and not (pair.reads(r"[a-z]{6,}\d") and is_literal(word[:-1]))
    return in_statement and word.isidentifier() and bool(role_of(word))


def _is_plain_setting(pair: Pair) -> bool:
    """Plain words are a password only on a line of their own, as in a config file, or among other settings."""
    word = pair.value.text
    if len(word) < 6 or word.lower() in pair.name.lower() or pair.name.startswith(("self.", "this.")):
        return False
    in_compose_file = pair.name.isupper() and pair.link.startswith(":")
    if pair.reads(r".*_.*|[A-Z].*[a-z][A-Z].*|.*[a-z]Pass.*|.*:") and not in_compose_file:  # a variable or a type
        return False
    return pair.fills_line or (pair.link == "=" and pair.follows(r"=\S+ ") and pair.precedes(_LINE_END + r"| \w+="))


def _is_argument(pair: Pair) -> bool:
    """`define("NAME", "value")`, `setPassword("value")` or a list of arguments, but not just any list of strings."""
    if pair.name.startswith(("--", "set")) or pair.follows(_SETTER):
        return not is_wordy(pair.value.text) and not is_label(pair.value.text)
    return pair.generated and pair.role.needs != "context" and not pair.reads(r"[a-z\d]+(?:_[a-z\d]+)+")


def _is_content(pair: Pair) -> bool:
    return not is_label(pair.value.text) if pair.value.quoted else not is_expression(pair.value.text)


def _is_announced(pair: Pair) -> bool:
    """A sentence about a credential that ends in a colon."""
    if pair.link.endswith(" "):  # on the same line, it may well be an id, or a commit after its subject
        hands_over = regex(r" is|ed:").search(pair.link)
        if describes(pair.link.split()[-1]) or (is_digest(pair.value.text) and not hands_over):
            return False
    return pair.generated and pair.role.needs != "context" and _is_content(pair)


def _is_stated(pair: Pair) -> bool:
    """With only a space or a verb between them: a flag, a directive, a table's row, SQL or a sentence."""
    if pair.name.startswith("-"):
        return _is_flag_value(pair)
    if pair.link == "|" and not pair.follows(r"\d\||(?m:^)"):  # a pipe or an alternation, not a row
        return False
    if not _is_content(pair) or pair.reads(r"\*\w+\(.*"):
        return False
    if pair.generated:
        return pair.role.needs in ("anything", "symbols") or (pair.role.needs == "randomness" and pair.name.isupper())
    return pair.role == PASSWORD and _is_stated_password(pair)


def _is_flag_value(pair: Pair) -> bool:
    if pair.value.quoted and pair.link == " " and " " in pair.value.text:
        return True
    in_help = pair.reads(r"[A-Z_]+|[A-Z][a-z]+|[\[(].*")
    in_sentence = is_wordy(pair.value.text) and pair.precedes(r" [a-z]+ [a-z]|  |,")
    return not (in_help or in_sentence or pair.name.startswith(("--no-", "--ask-")))


def _is_stated_password(pair: Pair) -> bool:
    word = pair.value.text
    if pair.value.quoted:
        return pair.name == "PASSWORD" or not is_wordy(word)
    if pair.follows(_NETRC):
        return pair.precedes(_LINE_END + "| (?:login|account|machine) ")
    if pair.reads(r"[\w.]+_\w*[A-Za-z]|\w+,\w+|[A-Za-z]+[.:][A-Za-z]*") and not pair.reads(r"[A-Za-z\d_]*\d\w*\d\w*"):
        return False
    if not pair.link.strip(" \t|\u2502") and pair.fills_line:  # "password" alone also starts sentences
        return len(pair.name) > len("password") or not is_wordy(word)
    if is_random(word):
        return True
    in_passing = pair.link == " " and not pair.name.isupper() and not pair.follows("with |using |and ")
    return bool(regex(_LETTERS_AND_DIGITS).match(word)) and not (in_passing and pair.reads(r"[a-z\d./-]+"))


# For each way of joining a name to a value, the test that it means what it seems to.
IS_GIVEN: dict[str, Callable[[Pair], bool]] = {
    "equals": _is_assigned,
    "colon": _is_assigned,
    "default": lambda pair: not is_wordy(pair.value.text) and _is_content(pair),
    "argument": _is_argument,
    "markup": _is_content,
    "paired": _is_content,
    "heading": _is_announced,
    "prose": _is_stated,
    "spaced": _is_stated,
    "cell": lambda pair: pair.fills_line and _is_content(pair) and not pair.reads(r"[A-Za-z_]+\d?"),
}
