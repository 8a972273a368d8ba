"""jev-mcp status"""

import argparse
import json
from collections.abc import Iterator
from typing import Any

from jev_mcp import __version__
from jev_mcp.checks.setup import load_settings
from jev_mcp.checks.status import describe_settings
from jev_mcp.cli import exits
from jev_mcp.cli.terminal import complain, say, say_json


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print what the resource jev://config holds")
    parser.add_argument("--probe", action="store_true", help="also try each backend, and check each agent's settings")


def run(args: argparse.Namespace) -> int:
    settings = load_settings("cli")
    view = describe_settings(settings)
    findings = []
    if args.probe:
        from jev_mcp.cli.probe import probe

        findings = list(probe(settings))
        view["probe"] = [
            {"subject": subject, "ok": not code, "message": message} for subject, message, code in findings
        ]
    if args.json:
        say_json(view)
    else:
        say(*_lines(view))
    complain(*settings.problems)
    return exits.without_findings(None, settings) or next(filter(None, (each.exit_code for each in findings)), exits.OK)


def _lines(view: dict[str, Any]) -> Iterator[str]:
    yield f"jev-mcp {__version__}\n"
    yield f"Backend: {view['backend'] or 'none; the local judge works without one'}"
    yield f"  {view['why']}"
    for backend in view["backends"]:
        yield f"  {backend['name']}: {backend['model']} at {backend['url']} ({backend['source']})"
    yield f"\nSettings ({view['user_file']}):"
    for key, setting in view["settings"].items():
        source = "" if setting["source"] == "default" else f"  # from {setting['source']}"
        yield f"  {key} = {json.dumps(setting['value'], ensure_ascii=False)}{source}"
    if "probe" in view:
        yield "\nProbe:"
        yield from (
            f"  {'ok ' if each['ok'] else 'BAD'}  {each['subject']}: {each['message']}" for each in view["probe"]
        )
