"""Asks git, in such a way that it runs nothing else and writes nothing."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from jev_mcp.config import caller
from jev_mcp.disk.limits import Allowance, Unsure
from jev_mcp.disk.process import Process
from jev_mcp.disk.real_paths import real, roots_around, upwards

ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",  # or `status` rewrites the index
    "GIT_NO_LAZY_FETCH": "1",  # or a partial clone fetches what it lacks
    "GIT_ALLOW_PROTOCOL": "",  # the same, for a git that is too old to know that
    "LC_ALL": "C",
}
SETTINGS = (
    "core.fsmonitor=",
    f"core.hooksPath={os.devnull}",
    "core.trustctime=true",  # without these two, git overlooks an edit that keeps a file's size and date
    "core.checkStat=default",
)


class Git:
    """Whatever reads a working file runs its filters, so `switch_off` comes before any such question."""

    def __init__(self, root: str, allowance: Allowance) -> None:
        self._root, self._allowance = root, allowance
        self._program, search_path = _installed_git(root)
        self._settings = list(SETTINGS)
        inherited = {name: value for name, value in caller.environment().items() if not name.startswith("GIT_")}
        self._environment = inherited | ENVIRONMENT | {"PATH": search_path}

    def switch_off(self, filters: set[str]) -> None:
        if any("=" in name for name in filters):
            raise Unsure("a filter that `-c` cannot name")
        for name in filters:
            self._settings += (f"filter.{name}.{key}=" for key in ("clean", "smudge", "process", "required"))

    def ask(self, *words: str, folder: str = "", stdin: str = "") -> bytes:
        return self.ask_together([words], folder, stdin)[0]

    def lines(self, *words: str, stdin: str = "") -> list[str]:
        return os.fsdecode(self.ask(*words, stdin=stdin)).split("\n")[:-1]

    def ask_together(self, questions: Sequence[Sequence[str]], folder: str = "", stdin: str = "") -> list[bytes]:
        with self.asking(questions, folder, stdin) as answers:
            return list(answers)

    @contextmanager
    def asking(self, questions: Sequence[Sequence[str]], folder: str, stdin: str = "") -> Iterator[Iterator[bytes]]:
        """All run at once, and each is waited for only when its answer is taken."""
        self._allowance.spend()
        start = [self._program, "--no-pager", "-C", folder or self._root]
        start += (word for setting in self._settings for word in ("-c", setting))
        running: list[Process] = []
        try:
            for words in questions:
                running.append(Process([*start, *words], self._environment, os.fsencode(stdin)))
            yield (process.answer(self._allowance) for process in running)
        finally:
            for process in running:
                process.stop()


def _installed_git(root: str) -> tuple[str, str]:
    """The first git that a project cannot have put on the PATH, and the PATH without a project's folders."""
    projects = set(roots_around(root))
    with suppress(OSError):  # a server that was started in the home folder, or above it, has no project there
        projects |= {real(caller.folder())} - set(upwards(real(os.path.expanduser("~"))))

    def is_trusted(path: str) -> bool:
        return os.path.isabs(path) and projects.isdisjoint(upwards(real(path)))

    folders = list(filter(is_trusted, os.get_exec_path(caller.environment())))
    for folder in folders:
        program = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        if os.path.isfile(program) and os.access(program, os.X_OK) and is_trusted(program):
            return program, os.pathsep.join(folders)
    raise Unsure("git is not installed")
