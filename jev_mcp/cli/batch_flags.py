"""The flags of the commands that read a file of records."""

import argparse
import os

from jev_mcp.checks.batch.result import DEFAULT_CONCURRENCY, MAX_CONCURRENCY
from jev_mcp.cli.judging import add_backend_flags
from jev_mcp.errors import InputError
from jev_mcp.records.ledger import same_file
from jev_mcp.records.reading import FORMATS, STDIN, Source


def add_record_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--state", action="append", default=[], metavar="FIELD", help="a field that Jev sees; repeatable"
    )
    parser.add_argument("--id", metavar="FIELD", help="the field that names a record; default: id, else its position")
    parser.add_argument("--input-format", choices=FORMATS, help="default: by the file's extension or its first line")
    parser.add_argument("--encoding", default="utf-8", help="of the records; default: utf-8")
    parser.add_argument(
        "-j",
        "--concurrency",
        type=_concurrency,
        default=DEFAULT_CONCURRENCY,
        metavar="N",
        help=f"the most requests at once; default: {DEFAULT_CONCURRENCY}",
    )
    add_backend_flags(parser)


def source_from(args: argparse.Namespace, *outputs: str | None) -> Source:
    """The records' file, which none of the files that the command writes may be."""
    source = Source(args.records, args.input_format, args.encoding)
    for path in filter(None, outputs):
        if _is_stdin(path) if source.path == STDIN else same_file(path, source.path):
            raise InputError(f"{path} is the input itself. Name another file to write to.")
    return source


def _is_stdin(path: str) -> bool:
    try:
        return os.path.samestat(os.fstat(0), os.stat(path))
    except OSError:
        return False


def _concurrency(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MAX_CONCURRENCY):
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {MAX_CONCURRENCY}")
    return int(text)
