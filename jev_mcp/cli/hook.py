"""jev-mcp hook: its help, and its use from Python. A hook's own process goes straight to `jev_mcp.hook`."""

import argparse

from jev_mcp.folders import LOCATIONS
from jev_mcp.hook import deliver, obey_flags
from jev_mcp.hosts.hooks.alone import work
from jev_mcp.hosts.hooks.dialects import DIALECTS


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        default="",
        help=f"whose settings hold this hook ({', '.join(DIALECTS)}); the event itself outranks it",
    )
    add_env_flag(parser)


def add_env_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--env",
        action="append",
        default=[],
        metavar="NAME=PATH",
        help=f"where jev-mcp's own files are ({', '.join(LOCATIONS)})",
    )


def run(args: argparse.Namespace) -> int:
    """For a caller that keeps its process: there is no deadline, and what would go to the background is done here."""
    lines: list[bytes] = []
    hint = obey_flags(["--host", args.host, *(word for each in args.env for word in ("--env", each))])
    later = work(hint, lines.append)
    code = deliver(lines[-1])
    if later:
        later()
    return code
