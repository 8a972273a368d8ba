"""A calibration report, set for the terminal."""

from collections.abc import Iterable, Iterator

from jev_mcp.calibration.outline import Code, Section, Table
from jev_mcp.local.controls import plain


def report_lines(sections: Iterable[Section]) -> Iterator[str]:
    for position, section in enumerate(sections):
        yield "\n" * bool(position) + section.title
        for block in section.blocks:
            if isinstance(block, str):
                yield f"  {_one_line(block)}"
            elif isinstance(block, Code):
                yield f"\n{block.text}"
            elif isinstance(block, Table):
                yield from _table(block)


def _table(table: Table) -> Iterator[str]:
    yield f"\n  {table.caption}" if table.caption else ""
    rows = [list(map(_one_line, row)) for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "   ".join(map(str.ljust, row, widths)).rstrip()


def _one_line(text: str) -> str:
    """So that a record cannot forge a line of the report."""
    return plain(" ".join(text.split()))
