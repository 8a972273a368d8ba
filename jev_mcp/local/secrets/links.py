"""The ways in which a text joins a name to a value."""

from .shapes import Shape

_CLOSING = r"""(?:\\{0,3}["']|\*\*|`)?+\]?+"""  # of a name that is quoted, bold or an index
_QUOTE = r"""\\?["']?"""
_NEXT_LINE = r"(?:\s|\\n){0,40}+(?:[-+]\s+|\d+[\t:\u2192-]\s*)?"  # past the margin of a diff or a listing
_VALUE_FIELD = rf"(?<!\w){_QUOTE}(?:(?:Parameter)?[Vv]alue|default){_QUOTE}"
_TYPE = r"(?:: ?&?[Ss]tr(?:ing)? ?)?"
_ASIDE = r"(?: \([\w ]{1,30}\)|(?: is)?(?: [a-z]{3,8}ed)? for(?: [^\s:]{1,60}+){1,3}+| \d)?"
_VERB = r"(?:is(?: now)?|was|(?:(?:is|was|has been) )?(?:(?:re)?set|changed|updated) to)"

# Each runs from the end of a name to the start of its value, and is a group that `pairs.IS_GIVEN` knows by name.
_LINKS = Shape.any_of(
    Shape(
        "the next field or attribute is the name's value",
        rf"(?P<paired>{_QUOTE}(?:,|:? ?\{{)?{_NEXT_LINE}{_VALUE_FIELD} *+[:=] *+)",
        *('" value="x"', "\n  value: x", '" {\n  default = "x"'),
    ),
    Shape(
        "an XML element, or a property list's next element",
        r'(?P<markup>"?>(?:<!\[CDATA\[)?(?=[^<\s]{1,400}+(?:</|(?<=\]\]>)))|</(?:key|name)>\s{0,40}<(?:string|value)>)',
        *(">x</password>", "</key>\n<string>x"),
    ),
    Shape("a fallback in code", r"""(?P<default>["'\])]{0,2}+ (?:\|\||\?\?|or) (?=["']))""", " || 'x'", '") or "x"'),
    Shape("the next argument or item", r"""(?P<argument>["'],\s{0,40}+(?=["'])|\((?=["']))""", '", "x"', '("x")'),
    Shape(
        "an assignment in any language, or PHP's dump of one",
        rf"{_CLOSING}(?P<equals>[ \t]*+{_TYPE}(?:=>(?:\s{{1,40}}+string\(\d+\))?|[:?]?=(?!~|=[ =]))[ \t]*+)",
        *("=x", ' := "x"', ': str = "x"', '"]=>\n  string(1) "x"'),
    ),
    Shape(
        "a colon, perhaps after an aside",
        rf"{_CLOSING}(?P<colon>{_ASIDE}[ \t]*+:(?!:)(?:\*\*(?= ))?[ \t]*+)",
        *('": "x"', " for user ann: x", ":** x"),
        unlike=("::new",),
    ),
    Shape(
        "a verb",
        rf"(?P<prose>(?: for(?: \S{{1,60}}+){{1,3}}?)? {_VERB}:?(?: ++|(?=\r?\n)))",
        *(" is x", " for ann has been reset to x"),
    ),
    Shape(
        "the rest of a sentence that ends in a colon, before something long",
        r"(?P<heading>(?: [a-z']{1,16}+){1,8}+(?: \([^)\n]{1,100}\))?:(?=\s{1,80}+\S{16}) *+)",
        " to proceed:\n\n{h32}",
    ),
    Shape(
        "spaces, dots, an arrow or a table's border",
        r"(?P<spaced>[ \t]++(?:(?:[|\u2502]|\.{3,80}+:?|->|\u2192)[ \t]++)?|\|(?=\w))",
        *(" x", " ..... x", " | x"),
    ),
    Shape("the second and last cell of a row", r"(?P<cell>[,;](?=[^\s,;]{6,}+(?:\r?\n|\Z)))", ",harbor42\n"),
)
# These two turn most candidates away early, for speed.
_COMMON_WORD = Shape("a cue in a common word", r"author(?!i[sz])|passe[ds]|passing|keyword|tokeni[sz]", "passed")
_TINY_VALUE = Shape("a value too small to matter", r"\d{1,3}+[,}]|\w{1,2}+[\s,)]", "482,", "to ")

LINK = Shape(
    "from a cue in a name to the start of its value",
    rf"(?!{_COMMON_WORD.pattern})[\w.-]{{0,48}}+(?P<name_end>)(?:{_LINKS.pattern})(?!{_TINY_VALUE.pattern})",
    "password_prod = hunter2",
    unlike=("author: someone",),
)
