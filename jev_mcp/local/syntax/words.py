"""Words: those that the text does not give, globs, sets of them, and how a message quotes them."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

UNKNOWN = "\ue000"  # opens the name of a value that the text does not give, such as an outside variable
MANY = UNKNOWN + "{input}"  # whatever names `xargs` is fed
COMMA = "\ue002"  # between the items of a list that PowerShell passes as one argument
LONGEST_GLOB = 1000  # a longer one is not tried, and fits nothing
_WILDCARDS = r"\[.*\]|[*?\[]"  # with all that lies between brackets


@cache
def names(spaced: str) -> frozenset[str]:
    """A set that is spelt as one spaced string, which is short to write and costs nothing until it is used."""
    return frozenset(spaced.split())


def words_in(name: str) -> list[str]:
    """The words of `deploy:prod`, `PROD_URL` or `getToken`, in lower case and without digits."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def readable(text: str) -> str:
    return text.replace(UNKNOWN, "$").replace(COMMA, ",")


def spelt(word: str) -> str:
    """The word as a shell, or a rule in the settings, would spell it."""
    word = readable(word)
    plain = word and not any(char in word for char in " \t\n\r'\"\\")
    return word if plain else "'" + word.replace("'", "'\"'\"'") + "'"


def is_glob(word: str) -> bool:
    return "*" in word or "?" in word or "[" in word


def matches(name: str, glob: str) -> bool:
    """Whether the name fits the glob. Compiling a glob is slow, so its plain pieces are tried first."""
    if not is_glob(glob):
        return name == glob
    head, star, tail = glob.partition("*")
    if star and not is_glob(head + tail):
        return len(name) >= len(head) + len(tail) and name.startswith(head) and name.endswith(tail)
    if len(glob) > LONGEST_GLOB or not all(piece in name for piece in re.split(_WILDCARDS, glob)):
        return False
    from fnmatch import fnmatchcase

    return fnmatchcase(name, glob)


def leading(words: Iterable[str], chars: int = 160) -> list[str]:
    """The first words that fit. None is split, so a credential in one can still be recognised and masked."""
    kept = []
    for word in words:
        chars -= len(word) + 1
        if chars < 0:
            break
        kept.append(word)
    return kept


def some_of(names: Sequence[str], total: int) -> str:
    """As in: `a.py`, `b.py` and 3 more. The names are quoted already."""
    return " ".join([", ".join(names), *and_more(total - len(names))])


def counted(number: int, noun: str) -> str:
    """As in: 1 file, or 2,048 files."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def and_more(left_out: int) -> list[str]:
    """The last item of a list that was cut short, if it was."""
    return [f"and {left_out:,} more"] * (left_out > 0)


def quote(*words: str) -> str:
    kept = leading(words)
    return "`" + " ".join(kept if len(kept) == len(words) else [*kept, "..."]) + "`"
