"""Replace credentials with numbered placeholders, and change nothing else."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from jev_mcp.local.credential_names import PASSWORD, role_of

from .reading import inert
from .repeats import Repeats
from .scanner import PLACEHOLDER, merged, scan, without_colour
from .text import Secret, regex
from .values import is_literal

_PASSES = 8


def fingerprint(value: str) -> str:
    """A short, stable name for a dummy secret, for the user's list of values to ignore."""
    import hashlib

    return "sha256:" + hashlib.sha256(value.encode("utf-8", "surrogatepass")).hexdigest()[:16]


class Masker:
    """Masks the texts of one call. Equal secrets share a number, and different ones never do."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self.count = 0
        self._known = tuple(known)
        self._repeats = Repeats()
        self._placeholders: dict[str, str] = {}
        self._taken: set[int] = set()
        self._number = 0

    def text(self, text: str) -> str:
        self._reserve(text)
        # A placeholder changes the surroundings of its neighbours, which can bring another secret to light.
        for _ in range(_PASSES):
            if not (found := scan(text, self._known, self._repeats)):
                break
            text = self._substitute(text, found)
        return text

    def replace(self, text: str, secrets: Iterable[Secret]) -> str:
        """Masks these spans and no others."""
        found = merged(secrets)
        self._reserve(text)
        self._repeats.remember(text, found)
        return self._substitute(text, found)

    def value(self, data: Any) -> Any:
        """Any JSON value with its strings and keys masked. The original is left as it is."""
        found: dict[tuple[str, str], list[Secret]] = {}

        def read(label: str, text: str) -> str:
            if (label, text) not in found:
                self._reserve(text)
                labelled = _find_labelled(label, text)
                self._repeats.remember(text, labelled)
                found[label, text] = merged(scan(text, self._known, self._repeats) + labelled)
            return text

        # All is read first, since a secret may stand bare before the place that gives it away.
        copy = _with_strings(data, read)
        if not any(found.values()):
            return copy
        return _with_strings(data, lambda label, text: self.text(self._substitute(text, found[label, text])))

    def _reserve(self, text: str) -> None:
        if "[masked:" in text:
            self._taken.update(map(int, regex(PLACEHOLDER).findall(text)))

    def _substitute(self, text: str, found: list[Secret]) -> str:
        pieces, at = [], 0
        for kind, start, end, _ in found:
            pieces += [text[at:start], self._placeholder(kind, without_colour(text[start:end]))]
            at = end
        self.count += len(found)
        return "".join(pieces) + text[at:]

    def _placeholder(self, kind: str, value: str) -> str:
        if value not in self._placeholders:
            self._number += 1
            while self._number in self._taken:
                self._number += 1
            self._placeholders[value] = f"[masked:{kind}#{self._number}]"
        return self._placeholders[value]


def _find_labelled(label: str, text: str) -> list[Secret]:
    """The secrets in a string that what stands before it gives away, read as if the two were one line."""
    if not label or len(text) > 4096 or "\n" in text.strip():
        return []
    quote = "" if text.startswith("-") and not label.endswith(": ") else "'" if '"' in text else '"'
    shift = len(label) + len(quote)
    found = [
        Secret(kind, start - shift, end - shift, sure)
        for kind, start, end, sure in scan(f"{label}{quote}{text.rstrip()}{quote}", (), Repeats())
        if shift <= start < end <= shift + len(text)
    ]
    # Here the value's ends are certain, so spaces and quotes in a password need not make it doubtful.
    awkward = 0 < sum(map(text.count, " '\"")) <= 4 and "[masked:" not in text and label.endswith(": ")
    if awkward and role_of(label) == PASSWORD and inert(text) == text and is_literal(text):
        return [Secret("password", 0, len(text), False)]
    return found


def _with_strings(data: Any, change: Callable[[str, str], str]) -> Any:
    """A copy with each string changed, given its label. A loop, since JSON can nest deeper than Python can recurse."""

    def changed(label: str, item: Any) -> Any:
        if not isinstance(item, str) and type(item) is not int:  # a PIN may come as a number
            return item
        text = change(label, str(item))
        return item if text == str(item) else text

    root = [data]
    pending: list[tuple[Any, Any, tuple[str, Any]]] = [(root, 0, ("", data))]
    while pending:
        parent, slot, (label, item) = pending.pop()
        if isinstance(item, dict):
            slots = [changed("", key) for key in item]
            parent[slot], children = dict.fromkeys(slots), _fields(item, label)
        elif isinstance(item, list | tuple):
            slots = list(range(len(item)))
            parent[slot], children = list(item), _items(item, label)
        else:
            parent[slot] = changed(label, item)
            continue
        pending += reversed([(parent[slot], *child) for child in zip(slots, children, strict=True)])
    return root[0]


def _fields(data: dict[Any, Any], label: str) -> Iterator[tuple[str, Any]]:
    """Each field under its key, but a `value` under the `name` beside it, or else under its parent's key."""
    name = next((f"{data[key]}: " for key in ("name", "Name", "key", "Key") if isinstance(data.get(key), str)), label)
    for key, item in data.items():
        yield (name if key in ("value", "Value") else f"{key}: ")[-100:], item


def _items(data: Iterable[Any], label: str) -> Iterator[tuple[str, Any]]:
    """Each item under the list's key, but a flag and its argument under the command line so far."""
    line, after_flag = "", False
    for item in data:
        word = item if isinstance(item, str) else ""
        yield line if after_flag or word.startswith("-") else label, item
        line, after_flag = f"{line}{word[:100]} "[-300:], word.startswith("-")
