"""jev-mcp proxy"""

import argparse
import os
import sys

from jev_mcp.cli.hook import add_env_flag
from jev_mcp.errors import InputError
from jev_mcp.folders import LOCATIONS


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "jev-mcp proxy -- COMMAND..."
    add_env_flag(parser)
    parser.add_argument("--empty-args", action="store_true", help=argparse.SUPPRESS)  # a note for `uninstall`
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="COMMAND", help="starts a stdio MCP server")


def run(args: argparse.Namespace) -> int:
    command = args.command[1:]
    if args.command[:1] != ["--"] or not command:
        raise InputError("Give the server's command after `--`, as in `jev-mcp proxy -- npx -y some-server`.")
    locations = {name: path for name, _, path in (each.partition("=") for each in args.env)}
    if locations.keys() - LOCATIONS:
        raise InputError(f"--env sets only {', '.join(LOCATIONS)}. Set the server's variables in the host's entry.")
    from jev_mcp.proxy.child import Child

    child = Child(command)
    os.environ.update(locations)
    from jev_mcp.proxy.relay import relay  # loads while the server starts

    to_host, sys.stdout = sys.stdout.buffer, sys.stderr  # a stray print must miss the wire
    os._exit(relay(child, command, sys.stdin.buffer, to_host))  # a thread may still be waiting for the host
