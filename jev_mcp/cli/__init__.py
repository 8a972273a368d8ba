"""The command line. Each command is a module with `arguments(parser)` and `run(args)`, loaded only when it is named."""

import sys

COMMANDS = {
    "serve": "run the MCP server (the default)",
    "check": "judge a command before it runs",
    "scan": "look for credentials and failures in the output on stdin",
    "ask": "ask Jev questions about a text",
    "policies": "list the policies, or show one",
    "status": "show the settings and the backend",
    "fake": "serve scripted answers on loopback, for tests",
}


def main(argv: list[str] | None = None) -> int:
    from jev_mcp.cli.dispatch import dispatch

    return dispatch(sys.argv[1:] if argv is None else argv, COMMANDS)
