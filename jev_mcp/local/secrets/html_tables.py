"""Credentials in the source of a web page: under a column's heading, or in the cell after the one that names them."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from jev_mcp.local.credential_names import Role, role_of

from .certainty import is_mixture, judge
from .reading import Value
from .shapes import Part
from .tables import is_data, is_field
from .text import Secret

_TAG = Part("a tag, perhaps in JSON", r"<(?P<closes>\\?/)?(?P<name>[A-Za-z]\w*+)[^<>]*+>", "<td id=a>", r"<\/td>")
_WIDTH = Part("how many columns a cell takes", r"""(?i:colspan)=\\?["']?(\d\d?)""", '<td colspan="2">')
_HEIGHT = Part("how many rows it takes", r"""(?i:rowspan)=\\?["']?(\d\d?)""", '<td rowspan="2">')
_TYPED = Part(
    "what a field of text holds",
    r"""(?i)^<input(?![^<>]*type=\\?["']?(?!text|password)\w)[^<>]*?\svalue=\\?["']([^"'\\]++)""",
    '<input value="a">',
    unlike=('<input type="submit" value="a">',),
)
_WORDS = Part(
    "text without the white space around it, which may be escaped",
    r"(?:\s|\\[nrt]|&nbsp;)*+((?:(?!\\[nrt]|&nbsp;)\S| ++(?=[^\s\\]))++)",
    r"\n  a b\n",
)
_TABLES, _CELLS, _CONTROLS = ("table", "dl"), ("td", "th", "dt", "dd"), ("a", "button", "option")
_LONGEST_HEADING = 60


class Cell(NamedTuple):
    tag: str
    column: int
    texts: list[Value]
    asides: list[Value]  # in its links and in a table inside it, which mostly hold labels

    @property
    def values(self) -> list[Value]:
        return self.texts + [each for each in self.asides if is_mixture(each.text)]

    @property
    def role(self) -> Role | None:
        """What it says of the cells below it or beside it."""
        texts = self.texts or ([] if self.column else self.asides)  # further right, a link is an action
        heading = texts[0].text if texts else ""
        role = role_of(heading) if len(heading) <= _LONGEST_HEADING else None
        return role if role and role.needs != "context" else None


def find_in_html(text: str) -> Iterator[Secret]:
    """End tags may be left out, and the text may be cut short."""
    table, control = _Table(), ""
    around: list[_Table] = []  # the tables in whose open cells this one lies
    for tag in _TAG.each(text):
        name, opens = tag["name"].lower(), not tag["closes"]
        if name in _TABLES and opens and table.cell:
            around.append(table)
            table = _Table()
        elif name in _TABLES:
            yield from table.end_row()
            table = around.pop() if around and not opens else _Table()
        elif name == "tr":
            yield from table.end_row()
        elif name in _CELLS:
            table.cell, control = table.add_cell(name, tag[0]) if opens else None, ""
        elif name in _CONTROLS:
            control = name if opens else ""
        if table.cell and (not control or control == "a" or table.cell.tag == "th"):  # a heading may be one that sorts
            texts = list(_texts(text, tag))
            if control and table.cell.tag != "th":  # `<a href="api.html#parse">parse</a>` only names a place
                table.cell.asides.extend(each for each in texts if f"#{each.text}" not in tag[0])
            else:
                table.cell.texts.extend(texts)
            if around and around[-1].cell:
                around[-1].cell.asides.extend(texts)
    for unclosed in (*around, table):
        yield from unclosed.end_row()


class _Table:
    def __init__(self) -> None:
        self.cell: Cell | None = None  # the one that is open
        self._row: list[Cell] = []
        self._roles: dict[int, Role | None] = {}  # by column
        self._taken: dict[int, int] = {}  # by column, the number of the first row that no cell above reaches into
        self._is_first, self._column, self._number = True, 0, 0

    def add_cell(self, name: str, tag: str) -> Cell:
        while self._taken.get(self._column, 0) > self._number:
            self._column += 1
        self._row.append(cell := Cell(name, self._column, [], []))
        self._column += int(span[1]) if (span := _WIDTH.fits(tag)) else 1
        if span := _HEIGHT.fits(tag):
            self._taken |= dict.fromkeys(range(cell.column, self._column), self._number + int(span[1]))
        return cell

    def end_row(self) -> Iterator[Secret]:
        row = self._row
        is_title = len(row) == 1 and self._column > 1 and not (row[0].column or row[0].role)  # one cell, right across
        if row and not is_title:
            yield from self._found_in(row)
            self._is_first = False
        self.cell, self._column, self._number, self._row = None, 0, self._number + bool(row), []

    def _found_in(self, row: list[Cell]) -> Iterator[Secret]:
        are_headings = all(cell.tag == "th" for cell in row)
        for before, cell in zip([None, *row], row, strict=False):
            above = None if self._is_first or are_headings else self._roles.get(cell.column)
            beside = before.role if before and cell.tag in ("td", "dd") else None
            for value in cell.values if above or beside else ():
                shown = unescape(value.text)
                # A cell such as `Change` or `Never set` is no password.
                if above and (is_field if shown.isalpha() and shown.islower() else is_data)(above, shown):
                    yield from judge(above, value)
                elif beside and is_data(beside, shown):
                    yield from judge(beside, value)
        if self._is_first or are_headings:  # a first cell of data that names a credential speaks of its row
            self._roles = {cell.column: cell.role for cell in row if cell.column or are_headings}


def _texts(text: str, tag: re.Match[str]) -> Iterator[Value]:
    """What a tag shows, and the words after it."""
    if typed := _TYPED.fits(tag[0]):
        yield Value(typed[1], tag.start() + typed.start(1))
    end = text.find("<", tag.end())
    if words := _WORDS.compiled.match(text, tag.end(), len(text) if end < 0 else end):
        yield Value(words[1].rstrip(), words.start(1))
