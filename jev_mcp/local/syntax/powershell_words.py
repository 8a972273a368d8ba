"""Reads PowerShell's arguments and expressions.

A member becomes a command: `[IO.File]::Delete(x)` is `io.file::delete x`, and `$x.Delete()` is `$x | ::delete`. So does
an operator whose result is not plain, such as `::-replace`. A variable's name is in lower case, and one from the
environment in upper case.
"""

import re

from jev_mcp.local.syntax.reader import Reader, literal, piped, stage_of
from jev_mcp.local.syntax.tree import Part, Script, Stage, Substitution, Text, Variable, Word
from jev_mcp.local.syntax.words import COMMA

BLANKS = r"(?:[^\S\n]+|`\s|<#.*?(?:#>|\Z)|#[^\n]*)*+"
LINES = r"(?:\s+|`\s|<#.*?(?:#>|\Z)|#[^\n]*)*+"
BARE = r"""[^\s;|&(){},'"`$]+"""
VARIABLE = r"\$(?:\{([^{}]*)\}|((?:\w+:(?=\w))?\w[\w?]*|[$?^]))"  # ${any name}, $env:PATH, $_
HERE_STRING = r"""@(['"])[^\S\n]*(?=\n)"""
NUMBER = r"(?i)(?:0x[\da-f]+|\d*\.?\d+(?:e\d+)?)(?:[kmgtp]b|[dl])?(?![\w\\:>]|\.[a-z])"
OPENS_VALUE = r"""[$({'"]|@[({'"]"""
PREFIX = r"(?i)-(?:b?not|join|[ci]?split)\b|\+\+|--|[-+!,]"
OPERATOR = r"(?i)-[a-z]+\b|\.\.|\?\?(?!=)|[-+*/%](?![=>])|\?(?!\?)|:"
CONSTANTS = {"true": "true", "false": "false", "null": "", "profile": "~/Documents/PowerShell/profile.ps1"}
OTHER_NAMES = {"psitem": "_", "home": "HOME", "pwd": "PWD"}
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def value_of(parts: list[Part]) -> Stage:
    return stage_of("value", Word("", 0, parts or [Text("", True)]))


def output_of(script: Script) -> list[Part]:
    if len(script) == 1 == len(script[0].stages):
        only = script[0].stages[0]
        if only.keyword == "value" and not only.redirects:
            return only.words[0].parts
    return [Substitution(script, True, as_items=True)]


def items(values: list[list[Part]]) -> list[Part]:
    return output_of([piped(value_of(parts)) for parts in values])


def variable(name: str) -> Part:
    scope, _, name = name.lower().rpartition(":")
    if scope == "env":
        return Variable(name.upper(), True)
    return Text(CONSTANTS[name], True) if name in CONSTANTS else Variable(OTHER_NAMES.get(name, name), True)


class Lexer(Reader):
    broken = False  # PowerShell itself would refuse the text, and run none of it

    attributes: Script

    def script(self, closer: str = "") -> Script:
        raise NotImplementedError

    def statement(self) -> Script:
        raise NotImplementedError

    def argument(self, expands_globs: bool = False) -> Word | None:
        """The items of a list such as `a, b` stay one word."""
        start, parts = self.at, []
        if parameter := self.take(r"-\w+:[^\S\n]*"):
            parts, self.doubtful = [Text(parameter[0].rstrip(), True)], True
        listed: list[Part] = [*parts, *self.token(expands_globs)]
        while self.take(BLANKS + "," + LINES):
            item = self.token(expands_globs)
            self.doubtful |= not (listed and item)
            listed += [Text(COMMA, True), *item]
        return self.word_from(start, listed) if self.at > start else None

    def token(self, expands_globs: bool) -> list[Part]:
        start, parts = self.at, []
        if splat := self.take(r"@(\w+)"):
            parts = [variable(splat[1])]
        elif self.sees(OPENS_VALUE):
            parts = self.primary()
            parts = parts if self.sees(r"\.\s") else self.members(parts, start)
            # A backslash escapes no quote, so `"a \"b` is two words.
            if self.text[start] in "({" or self.since(start).endswith('\\"'):
                return parts
        pieces = int(bool(parts))
        while True:
            if bare := self.take(BARE):
                runs = re.findall(r"[*?\[\]]+|[^*?\[\]]+", bare[0])
                parts += (Text(run, not (expands_globs and run[0] in "*?[]")) for run in runs)
                # Programs get `-a.b` as two words.
                self.doubtful |= bool(re.search(r"[<>]|^@|^-(?!-).*[.:]", bare[0]))
            elif escaped := self.take(r"`([^\n])"):
                parts.append(Text(ESCAPES.get(escaped[1], escaped[1]), True))
                self.doubtful = True
            elif self.sees(r"""[$'"]"""):
                was_broken, is_code = self.broken, self.sees(r"\$\(")
                parts += self.primary()
                self.broken = was_broken if is_code else self.broken  # inside a word, it is parsed only when it runs
            else:
                self.doubtful |= pieces > 1 and not re.fullmatch(r"""--[\w-]+=(['"])[^'"]*\1""", self.since(start))
                return parts
            pieces += 1

    def since(self, start: int) -> str:
        return self.text[start : self.at]

    def primary(self) -> list[Part]:
        if opener := self.take(HERE_STRING + r"""|['"]"""):
            return self.string(opener[0][0] == "@", opener[1] or opener[0])
        if name := self.take(VARIABLE):
            self.doubtful |= name[0].lower() != "$null"
            return [variable(name[1] or name[2] or "")]
        self.doubtful = True
        if self.take(r"[$@]?\("):
            return output_of(self.script(")"))
        if self.take(r"@\{"):
            return self.table()
        if self.take(r"\{"):
            return output_of([piped(stage_of("block", body=self.script("}")))])
        other = self.take(NUMBER) or self.take(r"[$@]")
        return [Text(other[0], True)] if other else []

    def string(self, is_here: bool, quote: str) -> list[Part]:
        start, closer = self.at, f"\n{quote}@" if is_here else f"{quote}(?!{quote})"
        parts: list[Part] = []
        while not self.take(closer):
            if quote == '"' and self.sees(r"\$\(|" + VARIABLE):
                parts += self.primary()
            elif quote == '"' and (escaped := self.take("`(.)")):
                parts.append(Text(ESCAPES.get(escaped[1], escaped[1]), True))
                self.doubtful = True
            elif not is_here and self.take(quote * 2):
                parts.append(Text(quote, True))
            elif run := self.take(r""".[^\n'"`$]*"""):
                parts.append(Text(run[0].removeprefix("\n") if is_here and run.start() == start else run[0], True))
            else:
                self.broken = True
                break
        # A quoted `-Name` is no parameter. Windows PowerShell hands a program the others with their quoting undone.
        inside = self.text[start : self.at - 1]
        self.doubtful |= is_here or inside[:1] in "-" or '"' in inside or (" " in inside and inside.endswith("\\"))
        return parts or [Text("", True)]

    def table(self) -> list[Part]:
        """`@{Path = 'a'}` holds `-Path:a`, which is what it gives a command when it is splatted."""
        self.descend()
        entries: list[list[Part]] = []
        while self.take(rf"(?:{LINES};)*+{LINES}") and self.at < len(self.text) and not self.take(r"\}"):
            key = self.take(r"\w[\w.-]*")
            name = [Text(key[0], True)] if key else self.unary()
            self.take(BLANKS + "=?" + LINES)
            entries.append([Text("-", True), *name, Text(":", True), *output_of(self.statement())])
        self.depth -= 1
        return items(entries)

    def expression(self, with_commas: bool = True) -> list[Part]:
        values, others = [[*self.unary()]], []
        while self.take(BLANKS) and (operator := self.take(OPERATOR + "|," * with_commas)):
            self.take(LINES)
            if operator[0] == "+" and not self.sees(r"@\("):
                values[-1] += self.unary()
            else:
                others += [operator[0].lower()] * (operator[0] not in ",+")
                values.append([*self.unary()])
        if not others:
            return items(values)
        return output_of([piped(value_of(items(values)), stage_of("", literal("::" + others[-1].replace("/", "%"))))])

    def unary(self) -> list[Part]:
        start, types = self.at, []
        while self.take(BLANKS) and (self.take(PREFIX) or self.sees(r"\[")):
            if self.sees(r"\["):
                start = self.at
                types.append(self.type_name())
                if self.sees("::"):
                    return self.members([], start, types[-1])
        parts = self.members(self.primary(), start)
        return output_of([piped(value_of(parts), stage_of("", literal("::void")))]) if "void" in types else parts

    def type_name(self) -> str:
        """`[System.IO.File]` is `io.file`. An attribute's arguments may hold a block, which is kept."""
        start, level = self.at, 0
        while piece := self.take(r"[\[\](]|[\w\s.,`+#]+"):
            level += {"[": 1, "]": -1}.get(piece[0], 0)
            if piece[0] == "(":
                self.attributes += self.script(")")
            if not level:
                break
        self.broken |= level > 0 and not self.since(start).strip("[ ")  # as in sh's `[ -f x ]`
        return self.since(start).strip("[] ").lower().removeprefix("system.")

    def members(self, parts: list[Part], start: int, owner: str = "") -> list[Part]:
        stages = [value_of(parts)]
        while True:
            if member := self.take(r"""(?:\??\.|::)(?:\s*([a-zA-Z_]\w*)|'(\w+)'|"(\w+)"|\$\w+)"""):
                name = literal(f"{owner}::{member[1] or member[2] or member[3]}".lower())
                name.raw = self.since(start) if len(stages) == 1 else member[0]
                stages.append(stage_of("", name, *self.method_arguments(name)))
            elif self.take(r"\["):
                self.descend()
                stages.append(stage_of("", literal("::item"), self.word_from(self.at, self.expression())))
                self.take(r"\s*\]")
                self.depth -= 1
            elif not self.take(r"(?:\+\+|--)(?![\w-])"):
                return output_of([piped(*stages)])
            owner, self.doubtful = "", True

    def method_arguments(self, name: Word) -> list[Word]:
        if self.sees(r"\{"):  # `.Where{ ... }`
            return [self.word_from(self.at, self.primary())]
        if not self.take(r"\("):
            return []
        self.descend()
        name.raw += "("
        words: list[Word] = []
        while self.take(LINES) and not self.sees(r"\)"):
            word = self.word_from(self.at, self.expression(with_commas=False))
            words.append(word)
            if not self.take(LINES + ","):
                self.take(LINES)
                break
            word.raw += ","
        self.take(r"\)")
        (words[-1] if words else name).raw += ")"
        self.depth -= 1
        return words
