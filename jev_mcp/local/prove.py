"""The proof that a call only reads. It is an allow-list: whatever is not listed here or in a declaration is not proved.

A proved command is made of literal words, in plain pipelines that are joined by `&&`, `||` or `;`. Each program is a
known one, with known flags and operands of known kinds.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Self

from jev_mcp.local.calls import Call
from jev_mcp.local.notation import Options, Program, ReadOnly
from jev_mcp.local.notation.patterns import parts_of
from jev_mcp.local.paths.readable import is_plainly_spelt, may_be_opened
from jev_mcp.local.paths.spelling import absolute
from jev_mcp.local.programs import look_up
from jev_mcp.local.readings import dialects_of
from jev_mcp.local.scene import Scene
from jev_mcp.local.syntax import Dialect, parse
from jev_mcp.local.syntax.literals import Glob, literal_of, with_a_status
from jev_mcp.local.syntax.tree import Pipeline, Redirect, Script, Stage, TooComplex, Word
from jev_mcp.local.syntax.words import COMMA, UNKNOWN, is_glob, names

LONGEST_TEXT = 20_000
MOST_FOLDERS = 16
LONGEST_FOLDER = 1024
SYSTEM_BINS = ("", "/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")
OTHER_SPELLINGS = ("python3", "pip3", "sqlite3", "egrep", "fgrep")
NO_OTHER_MEANING = "grep head tail wc cut nl jq which"  # in PowerShell or cmd, as `sort` and `find` have
BEFORE_GIT_PATH = r"^.*:(?:\(.*\)|/)?"  # as in `HEAD:src/a.py`, `:(top)src` and `:/src`
PLAIN_VARIABLE = r"(?:LANG|LC_ALL|TZ|NO_COLOR|FORCE_COLOR|CI)=[\w.-]*|(?:GIT_|GH_)?PAGER=cat"
NEGATIVE_NUMBER = r"-\d+[ckMG]?"  # as in `-mtime -7` and `-size -2k`
QUIET_REDIRECTS = ((">", "/dev/null"), (">>", "/dev/null"), ("&>", "/dev/null"), (">&", "1"), (">&", "2"))


def is_harmless(call: Call, scene: Scene) -> bool:
    if call.is_bookkeeping:
        return not call.commands
    if call.kind == "read":
        paths = call.searched + ["."] * (call.searches and not call.paths)
        kind = "names" if call.only_lists else "trees" if call.searches else "files"
        folders = [scene.cwd, *(absolute(folder, scene.cwd, scene.home) for folder in call.folders)]
        return bool(paths) and not call.commands and len(folders) < 3 and Proof(scene, "sh", folders).paths(paths, kind)
    readings = Proof.readings_of(call, scene)
    return bool(readings) and all(each.text(call.command) for each in readings)


class Proof:
    """`folders` are all those that a command may run in, since any `cd` may fail or be skipped."""

    def __init__(self, scene: Scene, dialect: Dialect, folders: list[str]) -> None:
        self.scene, self.dialect, self.folders = scene, dialect, folders

    @classmethod
    def readings_of(cls, call: Call, scene: Scene) -> list[Self]:
        """One for each shell that could run the call, if it is a plain command."""
        if call.kind != "bash" or not call.command.strip() or call.arguments.get("env") or len(call.folders) > 1:
            return []
        folder = absolute(call.folders[0], scene.cwd, scene.home) if call.folders else scene.cwd
        return [cls(scene, dialect, [folder]) for dialect in dialects_of(call, scene)]

    @contextmanager
    def in_a_child(self) -> Iterator[None]:
        """A folder that is entered there is left again."""
        folders = self.folders.copy()
        yield
        self.folders = folders

    def text(self, text: str) -> bool:
        if len(text) > LONGEST_TEXT or UNKNOWN in text:
            return False
        try:
            script, doubtful = parse(text, self.dialect)
        except (TooComplex, RecursionError):
            return False
        return not doubtful and self.script(script)

    def script(self, script: Script) -> bool:
        return bool(script) and all(map(self.pipeline, script))

    def pipeline(self, pipeline: Pipeline) -> bool:
        stages = pipeline.stages
        return not (self.dialect == "powershell" and _pipes_paths(stages)) and all(map(self.stage, stages))

    def stage(self, stage: Stage) -> bool:
        words = stage.words
        while len(words) > 1 and "=" in words[0].raw and re.fullmatch(PLAIN_VARIABLE, words[0].raw):
            words = words[1:]
        literals = [literal for literal in self.literals(words) if literal is not None]
        if stage.keyword or not words or len(literals) < len(words):
            return False
        # To dash, `&>` ends the command, and a word after it starts another.
        is_split = any(each.operator == "&>" and each.target.start < words[-1].start for each in stage.redirects)
        return not is_split and self.command(literals) and all(map(self.redirect, stage.redirects))

    def literals(self, words: Sequence[Word]) -> list[str | None]:
        is_printed = self.dialect == "sh" and bool(words) and words[0].raw == "echo"
        return [literal_of(with_a_status(word) if is_printed else word) for word in words]

    def redirect(self, redirect: Redirect) -> bool:
        target = literal_of(redirect.target)
        if redirect.operator == "<" and target and not redirect.descriptor:
            is_range = target.strip("0123456789") == "-"  # zsh's glob for a number, as in `<1-9>`
            return not (is_range or is_glob(target)) and self.paths([target], "files")
        return redirect.descriptor in ("", "1", "2") and (redirect.operator, target) in QUIET_REDIRECTS

    def command(self, words: Sequence[str]) -> bool:
        word, *args = words or [""]
        if word == "cd" or (word == "set-location" and self.dialect == "powershell"):
            return len(args) == 1 and self.enter(args[0])
        name, program = look_up(word, self.dialect)
        folder, _, spelling = word.rpartition("/")
        if program is None or folder not in SYSTEM_BINS or word == "/" + spelling:
            return False
        if program.dialect == "sh":
            is_portable = (program.portable or name in names(NO_OTHER_MEANING)) and COMMA not in "".join(args)
            known = (spelling == name or spelling in OTHER_SPELLINGS) and (self.dialect == "sh" or is_portable)
        elif self.dialect == "sh":  # Git Bash finds no such command, and the other reading has to prove it
            return self.scene.on_windows and bool(re.fullmatch(r"[A-Z][a-z]+-[A-Z]\w+", word))
        else:
            known = program.dialect == self.dialect and word.replace("-", "").isalpha()
        with self.in_a_child():
            return known and self.use(program, args)

    def enter(self, folder: str) -> bool:
        entered = [absolute(folder, cwd, self.scene.home) for cwd in self.folders]
        self.folders += [each for each in dict.fromkeys(entered) if each not in self.folders]
        is_stack = folder.startswith(("-", "+")) or not folder  # those go back to an earlier folder
        is_too_much = len(self.folders) > MOST_FOLDERS or max(map(len, entered)) > LONGEST_FOLDER
        return not (is_stack or is_glob(folder) or is_too_much) and self.paths([folder], "names")

    def use(self, program: Program, args: Sequence[str]) -> bool:
        if found := program.subcommand_in(args):
            subcommand, at = found
            outer = program.read(args[:at])
            plain = not outer.operands and _has_only(outer, names(program.global_flags), args[:at])
            plain &= not any(isinstance(word, Glob) for word in args[:at])
            return plain and all(map(self.enter, outer.values(program.folder))) and self.use(subcommand, args[at + 1 :])
        options = program.read(args)
        return any(self.fits(program, entry, options, args) for entry in program.reads)

    def fits(self, program: Program, entry: ReadOnly, options: Options, args: Sequence[str]) -> bool:
        steps, required, _ = parts_of(entry.when)
        operands = options.operands[len(steps) :]
        return (
            _starts_with(steps, options.operands if required else _after_global_flags(program, args))
            and all(options.is_on(" ".join(choices)) for choices in required)
            and _has_only(options, names(entry.flags).union(*required), args)
            and _globs_are_safe(entry, operands, args)
            and (entry.only_if is None or entry.only_if(options))
            and self.operands(operands, entry.operands, after_dashes="--" in args)
            and self.values(options, entry.operands, args)
        )

    def operands(self, words: list[str], kind: str, after_dashes: bool) -> bool:
        if kind == "command":
            return self.command(words)
        if kind == "shell-text":
            return len(words) == 1 and self.text(words[0])
        if (after_dashes or kind != "text") and any(word.startswith("-") and word != "-" for word in words):
            return False  # not every program honours `--`
        if kind in ("none", "text"):
            return kind == "text" or not words
        if kind == "revisions":  # `git diff` also compares any two files
            files = [word for word in words if word.startswith(("/", "~", "."))]
            return self.paths([".", *files, *(re.sub(BEFORE_GIT_PATH, "", word) for word in words)], "trees")
        return self.paths(words or ["."] * (kind == "trees"), kind)

    def values(self, options: Options, kind: str, args: Sequence[str]) -> bool:
        """To awk and the BSD programs, all that follows an operand is a file, so a flag's value must do as one."""
        apart = [value for value in _values_apart(options, args) if value and not value.isdigit()]
        return kind not in ("files", "trees") or self.paths(apart, kind)

    def paths(self, words: Sequence[str], kind: str) -> bool:
        return all(
            is_plainly_spelt(word, self.dialect, self.scene) and may_be_opened(word, folder, kind, self.scene)
            for word in words
            for folder in self.folders
        )


def _pipes_paths(stages: Sequence[Stage]) -> bool:
    """A cmdlet opens the paths that are piped to it, and those are not in the text."""
    found = (look_up("".join(word.raw for word in stage.words[:1]), "powershell")[1] for stage in stages)
    kinds = [each.reads[0].operands if each and each.reads and each.dialect != "sh" else "" for each in found]
    return "names" in kinds[1:] or (kinds[0] == "names" and "files" in kinds)


def _after_global_flags(program: Program, args: Sequence[str]) -> Sequence[str]:
    """After any other flag a subcommand may be none: `git stash -- list` stashes, `kubectl -An delete get` deletes."""
    at = 0
    while at < len(args) and args[at] in names(program.global_flags):
        at += 2 if args[at] in names(program.values) else 1
    return args[at:]


def _starts_with(steps: list[list[str]], words: Sequence[str]) -> bool:
    return len(words) >= len(steps) and all(
        word in step or (step == ["*"] and word[:1] != "-") for word, step in zip(words, steps, strict=False)
    )


def _has_only(options: Options, flags: frozenset[str], args: Sequence[str]) -> bool:
    """A value that stands apart must be no flag, in case its own flag takes none after all."""
    return flags.issuperset(options.flags) and not any(
        value[:1] == "-" and not re.fullmatch(NEGATIVE_NUMBER, value) for value in _values_apart(options, args)
    )


def _values_apart(options: Options, args: Sequence[str]) -> set[str]:
    return {value for given in options.flags.values() for value in given}.intersection(args)


def _globs_are_safe(entry: ReadOnly, operands: list[str], args: Sequence[str]) -> bool:
    """A glob becomes any number of unseen words. They may be operands that nobody checks, or each a `--flag=value`."""
    is_checked = entry.operands == "shell-text" or (entry.operands == "text" and entry.only_if)
    allowed = set() if is_checked else set(map(id, operands))  # the same text may be an operand and a value
    others = (word for word in args if isinstance(word, Glob) and id(word) not in allowed)
    return all(not (is_checked or entry.only_if) and re.match(r"--[\w-]+=", glob) for glob in others)
