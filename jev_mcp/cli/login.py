"""jev-mcp login"""

import argparse
import getpass
import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from jev_mcp.checks.gate.state import REQUEST_CHARS
from jev_mcp.checks.setup import load_settings
from jev_mcp.cli import exits
from jev_mcp.cli.terminal import read_stdin, say, stdin_is_terminal
from jev_mcp.config.backends import is_loopback
from jev_mcp.config.keys import LOGIN, fits_a_header, store_key
from jev_mcp.config.settings import Backend, Settings
from jev_mcp.config.vendors import OLLAMA, VENDORS
from jev_mcp.errors import InputError


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "backend", nargs="?", metavar="BACKEND", help=f"{', '.join(VENDORS)}; default: told from the key"
    )


def run(args: argparse.Namespace) -> int:
    if args.backend not in (None, *VENDORS):  # not argparse's choices, whose error would print a pasted key
        raise InputError(f"BACKEND is one of {', '.join(VENDORS)}. The key is asked for, or read from stdin.")
    if args.backend == OLLAMA:
        _choose_ollama()
    else:
        log_in(args.backend)
    say("", *what_leaves(hooks=True))
    return exits.OK


def _choose_ollama() -> None:
    say(f"Stored the choice of Ollama in {store_key(OLLAMA, '')}. It needs no key.")
    if backend := _in_use(OLLAMA):
        say(f"With Ollama 0.35 or later running, run `ollama pull {backend.model}`. `jev-mcp status --probe` tries it.")


def _in_use(name: str) -> Backend | None:
    """Says so if it is not."""
    backend = next((each for each in load_settings("cli").backends if each.name == name), None)
    if backend is None:
        say(f'It is not in use: set backend = "{name}" in the settings; `jev-mcp status` shows what else it needs.')
    return backend


def log_in(backend: str | None, *, optional: bool = False) -> None:
    key = _read_key(f"{backend or 'TypeSafe or gateway'} key (not shown{'; Enter to skip' if optional else ''}): ")
    if optional and not key:
        return
    if not key or not fits_a_header(key) or key.startswith("${"):
        raise InputError("That is not a key: it is empty, or has a space, a line break or a non-ASCII character in it.")
    if re.match(r"[A-Z_]+=.|[\"']", key):
        raise InputError("Give the key alone, with no NAME= before it and no quotes around it.")
    owner = next((name for name, each in VENDORS.items() if each.key_prefix and key.startswith(each.key_prefix)), None)
    if owner and backend not in (None, owner, "compatible"):
        raise InputError(f"That key is {owner}'s. Store it with `jev-mcp login {owner}`.")
    backend = backend or owner or "typesafe"
    say(f"Stored the {backend} key in {store_key(backend, key)}, which only you can read.")
    if (used := _in_use(backend)) and used.key_source != LOGIN:
        say(f"The key in {used.key_source} is used in its place wherever that is set.")


def what_leaves(*, hooks: bool) -> Iterator[str]:
    settings = load_settings("stdio")
    if not settings.backends:
        yield "Nothing leaves this machine until a backend is set up."
        return
    if all(each.name == OLLAMA and is_loopback(urlsplit(each.url).hostname or "") for each in settings.backends):
        yield f"Nothing leaves this machine: what no local rule settles goes to Ollama at {_destinations(settings)}."
        return
    yield "What leaves this machine, with the credentials that jev-mcp recognises masked:"
    yield f"  From the MCP tools, to {_destinations(settings)}:"
    yield "    the text and questions that the agent gives them, unless a local rule settles it."
    settings = load_settings("hook")
    if hooks and settings.backends and settings.mode != "off":
        gate, output = settings.gate, settings.output
        yield f"  From hooks, to {_destinations(settings)}:"
        if gate.tools:
            yield (
                f"    calls ({', '.join(gate.tools)}) that no local rule settles, with up to {gate.argument_chars} "
                f"characters of each piece of data, the folder, and up to {REQUEST_CHARS} of your latest request;"
            )
        if output.tools:
            yield f"    outputs ({', '.join(output.tools)}) in doubt, up to {output.chars} characters, and the command;"
        if {*output.tools} - {"bash"}:
            yield "    the whole output of any web or MCP tool in that list;"
        yield "  gate.tools and output.tools in the settings narrow what hooks send."


def _destinations(settings: Settings) -> str:
    return ", then ".join(backend.url for backend in settings.backends)


def _read_key(prompt: str) -> str:
    try:
        return (getpass.getpass(prompt) if stdin_is_terminal() else read_stdin("a key")).strip()
    except EOFError:
        return ""
