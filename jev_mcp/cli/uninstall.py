"""jev-mcp uninstall"""

import argparse

from jev_mcp.cli import exits
from jev_mcp.cli.install import add_scope_flags, change_all
from jev_mcp.cli.terminal import say
from jev_mcp.hosts.setup.catalog import HOSTS
from jev_mcp.hosts.setup.installer import removal


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("host", choices=HOSTS, metavar="HOST", help=", ".join(HOSTS))
    add_scope_flags(parser)


def run(args: argparse.Namespace) -> int:
    edits = removal(args.host, project=args.project)
    shared = HOSTS[args.host].project_file
    if (
        args.project
        and shared
        and len(readers := [host.title for host in HOSTS.values() if host.project_file == shared]) > 1
    ):
        say(f"{' and '.join(readers)} share {shared}, so the server goes from both.")
    return exits.OK if change_all(edits, args.dry_run, adding=False) else exits.FOUND
