"""A forgiving parser for the POSIX shell and bash: malformed input is marked doubtful and read to its end.

General-purpose grammars are made for highlighting, where a wrong guess costs nothing. Here a line that is taken for
the arguments of the line before it would be a hidden command, so this follows the shell's own rules for tokens.
"""

import re

from jev_mcp.local.syntax.reader import piped, silenced, stage_of
from jev_mcp.local.syntax.sh_words import Lexer
from jev_mcp.local.syntax.tree import Pipeline, Redirect, Script, Stage, Text, Word

BLANKS = re.compile(r"(?:[ \t]+|\\\n)*(?:#[^\n]*)?")
REDIRECT = re.compile(r"(\d*)(<<<|<<-?|<&|<>|(?:&>>?|>>?&|>>|>(?!\())[|!]?|<(?!\())")
CLOSERS = {"{": "}", "if": "fi", "while": "done", "until": "done", "for": "done", "select": "done", "case": "esac"}
JOINERS = frozenset(("then", "else", "elif", "do", "!", "coproc"))
KEYWORDS = frozenset((*CLOSERS, *CLOSERS.values(), *JOINERS, "function", "[[", "time"))


def parse_sh(text: str, depth: int) -> tuple[Script, bool]:
    parser = Parser(text.replace("\r\n", "\n").replace("\0", ""), depth)
    script = parser.script()
    if parser.open_quote >= 0:  # a stray quote must not hide what follows it
        script += Parser(": " + re.sub("['\"]", "", parser.text[parser.open_quote :]), depth).script()
    return script, parser.doubtful or "\r" in text or "\0" in text


def before_error(text: str) -> str:
    """What bash would run: it goes line by line, and stops at one that it cannot read."""
    parser = _Strict(text.replace("\r\n", "\n").replace("\0", ""))
    try:
        parser.script()
    except SyntaxError:
        return parser.text[: parser.line_start]
    return text


def _in_both_shells(stage: Stage) -> Stage:
    """To zsh, `>! file` is a redirect. To bash, it writes to `!`, and the file is one more argument."""
    files = [redirect.target for redirect in stage.redirects if redirect.operator.endswith("!")]
    if not files or stage.keyword:
        return stage
    in_bash = silenced([piped(stage_of("", *stage.words, *files))])
    return stage_of("{", body=[piped(stage), piped(in_bash)])


class Parser(Lexer):
    def __init__(self, text: str, depth: int = 0) -> None:
        super().__init__(text, depth)
        self.heredocs: list[Redirect] = []  # opened on this line; their bodies follow it
        self.closed = False  # the closing keyword of the innermost compound command has just been read

    def lenient(self, text: str) -> Lexer:
        return Parser(text, self.depth)

    def peek(self) -> str:
        """Skip blanks and a comment, and return the next character."""
        char = self.text[self.at : self.at + 1]
        if char in " \t\\#" and (blanks := BLANKS.match(self.text, self.at)):
            self.at = blanks.end()
            return self.text[self.at : self.at + 1]
        return char

    def script(self, closer: str = "") -> Script:
        self.descend()
        script: Script = []
        joint = ";;" if closer == "esac" else ""
        while (char := self.peek()) and not (char == ")" == closer):
            if char == "\n":
                self.newline(closer)
                self.line_start = self.line_start if closer else self.at
            elif char in ";|)" or (char == "&" and not self.text.startswith("&>", self.at)):
                previous, joint = joint, self.operator()
                if joint == "&" and script:
                    script[-1].background = True
                self.doubtful |= (
                    joint in (")", "&") or not (script or closer == "done") or previous in (";", "|", "&&", "||")
                )
            else:
                stage = self.patterns() if joint == ";;" and closer == "esac" else self.stage(closer)
                if self.closed:
                    break
                if joint != "|" or not script:
                    script.append(Pipeline(joint if joint in ("&&", "||") else ""))
                script[-1].stages.append(_in_both_shells(stage) if stage.redirects else stage)
                joint = ""
        if char == ")" == closer:
            self.at += 1
        elif not self.closed:
            self.doubtful |= bool(closer or self.heredocs) or joint in ("|", "&&", "||")
        self.closed = False
        self.depth -= 1
        return script

    def operator(self) -> str:
        pair = self.text[self.at : self.at + 2]
        if pair not in ("&&", "||", ";;", ";&", "|&"):
            self.at += 1
            return pair[0]
        self.at += 3 if self.text.startswith(";;&", self.at) else 2
        return {";&": ";;", "|&": "|"}.get(pair, pair)

    def stage(self, closer: str) -> Stage:
        stage = Stage()
        while (char := self.peek()) and char not in "\n;|)":
            if char in "<>&0123456789" and (redirect := REDIRECT.match(self.text, self.at)):
                self.redirect(stage, redirect)
            elif char == "&":
                break
            elif stage.keyword:  # only redirects belong to a compound command, but a keyword may follow it directly
                self.doubtful |= not self.text.startswith(("then", "do", "el", "fi", "esac", "}"), self.at)
                break
            elif char == "(":
                if not self.parenthesis(stage):
                    break
            elif word := self.word():
                name = word.raw.replace("\\\n", "")
                if stage.words or name not in KEYWORDS:
                    stage.words.append(word)
                elif name == closer:
                    self.closed = True
                    break
                else:
                    self.keyword(stage, name)
        return stage

    def parenthesis(self, stage: Stage) -> bool:
        if len(stage.words) == 1 and self.take(r"\([ \t]*\)"):
            self.function(stage)
        elif stage.words:
            self.error()
            return False
        elif self.arithmetic():
            stage.keyword = "(("
        else:
            self.at += 1
            stage.keyword, stage.body = "(", self.script(")")
        return True

    def keyword(self, stage: Stage, name: str) -> None:
        if name == "function":
            self.peek()
            stage.words = [self.word() or Word("", self.at, [])]
            self.take(r"[ \t]*\([ \t]*\)")
            self.function(stage)
        elif name == "[[":
            stage.words = [Word(name, self.at - 2, []), *self.words_before("]]", skipping="&|<>()")]
        elif name == "time":
            self.take(r"(?:[ \t]+-[pvl]\b)*")
            if self.peek() == "-":  # an option of the program of that name
                stage.words.append(Word(name, self.at, []))
        elif name in CLOSERS:
            if name == "case":
                stage.words = self.words_before("in")
            elif name in ("for", "select") and self.peek() and not self.arithmetic():
                stage.words = self.words_before("do")
            stage.keyword, stage.body = name, self.script(CLOSERS[name])
        else:
            stage.leading = (*stage.leading[-3:], name)
            self.doubtful |= name != "!" and (name not in JOINERS or name == "coproc" or self.depth == 1)

    def function(self, stage: Stage) -> None:
        self.descend()
        self.take(r"\s*")
        body = Pipeline()
        body.stages.append(self.stage(""))
        stage.keyword, stage.body = "function", [body]
        self.depth -= 1

    def words_before(self, last: str, skipping: str = "") -> list[Word]:
        """The heading of a compound command. One that is cut short ends there, so that it swallows no command."""
        words: list[Word] = []
        while char := self.peek():
            if word := self.word():
                if word.raw == last:
                    return words
                words.append(word)
            elif char in skipping:
                self.at += 1
            else:
                break
        self.doubtful |= last != "do" or char not in ";\n"
        return words

    def patterns(self) -> Stage:
        """The `a|b)` that opens a branch of `case`."""
        stage = Stage()
        stage.keyword = "case"
        while char := self.peek():
            if word := self.word():
                self.doubtful |= any(not isinstance(part, Text) for part in word.parts)
                if word.raw == "esac" and not stage.words:
                    self.closed = True
                    break
                stage.words.append(word)
            else:
                self.at += 1
                if char not in "(|":
                    self.doubtful |= char != ")"
                    break
        return stage

    def redirect(self, stage: Stage, match: re.Match[str]) -> None:
        self.at = match.end()
        self.peek()
        target = self.word()
        if target is None:
            self.doubtful = True
            return
        stage.redirects.append(Redirect(match[1], match[2].replace(">>&", "&>>"), target))
        if match[2] in ("<<", "<<-"):
            self.heredocs.append(stage.redirects[-1])

    def newline(self, closer: str) -> None:
        self.at += 1
        for heredoc in self.heredocs:
            heredoc.target = self.heredoc_body(heredoc, in_parentheses=closer == ")")
        self.heredocs = []

    def heredoc_body(self, heredoc: Redirect, in_parentheses: bool) -> Word:
        text, start, marker = self.text, self.at, heredoc.target
        literal = all(isinstance(part, Text) for part in marker.parts)
        delimiter = "".join(part.text for part in marker.parts if isinstance(part, Text)) if literal else ""
        delimiter = delimiter or marker.raw.strip("'\"")
        expands = marker.raw.replace("\\\n", "") == delimiter
        self.doubtful |= not literal
        end = start
        while end < len(text):
            stop = text.find("\n", end) % (len(text) + 1)
            line = text[end:stop].lstrip("\t") if heredoc.operator == "<<-" else text[end:stop]
            if line == delimiter or (in_parentheses and line.startswith(delimiter + ")")):
                self.at = stop - len(line) + len(delimiter)
                self.at += text.startswith("\n", self.at)
                break
            end = stop + 1
        else:
            self.at, self.doubtful = len(text), True
        body = text[start:end]
        if not expands:
            return Word(body, start, [Text(body, True)])
        inner = Parser(body, self.depth)
        word = Word(body, start, inner.until("", quoted=True))
        self.doubtful |= inner.doubtful or "\\\n" in body
        return word


class _Strict(Parser):
    def error(self) -> None:
        raise SyntaxError
