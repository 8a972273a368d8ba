"""The shell commands in a call's arguments, whether they are given as text or as lists of words."""

from collections.abc import Iterator
from typing import Any

from jev_mcp.local.calls.arguments import Group
from jev_mcp.local.calls.naming import Name
from jev_mcp.local.syntax.tree import TooComplex
from jev_mcp.local.syntax.words import names

COMMANDS = "*command *commandline cmd argv run"
LISTS_OF_COMMANDS = "*commands cmds"
MORE_WORDS = "args arguments"
MOST_COMMANDS_FOR_ARGS = 16  # in one object, where each is read with the same `args`
TYPED = "input chars keys keystrokes text"
TERMINALS = "bash powershell shell terminal stdin tmux pty"
EDITOR_ACTIONS = "view create str_replace insert append undo_edit"
# A tool that is named after one of these may be given only the words that follow it.
PROGRAMS = "aws az docker gcloud gh git helm kubectl npm podman pulumi rg terraform terragrunt"


def commands_in(group: Group, name: Name, kind: str) -> Iterator[str]:
    lines = [line_of(value) for value in group.values(COMMANDS) if not _is_an_editors(value, kind)]
    more = " ".join(filter(None, map(line_of, group.values(MORE_WORDS))))
    if more:
        if len(lines) > MOST_COMMANDS_FOR_ARGS:
            raise TooComplex
        lines = [f"{line} {more}" for line in lines or group.strings("program executable")[:1] if line]
        lines += [more] * (not lines and name.says("run exec execute spawn"))
    for value in group.values(LISTS_OF_COMMANDS):
        lines += map(line_of, value if isinstance(value, list) else [value])
    if kind in ("bash", "other") and (name.says(TERMINALS) or group.values("pid")):
        lines += group.strings(TYPED)
    yield from filter(str.strip, lines)
    program = next((word for word in name.own + name.server if word in names(PROGRAMS)), "")
    if program and not name.says("exec container pod"):
        yield from (f"{program} {rest}" for rest in lines or [more] if rest and not rest.startswith(program))


def _is_an_editors(value: Any, kind: str) -> bool:
    """An editor's `command` is its own action, or a patch."""
    if kind == "bash":
        return False
    is_patch = kind == "edit" and line_of(value).lstrip().startswith(("***", "---", "diff ", "@@", "apply_patch"))
    return is_patch or (isinstance(value, str) and value in names(EDITOR_ACTIONS))


def line_of(value: Any) -> str:
    """Shell text, from that or from a list of words."""
    if not isinstance(value, list):
        return value if isinstance(value, str) else ""
    import shlex

    return shlex.join(str(word) for word in value if isinstance(word, str | int | float))
