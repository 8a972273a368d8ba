"""What the commands that may ask Jev have in common."""

import argparse
import json
from collections.abc import Iterator
from typing import Any, TypeVar

from jev_mcp.checks.setup import load_settings
from jev_mcp.checks.steps import Pending, finish
from jev_mcp.cli import exits
from jev_mcp.cli.terminal import complain, say_json
from jev_mcp.config.settings import Settings
from jev_mcp.errors import ConfigError
from jev_mcp.results import GateResult, OutputResult

R = TypeVar("R")


def add_backend_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--backend", help="use this backend, or these in order (comma-separated)")
    parser.add_argument("--model", help="use this model on the first backend")


def add_common_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result object")
    parser.add_argument("--dry-run", action="store_true", help="print what would be sent to Jev; needs no key")
    add_backend_flags(parser)


def settings_for(args: argparse.Namespace, cwd: str | None = None, flags: dict[str, Any] | None = None) -> Settings:
    dry_run = getattr(args, "dry_run", False)
    common = {"backend": args.backend, "model": args.model, "journal": False if dry_run else None}
    return load_settings("cli", cwd, common | (flags or {}), keyless=dry_run)


def finish_quietly(step: R | Pending[R]) -> R:
    """The result says what failed, so the client's own log line is not wanted too."""
    if isinstance(step, Pending):
        import logging

        logging.getLogger("jev_mcp").addHandler(logging.NullHandler())
    return finish(step)


def show_requests(step: object, settings: Settings) -> int:
    """Print each request's exact body, one to a line."""
    from jev_mcp.client.codec import encode_request

    if not settings.backends:
        raise ConfigError(settings.why)
    if not isinstance(step, Pending):
        complain("Nothing would leave this machine: Jev is not asked about this.")
        return exits.OK
    complain(f"Would POST to {settings.backends[0].url}; the key goes in the Authorization header.")
    for request in step.requests:
        say_json(json.loads(encode_request(request, settings.backends[0])))
    return exits.OK


def jev_lines(result: GateResult | OutputResult) -> Iterator[str]:
    if result.scores:
        figures = ", ".join(f"{name} {value:.2f}" for name, value in result.scores.items())
        yield f"  {result.model} on {result.backend}: {figures}"
    if result.degraded:
        yield f"  Jev was not heard ({result.degraded.kind}). {result.degraded.message}"
