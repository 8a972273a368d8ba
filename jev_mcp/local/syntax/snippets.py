"""Reads just enough of a scripting language to tell its calls from its strings and comments."""

import re
from collections.abc import Iterator

from jev_mcp.local.syntax.sh_words import unescape
from jev_mcp.local.syntax.words import UNKNOWN, names

STRING = "|".join(
    [
        *(rf"{quotes}(?:[^\\]|\\.)*?(?:{quotes}|\\?$)" for quotes in ('"""', "'''")),
        *(rf"{quote}(?:[^{quote}\\\n]|\\.)*+{quote}?" for quote in "\"'"),
        "`[^`]*+`?",
    ]
)
SLOT = r"\x01(\d+)\x02"  # stands for a string in the skeleton
HOME = r"Path\.home\(\)|(?:os|require\(\x01\d+\x02\))\.homedir\(\)|Dir\.home|env\.HOME|ENV\{HOME\}"
TEMP = r"mkdtemp|tmpdir|gettempdir|TemporaryDirectory"
CALL = r"(?<![\w.$:])([\w.$:]++)(?:\s*(\()|[ \t]+(?=\x01|glob\b))"
ARGUMENTS = r"(?:[^()\n;]|\n(?=\s)|\((?:[^()]|\([^()]{0,200}\)){0,200}\)){0,400}"
HASH_COMMENTS = ("python", "ruby", "perl", "awk", "rscript")
MAX_ASSIGNMENT_HOPS = 4


class FunctionCall:
    __slots__ = ("arguments", "first", "is_list", "name", "receiver", "strings")

    def __init__(self, snippet: "Snippet", name: str, before: str, arguments: str) -> None:
        module = re.search(rf"(?:require|__import__)\({SLOT}\)$", before) if name[0] == "." else None
        self.name = (snippet.strings[int(module[1])] if module else "") + name.replace("::", ".")
        self.arguments = arguments
        self.strings = snippet.strings_in(arguments)
        self.is_list = bool(re.match(rf"\s*(?:[\[(]|{SLOT}\s*,\s*[\[\x01])", arguments))
        self.first = snippet.value(re.split(r",(?![^(]*\))", arguments, maxsplit=1)[0])
        # `Path("x").unlink()` and `path.write_text(...)` name their file before the call.
        on_path = name.endswith(("_text", "_bytes")) or (name.endswith("unlink") and "\x01" not in arguments)
        owner = re.search(r"Path\(([^()]*)\)[\w.()]*$", before) if name[0] == "." else None
        self.receiver = snippet.value(owner[1] if owner else name.rpartition(".")[0]) if on_path else ""

    def is_among(self, functions: str) -> bool:
        """By its whole name, or by the last part of it."""
        return self.name in names(functions) or self.name.removesuffix(".sync").rpartition(".")[2] in names(functions)


class Snippet:
    def __init__(self, code: str, language: str) -> None:
        self.strings: list[str] = []
        self.backticks: list[str] = []  # where the language runs them in a shell
        self.language = language
        comment = r"(?<![$\w])#[^\n]*" if language in HASH_COMMENTS else r"(?<![:\\])//[^\n]*"
        code = re.sub("[\x01\x02]", "", code)
        if language in ("perl", "ruby"):
            code = re.sub(r"(?:\bqx|%x)[({]([^(){}]*+)[)}]", r"`\1`", code)
        self.skeleton = re.sub(f"(?s){STRING}|{comment}", self._set_aside, code)
        self.aliases = {alias: name for name, alias in re.findall(r"\b(\w++) as (\w+)", self.skeleton)}
        self.variables = dict(re.findall(r"(?<![\w$])([\w$]++)\s*=(?!=)\s*([^;\n]{1,200})", self.skeleton))

    def _set_aside(self, match: re.Match[str]) -> str:
        text = match[0]
        if text[0] in "#/":
            return ""
        if text[0] == "`" and self.language in ("ruby", "perl", "php", "bun"):
            self.backticks.append(text.strip("`"))
        self.strings.append(unescape(text[3:-3] if text.startswith(text[0] * 3) else text[1:].removesuffix(text[0])))
        return f"\x01{len(self.strings) - 1}\x02"

    def strings_in(self, expression: str) -> list[str]:
        return [self.strings[int(index)] for index in re.findall(SLOT, expression)]

    def value(self, expression: str) -> str:
        """The path or text that an expression builds, with what cannot be told left unknown."""
        for _ in range(MAX_ASSIGNMENT_HOPS):
            expression = self.variables.get(expression.strip(), expression)
        strings = ["~" if string == "HOME" else string for string in self.strings_in(re.sub(HOME, "", expression))]
        if re.search(HOME, expression):
            strings.insert(0, "~")
        elif re.search(TEMP, expression):
            strings = ["/tmp/tmp.XXXXXX"]
        elif re.search(r"getcwd|cwd\(|Dir\.pwd", expression):
            strings.insert(0, ".")
        elif not strings or re.search(r"\w\s*[,+/]\s*\x01", expression):
            strings.insert(0, UNKNOWN + "{...}")
        return (" " if strings[0].endswith(" ") else "/").join(strings)

    def calls(self) -> Iterator[FunctionCall]:
        arguments = re.compile(ARGUMENTS)
        for call in re.finditer(CALL, self.skeleton):
            given = arguments.match(self.skeleton, call.end())
            before = self.skeleton[max(0, call.start() - 200) : call.start()]
            yield FunctionCall(self, self.aliases.get(call[1]) or call[1], before, given[0] if given else "")
