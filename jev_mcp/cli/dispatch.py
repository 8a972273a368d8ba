"""From arguments to a command, and from its errors to an exit code."""

import argparse
import os
import sys
from importlib import import_module
from typing import NoReturn

from jev_mcp import __version__
from jev_mcp.cli import exits
from jev_mcp.cli.terminal import complain
from jev_mcp.errors import BackendError, JevError, is_closed_pipe


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # argparse quotes the arguments that it rejects, and one may be a credential.
        self.print_usage(sys.stderr)
        complain(message)
        raise SystemExit(exits.USAGE)


def dispatch(argv: list[str], commands: dict[str, str]) -> int:
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help", "--version")):
        argv = ["serve", *argv]
    parser = _Parser("jev-mcp", description="Fast, typed judgements for agents.", epilog=exits.SUMMARY)
    parser.add_argument("--version", action="version", version=f"jev-mcp {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in commands.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if name == argv[0]:
            command = import_module(f"jev_mcp.cli.{name}")
            command.arguments(subparser)
    args, extra = parser.parse_known_args(argv)
    if extra:
        hint = "" if extra[0].startswith("-") else " Quote a text as one argument, or pipe it in."
        subparsers.choices[argv[0]].error(f"unrecognized arguments: {' '.join(extra)}.{hint}")
    try:
        code: int = command.run(args)
        print(end="", flush=True)
    except BackendError as error:
        complain(str(error))
        return exits.BY_FAILURE[error.kind]
    except (JevError, OSError) as error:
        if is_closed_pipe(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return exits.BROKEN_PIPE
        complain(str(error))
        return exits.USAGE
    except KeyboardInterrupt:
        return exits.INTERRUPTED
    return code
