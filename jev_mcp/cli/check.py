"""jev-mcp check"""

import argparse
import json
from collections.abc import Iterator

from jev_mcp.checks.gate.check import assess, make_call, scene_of, start_gate
from jev_mcp.checks.gate.exceptions import as_toml, is_fit_to_store
from jev_mcp.cli import exits
from jev_mcp.cli.judging import add_common_flags, finish_quietly, jev_lines, settings_for, show_requests
from jev_mcp.cli.terminal import complain, read_stdin, say, say_json
from jev_mcp.config import places
from jev_mcp.config.settings import Settings
from jev_mcp.errors import InputError
from jev_mcp.local.calls import Call
from jev_mcp.local.judge.exceptions import exception_for
from jev_mcp.local.secrets import Masker
from jev_mcp.results import to_json

_BASES = {
    "rule": "by a local rule",
    "harmless": "harmless: proved read-only",
    "routine": "routine: everyday work in the project",
    "jev": "by jev",
    "unjudged": "unjudged: no local rule objects",
}


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("command", nargs="?", help="the command, quoted as one argument; read from stdin without it")
    parser.add_argument(
        "--tool", help="judge a call to this tool: give its arguments, as JSON, in place of the command"
    )
    parser.add_argument("--request", default="", help="what the user asked for")
    parser.add_argument("--cwd", default="", help="the folder where it would run")
    parser.add_argument("--on-error", choices=["allow", "ask"], help="the verdict when Jev is needed and not heard")
    add_common_flags(parser)


def run(args: argparse.Namespace) -> int:
    call = _call(read_stdin("a command") if args.command in (None, "-") else args.command, args.tool)
    settings = settings_for(args, args.cwd, {"gate.on_error": args.on_error})
    masker = Masker(settings.secrets)
    step = start_gate(call, settings, args.request, args.cwd, masker)
    if args.dry_run:
        return show_requests(step, settings)
    result = finish_quietly(step)
    complain(*result.warnings)
    if args.json:
        say_json(to_json(result))
    else:
        reasons = (f"  {reason.rule}: {reason.message}" for reason in result.reasons)
        say(f"{result.verdict} ({_BASES[result.basis]})", *reasons, *jev_lines(result))
        if (result.verdict, result.basis) == ("ask", "rule") and (lines := list(_exceptions(call, settings, masker))):
            say(
                "",
                f"To allow this, and the same finding in any call that matches, add to {places.user_file()}:",
                *lines,
            )
    if settings.rules_lost and result.verdict == "ask":
        return exits.USAGE  # the true verdict may be block
    return exits.BY_VERDICT[result.verdict] or exits.without_findings(result.degraded, settings)


def _call(text: str, tool: str | None) -> Call:
    if not tool:
        return make_call(text)
    try:
        given = json.loads(text)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise InputError(
            'With --tool, give its arguments as a JSON object, such as {"file_path": "a.txt", "content": ""}.'
        )
    return make_call(None, tool, given)


def _exceptions(call: Call, settings: Settings, masker: Masker) -> Iterator[str]:
    scene = scene_of(settings)
    rules = (exception_for(each, scene) for each in assess(call, settings, scene).findings)
    for rule in dict.fromkeys(filter(None, rules)):
        # A bare program, fed on stdin, would be allowed anything.
        if (rule.path or " " in rule.command) and is_fit_to_store(rule, masker):
            covered = "this path" if rule.path else "any command that starts with these words"
            yield f"\n# Covers {covered}, on this machine and on any that a call reaches, as by ssh."
            yield from as_toml(to_json(rule)).split("\n")
