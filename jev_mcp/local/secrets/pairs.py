"""Whether a text really gives a name the value beside it, or is code or prose that only puts the two together."""

from collections.abc import Callable
from typing import NamedTuple

from jev_mcp.local.credential_names import PASSWORD, Role, describes, role_of

from .labels import is_label
from .reading import Value
from .shapes import Ending, Part, Shape, Whole
from .text import line_before
from .values import is_digest, is_expression, is_literal, is_random, is_wordy

# What stands before the name.
_MARGIN = Whole(
    "indentation, and the margin of a diff, a listing, a table or grep",
    r"[\s>+#-]*+(?:\S*[:-]\d+[:-]|\S+:|\d+[\t:\u2192-])?[\s>+|\u2502-]*",
    *("  ", "+ ", "a.ini:12:", "  3\t"),
    unlike=("the ",),
)
_SETTER = Ending(
    "a call that sets or reads a setting", r"""(?i:define|set\w*|put|env\w*(?:\.get)?|header)\( ?["']""", "put('"
)
_NETRC = Ending("a user or host as in .netrc", r"\b(?:login|machine) \S+\s+|(?m:^)user(?:name)? +\S+\s+", "login ann ")
_IN_QUERY = Ending("the separator of a query or a connection string", "[?&;]", "/a?")
_OTHER_SETTING = Ending("another setting", r"=\S+ ", "host=db ")
_ROW_START = Ending("the start of a row, or its number", r"\d\||(?m:^)", "1|", unlike=("cat a|",))
_INTRODUCTION = Ending("a word that brings a password in", "with |using |and ", "as ann with ")
_NAME_AS_VALUE = Ending(
    "what makes the name a value", r"""["'][\w/: ]*|[:=] *[\w/]*""", 'key="', "name: ", unlike=("  ",)
)

# What stands after the value.
_LINE_END = Shape("the end of a line or cell", r"[ \t]*(?:\r?\n|\\n|\Z|[|\u2502]|(?<=\s)#)", " # a", unlike=(" a",))
_NEXT_SETTING = Shape("another setting", r" \w+=", " user=app")
_NEXT_ARGUMENT = Shape("the end of an argument", "[,)]", ", user")
_STATEMENT = Shape("more of a statement", r"[,;)]| [-+=?|&] | or None\b", ";", " + a", " or None")
_SENTENCE = Shape("more of a sentence, or a column of help", " [a-z]+ [a-z]|  |,", " to use")
_NETRC_WORD = Shape("the next word of .netrc", " (?:login|account|machine) ", " login ann")

# The value itself.
_BETWEEN_STRINGS = Whole(
    "the code between two strings",
    r"[,+)]+|[,+.)][\w.$]+[+.:\[]",
    *("+text+", ".$row[", ",nextLabel:"),
    unlike=(".harbor42",),
)
_CALL_OR_ATTRIBUTE = Whole(
    "a call or an attribute", r"[A-Za-z_]{2}[\w.]*[(\[].*|[A-Za-z_]\w+(?:\.[A-Za-z_]+\d?)+", "os.pw"
)
_PLAIN_WORDS = Whole("words with no digit or symbol", r"[A-Za-z_][A-Za-z_.:-]*[?!]?", "winter", unlike=("winter2",))
_GREP_LINE = Whole("the rest of grep's `file:12:`", r"\d+[:-].*", "12:const")
_NUMBERED_NAME = Whole.any_of(
    Whole("a name and one digit", r"[a-z_]+(?:[A-Z][a-z]+)*\d", "arg1", "hunter2"),
    Whole(
        "a name with a size in it", r"[A-Za-z_]*(?:[a-zA-Z]64|256|[iut](?:8|16|32))[A-Za-z_]*", "base64Key", "uint32"
    ),
)
_WORD_AND_DIGIT = Whole("one long word and a digit", r"[a-z]{6,}\d", "hunter2", unlike=("arg1",))
_VARIABLE_OR_TYPE = Whole("a variable or a type", r".*_.*|[A-Z].*[a-z][A-Z].*|.*[a-z]Pass.*|.*:", "db_pw", "SecretStr")
_SNAKE_CASE = Whole("a name in snake case", r"[a-z\d]+(?:_[a-z\d]+)+", "x509_sha256_v2")
_POINTER_CALL = Whole("a function that returns a pointer", r"\*\w+\(.*", "*next(void")
_HELP_WORD = Whole("how help names a flag's value", r"[A-Z_]+|[A-Z][a-z]+|[\[(].*", "PASSWORD", "[pw]")
_JOINED_NAMES = Whole(
    "names that are joined", r"[\w.]+_\w*[A-Za-z]|\w+,\w+|[A-Za-z]+[.:][A-Za-z]*", "a_b", "a,b", "a.b"
)
_TWO_DIGITS = Whole("a word with two digits", r"[A-Za-z\d_]*\d\w*\d\w*", "blue_42_x")
_LETTERS_AND_DIGITS = Shape(
    "six letters and digits that name no standard",
    r"(?=.*[A-Za-z]{2})(?=.*\d)(?!(?i:sha|md|utf|base|pkcs|rfc|ipv|argon)).{6}",
    "harbor42",
    unlike=("sha256", "argon2id"),
)
_SLUG = Whole("a lower-case name or path", r"[a-z\d./-]+", "oauth2-proxy")
_FIELD = Whole("the name of a field", r"[A-Za-z_]+\d?", "address2")
_HANDS_OVER = Part("a verb that hands something over", " is|ed:", " was generated:")


class Pair(NamedTuple):
    text: str
    start: int  # of the name
    name: str
    link: str  # what stands between the name and the value
    role: Role
    value: Value

    @property
    def generated(self) -> bool:
        return len(self.value.text) >= 16 and is_random(self.value.text)

    @property
    def fills_line(self) -> bool:
        return self.precedes(_LINE_END) and bool(_MARGIN.fits(line_before(self.text, self.start, 120)))

    @property
    def in_shell(self) -> bool:
        """As a variable of the environment or a flag is written."""
        return self.link == "=" and (self.name.isupper() or self.name.startswith("-"))

    def reads(self, shape: Shape) -> bool:
        return bool(shape.fits(self.value.text[:200]))

    def follows(self, shape: Ending) -> bool:
        return bool(shape.fits(self.text[max(0, self.start - 80) : self.start]))

    def precedes(self, *shapes: Shape) -> bool:
        return any(shape.fits(self.text, self.value.end) for shape in shapes)


def _is_assigned(pair: Pair) -> bool:
    word = pair.value.text
    if pair.value.quoted:
        return ((pair.in_shell and " " in word) or not is_label(word)) and not pair.reads(_BETWEEN_STRINGS)
    if pair.in_shell or (pair.link == "=" and pair.follows(_IN_QUERY)):
        if pair.precedes(_LINE_END):  # in an environment, only what is plainly code is not the value
            return not (pair.reads(_CALL_OR_ATTRIBUTE) and is_expression(word))
        if not pair.precedes(_NEXT_ARGUMENT):
            return not is_expression(word)
    if _is_code(pair):
        return False
    if pair.generated:
        return True
    if pair.link.startswith("= "):  # `NAME= command` assigns nothing
        return False
    return not pair.reads(_PLAIN_WORDS) or is_random(word) or _is_plain_setting(pair)


def _is_code(pair: Pair) -> bool:
    word = pair.value.text
    if is_expression(word) or (pair.link == ":" and pair.reads(_GREP_LINE)):
        return True
    if word.lstrip("_") == pair.name.rpartition(".")[2].lstrip("_") and "." in pair.name:  # self._token2 = token2
        return True
    in_statement = pair.precedes(_STATEMENT)
    if word.isdigit() and pair.name.count("_") > 1 and pair.name.rpartition(".")[2].isupper():  # an error's number
        return pair.link == " = " or (in_statement and not pair.text.startswith('"', pair.start + len(pair.name)))
    if pair.reads(_NUMBERED_NAME) and not pair.generated:  # `hunter2` is a password, and `password2` or `arg1` is not
        if role_of(word):
            return in_statement or " =" in pair.link
        return in_statement and not (pair.reads(_WORD_AND_DIGIT) and is_literal(word[:-1]))
    return in_statement and word.isidentifier() and bool(role_of(word))


def _is_plain_setting(pair: Pair) -> bool:
    """Plain words are a password only on a line of their own, as in a config file, or among other settings."""
    word = pair.value.text
    if len(word) < 6 or word.lower() in pair.name.lower() or pair.name.startswith(("self.", "this.")):
        return False
    in_compose_file = pair.name.isupper() and pair.link.startswith(":")
    if pair.reads(_VARIABLE_OR_TYPE) and not in_compose_file:
        return False
    among_settings = pair.link == "=" and pair.follows(_OTHER_SETTING) and pair.precedes(_LINE_END, _NEXT_SETTING)
    return pair.fills_line or among_settings


def _is_argument(pair: Pair) -> bool:
    """`define("NAME", "value")`, `setPassword("value")` or a list of arguments, but not just any list of strings."""
    if pair.name.startswith(("--", "set")) or pair.follows(_SETTER):
        return not is_wordy(pair.value.text) and not is_label(pair.value.text)
    if pair.link == "(" and pair.role.kind in ("password", "key") and pair.role != PASSWORD:  # `passValue`, `hasKey`
        return False
    return pair.generated and pair.role.needs != "context" and not pair.reads(_SNAKE_CASE)


def _is_content(pair: Pair) -> bool:
    return not is_label(pair.value.text) if pair.value.quoted else not is_expression(pair.value.text)


def _is_announced(pair: Pair) -> bool:
    """A sentence about a credential that ends in a colon."""
    if pair.link.endswith(" "):  # on the same line, it may well be an id, or a commit after its subject
        is_id = is_digest(pair.value.text) and not _HANDS_OVER.fits(pair.link)
        if is_id or describes(pair.link.split()[-1]):
            return False
    return pair.generated and pair.role.needs != "context" and _is_content(pair)


def _is_stated(pair: Pair) -> bool:
    """With only a space or a verb between them: a flag, a directive, a table's row, SQL or a sentence."""
    if pair.name.startswith("-"):
        return _is_flag_value(pair)
    if pair.link == "|" and not pair.follows(_ROW_START):  # a pipe or an alternation, not a row
        return False
    if not _is_content(pair) or pair.reads(_POINTER_CALL):
        return False
    if pair.generated:
        is_setting = pair.name.isupper() or (pair.name.lower().endswith("_key") and pair.fills_line)
        return pair.role.needs in ("anything", "symbols") or (pair.role.needs != "context" and is_setting)
    return pair.role == PASSWORD and _is_stated_password(pair)


def _is_flag_value(pair: Pair) -> bool:
    if pair.value.quoted and pair.link == " " and " " in pair.value.text:
        return True
    in_sentence = is_wordy(pair.value.text) and pair.precedes(_SENTENCE)
    return not (pair.reads(_HELP_WORD) or in_sentence or pair.name.startswith(("--no-", "--ask-")))


def _is_stated_password(pair: Pair) -> bool:
    word = pair.value.text
    if pair.value.quoted:
        return pair.name == "PASSWORD" or not is_wordy(word) or (pair.link == " is " and word.isalpha())
    if pair.follows(_NETRC):
        return pair.precedes(_LINE_END, _NETRC_WORD)
    if pair.reads(_JOINED_NAMES) and not pair.reads(_TWO_DIGITS):
        return False
    if not pair.link.strip(" \t|\u2502") and pair.fills_line:  # "password" alone also starts sentences
        return len(pair.name) > len("password") or not is_wordy(word)
    if is_random(word):
        return True
    in_passing = pair.link == " " and not pair.name.isupper() and not pair.follows(_INTRODUCTION)
    return pair.reads(_LETTERS_AND_DIGITS) and not (in_passing and pair.reads(_SLUG))


# For each way of joining a name to a value (see `links.py`), the test that it means what it seems to.
IS_GIVEN: dict[str, Callable[[Pair], bool]] = {
    "equals": _is_assigned,
    "colon": _is_assigned,
    "default": lambda pair: not is_wordy(pair.value.text) and _is_content(pair),
    "argument": _is_argument,
    "markup": _is_content,
    "paired": lambda pair: pair.follows(_NAME_AS_VALUE) and _is_content(pair),
    "heading": _is_announced,
    "prose": _is_stated,
    "spaced": _is_stated,
    "cell": lambda pair: pair.fills_line and _is_content(pair) and not pair.reads(_FIELD),
}
