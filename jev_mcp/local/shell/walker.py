"""Walks a script in the order in which it would run, and judges each command with what is known by then."""

import re
from collections.abc import Sequence
from functools import partial

from jev_mcp.local.effects import effects_of
from jev_mcp.local.findings import Finding, Scene
from jev_mcp.local.paths import UNKNOWN, is_glob, matches
from jev_mcp.local.readonly import is_installed, is_read_only, is_safe_variable
from jev_mcp.local.shell.builtins import assign, doubt_move, remember
from jev_mcp.local.shell.command import Command, Launch
from jev_mcp.local.shell.expansion import Expansion
from jev_mcp.local.shell.parser import Parser
from jev_mcp.local.shell.state import NO_MARKS, Budget, Marks, Shell, Stream, joined, marked
from jev_mcp.local.shell.streams import content_of, output_of
from jev_mcp.local.shell.syntax import MAX_DEPTH, Pipeline, Redirect, Script, Stage, Text, TooComplex, Word
from jev_mcp.local.targets import FORK_BOMB, exposing

ASSIGNMENT = r"([A-Za-z_]\w*)(\+?)="
DECLARATIONS = ("export", "declare", "typeset", "local", "readonly")
IN_THE_SAME_SHELL = ("eval", "builtin", "command", "source", ".")
MAX_FOLLOWED = 200  # script files and function calls in one judgement
MAX_FOLLOWED_DEPTH = 8
MAX_ROUNDS = 32  # of nested loops together; longer ones are walked once, with all their values at a time
FILE_BUDGET = 400_000  # for all the files that are looked through
CHARS_PER_COMMAND = 40  # what a command costs of the budget


class Walker:
    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.commands: list[Command] = []
        self.doubtful = False  # something other than a command stands in the way of a proof
        self.parent: Command | None = None
        self.conditional = False  # what runs now might be skipped while later commands still run
        self.depth = 0
        self.rounds = 1
        self.functions: dict[str, Script] = {}
        self.following: tuple[object, ...] = ()
        self.followed = 0
        self.file_budget = Budget(FILE_BUDGET)
        self.readers: dict[str, Command] = {}  # the last command to take in each credential

    def walk(self, text: str) -> None:
        shown = self.text(text, Stream())  # output that nothing captures lands in the conversation
        for kind, source in sorted(shown.marks):
            self.doubtful |= kind in ("secret", "secret-variable", "digested")
            if kind == "secret" and (reader := self.readers.get(source)):
                reader.findings.append(exposing(reader, source))

    def text(self, text: str, stdin: Stream) -> Stream:
        self.shell.budget.spend(len(text))
        if self.shell.windows:
            from jev_mcp.local.effects.windows import as_posix, is_plain

            self.doubtful |= not is_plain(text)
            text = as_posix(text)
        self.doubtful |= "\r" in text or UNKNOWN in text or "\0" in text
        parser = Parser(text.replace("\r\n", "\n").replace("\0", ""), self.depth)
        script = parser.script()
        self.doubtful |= parser.doubtful
        if parser.open_quote >= 0:  # a stray quote must not hide what follows it
            script += Parser(": " + re.sub("['\"]", "", parser.text[parser.open_quote :]), self.depth).script()
        return self.script(script, stdin)

    def script(self, script: Script, stdin: Stream) -> Stream:
        outer, outputs = self.conditional, []
        # Nothing runs after a link of the last `&&` chain unless that link did.
        last_chain = max((index for index, pipeline in enumerate(script) if pipeline.joint != "&&"), default=0)
        certain = self.shell.cwd  # the folder, leaving out the moves that may have been skipped
        for index, pipeline in enumerate(script):
            if pipeline.joint != "&&":
                doubt_move(self.shell, certain)
                certain = self.shell.cwd
            self.conditional = outer or len(pipeline.stages) > 1 or (bool(pipeline.joint) and index <= last_chain)
            stream, cwd = stdin, self.shell.cwd
            for stage in pipeline.stages:
                stream = self.stage(stage, stream)
                self.shell.cwd = cwd if len(pipeline.stages) > 1 else self.shell.cwd
            if cwd == certain != self.shell.cwd and _surely_runs(script, index):
                certain = self.shell.cwd
            outputs.append(stream)
        doubt_move(self.shell, certain)
        self.conditional = outer
        return joined(outputs)

    def subshell(self, script: Script, stdin: Stream) -> Stream:
        outer = self.shell, self.conditional
        self.shell, self.conditional = self.shell.copy(), False
        output = self.script(script, stdin)
        self.shell, self.conditional = outer
        return output

    def expansion(self, stdin: Stream) -> Expansion:
        return Expansion(self.shell, partial(self.subshell, stdin=stdin))

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooComplex

    def stage(self, stage: Stage, stdin: Stream) -> Stream:
        self.descend()
        source = [word.raw for word in stage.words]
        writes: list[tuple[Redirect, str]] = []
        self.shell.budget.spend(len(source) * len(stage.redirects) // 8)
        for redirect in stage.redirects:
            expansion = self.expansion(stdin)
            for target in expansion.texts(redirect.target):
                if redirect.operator.startswith("<<"):
                    stdin = Stream(target, expansion.marks)
                elif redirect.operator == "<":
                    stdin = content_of(target, self.shell)
                    self.run(["<", target], [*source, "<", redirect.target.raw], Stream())
                elif not (redirect.operator.endswith("&") and (target.isdigit() or target == "-")):
                    writes.append((redirect, target))
            self.doubtful |= expansion.loose and not redirect.operator.startswith("<<")
        output = self.compound(stage, stdin) if stage.keyword else self.simple(stage, source, stdin)
        for redirect, target in writes:
            captures = redirect.descriptor in ("", "1") and target not in ("/dev/stdout", "/dev/stderr", "/dev/tty")
            words = [*source, redirect.operator, redirect.target.raw]
            self.run([redirect.operator, target], words, output if captures else Stream())
            output = Stream("") if captures else output
        self.depth -= 1
        return output

    def compound(self, stage: Stage, stdin: Stream) -> Stream:
        if stage.keyword == "(":
            return self.subshell(stage.body, stdin)
        expansion = self.expansion(stdin)
        name, *values = [value for word in stage.words for value in expansion.arguments(word)] or [""]
        in_file = self.shell.budget is self.file_budget  # there, what is never reached is no part of this call
        if stage.keyword == "function":
            self.define(name, stage.body)
            return Stream("") if in_file else self.subshell(stage.body, stdin)
        body = _chosen_branch(stage.body, name) if stage.keyword == "case" and in_file and not values else stage.body
        rounds: list[dict[str, list[Stream]]] = [{}]
        if stage.keyword in ("for", "select"):
            self.doubtful |= stage.keyword == "select" or not is_safe_variable(name, exported=False)
            unrolls = 0 < (len(values) - 1) * self.rounds <= MAX_ROUNDS and not expansion.loose
            items = [Stream(value, expansion.marks, exact=unrolls and not is_glob(value)) for value in values[1:]]
            rounds = [{name: [item]} for item in items] if unrolls else [{name: items or [Stream()]}]
        outer, outputs = (self.conditional, self.rounds), []
        self.conditional, self.rounds = True, self.rounds * len(rounds)
        for variables in rounds:
            self.shell.variables |= variables
            outputs.append(self.script(body, stdin))
        self.conditional, self.rounds = outer
        return joined(outputs)

    def define(self, name: str, body: Script) -> None:
        self.doubtful = True
        self.functions[name] = body
        calls = [stage for pipeline in body[0].stages[0].body for stage in pipeline.stages if stage.words]
        if len(calls) > 1 and all(stage.words[0].raw == name for stage in calls):
            bomb = Command([name], [name + "()"], self.shell, self.parent)
            self.commands.append(bomb.flagged(*FORK_BOMB))

    def simple(self, stage: Stage, source: list[str], stdin: Stream) -> Stream:
        expansion = self.expansion(stdin)
        words: list[str] = []
        assignments: list[tuple[re.Match[str], Word]] = []
        for word in stage.words:
            if (
                (not words or words[0] in DECLARATIONS)
                and "=" in word.raw
                and (match := re.match(ASSIGNMENT, word.raw))
            ):
                assignments.append((match, word))
                continue
            is_name = not words
            words += expansion.arguments(word)
            if is_name and word.parts:
                self.doubtful |= expansion.loose or not all(isinstance(part, Text) for part in word.parts)
        shell = self.shell
        if assignments and words and words[0] not in DECLARATIONS:  # a prefix is seen only by the command it starts
            self.shell = shell.copy()
        elif assignments:
            self.doubtful |= self.conditional
        for match, word in assignments:
            self.assignment(match[1], word, appends=bool(match[2]), exported=bool(words))
        output = self.run(words, source, stdin, expansion.marks, expansion.loose) if words else Stream("")
        shell.cwd, self.shell = self.shell.cwd, shell
        return output

    def assignment(self, name: str, word: Word, appends: bool, exported: bool) -> None:
        expansion = self.expansion(Stream())
        texts = [text.partition("=")[2] for text in expansion.texts(word)]
        self.run(["=", name, texts[0], *["exported"] * exported], [word.raw], Stream())
        values = [Stream(text, expansion.marks, exact=not expansion.loose) for text in texts]
        self.doubtful |= appends
        assign(self.shell, name, values, appends, self.conditional)

    def run(
        self, words: Sequence[str], source: Sequence[str], stdin: Stream, marks: Marks = NO_MARKS, loose: bool = False
    ) -> Stream:
        self.shell.budget.spend(CHARS_PER_COMMAND + len(words) + len(stdin.text or "") // 8 + len(stdin.marks) * 8)
        command = Command(words, source, self.shell, self.parent)
        command.stdin, command.marks, command.loose = stdin, marks, loose
        self.commands.append(command)
        command.proved = is_read_only(command)
        outputs = []
        for effect in effects_of(command):
            if isinstance(effect, Finding):
                command.findings.append(effect)
            else:
                command.proved |= effect.transparent and not loose and is_installed(command)
                outputs.append(self.launch(command, effect))
        if words[0] in self.functions:
            outputs.append(self.launch(command, Launch("", parameters=command.args), self.functions[words[0]]))
        output = joined(outputs) if outputs else output_of(command)
        for kind, secret in output.marks:
            if kind == "secret" and (secret not in self.readers or not (outputs or (kind, secret) in stdin.marks)):
                self.readers[secret] = command
        moved = remember(command)
        self.doubtful |= (moved and self.conditional) or bool(marks and marked(marks, "secret-variable"))
        return output

    def launch(self, command: Command, launch: Launch, function: Script | None = None) -> Stream:
        outer = self.shell, self.parent, self.depth, self.conditional, self.following
        if followed := function or (launch.origin and launch.code):
            self.followed += 1
            if followed in self.following or self.followed > MAX_FOLLOWED or len(self.following) >= MAX_FOLLOWED_DEPTH:
                return Stream()
            self.following += (followed,)
        self.descend()
        self.shell, self.parent = self.shell_for(command, launch), command
        command.reads_from = launch.origin
        shell, budget = self.shell, self.shell.budget
        shell.budget = self.file_budget if launch.origin else budget
        try:
            return self.script(function, command.stdin) if function else self.start(command, launch)
        except TooComplex:
            if not launch.origin:
                raise
            return Stream()  # a file is read as far as the limits go, and is never a reason to refuse
        finally:
            shell.budget = budget
            self.shell, self.parent, self.depth, self.conditional, self.following = outer

    def start(self, command: Command, launch: Launch) -> Stream:
        if isinstance(launch.code, str):
            self.conditional &= self.shell is command.shell
            return self.text(launch.code, command.stdin if launch.fed else Stream())
        loose = command.loose or command.program in ("xargs", "find")
        return self.run(launch.code, command.source, command.stdin, command.marks, loose)

    def shell_for(self, command: Command, launch: Launch) -> Shell:
        if launch.remote:
            return Shell(Scene(wrappers=self.shell.scene.wrappers), self.shell.budget)
        if command.program in IN_THE_SAME_SHELL and not launch.parameters:
            return self.shell
        shell = self.shell.copy()
        shell.windows |= launch.windows
        shell.cwd = shell.absolute(launch.cwd) if launch.cwd else shell.cwd
        if launch.parameters:
            shell.variables |= {str(index): [Stream(value)] for index, value in enumerate(launch.parameters, 1)}
            shell.variables["@"] = shell.variables["*"] = [Stream(" ".join(launch.parameters))]
        return shell


def _surely_runs(script: Script, index: int) -> bool:
    """Whether a pipeline runs in this shell whatever happens. To make or enter a folder is taken to succeed."""
    pipeline, before = script[index], script[index - 1].stages[0].words
    prepared = pipeline.joint == "&&" and bool(before) and before[0].raw in ("mkdir", "cd")
    return (prepared or not pipeline.joint) and not pipeline.background and pipeline.stages[0].keyword in ("", "{")


def _chosen_branch(body: Script, subject: str) -> Script:
    """The branch of a `case` that its subject takes, or all of them if that is not known."""
    branch: list[Pipeline] = []
    for pipeline in body:
        first = pipeline.stages[0]
        if first.keyword == "case" and not first.body:  # the patterns that open a branch
            if branch:
                break
            if any(matches(subject, word.raw.strip("'\"")) for word in first.words):
                branch.append(pipeline)
        elif branch:
            branch.append(pipeline)
    return body if UNKNOWN in subject else branch
