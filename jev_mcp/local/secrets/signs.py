"""Where reading the records of a text could pay. Reading all of them would take longer than the rest of a scan."""

from collections.abc import Iterator

from jev_mcp.local.credential_names import role_of

from .cues import name_start
from .labels import NAME_LABEL
from .shapes import Ending, Part, Shape
from .text import occurrences

_QUOTE = r"""\\?["']"""

# In the lower-case text, each of these starts at one of the words below, or at the cue of a name.
_WORDS = ("kty", "opaque", "sensitive", "secure", "concealed", "cookie")
_TYPES = r"secret(?:list)?|opaque|sensitive|securestring|concealed|cookie"
_SIGN = Shape.any_of(
    Shape("a telling field", rf"(?:kty|keyname)(?:{_QUOTE})?:", 'kty":'),
    Shape("a flag that is set", rf"(?:secret|sensitive|secured)(?:{_QUOTE})?: ?true", "secret: true"),
    Shape("a telling value", rf"(?:{_TYPES})(?:{_QUOTE}(?!:)|,|\r?\n|\Z)", 'opaque"', unlike=("secret of",)),
    Shape("a vault's address", rf"secrets/[\w/-]{{1,200}}+{_QUOTE}", 'secrets/db/1"'),
)
_KUBERNETES = Part("the mark of a Secret", r"kind\W++secret|type\W++opaque", '"kind": "secret"')

_NAME_ENDS = Shape(
    "from a cue, the rest of a name that is a whole value, or that stands over a list",
    rf"[\w./-]{{0,48}}+(?P<after>)(?:(?P<list>{_QUOTE}: ?\[|:\r?\n *+- )"
    rf"|{_QUOTE}(?:\s|\\n)*+[,}}]|[ \t]*+(?:[,}}#]|\r?\n|\Z))",
    *('password",', "PASSWORD\n", 'key": ['),
)
_FIRST_WORDS = r"(?:[\w/.:-]*/|\w++ )?"  # of a name such as /prod/db/password or API key
_AFTER_LABEL = Ending("a field's label", rf"(?<!\w)(\w++)(?:{_QUOTE})?: *+(?:{_QUOTE})?{_FIRST_WORDS}", 'name: "/db/')
_FIRST_ITEM = Ending("the start of a list", rf"(?:\[|(?<!\w)\()(?:\s|\\n)*+{_QUOTE}|- (?:{_QUOTE}|\[)?", '["', "- ")


def telling_places(text: str, lower: str, cues: list[int]) -> list[int]:
    if ":" not in text and "[" not in text and "- -" not in text:
        return []
    words = cues + [at for word in _WORDS for at in occurrences(lower, word)]
    signs = [sign.start() for sign in _SIGN.at_each(lower, words)]
    return sorted([*signs, *_names(text, cues)])


def is_manifest(lower: str, places: list[int]) -> bool:
    """Whether there is a Kubernetes Secret, whose data can be far from its kind."""
    return any(_KUBERNETES.fits(lower[max(0, at - 12) : at + 10]) for at in places)


def _names(text: str, cues: list[int]) -> Iterator[int]:
    """The credentials' names whose value only the record around them can tell."""
    for rest in _NAME_ENDS.at_each(text, cues):
        start = name_start(text, rest.start())
        role = role_of(text[start : rest.start("after")])
        if not role or (role.needs == "context" and rest["list"]):
            continue
        before = text[max(0, start - 80) : start]
        labelled = _AFTER_LABEL.fits(before, max(0, before.rfind(":") - 40)) if ":" in before else None
        if rest["list"] or (labelled and NAME_LABEL.fits(labelled[1])) or _FIRST_ITEM.fits(before[-40:]):
            yield rest.start()
