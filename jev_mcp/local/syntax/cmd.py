"""A forgiving parser for cmd and its batch files, which gives the same tree as sh's. Variables are in upper case."""

import re

from jev_mcp.local.syntax.reader import Reader, assignment, literal, piped, stage_of
from jev_mcp.local.syntax.tree import Part, Redirect, Script, Stage, Substitution, Text, Variable, Word

BLANKS = r"(?:[ \t]|\^\n)*+"
# %~dp0 and %1; %NAME% and !NAME!, perhaps with an edit after a colon; the %%f or %%~nf of a loop
VARIABLE = r"%(~[a-z]*)?([\d*])|%([\w()]+)(:[^%\n]*)?%|!(\w+)(:[^!\n]*)?!|%%?(~[a-z]*?)?([a-zA-Z])(?![a-zA-Z])"
COMPARISON = r"(?i)[ \t]*(?:==|(?:equ|neq|lss|leq|gtr|geq)\b)[ \t]*"
RETURN = r"(?i)@?(?:exit[ \t]+/b|goto[ \t]*:eof)"
PLAIN = r'(?:[\w \t./\\:|&*=-]|"[\w ./\\:*-]+")*'


def parse_cmd(text: str, depth: int) -> tuple[Script, bool]:
    parser = Parser(text.replace("\r", "").replace("\0", ""), depth)
    script = parser.script()
    return parser.subroutines + script, parser.doubtful or not re.fullmatch(PLAIN, text, re.ASCII) or '\\"' in text


class Parser(Reader):
    def __init__(self, text: str, depth: int) -> None:
        super().__init__(text, depth)
        self.called = set(re.findall(r"call[ \t]+(:\w+)", self.text.lower()))
        self.subroutines: Script = []
        self.open_blocks = 0

    def script(self) -> Script:
        """Up to the bracket that closes its block. A subroutine is a function, from its label to its return."""
        script: Script = []
        lines, falls_through = script, True
        while self.take(r"[\s&|]*") and self.at < len(self.text) and not (self.take(r"\)") and self.open_blocks):
            if label := self.take(r"(:\w*)[^\n]*"):
                self.doubtful = True
                if label[1].lower() in self.called:
                    name, body = literal(label[1].lower()), stage_of("{")
                    self.subroutines.append(piped(stage_of("function", name, body=[piped(body)])))
                    lines += [piped(stage_of("", name))] * falls_through
                    lines = body.body
                falls_through = True
            elif not self.take(r"(?i)@?rem\b[^\n]*"):
                falls_through = not self.sees(RETURN + r"|@?goto\b|@?exit\b")
                returns = self.sees(RETURN)
                lines += self.line()
                lines = script if returns else lines
        return script

    def line(self) -> Script:
        self.descend()
        script: Script = []
        joint = ""
        while True:
            if joint != "|":
                script.append(piped(joint=joint if joint != "&" else ""))
            script[-1].stages.append(self.stage())
            if not (operator := self.take(rf"{BLANKS}(&&?|\|\|?)")):
                self.depth -= 1
                return script
            joint = operator[1]

    def stage(self) -> Stage:
        self.take(r"(?:[ \t@,;]|\^\n)*")
        if self.take(r"\("):
            self.open_blocks += 1
            stage = stage_of("{", body=self.script())
            self.open_blocks -= 1
            while self.take(BLANKS) and self.redirect(stage):
                pass
            return stage
        if self.take(r"(?i)if[ \t]+(?:/i[ \t]+)?(?:not[ \t]+)?"):
            return self.condition()
        if head := self.take(r'(?i)for[ \t]+((?:(?:"[^"\n]*"|[^\s"&|]++)[ \t]+){0,4}?)%%?(\w)[ \t]+in[ \t]*\('):
            return self.loop(head[1].lower(), head[2])
        if name := self.take(r'(?i)set[ \t]+(/[ap][ \t]+)?("?)([a-z_]\w*)='):
            value = self.parts(r'"\n' if name[2] else r"\n&|" + ")" * bool(self.open_blocks), quoted=True)
            self.take('"?')
            return assignment(name[3].upper(), [Variable("", True)] if name[1] else value)
        return self.command()

    def condition(self) -> Stage:
        if not self.take(r"(?i)(?:exist|defined|errorlevel)[ \t]+"):
            self.word("=")
            self.take(COMPARISON)
        self.word()
        body = self.line()
        return stage_of("if", body=body + self.line() if self.take(r"(?i)[ \t]*else\b") else body)

    def loop(self, options: str, name: str) -> Stage:
        values: list[Word] = []
        if "/f" in options and (command := self.take(r"[ \t]*(['`])([^\n]*?)(?:\1[ \t]*(?=\))|(?=\n)|\Z)")):
            inner = Parser(re.sub(r"\^(.)", r"\1", command[2]), self.depth)
            values.append(Word(command[0], self.at, [Substitution(inner.script(), True, as_items=True)]))
        while self.take(r"[\s,;]*") and (word := self.word("),;")):
            values.append(word)
        if "/r" in options:  # in every folder below a root
            root = Parser(options.partition("/r")[2].replace("/d", "").strip() or ".", self.depth).word()
            values = [Word(each.raw, 0, [*(root or each).parts, Text("/**/", True), *each.parts]) for each in values]
        elif "/f" in options and not command:  # the lines of a file
            values = []
        self.take(r"(?i)\)?\s*(?:do\b)?")
        return stage_of("for", literal("%" + name), literal("in"), *values, body=self.line())

    def command(self) -> Stage:
        stage = Stage()
        if self.take(r"(?i)rem[ \t][^\n]*") or self.take(r"(?i)call[ \t]+(?=:)"):
            self.doubtful = True
        # A switch may follow its command directly, as in `rd/s/q`.
        if name := self.take(r"(?i):\w+|(?:del|erase|rd|rmdir|copy|move|dir|cmd)(?=/)"):
            stage.words.append(literal(name[0].lower(), name[0]))
        while self.take(BLANKS):
            if not self.redirect(stage):
                if not (word := self.word()):
                    break
                stage.words.append(word)
        return stage

    def redirect(self, stage: Stage) -> bool:
        if (match := self.take(rf"(\d?)(>&|>>?|<){BLANKS}")) and (target := self.word()):
            is_nowhere = target.raw.lower() == "nul"
            stage.redirects.append(Redirect(match[1], match[2], literal("/dev/null") if is_nowhere else target))
        return bool(match)

    def word(self, enders: str = "") -> Word | None:
        start, parts = self.at, []
        while self.at < len(self.text):
            parts += self.parts(r' \t\n&|<>"' + enders + ")" * bool(self.open_blocks), quoted=False)
            if not self.take('"'):
                break
            parts += self.parts(r'"\n', quoted=True) or [Text("", True)]
            self.take('"?')
        return self.word_from(start, parts) if self.at > start else None

    def parts(self, enders: str, quoted: bool) -> list[Part]:
        parts: list[Part] = []
        while True:
            if found := self.take(VARIABLE):
                parts.append(_variable(found, quoted))
            elif run := (not quoted and self.take(r"\^\n?(.?)")) or self.take(rf"([^{enders}][^{enders}%!^]*)"):
                parts.append(Text(run[1], True))
            else:
                return parts


def _variable(found: re.Match[str], quoted: bool) -> Variable:
    """One whose value is cut or edited is not known."""
    modifier = found[1] or found[4] or found[6] or found[7] or "~"
    if found[0] == "%~dp0":
        return Variable("SCRIPT_FOLDER", True)
    name = found[2] or (found[3] or found[5] or "").upper() or "%" + found[8]
    return Variable("PWD" if name == "CD" else name, quoted or name[0] == "%", "" if modifier in "~f" else "other")
