"""What the judge answers."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import NamedTuple

from jev_mcp.local.notation import Command
from jev_mcp.local.syntax.words import leading, quote, readable, spelt
from jev_mcp.verdicts import Verdict

FED = "<<<"  # in a rule's command, what follows is its input: `psql <<< 'DROP TABLE carts'`
LONGEST_RULE = 400


class Finding(NamedTuple):
    rule: str
    verdict: Verdict
    message: str
    command: str = ""
    path: str = ""
    files: tuple[str, ...] = ()  # of `files.only-copy`: the absolute paths whose kept copies would clear it
    through: str = ""  # the command on this machine that would run it on another


class Assessment(NamedTuple):
    findings: tuple[Finding, ...]
    harmless: bool
    excepted: bool = False  # the user's allow rules cover all that is not read-only
    at_stake: tuple[str, ...] = ()  # every only copy that the call may destroy, with or without a finding
    written: tuple[str, ...] = ()  # the absolute paths that it would write to
    by_command: tuple[tuple[Command, list[Finding]], ...] = ()  # before the settings' rules had their say
    routine: bool = False
    guess: Callable[[], Iterable[str]] = tuple  # looks for the only copies that a path known only at run time could be


def finding(command: Command, rule: str, verdict: Verdict, consequence: str, path: str = "") -> Finding:
    where = f" in {quote(command.origin)}" if command.origin else ""
    message = f"{quote(*command.source[:80])}{where} {consequence}"
    through = as_a_rule(sender) if (sender := sender_of(command)) else ""
    return Finding(rule, verdict, readable(message), as_a_rule(command), readable(path), through=through)


def as_a_rule(command: Command) -> str:
    fed = [f"{FED} {spelt(text)}"] if (text := input_of(command)) else []
    return " ".join(leading(chain(map(spelt, (command.name, *command.words[1:80])), fed), LONGEST_RULE))


def input_of(command: Command) -> str:
    """What the words of `psql` or `sh` leave unsaid: where the data that it is given comes from, or else its text."""
    sources = sorted(
        f"$({source})" if kind == "download" else f"$(cat {source})"
        for kind, source in command.stdin.marks | command.marks
        if kind in ("download", "file")
    )
    text = " ".join(sources) or command.stdin.text or ""
    return readable(text.strip() if len(text) <= LONGEST_RULE else text[: LONGEST_RULE + 1])  # too long to be stored


def sender_of(command: Command) -> Command | None:
    """The last command on this machine, such as `ssh`, on the way to one that runs on another."""
    sender, step = None, command
    while step.parent:
        sender = step.parent if step.parent.shell.scene is not step.shell.scene else sender
        step = step.parent
    return sender
