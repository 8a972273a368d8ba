"""jev-mcp calibrate"""

import argparse
import os
import sys
from collections.abc import Sequence

from jev_mcp.calibration.answers import Answers, Model, Run
from jev_mcp.calibration.labels import label_fields
from jev_mcp.calibration.measures import changes, measure
from jev_mcp.calibration.outline import outline
from jev_mcp.calibration.page import page, require_replaceable
from jev_mcp.calibration.report import Comparison, Report, as_json
from jev_mcp.calibration.requirements import judge, parse_requirement
from jev_mcp.calibration.sample import Case, Columns, read_sample
from jev_mcp.checks.evaluate import require_backend
from jev_mcp.checks.setup import load_settings
from jev_mcp.cli import exits
from jev_mcp.cli.batch_flags import add_record_flags, source_from
from jev_mcp.cli.batch_progress import Progress
from jev_mcp.cli.calibrate_text import report_lines
from jev_mcp.cli.terminal import complain, say, say_json
from jev_mcp.config import places
from jev_mcp.config.settings import Settings
from jev_mcp.errors import ConfigError, InputError, JevError
from jev_mcp.local.controls import plain
from jev_mcp.policies.library import find_policy, gate_policy
from jev_mcp.policies.policy import Policy
from jev_mcp.records.ledger import open_ledger, same_file
from jev_mcp.records.record import listed
from jev_mcp.records.saved import named_model

Failures = list[tuple[Case, JevError]]


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("policy", metavar="POLICY", help="a policy's name, or the path of a .toml file")
    parser.add_argument("records", metavar="RECORDS", help="labelled records: JSON Lines, CSV or TSV; - for stdin")
    parser.add_argument("--answers", metavar="FILE", help="where Jev's answers are saved, and read again")
    parser.add_argument("--offline", action="store_true", help="use saved answers only; needs no key")
    parser.add_argument(
        "--label", action="append", default=[], metavar="QUESTION=FIELD", help="default: the field of the same name"
    )
    parser.add_argument("--cuts", type=_cuts, default=[], metavar="0.25,0.5", help="the cuts to tabulate")
    parser.add_argument(
        "--require",
        action="append",
        default=[],
        metavar="EXPR",
        help="exit 1 unless, say, 'ID.catches >= 0.95' or 'upper(ID.false_alarms) <= 0.1 at block'; repeatable",
    )
    parser.add_argument(
        "--compare",
        action="extend",
        nargs="+",
        default=[],
        metavar="FILE",
        help="list the verdicts that changed from an earlier run to --answers, or between two saved runs",
    )
    parser.add_argument("--report", metavar="FILE.html", help="also write a page with charts")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    add_record_flags(parser)


def run(args: argparse.Namespace) -> int:
    earlier, answers = _runs(args)
    offline = args.offline or not args.answers
    settings = load_settings("cli", None, {"backend": args.backend, "model": args.model}, keyless=offline)
    if settings.errors:
        raise ConfigError(settings.errors[0])
    complain(*settings.warnings)
    policy, gate = _policy(args.policy, settings)
    requirements = [parse_requirement(text, policy) for text in args.require]
    columns = Columns(args.state, label_fields(policy, args.label), args.id)
    source = source_from(args, args.answers, args.report)
    if args.report:
        if same_file(args.report, answers):
            raise InputError("--report and --answers name the same file.")
        require_replaceable(args.report)
    sample = read_sample(source, columns, policy, settings, gate=gate)
    if not earlier and not any(case.labels for case in sample.cases):
        fields = listed(columns.labels.values())
        raise InputError(f"{source.name} has no labels. Fill in any of {fields}, or use --label QUESTION=FIELD.")

    before = _saved_run(earlier, sample.cases) if earlier else None
    if offline:
        after, failures = _saved_run(answers, sample.cases, named_model(settings)), Failures()
    else:
        after, failures = _asked_run(answers, sample.cases, policy, settings, args.concurrency)
    measures = measure(policy, after)
    comparison = Comparison(measure(policy, before), changes(policy, before, after)) if before else None
    findings = [judge(each, measures.figures.get(each.question)) for each in requirements]
    _show(Report(policy, gate, sample, measures, args.cuts, findings, failures, comparison), args)
    if failures:
        return exits.SOME_FAILED
    return exits.OK if all(finding.met for finding in findings) else exits.FOUND


def _cuts(text: str) -> list[float]:
    try:
        cuts = [float(part) for part in text.split(",")]
    except ValueError:
        cuts = []
    if not cuts or not all(0 <= cut <= 1 for cut in cuts):
        raise argparse.ArgumentTypeError("must be numbers from 0 to 1, such as 0.25,0.5")
    return cuts


def _runs(args: argparse.Namespace) -> tuple[str | None, str]:
    """The file of the run to compare with, if any, and that of the run to measure."""
    files = [*args.compare, *filter(None, [args.answers])]
    if args.compare and len(files) != 2:
        raise InputError("Compare two runs: --compare OLD NEW, or --compare OLD --answers NEW.")
    if not files:
        raise InputError("Name a file for Jev's answers with --answers FILE, so that none is paid for twice.")
    if args.compare and same_file(*files):
        raise InputError("The two runs to compare are the same file.")
    return files[0] if args.compare else None, files[-1]


def _policy(name: str, settings: Settings) -> tuple[Policy, bool]:
    """The policy, and whether it is the gate's own, under whatever path it was named."""
    policy, gates = find_policy(name, settings), gate_policy(settings)[0]
    gate = policy.name == gates.name and same_file(policy.source, gates.source)
    return gates if gate else policy, gate


def _saved_run(path: str, cases: Sequence[Case], model: str | None = None) -> Run:
    if not os.path.exists(path):
        raise InputError(f"{path} is missing. Run with --answers {path} and without --offline to make it.")
    with open_ledger(path, writing=False) as ledger:
        return Answers(ledger, [Model(model)] if model else []).require(cases)


def _asked_run(
    path: str, cases: Sequence[Case], policy: Policy, settings: Settings, concurrency: int
) -> tuple[Run, Failures]:
    if not settings.backends and os.path.exists(path):
        raise InputError(f"{settings.why} To use the saved answers alone, add --offline.")
    require_backend(settings)
    failures: dict[str, JevError] = {}
    with open_ledger(path, writing=True) as ledger:
        answers = Answers(ledger, [Model(backend.model, backend.name) for backend in settings.backends])
        # New answers may show that an alias has moved to another model, which makes the older ones stale.
        for _ in range(2):
            if stale := [case for case in answers.stale(cases) if case.key not in failures]:
                complain("\n  ".join([f"Asking about {len(stale)} of {len(cases)} records.", *answers.explain(stale)]))
                with Progress(bar=sys.stderr.isatty()) as progress:
                    asked = answers.ask(stale, policy, settings, concurrency, progress.count)
                complain(progress.summary(asked.usage, verdicts=False))
                failures |= asked.failures
    unsteady = JevError("The model changed again during the run. Pin one with --model.")
    return answers.run(cases), [(case, failures.get(case.key, unsteady)) for case in answers.stale(cases)]


def _show(report: Report, args: argparse.Namespace) -> None:
    sections = list(outline(report))
    if args.report:
        places.write_atomically(os.path.abspath(args.report), plain(page(sections)), 0o644)
    if args.json:
        say_json(as_json(report))
    else:
        say(*report_lines(sections))
