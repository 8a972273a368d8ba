"""jev-mcp scan"""

import argparse
import json
import os
import stat
import sys
from collections.abc import Iterator

from jev_mcp.checks.output.check import start_output_check
from jev_mcp.checks.output.masking import reportable
from jev_mcp.cli import exits
from jev_mcp.cli.judging import add_common_flags, finish_quietly, jev_lines, settings_for, show_requests
from jev_mcp.cli.scan_files import report
from jev_mcp.cli.terminal import complain, read_stdin, say, say_json, stdin_is_terminal
from jev_mcp.config import places
from jev_mcp.config.settings import Settings
from jev_mcp.errors import InputError
from jev_mcp.local.secrets import Document, Masker, fingerprint
from jev_mcp.results import OutputResult, to_json

_MOST_FINGERPRINTS = 20


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="files and folders; with none, a command's output on stdin"
    )
    parser.add_argument("--diff", action="store_true", help="only the lines that a diff adds, from stdin or each FILE")
    parser.add_argument("--command", default="", help="the command that printed the output")
    parser.add_argument("--exit-code", type=int, help="its exit code")
    parser.add_argument("--untrusted", action="store_true", help="also screen the text for prompt injection")
    add_common_flags(parser)


def run(args: argparse.Namespace) -> int:
    settings = settings_for(args)
    args.files = [] if args.files == ["-"] else args.files
    for_output = args.command or args.exit_code is not None or args.untrusted or args.dry_run
    if for_output and (args.files or args.diff):
        raise InputError("--command, --exit-code, --untrusted and --dry-run are only for a command's output on stdin.")
    if args.files or args.diff or (not for_output and _has_no_input()):
        return report(args, settings)
    return _check_output(args, settings)


def _has_no_input() -> bool:
    """Whether stdin is the null device, as when xargs or a git hook has no file to name."""
    try:
        return stat.S_ISCHR(os.fstat(sys.stdin.fileno()).st_mode) and not stdin_is_terminal()
    except (AttributeError, OSError):
        return False


def _check_output(args: argparse.Namespace, settings: Settings) -> int:
    if stdin_is_terminal():
        raise InputError("Name the files to scan, or pipe a command's output in on stdin.")
    output = read_stdin("a command's output")
    step = start_output_check(output, settings, args.command, args.exit_code, args.untrusted)
    if args.dry_run:
        return show_requests(step, settings)
    result = finish_quietly(step)
    complain(*result.warnings)
    if args.json:
        say_json(to_json(result))
    else:
        say(*_lines(result), *jev_lines(result))
        if result.secrets:
            say(*_ignore_lines(output, args.command, settings))
    return exits.FOUND if result.leak or result.injection else exits.without_findings(result.degraded, settings)


def _lines(result: OutputResult) -> Iterator[str]:
    yield "leak" if result.leak else "no leak"
    yield from (f"  line {secret.line}: {secret.kind}" for secret in result.secrets)
    if result.injection is not None:
        yield "prompt injection" if result.injection else "no prompt injection"
    yield "no failure" if result.failure_class == "no_failure" else f"failure: {result.failure_class}"
    if result.advice:
        yield f"  {result.advice}"


def _ignore_lines(output: str, command: str, settings: Settings) -> Iterator[str]:
    found = Masker(settings.secrets).read(Document(output, printed_by=command))
    secrets = reportable(found, output, command, (), settings)
    prints = list(dict.fromkeys(fingerprint(output[secret.start : secret.end]) for secret in secrets))
    line = f"ignore = {json.dumps([*settings.output.ignore, *prints[:_MOST_FINGERPRINTS]])}"
    if any(key.startswith("output.") and source == places.user_file() for key, source in settings.sources.items()):
        yield f"\nIf these are dummies, make this the output table's ignore line in {places.user_file()}:\n\n{line}"
    else:
        yield f"\nIf these are dummies, add to {places.user_file()}:\n\n[output]\n{line}"
