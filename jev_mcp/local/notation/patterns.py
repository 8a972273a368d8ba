"""Matches a command's options against a pattern. The package's first page explains how one is written."""

from collections.abc import Iterable, Sequence
from functools import cache

from jev_mcp.local.notation.options import Options
from jev_mcp.local.syntax.words import matches

Choices = list[str]


@cache
def parts_of(pattern: str) -> tuple[list[Choices], list[Choices], list[Choices]]:
    """The operands in their order, what must be there, and what must not."""
    words = pattern.split()
    return (
        [word.split("|") for word in words if word[0] not in "-!"],
        [word.split("|") for word in words if word[0] == "-"],
        [word[1:].split("|") for word in words if word[0] == "!"],
    )


def flags_in(patterns: Iterable[str]) -> set[str]:
    words = " ".join(patterns).replace("|", " ").replace("!", " ").split()
    return {word for word in words if word[0] == "-"}


def fits_any(options: Options, patterns: Iterable[str]) -> bool:
    return any(
        leads(options, steps)
        and all(_has(options, choices) for choices in required)
        and not any(_has(options, choices) for choices in forbidden)
        for steps, required, forbidden in map(parts_of, patterns)
    )


def leads(options: Options, steps: Sequence[Choices]) -> bool:
    """Whether the operands start with these words. One that follows an unknown flag may be its value, and skipped."""
    operands, reached = options.operands, {0}
    for choices in steps:
        if not reached:
            break
        if choices[0] == "...":
            reached = set(range(min(reached), len(operands) + 1))
            continue
        for index in sorted(reached):
            while index in options.after_flag and index + 1 not in reached:
                index += 1
                reached.add(index)
        reached = {
            index + 1
            for index in reached
            if index < len(operands) and any(matches(operands[index].lower(), choice) for choice in choices)
        }
    return bool(reached)


def _has(options: Options, choices: Choices) -> bool:
    for choice in choices:
        flag, equals, value = choice.partition("=")
        if flag[0] != "-":
            found = any(matches(operand, flag) for operand in options.operands)
        elif equals:
            found = any(matches(given.lower(), value) for given in options.values(flag))
        else:
            found = options.is_on(flag) or (flag not in options.flags and _is_abbreviated(options, flag))
        if found:
            return True
    return False


def _is_abbreviated(options: Options, flag: str) -> bool:
    """A start of the flag that ends inside its last word, so that `--force` is no `--force-reset`."""
    return flag[1] == "-" and any(
        flag.startswith(given) and len(given) > flag.rfind("-") + 1 for given in options.flags
    )
