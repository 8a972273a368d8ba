"""A row of a table: one harm, and the commands that do it.

A pattern is a program and then, in any order:

    word       the next operand, in lower case; `*` stands for any text
    ...        any number of operands
    -f         a flag that must be there, alone or among combined ones; `--flag=value` also fixes its value
    !-n        a flag, or an operand, that must not be there

`a|b` gives choices for any of these. Flags that a pattern does not name are ignored, wherever they stand.
"""

from jev_mcp.verdicts import Verdict


class Harm:
    __slots__ = ("consequence", "patterns", "rule", "verdict")

    def __init__(self, rule: str, verdict: Verdict, consequence: str, *patterns: str) -> None:
        self.rule = rule
        self.verdict = verdict
        self.consequence = consequence
        self.patterns = patterns
