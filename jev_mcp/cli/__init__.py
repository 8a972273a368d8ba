"""The command line. Each command is a module with `arguments(parser)` and `run(args)`, loaded only when it is named."""

import sys

COMMANDS = {
    "serve": "run the MCP server (the default)",
    "check": "judge a command before it runs",
    "scan": "look for credentials in files, a diff, or the output on stdin",
    "ask": "ask Jev questions about a text",
    "batch": "ask Jev about each record of a file or a stream",
    "calibrate": "measure a policy on labelled records",
    "policies": "list the policies, or show one",
    "install": "add jev-mcp to an agent's settings, or list the agents found",
    "uninstall": "take jev-mcp out of an agent's settings",
    "login": "store a backend's key, or choose Ollama",
    "status": "show which agents are protected, the backend and the settings",
    "mode": "show or set what hooks enforce",
    "log": "show past verdicts",
    "approve": "let through one call that a hook denied",
    "undo": "list the copies that hooks kept of destroyed files, or put one back",
    "proxy": "run another stdio MCP server behind the gate and the masker",
    "hook": "answer one event of an agent's on stdin",
    "fake": "serve scripted answers on loopback, for tests",
}


def main(argv: list[str] | None = None) -> int:
    # A hook runs before every tool call, so it goes round argparse and owns its process.
    if argv is None and sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & {*sys.argv}:
        from jev_mcp import hook

        hook.main()
    from jev_mcp.cli.dispatch import dispatch

    return dispatch(sys.argv[1:] if argv is None else argv, COMMANDS)
