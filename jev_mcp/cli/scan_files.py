"""jev-mcp scan FILE... and jev-mcp scan --diff"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import nullcontext

from jev_mcp.checks.scan.diffs import read_diff
from jev_mcp.checks.scan.files import read_files
from jev_mcp.checks.scan.leaks import MARKERS
from jev_mcp.checks.scan.result import Leak, Scanned
from jev_mcp.checks.scan.run import Part, scan
from jev_mcp.cli import exits
from jev_mcp.cli.terminal import complain, say, say_json, stdin_is_terminal
from jev_mcp.config.settings import Settings
from jev_mcp.errors import InputError
from jev_mcp.local.secrets import Masker
from jev_mcp.local.syntax.words import counted
from jev_mcp.results import to_json


def report(args: argparse.Namespace, settings: Settings) -> int:
    complain(*settings.problems)
    leaks: dict[Leak, Leak] = {}  # each once, and as it is shown
    read, binary, failed = set[str](), set[str](), set[str]()
    for scanned in scan(_diffs(args.files) if args.diff else read_files(args.files), settings):
        (failed if scanned.error else binary if scanned.binary else read).add(scanned.path)
        if scanned.error:
            complain(f"{_one_line(scanned.path)}: {scanned.error}")
        if new := [leak for leak in scanned.leaks if leak not in leaks]:
            path = Masker(settings.secrets).text(scanned.path)
            leaks |= (shown := {leak: leak._replace(path=path) for leak in new})
            if not args.json:
                say(*map(_line, shown.values()))
    if args.json:
        counts = {"files": len(read), "binary": len(binary), "failed": len(failed)}
        say_json({"leak": bool(leaks), "secrets": to_json([*leaks.values()])} | counts)
    else:
        print(end="", flush=True)
        complain(_summary(len(leaks), len(read), len(binary)))
        if binary and args.diff:
            complain("Git calls UTF-16 and files marked `-diff` binary too. With `--text` it shows them.")
    return exits.FOUND if leaks else exits.USAGE if failed else exits.without_findings(None, settings)


def _diffs(paths: list[str]) -> Iterator[Part]:
    if not paths and (sys.stdin is None or stdin_is_terminal()):
        raise InputError("Pipe a diff in on stdin, as in `git diff | jev-mcp scan --diff`.")
    for path in paths or [""]:
        try:
            with open(path, "rb") if path else nullcontext(sys.stdin.buffer) as file:
                yield from read_diff(file)
        except (OSError, InputError) as error:
            yield Scanned(path or "stdin", error=getattr(error, "strerror", None) or str(error))


def _line(leak: Leak) -> str:
    return f"{_one_line(leak.path)}:{leak.line}: {leak.kind}" + (f", in commit {leak.commit}" if leak.commit else "")


def _one_line(path: str) -> str:
    return path.replace("\n", "\\n")


def _summary(leaks: int, files: int, binary: int) -> str:
    skipped = f", skipped {counted(binary, 'binary file')}," if binary else ""
    advice = f" If one is a dummy, put `{MARKERS[0]}` in a comment on its line." if leaks else ""
    return f"Read {counted(files, 'file')}{skipped} and found {counted(leaks, 'credential')}.{advice}"
