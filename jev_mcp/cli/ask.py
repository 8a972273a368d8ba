"""jev-mcp ask"""

import argparse
from collections.abc import Iterator

from jev_mcp.checks.evaluate import start_evaluation
from jev_mcp.cli import exits
from jev_mcp.cli.inquiry import add_inquiry_flags, inquiry_from
from jev_mcp.cli.judging import add_common_flags, finish_quietly, settings_for, show_requests
from jev_mcp.cli.terminal import complain, read_stdin, say, say_json
from jev_mcp.questions import Answer, Evaluation, decoded
from jev_mcp.results import to_json


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("state", nargs="?", help="the text, or a JSON object or list; read from stdin without it")
    add_inquiry_flags(parser)
    add_common_flags(parser)


def run(args: argparse.Namespace) -> int:
    settings = settings_for(args)
    inquiry = inquiry_from(args, settings)
    state = read_stdin("the text to ask about") if args.state in (None, "-") else args.state
    step = start_evaluation(decoded(state), inquiry, settings)
    if args.dry_run:
        return show_requests(step, settings)
    result = finish_quietly(step)
    complain(*settings.warnings)
    if args.json:
        say_json(to_json(result))
    else:
        say(*_lines(result))
    return exits.BY_VERDICT[result.verdict or "allow"]


def _lines(result: Evaluation) -> Iterator[str]:
    width = max(map(len, result.answers))
    yield from (f"{name:{width}}  {_describe(answer)}" for name, answer in result.answers.items())
    if result.verdict:
        yield f"\n{result.verdict}"
        yield from (f"  {reason.rule}: {reason.message}" for reason in result.reasons)
    tokens = f", {sum(result.usage)} tokens" if result.usage else ""
    yield f"\n{result.model} on {result.backend}{tokens}. {result.note}".rstrip()


def _describe(answer: Answer) -> str:
    if answer.probability is not None:
        return f"probability of yes {answer.probability:.2f}"
    confidence = "" if answer.confidence is None else f", confidence {answer.confidence:.2f}"
    figure = (
        ""
        if answer.value is None
        else f" ({'score' if answer.level else 'probability'} {answer.value:.2f}{confidence})"
    )
    return f"{answer.choice or answer.level}{figure}"
