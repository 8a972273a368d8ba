"""The grammar that all of PowerShell's commands share, and cmd's with them."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from jev_mcp.local.effects import Effects, Harm
from jev_mcp.local.notation import Command, Patterns, Program, ReadOnly
from jev_mcp.local.syntax.words import COMMA, MANY

COMMON_VALUES = "-erroraction|-ea -warningaction|-wa -errorvariable|-ev -outvariable|-ov"
COMMON_SWITCHES = "-force -whatif|-wi -confirm|-cf -verbose|-vb"
PATH = "-path|-literalpath|-lp|-pspath|-filepath"
CMD_SWITCHES = r"(?i)/?(?:/-?[a-z](?::\S+)?)+"  # /s, /s/q, /a:h, and //s as Git Bash needs it


def cmdlet(
    names: str,
    does: Callable[[Command], Effects] | None = None,
    *,
    takes: str = PATH + "*",  # what may go without its name, in order; `*` marks the one that takes what is left over
    values: str = "",  # parameters are in lower case, and `a|b` gives another name of the same one
    switches: str = "",
    reads: Sequence[ReadOnly] = (),
    harms: Mapping[Harm, Patterns] | None = None,
    shows: Patterns = (),
) -> Program:
    """Its options hold each parameter under its first name, in full. `-path` is its operands, and `/s` is `--/s`."""
    values, switches = f"{takes.replace('*', '')} {values} {COMMON_VALUES}", f"{switches} {COMMON_SWITCHES}"
    return Program(
        names,
        values=values.replace("|", " "),
        switches=switches.replace("|", " "),
        respell=partial(_bound, takes.split(), values, switches),
        dialect="powershell",
        reads=reads,
        harms=harms,
        shows=shows,
        does=does,
        dry_run="-whatif",
        has_help=False,
    )


def _bound(takes: list[str], values: str, switches: str, args: Sequence[str]) -> list[str]:
    named: list[tuple[str, str]] = []
    flags, unnamed, rest = [], [], iter(args)
    for arg in rest:
        if re.fullmatch(CMD_SWITCHES, arg):
            flags += ["--/" + letter[0] for letter in arg.lower().split("/") if letter]
        elif not (parameter := re.fullmatch(r"(?s)(-[a-zA-Z][\w-]*)(?::(.*))?", arg)):
            unnamed.append(arg)
        elif switch := _in_full(parameter[1], switches, values):
            # What is not known counts as on, except for a dry run.
            is_on = parameter[2] in (None, "true") if switch == "-whatif" else parameter[2] not in ("false", "0")
            flags += [switch] * is_on
        elif name := _in_full(parameter[1], values, switches):
            named.append((name, parameter[2] or next(rest, "")))
        else:
            flags.append("-" + parameter[1].lower())
    given = {name for name, _ in named}
    places = [(each.rstrip("*").partition("|")[0], each.endswith("*")) for each in takes]
    places = [(name, is_open) for name, is_open in places if is_open or name not in given]
    spare = len(unnamed) - sum(name not in given for name, _ in places)
    for name, is_open in places:
        count = (name not in given) + max(spare, 0) * is_open
        named += ((name, value) for value in unnamed[:count])
        unnamed = unnamed[count:]
    items = [(name, item) for name, value in named for item in value.split(COMMA)]
    paths = [item for name, item in items if name == "-path"]
    return [*(f"{name}={item}" for name, item in items if name != "-path"), *flags, "--", *paths, *unnamed]


def _in_full(given: str, parameters: str, others: str) -> str:
    """Any start of a name will do, in any case, unless it is the whole of another."""
    given, spellings = given.lower(), [each.split("|") for each in parameters.split()]
    whole = [names[0] for names in spellings if given in names]
    if whole or given in others.replace("|", " ").split():
        return "".join(whole[:1])
    return next((names[0] for names in spellings if any(name.startswith(given) for name in names)), "")


def lines_in(command: Command) -> list[str]:
    """The items that come down the pipeline."""
    command.shell.budget.spend(len(command.stdin.text or ""))
    return [MANY] if command.stdin.text is None else command.stdin.text.splitlines()


def paths_of(command: Command) -> list[str]:
    return [plain_path(path) for path in command.options.operands or lines_in(command) if path]


def plain_path(path: str) -> str:
    """With `/`, and with cmd's name for the home folder, which a text that is meant for cmd may hold."""
    return re.sub(r"(?i)^%userprofile%", "~", path.replace("\\", "/"))
