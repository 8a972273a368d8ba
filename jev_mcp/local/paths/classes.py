"""Looks a canonical path up in the table, in time that grows with neither the table nor the number of questions."""

from functools import cache, lru_cache

from jev_mcp.local.paths.spelling import has_drive
from jev_mcp.local.paths.table import PLACES, PathClass
from jev_mcp.local.syntax.words import matches

_Entry = tuple[PathClass, list[str]]
_LONGEST_PLACE = 6  # names
_STRIDE = 16  # deep paths share what is known of their start, in steps of this many names


class _Index:
    """Each place, split into names and filed under the last: a plain name, an extension, or some other glob."""

    def __init__(self) -> None:
        self.by_name: dict[str, list[_Entry]] = {}
        self.globs: list[_Entry] = []
        for path_class, places in PLACES.items():
            for place in places.split():
                *_, last = parts = place.split("/")
                is_extension = last.startswith("*.") and last[2:].isalnum()
                filed = self.by_name.setdefault(last, []) if is_extension or "*" not in last else self.globs
                filed.append((path_class, parts))
        ends = [parts[-1].partition("*") for _, parts in self.globs if parts[-1] != "*"]
        self.heads = tuple(head for head, _, _ in ends if head)
        self.tails = tuple(rest for head, _, rest in ends if not head and "*" not in rest)
        self.middles = [rest.partition("*")[0] for head, _, rest in ends if not head and "*" in rest]  # of `*.local.*`

    def ending_in(self, parts: list[str]) -> frozenset[PathClass]:
        name = parts[-1]
        entries = self.by_name.get(name, []) + self.by_name.get("*." + name.rpartition(".")[2], [])
        may_fit = name.startswith(self.heads) or name.endswith(self.tails) or any(part in name for part in self.middles)
        if may_fit or "cache" in parts:  # one place ends in a bare `*`
            entries += (entry for entry in self.globs if matches(name, entry[1][-1]))
        return frozenset(
            path_class
            for path_class, place in entries
            if len(place) <= len(parts) and all(map(matches, parts[-len(place) :], place))
        )


_index = cache(_Index)


def is_a(path: str, path_class: PathClass) -> bool:
    """Whether the path is itself one of the class's places."""
    return path_class in _classes(path)[0]


def within(path: str, path_class: PathClass) -> bool:
    """Whether the path is one of the class's places, or lies below one."""
    return path_class in _classes(path)[1]


@lru_cache(maxsize=1024)
def _classes(path: str) -> tuple[frozenset[PathClass], frozenset[PathClass]]:
    plain = (path[2:] if has_drive(path) else path).lower()
    own = _index().ending_in(plain.rsplit("/", _LONGEST_PLACE))
    return own, own | _around(plain.rpartition("/")[0])


@lru_cache(maxsize=256)
def _around(folder: str) -> frozenset[PathClass]:
    parts, index = folder.split("/"), _index()
    shared = (len(parts) - 1) // _STRIDE * _STRIDE if len(parts) < _STRIDE**2 * 4 else 0
    own = (index.ending_in(parts[max(0, end - _LONGEST_PLACE) : end]) for end in range(shared + 1, len(parts) + 1))
    return frozenset().union(*own, _around("/".join(parts[:shared])) if shared else ())
