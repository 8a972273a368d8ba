"""A call that is not a shell's, as a command named after the tool whose arguments are its paths."""

import re

from jev_mcp.local.calls import Call, plain_name
from jev_mcp.local.calls.commands import TERMINALS
from jev_mcp.local.calls.host_tools import DELEGATES
from jev_mcp.local.effects import Changes, Deletes, Discloses, Effects
from jev_mcp.local.notation import Command, harm
from jev_mcp.local.paths.spelling import is_absolute
from jev_mcp.local.shell import Shell
from jev_mcp.local.streams import Stream
from jev_mcp.local.syntax.tree import TooComplex
from jev_mcp.local.syntax.words import names
from jev_mcp.local.trace.tools.files import FileTool
from jev_mcp.local.trace.tools.locality import Place, names_a_store

URL = r"[\w+]+://\S+"


def tool_command(call: Call, shell: Shell, place: Place) -> Command:
    command = Command([call.tool, *call.paths], [call.tool], shell)
    command.other_cwds = tuple(map(shell.absolute, call.other_folders))
    # A server's own folder may not be the call's.
    command.in_turn = call.kind != "other" or bool(call.paths and (call.folders or all(map(is_absolute, call.paths))))
    try:
        command.effects += _effects(call, command, place) if call.groups else [harm.TOO_DEEP]
    except (TooComplex, RecursionError):
        command.effects.append(harm.TOO_DEEP)
    return command


def _effects(call: Call, command: Command, place: Place) -> Effects:
    on_files = [] if call.kind == "bash" else list(FileTool(call, command, place).effects())
    yield from on_files
    is_hosts_file_tool = call.kind in ("read", "write", "edit") and call.paths and not names_a_store(call)
    if is_hosts_file_tool or call.is_bookkeeping:
        return
    from jev_mcp.local.trace.tools.actions import action_effects
    from jev_mcp.local.trace.tools.annotations import marked_effects
    from jev_mcp.local.trace.tools.changes import change_effects
    from jev_mcp.local.trace.tools.languages import RUNS, code_effects, given_text, query_effects, runs_code

    yield from query_effects(call)
    yield from code_effects(call, command)
    command.stdin = Stream(given_text(call))  # so that an exception for one query does not cover the next
    # What becomes of this machine's files is known better than a name can tell.
    is_local = call.kind == "other" and place == "here" and bool(call.paths or on_files)
    if place == "unknown" and on_files:
        paths = (getattr(effect, "path", "") for effect in on_files)
        is_local = all(is_absolute(path) and command.resolve(path).startswith(("~", "/tmp/")) for path in paths)
    if not (is_local and any(isinstance(effect, Deletes) for effect in on_files)):
        yield from action_effects(call, command.shell.budget) or marked_effects(call, on_files)
    yield from change_effects(call) if call.kind == "other" and not is_local else ()
    is_shell = runs_code(call) or (call.commands and call.name.says(f"{RUNS} {TERMINALS} command"))
    is_remote = call.kind in ("fetch", "other") or names_a_store(call)
    if is_remote and not (is_local or is_shell or plain_name(call.tool) in names(DELEGATES)):
        yield Discloses({key: value for key, value in call.arguments.items() if not _is_local_url(value)})


def _is_local_url(value: object) -> bool:
    from jev_mcp.local.programs import addresses

    return isinstance(value, str) and bool(re.fullmatch(URL, value)) and addresses.is_local(addresses.host_of(value))


def gateway(call: Call, shell: Shell) -> Command:
    """The tool as `ssh HOST` would stand, above the commands that it runs on another machine."""
    from jev_mcp.local.trace.tools.changes import targets_of

    return Command([call.tool, *targets_of(call)], [call.tool], shell)


def aim(call: Call, commands: list[Command]) -> None:
    """A command that a tool runs changes whatever the tool is aimed at."""
    from jev_mcp.local.trace.tools.changes import targets_of

    changes = Changes(targets_of(call))
    for command in commands:
        if any(isinstance(effect, Changes) for effect in command.effects):
            command.effects.append(changes)
