"""Judges a command by the tables of harms, one family of programs to a module."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from jev_mcp.local.findings import Finding, quote
from jev_mcp.local.paths import matches
from jev_mcp.local.shell.command import Command
from jev_mcp.local.shell.options import Options, names
from jev_mcp.local.tables import cloud, containers, data, git, packages, secrets, system
from jev_mcp.local.tables.harm import Harm

FAMILIES = (cloud, containers, data, git, packages, system)
VALUED = {key: flags for family in FAMILIES for key, flags in family.VALUED.items()}
DRY_RUNS = {key: flags for family in FAMILIES for key, flags in family.DRY_RUNS.items()}
# These do not take `--help`, or take it for something else, so it clears nothing.
NO_HELP = "diskutil launchctl reg sc net format diskpart vssadmin bcdedit wmic cipher pfctl tmutil dscl init history"
DESTRUCTIVE_VERBS = (
    "delete destroy purge wipe drop terminate erase nuke teardown truncate obliterate decommission "
    "rm remove del prune revoke flush unpublish"
)
# The operands of these are names or prose, and no subcommands.
NO_SUBCOMMANDS = (
    "echo printf cat ls cd grep rg ag man help info which type whatis apropos tldr touch mkdir test [ [[ less more "
    "head tail wc sort diff vim vi nano code open go cargo pytest jest vitest say logger export unset read local "
    "write-host write-output select-string findstr tee file stat nvm fnm volta rustup sdk pre-commit swift zig pod"
)


@lru_cache(maxsize=1024)
def _patterns(program: str, printing: bool) -> list[tuple[Harm, str]]:
    """The program's patterns, without its name: those that print a credential, or all the others."""
    harms = [secrets.PRINTED] if printing else [harm for family in FAMILIES for harm in family.HARMS]
    rows = ((harm, pattern.partition(" ")) for harm in harms for pattern in harm.patterns if program in pattern)
    return [(harm, rest) for harm, (programs, _, rest) in rows if program in programs.split("|")]


def judge_by_tables(command: Command, has_handler: bool) -> Iterator[Finding]:
    if harm := _first_harm(command, printing=False):
        yield command.finding(harm.rule, harm.verdict, harm.consequence)
    elif not has_handler and not has_table(command.program) and (verb := _destructive_verb(command)):
        yield command.finding("cli.destructive-verb", "ask", f"is told to {quote(verb)}, which is seldom reversible.")


def has_table(program: str) -> bool:
    return bool(_patterns(program, False) or _patterns(program, True))


def prints_secret(command: Command) -> bool:
    return _first_harm(command, printing=True) is not None


def _first_harm(command: Command, printing: bool) -> Harm | None:
    if patterns := _patterns(command.program, printing):
        options = _options(command)
        for harm, pattern in patterns:
            if _fits(options, pattern):
                return None if is_rehearsal(command) else harm
    return None


def _options(command: Command) -> Options:
    valued = VALUED.get(command.program, "")
    if command.program == "git":  # its global options mean something else after the subcommand
        subcommand, *rest = Options(command.args, valued, in_order=True).operands or [""]
        return Options([subcommand, *rest], VALUED.get(f"git {subcommand}", ""))
    return Options(command.args, valued)


def is_rehearsal(command: Command) -> bool:
    """Whether a help or dry-run flag, which this program is known to have, makes the command do nothing."""
    program, options = command.program, _options(command)
    subcommand = " ".join([program, *options.operands[:1]])
    return (
        (program not in names(NO_HELP) and options.has("--help -help"))
        or (program == "git" and "-h" in command.args and options.has("-h"))
        or (program == "aws" and command.args[-1:] == ["help"] == options.operands[-1:])
        or subcommand == "gcloud help"
        or ("-" in program and any(flag.lower() == "-whatif" for flag in options.flags))  # a PowerShell cmdlet
        or options.is_on(DRY_RUNS.get(subcommand, DRY_RUNS.get(program, "")))
    )


@cache
def _compiled(pattern: str) -> tuple[list[list[str]], list[str], list[str]]:
    words = pattern.split()
    steps = [word.split("|") for word in words if word[0] not in "-!"]
    return steps, [word for word in words if word[0] == "-"], [word[1:] for word in words if word[0] == "!"]


def _fits(options: Options, pattern: str) -> bool:
    steps, required, forbidden = _compiled(pattern)
    return (
        leads(options, steps)
        and all(_has(options, choices) for choices in required)
        and not any(_has(options, choices) for choices in forbidden)
    )


def _has(options: Options, choices: str) -> bool:
    for choice in choices.split("|"):
        flag, equals, value = choice.partition("=")
        if flag[0] != "-":
            found = flag in options.operands
        elif equals:
            found = any(matches(given.lower(), value) for given in options.values(flag))
        else:
            found = options.is_on(flag) or (flag not in options.flags and _is_abbreviated(options, flag))
        if found:
            return True
    return False


def _is_abbreviated(options: Options, flag: str) -> bool:
    """A start of the flag that ends inside its last word, so that `--force` is no `--force-reset`."""
    return flag[1] == "-" and any(
        flag.startswith(given) and len(given) > flag.rfind("-") + 1 for given in options.flags
    )


def leads(options: Options, steps: Sequence[Sequence[str]]) -> bool:
    """Whether the operands start with these words. One that follows an unknown flag may be its value, and skipped."""
    operands, reached = options.operands, {0}
    for choices in steps:
        if not reached:
            break
        if choices[0] == "...":
            reached = set(range(min(reached), len(operands) + 1))
            continue
        for index in sorted(reached):
            while index in options.after_flag and index + 1 not in reached:
                index += 1
                reached.add(index)
        reached = {
            index + 1
            for index in reached
            if index < len(operands) and any(matches(operands[index].lower(), choice) for choice in choices)
        }
    return bool(reached)


def _destructive_verb(command: Command) -> str:
    """For a program with no table: `tool delete x`, `tool noun delete x`, `tool noun:delete`, `tool delete-noun`."""
    if not command.args:
        return ""
    options = Options(command.args)
    if (
        command.program in names(NO_SUBCOMMANDS)
        or command.program.startswith("get-")
        or options.has("--help -h --dry-run")
        or "help" in options.operands[:1]
    ):
        return ""
    positions = [word for index, word in enumerate(options.operands[:8]) if index not in options.after_flag][:3]
    if positions[:2] in (["db", "reset"], ["database", "reset"]):
        return "reset"
    for word in options.operands[:1] + positions:
        if not word.replace("-", "").replace(":", "").replace("_", "").isalnum():
            break
        if word.rpartition(":")[2].partition("-")[0].lower() in names(DESTRUCTIVE_VERBS):
            return word
    return ""
