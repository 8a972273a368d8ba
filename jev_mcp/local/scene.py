"""What the local judge is told about where a call would run."""

from collections.abc import Callable
from typing import NamedTuple

from jev_mcp.verdicts import Rule

MAX_SCRIPT_CHARS = 1 << 20


class Scene(NamedTuple):
    """Without `cwd` and `home`, paths are judged by their shape alone."""

    cwd: str = ""
    home: str = ""
    read_file: Callable[[str], str | None] | None = None  # may stop once it is past MAX_SCRIPT_CHARS
    wrappers: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
    guarded: tuple[str, ...] = ()  # the guard's own files and folders
    platform: str = "linux"  # as `sys.platform` spells it
    seconds: float = 7  # for the judgement; with the rest of a check, that stays under ten

    @property
    def on_windows(self) -> bool:
        return self.platform == "win32" or self.cwd[1:2] == ":" or self.cwd.startswith("\\\\")

    def fold(self, path: str) -> str:
        """The same text for any two spellings of a path that this machine takes for one."""
        return path.lower() if self.on_windows or self.platform == "darwin" else path
