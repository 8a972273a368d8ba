"""What Jev is shown of a page: its outline, and a label for each element. Running text is not sent."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from jev_mcp.checks.route.privacy import Screen, clip
from jev_mcp.checks.route.snapshot import CONTROLS, DIALOGS, FIELDS, Node, Page

_STATES = ("checked", "expanded", "pressed", "selected", "required", "invalid")
_NOTICES = DIALOGS | {"alert", "status"}
_NEARBY = 40  # nodes read for one label
_PIECE_BYTES = 200
_MOST_HEADINGS = 12
_MOST_NOTICES = 4


class Element(NamedTuple):
    node: Node
    name: str
    state: str
    context: str = ""  # what tells it from others of the same name

    @property
    def takes_typing(self) -> bool:
        return self.node.role in FIELDS and not (self.node.role == "combobox" and self.node.clickable)

    def title(self, size: int = 100) -> str:
        return f'{self.node.role} "{clip(self.name, size)}"'

    def label(self, size: int) -> str:
        return self.title(size) + self.state + (self.context and f" at {clip(self.context, size)}")


def typed_values(page: Page) -> Iterator[str]:
    for node in page.nodes:
        if node.typed:
            yield from (node.name, node.text)
        elif node.role in FIELDS:
            yield node.text


class View:
    def __init__(self, page: Page, screen: Screen) -> None:
        self._page = page
        self._screen = screen
        safe = screen.texts(text for node in page.nodes for text in (node.name, node.text))
        safe = {text: clip(shown, _PIECE_BYTES) for text, shown in safe.items()}
        self._names = ["" if node.typed else safe[node.name] for node in page.nodes]
        self._texts = ["" if node.typed or node.role in FIELDS else safe[node.text] for node in page.nodes]
        for node in page.nodes:
            if node.text and (node.typed or node.role in FIELDS):
                self._forget_names_that_quote(node)

    def outline(self) -> dict[str, Any]:
        nodes = self._page.nodes
        headings = [node for node in nodes if node.role == "heading"][:_MOST_HEADINGS]
        notices = [node for node in nodes if node.role in _NOTICES][-_MOST_NOTICES:]
        outline = {
            "url": self._address(self._page.url),
            "title": self._safe(self._page.title, 200),
            "headings": [self._safe(text, 100) for node in headings if (text := self._reading(node))],
            "notices": [self._safe(f"{node.role}: {text}", 300) for node in notices if (text := self._reading(node))],
        }
        return {key: value for key, value in outline.items() if value}

    def elements(self) -> list[Element]:
        """What can be clicked or typed in, in the page's order."""
        alike: defaultdict[tuple[str, str], list[Node]] = defaultdict(list)
        for node in self._usable():
            alike[node.role, self._names[node.index] or self._reading(node)].append(node)
        repeated = {name for (_, name), group in alike.items() if len(group) > 1}
        drafts = []
        for (_, name), group in alike.items():
            edges = [-1, *(node.index for node in group), len(self._page.nodes)]
            for node, before, after in zip(group, edges, edges[2:], strict=False):
                context = self._context(node, before, after, repeated) if name in repeated or not name else ""
                drafts.append(Element(node, name, self._state(node), context))
        # Pieces that were harmless apart can spell out a credential together.
        safe = self._screen.texts(text for draft in drafts for text in (draft.name, draft.context))
        drafts.sort(key=lambda draft: draft.node.index)
        return [Element(node, safe[name], state, safe[context]) for node, name, state, context in drafts]

    def _usable(self) -> Iterator[Node]:
        uses = Counter(node.ref for node in self._page.nodes)
        off_until = inside_until = 0
        for node in self._page.nodes:
            if "[disabled]" in node.marks or "[aria-hidden]" in node.marks:
                off_until = max(off_until, node.end)
            if not node.ref or uses[node.ref] > 1 or node.typed or node.index < off_until:
                continue
            # What only inherits a pointer is part of the element around it.
            if node.role in CONTROLS or node.role in FIELDS or (node.clickable and node.index >= inside_until):
                inside_until = max(inside_until, node.end)
                yield node

    def _context(self, node: Node, before: int, after: int, repeated: set[str]) -> str:
        """The start of the largest part of the page that holds no twin of this node, or else what precedes it."""
        own = node
        while own.parent and before < own.parent.index and own.parent.end <= after:
            own = own.parent
        around = [other for other in self._page.within(own, _NEARBY) if not node.index <= other.index < node.end]
        pieces = [piece for piece in self._pieces(around) if piece not in repeated][:3]
        if not pieces:
            preceding = self._page.nodes[max(before + 1, node.index - _NEARBY) : node.index]
            start = max((at for at, other in enumerate(preceding) if other.role == "heading"), default=None)
            found = [piece for piece in self._pieces(preceding[start:]) if piece not in repeated]
            pieces = found[-2:] if start is None else found[:2]
        if pieces or own is node:
            return " ".join(pieces) or _without_query(node.url)
        return own.role

    def _state(self, node: Node) -> str:
        states = [state for state in _STATES if f"[{state}]" in node.marks]
        if node.role in FIELDS:
            states.append("filled" if node.text or node.end > node.index + 1 else "empty")
        return f" ({', '.join(states)})" if states else ""

    def _reading(self, node: Node) -> str:
        return " ".join(self._pieces(self._page.within(node, _NEARBY))[:6])

    def _pieces(self, nodes: list[Node]) -> list[str]:
        pieces = (piece for node in nodes for piece in (self._names[node.index], self._texts[node.index]))
        return list(dict.fromkeys(filter(None, pieces)))

    def _forget_names_that_quote(self, field: Node) -> None:
        """A row or a cell is named after what it holds, however short that is."""
        for ancestor in field.ancestors():
            if ancestor.role not in FIELDS and field.text in self._names[ancestor.index].split():
                self._names[ancestor.index] = ""

    def _address(self, url: str) -> str:
        return self._safe(_without_query(self._screen.masker.text(url)), 200)

    def _safe(self, text: str, size: int) -> str:
        return clip(self._screen.text(text), size)


def _without_query(url: str) -> str:
    """A form puts what was typed in the query."""
    return unquote(url.partition("?")[0])
