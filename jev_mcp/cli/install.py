"""jev-mcp install"""

import argparse
from collections.abc import Iterator

from jev_mcp.checks.setup import load_settings
from jev_mcp.cli import exits
from jev_mcp.cli.login import log_in, what_leaves
from jev_mcp.cli.status import host_lines
from jev_mcp.cli.terminal import complain, say, stdin_is_terminal
from jev_mcp.config.keys import stored_keys
from jev_mcp.errors import ConfigError
from jev_mcp.hosts.setup import versions, wrapping
from jev_mcp.hosts.setup.catalog import HOSTS
from jev_mcp.hosts.setup.files import Edit, SettingsFile, snippet
from jev_mcp.hosts.setup.installer import installation, is_as_installed, repairs
from jev_mcp.hosts.setup.probe import needs_shell
from jev_mcp.hosts.setup.protection import protections


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("host", nargs="?", choices=HOSTS, metavar="HOST", help=", ".join(HOSTS))
    parser.add_argument(
        "--hooks",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="hooks check every tool call, and are the default; with --no-hooks nothing is enforced",
    )
    parser.add_argument("--wrap", action="store_true", help="put the agent's other local servers behind the proxy")
    add_scope_flags(parser)


def add_scope_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--project", action="store_true", help="change this folder's settings, not the user's")
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")


def run(args: argparse.Namespace) -> int:
    if not args.host:
        say(*_hosts_found())
        return exits.OK
    edits = installation(args.host, hooks=args.hooks, project=args.project, wrap=args.wrap)
    others = _other_servers(args)
    installed = change_all(edits, args.dry_run, adding=True)
    if not (_repair_all(args, edits) and installed):
        return exits.FOUND
    if lines := list(_on_the_proxy(args, others)):
        say("", *lines)
    if not args.dry_run:
        say("", *_next_steps(args))
        _offer_login()
    say("", *what_leaves(hooks=bool(args.hooks and HOSTS[args.host].hooks)))
    return exits.OK


def change_all(edits: dict[str, Edit], dry_run: bool, *, adding: bool) -> bool:
    done = [_change(path, edit, dry_run, adding=adding) for path, edit in edits.items()]
    return all(done)


def _change(path: str, edit: Edit, dry_run: bool, *, adding: bool) -> bool:
    """Make one file's edit, and say how it went."""
    try:
        file = SettingsFile(path)
        text = file.edited(edit) if adding else file.undone(edit)
        if text is None:
            say(f"{path} needs no change.")
        elif dry_run:
            say(f"Would add to {path}:\n\n{snippet(path, edit)}" if adding else f"Would take jev-mcp out of {path}.")
        elif adding:
            say(file.save_installed(text))
        else:
            say(file.save_uninstalled(text, disposable=is_as_installed(file.document)))
    except ConfigError as error:
        complain(f"{error}, so it is left untouched.")
        say(f"Add this to {path}:\n\n{snippet(path, edit)}" if adding else f"Remove jev-mcp from {path} by hand.")
        return False
    return True


def _repair_all(args: argparse.Namespace, planned: dict[str, Edit]) -> bool:
    """After jev-mcp has moved, one install mends its entries in every host."""
    mended = True
    for path, edit in (each for edits in repairs(project=args.project) for each in edits.items()):
        if args.dry_run:
            if path not in planned:
                say(f"Would mend jev-mcp's entries in {path}.")
            continue
        try:
            file = SettingsFile(path)
            if text := file.edited(edit):
                say(f"Mended entries that could not start. {file.save_installed(text)}")
        except ConfigError as error:
            complain(f"{error}, so jev-mcp's entries in it are not mended.")
            mended = False
    return mended


def _hosts_found() -> Iterator[str]:
    yield from host_lines(list(protections()))
    yield f"\nRun `jev-mcp install HOST`, where HOST is one of {', '.join(HOSTS)}."


def _other_servers(args: argparse.Namespace) -> dict[str, str]:
    host = HOSTS[args.host]
    try:
        return wrapping.others(SettingsFile(host.server_file(args.project)).document, host)
    except ConfigError:  # the edit itself reports it
        return {}


def _on_the_proxy(args: argparse.Namespace, others: dict[str, str]) -> Iterator[str]:
    """`others` are the servers that were not behind it before."""
    host, wrappable = HOSTS[args.host], ", ".join(name for name, obstacle in others.items() if not obstacle)
    if args.wrap:
        done = "Would put" if args.dry_run else "Put"
        yield f"{done} behind the proxy: {wrappable}." if wrappable else "There is no other server to wrap."
        yield from (f"{name} is not behind the proxy: {obstacle}." for name, obstacle in others.items() if obstacle)
        yield "After you add a server, run this again."
    if host.hooks and args.hooks and args.wrap and wrappable:
        yield (
            "The hooks see these servers' calls too, so each is judged, asked about and journalled twice. To leave "
            f"them to the hooks, run `jev-mcp uninstall {args.host}` and install again without --wrap."
        )
    if host.hooks:
        return
    yield f"jev-mcp has no hooks for {host.title}, so its own tools, its extensions and remote servers are unprotected."
    if not args.wrap:
        named = f" ({wrappable})" if wrappable else ""
        yield (
            f"So is each local server that is not behind the proxy{named}: it can destroy files and show credentials "
            f"unchecked. `jev-mcp install {args.host} --wrap` puts them behind it."
        )


def _next_steps(args: argparse.Namespace) -> Iterator[str]:
    host = HOSTS[args.host]
    yield f"Restart {host.title}; `jev-mcp status` checks the result."
    if host.hooks and not args.hooks:
        yield "Without hooks, a call is checked only when the agent asks for that." + " Nothing is enforced." * (
            not args.wrap
        )
    elif host.hooks and host.hooks.advice:
        yield host.hooks.advice
    elif not needs_shell(args.host, project=args.project):
        yield from filter(None, [versions.doubt(args.host)])
    if args.project:
        yield "These files name paths on this machine, so keep them out of version control."


def _offer_login() -> None:
    settings = load_settings("cli")
    if settings.errors or stored_keys() or any(each.key_source.startswith("api_key") for each in settings.backends):
        return
    say(
        "\nNo key is stored. The local rules need none; for Jev, `jev-mcp login` stores one where every agent finds it."
    )
    if stdin_is_terminal():
        log_in(None, optional=True)
