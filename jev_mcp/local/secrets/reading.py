"""Where a value starts and ends, and how much of it is safe to mask."""

from typing import NamedTuple

from jev_mcp.local.credential_names import Role

from .certainty import certainty
from .text import Secret, line_before, regex
from .values import is_literal, is_random

_QUOTED = r"""(?x) (?:[bfur]|(?:\w{0,12}(?:Str|String|Secret)|Some|\[\]byte)\()? (?:
      (?P<escaped>\\{1,3}["']) (?P<in_escaped>(?:(?!(?P=escaped))[^\n\0]){0,4096}+) (?P=escaped)
    | "(?P<in_double>(?:[^"\\\n\0]++|\\.){0,512}+)" | '(?P<in_single>[^'\n\0]*+)' | `(?P<in_ticks>[^`\s\0]++)` )"""
# Up to a space, a closing quote, an escaped line end, a closing tag or the next `name=`.
_BARE = r"""(?x) ["']?+ (?P<value> (?:
      [^\s\0"'\\;&,<]++ | ["'](?=[A-Za-z0-9]{2}) | \\(?![nrt"'\s\\]) | <(?!/)
    | [;&,](?! (?:[A-Z]?[a-z_][a-z\d_.-]*+|[A-Z]{2}[A-Z\d_]*+|X-)++ (?:\ [A-Za-z]{2,20}){0,3} [=:] | ["'] | amp; )
    ){1,64}+ )"""
# A substitution, or an operator and then a path, a variable, a brace expansion or the name of a program or file.
_ACTION = r"""(?x)
      \$[({] | \$IFS | `[^`]*` | `[a-z./] | [<>]\(
    | [;&|<>] [\s(\\"']*+ (?:
          [~.]*/ | \$[A-Za-z_]\w*$ | \{[\w/.]+, | \.[a-z]{3} | \w+\.[a-z]{1,4}$ | [a-z]\\[a-z] | [a-z]{2}[ ;|]
        | (?:sh|rm|dd|su)$ | \w+=[a-z/.]{2}[a-z/.-]*(?:$|[;&|])
        | (?:[a-z][a-z_-]{2,}+|[A-Z][a-z]{4,}+|[A-Z][a-z]+-[A-Z][a-z]+|[A-Za-z]{4,}(?=[./]))
          \d? (?:[./][\w./-]*)? (?:$|[\s;&|<>)"'\\]) )
"""
_LONGEST_PASSWORD = 200


class Value(NamedTuple):
    text: str
    start: int
    quoted: bool = True

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def read_value(text: str, at: int) -> Value | None:
    """The quoted or bare word at an offset, without the punctuation of what surrounds it."""
    if quoted := regex(_QUOTED).match(text, at):
        group = quoted.lastgroup or 0
        if group == "in_ticks" and (
            text[at - 1] == "=" or not regex(r"(?=.*\d)(?=.*[A-Z]|.{16}|\w+\d\d$)\w[^/]*$").match(quoted[group])
        ):
            return None  # a command substitution, not Markdown
        return Value(quoted[group], quoted.start(group))
    if not (bare := regex(_BARE).match(text, at)):
        return None
    word = bare["value"]
    if not word.isalnum():
        word = _trimmed(word.removesuffix("]]>").rstrip(",;`&|"), text, at, bare.end())
    return Value(word, bare.start("value"), quoted=False)


def _trimmed(word: str, text: str, start: int, end: int) -> str:
    if word.endswith((")", "]", "}", ".")):
        enclosed = regex(r"[(\[{][^)\]}]*$").search(line_before(text, start, 120))
        if enclosed or word.endswith(".") or not is_random(word):
            word = word.rstrip(")]}.,;")
    # What follows an operator and is given arguments is a command, unless it is as jumbled as a password.
    tail = regex(r"[;&|]++([^;&|]*+)$").search(word, max(0, len(word) - 200))
    if tail and regex(r"[ \t]+[^\s#|\u2502]").match(text, end):
        jumbled = regex(r"(?=.*[A-Z])(?=.*[a-z\d])(?![A-Z][a-z]+$)").match(tail[1])
        if not jumbled or regex(r" +[-/~.$]").match(text, end):
            return word[: tail.start()]
    return word


def inert(value: str) -> str:
    """As much of a value as can be masked without hiding anything that a shell would do.

    Passwords contain `;` and `&` too, so an operator ends the value only if a program or a path seems to follow one.
    """
    first = regex(r"[;&|<>`]|\$[({I]").search(value)
    if first and (len(value) > _LONGEST_PASSWORD or regex(_ACTION).search(value)):
        return value[: first.start()]
    return value


def judge(role: Role, value: Value) -> Secret | None:
    """The credential that a value in this role is, if it is one."""
    word = inert(value.text)
    if value.text[len(word) :].startswith(("$", "`")) and not is_random(word):
        return None
    if not word.isascii() and not regex(r"\d").search(word):  # a translated label
        return None
    if regex(r"\s").search(word) and not (role.needs == "anything" and _is_passphrase(word)):
        return None
    sure = certainty(role, word)
    return None if sure is None else Secret(role.kind, value.start, value.start + len(word), sure)


def _is_passphrase(words: str) -> bool:
    """Several words that are neither a sentence about a password, nor a command with flags or paths."""
    if not regex(r"(?![A-Z][a-z]+ \D*$)[A-Za-z0-9][\w!@#]*(?: [A-Za-z0-9][\w!@#]*){2,23}").fullmatch(words):
        return False
    return all(
        is_literal(word) or word.isdigit() or word in ("correct", "my") or len(set(word)) == 2 < len(word)
        for word in words.split()
    )
