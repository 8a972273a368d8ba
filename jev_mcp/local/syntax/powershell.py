"""A forgiving parser for PowerShell, which gives the same tree as sh's. Only literal commands are free of doubt."""

import re

from jev_mcp.local.syntax.powershell_words import BLANKS, LINES, NUMBER, VARIABLE, Lexer, items, output_of, value_of
from jev_mcp.local.syntax.reader import assignment, literal, piped, silenced, stage_of
from jev_mcp.local.syntax.tree import Redirect, Script, Stage, Text, Variable, Word

# PowerShell takes typographic quotes and dashes for the plain ones.
PLAIN = str.maketrans("\u2018\u2019\u201a\u201b\u201c\u201d\u201e\u2013\u2014\u2015\r\0", "''''\"\"\"---\n ")
KEYWORD = (
    r"(?i)(?::\w+\s+)?(if|elseif|else|while|until|do|for|foreach|switch|try|catch|finally|trap|function|filter|class"
    r"|enum|return|throw|exit|break|continue|param(?=\s*\()|(?:begin|process|end|clean)(?=\s*\{))(?![^\s;(){}\[])"
)
AS_IN_SH = dict.fromkeys(("try", "finally", "begin", "end"), "{") | dict.fromkeys(("while", "do", "for"), "while")
NEXT_CLAUSE = rf"(?i){LINES}(?=(?:elseif|else|catch|finally)[\s({{\[])"
OPENS_EXPRESSION = r"""(?i)[$({'"\[,!+]|@[({'"]|-(?:[^a-z]|(?:b?not|join|[ci]?split)\b)"""
REDIRECT = r"([1-6*]?)(?:>&([12])|(>>?))"
CMDLET = r"[A-Z][a-z]+-[A-Z]\w+"  # it expands its own wildcards, so none can turn into a flag


def parse_powershell(text: str, depth: int) -> tuple[Script, bool]:
    parser = Parser(text, depth)
    script = parser.script()
    is_odd = parser.text != text.replace("\r\n", "\n") or not re.sub(r"[\t\r\n]", "", text).isprintable()
    return script, parser.doubtful or parser.broken or is_odd or "<#" in text


def is_refused(text: str) -> bool:
    """Whether PowerShell surely finds an error in the text, and so runs none of it."""
    parser = Parser(text, 0)
    parser.script()
    return parser.broken


class Parser(Lexer):
    def __init__(self, text: str, depth: int) -> None:
        super().__init__(text.replace("\r\n", "\n").translate(PLAIN), depth)
        self.attributes = []
        self.arrays: set[str] = set()  # the variables to which `+=` adds an item, and not more text

    def script(self, closer: str = "") -> Script:
        self.descend()
        script: Script = []
        while self.take(rf"(?:{LINES};)*+{LINES}") and self.at < len(self.text):
            if not (closing := self.take("[)}]")):
                script += self.statement()
            elif closing[0] == closer:
                break
            else:
                self.broken = True
        else:
            self.broken |= bool(closer)
        self.depth -= 1
        return script

    def statement(self) -> Script:
        """It always moves the cursor on."""
        start, script = self.at, []
        while keyword := self.take(KEYWORD):
            self.doubtful = True
            script += self.clause(keyword[1].lower())
            if not self.take(NEXT_CLAUSE):
                return script
        script += self.pipelines()
        if self.at == start:
            self.take(".")
            self.doubtful = True
        return script

    def clause(self, keyword: str) -> Script:
        if keyword in ("return", "throw", "exit", "break", "continue"):
            self.take(BLANKS)
            return self.pipelines()
        self.take(LINES)
        if keyword == "param":
            return self.parameters()
        if keyword in ("function", "filter", "class", "enum"):
            name = self.take(r"(?:\w+:(?=\w))?([^\s(){};]*)(?:\s*:[\w\s.,]+)?")
            body = [piped(stage_of("{", body=self.parameters() + self.block()))]
            defined = stage_of("function", literal(name[1].lower() if name else ""), body=body)
            return [] if keyword == "enum" else [piped(defined)]
        if keyword == "foreach" and (head := self.take(rf"(?i)\(\s*(?:\[[\w.]+\]\s*)?{VARIABLE}\s+in\b")):
            values = self.word_from(self.at, output_of(self.script(")")))
            name_word = literal((head[1] or head[2] or "").lower())
            return [piped(stage_of("for", name_word, literal("in"), values, body=self.block()))]
        self.take(r"(?:-\w+\s+|\[[\w.]+\][\s,]*)*")  # the options of `switch`, the types of `catch`
        condition = self.script(")") if self.take(r"\(") else None
        self.broken |= condition is None and keyword in ("if", "while", "for")
        if keyword == "switch":
            return [piped(silenced(condition or [])), piped(stage_of("if", body=self.branches()))]
        guarded = piped(stage_of(AS_IN_SH.get(keyword, "if"), body=self.block()))
        return [piped(silenced(condition)), guarded] if condition else [guarded]

    def block(self) -> Script:
        return self.script("}") if self.take(LINES + r"\{") else []

    def branches(self) -> Script:
        """Those of `switch`: a pattern and a block, again and again."""
        script: Script = []
        self.take(r"[^{\n]*\s*\{")
        while self.take(rf"(?:{LINES};)*+{LINES}") and (pattern := self.argument()):
            script += [piped(silenced([piped(value_of(pattern.parts))])), *self.block()]
        self.take(r"\}")
        return script

    def parameters(self) -> Script:
        """Each is a word, `name=default`."""
        if not self.take(LINES + r"\("):
            return []
        words: list[Word] = []
        is_switch = False
        self.descend()
        while self.take(LINES + ",?" + LINES):
            if self.sees(r"\["):
                is_switch |= self.type_name() == "switch"
            elif name := self.take(VARIABLE):
                given = self.expression(with_commas=False) if self.take(LINES + "=" + LINES) else []
                default = [Text("false", True)] if is_switch else given or [Variable("", True)]
                words += assignment((name[1] or name[2] or "").lower(), [*default]).words
                is_switch = False
            else:
                break
        self.take(r"\)")
        self.depth -= 1
        checks, self.attributes = self.attributes, []
        return [piped(stage_of("param", *words)), piped(silenced(checks))]

    def pipelines(self) -> Script:
        script: Script = []
        joint = ""
        while stage := self.stage(joint == "|"):
            if joint != "|":
                script.append(piped(joint=joint))
            script[-1].stages.append(stage)
            operator = self.take(rf"{BLANKS}(&&|\|\|)|{LINES}(\|)")
            if not operator:
                self.doubtful |= not self.sees(rf"{BLANKS}(?:[\n;]|\Z)")
                script[-1].background = bool(self.take(BLANKS + "&"))
                return script
            joint = operator[1] or operator[2]
            self.take(LINES)
            self.doubtful |= bool(self.sees(KEYWORD))
        self.doubtful = True
        return script

    def stage(self, is_piped: bool) -> Stage | None:
        if self.take(r"""&(?!&)|\.(?=[\s$({'"])"""):
            self.doubtful = True
            self.take(BLANKS)
            return self.command() if not self.sees(r"\{") else stage_of("block", body=self.block())
        if not (self.sees(OPENS_EXPRESSION) or self.sees(NUMBER)):
            return self.command()
        self.doubtful = True
        start, target = self.at, self.expression()
        if not is_piped and (operator := self.take(r"(?:[-+*/%]|\?\?)?=")):
            name = target[0].name if len(target) == 1 and isinstance(target[0], Variable) else ""
            return self.assigned(name, operator[0]) if name else self.assigned("null", "=")
        stage = stage_of("value", self.word_from(start, target))
        while self.take(BLANKS) and self.redirect(stage):
            pass
        return stage

    def assigned(self, name: str, operator: str) -> Stage:
        self.descend()
        self.take(LINES)
        if self.sees(r"""@\(|(?:'[^'\n]*'|"[^"\n]*"|\$\w+)\s*,"""):
            self.arrays.add(name)
        value = output_of(self.statement())
        self.depth -= 1
        if operator == "+=" and name in self.arrays:
            return assignment(name, items([[Variable(name, True)], value]))
        is_plain = name.isidentifier() and name.isascii()
        return assignment(name if is_plain else "null", value, "+=" if operator == "+=" else "=")

    def command(self) -> Stage | None:
        stage = Stage()
        while self.take(BLANKS):
            if stage.words and self.redirect(stage):
                continue
            if verbatim := self.take(r"--%(?=\s)((?:[^\n|&]|&(?!&))*+)"):  # the rest goes to the program as it stands
                stage.words += (literal(word.strip('"')) for word in verbatim[1].split())
                self.doubtful = True
            elif stage.words and self.sees("<"):
                self.skip_input()
            elif word := self.argument(not (stage.words and re.fullmatch(CMDLET, stage.words[0].raw))):
                is_name = not stage.words and re.fullmatch(r"[\w-]+", word.raw)
                stage.words.append(literal(word.raw.lower(), word.raw) if is_name else word)
            else:
                break
        return stage if stage.words else None

    def redirect(self, stage: Stage) -> bool:
        if not (match := self.take(REDIRECT)):
            return False
        descriptor = match[1].replace("*", "")
        self.doubtful |= bool(stage.redirects) or bool(match[2] and match[0] != "2>&1")
        if match[2]:
            stage.redirects.append(Redirect(descriptor, ">&", literal(match[2])))
        elif self.take(BLANKS) and (target := self.argument()):
            is_nowhere = target.raw.lower() in ("$null", "nul")
            stage.redirects.append(Redirect(descriptor, match[3], literal("/dev/null") if is_nowhere else target))
        else:
            self.doubtful = True
        return True

    def skip_input(self) -> None:
        """PowerShell has no `<`. Where the text is read in spite of that, a heredoc is still no code."""
        self.broken = True
        heredoc = self.take(r"""<<-?\s*['"]?(\w+)['"]?""") or self.take("<+")
        if heredoc and heredoc.lastindex:
            while (line := self.take(r"[^\n]*\n\t*(\w*)")) and line[1] != heredoc[1]:
                pass
            self.at = self.at if line else len(self.text)
