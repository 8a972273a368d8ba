"""Splits a program's arguments into flags and operands, however the flags are spelt."""

from collections.abc import Container, Sequence

from jev_mcp.local.syntax.words import names

SWITCHED_OFF = ("false", "none", "no", "0")
NUMBER = "-#"  # the flag that `head -20` is given


class Options:
    """`values` are the flags that take one. `whole` are others, such as `-print`, that are no row of letters."""

    __slots__ = ("after_dashes", "after_flag", "flags", "follows", "operands", "scripts")

    def __init__(
        self, args: Sequence[str], values: str = "", whole: Container[str] = (), in_order: bool = False
    ) -> None:
        self.flags: dict[str, list[str]] = {}
        self.operands: list[str] = []
        self.scripts: list[str] = []
        self.after_dashes: list[str] = []
        # What comes after a flag that is not known to take a value may yet be that value.
        self.after_flag: set[int] = set()  # such operands, by their place
        self.follows: dict[str, str] = {}  # such flags, each with the one before it
        takes_value, open_flag, rest = names(values), "", iter(args)
        for arg in rest:
            if arg == "--":
                self.after_dashes = list(rest)
                self.operands += self.after_dashes
            elif len(arg) < 2 or arg[0] != "-" or arg[1] == "=":
                self.operands += [arg, *rest] if in_order else [arg]
                open_flag = ""
            else:
                flag, value = self._read_flag(arg, takes_value, whole)
                self.follows[flag], open_flag = open_flag, ""
                if value is None and flag in takes_value:
                    value = next(rest, "")
                elif value is None:
                    self.after_flag.add(len(self.operands))
                    open_flag = flag
                self.flags.setdefault(flag, []).append(value or "")

    def _read_flag(self, arg: str, takes_value: frozenset[str], whole: Container[str]) -> tuple[str, str | None]:
        """Note each letter of `-abc`, and return the flag that may take a value, with the value if it is attached."""
        word, equals, value = arg.partition("=")
        if word[1] == "-" or (len(word) > 2 and (word in takes_value or word in whole)):
            return word, value if equals else None
        flags = [NUMBER if letter.isdigit() and "-" + letter not in whole else "-" + letter for letter in word[1:]]
        for index, flag in enumerate(flags[:-1] if flags[-1] not in takes_value else flags):
            if flag in takes_value:
                attached = arg[index + 2 :]  # in `cut -d=`, the sign is the value
                return flag, attached.removeprefix("=") or attached or None
            self.flags.setdefault(flag, [""])
        return flags[-1], value if equals else None

    def has(self, flags: str) -> bool:
        return not names(flags).isdisjoint(self.flags)

    def has_abbreviated(self, flags: str) -> bool:
        """Git and the GNU tools accept any unambiguous start of a long flag."""
        given = [flag for flag in self.flags if len(flag) > 2 and flag[1] == "-"]
        return self.has(flags) or any(full.startswith(flag) for flag in given for full in names(flags))

    def is_on(self, flags: str) -> bool:
        """Given, and not taken back by `--flag=false` or `--no-flag`."""
        given = names(flags).intersection(self.flags)
        if not given or any("--no" + flag[1:] in self.flags for flag in names(flags)):
            return False
        return any(self.flags[flag][-1].lower() not in SWITCHED_OFF for flag in given)

    def values(self, flags: str) -> list[str]:
        wanted = names(flags)
        return [value for flag, values in self.flags.items() if flag in wanted for value in values]

    def last(self, flags: str) -> str:
        return "".join(self.values(flags)[-1:])
