"""jev-mcp batch"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing

from jev_mcp.checks.batch import Batch, Item, Outcome
from jev_mcp.checks.bounds import size_of
from jev_mcp.checks.evaluate import Inquiry, require_backend
from jev_mcp.cli import exits
from jev_mcp.cli.batch_flags import add_record_flags, source_from
from jev_mcp.cli.batch_progress import Progress
from jev_mcp.cli.batch_rows import Row, Table, json_lines
from jev_mcp.cli.inquiry import add_inquiry_flags, inquiry_from
from jev_mcp.cli.judging import settings_for
from jev_mcp.cli.terminal import complain
from jev_mcp.config.settings import Settings
from jev_mcp.errors import InputError
from jev_mcp.local.secrets import Masker
from jev_mcp.policies.masking import masked_questions
from jev_mcp.questions import Evaluation, Question, as_text
from jev_mcp.records.reading import STDIN, count_lines, format_of, open_records
from jev_mcp.records.record import DEFAULT_ID, Expected, Record, folded, listed
from jev_mcp.records.resumable import LEDGER_SUFFIX, open_resumable
from jev_mcp.records.saved import question_digests
from jev_mcp.records.shelf import Shelf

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
    source = source_from(args, args.out, args.out and args.out + LEDGER_SUFFIX)
    questions, expected = _questions(inquiry, settings), Expected([*args.state, args.id])
    separator = _SEPARATORS.get(args.output_format or format_of(args.out or "") or "")
    named = list(map(Masker(settings.secrets).text, expected.names))
    table = Table(separator, named, questions, verdicts=bool(inquiry.policy)) if separator else None
    # Rows that scroll past on the terminal are their own progress bar.
    bar = sys.stderr.isatty() and bool(args.out or not sys.stdout.isatty())
    total = count_lines(source) if bar else None
    with ExitStack() as stack:
        records = stack.enter_context(open_records(source, expected.names))
        memory = stack.enter_context(closing(Shelf[Evaluation]()))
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
                batch.run(_items(records, args, settings), deliver)
        except BaseException as error:
            if progress.counts and not isinstance(error, BrokenPipeError):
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


def _questions(inquiry: Inquiry, settings: Settings) -> tuple[Question, ...]:
    policy = inquiry.policy
    questions = tuple(each.question for each in policy.criteria.values()) if policy else inquiry.questions
    return masked_questions(questions, Masker(settings.secrets))


def _items(records: Iterable[Record], args: argparse.Namespace, settings: Settings) -> Iterator[Item[Row]]:
    id_field = folded(args.id or DEFAULT_ID)
    for position, raw in enumerate(records, 1):
        record = raw.masked(settings.secrets)
        row, size = Row(record.id(args.id, position), record), size_of(record.fields)
        try:
            state = record.state(args.state or [name for name in record.fields if folded(name) != id_field])
        except InputError as error:
            yield Item(row, InputError(Masker(settings.secrets).text(f"line {record.line}: {error}")), size)
        else:
            yield Item(row._replace(masked=as_text(state).count("[masked:")), state, size)


def _write_to_stdout(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
