"""Decide whether a command failed, then find the most telling line of its output."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from jev_mcp.verdicts import FailureClass

from .signs import EXIT_CODES, SIGNS, Signs

if TYPE_CHECKING:
    from .shape import Shape

# Programs report a failure as they start or as they stop, so the middle of a long output is passed over.
_HEAD, _TAIL, _LINE = 12_000, 28_000, 400

# What task runners, Compose, BuildKit and CI put before each line of the program that they run.
_LABEL = (
    r"^(?:[@\w/.-]+[: ](?:test|build|lint|typecheck|check)[\w:-]*: |\[[\w-]+:[\w:-]+\] |#\d+ \d+\.\d+ |\d{4}-\S+z ) *"
)
_WILDCARDS = {"^": "^", "$": "$", "#": r"[1-9]\d{0,9}+", "*": ".{0,200}?"}
# Warnings, passing tests, commit subjects, and quoted source or diffs: these only mention errors.
_ASIDE = r"""(?x) (?:\S{1,30}\ ){0,2} \[?(?:warn|warning|deprecated|debug|info|notice)\b (?!:\ data\ race|:\ retrying)
    | [\u2713\u2714\u221a] | \(pass\) | ---\ (?:pass|skip) | ===\ run | ok\  | pass(?:ed)?\  | .*\ passed\ +\[
    | .*\.\.\.\ ok$ | [0-9a-f]{7,12}\ [a-z] | \[[\w/.-]+\ [0-9a-f]{7,12}\]
    | >?\ ?\d+\ ?[|\u2502\u2192] | \+ | // | \#\  | \S+:\d+:(?:\d+:)?\ (?:warning|note): | \S+\.\w{1,4}:\d+:(?:\t|\ {2})
    | (?:raise|except|throw|catch|return|if|def|func|import|from)\ (?!you\b|cycle\b)"""
# A line that is worded as an error: `TypeError: ...`, `could not open x`, `cp: a.txt: No such file`.
_ERROR = r"(?:error|exception)\b|\b(?:fatal|err[!:]|failed|cannot|could not|unable to)|^[\w./()-]+:(?:\w+:)* .*: "
# A runner's summary with no failure in it: `12 passed in 0.4s`, `test result: ok`, `BUILD SUCCESS`.
_ALL_PASSED = (
    r"(?m)^(?:0 fail|ok  ?\t|test result: ok|build success|=* ?\d+ passed[^f\n]* in \d|tests:? +\d+ passed|pass$|ok$)"
)


def classify_failure(output: str, command: str = "", exit_code: int | None = None) -> FailureClass:
    """The kind of failure, "no_failure" if there was none, and "unknown" for one that no sign explains."""
    lines = _lines(output)
    if not exit_code and not any(_matches("\n".join(lines))):
        return "no_failure"
    from .shape import shape_of  # only now, since it loads what is known of programs

    shape = shape_of(command)
    if exit_code == 0 and not shape.hides_status:
        return "no_failure"
    failed = exit_code not in (None, 0, 141) and not (exit_code == 1 and shape.asks)  # 141: the reader of a pipe left
    only_complains = (failed and len(lines) <= 10) or (shape.complains_namelessly and len(lines) <= 2)
    if shape.only_shows and not only_complains:
        lines = [line for line in lines if _is_own_complaint(line, shape)]
    text = "\n".join(lines)
    found = list(_matches(text))
    failed = failed or _shows_failure(found, text, shape)
    if not failed:
        return "no_failure"
    by_status = EXIT_CODES.get(exit_code or 0, "unknown")
    return next((signs.failure_class for signs, _ in found if signs.failure_class != "unknown"), by_status)


def _lines(output: str) -> list[str]:
    if len(output) > _HEAD + _TAIL:
        output = f"{output[:_HEAD]}\n{output[-_TAIL:]}"
    if "\x1b" in output:
        output = re.sub(r"\x1b\[[0-9;?]{0,40}[A-Za-z]", "", output)
    lines = dict.fromkeys(line.strip()[:_LINE] for line in output.lower().splitlines())
    label = re.compile(_LABEL)
    return [label.sub("", line) for line in lines if line]


def _is_own_complaint(line: str, shape: "Shape") -> bool:
    speaker, colon, _ = line.partition(":")
    speaker = speaker.removeprefix("/usr").removeprefix("/bin/")
    if speaker in ("fatal", "error") or speaker.startswith("error "):
        return shape.complains_namelessly
    return bool(colon) and (speaker in shape.programs or speaker in ("sh", "bash", "zsh", "dash", "(eval)"))


def _shows_failure(found: list[tuple[Signs, str]], text: str, shape: "Shape") -> bool:
    """Passing tests print errors on purpose, so after their summary only a failed test or build counts."""
    if found and re.search(_ALL_PASSED, text):
        return any(signs.proof and signs.failure_class == "code_bug" for signs, _ in found)
    return any(signs.proof or re.search(_ERROR, line) or _is_own_complaint(line, shape) for signs, line in found)


def _matches(text: str) -> Iterator[tuple[Signs, str]]:
    """Each sign's first line, in the order of the table."""
    for signs, literal, sign in _table() if text else ():
        at = text.find(literal)
        while at >= 0:
            end = text.find("\n", at) % (len(text) + 1)
            line = text[text.rfind("\n", 0, at) + 1 : end]
            if (sign == literal or _pattern(sign).search(line)) and not re.match(_ASIDE, line):
                yield signs, line
                break
            at = text.find(literal, end)


@cache
def _table() -> list[tuple[Signs, str, str]]:
    """Each sign with its longest plain piece, which decides cheaply whether its pattern is worth compiling."""
    return [
        (signs, max(sign.translate(dict.fromkeys(b"^$#*", "\n")).split("\n"), key=len), sign)
        for signs in SIGNS
        for row in signs.text.strip().splitlines()
        for sign in row.strip().split(" | ")
    ]


@cache
def _pattern(sign: str) -> re.Pattern[str]:
    return re.compile("".join(_WILDCARDS.get(character) or re.escape(character) for character in sign))
