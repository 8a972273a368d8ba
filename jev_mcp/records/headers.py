"""Which line of a table is its header, and what separates its cells. Where that is in doubt, nothing is guessed."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from jev_mcp.errors import InputError
from jev_mcp.records.record import DEFAULT_ID, encoding_problem, find_name, listed

Lines = Iterator[tuple[int, str]]  # each with its number

_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 20
_LINES_BELOW_HEADER = 20  # read to see whether they make a table
_SEPARATOR_HINT = re.compile(r'"?sep=.?"?\s*')  # a first line that Excel understands
_COLUMN_NAME = re.compile(r"[^\W\d][\w.()/%#-]*(?: [\w.()/%#-]+){0,3}")  # such as "Due date (UTC)"


class Header(NamedTuple):
    line: int
    separator: str
    padded: bool  # whether a space follows the separator
    names: list[str]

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
    def reads_as_names(self) -> bool:
        return all(_COLUMN_NAME.fullmatch(name) for name in self.names if name)


def find_header(lines: Lines, wanted: Sequence[str], usual_separator: str) -> tuple[Header, Lines]:
    """The header, and the lines below it."""
    separators = usual_separator + _SEPARATORS
    return _naming(wanted, lines, separators) if wanted else _by_shape(lines, separators)


def _naming(wanted: Sequence[str], lines: Lines, separators: str) -> tuple[Header, Lines]:
    """The first line that names the wanted columns."""

    def fit(header: Header) -> tuple[int, int]:
        return sum(find_name(name, header.names) is not None for name in wanted), header.width

    passed = []
    for number, text in islice(lines, _LINES_ABOVE_HEADER + 1):
        passed.append(header := max(_readings(number, text, separators), key=fit))
        if fit(header)[0] == len(wanted):
            return header, lines
    best = max(passed, key=fit)
    missing = listed(name for name in wanted if not find_name(name, best.names))
    cause = encoding_problem("".join(best.names)) or f"it has {listed(filter(None, best.names))}"
    raise InputError(f"there is no column {missing}. The likeliest header is line {best.line}: {cause}")


def _by_shape(lines: Lines, separators: str) -> tuple[Header, Lines]:
    """The first line, unless it is plainly a title."""
    filled = (pair for pair in lines if not (_is_empty(pair[1]) or _SEPARATOR_HINT.fullmatch(pair[1])))
    if not (top := next(filled, None)):
        raise InputError("it has no header that names its columns.")
    first = _widest(*top, separators)
    if first.width > 1 and (first.has_id or (first.reads_as_names and " " not in top[1].strip())):
        return first, lines
    ahead = list(islice(lines, _LINES_ABOVE_HEADER + _LINES_BELOW_HEADER))
    for position, (number, text) in enumerate(ahead[:_LINES_ABOVE_HEADER]):
        other, below = _widest(number, text, separators), ahead[position + 1 :]
        if other.width < 2 or not _heads_a_table(other, below):
            continue
        set_apart = len(first.names) > 1 or (position > 0 and _is_empty(ahead[position - 1][1]))
        if first.width == 1 and other.reads_as_names and (other.has_id or set_apart):
            return other, chain(below, lines)
        if first.width == 1 or _may_be_title(first, other):
            raise InputError(
                f"line {first.line} may be the header, or a title above a header on line {other.line}. "
                "Name a column with --state or --id, which settles it, or delete the title."
            )
        if other.separator == first.separator and other.width == first.width and first.reads_as_names:
            break
    return first, chain(ahead, lines)


def _heads_a_table(header: Header, below: list[tuple[int, str]]) -> bool:
    """Whether most of the rows below a line have as many cells as it has."""
    reader = csv.reader((text for _, text in below), delimiter=header.separator, skipinitialspace=header.padded)
    fits = [len(header.columns) <= len(cells) <= len(header.names) for cells in reader if "".join(cells).strip()]
    return 2 * sum(fits) > len(fits)


def _may_be_title(first: Header, other: Header) -> bool:
    """A line such as `Tickets, March 2027`, above one that makes a better header."""
    other_shape = other.separator != first.separator or other.width > len(first.columns)
    return other.reads_as_names and (other.has_id or other_shape or (first.padded and not other.padded))


def _is_empty(text: str) -> bool:
    return not text.strip(f'{_SEPARATORS}" \r\n')


def _widest(number: int, text: str, separators: str) -> Header:
    return max(_readings(number, text, separators), key=lambda header: (header.width, len(header.names)))


def _readings(number: int, text: str, separators: str) -> Iterator[Header]:
    for separator in separators:
        padded = f"{separator} " in text
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=padded))
        yield Header(number, separator, padded, [cell.strip() for cell in cells])
