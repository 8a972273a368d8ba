"""What a page's layout calls its values: a column's header, the first cell of a row, a term, a field's label."""

from collections.abc import Iterator

from jev_mcp.checks.route.snapshot import FIELDS, Node, Page
from jev_mcp.local.credential_names import role_of

_CELLS = frozenset({"cell", "gridcell", "columnheader", "rowheader"})
_TABLES = frozenset({"table", "grid", "treegrid"})
_LONGEST_CAPTION = 60
_NEARBY = 10  # nodes read for one value


def captioned_values(page: Page) -> list[dict[str, str]]:
    """Each value under a caption that names a credential, as an object in which the masker can see that."""
    pairs = [*_in_tables(page), *_beside_labels(page)]
    return [{caption: value} for caption, value in dict.fromkeys(pairs) if value]


def _in_tables(page: Page) -> Iterator[tuple[str, str]]:
    rows: dict[Node, list[Node]] = {}
    for node in page.nodes:
        if node.role in _CELLS and node.parent:
            rows.setdefault(node.parent, []).append(node)
    columns: dict[Node | None, list[str]] = {}  # by table
    for row, cells in rows.items():
        table = next((node for node in row.ancestors() if node.role in _TABLES), None)
        is_header = all(cell.role == "columnheader" for cell in cells)
        if not is_header:
            for caption, cell in zip(columns.get(table, ()), cells, strict=False):
                yield from _pairs(caption, cell, page)
            if len(cells) == 2 and (table in columns or cells[0].role == "rowheader"):
                yield from _pairs(_caption(cells[0], page), cells[1], page)
        if is_header or (table not in columns and cells[0].role != "rowheader"):
            columns[table] = [_caption(cell, page) for cell in cells]


def _beside_labels(page: Page) -> Iterator[tuple[str, str]]:
    for node in page.nodes:
        if node.role in FIELDS and node.text and _names_credential(node.name):
            yield node.name, node.text
        elif node.role == "term" and node.end < len(page.nodes) and page.nodes[node.end].role == "definition":
            yield from _pairs(_caption(node, page), page.nodes[node.end], page)


def _pairs(caption: str, node: Node, page: Page) -> Iterator[tuple[str, str]]:
    """A cell's own name repeats those of its buttons, such as Copy, which are no part of its value."""
    if caption:
        inside = page.within(node, _NEARBY)
        controls = [other for other in inside[1:] if other.clickable]
        for other in inside[bool(controls) :]:
            if other not in controls:
                yield caption, other.text or other.name
        if controls:
            yield caption, node.text


def _caption(node: Node, page: Page) -> str:
    """Its text, if that names a credential."""
    text = next((text for other in page.within(node, _NEARBY) for text in (other.name, other.text) if text), "")
    return text.rstrip(": ") if _names_credential(text) else ""


def _names_credential(text: str) -> bool:
    return len(text) <= _LONGEST_CAPTION and role_of(text) is not None
