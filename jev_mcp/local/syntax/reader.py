"""What the readers of all the shells share: a cursor, and short ways to build a tree."""

import re
from functools import cache

from jev_mcp.local.syntax.tree import MAX_DEPTH, Part, Pipeline, Redirect, Script, Stage, Text, TooComplex, Word

MOST_STEPS = 1_000_000  # about a second's work, and enough for a script of ten thousand lines


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.DOTALL)


class Reader:
    def __init__(self, text: str, depth: int = 0) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self.steps = 0
        self.doubtful = False  # malformed, or beyond what is modelled: nothing may be proved of it

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooComplex

    def sees(self, pattern: str, steps: int = 1) -> re.Match[str] | None:
        self.steps += steps
        if self.steps > MOST_STEPS:
            raise TooComplex
        return _compiled(pattern).match(self.text, self.at)

    def take(self, pattern: str) -> re.Match[str] | None:
        if match := self.sees(pattern):
            self.at = match.end()
        return match

    def word_from(self, start: int, parts: list[Part]) -> Word:
        return Word(self.text[start : self.at].rstrip(), start, parts or [Text("", True)])


def literal(text: str, raw: str = "") -> Word:
    return Word(raw or text, 0, [Text(text, True)])


def stage_of(keyword: str, *words: Word, body: Script | None = None) -> Stage:
    stage = Stage()
    stage.keyword, stage.words, stage.body = keyword, list(words), body or []
    return stage


def piped(*stages: Stage, joint: str = "") -> Pipeline:
    pipeline = Pipeline(joint)
    pipeline.stages = list(stages)
    return pipeline


def silenced(script: Script) -> Stage:
    """It runs, and nobody sees what it prints."""
    stage = stage_of("{", body=script)
    stage.redirects.append(Redirect("", ">", literal("/dev/null")))
    return stage


def assignment(name: str, parts: list[Part], operator: str = "=") -> Stage:
    return stage_of("", Word(name + operator, 0, [Text(name + operator, True), *parts]))
