"""Walks a script in the order in which it would run, and reads each command with what is known by then."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from jev_mcp.local.effects import Copies, Effect, Harm, Misread, Prints, Runs, Shows, Writes
from jev_mcp.local.notation import Command, harm
from jev_mcp.local.programs import effects_of
from jev_mcp.local.scene import MAX_SCRIPT_CHARS
from jev_mcp.local.shell import Budget
from jev_mcp.local.streams import Marks, Stream, digested, joined, mark, placeholder_in
from jev_mcp.local.syntax import Dialect, parse
from jev_mcp.local.syntax.tree import Redirect, Script, Stage, TooComplex, Word
from jev_mcp.local.syntax.words import MANY
from jev_mcp.local.trace.branches import chosen_branch, doubt_move, is_fork_bomb, missing_files, surely_runs
from jev_mcp.local.trace.expansion import Expansion
from jev_mcp.local.trace.frame import Frame
from jev_mcp.local.trace.variables import assign, bound, rounds_of

ASSIGNMENT = r"([A-Za-z_]\w*)(\+?)="
DECLARATIONS = ("export", "declare", "typeset", "local", "readonly")
LOOPS = ("for", "select", "while", "until", "block")  # the last is PowerShell's `ForEach-Object { ... }`
CHARS_PER_COMMAND = 40  # what a command costs of the budget
FILE_BUDGET = 4 * MAX_SCRIPT_CHARS  # for all the files that are looked through


class Walker:
    """Walks one text. `dialects` are all those in which the call itself is read."""

    def __init__(self, top: Frame, text: str, dialects: Sequence[Dialect] = ()) -> None:
        self.dialects = dialects
        self.commands: list[Command] = []
        self.functions: dict[str, Script] = {}
        self.file_budget = Budget(FILE_BUDGET, top.shell.budget.deadline)
        self.readers: dict[str, Command] = {}  # the last command to take in each credential
        self.misread: Dialect | None = None
        try:
            self.shown = self.text(top, text, Stream())  # what nothing captures lands in the conversation
        except (TooComplex, RecursionError):
            self.shown = Stream()
            self.note(top, "...", harm.TOO_DEEP)
        for kind, source in sorted(self.shown.marks):
            if kind == "secret" and (reader := self.readers.get(source)):
                reader.effects.append(Shows(source))

    def note(self, at: Frame, word: str, effect: Harm) -> None:
        self.commands.append(Command([word], [word], at.shell, at.parent, at.origin))
        self.commands[-1].effects.append(effect)

    def text(self, at: Frame, text: str, stdin: Stream) -> Stream:
        at.shell.budget.spend(len(text))
        afresh, outer = at.shell.copy(), self.misread
        self.misread = None
        output = self.script(at, parse(text, at.shell.dialect, at.depth)[0], stdin)
        if self.misread and (at.parent or self.misread not in self.dialects):
            afresh.dialect = self.misread
            script = parse(text, afresh.dialect, at.depth)[0]
            output = joined([output, self.script(at._replace(shell=afresh), script, stdin)])
        self.misread = outer
        return output

    def script(self, at: Frame, script: Script, stdin: Stream) -> Stream:
        shell, outputs = at.shell, []
        # Nothing runs after a link of the last `&&` chain unless that link did.
        last_chain = max((index for index, pipeline in enumerate(script) if pipeline.joint != "&&"), default=0)
        certain = shell.cwd  # the folder, leaving out the moves that may have been skipped
        for index, (pipeline, missing) in enumerate(zip(script, missing_files(script), strict=False)):
            if pipeline.joint != "&&":
                doubt_move(shell, certain)
                certain = shell.cwd
            is_piped, stream, cwd = len(pipeline.stages) > 1, stdin, shell.cwd
            conditional = at.conditional or is_piped or (bool(pipeline.joint) and index <= last_chain)
            inside = at.deeper()._replace(
                conditional=conditional,
                in_turn=at.in_turn and not pipeline.background,
                missing=shell.resolve(missing) if missing else at.missing,
            )
            for stage in pipeline.stages:
                stream = self.stage(inside, stage, stream)
                shell.cwd = cwd if is_piped else shell.cwd
            if cwd == certain != shell.cwd and surely_runs(script, index):
                certain = shell.cwd
            if shell.cwd != cwd and any(not following.joint for following in script[index + 1 : index + 2]):
                shell.unguarded_cds[shell.cwd] = cwd
            outputs.append(stream)
        doubt_move(shell, certain)
        return joined(outputs)

    def subshell(self, at: Frame, stdin: Stream, script: Script) -> Stream:
        return self.script(at.subshell(), script, stdin)

    def expansion(self, at: Frame, stdin: Stream) -> Expansion:
        return Expansion(at.shell, partial(self.subshell, at, stdin))

    def stage(self, at: Frame, stage: Stage, stdin: Stream) -> Stream:
        source = [word.raw for word in stage.words]
        writes: list[tuple[Redirect, str]] = []
        at.shell.budget.spend(len(source) * len(stage.redirects) // 8)
        for redirect in stage.redirects:
            expansion = self.expansion(at, stdin)
            for target in expansion.texts(redirect.target):
                if redirect.operator.startswith("<<"):
                    stdin = Stream(target, expansion.marks)
                elif redirect.operator == "<":
                    stdin = at.shell.content_of(target)
                    self.run(at, ["<", target], [*source, "<", redirect.target.raw], Stream())
                elif not (redirect.operator.endswith("&") and (target.isdigit() or target == "-")):
                    writes.append((redirect, target))
        output = self.compound(at, stage, stdin) if stage.keyword else self.simple(at, stage, source, stdin)
        kept = False
        for redirect, target in writes:  # zsh writes to every target, and not only to the last
            captures = redirect.descriptor in ("", "1") and target not in ("/dev/stdout", "/dev/stderr", "/dev/tty")
            words = [*source, redirect.operator, redirect.target.raw]
            self.run(at, [redirect.operator.rstrip("|!"), target], words, output if captures else Stream())
            kept |= captures
        return Stream("") if kept else output

    def compound(self, at: Frame, stage: Stage, stdin: Stream) -> Stream:
        shell, body, expansion = at.shell, stage.body, self.expansion(at, stdin)
        name, *values = [value for word in stage.words for value in expansion.arguments(word)] or [""]
        rounds: list[dict[str, list[Stream]]] = [{}]
        match stage.keyword:
            case "(":
                return self.subshell(at, stdin, body)
            case "function":
                return self.define(at, name, body, stdin)
            case "value":
                return Stream("".join(value + "\n" for value in (name, *values)), expansion.marks)
            case "param":
                arguments = shell.variables.get("args", [])
                shell.budget.spend(len(values) * len(arguments))
                shell.variables |= bound([name, *values], arguments)
                return Stream("")
            case "case" if at.origin and not values:
                body = chosen_branch(body, name)
            case "for" | "select":
                rounds = rounds_of(at, name, [Stream(value, expansion.marks) for value in values[1:]])
            case "block":
                shell.budget.spend(len(stdin.text or ""))
                rounds = rounds_of(at, "_", [Stream(line, stdin.marks) for line in (stdin.text or MANY).splitlines()])
                stdin = Stream()
        inside = at._replace(
            conditional=at.conditional or stage.keyword != "{" or shell.dialect == "sh",
            in_turn=at.in_turn and stage.keyword not in LOOPS,
            rounds=at.rounds * len(rounds),
        )
        outputs = []
        for variables in rounds:
            shell.variables |= variables
            outputs.append(self.script(inside, body, stdin))
        return joined(outputs)

    def define(self, at: Frame, name: str, body: Script, stdin: Stream) -> Stream:
        self.functions[name] = body
        at.shell.notes.add(("function", name))
        if is_fork_bomb(name, body):
            self.note(at, name + "()", harm.FORK_BOMB)
        # In a file, what is never reached is no part of this call.
        return Stream("") if at.origin else self.subshell(at, stdin, body)

    def simple(self, at: Frame, stage: Stage, source: list[str], stdin: Stream) -> Stream:
        words: list[str] = []
        carried: dict[str, Marks] = {}
        assignments: list[tuple[re.Match[str], Word]] = []
        for word in stage.words:
            may_assign = (not words or words[0] in DECLARATIONS) and "=" in word.raw
            if may_assign and (match := re.match(ASSIGNMENT, word.raw)):
                assignments.append((match, word))
            elif word.parts:
                expansion = self.expansion(at, stdin)
                words += (arguments := expansion.arguments(word))
                for argument in arguments if expansion.marks else ():
                    carried[argument] = expansion.marks.union(carried.get(argument, ()))
            else:
                words.append(word.raw)
        is_prefix = assignments and words and words[0] not in DECLARATIONS  # seen only by the command that it starts
        own = at._replace(shell=at.shell.copy()) if is_prefix else at
        for match, word in assignments:
            expansion = self.expansion(own, Stream())
            values = [Stream(text.partition("=")[2], expansion.marks) for text in expansion.texts(word)]
            for value in values:
                self.run(own, ["=", match[1], value.text or "", *["exported"] * bool(words)], [word.raw], Stream())
            assign(own, match[1], values, appends=bool(match[2]))
        output = self.run(own, words, source, stdin, carried) if words else Stream("")
        at.shell.cwd = own.shell.cwd
        return output

    def run(
        self,
        at: Frame,
        words: Sequence[str],
        source: Sequence[str],
        stdin: Stream,
        carried: Mapping[str, Marks] | None = None,
    ) -> Stream:
        at.shell.budget.spend(CHARS_PER_COMMAND + len(words) + len(stdin.text or "") // 8 + len(stdin.marks) * 8)
        command = Command(words, source, at.shell, at.parent, at.origin)
        command.stdin, command.carried, command.in_turn = stdin, carried or {}, at.in_turn
        command.missing = at.missing
        self.commands.append(command)
        outputs = [output for effect in effects_of(command) if (output := self.apply(at, command, effect))]
        if function := self.functions.get(words[0]):
            outputs.append(self.start(at, command, Runs("", parameters=words[1:], in_turn=True), function))
        output = joined(outputs) if outputs else Stream(None, digested(stdin.marks))
        for kind, secret in output.marks:
            is_relayed = (kind, secret) in stdin.marks or self.commands[-1] is not command
            if kind == "secret" and not (is_relayed and secret in self.readers):
                self.readers[secret] = command
        given = (word for word in words if word not in command.sought)
        placeholder = placeholder_in(" ".join([*given, stdin.text or ""]))
        return Stream(output.text, output.marks | mark("placeholder", placeholder)) if placeholder else output

    def apply(self, at: Frame, command: Command, effect: Effect) -> Stream | None:
        """Note an effect, or follow it. Returns what it prints."""
        match effect:
            case Prints():
                return effect.stream
            case Runs():
                return self.start(at, command, effect)
            case Misread():
                self.misread = effect.dialect
                return None
            case Copies():
                effect = effect._replace(content=at.shell.content_of(effect.source))
                at.shell.write(effect.destination, effect.content)
            case Writes() if effect.how != "edits":
                at.shell.write(effect.path, effect.content, appends=effect.how == "adds to")
        command.effects.append(effect)
        return None

    def start(self, outer: Frame, command: Command, runs: Runs, function: Script | None = None) -> Stream:
        at = outer.started_by(command, runs)
        if followed := function or (runs.origin and runs.code):
            if at.following.count(followed) > 1:  # twice round a recursion shows all that it does
                return Stream()
            at = at._replace(following=(*at.following, followed))
        for name, value in runs.variables:
            self.run(at, ["=", name, value, "exported"], [f"{name}={value}"], Stream())
            assign(at, name, [Stream(value, command.marks_in([value]))])
        if function:
            return self.script(at, function, command.stdin)
        if not isinstance(runs.code, str):
            return self.run(at, runs.code, command.source, command.stdin, command.carried)
        if runs.origin and not outer.origin:
            return self.look_through(at, command, runs.code)
        return self.text(at, runs.code, command.stdin if runs.fed else Stream())

    def look_through(self, at: Frame, command: Command, text: str) -> Stream:
        """Files have a budget of their own, and one that uses it up is asked about. It is not the call's doing."""
        budget, at.shell.budget = at.shell.budget, self.file_budget
        try:
            return self.text(at, text, Stream())
        except (TooComplex, RecursionError):
            command.effects.append(harm.TOO_LONG)
            return Stream()
        finally:
            at.shell.budget = budget
