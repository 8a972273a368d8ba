"""Reading from and writing to the terminal. Text from outside is shown, never obeyed."""

import io
import json
import re
import sys
from typing import Any

from jev_mcp.bounds import MAX_TEXT_CHARS
from jev_mcp.errors import InputError
from jev_mcp.local.controls import plain

# PowerShell writes UTF-16, in which all would look clean. With no mark it still has a NUL beside each letter, as in
# `l\0s\0`: for eight letters in a row, or all through a shorter text. The NULs of `find -print0` stand further apart.
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_UTF16_LETTERS = rb"(?:[ -~]\0){8}|\A(?:[^\0]\0){2,}+\Z|\A(?:\0[^\0]){2,}+\Z"


def say(*lines: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    print(*map(plain, lines), sep="\n")


def say_json(value: Any) -> None:
    print(json.dumps(value, indent=2 if sys.stdout and sys.stdout.isatty() else None))


def complain(*messages: str) -> None:
    from jev_mcp.checks.setup import load_settings
    from jev_mcp.local.secrets import Masker

    for message in messages:
        print(f"jev-mcp: {plain(Masker(load_settings('cli').secrets).text(message))}", file=sys.stderr)


def stdin_is_terminal() -> bool:
    """Whether a person can type there. Windows calls NUL a terminal too, but only a console has a mode."""
    if sys.stdin is None or not sys.stdin.isatty():
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True


def read_stdin(what: str) -> str:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError(f"Pipe {what} in on stdin.")
    # Four bytes to a character at most, so anything longer is over the limit and is refused unread.
    data = sys.stdin.buffer.read(4 * MAX_TEXT_CHARS + 4)
    if data.startswith(_UTF16_MARKS) or (b"\0" in data and re.search(_UTF16_LETTERS, data)):
        raise InputError("The input is UTF-16. Save or convert it as UTF-8.")
    text = data.decode("utf-8-sig", "replace")
    if not text.strip():
        raise InputError(f"The input is blank: expected {what}.")
    return text
