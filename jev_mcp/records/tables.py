"""CSV and TSV as spreadsheets save them: with any separator, and perhaps a title above the header."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from jev_mcp.errors import InputError
from jev_mcp.records.record import Record, encoding_problem, find_name, listed, repeated_name

Lines = Iterator[tuple[int, str]]  # each with its number

MAX_CELL_CHARS = 16 << 20

_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 20


class _Header(NamedTuple):
    line: int
    separator: str
    padded: bool
    names: list[str]

    @property
    def width(self) -> int:
        return sum(map(bool, self.names))


def table_records(lines: Lines, wanted: Sequence[str], usual_separator: str) -> Iterator[Record]:
    csv.field_size_limit(MAX_CELL_CHARS)
    header, lines = _find_header(lines, wanted, usual_separator)
    if twice := repeated_name(filter(None, header.names)):
        raise InputError(f"line {header.line}: two columns are named {twice}. Rename one.")
    last = max(at for at, name in enumerate(header.names, 1) if name)
    columns = [name or f"column {at}" for at, name in enumerate(header.names[:last], 1)]
    texts = (text for _, text in lines)
    reader = csv.reader(texts, delimiter=header.separator, skipinitialspace=header.padded, strict=True)
    while True:
        line = header.line + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            end = header.line + reader.line_num
            reach = f", so lines {line} to {end} were not read" if end > line else ""
            yield Record(line, {}, f"a quote is unclosed or out of place ({error}){reach}.")
            continue
        trimmed = [cell.strip() for cell in cells]
        if not any(trimmed) or trimmed == header.names:
            continue
        if problem := encoding_problem("".join(cells)):
            yield Record(line, {}, problem, header.separator.join(cells))
        elif any(trimmed[len(columns) :]):
            counts = f"it has {len(cells)} cells and the header has {len(columns)}"
            problem = f"{counts}. Put quotes around text that holds {header.separator!r}."
            yield Record(line, {}, problem, header.separator.join(cells))
        else:
            yield Record(line, dict(zip(columns, cells + [""] * len(columns), strict=False)))


def _find_header(lines: Lines, wanted: Sequence[str], usual_separator: str) -> tuple[_Header, Lines]:
    """The first line that names the wanted columns, or, with none wanted, that has several. And the lines below it."""
    passed: list[tuple[_Header, str]] = []
    for number, text in islice(lines, _LINES_ABOVE_HEADER + 1):
        readings = (_read_header(number, text, separator) for separator in usual_separator + _SEPARATORS)
        header = max(readings, key=lambda each: (_found(wanted, each), each.width))
        if _found(wanted, header) == len(wanted) and (wanted or header.width > 1):
            if problem := encoding_problem(text):
                raise InputError(f"line {number}: {problem}")
            return header, lines
        passed.append((header, text))
    best = max((header for header, _ in passed), key=lambda each: (_found(wanted, each), each.width))
    if not best.width:
        raise InputError("it has no header that names its columns.")
    if wanted:
        missing = listed(name for name in wanted if not find_name(name, best.names))
        cause = encoding_problem("".join(best.names)) or f"it has {listed(filter(None, best.names))}"
        raise InputError(f"there is no column {missing}. The likeliest header is line {best.line}: {cause}")
    return best, chain(((header.line, text) for header, text in passed if header.line > best.line), lines)


def _read_header(number: int, text: str, separator: str) -> _Header:
    padded = f"{separator} " in text
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=padded))
    return _Header(number, separator, padded, [cell.strip() for cell in cells])


def _found(wanted: Sequence[str], header: _Header) -> int:
    return sum(find_name(name, header.names) is not None for name in wanted)
