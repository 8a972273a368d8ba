"""jev-mcp batch"""

import argparse
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice

from jev_mcp.bounds import size_of
from jev_mcp.checks.batch.run import Batch, Item, Outcome
from jev_mcp.checks.evaluate import Inquiry, require_backend
from jev_mcp.cli import exits
from jev_mcp.cli.batch_flags import add_record_flags, source_from
from jev_mcp.cli.batch_progress import Progress
from jev_mcp.cli.batch_rows import Row, Table, json_lines
from jev_mcp.cli.inquiry import add_inquiry_flags, inquiry_from
from jev_mcp.cli.judging import settings_for
from jev_mcp.cli.terminal import complain
from jev_mcp.errors import InputError, is_closed_pipe
from jev_mcp.local.secrets import Document, Masker
from jev_mcp.policies.masking import masked_with
from jev_mcp.questions import Evaluation, Question, Text
from jev_mcp.records.masking import RecordMasker, as_they_come, in_blocks
from jev_mcp.records.reading import STDIN, Source, count_lines, format_of, open_records
from jev_mcp.records.record import DEFAULT_ID, Expected, Record, find_name, folded, listed
from jev_mcp.records.resumable import LEDGER_SUFFIX, open_resumable
from jev_mcp.records.saved import question_digests
from jev_mcp.records.temporary_table import TemporaryTable

_SEPARATORS = {"csv": ",", "tsv": "\t"}


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "records", nargs="?", default=STDIN, metavar="FILE", help="JSON Lines, CSV, TSV or plain lines; default: stdin"
    )
    add_inquiry_flags(parser)
    parser.add_argument("--out", metavar="FILE", help="write the rows here; the same command resumes it")
    parser.add_argument(
        "--output-format", choices=["jsonl", *_SEPARATORS], help="default: by the extension of --out, else jsonl"
    )
    add_record_flags(parser)


def run(args: argparse.Namespace) -> int:
    settings = settings_for(args)
    inquiry = inquiry_from(args, settings)
    require_backend(settings)
    complain(*settings.warnings)
    if (args.out or "").lower().endswith((".xlsx", ".xls")):
        raise InputError(f"{args.out} would be no Excel workbook. Name a .csv file, which Excel opens.")
    source = source_from(args, args.out, args.out and args.out + LEDGER_SUFFIX)
    expected, masker = Expected([*args.state, args.id]), Masker(settings.secrets)
    separator = _SEPARATORS.get(args.output_format or format_of(args.out or "") or "")
    # Rows that scroll past on the terminal are their own progress bar.
    bar = sys.stderr.isatty() and bool(args.out or not sys.stdout.isatty())
    total = count_lines(source) if bar else None
    with ExitStack() as stack:
        masker.read(Document(inquiry.questions))
        records = stack.enter_context(_masked_records(source, expected.names, args, masker))
        asked, (named,) = masked_with(inquiry.questions, masker, expected.names)
        inquiry = inquiry._replace(questions=asked)
        questions = _questions(inquiry)
        table = Table(separator, named, questions, verdicts=bool(inquiry.policy)) if separator else None
        memory = stack.enter_context(closing(TemporaryTable[Evaluation]()))
        out = args.out and stack.enter_context(open_resumable(args.out, question_digests(questions), settings, memory))
        save = (lambda row, key, result: out.save(row.id, key, result)) if out else None
        batch, progress = Batch[Row](inquiry, settings, args.concurrency, memory, save), Progress(bar=bar)

        def write(lines: Iterable[str]) -> None:
            for line in lines:
                (out.write if out else _write_to_stdout)(line.encode())

        def deliver(row: Row, outcome: Outcome) -> None:
            write((table.lines if table else json_lines)(row, outcome))
            expected.look_in(row.record)
            progress.count(outcome, min(1, row.record.line / total) if total else None)

        try:
            with progress:
                batch.run(_items(records, args, masker), deliver)
        except BaseException as error:
            if progress.counts and not is_closed_pipe(error):
                advice = " The same command goes on from here." if out else ""
                complain(f"Stopped after {progress.summary(batch.usage)}{advice}")
            raise
        write(table.rest() if table else ())
        if out:
            out.finish()
    if expected.unseen:
        complain(f"No record has the field {listed(expected.unseen)}.")
    if table and table.left_out:
        complain(f"These fields have no column, since the first record lacks them: {listed(sorted(table.left_out))}.")
    complain(progress.summary(batch.usage))
    return exits.SOME_FAILED if progress.counts["failed"] else exits.OK


@contextmanager
def _masked_records(
    source: Source, wanted: Sequence[str], args: argparse.Namespace, masker: Masker
) -> Iterator[Iterator[Record]]:
    """On entry the masker has read all of a file, or the first block of a stream."""
    whole = RecordMasker(masker, id_field=None if find_name(args.id or "", args.state) else args.id)
    if source.is_file:
        with open_records(source, wanted) as records:
            whole.read(in_blocks(records))
    with open_records(source, wanted, complain) as records:
        masked = whole.masked(in_blocks(records) if source.is_file else as_they_come(records))
        yield chain(list(islice(masked, 1)), masked)


def _questions(inquiry: Inquiry) -> tuple[Question, ...]:
    return tuple(each.question for each in inquiry.policy.criteria.values()) if inquiry.policy else inquiry.questions


def _items(records: Iterable[Record], args: argparse.Namespace, masker: Masker) -> Iterator[Item[Row]]:
    id_field = folded(args.id or DEFAULT_ID)
    for position, record in enumerate(records, 1):
        row, size = Row(record.id(args.id, position), record), size_of(record.fields)
        state: Text | InputError
        try:
            state = record.state(args.state or [name for name in record.fields if folded(name) != id_field])
        except InputError as error:
            state = InputError(masker.text(f"line {record.line}: {error}"))
        yield Item(row, state, size, before_pause=record.before_pause)


def _write_to_stdout(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
