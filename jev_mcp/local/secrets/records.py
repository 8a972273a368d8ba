"""JSON and YAML text as records of fields that know their offsets.

Output is cut short, numbered and mixed with other text, so no parser of either format would take it.
"""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from .reading import Value, read_block, read_value
from .shapes import Part, Shape

_MARGIN = r"(?: *+\d++[\t\u2192]|[-+](?=  |\w+:)|\+)"  # of a numbered listing or a diff
_BARE = r"[\w.+/=-]++"
_MARKS = r"[{}\[\](),:]"
_STRING = r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
_INNER_STRING = r'\\"(?:[^"\\\n]++|\\\\(?:\\.|[^"\n])|\\[^"\\\n])*+\\"'


class Field(NamedTuple):
    name: str  # empty for an item of a list
    value: "Value | Record"


class Record(NamedTuple):
    """An object or a list."""

    name: str  # of the field that holds it
    fields: list[Field]

    def texts(self) -> Iterator[tuple[str, Value]]:
        return ((name, value) for name, value in self.fields if isinstance(value, Value))

    def children(self) -> Iterator["Record"]:
        return (value for _, value in self.fields if isinstance(value, Record))


class _Brackets(NamedTuple):
    passage: Part
    token: Part
    quote_length: int


_JSON = _Brackets(
    Part(
        "JSON, or the like in Python, JavaScript or YAML",
        rf"""[{{\[](?=\s*+{_MARGIN}?\s*+(?:["'{{\[(]|[\w-]++[:,] ))(?:\s++|{_STRING}|{_MARKS}|{_BARE}|\u2192)*+""",
        *('x {"a": [1]}', "{a: 'b'}"),
    ),
    Part("its next token", rf"\n{_MARGIN}|(?P<string>{_STRING})|(?P<bare>{_BARE})|(?P<mark>{_MARKS})", '"a"'),
    1,
)
_JSON_IN_A_STRING = _Brackets(
    Part(
        "JSON inside a JSON string",
        rf"[{{\[](?=(?:\\n| )*+[{{\[\\])(?: ++|\\n|{_INNER_STRING}|{_MARKS}|{_BARE})*+",
        r'"{\"a\": 1}"',
    ),
    Part("its next token", rf"\\n|(?P<string>{_INNER_STRING})|(?P<bare>{_BARE})|(?P<mark>{_MARKS})", r"\"a\""),
    2,
)
_YAML_KEY = r"""["']?(?P<name>[\w./-]++)["']?:(?: ++|(?=\r?$))"""
_YAML_LINE = Part(
    "a line of YAML that starts a field, an item or a document",
    rf"(?m)^(?:---|{_MARGIN}? *+(?P<dashes>(?:- ++)*+)(?P<key>{_YAML_KEY})?(?P<rest>[^\r\n]*+))",
    *("a: b", "  - name: b", "  12\t- b"),
)
_PLAIN = Shape("an unquoted YAML value, up to a comment", r"[^\s#{\[|>](?:\S++| ++(?=[^\s#]))*+", "a b # c")
_REACH = 30  # how many lines before and after a cue are read


def records_around(text: str, cues: list[int], everywhere: bool) -> Iterator[Record]:
    """The records near these ascending offsets, or else all of them."""
    for start, end in [(0, len(text))] if everywhere else _surroundings(text, cues) if cues else ():
        for brackets in (_JSON, _JSON_IN_A_STRING) if text.find('\\"', start, end) >= 0 else (_JSON,):
            for passage in brackets.passage.each(text, start, end):
                if everywhere or bisect_left(cues, passage.start()) < bisect_left(cues, passage.end()):
                    yield from _bracketed(text, *passage.span(), brackets)
        yield from _indented(text, start, end)


def _surroundings(text: str, cues: list[int]) -> Iterator[tuple[int, int]]:
    start = end = line_end = 0
    for cue in cues:
        if cue < line_end:
            continue
        first, last = cue, (line_end := text.find("\n", cue) + 1 or len(text))
        for _ in range(_REACH):
            first = max(text.rfind("\n", end, first), 0)
            last = text.find("\n", last) + 1 or len(text)
        if first > end:
            yield start, end
            start = first
        end = last
    yield start, end


def _bracketed(text: str, start: int, end: int, brackets: _Brackets) -> list[Record]:
    records: list[Record] = []
    open_records: list[Record] = []
    name, last, quote = "", None, brackets.quote_length
    for token in brackets.token.each(text, start, end):
        mark = token["mark"]
        if token["string"]:
            last = Value(token[0][quote:-quote], token.start() + quote)
        elif token["bare"]:
            last = Value(token[0], token.start(), quoted=False)
        elif mark == ":":
            name, last = last.text if last else "", None
        elif mark:
            if mark in "{[(":
                records.append(Record(name, []))
            if open_records and (value := records[-1] if mark in "{[(" else last):
                open_records[-1].fields.append(Field(name, value))
            if mark in "{[(":
                open_records.append(records[-1])
            elif mark != "," and open_records:
                open_records.pop()
            name, last = "", None
    if last and open_records:  # the text was cut short
        open_records[-1].fields.append(Field(name, last))
    return records


def _indented(text: str, start: int, end: int) -> list[Record]:
    records = [Record("", [])]
    levels = [(-1, records[0])]  # each open record, and the column that its fields are to the right of
    done = start

    def open_record(name: str, column: int) -> None:
        records.append(Record(name, []))
        levels[-1][1].fields.append(Field(name, records[-1]))
        levels.append((column, records[-1]))

    for line in _YAML_LINE.each(text, start, end):
        if line[0] == "---":
            del levels[1:]
            open_record("", -1)
        if line.start() < done or not (line["dashes"] or line["key"]):
            continue
        # Columns count double, so that a list can lie between its key and the fields of its items.
        column = 2 * (line.start("dashes") - line.start()) + bool(line["dashes"])
        while levels[-1][0] >= column:
            levels.pop()
        for dash in range(line["dashes"].count("-") - (not line["key"])):
            open_record("", column + 4 * dash)
        if value := _yaml_value(text, line.start("rest")):
            levels[-1][1].fields.append(Field(line["name"] or "", value))
            done = value.end
        elif line["key"]:
            open_record(line["name"], 2 * (line.start("key") - line.start()))
    return records


def _yaml_value(text: str, at: int) -> Value | None:
    if text.startswith(('"', "'"), at):
        return read_value(text, at)
    plain = _PLAIN.fits(text, at)
    return Value(plain[0], at, quoted=False) if plain else read_block(text, at)
