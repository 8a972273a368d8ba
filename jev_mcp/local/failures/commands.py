"""What a command line says about how to read its output and its exit status.

A rough split is enough here, and it keeps the shell parser out of the process.
"""

import re
from typing import NamedTuple


def _names(text: str) -> frozenset[str]:
    return frozenset(name.strip() for name in text.replace("\n", ",").split(",")) - {""}


# These answer "no" by exiting 1.
_QUESTIONS = _names("""
    grep, egrep, fgrep, zgrep, rg, ag, ack, diff, cmp, test, [, [[, pgrep, lsof, which, type, command, findstr
    git grep, git diff, git check-ignore, git merge-base, git config
""")
# These show text that something else wrote, so an error in it is not theirs.
_VIEWERS = _QUESTIONS | _names("""
    cat, bat, head, tail, less, more, nl, tac, sed, awk, cut, sort, uniq, wc, tr, tee, column, jq, yq, strings, zcat
    ls, tree, find, fd, stat, file, du, ps, pwd, cd, echo, printf, true, sleep, date, man, history, journalctl, dmesg
    xxd, basename, dirname, read, export, set, for, done, fi, get-content, select-string
    git log, git show, git status, git blame, git branch, git reflog, git ls-files, git ls-tree, git cat-file
    git rev-parse, docker logs, docker inspect, docker compose logs, kubectl logs, kubectl describe, kubectl get
    gh run view, gh pr view, gh pr diff, gh issue view, gh pr list, gh issue list, gh run list
""")
# These do not put their name before their own errors.
_NAMELESS = _names("git, gh, docker, kubectl")
# These exit 0 although the request failed.
_FORGIVING = _names("curl, http, https, xh, psql, sqlite3, redis-cli")
_PREFIXES = _names("sudo, time, env, xargs, rtk, do, then, else, if, while, !, {, }")
_NOT_STRUCTURE = r"""(?s)<<-? ?['"]?(\w++).*?(?:\n\1\b|\Z)|'[^']*'|"(?:[^"\\]|\\.)*+"|\\.|\d?>&\d|&>"""


class Command(NamedTuple):
    programs: frozenset[str]
    only_shows: bool  # every part merely displays text
    complains_namelessly: bool
    asks: bool  # status 1 may just mean "no"
    hides_status: bool  # status 0 does not prove success


def read_command(command: str) -> Command:
    bare = re.sub(_NOT_STRUCTURE, " ", command[:8000]).strip()
    parts = [words for part in re.split(r"[;&|\n()`]", bare) if (words := _words(part))]
    programs = frozenset(words[0] for words in parts)
    several = any(operator in bare.replace("&&", "") for operator in ";|&\n")
    return Command(
        programs,
        only_shows=bool(parts) and all(_is_among(words, _VIEWERS) and "-exec" not in words for words in parts),
        complains_namelessly=bool(programs & _NAMELESS) and "logs" not in bare and "--log" not in bare,
        asks=any(_is_among(words, _QUESTIONS) for words in parts[-2 if "&&" in bare else -1 :]),
        hides_status=several or not parts or bool(programs & _FORGIVING),
    )


def _words(part: str) -> list[str]:
    words = re.sub(r" -C \S+| --no-pager|(?:^|\s)#.*", " ", part).split()
    while words and (words[0] in _PREFIXES or "=" in words[0] or words[0].startswith(("-", "$"))):
        del words[0]
    return [words[0].rpartition("/")[2].lower(), *words[1:]] if words else []


def _is_among(words: list[str], names: frozenset[str]) -> bool:
    return any(" ".join(words[:length]) in names for length in (1, 2, 3))
