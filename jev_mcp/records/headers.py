"""Which line of a table is its header, and what separates its cells. Where that is in doubt, nothing is guessed."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice, tee
from typing import NamedTuple

from jev_mcp.errors import InputError
from jev_mcp.records.record import DEFAULT_ID, encoding_problem, find_name, listed

Lines = Iterator[tuple[int, str]]  # each with its number

_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 20
_LINES_BELOW_HEADER = 20  # read to see whether they make a table
_SEPARATOR_HINT = re.compile(r'"?sep=.?"?\s*')  # a first line that Excel understands
_LINES_IN_A_ROW = 100
_FEW_WORDS = r"[^\W\d][\w.()/%#$€£-]*(?:\s[\w.()/%#$€£-]+){0,3}"  # such as "Due date (UTC)"
_COLUMN_NAME = re.compile(rf"{_FEW_WORDS}|(?:19|20)\d\d|[^\W\d].*\?")  # or a year, or a survey's question
_NUMBER = re.compile(r"-?\d[\d.,:/-]*")
_NO_NUMBER = ("na", "n/a", "nan", "null", "none", "unknown", "missing", "total", "all", "x")
_USUAL_NAMES = """
name title subject text body message description summary comment comments note notes content question answer review
feedback label category type status priority date email user customer author url key value input output prompt response
"""
_QUOTED_CELL = re.compile(rf'(?:^|(?<=[{_SEPARATORS}])) ?"(?:[^"]|"")*+(?P<closed>")?')


class Header(NamedTuple):
    line: int  # the last, where a name has a line break in it
    separator: str
    padded: bool  # whether a space follows the separator
    names: list[str]
    doubt: str = ""  # to tell the user, where it may be a title after all

    @property
    def width(self) -> int:
        return sum(map(bool, self.names))

    @property
    def columns(self) -> list[str]:
        last = max((at for at, name in enumerate(self.names, 1) if name), default=0)
        return [name or f"column {at}" for at, name in enumerate(self.names[:last], 1)]

    @property
    def has_id(self) -> bool:
        return find_name(DEFAULT_ID, self.names) is not None

    @property
    def starts_with_id(self) -> bool:
        return find_name(DEFAULT_ID, self.names[:1]) is not None

    @property
    def usual_names(self) -> int:
        return len({name.lower() for name in self.names}.intersection(_USUAL_NAMES.split()))

    @property
    def reads_as_names(self) -> bool:
        return all(_COLUMN_NAME.fullmatch(name) for name in self.names if name)


def find_header(lines: Lines, wanted: Sequence[str], usual_separator: str) -> tuple[Header, Lines]:
    """The header, and the lines below it."""
    separators = usual_separator + _SEPARATORS
    lines, ahead = tee(lines)
    header = _naming(wanted, _rows(ahead), separators) if wanted else _by_shape(_rows(ahead), separators)
    return header, dropwhile(lambda pair: pair[0] <= header.line, lines)


def _rows(lines: Lines) -> Lines:
    """The lines, of which those that a quoted cell runs over are joined."""
    for number, text in lines:
        more = islice(lines, _LINES_IN_A_ROW)
        while not all(cell["closed"] for cell in _QUOTED_CELL.finditer(text)) and (following := next(more, None)):
            number, text = following[0], text + following[1]
        yield number, text


def _naming(wanted: Sequence[str], lines: Lines, separators: str) -> Header:
    """The first line that names the wanted columns."""

    def fit(header: Header) -> tuple[int, int]:
        return sum(find_name(name, header.names) is not None for name in wanted), header.width

    passed = []
    for number, text in islice(lines, _LINES_ABOVE_HEADER + 1):
        passed.append(header := max(_readings(number, text, separators), key=fit))
        if fit(header)[0] == len(wanted):
            return header
    best = max(passed, key=fit)
    missing = listed(name for name in wanted if not find_name(name, best.names))
    cause = encoding_problem("".join(best.names)) or f"it has {listed(filter(None, best.names))}"
    raise InputError(f"there is no column {missing}. The likeliest header is line {best.line}: {cause}")


def _by_shape(lines: Lines, separators: str) -> Header:
    """The first line, unless it is plainly a title."""
    filled = (pair for pair in lines if not (_is_empty(pair[1]) or _SEPARATOR_HINT.fullmatch(pair[1])))
    if not (top := next(filled, None)):
        raise InputError("it has no header that names its columns.")
    first = _widest(*top, separators)
    if first.width > 1 and first.has_id:
        return first
    ahead = list(islice(lines, _LINES_ABOVE_HEADER + _LINES_BELOW_HEADER))
    for position, (number, text) in enumerate(ahead[:_LINES_ABOVE_HEADER]):
        other, below = _widest(number, text, separators), ahead[position + 1 :]
        if other.width < 2 or not _heads_a_table(other, below):
            continue
        if _is_plainly_title(first, other, after_gap=position > 0 and _is_empty(ahead[position - 1][1])):
            return other
        if not first.names[0] and len(first.columns) == len(other.names) and not other.reads_as_names:
            break  # data frames leave their first column, the index, without a name
        if first.width == 1 or _may_be_title(first, other, below):
            raise InputError(
                f"line {first.line} may be the header, or a title above a header on line {other.line}. "
                "Name a column with --state or --id, which settles it, or delete the title."
            )
        if other.separator == first.separator and other.width == first.width and first.reads_as_names:
            break
    return first._replace(doubt=_doubt(first, ahead))


def _doubt(first: Header, ahead: list[tuple[int, str]]) -> str:
    """`Tickets,March` above `Kunde,Ort` has the shape of `Kunde,Ort` above `Ada,Bern`, so neither is refused."""
    rows = [row for number, text in ahead if (row := _reading(number, text, first.separator)).width]
    if first.width < 2 or first.usual_names > 1 or not first.names[0] or len(rows) < 2:
        return ""
    second, *below = rows
    if second.width < first.width or any(
        _NUMBER.fullmatch(name) and not _COLUMN_NAME.fullmatch(name) for name in second.names
    ):
        return ""
    if any(name and name == cell for row in below for name, cell in zip(second.names, row.names, strict=False)):
        return ""  # a column does not repeat its name
    return (
        f"Line {first.line} is read as the header. If it is a title, and line {second.line} is the header, "
        "name a column with --state or --id, or delete the title."
    )


def _heads_a_table(header: Header, below: list[tuple[int, str]]) -> bool:
    """Whether most of the rows below a line have as many cells as it has."""
    rows = (_reading(number, text, header.separator) for number, text in below)
    fits = [len(row.columns) <= len(header.columns) <= len(row.names) for row in rows if row.width]
    return 2 * sum(fits) > len(fits)


def _is_plainly_title(first: Header, other: Header, *, after_gap: bool) -> bool:
    """A single cell that is set apart from a table. With a space after its separators, that may be a column of text."""
    if first.width > 1 or not other.reads_as_names:
        return False
    is_comment = first.names[0].startswith("# ")
    return len(first.names) > 1 or (not other.padded and (after_gap or is_comment or other.starts_with_id))


def _may_be_title(first: Header, other: Header, below: list[tuple[int, str]]) -> bool:
    """A line such as `Tickets, March 2027`, above one that makes a better header."""
    other_shape = other.separator != first.separator or other.width > len(first.columns)
    is_better = other.starts_with_id or other_shape or (first.padded and not other.padded)
    is_better |= not first.usual_names and other.usual_names > 1
    return other.reads_as_names and (is_better or _names_numbers(other, below))


def _names_numbers(header: Header, below: list[tuple[int, str]]) -> bool:
    """Whether it has a word above a column of numbers or dates, as a record would not."""
    rows = [row.names for number, text in below if (row := _reading(number, text, header.separator)).width]
    return len(rows) > 1 and any(
        name[:1].isalpha() and name.lower() not in _NO_NUMBER and all(map(_NUMBER.fullmatch, cells))
        for name, *cells in zip(header.names, *rows, strict=False)
    )


def _is_empty(text: str) -> bool:
    return not text.strip(f'{_SEPARATORS}" \r\n')


def _widest(number: int, text: str, separators: str) -> Header:
    return max(_readings(number, text, separators), key=lambda header: (header.width, len(header.names)))


def _readings(number: int, text: str, separators: str) -> Iterator[Header]:
    return (_reading(number, text, separator) for separator in separators)


def _reading(number: int, text: str, separator: str) -> Header:
    padded = f"{separator} " in re.sub(r'"[^"]*"', '""', text)
    cells = next(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=padded), [])
    return Header(number, separator, padded, [cell.strip() for cell in cells])
