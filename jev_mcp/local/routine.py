"""Whether a call is everyday work, of which Jev would see only words such as `npm test`.

It is an allow-list like the proof, and is read as the proof is: each step is proved read-only, or is a use that its
program declares routine. It proves nothing, since a build runs whatever the project tells it to.
"""

import re
from collections.abc import Sequence

from jev_mcp.local.calls import Call
from jev_mcp.local.notation.routine import Routine, Values, kinds_of, read_flags
from jev_mcp.local.paths import resolved, workable
from jev_mcp.local.paths.readable import is_plainly_spelt
from jev_mcp.local.paths.spelling import absolute
from jev_mcp.local.programs import look_up
from jev_mcp.local.programs.everyday import PASSED_ON, VARIABLES, is_routine_task, says_more
from jev_mcp.local.prove import SYSTEM_BINS, Proof
from jev_mcp.local.scene import Scene
from jev_mcp.local.syntax.literals import Glob, literal_of, message_of
from jev_mcp.local.syntax.tree import Pipeline, Redirect, Script, Stage, Text, Word
from jev_mcp.local.syntax.words import COMMA, matches

# Where a project keeps its own tools, and the launchers that lie at its top.
PROJECT_TOOL = r"""(?x) (?:.*/)? (?: (?:\.?venv/(?:bin|Scripts) | node_modules/\.bin | vendor/bin) / [\w.-]+
    | bin/(?:rails|rake|rspec|rubocop|phpunit) | gradlew | mvnw | manage\.py )"""
PROJECT_SCRIPT = r"(?:.*/)?(?:([\w-]+)\.sh|scripts?/([\w-]+))"  # whose name says what it does, as a task's does
SCRIPT = Routine("TASK", PASSED_ON)
SEVERAL_FOLDERS = r"\w[\w/-]*\{[\w/,-]+\}"  # src/{api,web}
PYTHON = r"py|python[\d.]*"
PLAIN_VALUE = r"(?!.*://|(?:npm|jsr|git):)[\w@+:,./*?\[\]{}()~^\\ -]*"  # tests/a.py::test_b[c], src/**/*.{js,ts}
BETWEEN_PATHS = r"[,{}]|:(?![\\/](?<=^\w:.))"  # as in `src:lib`, but not after a drive's letter
FILE_OF_FLAGS = r"@(?![\w-]+/[\w*-]+$)"  # `@flags.txt`, which many tools read in its place, but not `@shop/api`
STARTS_A_COMMAND = r"[;&<>`\n]|\$[({\w]"
MEANS_MORE_TO_CMD = r'[|%^"]'  # on Windows, npm and its kin are batch files
MOST_PLACES = 2000  # that are looked up for one call
PLACES = {"OUTPUT": workable.takes_a_build, "logs": workable.takes_a_log}


def is_routine(call: Call, scene: Scene) -> bool:
    readings = Work.readings_of(call, scene)
    return bool(readings) and all(each.text(call.command) and each.steps for each in readings)


class Work(Proof):
    steps = 0  # the routine ones that were met
    looked_up = 0
    is_working = False  # one of them is in this pipeline
    program = ""  # the last one that was started

    def script(self, script: Script) -> bool:
        """A `cd` that only `&&` follows has succeeded wherever the rest runs, so that `cd ..` can lead back."""
        last_break = max((index for index, each in enumerate(script) if each.joint != "&&"), default=0)
        for index, pipeline in enumerate(script):
            before, self.is_working = self.folders.copy(), False
            if not self.pipeline(pipeline):
                return False
            if index >= last_break and (folder := _entered_by(pipeline)):
                self.folders = [absolute(folder, each, self.scene.home) for each in before]
        return bool(script)

    def stage(self, stage: Stage) -> bool:
        if stage.keyword == "(" and self.dialect == "sh":
            with self.in_a_child():
                fits = self.script(stage.body)
            return fits and all(map(self.redirect, stage.redirects))
        return super().stage(stage)

    def literals(self, words: Sequence[Word]) -> list[str | None]:
        found = super().literals(words)
        for index, word in enumerate(words):
            if found[index] is None and index and found[index - 1] in ("-m", "-am", "-qm", "--message"):
                found[index] = message_of(word)
            elif found[0] == "mkdir" and re.fullmatch(SEVERAL_FOLDERS, word.raw):
                found[index] = word.raw
        return found

    def redirect(self, redirect: Redirect) -> bool:
        if redirect.operator in ("<<", "<<-"):  # a commit's message
            is_literal = all(isinstance(part, Text) for part in redirect.target.parts)
            return is_literal and not redirect.descriptor and self.is_working and self.program == "git"
        is_output = redirect.operator in (">", ">>", "&>") and redirect.descriptor in ("", "1", "2")
        return super().redirect(redirect) or (is_output and self.logs([literal_of(redirect.target) or ""]))

    def command(self, words: Sequence[str]) -> bool:
        start = next((index for index, word in enumerate(words) if not self.is_a_setting(word)), len(words))
        word, *args = words[start:] or [""]
        self.program, program = look_up(word, self.dialect)
        if super().command(words[start:]):
            return True
        if script := re.fullmatch(PROJECT_SCRIPT, word):
            return (
                self.dialect == "sh" and self.value("", word) and self.is_use(SCRIPT, [script[1] or script[2], *args])
            )
        program = program and (program if program.dialect == "sh" else look_up(word)[1])
        if not (program and program.routine and self.is_the_program(word) and self.is_passed_whole(args)):
            return False
        return any(self.is_use(entry, args) for entry in program.routine)

    def is_a_setting(self, word: str) -> bool:
        name, equals, value = word.partition("=")
        kind = kinds_of(VARIABLES).get(name) if equals and self.dialect == "sh" else None
        return kind is not None and not says_more(value) and self.value(kind, value)

    def is_the_program(self, word: str) -> bool:
        folder, slash, spelling = word.rpartition("/")
        is_named = spelling == look_up(word)[0] or re.fullmatch(PYTHON, spelling)
        is_installed = not slash or folder in SYSTEM_BINS[1:]
        return bool(is_named and (is_installed or (re.fullmatch(PROJECT_TOOL, word) and self.value("", word))))

    def is_passed_whole(self, args: Sequence[str]) -> bool:
        text = "".join(args)
        return self.dialect == "sh" or not (COMMA in text or re.search(MEANS_MORE_TO_CMD, text))

    def is_use(self, entry: Routine, args: Sequence[str]) -> bool:
        found = _read(entry, args)
        if found is None or not (entry.only_if is None or entry.only_if(found[1])):
            return False
        values, operands = found
        with self.in_a_child():
            if not all(self.enter(value) for kind, value in values if kind == "FOLDER"):
                return False
            if not all(self.value(kind, value) for kind, value in [("", "."), *values]):
                return False
            if entry.operands == "logs":
                return self.logs(operands)
            if entry.operands == "command":  # no proof will do: to a runner, `test` may be the project's own
                before = self.steps
                return self.command(operands) and self.steps > before
            fits = all(self.operand(entry, word) for word in operands)
        self.steps += fits
        self.is_working |= fits
        return fits

    def operand(self, entry: Routine, word: str) -> bool:
        if entry.operands == "tasks":
            return is_routine_task(word)
        if entry.operands == "folders" and all(workable.is_scratch(path, self.scene) for path in self.places(word)):
            return True
        is_for_a_task = "TASK" in entry.when and "/" not in word and "." not in word
        return entry.operands != "none" and not (is_for_a_task and says_more(word)) and self.value("", word)

    def logs(self, words: Sequence[str]) -> bool:
        return self.is_working and all(self.value("logs", word) for word in words)

    def value(self, kind: str, word: str) -> bool:
        if kind != "TEXT" and re.match(FILE_OF_FLAGS, word):
            return False
        if kind in ("TEXT", "PATTERN"):
            return not isinstance(word, Glob) and (kind == "TEXT" or not re.search(STARTS_A_COMMAND, word))
        if kind not in ("", "FOLDER", *PLACES):
            return any(matches(word, choice) for choice in kind.split("|")) and " " not in word
        fits = PLACES.get(kind, workable.is_project_work)
        paths = (path for piece in re.split(BETWEEN_PATHS, word) for path in self.places(piece))
        return bool(re.fullmatch(PLAIN_VALUE, word)) and all(fits(path, self.scene) for path in paths)

    def places(self, word: str) -> list[str]:
        """Where it may lead. The root stands for anywhere, which is where an unusual spelling or one too many may."""
        self.looked_up += len(self.folders)
        is_plain = self.looked_up <= MOST_PLACES and is_plainly_spelt(word, self.dialect, self.scene)
        path = word.removesuffix("...") or "."  # Go's name for all that lies below
        return [resolved(path, folder, self.scene) for folder in self.folders] if is_plain else ["/"]


def _entered_by(pipeline: Pipeline) -> str | None:
    stage, *others = pipeline.stages
    is_plain = not (others or stage.leading or stage.redirects or pipeline.joint == "||")
    return literal_of(stage.words[1]) if is_plain and len(stage.words) == 2 and stage.words[0].raw == "cd" else None


def _read(entry: Routine, args: Sequence[str]) -> tuple[Values, list[str]] | None:
    """The values and operands of this use, or None if the arguments spell another."""
    values: Values = []
    for step in entry.when.split():
        found = ([], list(args)) if step[0] == "-" else read_flags(args, entry.before, in_order=True)
        if not (found and found[1] and _is_step(found[1][0], step)):
            return None
        values += found[0] + [("", found[1][0])] * ("*" in step)
        args = found[1][1:]
    found = read_flags(args, entry.flags, in_order=entry.operands == "command")
    return found and (values + found[0], found[1])


def _is_step(word: str, step: str) -> bool:
    return is_routine_task(word) if step == "TASK" else any(matches(word, choice) for choice in step.split("|"))
