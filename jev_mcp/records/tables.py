"""CSV and TSV as spreadsheets save them: with any separator, and perhaps a title above the header."""

import csv
from collections.abc import Callable, Iterator, Sequence

from jev_mcp.errors import InputError
from jev_mcp.records.headers import Lines, find_header
from jev_mcp.records.record import Record, encoding_problem, repeated_name

Tell = Callable[[str], None] | None  # hears of a doubt that stops nothing

MAX_CELL_CHARS = 16 << 20


def table_records(lines: Lines, wanted: Sequence[str], usual_separator: str, tell: Tell) -> Iterator[Record]:
    csv.field_size_limit(MAX_CELL_CHARS)
    header, lines = find_header(lines, wanted, usual_separator)
    if problem := encoding_problem("".join(header.names)):
        raise InputError(f"line {header.line}: {problem}")
    if twice := repeated_name(filter(None, header.names)):
        raise InputError(f"line {header.line}: two columns are named {twice}. Rename one.")
    if header.doubt and tell:
        tell(header.doubt)
    columns = header.columns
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
        # Files that were joined repeat their header. In a single column, the same word may well be a record.
        if not any(trimmed) or (trimmed == header.names and header.width > 1):
            continue
        if problem := encoding_problem("".join(cells)):
            yield Record(line, {}, problem, header.separator.join(cells))
        elif any(trimmed[len(columns) :]):
            counts = f"it has {len(cells)} cells and the header has {len(columns)}"
            problem = f"{counts}. Put quotes around text that holds {header.separator!r}."
            yield Record(line, {}, problem, header.separator.join(cells))
        else:
            yield Record(line, dict(zip(columns, cells + [""] * len(columns), strict=False)))
