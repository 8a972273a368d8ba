"""The tree that the parser builds. Plain classes, since a hook pays for every import."""

from __future__ import annotations

MAX_DEPTH = 48


class TooComplex(Exception):
    """The input nests or expands beyond what any command written in good faith does."""


class Text:
    __slots__ = ("quoted", "text")

    def __init__(self, text: str, quoted: bool) -> None:
        self.text = text
        self.quoted = quoted


class Variable:
    """`$name`, or `${name<operator><operand>}`."""

    __slots__ = ("name", "operand", "operator", "quoted")

    def __init__(self, name: str, quoted: bool, operator: str = "", operand: list[Part] | None = None) -> None:
        self.name = name
        self.quoted = quoted
        self.operator = operator
        self.operand = operand or []


class Substitution:
    """`$(script)` or backticks; with `as_file`, `<(script)` or `>(script)`; with `as_items`, a value to a line."""

    __slots__ = ("as_file", "as_items", "quoted", "script")

    def __init__(self, script: Script, quoted: bool, as_file: bool = False, as_items: bool = False) -> None:
        self.as_items = as_items
        self.script = script
        self.quoted = quoted
        self.as_file = as_file


class Word:
    __slots__ = ("parts", "raw", "start")

    def __init__(self, raw: str, start: int, parts: list[Part]) -> None:
        self.raw = raw
        self.start = start
        self.parts = parts  # empty when the word stands for itself


class Redirect:
    __slots__ = ("descriptor", "operator", "target")

    def __init__(self, descriptor: str, operator: str, target: Word) -> None:
        self.descriptor = descriptor
        self.operator = operator
        self.target = target  # of a heredoc, its body


class Stage:
    """A simple command or, with a `keyword`, a compound one whose `words` are its heading.

    The keywords are sh's, and three for PowerShell: a `value` prints its words, a `block` runs for each line of its
    input, and `param` names the arguments of a function or script.
    """

    __slots__ = ("body", "keyword", "leading", "redirects", "words")

    def __init__(self) -> None:
        self.keyword = ""
        self.leading: tuple[str, ...] = ()  # the words before it that join it to the rest, such as `then` and `!`
        self.words: list[Word] = []
        self.redirects: list[Redirect] = []
        self.body: Script = []


class Pipeline:
    __slots__ = ("background", "joint", "stages")

    def __init__(self, joint: str = "") -> None:
        self.joint = joint  # the `&&` or `||` before it
        self.background = False
        self.stages: list[Stage] = []


Part = Text | Variable | Substitution
Script = list[Pipeline]
