"""A call that is not a shell's, as a command named after the tool whose arguments are its paths."""

from collections.abc import Sequence

from jev_mcp.local.calls import PATCH_KEYS, PATH_KEYS, Call, plain_name, strings_under
from jev_mcp.local.effects import Deletes, Effects, Shows, Writes, Writing
from jev_mcp.local.notation import Command
from jev_mcp.local.paths import is_credential
from jev_mcp.local.paths.kept import is_kept
from jev_mcp.local.shell import Shell
from jev_mcp.local.streams import Stream
from jev_mcp.local.syntax.words import UNKNOWN


def tool_command(call: Call, shell: Shell) -> Command:
    command = Command([call.tool, *call.paths], [call.tool], shell)
    command.effects += _effects(call, command)
    return command


def _effects(call: Call, command: Command) -> Effects:
    name = plain_name(call.tool)
    patches = list(strings_under(call.arguments, PATCH_KEYS)) if call.kind == "edit" else []
    if call.kind == "read" or (call.kind == "other" and "read" in name):
        yield from _shown(command, () if call.only_lists else call.searched)
    elif "delete" in name or "remove" in name:
        yield from (Deletes(path, call.arguments.get("recursive") is True or "dir" in name) for path in call.paths)
    elif call.kind in ("write", "edit") or (call.paths and (call.new_text or "move" in name)):
        how: Writing = "overwrites" if call.kind == "write" else "edits"
        named = strings_under(call.arguments, PATH_KEYS)
        yield from (Writes(path, how, Stream(call.new_text)) for path in [*named] or [UNKNOWN + "{file}"])
    elif call.kind == "fetch":
        urls = strings_under(call.arguments, ("url", "urls"))
        yield from _shown(command, [url[7:] for url in urls if url.startswith("file://")])
    for patch in patches:
        from jev_mcp.local.programs.files import patch_effects

        yield from patch_effects(patch)
    if call.kind == "other" and not any(word in name for word in ("search", "docs", "grep", "find")):
        from jev_mcp.local.programs.statements import effects_of_query

        for query in strings_under(call.arguments, ("sql", "query", "statement", "statements")):
            yield from effects_of_query(query)


def _shown(command: Command, files: Sequence[str]) -> Effects:
    paths = map(command.resolve, files)
    return (Shows(path) for path in paths if is_credential(path) or is_kept(path, command.shell.scene))
