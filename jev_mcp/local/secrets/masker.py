"""Replace credentials with numbered placeholders, and change nothing else."""

from collections.abc import Callable, Iterable
from typing import Any

from .document import Document
from .repeats import Repeats
from .scanner import PLACEHOLDER, merged, without_colour
from .text import Secret, regex
from .traces import Trace, recognised

_PASSES = 8

Choice = Callable[[Document, list[Secret]], list[Secret]]  # given a document's credentials, those to mask


def fingerprint(value: str) -> str:
    """A short, stable name for a dummy secret, for the user's list of values to ignore."""
    import hashlib

    return "sha256:" + hashlib.sha256(value.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def renumbered(masked: str) -> str:
    """With its placeholders numbered from 1, as if nothing had been masked before it."""
    numbers: dict[str, int] = {}
    return regex(PLACEHOLDER).sub(
        lambda found: f"{found[0].partition('#')[0]}#{numbers.setdefault(found[1], len(numbers) + 1)}]", masked
    )


class Masker:
    """Masks one call. What it has found anywhere it masks everywhere, and only equal secrets share a number.

    `known` values are masked wherever they stand, and so are the credentials that an earlier masker left `traces` of.
    With `even_words`, that holds for a password that is short or an ordinary word too.
    """

    def __init__(self, known: Iterable[str] = (), traces: Iterable[Trace] = (), *, even_words: bool = False) -> None:
        self.count = 0
        self.recalled: set[str] = set()  # the credentials that were known by a trace
        self._known = tuple(known)
        self._traces = list(traces)
        self._repeats = Repeats(even_words=even_words)
        self._placeholders: dict[str, tuple[str, int]] = {}  # each value's kind and number
        self._taken = {trace.number for trace in self._traces}
        self._number = 0

    def text(self, text: str) -> str:
        return str(self.value(text))

    def value(self, data: Any) -> Any:
        """Any JSON value with its strings, numbers and keys masked. The original is left as it is."""
        return self.together(data)[0]

    def together(self, *parts: Any) -> list[Any]:
        """Each part masked, whichever of them gives a secret away. A part is a JSON value or a Document."""
        documents = [part if isinstance(part, Document) else Document(part) for part in parts]
        return [document.data for document in self.masked(documents, list(map(self.read, documents)))]

    def read(self, document: Document) -> list[Secret]:
        """Its credentials, which are masked from now on wherever they stand."""
        self._reserve(document.text)
        for value, trace in recognised(without_colour(document.text), self._traces) if self._traces else ():
            self.recalled.add(value)
            self._repeats.add(value, Secret(trace.kind, 0, 0, trace.sure))
            self._placeholders.setdefault(value, (trace.kind, trace.number))
        return document.find(self._known, self._repeats)

    def masked(
        self, documents: list[Document], finds: list[list[Secret]], chosen: Choice = lambda _, found: found
    ) -> list[Document]:
        """Documents that have been read, given what was found in each."""
        # A secret may stand bare before the place that gives it away, and a placeholder changes the surroundings of its
        # neighbours, which can bring another to light.
        for _ in range(_PASSES):
            if not any(finds):
                break
            documents = [self._substitute(*pair) for pair in zip(documents, finds, strict=True)]
            finds = [chosen(each, each.find(self._known, self._repeats)) for each in documents]
        return documents

    def replace(self, text: str, secrets: Iterable[Secret]) -> str:
        """Masks these spans and no others."""
        self._reserve(text)
        return self._substitute(Document(text), merged(secrets)).text

    @property
    def seen(self) -> set[str]:
        """The credentials read so far that are masked wherever they stand."""
        return set(self._repeats.secrets)

    def traces(self) -> list[Trace]:
        """Of every credential so far, oldest first. They hold none in clear."""
        traced = {trace.number for trace in self._traces}
        numbered = ((value, secret, self._place(value, secret.kind)) for value, secret in self._repeats.secrets.items())
        return self._traces + [
            Trace.of(value, kind, secret.sure, number)
            for value, secret, (kind, number) in numbered
            if number not in traced
        ]

    def _reserve(self, text: str) -> None:
        if "[masked:" in text:
            self._taken.update(map(int, regex(PLACEHOLDER).findall(text)))

    def _substitute(self, document: Document, found: list[Secret]) -> Document:
        def placeholder(secret: Secret) -> str:
            kind, number = self._place(without_colour(document.text[secret.start : secret.end]), secret.kind)
            return f"[masked:{kind}#{number}]"

        self.count += len(found)
        return document.replaced(found, placeholder) if found else document

    def _place(self, value: str, kind: str) -> tuple[str, int]:
        if value not in self._placeholders:
            self._number += 1
            while self._number in self._taken:
                self._number += 1
            self._placeholders[value] = kind, self._number
        return self._placeholders[value]
