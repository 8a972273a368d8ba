"""Walks a script in the order in which it would run, and judges each command with what is known by then."""

import re
from collections.abc import Sequence
from functools import partial

from jev_mcp.local.effects import effects_of
from jev_mcp.local.findings import Finding, Scene
from jev_mcp.local.paths import UNKNOWN
from jev_mcp.local.readonly import is_installed, is_read_only, is_safe_variable
from jev_mcp.local.shell.command import NO_MARKS, Command, Launch, Marks, Shell, Stream, joined
from jev_mcp.local.shell.expansion import Expansion
from jev_mcp.local.shell.parser import Parser
from jev_mcp.local.shell.streams import content_of, output_of, written_files
from jev_mcp.local.shell.syntax import MAX_DEPTH, Redirect, Script, Stage, TooComplex, Word
from jev_mcp.local.targets import exposing

ASSIGNMENT = r"([A-Za-z_]\w*)(\+?)="
DECLARATIONS = ("export", "declare", "typeset", "local", "readonly")
MAX_FOLLOWED = 64  # script files and function calls in one judgement
MAX_FILE_DEPTH = 6
SPARE_CHARS = 4_000_000
CHARS_PER_COMMAND = 40  # what a command costs of the budget


class Walker:
    def __init__(self, scene: Scene, windows: bool = False) -> None:
        self.shell = Shell(scene, windows)
        self.commands: list[Command] = []
        self.doubtful = False  # something other than a command stands in the way of a proof
        self.parent: Command | None = None
        self.conditional = False
        self.functions: dict[str, Script] = {}
        self.following: list[object] = []
        self.followed = 0
        self.readers: dict[str, Command] = {}  # the first command to put out each credential
        self.depth = 0
        self.budget = SPARE_CHARS

    def walk(self, text: str) -> None:
        self.budget += len(text) * (CHARS_PER_COMMAND + 8)
        self.show(self.text(text, Stream()))

    def show(self, output: Stream) -> None:
        """Output that nothing captures lands in the conversation."""
        for kind, source in sorted(output.marks):
            self.doubtful |= kind in ("secret-variable", "secret", "digested")
            if kind == "secret" and (reader := self.readers.get(source)):
                reader.findings.append(exposing(reader, source))

    def spend(self, chars: int) -> None:
        self.budget -= chars
        if self.budget < 0:
            raise TooComplex

    def text(self, text: str, stdin: Stream) -> Stream:
        self.spend(len(text))
        if self.shell.windows:
            from jev_mcp.local.effects.windows import as_posix, is_plain

            self.doubtful |= not is_plain(text)
            text = as_posix(text)
        self.doubtful |= "\r" in text or UNKNOWN in text or "\0" in text
        parser = Parser(text.replace("\r\n", "\n").replace("\0", ""), self.depth)
        script = parser.script()
        self.doubtful |= parser.doubtful
        if parser.open_quote >= 0:  # a stray quote must not hide what follows it
            script += Parser(re.sub("['\"]", "", parser.text[parser.open_quote :]), self.depth).script()
        return self.script(script, stdin)

    def script(self, script: Script, stdin: Stream) -> Stream:
        outer, outputs = self.conditional, []
        for pipeline in script:
            self.conditional = outer or pipeline.conditional or len(pipeline.stages) > 1
            stream = stdin
            for stage in pipeline.stages:
                stream = self.stage(stage, stream)
            outputs.append(stream)
        self.conditional = outer
        return joined(outputs)

    def subshell(self, script: Script, stdin: Stream) -> Stream:
        cwd, outer, self.conditional = self.shell.cwd, self.conditional, True
        output = self.script(script, stdin)
        self.shell.cwd, self.conditional = cwd, outer
        return output

    def stage(self, stage: Stage, stdin: Stream) -> Stream:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooComplex
        expansion = Expansion(self.shell, partial(self.subshell, stdin=stdin), self.spend)
        source = [word.raw for word in stage.words[:80]]
        writes: list[tuple[Redirect, str]] = []
        for redirect in stage.redirects:
            for target in expansion.texts(redirect.target):
                if redirect.operator.startswith("<<"):
                    stdin = Stream(target, expansion.marks)
                elif redirect.operator == "<":
                    stdin = content_of(target, self.shell)
                    self.run(["<", target], [*source, "<", redirect.target.raw], Stream())
                elif not (redirect.operator.endswith("&") and (target.isdigit() or target == "-")):
                    writes.append((redirect, target))
        output = self.compound(stage, stdin, expansion) if stage.keyword else self.simple(stage, source, stdin)
        for redirect, target in writes:
            takes_output = redirect.descriptor in ("", "1") and target not in ("/dev/stdout", "/dev/stderr")
            written = output if takes_output else Stream()
            if not stage.words and not stage.keyword:
                written = Stream("")
            self.run([redirect.operator, target], [*source, redirect.operator, redirect.target.raw], written)
            if takes_output:
                output = Stream("")
        self.depth -= 1
        return output

    def compound(self, stage: Stage, stdin: Stream, expansion: Expansion) -> Stream:
        if stage.keyword == "(":
            return self.subshell(stage.body, stdin)
        values = [value for word in stage.words for value in expansion.arguments(word)]
        outer = self.conditional
        if stage.keyword in ("for", "select") and values:
            self.conditional = False
            self.doubtful |= stage.keyword == "select" or not is_safe_variable(values[0])
            choices = [Stream(value, expansion.marks) for value in values[2:]]
            self.shell.variables[values[0]] = choices or [Stream()]
        self.conditional = outer or stage.keyword != "{"
        if stage.keyword == "function":
            self.define(values[0] if values else "", stage.body)
            output = self.subshell(stage.body, stdin)
        else:
            output = self.script(stage.body, stdin)
        self.conditional = outer
        return output

    def define(self, name: str, body: Script) -> None:
        self.doubtful = True
        self.functions[name] = body
        for pipeline in body[0].stages[0].body:
            if sum(bool(stage.words) and stage.words[0].raw == name for stage in pipeline.stages) > 1:
                bomb = Command([name], [name + "()"], self.shell, self.parent)
                consequence = "copies itself until the machine runs out of processes."
                bomb.findings.append(bomb.finding("system.fork-bomb", "block", consequence))
                self.commands.append(bomb)

    def simple(self, stage: Stage, source: list[str], stdin: Stream) -> Stream:
        expansion = Expansion(self.shell, partial(self.subshell, stdin=stdin), self.spend)
        words: list[str] = []
        assignments = []
        for word in stage.words:
            declares = not words or words[0] in DECLARATIONS
            if declares and "=" in word.raw and (match := re.match(ASSIGNMENT, word.raw)):
                assignments.append((match, word))
            else:
                words += expansion.arguments(word)
        for match, word in assignments:
            self.assign(match[1], word, bool(match[2]), lasting=not words or words[0] in DECLARATIONS)
        return self.run(words, source, stdin, expansion.marks, expansion.loose) if words else Stream("")

    def assign(self, name: str, word: Word, appends: bool, lasting: bool) -> None:
        expansion = Expansion(self.shell, partial(self.subshell, stdin=Stream()), self.spend)
        texts = [text.partition("=")[2] for text in expansion.texts(word)]
        before = self.shell.variables.get(name, [])
        if appends and before:
            texts = [(before[-1].text or "") + text for text in texts]
        for text in texts[:1]:
            self.run(["=", name, text], [word.raw], Stream())
        # A prefix is seen by the command that it starts, and leaves the shell's own value as it was.
        uncertain = self.conditional or not lasting
        self.doubtful |= appends or (lasting and (uncertain or expansion.loose) and UNKNOWN not in texts[0])
        self.doubtful |= lasting and uncertain and bool(before)
        kept = before[-8:] if uncertain else []
        unset = [] if lasting or kept or name != "HOME" else [Stream("~")]
        self.shell.variables[name] = kept + unset + [Stream(text, expansion.marks) for text in texts]
        self.doubtful |= not lasting and not name.isupper()

    def run(
        self,
        words: Sequence[str],
        source: Sequence[str],
        stdin: Stream,
        marks: Marks = NO_MARKS,
        loose: bool = False,
    ) -> Stream:
        self.spend(CHARS_PER_COMMAND + len(words))
        command = Command(words, source, self.shell, self.parent)
        command.stdin, command.marks, command.loose = stdin, marks, loose
        self.commands.append(command)
        command.proved = is_read_only(command)
        outputs = []
        for effect in effects_of(command):
            if isinstance(effect, Finding):
                command.findings.append(effect)
            else:
                command.proved |= effect.transparent and is_installed(command)
                outputs.append(self.launch(command, effect))
        if words[0] in self.functions:
            outputs.append(self.launch(command, Launch("", parameters=command.args), self.functions[words[0]]))
        output = joined(outputs) if outputs else output_of(command)
        self.spend(len(output.marks))
        for kind, secret in output.marks:
            if kind == "secret":
                self.readers.setdefault(secret, command)
        self.remember(command)
        return output

    def remember(self, command: Command) -> None:
        """Apply what a command changes for those after it."""
        shell, operands = self.shell, [arg for arg in command.args if not arg.startswith("-")]
        if command.program in ("cd", "pushd", "chdir", "set-location"):
            self.doubtful |= self.conditional and shell.cwd != shell.scene.cwd
            shell.cwd = shell.absolute(operands[0] if operands else "~")
            if command.args == ["-"] or len(shell.cwd) > 4096:
                shell.cwd = shell.scene.cwd
        elif command.program == "popd":
            shell.cwd = shell.scene.cwd
        elif command.program == "read":
            lines = command.stdin.text.splitlines() if command.stdin.text and len(operands) == 1 else [None]
            self.spend(len(lines))
            shell.variables |= {name: [Stream(line, command.stdin.marks) for line in lines] for name in operands}
        elif command.program == "unset":
            shell.variables |= {name: [Stream("")] for name in operands}
        for path, content in written_files(command):
            shell.files[shell.resolve(path)] = content

    def launch(self, command: Command, launch: Launch, function: Script | None = None) -> Stream:
        followed = function or (launch.origin and (launch.origin, launch.code))
        if followed:
            self.followed += 1
            if followed in self.following or self.followed > MAX_FOLLOWED or len(self.following) >= MAX_FILE_DEPTH:
                return Stream()
        shell = self.shell
        before = (self.parent, self.depth, self.conditional, self.following, shell.cwd, shell.windows, shell.variables)
        self.parent, self.depth = command, self.depth + 1
        self.following = [*self.following, followed] if followed else self.following
        if launch.remote:
            self.shell = Shell(Scene(wrappers=shell.scene.wrappers))
        self.shell.windows |= launch.windows
        self.shell.cwd = self.shell.absolute(launch.cwd) if launch.cwd else self.shell.cwd
        if launch.parameters or launch.origin:
            self.spend(len(shell.variables))
            positional = {str(index): [Stream(value)] for index, value in enumerate(launch.parameters, 1)}
            everything = [Stream(" ".join(launch.parameters))]
            self.shell.variables = self.shell.variables | positional | {"@": everything, "*": everything}
        origin, command.origin = command.origin, launch.origin or command.origin
        try:
            if self.depth > MAX_DEPTH:
                raise TooComplex
            if function:
                return self.script(function, command.stdin)
            if isinstance(launch.code, str):
                self.conditional = True
                return self.text(launch.code, Stream(None, command.stdin.marks))
            loose = command.loose or command.program in ("xargs", "find")
            return self.run(launch.code, command.source, command.stdin, command.marks, loose)
        finally:
            command.origin, self.shell, cwd = origin, shell, shell.cwd
            self.parent, self.depth, self.conditional, self.following, shell.cwd, shell.windows, shell.variables = (
                before
            )
            if command.program in ("eval", "builtin", "command"):  # these run in the shell itself
                shell.cwd = cwd
