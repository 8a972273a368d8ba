"""The words that stand around credentials and are none: the labels of fields and forms, and messages."""

from jev_mcp.local.credential_names import role_of

from .certainty import MIXED_WORD, judge
from .reading import Value, after_scheme
from .shapes import Part, Whole
from .text import Secret, word_set
from .values import NOT_VALUES, is_wordy

NAME_LABEL = Whole(
    "a field or column that holds the name of a setting",
    r"(?i)[\w .-]{0,30}(?:name|key|variable|setting|option|parameter|header|property|attribute|field)"
    r"|k|n|var|param|env|id",
    *("ParameterKey", "OptionName", "NAME", "k"),
    unlike=("type",),
)
VALUE_LABEL = Whole(
    "a field or column that holds the value of a setting",
    r"(?i)[\w .-]{0,30}values?|val|v|default|text|contents?",
    *("ParameterValue", "val", "VALUE"),
    unlike=("valueFrom", "interval"),
)
_SMALL_WORDS = word_set("a an and are at be by for if in is it must no of on or please to you your enter least")
_WORD = Part("a word of a sentence", r"[A-Za-z']++", "it's")
_HEADER_NAME = Whole("a header of three or more words", r"[xX](?:-[A-Za-z]+\d?){2,}", "x-aws-ec2-metadata-token")
_COMPOUND = Part("words joined into a name", r"[-_.:/]|[a-z][A-Z]", "db_password", "dbPassword")


def is_label(value: str) -> bool:
    """Whether a value is the name of a field, as in `PASSWORD = "db_password"`, or a message about one."""
    sample = value[:200]
    if " " not in sample.strip():
        is_name = is_wordy(value.lstrip("#")) or _HEADER_NAME.fits(value)
        return bool(_COMPOUND.fits(sample) and is_name and role_of(value))
    if MIXED_WORD.fits(sample) or "\n" in sample:
        return False
    words = {word[0].lower() for word in _WORD.each(sample)} - {"correct"}
    return not (sample.isascii() and words.isdisjoint(NOT_VALUES) and words.isdisjoint(_SMALL_WORDS))


def judge_named(text: str, name: str, value: Value) -> list[Secret]:
    """The credential that a value is, where a structure leaves no doubt that it belongs to this name."""
    if not (role := role_of(name)):
        return []
    given = value if role.kind == "password" else after_scheme(text, value)
    return judge(role, given) if given and not is_label(given.text) else []
