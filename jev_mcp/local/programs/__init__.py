"""What each program does, one file to a program or family. `notation/` explains how a declaration is written."""

from collections.abc import Iterator
from functools import cache

from jev_mcp.local.effects import Effect, Misread, Prints, Runs
from jev_mcp.local.notation import Command, Program
from jev_mcp.local.notation.patterns import fits_any
from jev_mcp.local.paths.spelling import absolute
from jev_mcp.local.programs import aims, changes, hazards, undeclared
from jev_mcp.local.programs.catalog import GROUPS, Group, windows_group
from jev_mcp.local.syntax import Dialect
from jev_mcp.local.syntax.words import COMMA

_EXTENSIONS = (".exe", ".cmd", ".com", ".bat")


def look_up(word: str, dialect: Dialect = "sh") -> tuple[str, Program | None]:
    """The usual name of the program that a word starts, and its declaration."""
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    name = name[:-4] if name.endswith(_EXTENSIONS) else name
    # zsh's `=rm`, npx's `prisma@latest`, and then `python3.12` and `mkfs.ext4`
    name = name.lstrip("=").partition("@")[0] or name
    groups = GROUPS if dialect == "sh" else (windows_group, *GROUPS)
    for spelling in (name, name.rstrip("0123456789."), name.partition(".")[0] + ".*"):
        for group in groups:
            if found := _by_name(group).get(spelling):
                return found
    # Any other cmdlet goes by its verb, and any other member of .NET is `::*`. In sh, `clear-cache` is no cmdlet.
    family = "::*" if "::" in name else name.partition("-")[0] + "-*"
    found = _by_name(windows_group).get(family) if "-" in name or dialect != "sh" else None
    return name, found[1] if found and (dialect != "sh" or word[:1].isupper()) else None


@cache
def _by_name(group: Group) -> dict[str, tuple[str, Program]]:
    spellings = ((names.split("|"), program) for program in group() for names in program.names.split())
    return {name: (names[0], program) for names, program in spellings for name in names}


def read(command: Command) -> Program | None:
    """Fill in the command's name and options, and return the declaration that they belong to."""
    command.name, program = look_up(command.words[0], command.shell.dialect)
    command.aimed_by = program.aimed_by if program else ""
    if command.shell.dialect != "sh" and (program is None or program.dialect == "sh"):
        command.args = [arg.replace(COMMA, ",") for arg in command.args]
    while program and (found := program.subcommand_in(command.args)):
        outer = program.read(command.args[: found[1]])
        command.outer = outer if outer.flags else command.outer
        for folder in outer.values(program.folder):
            command.cwd = absolute(folder, command.cwd, command.shell.scene.home)
        program, command.args = found[0], command.args[found[1] + 1 :]
        command.aimed_by = program.aimed_by or command.aimed_by
    command.options = (program or changes.ANY).read(command.args)
    return program


def effects_of(command: Command) -> Iterator[Effect]:
    program = read(command)
    if machines := list(aims.machines(command)):
        yield from _elsewhere(command, program, machines)
    else:
        yield from _effects(command, program)


def _is_a_reader(program: Program | None) -> bool:
    """Its operands are files and text, whatever they say."""
    return program is not None and not all(use.when for use in program.reads)


def _elsewhere(command: Command, program: Program | None, machines: list[str]) -> Iterator[Effect]:
    """On another machine, a change to its files or services is a change to something remote."""
    # The operands of a wrapper are another command's, and not its verbs.
    has_verbs, changes_files = not _is_a_reader(program), False
    for effect in _effects(command, program):
        has_verbs &= not isinstance(effect, Runs | Prints)
        changes_files |= aims.changes_a_file(command, effect)
        yield effect
    if changes_files or (has_verbs and changes.administers(command)):
        yield aims.aimed_at(command, machines)


def _effects(command: Command, program: Program | None) -> Iterator[Effect]:
    yield from undeclared.under_a_wrapper(command)
    yield from undeclared.whatever_it_is(command, _is_a_reader(program))
    if program is None:
        yield from undeclared.by_its_words(command)
    elif program.dialect != "sh" == command.shell.dialect:
        yield Misread(program.dialect)
    elif not program.surely_has(command.options, program.dry_run):
        if not (program.has_help and program.surely_has(command.options, "--help -help")):
            yield from _declared(command, program)
        yield from program.does(command) if program.does else ()


def _declared(command: Command, program: Program) -> Iterator[Effect]:
    options = command.options
    known: list[Effect] = [*filter(None, [program.harm_of(options)])]
    known += [hazards.credential(command)] if fits_any(options, program.shows) else []
    known += [hazards.credential(command, "minted")] if fits_any(options, program.mints) else []
    choice = next((pattern for pattern in program.selects if fits_any(options, [pattern])), "")
    yield from known or (hazards.hazards(command) if program.open_ended and not choice else ())
    if choice:
        aims.select(command, choice)
    elif fits_any(options, program.changes):
        yield aims.change(command)
    elif fits_any(options, program.tests):
        yield aims.testing(command)
    elif program.open_ended:
        yield from changes.changes_by_verbs(command, command.name, options)
