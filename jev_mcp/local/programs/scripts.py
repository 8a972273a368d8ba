"""The code that a shell or an interpreter is given as a file, or on its input."""

import re
from collections.abc import Sequence

from jev_mcp.local.effects import Effects, Runs, RunsUnread
from jev_mcp.local.notation import Command, harm
from jev_mcp.local.paths import within
from jev_mcp.local.scene import MAX_SCRIPT_CHARS
from jev_mcp.local.streams import Stream
from jev_mcp.local.syntax.words import names

SHELLS = "sh bash zsh dash ksh ash mksh fish csh tcsh"
SHEBANG = r"#!.*?\b(python|node|tsx|ts-node|bun|deno|ruby|perl|php)[\d.]*\b"
STDIN = ("-", "/dev/stdin")


def code_in(command: Command, file: str) -> Stream:
    """As far as this call itself has made it."""
    return command.stdin if file in STDIN else command.shell.written(file)


def shell_script(
    command: Command, file: str, parameters: Sequence[str], by_shebang: bool = False, sourced: bool = False
) -> Effects:
    code = code_in(command, file)
    yield RunsUnread(code.marks)
    if file in STDIN and code.text is None:
        for path in sorted(source for kind, source in code.marks if kind == "file" and source not in STDIN):
            yield from shell_script(command, path, parameters)
        return
    on_disk = code.text is None and not within(command.resolve(file), "installed")
    text = command.shell.read(file) if on_disk else code.text
    if text and (not by_shebang or _is_shell_script(text)):
        shares = sourced and not parameters
        yield Runs(
            text,
            "same" if shares else "child",
            "sh",
            origin=file if on_disk else "",
            parameters=parameters,
            in_turn=True,
        )
        if on_disk and len(text) > MAX_SCRIPT_CHARS:
            yield harm.TOO_LONG
    elif text and (interpreter := re.match(SHEBANG, text)):
        yield Runs([interpreter[1], file, *parameters], in_turn=True)


def windows_script(command: Command, file: str, parameters: Sequence[str]) -> Effects:
    """A `.ps1`, `.bat` or `.cmd` file. Each is told where it lies."""
    code, path = code_in(command, file), command.shell.absolute(file)
    yield RunsUnread(code.marks)
    on_disk = code.text is None
    if text := command.shell.read(file) if on_disk else code.text:
        folder, is_batch = path.rpartition("/")[0] or ".", not file.lower().endswith(".ps1")
        places = [("psscriptroot", folder), ("pscommandpath", path), ("myinvocation", path)]
        yield Runs(
            text.replace("\0", "").lstrip("\ufeff\ufffd"),  # as it comes if it was saved as UTF-16
            dialect="cmd" if is_batch else "powershell",
            origin=file if on_disk else "",
            parameters=parameters,
            variables=[("SCRIPT_FOLDER", folder + "/")] if is_batch else places,
            in_turn=True,
        )
        if on_disk and len(text) > MAX_SCRIPT_CHARS:
            yield harm.TOO_LONG


def _is_shell_script(text: str) -> bool:
    first_line = text.partition("\n")[0]
    if not text.startswith("#!"):
        return "\0" not in first_line
    return any(word.rpartition("/")[2] in names(SHELLS) for word in first_line.removeprefix("#!").split())
