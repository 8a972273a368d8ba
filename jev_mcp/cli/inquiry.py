"""The flags that say what to ask Jev."""

import argparse
import csv
import json
from typing import Any

from jev_mcp.checks.evaluate import Inquiry, make_inquiry
from jev_mcp.config import places
from jev_mcp.config.settings import Settings
from jev_mcp.errors import InputError

_TYPES = {"options": "choice", "levels": "score"}


class _InOrder(argparse.Action):
    """Keeps several flags in one list, since each --options belongs to the -q before it."""

    def __call__(self, parser: argparse.ArgumentParser, args: argparse.Namespace, value: Any, _: Any = None) -> None:
        args.asked += ((self.dest, value),)


def add_inquiry_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--policy", help="a policy's name, or the path of a .toml file")
    parser.add_argument("--questions", metavar="JSON|FILE", help="questions as jev_evaluate takes them")
    parser.add_argument(
        "-q",
        "--question",
        action=_InOrder,
        metavar="[ID=]TEXT",
        help="a question, for a yes or no unless --options or --levels follows; repeatable",
    )
    parser.add_argument("--options", action=_InOrder, metavar="A,B", help="make the -q before it a choice among these")
    parser.add_argument(
        "--levels", action=_InOrder, metavar="A,B,C", help="make the -q before it a score, lowest first"
    )
    parser.set_defaults(asked=())


def inquiry_from(args: argparse.Namespace, settings: Settings) -> Inquiry:
    asked = _questions(args.asked)
    if sum(map(bool, (args.policy, args.questions, asked))) != 1:
        raise InputError("Say what to ask with one of --question, --questions and --policy.")
    return make_inquiry(_loaded(args.questions) if args.questions else asked, args.policy, settings)


def _questions(flags: tuple[tuple[str, str], ...]) -> list[dict[str, Any]]:
    questions: list[dict[str, Any]] = []
    for flag, text in flags:
        if flag == "question":
            questions.append(_boolean(len(questions) + 1, text))
        elif not questions:
            raise InputError(f"Put --{flag} after the -q that it belongs to: -q 'ID=TEXT' --{flag} a,b")
        elif questions[-1]["type"] != "boolean":
            raise InputError(f"Question {questions[-1]['id']!r} takes one --options or one --levels, as in a,b,c.")
        else:
            questions[-1] |= {"type": _TYPES[flag], flag: _names(flag, text)}
    return questions


def _names(flag: str, text: str) -> list[str]:
    """As in a line of CSV, a name with a comma in it stands in double quotes."""
    names = [name.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for name in row]
    if len(names) < 2 or not all(names):
        raise InputError(f"--{flag} takes two or more names with commas between them, and none may be blank.")
    return names


def _boolean(position: int, text: str) -> dict[str, Any]:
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
