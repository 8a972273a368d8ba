"""jev-mcp status"""

import argparse
import json
from collections.abc import Iterator
from typing import Any

from jev_mcp import __version__
from jev_mcp.checks.setup import load_settings
from jev_mcp.checks.status import changed_settings, describe_settings
from jev_mcp.cli import exits
from jev_mcp.cli.terminal import complain, say, say_json
from jev_mcp.hosts.setup.catalog import HOSTS
from jev_mcp.hosts.setup.protection import Protection, protections


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="also show the settings that are at their default")
    parser.add_argument(
        "--json", action="store_true", help="print the agents, and what the resource jev://config holds"
    )
    parser.add_argument("--probe", action="store_true", help="also try each backend, and fail for a broken agent")


def run(args: argparse.Namespace) -> int:
    settings, hosts = load_settings("cli"), list(protections())
    view = describe_settings(settings)
    view["hosts"] = [{"host": each.host, "protection": each.level, "why": each.why} for each in hosts]
    findings = []
    if args.probe:
        from jev_mcp.cli.probe import probe

        findings = list(probe(settings, hosts))
        view["probe"] = [{"subject": each.subject, "ok": each.ok, "message": each.message} for each in findings]
    if args.json:
        say_json(view)
    else:
        say(*host_lines(hosts), *_lines(view, list(view["settings"]) if args.all else changed_settings(settings)))
    faults = view["errors"] + view["warnings"]
    examples = sum(len(rule.match + rule.not_match) for rule in settings.gate.rules)
    if examples and not (faults or args.json):
        say(f"\nThe rules agree with their examples ({examples} tried).")
    complain(*faults)
    return exits.USAGE if faults else next(filter(None, (each.exit_code for each in findings)), exits.OK)


def host_lines(hosts: list[Protection]) -> Iterator[str]:
    yield "Agents:" if hosts else "No agent's settings were found, so nothing is protected."
    yield from (f"  {each.host:15} {each.level:17} {each.why}" for each in hosts)


def _lines(view: dict[str, Any], shown: list[str]) -> Iterator[str]:
    yield f"\nBackend: {view['backend'] or 'none; the local judge works without one'}"
    yield f"  {view['why']}"
    for backend in view["backends"]:
        yield f"  {backend['name']}: {backend['model']} at {backend['url']} ({backend['source']})"
    yield f"\nSettings of jev-mcp {__version__} ({view['user_file']}):"
    for key in shown:
        setting = view["settings"][key]
        source = "" if setting["source"] == "default" else f"  # from {setting['source']}"
        yield f"  {key} = {json.dumps(setting['value'], ensure_ascii=False)}{source}"
    if len(shown) < len(view["settings"]):
        yield f"  {'The rest' if shown else 'All'} are at their default; --all shows them."
    if probed := [each for each in view.get("probe", ()) if each["subject"] not in (*HOSTS, "hosts")]:
        yield "\nProbe:"
        yield from (f"  {'ok ' if each['ok'] else 'BAD'}  {each['subject']}: {each['message']}" for each in probed)
