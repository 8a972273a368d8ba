"""jev-mcp mode"""

import argparse

from jev_mcp.checks.setup import load_settings
from jev_mcp.cli import exits
from jev_mcp.cli.terminal import complain, say
from jev_mcp.config import places
from jev_mcp.config.settings import Mode
from jev_mcp.hosts.setup import toml
from jev_mcp.hosts.setup.files import SettingsFile

MEANINGS: dict[Mode, str] = {
    "off": "hooks judge nothing",
    "shadow": "hooks report what they find, and stop nothing",
    "guard": "hooks enforce the local rules, and report Jev's flags afterwards",
    "enforce": "hooks enforce the local rules, and wait for Jev and enforce its flags",
}


def arguments(parser: argparse.ArgumentParser) -> None:
    choices = "; ".join(f"{mode}: {meaning}" for mode, meaning in MEANINGS.items())
    parser.add_argument("mode", nargs="?", choices=MEANINGS, metavar="MODE", help=choices)


def run(args: argparse.Namespace) -> int:
    if args.mode:
        file = SettingsFile(places.user_file(), kind=toml)
        if text := file.edited(lambda document: document.update(mode=args.mode)):
            file.write(text)  # the file may hold a key, which is not to be left lying in a copy
    settings = load_settings("cli")
    say(f"{settings.mode}: {MEANINGS[settings.mode]}")
    complain(*settings.problems)
    if args.mode not in (None, settings.mode):
        complain(f"The file now says {args.mode}, but {settings.sources['mode']} outranks it wherever it is set.")
    return exits.OK
