"""Splits a program's arguments into flags and operands, however the flags are spelt."""

from collections.abc import Sequence
from functools import cache

SWITCHED_OFF = ("false", "none", "no", "0")


@cache
def names(spaced: str) -> frozenset[str]:
    """Tables spell a set as one spaced string, which is short to write and costs nothing until it is used."""
    return frozenset(spaced.split())


def after_leading(pattern: str, args: list[str]) -> list[str] | None:
    """The arguments that follow a pattern's words, if they start with them."""
    steps = pattern.split()
    fits = len(args) >= len(steps) and all(arg in step.split("|") for arg, step in zip(args, steps, strict=False))
    return args[len(steps) :] if fits else None


class Options:
    """`valued` lists the flags that take a value. With `in_order`, the first operand ends the flags."""

    __slots__ = ("after_dashes", "after_flag", "flags", "operands")

    def __init__(self, args: Sequence[str], valued: str = "", in_order: bool = False) -> None:
        self.flags: dict[str, list[str]] = {}
        self.operands: list[str] = []
        self.after_flag: set[int] = set()  # operands that may be the value of a flag that no table lists
        self.after_dashes: list[str] = []
        takes_value = names(valued)
        rest = iter(args)
        for arg in rest:
            if arg == "--":
                self.after_dashes = list(rest)
                self.operands += self.after_dashes
            elif len(arg) < 2 or arg[0] != "-" or arg[1] == "=":
                self.operands.append(arg)
                if in_order:
                    self.operands += rest
            else:
                flag, value = self._read_flag(arg, takes_value)
                if value is None and flag in takes_value:
                    value = next(rest, "")
                elif value is None:
                    self.after_flag.add(len(self.operands))
                self.flags.setdefault(flag, []).append(value or "")

    def _read_flag(self, arg: str, takes_value: frozenset[str]) -> tuple[str, str | None]:
        """Note each letter of `-abc`, and return the flag that may take a value, with the value if it is attached."""
        flag, equals, value = arg.partition("=")
        if arg[1] != "-" and len(flag) > 2 and flag not in takes_value:
            for index, letter in enumerate(flag[1:], 2):
                if "-" + letter in takes_value:
                    return "-" + letter, arg[index:] or None
                self.flags.setdefault("-" + letter, [""])
        return flag, (value or "=" * (len(flag) == 2)) if equals else None  # in `cut -d=`, the sign is the value

    def has(self, flags: str) -> bool:
        return not names(flags).isdisjoint(self.flags)

    def has_abbreviated(self, flags: str) -> bool:
        """Git and the GNU tools accept any unambiguous start of a long flag."""
        given = [flag for flag in self.flags if len(flag) > 2 and flag[1] == "-"]
        return self.has(flags) or any(full.startswith(flag) for flag in given for full in names(flags))

    def is_on(self, flags: str) -> bool:
        """Given, and not taken back by `--flag=false` or `--no-flag`."""
        given = names(flags).intersection(self.flags)
        negated = any("--no" + flag[1:] in self.flags for flag in names(flags))
        return not negated and any(self.flags[flag][-1].lower() not in SWITCHED_OFF for flag in given)

    def values(self, flags: str) -> list[str]:
        wanted = names(flags)
        return [value for flag, values in self.flags.items() if flag in wanted for value in values]
