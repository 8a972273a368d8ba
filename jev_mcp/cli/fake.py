"""jev-mcp fake"""

import argparse
import json
import sys
import time
from typing import Any, get_args

from jev_mcp.cli.terminal import complain
from jev_mcp.errors import InputError
from jev_mcp.fake import FakeJev
from jev_mcp.fake.script import NamedFault


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("script", nargs="?", help="a JSON file of answers, delays, faults and cases")
    parser.add_argument("--port", type=int, default=0, help="default: a free one")
    parser.add_argument(
        "--answer", action="append", default=[], metavar="ID=VALUE", help="a probability, score or option"
    )
    parser.add_argument("--delay-ms", type=float, help="wait this long before each reply")
    parser.add_argument("--fault", help=f"an HTTP status, or one of {', '.join(get_args(NamedFault))}")


def run(args: argparse.Namespace) -> int:
    script = _script(args.script) if args.script else {}
    script |= {name: value for name, value in (("delay_ms", args.delay_ms), ("fault", args.fault)) if value is not None}
    if args.answer:
        script["answers"] = script.get("answers", {}) | dict(map(_answer, args.answer))
    with FakeJev(script, port=args.port) as fake:
        print(fake.url)
        sys.stdout.flush()
        complain(f"These answers are scripted, not Jev's. Use them with JEV_MCP_BASE_URL={fake.url}")
        while True:
            time.sleep(3600)


def _script(path: str) -> dict[str, Any]:
    with open(path, "rb") as file:
        try:
            return dict(json.load(file))
        except (ValueError, TypeError) as error:
            raise InputError(f"{path} is not a JSON object: {error}") from None


def _answer(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError("--answer takes ID=VALUE, such as destructive=0.95 or risk=high.")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
