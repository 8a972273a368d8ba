"""Records from JSON Lines, CSV, TSV or plain lines, read one at a time."""

import io
import json
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import IO, Any, NamedTuple

from jev_mcp.bounds import size_of
from jev_mcp.errors import InputError
from jev_mcp.records.headers import Lines
from jev_mcp.records.record import Record, encoding_problem, repeated_name
from jev_mcp.records.tables import Tell, table_records

FORMATS = ("jsonl", "csv", "tsv", "lines")
STDIN = "-"
MAX_LINE_CHARS = 16 << 20

_WORKBOOK_STARTS = ("PK\x03\x04", "\udcd0\udccf\x11")  # as their first bytes are decoded
_BY_EXTENSION = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "tsv", ".tab": "tsv"}


class Source(NamedTuple):
    path: str
    format: str | None = None
    encoding: str = "utf-8"

    @property
    def name(self) -> str:
        return "stdin" if self.path == STDIN else self.path

    @property
    def is_file(self) -> bool:
        """Whether it can be read twice, unlike a pipe."""
        try:
            return stat.S_ISREG(os.stat(sys.stdin.fileno() if self.path == STDIN else self.path).st_mode)
        except (OSError, AttributeError):
            return False


def count_lines(source: Source) -> int | None:
    """None for a stream, which can be read only once."""
    if source.path == STDIN or not source.is_file:
        return None
    with open(source.path, "rb") as file:
        return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b""))


def format_of(path: str) -> str | None:
    return _BY_EXTENSION.get(os.path.splitext(path)[1].lower())


@contextmanager
def open_records(source: Source, wanted: Sequence[str], tell: Tell = None) -> Iterator[Iterator[Record]]:
    """`wanted` are the columns by which a table's header is known. A bad row is a record with a `problem`."""
    try:
        "".encode(source.encoding)
    except LookupError:
        raise InputError(f"{source.encoding} is not an encoding; try utf-8, utf-16 or cp1252.") from None
    # Unbuffered, because a buffer's lock would hold up the exit while another thread waits on a pipe.
    with _bytes_of(source) as data, io.TextIOWrapper(data, source.encoding, "surrogateescape") as file:
        records = _records(source, _lines(file), wanted, tell)
        # Read now, so that a wrong file is refused before anything is written.
        if (first := next(records, None)) is None:
            raise InputError(f"{source.name} has a header and no records.")
        yield chain([first], records)


@contextmanager
def _bytes_of(source: Source) -> Iterator[Any]:
    if source.path != STDIN:
        yield open(source.path, "rb", buffering=0)  # noqa: SIM115
    elif sys.stdin is None or sys.stdin.isatty():
        raise InputError("Name a file of records, or pipe them in on stdin.")
    elif source.is_file:  # as in `batch < FILE`; it is left where it stood, to be read again
        start = os.lseek(descriptor := sys.stdin.fileno(), 0, os.SEEK_CUR)
        yield open(descriptor, "rb", buffering=0, closefd=False)  # noqa: SIM115
        os.lseek(descriptor, start, os.SEEK_SET)
    else:
        yield getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)


def _lines(file: IO[str]) -> Lines:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARS), ""), 1):
        if len(line) == MAX_LINE_CHARS:
            raise InputError(f"line {number} is longer than the limit of {MAX_LINE_CHARS:,} characters.")
        yield number, line.removeprefix("\ufeff")  # on any line, since files get joined


def _records(source: Source, lines: Lines, wanted: Sequence[str], tell: Tell) -> Iterator[Record]:
    try:
        first = next((pair for pair in lines if pair[1].strip()), None)
        if first is None:
            raise InputError("it is blank: expected records.")
        if first[1].startswith(_WORKBOOK_STARTS):
            raise InputError(
                "it is an Excel workbook (.xlsx or .xls) or a zip archive, not text. Save the sheet as CSV."
            )
        if "\0" in first[1]:
            raise InputError(f"line {first[0]}: {encoding_problem(first[1])}")
        kind = source.format or format_of(source.path) or _guessed_format(first[1], wanted)
        lines = chain([first], lines)
        if kind in ("csv", "tsv"):
            yield from table_records(lines, wanted, "," if kind == "csv" else "\t", tell)
            return
        if kind == "jsonl" and (first[1].strip() == "{" or first[1].lstrip().startswith("[")):
            raise InputError("JSON Lines has one object on each line. `jq -c '.[]'` makes that from a JSON list.")
        read = _json_record if kind == "jsonl" else _text_record
        for number, line in lines:
            if problem := encoding_problem(line):
                yield Record(number, {}, problem, line)
            elif line.strip():
                yield read(number, line)
    except (InputError, UnicodeError) as error:
        raise InputError(f"{source.name}: {error}") from None


def _guessed_format(line: str, wanted: Sequence[str]) -> str:
    if line.lstrip().startswith(('{"', '{ "')):
        return "jsonl"
    return "csv" if wanted else "lines"


def _text_record(number: int, line: str) -> Record:
    return Record(number, {"text": line.rstrip()})


def _json_record(number: int, line: str) -> Record:
    try:
        fields = _decode_json(line.strip())
        size_of(fields, "it")
    except json.JSONDecodeError as error:
        return Record(number, {}, f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}.", line)
    except (ValueError, RecursionError, InputError) as error:
        return Record(number, {}, f"not usable JSON: {str(error).rstrip('.')}.", line)
    if not isinstance(fields, dict):
        return Record(number, {}, 'each line must be a JSON object, such as {"text": "…"}.', line)
    return Record(number, fields)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) != len(pairs):
        raise ValueError(f"the key {repeated_name(key for key, _ in pairs)} stands twice")
    return fields


# Data frames write an empty cell as NaN.
_decode_json = json.JSONDecoder(object_pairs_hook=_object, parse_constant=lambda _: None).decode
