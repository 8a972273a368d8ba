"""What a shell could run. Masking must never hide it, whatever it is dressed as."""

from .shapes import Ending, Part, Shape, Whole
from .text import line_before

_LONGEST_PASSWORD = 200
_LONGEST_LEAD = 4000  # of text before a quote, read to be sure that it opens a string
_AS_PLAIN_SYMBOLS = str.maketrans(";&|", "+++")

_OPERATOR = Part("where a shell would end a word", r"[;&|<>`]|\$[({I]", "a;b", "a$(b)", unlike=("a$b",))
_PROGRAM = r"(?:[a-z][a-z_-]{2,}+|[A-Z][a-z]{4,}+|[A-Z][a-z]+-[A-Z][a-z]+|[A-Za-z]{4,}(?=[./]))\d?"
_OPERAND = Shape.any_of(
    Shape("a path", r"[~.]*/", "/etc/hosts", "~/x"),
    Shape("a variable", r"\$[A-Za-z_]\w*$", "$CMD"),
    Shape("a brace expansion", r"\{[\w/.]+,", "{rm,-rf,~}"),
    Shape("a file", r"\.[a-z]{3}|\w+\.[a-z]{1,4}$", ".bashrc", "a.py"),
    Shape("a program disguised by an escape", r"[a-z]\\[a-z]", r"r\m"),
    Shape("a program of two letters", r"[a-z]{2}[ ;|]|(?:sh|rm|dd|su)$", "mv a", "sh", unlike=("xq",)),
    Shape("an assignment", r"\w+=[a-z/.]{2}[a-z/.-]*(?:$|[;&|])", "X=rm;"),
    Shape(
        "the name of a program or file",
        _PROGRAM + r"""(?:[./][\w./-]*)?(?:$|[\s;&|<>)"'\\])""",
        *("reboot", "Makefile", "Remove-Item x", "python3 x"),
        unlike=("xK9p", "abc42x"),
    ),
)
_ACTION = Part.any_of(
    Part("a substitution", r"\$[({]|\$IFS|`[^`]*`|`[a-z./]|[<>]\(", "$(id)", "`id`", "<(id)"),
    Part(
        "an operator, which starts no entity of HTML, and its operand",
        rf"""(?!&(?:amp|lt|gt|quot);)[;&|<>][\s(\\"']*+(?:{_OPERAND.pattern})""",
        "x;'wipe' x",
        unlike=("x;9K", "x&amp;9K"),
    ),
)
_COMMAND_WORD = Part(
    "among several words, a flag, a path, a variable or an operator",
    r"(?:^|\s)(?:--?[A-Za-z]|[~.]*/|~(?!\S)|\$[A-Za-z_])|\s[;|<>]|[;|<>]\s|&&",
    *("rm -rf x", "./wipe all", "w1 ; w2"),
    unlike=("Blue - Horse42", "Tom & Jerry 4"),
)
_PROGRAM_FIRST = Shape(
    "a line that starts as a command does",
    r"(?:[a-z][a-z._-]*+\d?|[A-Z][a-z]+-[A-Z][a-z]+|[~.]*/[a-z][a-z/._-]*+)(?: |$)",
    *("reboot", "git push", "./wipe"),
    unlike=("harbor42", "Blue Horse42"),
)
_EXPANDED = r"""["']?\$\{?(\w++)(?!\ ?=)"""
_RUNNERS = r"\b(?:eval|exec|command|sudo|env|nohup|time|xargs|if|then|else|do|\w*sh -l?c) "
_INTO_SHELL = r"\| *+(?:sudo )?(?:ba|z)?sh\b"
_RUN_VARIABLE = Part.any_of(
    Part("a variable in a command's place", rf"(?:[;&|`]|\$\(|(?<![\w=])[({{]) *+{_EXPANDED}", "a; $X"),
    Part("a variable that a program runs", rf"{_RUNNERS} *+{_EXPANDED}", 'eval "$X"', unlike=('use "$X"',)),
    Part("a variable piped into a shell", rf"{_EXPANDED}[}}\"' ]*+{_INTO_SHELL}", 'echo "$X" | sh'),
)
_FIRST_VARIABLE = Part("a variable that starts a line", rf"(?m:^)[ \t]*+{_EXPANDED}", "a\n${X} now")
RUNS_A_FILE = Part(
    "a command that runs what a file holds",
    rf"(?:^|[\s;&|(])(?:(?:ba|z|da)?sh|source|eval|\.) +\S|(?:^|[\n;&|]) *+(?:\$\(|`|[\w.~]*+/)|{_INTO_SHELL}",
    *("a; sh x", "a && ./x", "a; $(cat x)", "cat x | bash"),
    unlike=("a; chmod 600 ./x",),
)
_APOSTROPHE = Part("a quote that opens nothing", r"""\\["']|(?<=[A-Za-z])'(?=[a-z])""", "don't", r"\"")
_CLOSED_STRING = r"""'[^'\n]*+'|"[^"\\`$\n]*+\""""
_OUTSIDE_STRINGS = Whole(
    "text in which each string is plain and ends on its line",
    rf"""(?:[^'"\\`]++|{_CLOSED_STRING})*+""",
    "a 'b' \"c\" d=",
    unlike=('echo "a=', "echo \\' '"),
)
_READS_AGAIN = r"(?i:\S*\b(?:eval|\w*sh|su|sudo|watch|parallel|echo|printf|cmd|powershell|wsl|iex|tmux|screen)\b)"
_SETTING = Ending.any_of(
    Ending(
        "a setting that is no program's argument",
        r"""(?:^|[\n;&|])[ \t-]*+(?:export )?"?[\w.-]++"? ?[=:] ?""",
        *("cd a && PW=", "a:\n  password: "),
        unlike=("eval PW=",),
    ),
    Ending(
        "a flag of a program that hands its words to no shell",
        rf"(?:^|[\n;&|]) *+(?:(?!{_READS_AGAIN})[\w./:@=-]++ ++)+--[\w-]++[ =]",
        "mysql -h db --password ",
        unlike=("ssh db login --password ", "echo --password="),
    ),
    Ending("a field of JSON", rf"""^[{{\[]++(?=")(?:{_CLOSED_STRING}|[\w {{}}\[\],:.-])*+""", '{"a": 1, "b": '),
)


def defused(value: str) -> str:
    """With plain symbols in place of a shell's operators, for a value that no shell will split."""
    return value.translate(_AS_PLAIN_SYMBOLS)


def opens_a_setting(text: str, at: int) -> bool:
    """Whether the quote at an offset surely starts a setting's value, unlike that in `ssh db PW='a; reboot'`."""
    if at > _LONGEST_LEAD or text[at] not in "\"'":
        return False
    return bool(_OUTSIDE_STRINGS.fits(text[:at]) and _SETTING.fits(text[:at]))


def inert(value: str) -> str:
    """As much of a value as can be masked without hiding anything that a shell would do.

    Passwords contain `;` and `&` too, so an operator ends the value only if a program or a path seems to follow one.
    """
    first = _OPERATOR.fits(value)
    if first and (len(value) > _LONGEST_PASSWORD or _ACTION.fits(value)):
        return value[: first.start()]
    return value


def is_command(words: str) -> bool:
    """Whether several quoted words are a command, or just what lies between two strings."""
    return words != words.strip() or bool(_COMMAND_WORD.fits(words))


def could_be_run(line: str) -> bool:
    return bool(_PROGRAM_FIRST.fits(line))


def closes_a_string(text: str, at: int) -> bool:
    """Whether the quote at an offset ends a string, as in `env "PASSWORD="x wipe prod""`."""
    if text[at] not in "\"'" or text[at - 1] == "\\":
        return False
    return _APOSTROPHE.compiled.sub("", line_before(text, at)).count(text[at]) % 2 == 1


def variables_run(text: str) -> set[str]:
    """The shell variables that stand where a command does. In a heredoc, a line's first word is only input."""
    shapes = [_RUN_VARIABLE] if "<<" in text else [_RUN_VARIABLE, _FIRST_VARIABLE]
    return {found[found.lastindex or 0] for shape in shapes for found in shape.each(text)}
