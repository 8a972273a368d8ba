"""Which commits an effect leaves with nothing to hold them."""

import os
import re
from collections.abc import Iterable, Sequence

from jev_mcp.disk.content import read
from jev_mcp.disk.limits import Allowance, Unsure
from jev_mcp.disk.real_paths import is_folder
from jev_mcp.disk.repository import Repository

STASH = r"(\d+)|(?:refs/)?stash@\{(\d+)\}"  # `1` or `stash@{1}`


def commit_of(repository: Repository, revision: str) -> str:
    revision = "@{-1}" if revision == "-" else revision
    if revision.startswith(("-", "^")):
        raise Unsure("no revision")
    return repository.git.lines("rev-parse", "--verify", "--quiet", revision + "^{commit}")[0]


def branches(repository: Repository) -> dict[str, str]:
    lines = repository.git.lines("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads")
    return dict(line.split(" ") for line in lines)


def current_branch(repository: Repository) -> str:
    """Empty if HEAD is detached."""
    name = "".join(repository.git.lines("rev-parse", "--symbolic-full-name", "HEAD"))
    return "" if name == "HEAD" else name.removeprefix("refs/heads/")


def stashes(repository: Repository) -> list[str]:
    return repository.git.lines("rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--")


def stash_number(name: str) -> int:
    match = re.fullmatch(STASH, name)
    return int(match[1] or match[2]) if match else -1


def stashed(repository: Repository, name: str) -> list[str]:
    """The files that a stash brings. A name that cannot be read may be that of any."""
    number = stash_number(name)
    chosen = stashes(repository) if number < 0 else stashes(repository)[number : number + 1]
    return list({path: None for stash in chosen for path, _, blob in _brought(repository, stash) if blob})


def _brought(repository: Repository, stash: str) -> list[tuple[str, str, str]]:
    base, *parts = _parents(repository, stash)
    commits = f"{stash} {base}\n" + "".join(part + "\n" for part in parts)
    return repository.differences("diff-tree", "--stdin", "--root", "--no-commit-id", stdin=commits)


def _parents(repository: Repository, stash: str) -> list[str]:
    """The commit that it was made on, its index, and its untracked files."""
    return repository.git.lines("rev-parse", stash + "^@")


def abandoned(repository: Repository, tips: Iterable[str], gone: Sequence[str], kept: Iterable[str]) -> list[str]:
    """What the tips lead to, and no tag, remote branch, branch that is not `gone` or `kept` commit does."""
    holders = [*(f"--exclude={name}" for name in gone), "--branches", "--tags", "--remotes"]
    revisions = "".join(f"{revision}\n" for revision in [*tips, *("^" + commit for commit in kept)])
    return repository.git.lines("rev-list", "--stdin", "--not", *holders, "--", stdin=revisions)


def unpushed(repository: Repository) -> list[str]:
    commits = repository.git.lines("rev-list", "--exclude=refs/stash", "--all", "--not", "--remotes", "--")
    return commits + stashes(repository)


def is_head_pushed(repository: Repository) -> bool:
    return not repository.git.lines("rev-list", "-1", "--ignore-missing", "HEAD", "--not", "--remotes", "--")


def dropped_with(repository: Repository, dropped: list[str], kept: list[str], allowance: Allowance) -> list[str]:
    """The stashes that hold work which is nowhere else, and the commits that only they were built on."""
    unheld = dict.fromkeys(abandoned(repository, dropped, [], [*kept, "HEAD"]))
    for stash in [stash for stash in dropped if stash in unheld]:
        for part in _parents(repository, stash)[1:]:
            unheld.pop(part, None)
        if _is_applied(repository, stash, allowance):
            del unheld[stash]
    return list(unheld)


def _is_applied(repository: Repository, stash: str, allowance: Allowance) -> bool:
    """Whether each file that the stash brings is in HEAD or in the working tree."""
    brought = _brought(repository, stash)
    pathspecs = repository.pathspecs([path for path, _, _ in brought])
    listing = os.fsdecode(repository.git.ask("ls-tree", "-r", "-z", "HEAD", "--", *pathspecs))
    entries = (entry.partition("\t") for entry in listing.split("\0")[:-1])
    in_head = {(repository.top + name, details.split()[2]) for details, _, name in entries}
    rest = {(path, blob) for path, _, blob in brought if blob} - in_head
    if any(not os.path.lexists(path) or is_folder(path) for path, _ in rest):
        return False
    contents = repository.contents(blob for _, blob in rest)
    return all(repository.gives(contents[blob], path, read(path, allowance)) for path, blob in rest)
