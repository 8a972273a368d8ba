"""A command as one line for a host's shell, and back."""

import re
import shlex
import sys

# Double quotes are the only ones that cmd knows, but inside them bash and PowerShell still read these characters.
_LIVE = '$`"\u201c\u201d\u201e'
_NEEDS_QUOTES = rf"([{_LIVE}]+)|[^\w:/.~={_LIVE}-]+"


def line_of(words: list[str]) -> str:
    return " ".join(map(_for_any_shell, words)) if sys.platform.startswith("win") else shlex.join(words)


def words_of(line: str) -> list[str]:
    if line.startswith("& "):  # PowerShell's own way to run a quoted path
        line = line.removeprefix("& ").replace("''", "'\"'\"'")
    try:
        return shlex.split(line)
    except ValueError:
        return []


def _for_any_shell(word: str) -> str:
    """On Windows a host may pick bash, cmd or PowerShell. All take `C:/Program" "Files/python.exe`.

    PowerShell would read a path that starts with a quote as mere text.
    """
    return re.sub(_NEEDS_QUOTES, lambda run: f"'{run[0]}'" if run[1] else f'"{run[0]}"', word.replace("\\", "/"))
