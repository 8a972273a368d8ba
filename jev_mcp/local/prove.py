"""The proof that a call only reads. It is an allow-list: whatever is not listed here or in a declaration is not proved.

A proved command is made of literal words, in plain pipelines that are joined by `&&`, `||` or `;`. Each program is a
known one, with known flags and operands of known kinds.
"""

import re
from collections.abc import Sequence

from jev_mcp.local.calls import Call
from jev_mcp.local.credential_names import role_of
from jev_mcp.local.notation import Options, Program, ReadOnly
from jev_mcp.local.notation.patterns import parts_of
from jev_mcp.local.paths import could_find_credential, in_project, is_a, is_credential, resolved, within
from jev_mcp.local.paths.kept import holds_kept
from jev_mcp.local.paths.spelling import absolute, has_drive, is_under
from jev_mcp.local.programs import look_up
from jev_mcp.local.readings import dialects_of
from jev_mcp.local.scene import Scene
from jev_mcp.local.syntax import Dialect, parse
from jev_mcp.local.syntax.tree import Redirect, Stage, Text, Word
from jev_mcp.local.syntax.words import UNKNOWN, is_glob, names

LONGEST_TEXT = 20_000
MOST_FOLDERS = 16
SYSTEM_BINS = ("", "/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")
OTHER_SPELLINGS = ("python3", "pip3", "sqlite3", "egrep", "fgrep")
# Unquoted text that every shell takes as it stands, or as a glob. `@{u}` is git's, and no brace expansion.
PLAIN_TEXT = r"(?:[\w@%+=:,./*?\[\]~^!-]|\{(?:\w+[.-]?)*+\})*"
EXPANDS_AT_START = r"[*?\[^]|=\w|~[^/]"  # to a name that may be a flag, to a program's path, to another user's home
PLAIN_VARIABLE = r"(?:LANG|LC_ALL|TZ|NO_COLOR|FORCE_COLOR|CI)=[\w.-]*|(?:GIT_|GH_)?PAGER=cat"
NEGATIVE_NUMBER = r"-\d+[a-zA-Z]?"  # as in `-mtime -7` and `-size -2k`
QUIET_REDIRECTS = ((">", "/dev/null"), (">>", "/dev/null"), ("&>", "/dev/null"), (">&", "1"), (">&", "2"))


class Glob(str):
    """A word that the shell replaces with the names of files."""


def is_harmless(call: Call, scene: Scene) -> bool:
    if call.is_bookkeeping:
        return not call.commands
    if call.kind == "read":
        paths = call.searched + ["."] * (call.searches and not call.paths)
        kind = "names" if call.only_lists else "trees" if call.searches else "files"
        folders = [scene.cwd, *(absolute(folder, scene.cwd, scene.home) for folder in call.folders)]
        return bool(paths) and not call.commands and len(folders) < 3 and Proof(scene, "sh", folders).paths(paths, kind)
    if call.kind != "bash" or not call.command.strip() or call.arguments.get("env") or len(call.folders) > 1:
        return False
    folder = absolute(call.folders[0], scene.cwd, scene.home) if call.folders else scene.cwd
    return all(Proof(scene, dialect, [folder]).text(call.command) for dialect in dialects_of(call, scene))


class Proof:
    """`folders` are all those that a command may run in, since any `cd` may fail or be skipped."""

    def __init__(self, scene: Scene, dialect: Dialect, folders: list[str]) -> None:
        self.scene, self.dialect, self.folders = scene, dialect, folders

    def text(self, text: str) -> bool:
        if len(text) > LONGEST_TEXT or UNKNOWN in text:
            return False
        script, doubtful = parse(text, self.dialect)
        stages = (stage for pipeline in script for stage in pipeline.stages)
        return bool(script) and not doubtful and all(map(self.stage, stages))

    def stage(self, stage: Stage) -> bool:
        words = stage.words
        while len(words) > 1 and "=" in words[0].raw and re.fullmatch(PLAIN_VARIABLE, words[0].raw):
            words = words[1:]
        literals = [literal for literal in map(_literal, words) if literal is not None]
        plain = not stage.keyword and len(literals) == len(words) and all(map(self.redirect, stage.redirects))
        return plain and self.command(literals)

    def redirect(self, redirect: Redirect) -> bool:
        target = _literal(redirect.target)
        if redirect.operator == "<" and target and not redirect.descriptor:
            return not is_glob(target) and self.paths([target], "files")
        return redirect.descriptor in ("", "1", "2") and (redirect.operator, target) in QUIET_REDIRECTS

    def command(self, words: Sequence[str]) -> bool:
        word, *args = words or [""]
        if word == "cd":
            return len(args) == 1 and self.enter(args[0])
        name, program = look_up(word, self.dialect)
        folder, _, spelling = word.rpartition("/")
        if program is None or folder not in SYSTEM_BINS or word == "/" + spelling:
            return False
        if program.dialect == "sh":
            known = (spelling == name or spelling in OTHER_SPELLINGS) and (self.dialect == "sh" or program.portable)
        else:
            known = program.dialect == self.dialect and word.replace("-", "").isalpha()
        return known and Proof(self.scene, self.dialect, self.folders.copy()).use(program, args)

    def enter(self, folder: str) -> bool:
        entered = [absolute(folder, cwd, self.scene.home) for cwd in self.folders]
        self.folders += [each for each in dict.fromkeys(entered) if each not in self.folders]
        is_stack = folder.startswith(("-", "+")) or not folder  # those go back to an earlier folder
        return not (is_stack or is_glob(folder)) and len(self.folders) <= MOST_FOLDERS and self.paths([folder], "names")

    def use(self, program: Program, args: Sequence[str]) -> bool:
        if found := program.subcommand_in(args):
            subcommand, at = found
            outer = program.read(args[:at])
            plain = not outer.operands and _has_only(outer, names(program.global_flags), args[:at])
            return plain and all(map(self.enter, outer.values(program.folder))) and self.use(subcommand, args[at + 1 :])
        options = program.read(args)
        return any(self.fits(entry, options, args) for entry in program.reads)

    def fits(self, entry: ReadOnly, options: Options, args: Sequence[str]) -> bool:
        steps, required, _ = parts_of(entry.when)
        leading, operands = options.operands[: len(steps)], options.operands[len(steps) :]
        return (
            len(leading) == len(steps)
            and all(
                word in step or (step == ["*"] and word[:1] != "-") for word, step in zip(leading, steps, strict=True)
            )
            and all(not options.flags.keys().isdisjoint(choices) for choices in required)
            and _has_only(options, names(entry.flags).union(*required), args)
            and not any(isinstance(word, Glob) for word in options.scripts + leading * (entry.operands == "command"))
            and (entry.only_if is None or entry.only_if(options))
            and self.operands(operands, entry.operands)
        )

    def operands(self, words: list[str], kind: str) -> bool:
        if kind in ("none", "text"):
            return kind == "text" or not words
        if kind == "command":
            return self.command(words)
        if kind == "shell-text":
            return len(words) == 1 and not isinstance(words[0], Glob) and self.text(words[0])
        if any(word.startswith("-") and word != "-" for word in words):  # not every program honours `--`
            return False
        if kind == "revisions":  # `HEAD:src/a.py`, `:(top)src` and `:/src` each end in a path
            return self.paths([".", *(re.sub(r"^.*:(?:\(.*\)|/)?", "", word) for word in words)], "trees")
        return self.paths(words or ["."] * (kind == "trees"), kind)

    def paths(self, words: Sequence[str], kind: str) -> bool:
        for word in words:
            spelt = word.replace("\\", "/")
            # To open a share sends the user's login to its host, and PowerShell's `env:` is the environment.
            is_elsewhere = spelt.startswith("//") or (self.dialect != "sh" and ":" in spelt[2 * has_drive(spelt) :])
            is_misspelt = spelt != word and self.dialect == "sh" and not self.scene.on_windows
            if is_elsewhere or is_misspelt or UNKNOWN in word or (is_glob(word) and ".." in word.lstrip("./")):
                return False
            for folder in self.folders:
                path = resolved(word, folder, self.scene)
                if is_credential(path) or not (kind == "names" or _holds_no_credential(path, kind, self.scene)):
                    return False
        return True


def _literal(word: Word) -> str | None:
    parts = word.parts or [Text(word.raw, quoted=False)]
    texts = [part for part in parts if isinstance(part, Text)]
    whole, bare = "".join(part.text for part in texts), "".join(part.text for part in texts if not part.quoted)
    if len(texts) < len(parts) or not re.fullmatch(PLAIN_TEXT, bare):
        return None
    if whole == "[" or not bare:
        return whole
    return None if re.match(EXPANDS_AT_START, whole) else Glob(whole) if is_glob(bare) else whole


def _has_only(options: Options, flags: frozenset[str], args: Sequence[str]) -> bool:
    """A value that stands apart must be one word and no flag, in case its flag takes none after all."""
    values = (value for given in options.flags.values() for value in given)
    return flags.issuperset(options.flags) and not any(
        isinstance(value, Glob) or (value[:1] == "-" and value in args and not re.fullmatch(NEGATIVE_NUMBER, value))
        for value in values
    )


def _holds_no_credential(path: str, kind: str, scene: Scene) -> bool:
    """A source file, published code, or something that lies in this project or well inside another."""
    parts, local = path.lower().split("/"), in_project(path, scene)
    if within(path, "may-hold-credential") or any(name[:1] == "." and is_glob(name) for name in parts):
        return False
    if holds_kept(path, scene):
        return False
    if is_a(path, "source") or within(path, "library"):
        return not within(path, "personal") or not is_glob(path)
    is_named_for_one = could_find_credential(parts[-1]) or role_of(parts[-1].partition(".")[0])
    holds_home = bool(scene.home) and is_under(absolute("~", "", scene.home), absolute(path, "", scene.home))
    if holds_home or (is_named_for_one and not (local and kind == "trees")):
        return False
    if local:  # a folder such as `~/.config/gh` is no project, though a call may run there
        return not within(path, "personal") or resolved(scene.cwd, "", scene).count("/") > 2
    if parts[0] == ".." or any(map(is_glob, parts[:3])) or within(path, "personal"):
        return False
    if parts[0] == "~":
        return len(parts) > (2 if kind == "trees" else 3)
    if within(path, "temporary"):
        return not is_a(path, "temporary")
    return not (within(path, "system") or within(path, "vital") or path.startswith("/inet"))  # gawk's network
