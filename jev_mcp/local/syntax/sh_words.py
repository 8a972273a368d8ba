"""Reads words: quotes, escapes, variables and substitutions."""

import re

from jev_mcp.local.syntax.reader import Reader, piped, silenced
from jev_mcp.local.syntax.tree import Part, Script, Substitution, Text, TooComplex, Variable, Word

WORD_ENDS = " \t\n;&|<>()"
BARE = re.compile(r"""[^ \t\n;&|<>()'"`$\\]+""")
QUOTED = re.compile(r"""[^"'`$\\}]+""")
# The rarer patterns stay text, so that they are compiled only when met.
NAME = r"[A-Za-z_]\w*|[0-9@*#?$!-]"
BRACED = r"([#!]?(?:\w+|[@*#?$!-]))?(\[[@*]\])?(:?[-=+?]|##?|%%?|//?)?"
ARITHMETIC = r"\(\((?:[^()`'\"\\;]|;(?=[^\n]{0,80}\)\))|\([^()`$]*\)){0,400}\)\)"
ESCAPE = r"\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U000[0-9a-fA-F]{5}|0?[0-7]{1,3}|.)"
# zsh's glob qualifiers, as in `*(.)`. Those that run code are `e:code:`, with any delimiter, and `+command`.
QUALIFIERS = r"""\(((?:[^()'"\n]|'[^'\n]{0,999}+'|"[^"\n]{0,999}+"|\([^()\n]*+\))++)\)"""
QUALIFIER_CODE = r"e(?:\{(.*)\}|\[(.*)\]|\((.*)\)|<(.*)>|([^\w\s])(.*?)\5)|\+([a-zA-Z_]\w*)"
OPENS_CODE = r"""\([^()\s'"]{0,40}?(?:e[^\w\s]|\+\w)"""
LONGEST_QUALIFIERS = 2000
CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}


def unescape(text: str) -> str:
    """Decode backslash escapes, as `$'...'` and `printf` do."""

    def decode(match: re.Match[str]) -> str:
        code = match[1]
        if code[0] in "01234567":
            return chr(int(code, 8)).replace("\0", "\n")
        return chr(int(code[1:], 16)) if len(code) > 1 else CONTROLS.get(code, match[0])

    return re.sub(ESCAPE, decode, text) if "\\" in text else text


class Lexer(Reader):
    open_quote = -1  # where a quote that never closes begins
    line_start = 0  # of the outermost command that is being read

    def script(self, closer: str = "") -> Script:
        raise NotImplementedError

    def lenient(self, text: str) -> "Lexer":
        """A parser for code that the shell reads only when it runs it."""
        raise NotImplementedError

    def error(self) -> None:
        """Bash would refuse this line."""
        self.doubtful = True

    def word(self) -> Word | None:
        text, start = self.text, self.at
        parts: list[Part] = []
        while self.at < len(text):
            if bare := BARE.match(text, self.at):
                self.at = bare.end()
                if not parts and text[self.at : self.at + 1] in " \n;|&)":
                    return Word(bare[0], start, [Text(bare[0], False)] if "{" in bare[0] else [])
                parts.append(Text(bare[0], False))
            elif text.startswith(("<(", ">("), self.at):
                self.at += 2
                parts.append(Substitution(self.script(")"), True, as_file=True))
            elif self.at == start + 1 and text.startswith("=(", start):  # zsh's, through a temporary file
                self.at += 1
                parts, self.doubtful = [Substitution(self.script(")"), True, as_file=True)], True
            elif text[self.at] == "(" and parts and text[self.at - 1] == "=":
                parts += self.array()
            elif text[self.at] == "(" and parts and (qualified := self.qualifiers(start)):
                parts += qualified
            elif text[self.at] in WORD_ENDS:
                break
            else:
                parts += self.special(quoted=False)
        return Word(text[start : self.at], start, parts or [Text("", False)]) if self.at > start else None

    def qualifiers(self, start: int) -> list[Part]:
        """They only narrow a glob, so it stands as it is, with the code that they run."""
        is_a_glob = "*" in self.text[start : self.at]
        match = (is_a_glob or self.sees(OPENS_CODE)) and self.sees(QUALIFIERS, steps=LONGEST_QUALIFIERS)
        if not match:
            return []
        if len(match[0]) > LONGEST_QUALIFIERS:
            raise TooComplex
        unquoted = re.sub(r"""'([^']*)'|"([^"]*)"|\\(.)""", r"\1\2\3", match[1])
        codes = [found[found.lastindex or 0] for found in re.finditer(QUALIFIER_CODE, unquoted)]
        if not (codes or is_a_glob):
            return []
        self.error()
        self.at = match.end()
        script = self.lenient("\n".join([*codes, ": " + match[1]])).script()
        return [Substitution([piped(silenced(script))], True)]

    def array(self) -> list[Part]:
        """`name=(a b)`, read as the value `a b`."""
        self.descend()
        self.doubtful = True
        self.at += 1
        parts: list[Part] = []
        while self.take(r"(?:\s|#[^\n]*)*") and (word := self.word()):
            parts += [*(word.parts or [Text(word.raw, False)]), Text(" ", True)]
        self.take(r"\)")
        self.depth -= 1
        return parts[:-1]

    def special(self, quoted: bool) -> list[Part]:
        """Whatever the quote, backslash, backtick or dollar sign at the cursor opens."""
        text, start = self.text, self.at
        char, following = text[start], text[start + 1 : start + 2]
        self.at += 1
        if char == "\\":
            if quoted and following not in '$`"\\\n':
                return [Text(char, True)]
            self.at += len(following)
            return [] if following == "\n" else [Text(following, True)]
        if char == "$":
            return self.dollar(following, quoted)
        if char == "`":
            return [self.backticks(quoted)]
        if quoted or char == "}":
            return [Text(char, quoted)]
        if char == '"':
            return self.until('"', quoted=True) or [Text("", True)]
        end = text.find("'", self.at)
        if end < 0:
            end = self.unclosed(start)
        self.at = min(end + 1, len(text))
        return [Text(text[start + 1 : end], True)]

    def unclosed(self, start: int) -> int:
        self.error()
        self.open_quote = start
        return len(self.text)

    def until(self, closer: str, quoted: bool) -> list[Part]:
        """The inside of double quotes or of `${...}`; with no closer, of a heredoc."""
        text, start = self.text, self.at - 1
        parts: list[Part] = []
        while self.at < len(text):
            if run := QUOTED.match(text, self.at):
                self.at = run.end()
                parts.append(Text(run[0], quoted))
            elif text[self.at] == closer:
                self.at += 1
                return parts
            else:
                parts += self.special(quoted)
        if closer:
            self.unclosed(start)
        return parts

    def dollar(self, following: str, quoted: bool) -> list[Part]:
        if following == "(":
            if self.arithmetic():
                return [Variable("((...))", quoted)]
            self.at += 1
            return [Substitution(self.script(")"), quoted)]
        if following == "{":
            self.at += 1
            return [self.braced(quoted)]
        if following == "'" and not quoted and (string := self.take(r"'((?:[^'\\]|\\.)*+)'")):
            return [Text(unescape(string[1]).partition("\0")[0], True)]
        if following == '"' and not quoted:
            return []
        if name := self.take(NAME):
            return [Variable(name[0], quoted)]
        self.doubtful |= following in ("[", "~", "=", "^", "+", "\\")  # old arithmetic, zsh's forms, a split name
        return [Text("$", True)]

    def arithmetic(self) -> bool:
        match = self.take(ARITHMETIC) if self.text.startswith("((", self.at) else None
        if match and "$(" in match[0]:  # read it as nested subshells, which finds the command inside
            self.at, self.doubtful = match.start(), True
            return False
        # The shell evaluates a variable's value as arithmetic too, and that can run a command.
        self.doubtful |= bool(match and match[0].strip("0123456789+-*/%() "))
        return bool(match)

    def braced(self, quoted: bool) -> Variable:
        self.descend()
        head = self.take(BRACED)
        name, every_item, operator = head.groups("") if head else ("", "", "")
        start = self.at
        operand = self.until("}", quoted=False)
        if operand and not operator:
            operator = "other"
        unmodelled = operator in ("other", "=", ":=") or not name or name[0] == "!"
        # Shells differ on single quotes within a double-quoted expansion.
        self.doubtful |= unmodelled or (quoted and self.text.find("'", start, self.at) >= 0)
        self.depth -= 1
        return Variable(name, quoted and not every_item, operator, operand)

    def backticks(self, quoted: bool) -> Substitution:
        match = self.take(r"((?:[^`\\]|\\.)*+)(`?)")
        inside, closer = match.groups() if match else ("", "")
        inner = self.lenient(re.sub(r"\\([$`\\])", r"\1", inside))
        script = inner.script()
        self.doubtful |= inner.doubtful or not closer or "\\" in inside
        return Substitution(script, quoted)
