"""The one notation in which a program is declared. `programs/docker.py` shows most of it in use.

A **list of flags** is one spaced string, such as `"-n --namespace"`.

A **pattern** describes a use of a program. It is made of these, with `a|b` for choices in any of them:

    word       the next operand, in lower case; `*` stands for any text
    ...        any number of operands
    -f         a flag that must be there, alone or among combined ones; `--flag=value` also fixes its value
    !-n        a flag, or an operand, that must not be there

Flags that a pattern does not name are ignored wherever they stand, and so are further operands. `ALWAYS` fits any use.

Each file ends with its `EXAMPLES`, which a test runs: commands under the id of the rule that they break, under
`harmless` if they are proved so, under `routine` if they are everyday work, and under `unproved` if they go to Jev.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from jev_mcp.local.credential_names import PasswordFlag
from jev_mcp.local.effects import Effects, Harm
from jev_mcp.local.notation.command import Command
from jev_mcp.local.notation.options import Options
from jev_mcp.local.notation.patterns import fits_any, flags_in
from jev_mcp.local.notation.routine import Routine
from jev_mcp.local.syntax import Dialect
from jev_mcp.local.syntax.words import names

__all__ = [
    "ALWAYS",
    "VERSION",
    "Command",
    "Examples",
    "Options",
    "Password",
    "Patterns",
    "Program",
    "ReadOnly",
    "Routine",
]

Patterns = Sequence[str]
Examples = Mapping[str, tuple[str, ...]]
ALWAYS = ("",)
# These take no value in any program that has a dry run, so a `--help` after one of them is no value.
PLAIN_SWITCHES = "-f -y -r -q -v --force --yes --all --recursive --quiet --verbose --json --no-color --debug"


class ReadOnly(NamedTuple):
    """An entry of the allow-list: a use that writes nothing, runs nothing and shows no credential.

    `scripts/check_proofs` tries each entry against the real program. Run it after a change to one.
    """

    when: str = ""  # a pattern of leading operands and required flags
    flags: str = ""  # all the others that may be given; none may take a path. `-#` is a number, as in `head -20`
    operands: Literal[
        "none",
        "text",  # the program opens none of them
        "names",  # paths that are looked at, and not into
        "files",  # paths whose content is shown
        "trees",  # as "files", with all that lies below them, or below the command's folder if there are none
        "revisions",  # git's: a name, a path or `NAME:path`, in the repository of the command's folder
        "command",  # the words of another command, which must be proved in turn
        "shell-text",  # one operand, likewise
    ] = "none"
    only_if: Callable[[Options], bool] | None = None


class Password(NamedTuple):
    """A flag whose name does not say that it takes a password. The scanner finds it in any text."""

    flag: PasswordFlag
    given: Literal["apart", "attached", "after a user"] = "apart"  # `-p x`, `-px` and `-u ann:x`
    after: str = ""  # one of these words comes before it, if not any of the program's names


class Program:
    """All that is believed of a program, or of a subcommand. Only its name is required."""

    def __init__(
        self,
        names: str,  # spaced, for a family; `docker|podman` gives another name of the same program
        *,
        # Its grammar.
        values: str = "",  # the flags that take a value
        switches: str = "",  # flags that take none; needed only for a word after one dash, or before a dry run's flag
        synonyms: str = "",  # flags that mean the same, for the rules that users write: `-n|--namespace`
        in_order: bool = False,  # the first operand ends the flags
        script: str | None = None,  # the first operand is a script or pattern, unless one of these flags gives that
        folder: str = "",  # the flags that name the folder to work in
        respell: Callable[[Sequence[str]], Sequence[str]] | None = None,  # puts unusual arguments into this grammar
        subcommands: Sequence["Program"] = (),  # those with a grammar of their own; nothing else here applies to them
        dialect: Dialect = "sh",  # another shell's own commands are not to be had in sh
        # What it does.
        reads: Sequence[ReadOnly] = (),
        portable: bool = False,  # `reads` hold in PowerShell too, where many names mean something else
        global_flags: str = "",  # those that a read-only subcommand may follow
        routine: Sequence[Routine] = (),  # each has a grammar of its own, and names its subcommand itself
        harms: Mapping[Harm, Patterns] | None = None,  # the first that fits is the one
        shows: Patterns = (),  # it prints a credential
        mints: Patterns = (),  # it prints a new one, which is masked but is no finding
        passwords: Sequence[Password] = (),
        changes: Patterns = (),  # it changes something remote, which matters if that is production
        tests: Patterns = (),  # it runs tests, likewise
        selects: Patterns = (),  # it picks where later commands act
        aimed_by: str = "",  # the only flags and variables that say where, or its `first` operand; `folder` is one more
        open_ended: bool = False,  # its subcommands are too many to list, so their verbs count as an unknown program's
        does: Callable[[Command], Effects] | None = None,  # what patterns cannot say
        dry_run: str = "",  # flags that make it do nothing at all
        has_help: bool = True,  # `--help` keeps it from its harms
        # How to read its output and its status.
        displays: Patterns = (),  # it shows text that something else wrote, as every use in `reads` does
        answers: Patterns = (),  # it says "no" by exiting 1
        hides_failure: bool = False,  # it exits 0 although a request or statement failed
    ) -> None:
        self.names, self.values, self.switches, self.synonyms = names, values, switches, synonyms
        self.in_order, self.script, self.folder, self.respell = in_order, script, folder, respell
        self.subcommands, self.dialect = subcommands, dialect
        self.reads, self.portable, self.global_flags, self.routine = reads, portable, global_flags, routine
        self.harms, self.shows, self.mints, self.passwords = harms or {}, shows, mints, passwords
        self.changes, self.tests, self.selects, self.aimed_by = changes, tests, selects, aimed_by
        self.open_ended, self.does, self.dry_run, self.has_help = open_ended, does, dry_run, has_help
        self.displays, self.answers, self.hides_failure = displays, answers, hides_failure

    @cached_property
    def known_flags(self) -> set[str]:
        """One that is only named with a value, as in `--force=true`, is not known to be a switch."""
        harmful = (pattern for patterns in self.harms.values() for pattern in patterns)
        return flags_in([self.switches, self.dry_run, "-help", *harmful, *self.shows, *self.changes])

    @cached_property
    def _subcommands(self) -> dict[str, "Program"]:
        return {name: each for each in self.subcommands for name in each.names.replace("|", " ").split()}

    def read(self, args: Sequence[str]) -> Options:
        options = Options(self.respell(args) if self.respell else args, self.values, self.known_flags, self.in_order)
        if self.script is not None:
            given = options.has(self.script)
            options.scripts = options.values(self.script) if given else options.operands[:1]
            options.operands = options.operands[not given :]
        return options

    def subcommand_in(self, args: Sequence[str]) -> "tuple[Program, int] | None":
        """The declared subcommand, and its place. A word after an unknown flag may be that flag's value."""
        before = ""
        for index, arg in enumerate(args if self.subcommands else ()):
            if arg[:1] != "-" and before not in names(self.values):
                if arg in self._subcommands:
                    return self._subcommands[arg], index
                if before[:1] != "-" or "=" in before or before in names(self.switches):
                    break
            before = "" if before in names(self.values) else arg
        return None

    def surely_has(self, options: Options, flags: str) -> bool:
        """Whether one of these flags is on, and cannot be the value of the flag before it."""
        if not options.is_on(flags):
            return False
        before = (options.follows.get(flag, "") for flag in names(flags).intersection(options.flags))
        return any(not flag or flag in self.known_flags or flag in names(PLAIN_SWITCHES) for flag in before)

    def harm_of(self, options: Options) -> Harm | None:
        return next((harm for harm, patterns in self.harms.items() if fits_any(options, patterns)), None)


# What nearly any program does with these alone. It is listed only for those that are known to.
VERSION = [ReadOnly("--version"), ReadOnly("--help")]
