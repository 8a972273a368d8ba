"""How a program's everyday uses are declared, and the strict reader of their flags.

A **list of routine flags** is one spaced string. Each flag says what may follow it:

    -v                nothing, or a plain value after `=`
    --tb=             a plain value: a word, a number or a path in the project
    --env=node|jsdom  one of these
    -k=PATTERN        text that picks tests, and that would start no command if a task pasted it into a shell
    -m=TEXT           any text
    -o=OUTPUT         a path for what a build makes
    -C=FOLDER         the folder of the project to work in
    --                it may stand among the flags, and what follows is read as they are
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal, NamedTuple

from jev_mcp.local.syntax.words import names

LETTER_AND_NUMBER = r"(-[a-zA-Z])(\d+)"  # -j8
ROW_OF_LETTERS = r"-[a-zA-Z]{2,3}"  # -xvs; a longer one may be a word after one dash, as Go's `-exec` is
Values = list[tuple[str, str]]  # each one's kind, and its text


class Routine(NamedTuple):
    """An entry of the allow-list: a build, a test, a linter, a formatter, a type check or a reversible step."""

    when: str = ""  # its leading words, with `a|b` for choices and `*` for any text; `TASK` is a routine task's name
    flags: str = ""  # all that may follow those
    operands: Literal[
        "none",
        "paths",  # plain values
        "tasks",  # the names of routine tasks
        "folders",  # in the project or in a temp folder
        "logs",  # files that take what a routine step prints
        "command",  # the words of another command, which must be routine or proved in turn
    ] = "paths"
    before: str = ""  # the flags that may stand before each leading word
    only_if: Callable[[Sequence[str]], bool] | None = None  # of the operands


def one_of(programs: str) -> Callable[[Sequence[str]], bool]:
    """For a runner that would fetch, or take for its own, a name that is not among these."""
    return lambda words: "".join(words[:1]) in names(programs)


@cache
def kinds_of(flags: str) -> dict[str, str | None]:
    """What each flag takes. None is for nothing."""
    return {flag: kind if equals else None for flag, equals, kind in (each.partition("=") for each in flags.split())}


def read_flags(args: Sequence[str], flags: str, in_order: bool) -> tuple[Values, list[str]] | None:
    """The values and the operands, or None if a flag is not listed. `in_order`, the first operand ends the flags."""
    kinds, rest = kinds_of(flags), iter(args)
    values: Values = []
    operands: list[str] = []
    for arg in rest:
        if not arg.startswith("-"):
            operands += [arg, *rest] if in_order else [arg]
            continue
        flag, value = _last_flag(arg, kinds)
        if flag not in kinds:
            return None
        if value is None and kinds[flag] is not None:
            value = next(rest, "--")
            if value.startswith("-") and value != "-" and " " not in value.partition("=")[0]:
                return None  # to a runner that does not know the flag, this is the next one
        if value is not None:
            values.append((kinds[flag] or "", value))
    return values, operands


def _last_flag(arg: str, kinds: dict[str, str | None]) -> tuple[str, str | None]:
    """With its value, if that is attached."""
    flag, equals, value = arg.partition("=")
    if flag in kinds:
        return flag, value if equals else None
    if numbered := re.fullmatch(LETTER_AND_NUMBER, arg):
        return numbered[1], numbered[2]
    is_a_row = re.fullmatch(ROW_OF_LETTERS, arg) and all(kinds.get("-" + each, "") is None for each in arg[1:-1])
    return "-" + arg[-1] if is_a_row else arg, None
