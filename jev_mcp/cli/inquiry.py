"""The flags that say what to ask Jev."""

import argparse
import json
from typing import Any

from jev_mcp.checks.evaluate import Inquiry, make_inquiry
from jev_mcp.config import places
from jev_mcp.config.settings import Settings
from jev_mcp.errors import InputError


def add_inquiry_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--policy", help="a policy's name, or the path of a .toml file")
    parser.add_argument("--questions", metavar="JSON|FILE", help="questions as jev_evaluate takes them")
    parser.add_argument(
        "-q", "--question", action="append", default=[], metavar="[ID=]TEXT", help="a yes/no question; repeatable"
    )


def inquiry_from(args: argparse.Namespace, settings: Settings) -> Inquiry:
    if sum(map(bool, (args.policy, args.questions, args.question))) != 1:
        raise InputError("Say what to ask with one of --question, --questions and --policy.")
    questions = _loaded(args.questions) if args.questions else [_boolean(*pair) for pair in enumerate(args.question, 1)]
    return make_inquiry(questions, args.policy, settings)


def _boolean(position: int, text: str) -> dict[str, str]:
    name, equals, instructions = text.partition("=")
    if not (equals and name.replace("-", "_").isidentifier()):
        name, instructions = f"q{position}", text
    return {"id": name, "type": "boolean", "instructions": instructions}


def _loaded(given: str) -> Any:
    try:
        return json.loads(given if given.lstrip().startswith(("{", "[")) else places.read_utf8(given))
    except OSError as error:
        raise InputError(f"--questions: {given}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"--questions is not valid JSON: {error}") from None
