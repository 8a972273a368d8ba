"""What a change is aimed at: the names that a command, its variables and the steps before it give."""

import re
from collections.abc import Iterator, Sequence

from jev_mcp.local.effects import Changes, Copies, Deletes, Effect, Effects, Permits, Prints, Writes
from jev_mcp.local.notation import Command, Options
from jev_mcp.local.paths import in_project, within
from jev_mcp.local.programs.addresses import host_of
from jev_mcp.local.streams import Stream
from jev_mcp.local.syntax.words import UNKNOWN, names, words_in

# A variable that has one of these words in its name says where a program acts.
AIMING_WORDS = """
env environment stage profile context namespace workspace project app host hostname server cluster inventory remote url
uri dsn database db target config settings stack account subscription bucket addr endpoint prod production prd
pghost pgdatabase pgservice kubeconfig
"""
# What follows these is prose, data or where something comes from.
NO_AIMS = (
    "-m --message --description --comment --reason --title --from --source --exclude --except --skip --without --value "
    "--image --tag --tags --labels --set-env-vars --update-env-vars --build-arg --from-literal --from-file"
)
SOURCES = (".sql", ".dump", ".gz", ".zip", ".bak", ".csv", ".txt")  # `prod.dump` says where the data comes from
PAIRS = r"(?:\w++=\S*+ *+)++"  # host=db dbname=shop
DATA_VERBS = "set config:set env:set label annotate"  # `NAME=value` after these is stored
TEST_AIMS = "-e --env --environment --stage --host --url --base-url --baseUrl --database-url --db-url --settings --ds"


def change(command: Command, *targets: str) -> Changes:
    """Aimed at these targets, if there are any, and not at the command's other words."""
    own = [*targets, *_settings(command, "")] if targets else _own_aims(command)
    return aimed_at(command, [*own, *_surroundings(command)])


def testing(command: Command, *tasks: str) -> Changes:
    """The operands of a test runner are files, and NODE_ENV picks no more than a way to build."""
    flags = Options(command.words[1:], TEST_AIMS).values(TEST_AIMS)
    return aimed_at(command, [*tasks, *flags, *_surroundings(command, ignored="NODE_ENV")])._replace(by_tests=True)


def aimed_at(command: Command, targets: Sequence[str]) -> Changes:
    command.shell.budget.spend(sum(map(len, targets)) // 4)  # the judge reads each
    return Changes(targets)


def select(command: Command, choice: str) -> None:
    """Remember a step such as `kubectl config use-context NAME`, in place of the last one of its kind."""
    notes, kind = command.shell.notes, f"aim {command.name} {choice}"
    command.shell.budget.spend(len(notes))
    notes -= {note for note in notes if note[0] == kind}
    notes |= {(kind, name) for name in _names_among(command.args)}


def render(command: Command) -> Effects:
    """It prints settings for whatever it is aimed at, which a later command may apply."""
    yield Prints(Stream(None, command.stdin.marks | {("rendered", name) for name in _own_aims(command)}))


def fed_aims(command: Command) -> list[str]:
    """What the settings on its input were made for, or else the files that they come from."""
    sources = (source for kind, source in command.stdin.marks if kind in ("rendered", "file"))
    return sorted(in_project(source, command.shell.scene) or source for source in sources)


def machines(command: Command) -> Iterator[str]:
    """The names of the other machines and containers on which the command runs."""
    while parent := command.parent:
        if parent.shell.scene is not command.shell.scene:  # the tracer gives another machine a scene of its own
            yield from _aims_for(parent, command)
            yield from _settings(parent, parent.aimed_by)
        command = parent


def _own_aims(command: Command) -> list[str]:
    return [*_named(command, command.words[1:]), *_settings(command, command.aimed_by)]


def _surroundings(command: Command, ignored: str = "") -> Iterator[str]:
    """What starts the command may aim it too: `ssh HOST`, `aws-vault exec PROFILE --`, `npm run deploy:NAME`."""
    yield from machines(command)
    if command.aimed_by in ("", "folder"):
        yield from _variables(command, ignored)
        while parent := command.parent:
            yield from () if parent.aimed_by else _aims_for(parent, command)
            command = parent


def _aims_for(parent: Command, child: Command) -> Iterator[str]:
    started = set(child.words)
    own = (word for word in parent.words[1:] if word not in started and not word.partition("=")[0].isupper())
    return _named(parent, list(own))


def _named(command: Command, words: Sequence[str]) -> Iterator[str]:
    """By the program's `aimed_by`."""
    aimed_by = names(command.aimed_by)
    command.shell.budget.spend(len(words))
    if "folder" in aimed_by:
        yield command.cwd.removeprefix(command.shell.scene.cwd)
    if aimed_by <= {"folder"}:
        yield from _names_among(words)
    else:
        yield from Options(words, command.aimed_by).values(command.aimed_by)
        yield from map(host_of, command.options.operands[: "first" in aimed_by])
        yield from filter(None, (each.text for name in aimed_by for each in command.shell.variables.get(name, ())))


def _names_among(words: Sequence[str]) -> Iterator[str]:
    stores = not names(DATA_VERBS).isdisjoint(words)
    for before, word in zip(["", *words], words, strict=False):
        key, equals, _ = word.partition("=")
        is_data = key in names(NO_AIMS) or before in names(NO_AIMS) or (stores and equals and key[:1] != "-")
        # Any other word with a space is prose or code.
        if not is_data and not word.endswith(SOURCES) and (" " not in word or re.fullmatch(PAIRS, word)):
            yield word


def _settings(command: Command, aimed_by: str) -> list[str]:
    """What earlier steps have selected. One program may do so for another, as kubectx does."""
    kind = "aim " if aimed_by in ("", "folder") else f"aim {command.name} "
    command.shell.budget.spend(len(command.shell.notes))
    return sorted(name for note, name in command.shell.notes if note.startswith(kind))


def _variables(command: Command, ignored: str) -> Iterator[str]:
    for name, values in command.shell.variables.items():
        command.shell.budget.spend(len(values))
        if name != ignored and name.isupper() and not names(AIMING_WORDS).isdisjoint(words_in(name)):
            yield from (f"{name}={value.text}" for value in values if value.text)


def changes_a_file(command: Command, effect: Effect) -> bool:
    if not isinstance(effect, Writes | Deletes | Copies | Permits):
        return False
    path = command.resolve(effect.destination if isinstance(effect, Copies) else effect.path)
    return not (path.startswith(UNKNOWN) or within(path, "sink") or within(path, "temporary"))
