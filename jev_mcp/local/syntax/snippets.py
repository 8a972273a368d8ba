"""Reads just enough of a scripting language to tell its calls from its strings and comments.

The skeleton is the code with its comments taken out, and a numbered slot in place of each string.
"""

import re
from bisect import bisect
from collections.abc import Callable, Container, Iterator

from jev_mcp.local.syntax.sh_words import unescape
from jev_mcp.local.syntax.words import UNKNOWN, names

STRING = "|".join(
    [
        *(rf"{quotes}(?:[^\\]|\\.)*?(?:{quotes}|\\?$)" for quotes in ('"""', "'''")),
        *(rf"{quote}(?:[^{quote}\\\n]|\\.)*+{quote}?" for quote in "\"'"),
        "`[^`]*+`?",
    ]
)
HASH_COMMENTS = ("python", "ruby", "perl", "awk", "rscript")
HASH_COMMENT, SLASH_COMMENT = r"(?<![$\w])#[^\n]*", r"(?<![:\\])//[^\n]*|(?<!\S)/\*.*?(?:\*/|$)"
SLOT = r"\x01(\d+)\x02"
REQUIRED = rf"(?:require|__import__)\({SLOT}\)$"  # a module that is named just before its function
FIELD = r"\$?\{([^{}]*+)\}"  # in f"{root}/a" and `${root}/a`
CALL = r"(?<![\w.$:])([\w.$:]++)(?:\s*(\()|[ \t]+(?=\x01|glob\b))"  # `os.remove(`, and Ruby's `rm_rf "a"`
# Up to the bracket that closes a call, past two levels of inner ones.
ARGUMENTS = r"(?:[^()\n;]++|\n(?=\s)|\((?:[^()]++|\([^()]*+\))*+\))*+"
FIRST_ARGUMENT = r"\A(?:[^,()]++|\((?:[^()]++|\([^()]*+\))*+\))*+"
OWNER = r"(?<![\w.])[\w.]*+(?:\((?:[^()]|\([^()]*+\))*+\)[\w.]*+)++$"  # `Path("a").resolve()`, before a method's name
PATH_TOKEN = r"\x01\d+\x02|\x03[^\x03]*\x03|parents\[\d\]|import\.meta\.\w+|[\w$]+|[()+]"
ASSIGNMENT = r"(?m)(?:^|[;{]|\b(?:const|let|var|my) )[ \t]*+([\w$]++)(?:: ?\w++)? *+=(?![=>]) *+([^;\n]++)"
# Over a list, or a variable's. `(root / "docs").glob("*")` is no list.
LOOP = r"\bfor \(?(?:const |let )?([\w$]++) (?:in|of) ([\w$]++|[\[(](?!.{0,200}\)\.(?:r?glob|iterdir))[^\])\n]*+)"
ONLY_STRINGS = r"[\[(]\s*+(?:\x01\d+\x02,?\s*+)++[\])]?"
# What a path may start from, and the words that only put one together.
FOLDERS = (
    (r"Path\.home\(\)|(?:require\(\x01\d+\x02\)\.)?homedir\(\)|Dir\.home|env\.HOME|\$ENV\{HOME\}", "~"),
    (r"(?:mkdtemp\w*|tmpdir|gettempdir|TemporaryDirectory)\b(?:\([^()]*\))?(?:\.name)?", "/tmp/tmp.XXXXXX"),
    (r"(?:getcwd|cwd)\(\)|Dir\.pwd", "."),
)
PATH_BUILDERS = (
    "os path pathlib Path PurePath File join joinpath resolve absolute abspath realpath normpath normalize expanduser "
    "expand_path str dirname fileURLToPath environ get getenv r f process tempfile fs Deno"
)
LONGEST_PATH_EXPRESSION = 200
MOST_HOPS = 6  # from a variable to the one that it is made of


class FunctionCall:
    __slots__ = ("arguments", "at", "first", "is_list", "name", "owner", "strings", "subject")

    def __init__(self, snippet: "Snippet", name: str, at: int, before: str, arguments: str) -> None:
        self.name = name
        self.at, self.arguments, self.strings = at, arguments, snippet.strings_in(arguments)
        self.is_list = bool(re.match(rf"\s*(?:[\[(]|{SLOT}\s*,\s*[\[\x01])", arguments))
        self.first = "".join(re.findall(FIRST_ARGUMENT, arguments))
        # `Path("x").unlink()` and `path.write_text(...)` name their file before the call.
        is_method = name.endswith(("_text", "_bytes")) or (name.endswith("unlink") and "=" in (self.first or "="))
        owner = re.search(OWNER, before) if name[0] == "." else None
        self.owner = (owner[0] if owner else "") + name.rpartition(".")[0]
        self.subject = self.owner if is_method else self.first

    def is_among(self, functions: str) -> bool:
        """By its whole name, or by the last part of it."""
        return self.name in names(functions) or self.name.rpartition(".")[2] in names(functions)


class Snippet:
    def __init__(self, code: str, language: str, file: str, spend: Callable[[int], None]) -> None:
        self.strings: list[str] = []
        self.backticks: list[str] = []  # where the language runs them in a shell
        self.language, self.file = language, file or UNKNOWN + "{file}"
        self._spend = spend  # is told of the work, which variables that name each other can multiply
        self._values: dict[tuple[str, int, int], str] = {}
        self._templates: set[int] = set()
        code = re.sub("[\x01\x02]", "", code)
        if language in ("perl", "ruby"):
            code = re.sub(r"(?:\bqx|%x)[({]([^(){}]*+)[)}]", r"`\1`", code)
        comment = HASH_COMMENT if language in HASH_COMMENTS else SLASH_COMMENT
        self.skeleton = re.sub(f"(?s){STRING}|{comment}", self._set_aside, code)
        self._aliases: dict[str, str] = {alias: name for name, alias in re.findall(r"\b(\w++) as (\w+)", self.skeleton)}
        self._variables: dict[str, list[tuple[int, str]]] = {}
        for given in re.finditer(f"{ASSIGNMENT}|{LOOP}", self.skeleton):
            self._variables.setdefault(given[1] or given[3], []).append((given.start(), given[2] or given[4]))

    def _set_aside(self, match: re.Match[str]) -> str:
        text = match[0]
        if text[0] in "#/":
            return ""
        if text[0] == "`" and self.language in ("ruby", "perl", "php", "bun"):
            self.backticks.append(text.strip("`"))
        if text[0] == "`" or match.string[match.start() - 1 : match.start()] == "f":
            self._templates.add(len(self.strings))
        self.strings.append(unescape(text[3:-3] if text.startswith(text[0] * 3) else text[1:].removesuffix(text[0])))
        return f"\x01{len(self.strings) - 1}\x02"

    def strings_in(self, expression: str) -> list[str]:
        return [self.strings[int(index)] for index in re.findall(SLOT, expression)]

    def calls(self, wanted: Container[str]) -> Iterator[FunctionCall]:
        """Those whose name ends in one of these."""
        for call in re.finditer(CALL, self.skeleton):
            before = self.skeleton[max(0, call.start() - 200) : call.start()] if call[1][0] == "." else ""
            module = re.search(REQUIRED, before) if before else None
            name = (self.strings[int(module[1])] if module else "") + (self._aliases.get(call[1]) or call[1])
            name = name.replace("::", ".").removesuffix(".sync")
            is_definition = self.skeleton.endswith(("def ", "function "), 0, call.start())
            if (
                name.rpartition(".")[2] in wanted
                and not is_definition
                and (given := re.compile(ARGUMENTS).match(self.skeleton, call.end()))
            ):
                self._spend(len(given[0]) + 40)
                yield FunctionCall(self, name, call.start(), before, given[0])

    def values(self, expression: str, at: int) -> list[str]:
        """The paths or texts that an expression builds, with what cannot be told left unknown. A loop has several."""
        variables = (self._variable(name, at) for name in re.findall(r"[\w$]+", expression))
        looped = next(((name, items) for name, items in variables if re.fullmatch(ONLY_STRINGS, items)), None)
        if not looped:
            return [self._value(expression, at)]
        word, slots = rf"(?<![\w$]){re.escape(looped[0])}\b", re.findall(r"\x01\d+\x02", looped[1])
        return [self._value(re.sub(word, slot, expression), at) for slot in slots]

    def _variable(self, name: str, at: int) -> tuple[str, str]:
        """Its name, and what it was last given before this place, past any plain renaming."""
        expression = name
        for _ in range(MOST_HOPS):
            if given := self._variables.get(expression.strip()):
                expression = given[max(0, bisect(given, (at, "")) - 1)][1]
        return name, expression.strip()

    def _value(self, expression: str, at: int, hops: int = MOST_HOPS) -> str:
        self._spend(len(expression) + 16)
        for pattern, folder in FOLDERS:
            expression = re.sub(pattern, f" \x03{folder}\x03 ", expression)
        text = joint = previous = ""
        callers = []  # of the brackets that are open
        for token in re.findall(PATH_TOKEN, expression):
            if token == "(":
                callers.append(previous)
            elif token == ")":
                text += "/.." * (callers[-1:] == ["dirname"])
                del callers[-1:]
            elif token == "+":
                joint = ""
            elif token not in names(PATH_BUILDERS) or token == expression.strip():  # `path` may be a variable too
                piece = self._piece(token, at, hops)
                text, joint = text + joint * (not piece.startswith("/") and not text.endswith(" ")) + piece, "/"
            previous = token
        return text or UNKNOWN + "{...}"

    def _piece(self, token: str, at: int, hops: int) -> str:
        if token[0] == "\x01":
            string = self.strings[int(token[1:-1])]
            if int(token[1:-1]) in self._templates and hops:
                return re.sub(FIELD, lambda field: self._value(field[1], at, hops - 1), string)
            return "~" if string == "HOME" else string
        if token[0] == "\x03":
            return token[1:-1]
        if token.startswith("parent"):
            return "/".join([".."] * (int(token[8]) + 1 if "[" in token else 1))
        if token in ("__file__", "__filename", "import.meta.url", "__dirname", "import.meta.dirname"):
            return self.file + "/.." * token.endswith("dirname")
        given = self._variable(token, at)[1]
        may_be_a_path = hops and given != token and given[:1] not in "[{" and len(given) <= LONGEST_PATH_EXPRESSION
        if may_be_a_path and (given, at, hops) not in self._values:
            self._values[given, at, hops] = self._value(given, at, hops - 1)[:1000]
        return self._values.get((given, at, hops), UNKNOWN + "{...}")
