"""Walks a script in the order in which it would run, and reads each command with what is known by then."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from jev_mcp.local.effects import Copies, Effect, Harm, Misread, Prints, Runs, Shows, Writes
from jev_mcp.local.notation import Command, harm
from jev_mcp.local.paths import is_disposable
from jev_mcp.local.programs import effects_of
from jev_mcp.local.scene import MAX_SCRIPT_CHARS, Scene
from jev_mcp.local.shell import Budget, Shell
from jev_mcp.local.streams import Marks, Stream, digested, joined, mark, placeholder_in
from jev_mcp.local.syntax import Dialect, parse
from jev_mcp.local.syntax.tree import MAX_DEPTH, Redirect, Script, Stage, TooComplex, Word
from jev_mcp.local.syntax.words import MANY
from jev_mcp.local.trace.branches import chosen_branch, is_fork_bomb, surely_runs
from jev_mcp.local.trace.expansion import PRESET, Expansion
from jev_mcp.local.trace.parameters import bound

ASSIGNMENT = r"([A-Za-z_]\w*)(\+?)="
DECLARATIONS = ("export", "declare", "typeset", "local", "readonly")
MOST_ROUNDS = 32  # of nested loops together; longer ones are walked once, with all their values at a time
CHARS_PER_COMMAND = 40  # what a command costs of the budget
FILE_BUDGET = 4 * MAX_SCRIPT_CHARS  # for all the files that are looked through


class Walker:
    def __init__(self, shell: Shell, dialects: Sequence[Dialect] = ()) -> None:
        self.shell = shell
        self.dialects = dialects  # all those in which the call itself is read
        self.commands: list[Command] = []
        self.parent: Command | None = None
        self.origin = ""  # the file that is being read
        self.conditional = False  # what runs now might be skipped while later commands still run
        self.in_turn = True
        self.depth = 0
        self.rounds = 1
        self.functions: dict[str, Script] = {}
        self.following: tuple[object, ...] = ()  # the functions and files that are running
        self.file_budget = Budget(FILE_BUDGET, shell.budget.deadline)
        self.readers: dict[str, Command] = {}  # the last command to take in each credential
        self.shown = Stream()  # the output that nothing captures, and that lands in the conversation
        self.misread: Dialect | None = None

    def walk(self, text: str) -> list[Command]:
        try:
            self.shown = self.text(text, Stream())
        except (TooComplex, RecursionError):
            self.parent, self.origin = None, ""
            self.note(["..."], harm.TOO_DEEP)
            return self.commands
        for kind, source in sorted(self.shown.marks):
            if kind == "secret" and (reader := self.readers.get(source)):
                reader.effects.append(Shows(source))
        return self.commands

    def note(self, words: Sequence[str], effect: Harm) -> None:
        self.commands.append(Command(words, words, self.shell, self.parent, self.origin))
        self.commands[-1].effects.append(effect)

    def text(self, text: str, stdin: Stream) -> Stream:
        self.shell.budget.spend(len(text))
        shell, at_start, outer = self.shell, self.shell.copy(), self.misread
        self.misread = None
        output = self.script(parse(text, shell.dialect, self.depth)[0], stdin)
        if self.misread and (self.parent or self.misread not in self.dialects):
            at_start.dialect, self.shell = self.misread, at_start
            output = joined([output, self.script(parse(text, self.misread, self.depth)[0], stdin)])
        self.shell, self.misread = shell, outer
        return output

    def script(self, script: Script, stdin: Stream) -> Stream:
        outer, in_turn, outputs = self.conditional, self.in_turn, []
        # Nothing runs after a link of the last `&&` chain unless that link did.
        last_chain = max((index for index, pipeline in enumerate(script) if pipeline.joint != "&&"), default=0)
        certain = self.shell.cwd  # the folder, leaving out the moves that may have been skipped
        for index, pipeline in enumerate(script):
            if pipeline.joint != "&&":
                self.doubt_move(certain)
                certain = self.shell.cwd
            self.conditional = outer or len(pipeline.stages) > 1 or (bool(pipeline.joint) and index <= last_chain)
            self.in_turn = in_turn and not pipeline.background
            stream, cwd = stdin, self.shell.cwd
            for stage in pipeline.stages:
                stream = self.stage(stage, stream)
                self.shell.cwd = cwd if len(pipeline.stages) > 1 else self.shell.cwd
            if cwd == certain != self.shell.cwd and surely_runs(script, index):
                certain = self.shell.cwd
            outputs.append(stream)
        self.doubt_move(certain)
        self.conditional, self.in_turn = outer, in_turn
        return joined(outputs)

    def doubt_move(self, earlier: str) -> None:
        """After a `cd` that may have been skipped: a scratch folder must not excuse what may run in the earlier one."""
        shell = self.shell
        if shell.cwd != earlier:
            if is_disposable(shell.resolve("a"), shell.scene):
                shell.cwd, earlier = earlier, shell.cwd
            shell.budget.spend(len(shell.other_cwds))
            shell.other_cwds = tuple(dict.fromkeys((*shell.other_cwds, earlier)))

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
                    stdin = self.shell.content_of(target)
                    self.run(["<", target], [*source, "<", redirect.target.raw], Stream())
                elif not (redirect.operator.endswith("&") and (target.isdigit() or target == "-")):
                    writes.append((redirect, target))
        output = self.compound(stage, stdin) if stage.keyword else self.simple(stage, source, stdin)
        kept = False
        for redirect, target in writes:  # zsh writes to every target, and not only to the last
            captures = redirect.descriptor in ("", "1") and target not in ("/dev/stdout", "/dev/stderr", "/dev/tty")
            words = [*source, redirect.operator, redirect.target.raw]
            self.run([redirect.operator.rstrip("|!"), target], words, output if captures else Stream())
            kept |= captures
        self.depth -= 1
        return Stream("") if kept else output

    def compound(self, stage: Stage, stdin: Stream) -> Stream:
        if stage.keyword == "(":
            return self.subshell(stage.body, stdin)
        expansion = self.expansion(stdin)
        name, *values = [value for word in stage.words for value in expansion.arguments(word)] or [""]
        if stage.keyword == "value":
            return Stream("".join(value + "\n" for value in (name, *values)), expansion.marks)
        if stage.keyword == "param":
            arguments = self.shell.variables.get("args", [])
            self.shell.budget.spend(len(values) * len(arguments))
            self.shell.variables |= bound([name, *values], arguments)
            return Stream("")
        if stage.keyword == "function":
            self.functions[name] = stage.body
            self.shell.notes.add(("function", name))
            if is_fork_bomb(name, stage.body):
                self.note([name + "()"], harm.FORK_BOMB)
            # In a file, what is never reached is no part of this call.
            return Stream("") if self.origin else self.subshell(stage.body, stdin)
        body = chosen_branch(stage.body, name) if stage.keyword == "case" and self.origin and not values else stage.body
        rounds: list[dict[str, list[Stream]]] = [{}]
        if stage.keyword in ("for", "select", "block"):
            items = [Stream(value, expansion.marks) for value in values[1:]]
            if stage.keyword == "block":
                self.shell.budget.spend(len(stdin.text or ""))
                items = [Stream(line, stdin.marks) for line in (stdin.text or MANY).splitlines()]
                name, stdin = "_", Stream()
            unrolls = 0 < len(items) * self.rounds <= MOST_ROUNDS
            rounds = [{name: [item]} for item in items] if unrolls else [{name: items or [Stream()]}]
        outer, outputs = (self.conditional, self.rounds, self.in_turn), []
        self.in_turn &= stage.keyword not in ("for", "select", "while", "until", "block")
        is_group = stage.keyword == "{" and self.shell.dialect != "sh"
        self.conditional, self.rounds = self.conditional or not is_group, self.rounds * len(rounds)
        for variables in rounds:
            self.shell.variables |= variables
            outputs.append(self.script(body, stdin))
        self.conditional, self.rounds, self.in_turn = outer
        return joined(outputs)

    def simple(self, stage: Stage, source: list[str], stdin: Stream) -> Stream:
        words: list[str] = []
        carried: dict[str, Marks] = {}
        assignments: list[tuple[re.Match[str], Word]] = []
        for word in stage.words:
            may_assign = (not words or words[0] in DECLARATIONS) and "=" in word.raw
            if may_assign and (match := re.match(ASSIGNMENT, word.raw)):
                assignments.append((match, word))
            elif word.parts:
                expansion = self.expansion(stdin)
                words += (arguments := expansion.arguments(word))
                for argument in arguments if expansion.marks else ():
                    carried[argument] = expansion.marks.union(carried.get(argument, ()))
            else:
                words.append(word.raw)
        shell = self.shell
        if assignments and words and words[0] not in DECLARATIONS:  # a prefix is seen only by the command it starts
            self.shell = shell.copy()
        for match, word in assignments:
            expansion = self.expansion(Stream())
            values = [Stream(text.partition("=")[2], expansion.marks) for text in expansion.texts(word)]
            self.assign(match[1], values, word.raw, appends=bool(match[2]), exported=bool(words))
        output = self.run(words, source, stdin, carried) if words else Stream("")
        shell.cwd, self.shell = self.shell.cwd, shell
        return output

    def assign(self, name: str, values: list[Stream], source: str, appends: bool, exported: bool) -> None:
        for value in values:
            self.run(["=", name, value.text or "", *["exported"] * exported], [source], Stream())
        before = self.shell.variables.get(name) or ([Stream(PRESET[name])] if name in PRESET else [])
        if appends and before:
            values = [Stream(f"{before[-1].text or ''}{new.text}", before[-1].marks | new.marks) for new in values]
            self.shell.budget.spend(len(before[-1].text or "") * len(values))
        before = before if self.conditional else []
        self.shell.budget.spend(len(before) * len(values))
        if (
            len(before) > MOST_ROUNDS
        ):  # `flags="$flags -x"` would double them each time, and the longer holds the shorter
            before = [old for old in before if not any(f" {old.text} " in f" {new.text} " for new in values)]
        self.shell.variables[name] = before + values

    def run(
        self, words: Sequence[str], source: Sequence[str], stdin: Stream, carried: Mapping[str, Marks] | None = None
    ) -> Stream:
        self.shell.budget.spend(CHARS_PER_COMMAND + len(words) + len(stdin.text or "") // 8 + len(stdin.marks) * 8)
        command = Command(words, source, self.shell, self.parent, self.origin)
        command.stdin, command.carried, command.in_turn = stdin, carried or {}, self.in_turn
        self.commands.append(command)
        outputs = [output for effect in effects_of(command) if (output := self.apply(command, effect))]
        if words[0] in self.functions:
            outputs.append(self.start(command, Runs("", parameters=words[1:], in_turn=True), self.functions[words[0]]))
        output = joined(outputs) if outputs else Stream(None, digested(stdin.marks))
        for kind, secret in output.marks:
            is_relayed = (kind, secret) in stdin.marks or self.commands[-1] is not command
            if kind == "secret" and not (is_relayed and secret in self.readers):
                self.readers[secret] = command
        searched_for = command.options.scripts if command.name in ("grep", "rg") else ()
        given = placeholder_in(" ".join([*(word for word in words if word not in searched_for), stdin.text or ""]))
        return Stream(output.text, output.marks | mark("placeholder", given)) if given else output

    def apply(self, command: Command, effect: Effect) -> Stream | None:
        """Note an effect, or follow it. Returns what it prints."""
        if isinstance(effect, Prints):
            return effect.stream
        if isinstance(effect, Runs):
            return self.start(command, effect)
        if isinstance(effect, Misread):
            self.misread = effect.dialect
            return None
        if isinstance(effect, Copies):
            effect = effect._replace(content=self.shell.content_of(effect.source))
            self.shell.write(effect.destination, effect.content)
        elif isinstance(effect, Writes) and effect.how != "edits":
            self.shell.write(effect.path, effect.content, appends=effect.how == "adds to")
        command.effects.append(effect)
        return None

    def start(self, command: Command, runs: Runs, function: Script | None = None) -> Stream:
        outer = self.shell, self.parent, self.origin, self.depth, self.conditional, self.following, self.in_turn
        if followed := function or (runs.origin and runs.code):
            if self.following.count(followed) > 1:  # twice round a recursion shows all that it does
                return Stream()
            self.following += (followed,)
        self.descend()
        self.shell, self.parent, self.origin = self.shell_for(runs), command, runs.origin or self.origin
        self.in_turn &= runs.in_turn
        shell, budget = self.shell, self.shell.budget
        shell.budget = self.file_budget if runs.origin else budget
        try:
            for name, value in runs.variables:
                self.assign(name, [Stream(value, command.marks_in([value]))], f"{name}={value}", False, True)
            if function:
                return self.script(function, command.stdin)
            if not isinstance(runs.code, str):
                return self.run(runs.code, command.source, command.stdin, command.carried)
            self.conditional &= runs.where == "same"
            return self.text(runs.code, command.stdin if runs.fed else Stream())
        except (TooComplex, RecursionError):
            if not runs.origin or command.origin:
                raise
            command.effects.append(harm.TOO_LONG)
            return Stream()
        finally:
            shell.budget = budget
            self.shell, self.parent, self.origin, self.depth, self.conditional, self.following, self.in_turn = outer

    def shell_for(self, runs: Runs) -> Shell:
        if runs.where == "remote":
            return Shell(Scene(wrappers=self.shell.scene.wrappers), self.shell.budget)
        if runs.where == "same":
            return self.shell
        shell = self.shell.copy()
        shell.dialect = runs.dialect or shell.dialect
        shell.cwd = shell.absolute(runs.cwd) if runs.cwd else shell.cwd
        if shell.dialect == "powershell":
            shell.variables["args"] = [Stream(value) for value in runs.parameters]
        elif runs.parameters:
            shell.variables |= {str(index): [Stream(value)] for index, value in enumerate(runs.parameters, 1)}
            shell.variables["@"] = shell.variables["*"] = [Stream(" ".join(runs.parameters))]
        return shell
