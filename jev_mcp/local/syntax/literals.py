"""Words that every shell takes as they stand. A proof is made of these alone."""

import re

from jev_mcp.local.syntax.tree import Text, Word
from jev_mcp.local.syntax.words import is_glob

# Unquoted text that every shell takes as it stands, or as a glob. `@{u}` is git's, and no brace expansion.
PLAIN_TEXT = r"(?:[\w@%+=:,./*?\[\]~^!-]|\{(?:\w+[.-]?)*+\})*"
# These start a name that may be a flag, a program's path, another user's home, and the assignment in `{PATH}>file`.
EXPANDS_AT_START = r"[*?\[^]|=\w|~[^/]|\{\w"
# A word whose `$` and `!` stand for themselves. Shells differ on `$'a'` and `"$é"`, and a terminal's expands `!!`.
PLAIN_SIGNS = r"""(?s)(?:'[^']*'|"(?:\\.|\$(?!\w)|!(?=[\s="])|[^"\\$!])*+"|\\.|!(?==|$)|[^'"\\$!])*+"""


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
