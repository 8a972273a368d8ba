"""Turns words into arguments, as far as the text itself says what they hold."""

import re
from collections.abc import Callable
from itertools import product
from math import prod

from jev_mcp.local.credential_names import holds_credential
from jev_mcp.local.shell import Shell
from jev_mcp.local.streams import NO_MARKS, Stream, mark, merged
from jev_mcp.local.syntax.tree import Part, Script, Substitution, Text, Variable, Word
from jev_mcp.local.syntax.words import UNKNOWN

SPLIT = "\ue001"  # where an unquoted value falls into separate arguments
MOST_COMBINATIONS = 64  # past this, a word's variables take their values side by side, and not in every combination
BRACES = r"\{([^{},]*+(?:,[^{},]*+)++|\w++\.\.\w++)\}"  # {a,b} and {1..9}
PRESET = {"HOME": "~", "USERPROFILE": "~", "TMPDIR": "/tmp", "TMP": "/tmp", "TEMP": "/tmp", "RUNNER_TEMP": "/tmp"}
PRESET |= {"IFS": " ", "USER": "user", "XDG_CONFIG_HOME": "~/.config", "XDG_STATE_HOME": "~/.local/state"}
PRESET |= {"XDG_CACHE_HOME": "~/.cache", "$": "1000", "?": "0", "#": "0", "RANDOM": "1000"}
PRESET |= {"HOMEPATH": "~", "HOMEDRIVE": "", "USERNAME": "user", "SYSTEMDRIVE": "C:", "PROGRAMDATA": "C:/ProgramData"}
PRESET |= {"APPDATA": "~/AppData/Roaming", "LOCALAPPDATA": "~/AppData/Local", "PROGRAMFILES": "C:/Program Files"}
PRESET |= {"SYSTEMROOT": "C:/Windows", "WINDIR": "C:/Windows", "ONEDRIVE": "~/OneDrive", "COMSPEC": "cmd"}


class Expansion:
    """The expansion of one word. `run` follows a substitution and returns its output."""

    __slots__ = ("marks", "run", "shell", "spend")

    def __init__(self, shell: Shell, run: Callable[[Script], Stream]) -> None:
        self.shell = shell
        self.run = run
        self.spend = shell.budget.spend
        self.marks = NO_MARKS

    def arguments(self, word: Word) -> list[str]:
        if not word.parts:
            return [word.raw]
        values = self.values(word.parts)
        if any(isinstance(part, Text) and not part.quoted and "{" in part.text for part in word.parts):
            values = [choice for value in values for choice in self.braces(value)]
        keeps_empty = any(part.quoted for part in word.parts)
        return [field for value in values for field in value.split(SPLIT) if field or keeps_empty]

    def texts(self, word: Word) -> list[str]:
        """What the word may be where it is not split: in an assignment, a redirect or a heredoc."""
        return [value.replace(SPLIT, " ") for value in self.values(word.parts)] if word.parts else [word.raw]

    def values(self, parts: list[Part]) -> list[str]:
        pieces = [[part.text] if isinstance(part, Text) else self.computed(part) for part in parts]
        counts = [len(choices) for choices in pieces if len(choices) > 1]
        size = sum(max(map(len, choices), default=0) + 1 for choices in pieces)
        if len(counts) < 2 or (len(counts) < 8 and prod(counts) <= MOST_COMBINATIONS):
            self.spend(size * prod(counts))
            return list(map("".join, product(*pieces)))
        self.spend(size * max(counts))
        rows = ((choices[row % len(choices)] for choices in pieces) for row in range(max(counts)))
        return [*map("".join, rows), UNKNOWN + "{...}"]

    def computed(self, part: Variable | Substitution) -> list[str]:
        if isinstance(part, Variable):
            values = self.variable(part)
        else:
            output = self.run(part.script)
            self.marks |= output.marks
            if part.as_file:
                name = f"/dev/fd/{len(self.shell.files) + 10}"
                self.shell.write(name, output)
                return [name]
            text = UNKNOWN + "(...)" if output.text is None else output.text.rstrip("\n")
            values = text.split("\n") if part.as_items else [text]
        self.spend(8 * len(self.marks))
        if part.quoted and not (isinstance(part, Variable) and part.name == "@"):
            return values
        return [SPLIT.join(re.split(r"[ \t\n]+", value)) for value in values]

    def variable(self, variable: Variable) -> list[str]:
        name, operator = variable.name, variable.operator
        operand = [value.replace(SPLIT, " ") for value in self.values(variable.operand)] if operator else []
        unknown = f"{UNKNOWN}{{{name}}}"
        if streams := self.shell.variables.get(name):
            self.spend(sum(8 + len(stream.marks) for stream in streams))
            self.marks |= merged(stream.marks for stream in streams)
            values = list(dict.fromkeys(unknown if stream.text is None else stream.text for stream in streams))
        else:
            values = [(self.shell.cwd or ".") if name == "PWD" else PRESET.get(name, unknown)]
            if operator not in ("+", ":+") and name[:1] != "#" and holds_credential(name):
                self.marks |= mark("secret-variable", "$" + name)
        if operator in ("-", ":-", "=", ":="):
            return values if all(values) and unknown not in values else [*filter(None, values), *operand]
        if operator in ("%", "%%") and operand == ["/"]:
            return [value.removesuffix("/") for value in values]
        return values if operator in ("", "?", ":?") else [unknown]

    def braces(self, value: str) -> list[str]:
        done: list[str] = []
        pending = [value]
        while pending:
            value = pending.pop()
            if group := re.search(BRACES, value):
                choices = group[1].split(",") if "," in group[1] else _sequence(*group[1].split(".."))
                self.spend((len(value) - len(group[0]) + 16) * len(choices))
                pending += (value[: group.start()] + choice + value[group.end() :] for choice in reversed(choices))
            else:
                done.append(value)
        return done


def _sequence(first: str, last: str) -> list[str]:
    """A glob stands for one that is long, or not of plain numbers."""
    if not (first + last).isdecimal():
        return ["?"]
    is_short = len(first + last) < 5 and first[0] != "0"
    return (
        [str(number) for number in range(int(first), int(last) + 1)]
        if is_short and int(first) <= int(last)
        else ["[0-9]*"]
    )
