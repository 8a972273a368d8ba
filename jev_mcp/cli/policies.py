"""jev-mcp policies"""

import argparse

from jev_mcp.checks.setup import load_settings
from jev_mcp.checks.status import describe_policies, describe_policy
from jev_mcp.cli import exits
from jev_mcp.cli.terminal import complain, say, say_json
from jev_mcp.local.secrets import Masker
from jev_mcp.policies.library import find_policy, policy_text


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", help="print this policy's file, to read or to copy")
    parser.add_argument("--json", action="store_true", help="print the questions and the cuts in force")


def run(args: argparse.Namespace) -> int:
    settings = load_settings("cli")
    complain(*settings.problems)
    if args.name:
        policy, masker = find_policy(args.name, settings), Masker(settings.secrets)
        if args.json:
            say_json(masker.value(describe_policy(policy)))
        else:
            say(*masker.text(policy_text(policy)).splitlines())
        return exits.OK
    view = describe_policies(settings)
    complain(*view["warnings"])
    if args.json:
        say_json(view)
    else:
        width = max(len(each["name"]) for each in view["policies"])
        for each in view["policies"]:
            say(
                f"{each['name']:{width}}  {each['description']}",
                f"{'':{width}}  {', '.join(each['questions'])} ({each['source']})",
            )
    return exits.OK
