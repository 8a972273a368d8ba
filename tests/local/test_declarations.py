"""Each file in `programs/` carries its own evidence."""

from collections import Counter

import pytest

from jev_mcp.local.programs.catalog import GROUPS, windows_group
from tests.local.judging import DECLARED, FILES, in_project, judge, outcome

DECLARING = [file for file in FILES if hasattr(file, "PROGRAMS")]
each_file = pytest.mark.parametrize("file", DECLARING, ids=lambda file: file.__name__.rpartition(".")[2])


def with_subcommands(programs, start=()):
    """Each declaration, with the words that lead to it."""
    for program in programs:
        words = (*start, program.names.split()[0].split("|")[0])
        yield words, program
        yield from with_subcommands(program.subcommands, words)


def found(command, scene=None):
    assessment = judge(command, scene)
    return {finding.rule for finding in assessment.findings} or {
        "routine" if assessment.routine else outcome(assessment)
    }


@pytest.mark.parametrize(("command", "expected"), DECLARED)
def test_each_example_breaks_its_rule_alone_with_or_without_a_known_folder(command, expected):
    assert (found(command), found(command, in_project())) == ({expected}, {expected})


@each_file
def test_a_file_has_an_example_of_each_thing_that_it_declares(file):
    programs = [program for _, program in with_subcommands(file.PROGRAMS)]
    needed = {harm.rule for program in programs for harm in program.harms}
    needed |= {"secret.read" for program in programs if program.shows}
    needed |= {"harmless" for program in programs if program.reads and program.dialect == "sh"}
    needed |= {"routine" for program in programs if program.routine}
    assert file.EXAMPLES and needed <= file.EXAMPLES.keys()


def example_of(words, pattern):
    """A command made from the first choice of each word of a pattern."""
    choices = [word.split("|")[0] for word in pattern.split() if word != "..." and word[0] != "!"]
    spelt = (word.replace("[*]", "x").replace("*", "x").replace("?", "c") for word in choices)
    return " ".join([*words, *(f"'{word}'" for word in spelt)])


@each_file
def test_every_pattern_can_fire(file):
    silent = [
        command
        for words, program in with_subcommands(file.PROGRAMS)
        for rule, patterns in [
            *((harm.rule, each) for harm, each in program.harms.items()),
            ("secret.read", program.shows),
        ]
        for pattern in patterns
        if rule not in found(command := example_of(words, pattern))
    ]
    assert silent == []


def test_every_file_is_in_the_catalog():
    grouped = {id(program) for group in GROUPS for program in group()}
    assert [file.__name__ for file in DECLARING if not grouped.issuperset(map(id, file.PROGRAMS))] == []


def test_no_program_is_declared_twice():
    programs = (program for group in GROUPS if group is not windows_group for program in group())
    counts = Counter(name for program in programs for name in program.names.replace("|", " ").split())
    assert [name for name, count in counts.items() if count > 1] == []
