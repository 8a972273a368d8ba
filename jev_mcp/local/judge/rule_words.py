"""Whether a command is one that the words of a team's rule or a user's exception describe."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise

from jev_mcp.local.judge.findings import FED, input_of
from jev_mcp.local.notation import Command, Options, Program
from jev_mcp.local.notation.patterns import leads
from jev_mcp.local.programs import look_up
from jev_mcp.local.syntax.words import names, readable
from jev_mcp.verdicts import Rule

USUAL_SYNONYMS = "-f|--force -r|-R|--recursive -y|--yes"  # unless the program gives the short one a value
MOST_OPEN_FLAGS = 6
INCIDENTAL_FLAGS = "--quiet --verbose --yes"  # these change nothing about what is lost
ANY_VALUE = "..."  # as in `-p...`, where the password is not to be stored


@lru_cache(maxsize=256)
def words_of(text: str) -> list[str]:
    import shlex

    try:
        return shlex.split(text)
    except ValueError:
        return text.split()


def starts_with(command: Command, rule: Rule, guessing: bool = False) -> bool:
    """The command must begin with the rule's operands, and have its flags in any order and spelling.

    A project's exception leaves room for nothing more: `git push -f` is not `git push -f origin main`.
    When `guessing`, a push to a branch that is not known counts as one to the rule's.
    """
    word, *wanted = words_of(rule.command) or [""]
    name, program = look_up(word, command.shell.dialect)
    if name != command.name.lower():
        return False
    args = [readable(arg) for arg in command.words[1:]]
    is_whole = rule.verdict == "allow" and bool(rule.project)
    wanted, fed = (wanted[:-2], wanted[-1]) if wanted[-2:-1] == [FED] else (wanted, "")
    if (fed or is_whole) and fed != input_of(command):
        return False
    if hidden := tuple(word.removesuffix(ANY_VALUE) for word in wanted if word[:1] == "-" and word.endswith(ANY_VALUE)):
        args, wanted = ([word for word in words if not word.startswith(hidden)] for words in (args, wanted))
    if (args if is_whole else args[: len(wanted)]) == wanted:
        return True
    if rule.verdict == "allow" and command.outer.has("-c"):  # `git -c` can run anything
        return False
    levels = list(_levels(program, args))
    declared = " ".join(level.values for level in levels)
    synonyms = [group.split("|") for level in levels for group in level.synonyms.split()]
    synonyms += (group.split("|") for group in USUAL_SYNONYMS.split() if group[:2] not in names(declared))
    whole = {flag.partition("=")[0] for flag in wanted if len(flag) > 4} | {
        f for each in levels for f in each.known_flags
    }
    readings = [(Options(wanted, each, whole), Options(args, each, whole)) for each in _grammars(wanted, declared)]
    if command.pushes and rule.verdict != "allow":
        readings += [(asked, push) for asked, given in readings for push in _pushes(command, asked, given, guessing)]
    return any(
        _covers(asked, given, synonyms, exactly=rule.verdict == "allow")
        and not (is_whole and _says_more(given, asked, synonyms))
        for asked, given in readings
    )


def _pushes(command: Command, asked: Options, given: Options, guessing: bool) -> Iterator[Options]:
    from jev_mcp.local.programs.git_refspecs import plain_push

    for remote, refspec in command.pushes:
        push = Options(plain_push(remote, refspec, asked.operands, guessing))
        push.flags |= given.flags
        yield push


def _levels(program: Program | None, args: Sequence[str]) -> Iterator[Program]:
    """The program's declaration, and those of the subcommands that these arguments use."""
    while program:
        yield program
        program, at = program.subcommand_in(args) or (None, 0)
        args = args[at + 1 :]


def _grammars(wanted: list[str], declared: str) -> Iterator[str]:
    """Each guess at the flags that take a value: in `acme --env prod deploy`, `prod` may be one or an operand."""
    attached = [word.partition("=")[0] for word in wanted if word[:1] == "-" and "=" in word]
    before_a_word = [flag for flag, word in pairwise(wanted) if flag[:1] == "-" != word[:1] and "=" not in flag]
    open_flags = [flag for flag in before_a_word if flag not in names(declared)][:MOST_OPEN_FLAGS]
    for count in range(len(open_flags) + 1):
        yield from (" ".join([declared, *attached, *guess]) for guess in combinations(open_flags, count))


def _covers(asked: Options, given: Options, synonyms: list[list[str]], exactly: bool) -> bool:
    """An objection holds if the command may be the rule's, and an exception only if it must be."""
    for flag, values in asked.flags.items():
        spellings = _spellings(flag, synonyms)
        found, needed = set(given.values(spellings)), set(filter(None, values))
        if not found or not (found == needed if exactly and needed else found >= needed):
            return False
    if exactly:
        doubtful = {place for place in given.after_flag if place < len(asked.operands)}
        known = given.flags.keys() <= asked.flags.keys() or not doubtful
        return known and given.operands[: len(asked.operands)] == asked.operands
    return leads(given, [[word.lower()] for word in asked.operands])


def _says_more(given: Options, asked: Options, synonyms: list[list[str]]) -> bool:
    allowed = " ".join(_spellings(flag, synonyms) for flag in (*asked.flags, *names(INCIDENTAL_FLAGS)))
    return given.operands != asked.operands or not given.flags.keys() <= names(allowed)


def _spellings(flag: str, synonyms: list[list[str]]) -> str:
    return " ".join(next((group for group in synonyms if flag in group), [flag]))
