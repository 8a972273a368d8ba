"""Replace credentials with numbered placeholders, and change nothing else."""

from collections.abc import Iterable, Iterator
from typing import Any

from .repeats import Repeats
from .scanner import PLACEHOLDER, scan, without_colour
from .text import Secret, regex

_PASSES = 8


def fingerprint(value: str) -> str:
    """A name for a secret that is safe to keep in the settings."""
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
        """Masks exactly these spans, which must not overlap."""
        found = sorted(secrets, key=lambda secret: secret.start)
        self._reserve(text)
        self._repeats.remember(text, found)
        return self._substitute(text, found)

    def value(self, data: Any) -> Any:
        """A masked copy of any JSON value."""
        # Read it all first: a secret may stand bare before the place that gives it away.
        labelled: dict[tuple[str, str], list[Secret]] = {}
        for label, text in _strings(data):
            if (label, text) not in labelled:
                self._reserve(text)
                labelled[label, text] = self._find_labelled(label, text)
        return self._rebuilt(data, "", labelled)

    def _find_labelled(self, label: str, text: str) -> list[Secret]:
        found = scan(text, self._known, self._repeats)
        if label and (named := find_labelled(label, text)):
            self._repeats.remember(text, [named])
            if not any(secret.start <= named.start and named.end <= secret.end for secret in found):
                return [named]
        return found

    def _rebuilt(self, data: Any, label: str, labelled: dict[tuple[str, str], list[Secret]]) -> Any:
        if isinstance(data, dict):
            return {
                self._rebuilt(key, "", labelled): self._rebuilt(item, inner, labelled)
                for key, (inner, item) in zip(data, _children(data, label), strict=True)
            }
        if isinstance(data, list | tuple):
            return [self._rebuilt(item, inner, labelled) for inner, item in _children(data, label)]
        if not _is_scalar_text(data):
            return data
        masked = self.text(self._substitute(str(data), labelled[label, str(data)]))
        return data if masked == str(data) else masked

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


def find_labelled(label: str, text: str) -> Secret | None:
    """The secret in a string that is given away by what stands before it, read as if the two were one line."""
    if "\n" in text.strip() or len(text) > 4096:
        return None
    quote = "'" if '"' in text or "\\" in text else '"'
    shift = len(label) + 1
    for kind, start, end, sure in scan(f"{label}{quote}{text.rstrip()}{quote}", (), Repeats()):
        if shift <= start < end <= shift + len(text):
            return Secret(kind, start - shift, end - shift, sure)
    return None


def _is_scalar_text(data: Any) -> bool:
    return isinstance(data, str) or type(data) is int  # a PIN may come as a number


def _children(data: Any, label: str) -> Iterator[tuple[str, Any]]:
    """Each item of a container, with the text that would stand before it on a line."""
    if isinstance(data, dict):
        name = next((data[key] for key in ("name", "Name", "key", "Key") if isinstance(data.get(key), str)), "")
        for key, item in data.items():
            yield f"{name if name and key in ('value', 'Value') else key}: "[-100:], item
        return
    line = ""
    for item in data:
        yield (line if line.rstrip().rpartition(" ")[2].startswith("-") else label), item
        line = f"{line}{item[:100]} "[-300:] if isinstance(item, str) else ""


def _strings(data: Any, label: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(data, dict):
        yield from (("", str(key)) for key in data)
    if isinstance(data, dict | list | tuple):
        for inner, item in _children(data, label):
            yield from _strings(item, inner)
    elif _is_scalar_text(data):
        yield label, str(data)
