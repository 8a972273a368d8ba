"""Shortens the pure data in a command, and never what would run."""

import re
from collections.abc import Callable, Iterator

from jev_mcp.local.syntax.sh import Parser
from jev_mcp.local.syntax.tree import Script, Stage, Substitution, Text, TooComplex, Variable, Word
from jev_mcp.local.syntax.words import is_glob, names

# Programs that only store or show their input, by their leading words, with the flags whose value is prose.
KEEPERS = {
    "cat": "",
    "tee": "",
    "pbcopy": "",
    "wc": "",
    "git commit": "-m -am --message",
    "git tag": "-m --message",
    "git notes": "-m --message",
    "git merge": "-m --message",
    "git stash": "-m --message",
    "gh pr": "-b --body -t --title",
    "gh issue": "-b --body -t --title",
    "gh release": "-n --notes -t --title",
    "glab mr": "-d --description -m --message -t --title",
    "glab issue": "-d --description -m --message -t --title",
}
PRINTERS = ("echo", "printf")
# Files that a program runs without being given their name.
RECIPES = "makefile gnumakefile justfile package.json rakefile taskfile.yml dockerfile conftest.py setup.py mise.toml"
# After these, a file that the command wrote is still only data.
BYSTANDERS = "cd mkdir ls wc head tail true touch chmod rm git gh glab"


def shorten_data(command: str, cut: Callable[[str], str]) -> str:
    parser = Parser(command)
    try:
        script = parser.script()
    except (TooComplex, RecursionError):
        return command
    if parser.doubtful:
        return command
    stages = [stage for pipeline in script for stage in pipeline.stages]
    others = [stage for stage in stages if not (_is_keeper(stage) or _program(stage) in names(BYSTANDERS))]
    words = [word for stage in others for word in _all_words(stage)]
    named = " ".join(word.raw for word in words)
    plain = not any(stage.keyword for stage in others) and not any(map(_is_open_ended, words))

    def is_data(file: str) -> bool:
        """A file that was just written is code if another program names it, or might by a glob or a variable."""
        name = file.strip("'\"").rpartition("/")[2]
        unnamed = not re.search(rf"(?<![\w-]){re.escape(name.rpartition('.')[0] or name)}(?![\w-])", named)
        return not others or (plain and unnamed and "$" not in name and name.lower() not in names(RECIPES))

    pieces, done = [], 0
    for start, end in sorted(_data(script, is_data)):
        pieces += [command[done:start], cut(command[start:end])]
        done = end
    return "".join([*pieces, command[done:]])


def _data(script: Script, is_data: Callable[[str], bool]) -> Iterator[tuple[int, int]]:
    for pipeline in script:
        for stage in reversed(pipeline.stages):
            if not _is_keeper(stage) or any(_feeds_a_process(word) for word in _all_words(stage)):
                break  # all that is upstream may be this program's code
            if not all(map(is_data, _files_written(stage))):
                break
            for redirect in stage.redirects:
                if redirect.operator in ("<<", "<<-") and _is_inert(redirect.target):
                    body = redirect.target
                    yield body.start, body.start + len(body.raw.removesuffix("\n"))
                elif redirect.operator == "<<<":
                    yield from _inside_quotes(redirect.target)
            for word in _prose(stage):
                yield from _inside_quotes(word)


def _is_open_ended(word: Word) -> bool:
    parts = word.parts or [Text(word.raw, quoted=False)]
    return any(not isinstance(part, Text) or (not part.quoted and is_glob(part.text)) for part in parts)


def _program(stage: Stage) -> str:
    return stage.words[0].raw if stage.words and not stage.keyword else ""


def _prose_flags(stage: Stage) -> str | None:
    return KEEPERS.get(_program(stage), KEEPERS.get(" ".join(word.raw for word in stage.words[:2])))


def _is_keeper(stage: Stage) -> bool:
    if _program(stage) in PRINTERS:
        return not any(word.raw.startswith("-v") for word in stage.words[1:2])
    return not stage.keyword and _prose_flags(stage) is not None


def _files_written(stage: Stage) -> list[str]:
    targets = [redirect.target.raw for redirect in stage.redirects if ">" in redirect.operator]
    targets += (word.raw for word in stage.words[1:] if _program(stage) == "tee" and word.raw[0] != "-")
    return [target for target in targets if target not in ("1", "2", "/dev/null")]


def _all_words(stage: Stage) -> list[Word]:
    return [*stage.words, *(redirect.target for redirect in stage.redirects)]


def _feeds_a_process(word: Word) -> bool:
    return word.raw.startswith((">(", "/dev/tcp", "/dev/udp"))


def _prose(stage: Stage) -> Iterator[Word]:
    flags = names(_prose_flags(stage) or "")
    for before, word in zip(stage.words, stage.words[1:], strict=False):
        if _program(stage) in PRINTERS or before.raw in flags or word.raw.partition("=")[0] in flags:
            yield word


def _is_inert(word: Word) -> bool:
    return all(isinstance(part, Text) or (isinstance(part, Variable) and not part.operand) for part in word.parts)


def _inside_quotes(word: Word) -> Iterator[tuple[int, int]]:
    if _is_inert(word):
        opening = word.raw.find(word.raw[-1])
        if word.raw[-1] in "'\"" and opening < len(word.raw) - 1:
            yield word.start + opening + 1, word.start + len(word.raw) - 1
    elif word.raw.partition("$(")[0].endswith('"') and len(substitutions := _substitutions(word)) == 1:
        yield from _data(substitutions[0].script, lambda file: False)


def _substitutions(word: Word) -> list[Substitution]:
    """Those spelt `$(...)`. Backticks are parsed from a copy, so their positions are not the command's."""
    found = [part for part in word.parts if isinstance(part, Substitution)]
    return found if "`" not in word.raw.partition("$(")[0] else []
