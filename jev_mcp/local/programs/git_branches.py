"""Which branch is checked out and where git's settings push it, by git's own files and the call's earlier steps."""

import re
from collections.abc import Iterator

from jev_mcp.local.notation import Command, Options
from jev_mcp.local.paths.spelling import has_drive
from jev_mcp.local.programs.git_discards import is_elsewhere, looks_like_path
from jev_mcp.local.programs.manifests import nearest
from jev_mcp.local.streams import NO_MARKS, Stream, marked
from jev_mcp.local.syntax.words import UNKNOWN

ON_BRANCH = "ref: refs/heads/"
PREVIOUS = "@{-1}"  # no file of git's: where the call's steps note the branch that they left
USERS_SETTINGS = ("~/.config/git/config", "~/.gitconfig")
CREATING = "-b -B -c -C --create --force-create --orphan"
SECTION = r'\s*\[\s*([\w.-]+)(?:\s+"([^"]*)")?\s*\]'  # [remote "origin"]
SETTING = r'\s*([\w-]+)\s*=\s*"?([^\s"#;]*)'  # push = HEAD:main


class Checkout:
    """The repository that a git command works in. What cannot be told is UNKNOWN."""

    def __init__(self, command: Command) -> None:
        self._command, self._shell = command, command.shell
        start = command.cwd or "."
        path, text = nearest(command, start, [".git/HEAD", ".git"])
        self._folder = path.removesuffix("/HEAD") or f"{start}/.git"
        if text.startswith("gitdir:"):  # a linked working tree, or a submodule
            self._folder = _from(path.rpartition("/")[0], text.removeprefix("gitdir:").strip())
        self._shared = _from(self._folder, self._text(f"{self._folder}/commondir") or ".")

    @property
    def branch(self) -> str:
        head = "" if is_elsewhere(self._command) else self._text(f"{self._folder}/HEAD")
        name = head.removeprefix(ON_BRANCH)
        return name if name not in (head, ".invalid") else UNKNOWN  # the last: references are kept in a table

    def spelt_out(self, word: str) -> str:
        """With the name in place of `$(git branch --show-current)`, or of a variable that holds it."""
        branch = marked(self._command.carried.get(word, NO_MARKS), "branch")
        return word.replace(UNKNOWN + "(...)", branch) if branch and word.count(UNKNOWN) == 1 else word

    def switch_to(self, branch: str) -> None:
        self._shell.write(f"{self._folder}/{PREVIOUS}", Stream(self.branch))
        self._shell.write(f"{self._folder}/HEAD", Stream(ON_BRANCH + branch))

    def follow(self, subcommand: str, options: Options) -> None:
        """Note the branch that this step leaves checked out."""
        if subcommand == "worktree":
            action, folder, start, *_ = *(options := Options(self._command.args, "-b -B")).operands, "", "", ""
            if action == "add":
                head = Stream(ON_BRANCH + (options.last("-b -B") or start or folder.rstrip("/").rpartition("/")[2]))
                self._shell.write(_from(self._command.cwd or ".", f"{folder}/.git/HEAD"), head)
        elif not is_elsewhere(self._command) and (branch := self._switched_to(subcommand, options)):
            self.switch_to(branch)

    def settings(self) -> dict[str, list[str]]:
        """The values of each, as in `{"remote.origin.push": [...]}`. The last one counts."""
        texts = map(self._text, (*USERS_SETTINGS, f"{self._shared}/config"))
        given = (each.partition("=")[::2] for each in self._command.outer.values("-c"))
        settings: dict[str, list[str]] = {}
        for key, value in (*(pair for text in texts for pair in _settings_in(text)), *given):
            settings.setdefault(key.lower(), []).append(value)
        return settings

    def _switched_to(self, subcommand: str, options: Options) -> str:
        first, *more = map(self.spelt_out, options.operands or [""])
        if subcommand in ("checkout", "switch"):
            if options.has(CREATING) or options.has("-t --track"):
                return options.last(CREATING) or first.partition("/")[2]
            if not first or more or options.after_dashes or (subcommand == "checkout" and looks_like_path(first)):
                return ""
            if first == "-":
                return self._shell.written(f"{self._folder}/{PREVIOUS}").text or UNKNOWN
            return first if subcommand == "switch" or self._has_branch(first) else UNKNOWN
        if subcommand == "branch" and options.has("-m -M --move"):
            return first if not more else more[0] if first == self.branch else ""
        return more[0] if more and (subcommand == "rebase" or (subcommand, first) == ("stash", "branch")) else ""

    def _has_branch(self, name: str) -> bool:
        """Otherwise the word may be a folder that is put back."""
        references, packed = (f"refs/heads/{name}", f"refs/remotes/origin/{name}"), f"{self._shared}/packed-refs"
        return any(self._text(f"{self._shared}/{each}") or each in self._text(packed).split() for each in references)

    def _text(self, path: str) -> str:
        text = self._shell.written(path).text or self._shell.read(path) or ""
        self._shell.budget.spend(len(text) // 64)
        return text.strip()


def _from(folder: str, path: str) -> str:
    return path if path.startswith("/") or has_drive(path) else f"{folder}/{path}"


def _settings_in(text: str) -> Iterator[tuple[str, str]]:
    section = ""
    for line in text.splitlines():
        if heading := re.match(SECTION, line):
            section, line = ".".join(filter(None, heading.groups())), line[heading.end() :]
        if setting := re.match(SETTING, line):
            yield f"{section}.{setting[1]}", setting[2]
