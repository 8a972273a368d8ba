"""Words that every shell takes as they stand. A proof is made of these alone."""

import re

from jev_mcp.local.syntax.tree import Part, Pipeline, Substitution, Text, Variable, Word
from jev_mcp.local.syntax.words import is_glob

# Unquoted text that every shell takes as it stands, or as a glob. `@{u}` is git's, and no brace expansion.
PLAIN_TEXT = r"(?:[\w@%+=:,./*?\[\]~^!-]|\{(?:\w+[.-]?)*+\})*"
# These start a name that may be a flag, a program's path, another user's home, and the assignment in `{PATH}>file`.
EXPANDS_AT_START = r"[*?\[^]|=\w|~[^/]|\{\w"
# A word whose `$` and `!` stand for themselves. Shells differ on `$'a'` and `"$é"`, and a terminal's expands `!!`.
PLAIN_SIGNS = r"""(?s)(?:'[^']*'|"(?:\\.|\$(?!\w)|!(?=[\s="])|[^"\\$!])*+"|\\.|!(?==|$)|[^'"\\$!])*+"""
PARENTHESES = r"""(?<!\\)\([^()'"`\\\n]*\)"""
# macOS's bash 3 takes a lone `)` in a heredoc for the end of the substitution, and would run what follows.
ESCAPES_OLD_BASH = r"""(?s)[^)]*+\).*["`$]"""


class Glob(str):
    """A word that the shell replaces with the names of files."""


def literal_of(word: Word) -> str | None:
    parts = word.parts or [Text(word.raw, quoted=False)]
    texts = [part for part in parts if isinstance(part, Text)]
    whole, bare = "".join(part.text for part in texts), "".join(part.text for part in texts if not part.quoted)
    if len(texts) < len(parts) or not re.fullmatch(PLAIN_TEXT, bare):
        return None
    if ("$" in word.raw or "!" in word.raw) and not re.fullmatch(PLAIN_SIGNS, word.raw):
        return None
    if whole == "[" or not bare:
        return whole
    return None if re.match(EXPANDS_AT_START, whole) else Glob(whole) if is_glob(bare) else whole


def with_a_status(word: Word) -> Word:
    """The word with a number in place of `$?`. To zsh, a bracket after that is arithmetic."""
    if "$?" not in word.raw or "[" in word.raw:
        return word
    parts = [Text("0", True) if _is_the_status(part) else part for part in word.parts]
    return Word(word.raw.replace("$?", "0"), word.start, parts)


def _is_the_status(part: Part) -> bool:
    return isinstance(part, Variable) and part.name == "?" and not part.operator


def message_of(word: Word) -> str | None:
    """The text of `"$(cat <<'EOF' ... EOF)"`, which is the usual way to give a message of many lines."""
    match word.parts:
        case [Substitution(quoted=True, as_file=False, script=[Pipeline(stages=[stage])])]:
            is_cat = [each.raw for each in stage.words] == ["cat"] and not stage.keyword
            if is_cat and [(each.descriptor, each.operator) for each in stage.redirects] == [("", "<<")]:
                body = stage.redirects[0].target
                is_literal = all(isinstance(part, Text) for part in body.parts)
                if is_literal and not re.match(ESCAPES_OLD_BASH, re.sub(PARENTHESES, "", body.raw)):
                    return body.raw.rstrip("\n")
    return None
