"""Reading a Playwright accessibility snapshot, bare or inside the tool result that carried it."""

import json
import re
from typing import NamedTuple

REF = r"(?:[fs]\d{1,6})?e\d{1,9}"
FIELDS = frozenset({"textbox", "searchbox", "combobox", "spinbutton"})
DIALOGS = frozenset({"dialog", "alertdialog"})
CONTROLS = frozenset(
    {"button", "link", "checkbox", "radio", "switch", "tab", "option", "treeitem"}
    | {"menuitem", "menuitemcheckbox", "menuitemradio"}
)
_EDITABLE = frozenset({"generic", "paragraph", "heading", "cell", "gridcell", "listitem", "code", "article"})

# Marks count only between the name and the colon, where no text of the page's can stand.
_LINE = re.compile(
    r"""^(\ *+)-\ (')?(/?[a-zA-Z-]++)
    (?:(?:\ "((?:[^"\\\n]++|\\.)*+)")?((?:\ \[[^\]\n]*+\])*+)(?(2)')(?::(?:\ (.*+))?|\ *+)$|(.+))""",
    re.MULTILINE | re.VERBOSE,
)
_REF_MARK = re.compile(rf"\[ref=({REF})\]")
_HEADING = re.compile(r"^### (.*)", re.MULTILINE)
_TREE = re.compile(r"^(?:### Snapshot.*|- Page Snapshot:?|```yaml)\n(?:```yaml\n)?((?:[ -].*\n|\n)*+)", re.MULTILINE)
# Any other section may quote the page over several lines, and so imitate a snapshot.
_SAFE_SECTIONS = frozenset({"Ran Playwright code", "Open tabs", "Page", "Page state"})


class Node:
    """One line of the tree. It and all that it holds are `nodes[index:end]`."""

    __slots__ = ("end", "index", "marks", "name", "parent", "ref", "role", "text", "typed", "url")

    def __init__(self, index: int, parent: "Node | None", role: str, name: str, marks: str, text: str) -> None:
        self.index, self.end, self.parent = index, index + 1, parent
        self.role, self.name, self.marks, self.text = role, name, marks, text
        self.ref = found[1] if marks and (found := _REF_MARK.search(marks)) else ""
        self.url = ""
        self.typed = False  # its name and text are part of a field's value

    @property
    def clickable(self) -> bool:
        return self.role in CONTROLS or "[cursor=pointer]" in self.marks

    def ancestors(self) -> "list[Node]":
        """Nearest first."""
        found, node = [], self.parent
        while node:
            found.append(node)
            node = node.parent
        return found


class Page(NamedTuple):
    nodes: list[Node]
    url: str = ""
    title: str = ""
    modal: bool = False  # one of the browser's own dialogs is open, which no click can answer

    def within(self, node: Node, most: int | None = None) -> list[Node]:
        return self.nodes[node.index : node.end if most is None else min(node.end, node.index + most)]


def parse_snapshot(snapshot: str) -> Page:
    text = snapshot.replace("\r\n", "\n") + "\n"
    found = _TREE.search(text)
    head = text[: found.start()] if found else text
    sections = set(_HEADING.findall(head))
    if "\n### Modal state\n" in "\n" + text:
        return Page([], modal=True)
    if not sections <= _SAFE_SECTIONS:
        return Page([])
    tree = found[1] if found else "" if sections else text
    return Page(_nodes(tree), _fact(head, "URL"), _fact(head, "Title"))


def _fact(head: str, name: str) -> str:
    return head.partition(f"- Page {name}: ")[2].partition("\n")[0] if f"\n- Page {name}: " in "\n" + head else ""


def _nodes(tree: str) -> list[Node]:
    nodes: list[Node] = []
    open_nodes: list[tuple[int, Node]] = []
    for indent, quoted, role, name, marks, text, unread in _LINE.findall(tree):
        depth = len(indent)
        while open_nodes and open_nodes[-1][0] >= depth:
            open_nodes.pop()[1].end = len(nodes)
        parent = open_nodes[-1][1] if open_nodes else None
        if text[:1] == '"':
            text = _unescaped(text[1:-1])
        if role[0] == "/":
            if parent and role == "/url":
                parent.url = text
            elif parent and role == "/placeholder":
                parent.name = parent.name or text
            continue
        node = Node(len(nodes), parent, role, _unescaped(name.replace("''", "'") if quoted else name), marks, text)
        # A line that cannot be read, or that opens a block of text, may hold anything.
        node.typed = (
            bool(unread) or text in ("|", "|-", ">", ">-") or (parent is not None and _holds_value(parent, role))
        )
        nodes.append(node)
        open_nodes.append((depth, node))
    for _, node in open_nodes:
        node.end = len(nodes)
    _mark_editable(nodes)
    return nodes


def _holds_value(parent: Node, child_role: str) -> bool:
    if parent.role == "combobox" and child_role in ("listbox", "option"):
        return parent.typed
    return parent.typed or parent.role in FIELDS


def _mark_editable(nodes: list[Node]) -> None:
    """An editable region need not have a role. Its one sign is the focus, on something that holds no control."""
    focused = next((node for node in reversed(nodes) if "[active]" in node.marks), None)
    if focused and focused.role in _EDITABLE and not focused.ref.endswith("e1"):  # the first element is the body
        region = nodes[focused.index : focused.end]
        # A link that is being edited has no pointer.
        if not any(
            node.role in FIELDS or (node.clickable and node.role != "link") or "[cursor=" in node.marks
            for node in region
        ):
            for node in region:
                node.typed = True


def _unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    try:
        return str(json.loads('"' + re.sub(r"(\\\\)|\\x", lambda found: found[1] or r"\u00", text) + '"', strict=False))
    except ValueError:
        return text
