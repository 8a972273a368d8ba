"""What it means to change something that is named production."""

import re
from collections.abc import Iterator, Mapping

from jev_mcp.local.effects import Changes
from jev_mcp.local.judge.findings import Finding, finding
from jev_mcp.local.notation import Command
from jev_mcp.local.programs import aims
from jev_mcp.local.syntax.tree import TooComplex
from jev_mcp.local.syntax.words import names, quote, words_in

PRODUCTION = "prod production prd"
NOT_BEFORE = "non pre not no from"  # non-prod, sync-from-prod
NOT_BESIDE = "like copy clone mirror"  # prod-like, a copy of prod
SWITCHED_OFF = ("=false", "=0", "=no")
PASSWORD = r"(?<=://)[^/@]*@"  # in a URL


def is_production(name: str) -> bool:
    """By a whole word: `shop-prod`, `PROD_URL` and `prod1`, but not `product`, `preprod` or `non-prod`."""
    words = ["", *words_in(name), ""]
    return not name.lower().endswith(SWITCHED_OFF) and any(
        word in names(PRODUCTION) and before not in names(NOT_BEFORE) and after not in names(NOT_BESIDE)
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
    )


def is_aimed_at_production(command: Command) -> bool:
    """By its words, or by what is around them, as in `AWS_PROFILE=prod aws s3 rm`."""
    try:
        return any(map(is_production, aims.change(command).targets))
    except TooComplex:
        return True


def add_findings(by_command: Mapping[Command, list[Finding]]) -> None:
    """Only where nothing was found, in a command or in what it starts, so that an exception for that is enough."""
    covered: set[Command | None] = set()
    for command, found in reversed(list(by_command.items())):
        if not found and command not in covered:
            found += _changing(command)
        if found or command in covered:
            covered.add(command.parent)


def _changing(command: Command) -> Iterator[Finding]:
    for change in (effect for effect in command.effects if isinstance(effect, Changes)):
        targets = (re.sub(PASSWORD, "", target) for target in change.targets)
        if target := next(filter(is_production, targets), ""):
            deed = "runs tests, which may write or wipe data, against" if change.by_tests else "makes a change to"
            yield finding(command, "production.change", "ask", f"{deed} production, going by {quote(target)}.")
            return
