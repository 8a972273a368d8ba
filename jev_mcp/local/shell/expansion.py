"""Turns words into arguments, as far as the text itself says what they hold."""

import re
from collections.abc import Callable

from jev_mcp.local.paths import UNKNOWN, is_glob
from jev_mcp.local.shell.options import names
from jev_mcp.local.shell.state import NO_MARKS, Shell, Stream, mark
from jev_mcp.local.shell.syntax import Part, Script, Substitution, Text, Variable, Word

SPLIT = "\ue001"  # where an unquoted value falls into separate arguments
MAX_CHOICES = 64
PRESET = {"HOME": "~", "USERPROFILE": "~", "TMPDIR": "/tmp", "TMP": "/tmp", "TEMP": "/tmp", "RUNNER_TEMP": "/tmp"}
PRESET |= {"IFS": " ", "USER": "user", "XDG_CONFIG_HOME": "~/.config", "XDG_STATE_HOME": "~/.local/state"}
PRESET |= {"XDG_CACHE_HOME": "~/.cache", "$": "1000", "?": "0", "#": "0", "RANDOM": "1000"}
SECRET_NAMES = (
    "KEY TOKEN SECRET PASS CREDENTIAL AUTH_ _PAT_ _PWD DSN DATABASE_UR DB_UR REDIS_UR POSTGRES_UR MONGO WEBHOOK COOKIE "
    "CONNECTION_STRING JWT"
)


def is_secret_name(name: str) -> bool:
    return any(part in name.upper() + "_" for part in names(SECRET_NAMES))


class Expansion:
    """The expansion of one command's words. `run` judges a substitution and returns its output."""

    __slots__ = ("loose", "marks", "run", "shell", "spend")

    def __init__(self, shell: Shell, run: Callable[[Script], Stream]) -> None:
        self.shell = shell
        self.run = run
        self.spend = shell.budget.spend
        self.marks = NO_MARKS
        self.loose = False

    def arguments(self, word: Word) -> list[str]:
        if not word.parts:
            return [word.raw]
        bare = "".join(part.text for part in word.parts if isinstance(part, Text) and not part.quoted)
        values = self.values(word.parts)
        # A glob can find a file whose name is a flag.
        self.loose |= is_glob(bare) and any(value.startswith(("*", "?", "[", "-")) for value in values)
        if "{" in bare:
            braced = [choice for value in values for choice in self.braces(value)]
            self.loose |= braced != values
            values = braced
        keeps_empty = any(part.quoted for part in word.parts)
        return [field for value in values for field in value.split(SPLIT) if field or keeps_empty]

    def texts(self, word: Word) -> list[str]:
        """What the word may be where it is not split: in an assignment, a redirect or a heredoc."""
        return [value.replace(SPLIT, " ") for value in self.values(word.parts)] if word.parts else [word.raw]

    def values(self, parts: list[Part]) -> list[str]:
        choices: list[list[str]] = [[]]
        for part in parts:
            options = [part.text] if isinstance(part, Text) else self.computed(part)
            if len(options) == 1:
                for choice in choices:
                    choice.append(options[0])
            else:
                self.loose = True
                room = max(1, MAX_CHOICES // len(options))
                if len(choices) > room:
                    choices[room - 1 :] = [[UNKNOWN + "{...}"]]
                self.spend(len(options) * sum(map(len, choices)))
                choices = [[*choice, option] for choice in choices for option in options]
        self.spend(sum(len(piece) for choice in choices for piece in choice))
        return ["".join(choice) for choice in choices]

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
            self.loose |= not output.exact
            values = [UNKNOWN + "(...)" if output.text is None else output.text.rstrip("\n")]
        self.spend(8 * len(self.marks))
        if part.quoted and not (isinstance(part, Variable) and part.name == "@"):
            return values
        self.loose |= any(is_glob(value) or " " in value for value in values)  # zsh does not split
        return [SPLIT.join(re.split(r"[ \t\n]+", value)) for value in values]

    def variable(self, variable: Variable) -> list[str]:
        name, operator = variable.name, variable.operator
        operand = [value.replace(SPLIT, " ") for value in self.values(variable.operand)] if operator else []
        unknown = f"{UNKNOWN}{{{name}}}"
        if name in self.shell.variables:
            streams = self.shell.variables[name]
            self.spend(sum(8 + len(stream.marks) for stream in streams))
            self.loose |= not all(stream.exact for stream in streams)
            self.marks = self.marks.union(*(stream.marks for stream in streams))
            values = [unknown if stream.text is None else stream.text for stream in streams]
        else:
            values = [(self.shell.cwd or ".") if name == "PWD" else PRESET.get(name, unknown)]
            if is_secret_name(name) and operator not in ("+", ":+") and name[0] != "#":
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
            group = re.search(r"\{([^{},]*+(?:,[^{},]*+)++|\w++\.\.\w++)\}", value)
            if group and len(done) < MAX_CHOICES:
                choices = group[1].split(",") if "," in group[1] else ["?"]
                self.spend(len(value) * len(choices))
                pending += (value[: group.start()] + choice + value[group.end() :] for choice in reversed(choices))
            else:
                inside = value.partition("{")[2].rpartition("}")[0]
                done.append(value + UNKNOWN if "," in inside or ".." in inside else value)
        return done
