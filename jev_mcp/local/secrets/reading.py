"""Where a value starts and ends."""

from typing import NamedTuple

from .shapes import Ending, Part, Shape
from .text import line_before
from .values import is_random

_WRAPPER = Shape(
    "what a language puts before a string",
    r"[bfur$]|(?:\w{0,12}(?:Str|String|Secret)|Some|\[\]byte)\(",
    *("b", "SecretStr(", "Some(", "[]byte("),
)
# Where line ends are escaped, as in JSON, the quote that closes 'Password: ' must not open a string of several lines.
_RUNS_OVER_A_LINE = r"""(?:[^\s"'\\]*+ [^"'\\\n]*+|[),;:]*+)\\{1,3}+[nr](?!\\{0,3}["'])"""
_STRING = Shape.any_of(
    Shape(
        "triple quotes", r"""(?P<triple>\"{3}|'{3})(?P<in_triple>(?:(?!(?P=triple))[^\0])++)(?P=triple)""", "'''a'''"
    ),
    Shape(
        "a string inside a string",
        rf"""(?P<escaped>\\{{1,3}}["'])(?!{_RUNS_OVER_A_LINE})"""
        r"(?P<in_escaped>(?:[^\\\n\0]++|(?!(?P=escaped))\\)*+)(?P=escaped)",
        r"\"a\"",
        unlike=(r"\")\n a = \"",),
    ),
    Shape("double quotes", r'"(?P<in_double>(?:[^"\\\n\0]++|\\.)*+)"', r'"a\"b"', unlike=('"a\nb"',)),
    Shape("single quotes", rf"'(?!{_RUNS_OVER_A_LINE})(?P<in_single>[^'\n\0]*+)'", "'a b'", unlike=(r"'\n a = '",)),
    Shape(
        "quotes over several lines, the first of them one word",
        r"""(?P<quote>["'])(?P<in_lines>[^\s"'\0]++\r?\n[^"'\0]*+)(?P=quote)(?![^\s,;])""",
        '"a\nb"',
    ),
    Shape("backticks", r"`(?P<in_ticks>[^`\s\0]++)`", "`a`", unlike=("`a b`",)),
)
_QUOTED = Shape("a string", f"(?:{_WRAPPER.pattern})?(?:{_STRING.pattern})", 'Some("a")')
_NOT_A_PROGRAM = Shape(
    "in backticks, a value and no command",
    r"(?=.*\d)(?=.*[A-Z]|.{16}|\w+\d\d$)\w[^/]*$",
    *("Harbor4", "harbor42"),
    unlike=("python3", "bin/Tool2"),
)
_NEXT_SETTING = Shape(
    "what follows the separator in a list of settings",
    r"""(?:[A-Z]?[a-z_][a-z\d_.-]*+|[A-Z]{2}[A-Z\d_]*+|X-)++(?: [A-Za-z]{2,20}){0,3}[=:]|["']|amp;""",
    *("page=2", "User Id=sa", "amp;"),
    unlike=("horse",),
)
_BARE_PIECE = Shape.any_of(
    Shape("plain characters", r"""[^\s\0"'\\;&,<]++""", "a#b"),
    Shape("a quote that closes nothing", r"""["'](?=[A-Za-z0-9]{2})""", "'ab", unlike=("',",)),
    Shape("a backslash, or an escaped space", r"""\\(?: (?=\w)|(?![nrt"'\s\\]))""", r"\x", unlike=(r"\n",)),
    Shape("a bracket that closes no tag", r"<(?!/)", "<a", unlike=("</a>",)),
    Shape("a separator with no setting after it", f"[;&,](?!{_NEXT_SETTING.pattern})", "&horse", unlike=("&page=2",)),
)
_BARE = Shape("an unquoted word", rf"""["']?+(?P<value>(?:{_BARE_PIECE.pattern}){{1,64}}+)""", "a&b c")
_OPEN_BRACKET = Ending("an unclosed bracket", r"[(\[{][^)\]}]*", "f(a=", unlike=("f(a)",))
_LAST_OPERAND = Ending("what follows the last operator", r"[;&|]++([^;&|]*+)", "a;b")
_ARGUMENT = Shape("one more word, and no comment or table border", r"[ \t]+[^\s#|\u2502]", " x", unlike=(" # x",))
_FLAG_OR_PATH = Shape("a flag, a path or a variable", r" +[-/~.$]", " -rf")
_JUMBLED = Shape("mixed cases", r"(?=.*[A-Z])(?=.*[a-z\d])(?![A-Z][a-z]+$)", "xK9", unlike=("Wipe", "wipe"))
_BLOCK_START = Shape("the start of a YAML block", r"[|>][-+]?\r?(?P<line_end>\n)(?P<margin> ++)", "|-\n  a")
_BLOCK = Shape(
    "the lines that are indented as far as the first",
    r"\n(?P<margin> ++)[^\n\0]*+(?:(?:\r?\n)++(?P=margin)[^\n\0]*+)*+",
    "\n  a\n  b",
)
_LINE = Part(
    "a line without its indentation, up to a line end that may be escaped",
    r"(?:\s|\\+[nr])*+((?:[^\s\\]++|[ \t]++(?=[^\s\\])|\\++(?![nr]))++)?",
    r"a\nb",
)
_LINE_BREAK = Part("a line end, real or escaped", r"\n|\\[nr]", "a\nb", r"a\nb")
_SCHEME = Shape(
    "the scheme of an Authorization header",
    r"(?i:bearer|basic|token|bot|ssws|api-?key|key|negotiate|ntlm|oauth|splunk|dpop) +(?=[^\s=])(?![a-z_]+=[^=\s])",
    "Bearer abc",
    unlike=("OAuth realm=x",),
)


class Value(NamedTuple):
    text: str
    start: int
    quoted: bool = True

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def lines(self) -> list["Value"]:
        if not _LINE_BREAK.fits(self.text):
            return [self]
        return [Value(line[1], self.start + line.start(1)) for line in _LINE.each(self.text) if line[1]]


def read_value(text: str, at: int) -> Value | None:
    """The quoted or bare word at an offset, without the punctuation of what surrounds it."""
    if quoted := _QUOTED.fits(text, at):
        group = quoted.lastgroup or 0
        if group == "in_ticks" and (text[at - 1] == "=" or not _NOT_A_PROGRAM.fits(quoted[group])):
            return None  # a command substitution, not Markdown
        return Value(quoted[group], quoted.start(group))
    if not (bare := _BARE.fits(text, at)):
        return None
    word = bare["value"]
    if not word.isalnum():
        word = _trimmed(word.partition(")](")[0].removesuffix("]]>").rstrip(",;`&|"), text, at, bare.end())
    return Value(word, bare.start("value"), quoted=False)


def read_block(text: str, at: int) -> Value | None:
    if not (start := _BLOCK_START.fits(text, at)):
        return None
    line = line_before(text, at)
    is_deeper = len(start["margin"]) > len(line) - len(line.lstrip(" -"))
    block = _BLOCK.fits(text, start.start("line_end")) if is_deeper else None
    return Value(block[0], block.start()) if block else None


def after_scheme(text: str, value: Value) -> Value | None:
    """The token of `Bearer TOKEN`, or else the value as it is."""
    scheme = _SCHEME.fits(text, value.start)
    return read_value(text, scheme.end()) if scheme else value


def _trimmed(word: str, text: str, start: int, end: int) -> str:
    if word.endswith((")", "]", "}", ".")) and (
        word.endswith(".") or _OPEN_BRACKET.fits(line_before(text, start, 120)) or not is_random(word)
    ):
        word = word.rstrip(")]}.,;")
    # What follows an operator and is given arguments is a command, unless it is as jumbled as a password.
    tail = _LAST_OPERAND.fits(word, max(0, len(word) - 200))
    if tail and _ARGUMENT.fits(text, end) and (not _JUMBLED.fits(tail[1]) or _FLAG_OR_PATH.fits(text, end)):
        return word[: tail.start()]
    return word
