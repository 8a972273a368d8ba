"""Credentials in the source of a web page: under a column's heading, or in the cell after the one that names them."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from jev_mcp.local.credential_names import Role, role_of

from .certainty import judge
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
_CELLS, _CONTROLS = ("td", "th", "dt", "dd"), ("a", "button", "option")
_LONGEST_HEADING = 60


class Cell(NamedTuple):
    tag: str
    column: int
    texts: list[Value]

    @property
    def role(self) -> Role | None:
        """What it says of the cells below it or beside it."""
        heading = self.texts[0].text if self.texts else ""
        role = role_of(heading) if len(heading) <= _LONGEST_HEADING else None
        return role if role and role.needs != "context" else None


def find_in_html(text: str) -> Iterator[Secret]:
    columns: dict[int, Role | None] = {}
    for is_first, row in _rows(text):
        are_headings = all(cell.tag == "th" for cell in row)
        for before, cell in zip([None, *row], row, strict=False):
            above = None if is_first or are_headings else columns.get(cell.column)
            beside = before.role if before and cell.tag in ("td", "dd") else None
            for value in cell.texts:
                shown = unescape(value.text)
                # A cell such as `Change` or `Never set` is no password.
                if above and (is_field if shown.isalpha() and shown.islower() else is_data)(above, shown):
                    yield from judge(above, value)
                elif beside and is_data(beside, shown):
                    yield from judge(beside, value)
        if is_first or are_headings:  # a first cell of data that names a credential speaks of its row
            columns = {cell.column: cell.role for cell in row if cell.column or are_headings}


def _rows(text: str) -> Iterator[tuple[bool, list[Cell]]]:
    """Each row, and whether it is its table's first. End tags may be left out, and the text may be cut short."""
    row: list[Cell] = []
    taken: dict[int, int] = {}  # by column, the number of the first row that no cell above reaches into
    is_first, in_cell, in_control, column, number = True, False, False, 0, 0
    for tag in _TAG.each(text):
        name, opens = tag["name"].lower(), not tag["closes"]
        if name in ("tr", "table", "dl"):
            is_title = len(row) == 1 and column > 1 and not (row[0].column or row[0].role)  # one cell, across the table
            if row and not is_title:
                yield is_first, row
            is_first = name != "tr" or (is_first and (is_title or not row))
            taken = taken if name == "tr" else {}
            in_cell, column, number, row = False, 0, number + bool(row), []
        elif name in _CELLS:
            in_cell, in_control = opens, False
            if opens:
                while taken.get(column, 0) > number:
                    column += 1
                row.append(Cell(name, column, []))
                width = int(span[1]) if (span := _WIDTH.fits(tag[0])) else 1
                if span := _HEIGHT.fits(tag[0]):
                    taken |= dict.fromkeys(range(column, column + width), number + int(span[1]))
                column += width
        elif name in _CONTROLS:
            in_control = opens and in_cell and row[-1].tag != "th"  # a heading may be a link that sorts
        if in_cell and not in_control:
            row[-1].texts.extend(_texts(text, tag))
    if row:
        yield is_first, row


def _texts(text: str, tag: re.Match[str]) -> Iterator[Value]:
    """What a tag shows, and the words after it."""
    if typed := _TYPED.fits(tag[0]):
        yield Value(typed[1], tag.start() + typed.start(1))
    end = text.find("<", tag.end())
    if words := _WORDS.compiled.match(text, tag.end(), len(text) if end < 0 else end):
        yield Value(words[1].rstrip(), words.start(1))
