"""Reading a Playwright accessibility snapshot, bare or inside the tool result that carried it."""

import json
import re
from dataclasses import dataclass
from typing import NamedTuple

REF = r"(?:[fs]\d{1,6})?e\d{1,9}"
FIELDS = frozenset({"textbox", "searchbox", "combobox", "spinbutton"})
DIALOGS = frozenset({"dialog", "alertdialog"})
CONTROLS = frozenset(
    {"button", "link", "checkbox", "radio", "switch", "tab", "option", "treeitem"}
    | {"menuitem", "menuitemcheckbox", "menuitemradio"}
)
_SUGGESTIONS = frozenset({("combobox", "listbox"), ("combobox", "option")})  # inside a field, yet not its value
_EDITABLE = frozenset({"generic", "paragraph", "heading", "cell", "gridcell", "listitem", "code", "article"})

# Marks count only between the name and the colon, where no text of the page's can stand.
_MARKS = r"(?:\ \[(?!ref=)[^\]\n]*+\])*+"
_LINE = re.compile(
    rf"""\n(\ *+)-\ (')?(/?[a-zA-Z-]++)
    (?:(?:\ "((?:[^"\\\n]++|\\.)*+)")?({_MARKS}(?:\ \[ref=({REF})\]{_MARKS})?)(?(2)')(?::\ ?(.*+)|\ *+$)|(.+))""",
    re.MULTILINE | re.VERBOSE,
)
_BLOCK_OPENERS = frozenset({"|", "|-", ">", ">-"})
_HEADING = re.compile(r"^### (.*)", re.MULTILINE)
_TREE = re.compile(r"^(?:### Snapshot.*|- Page Snapshot:?|```yaml)\n(?:```yaml\n)?((?:[ -].*\n|\n)*+)", re.MULTILINE)
# Any other section may quote the page over several lines, and so imitate a snapshot.
_SAFE_SECTIONS = frozenset({"Ran Playwright code", "Open tabs", "Page", "Page state"})


@dataclass(slots=True, eq=False)
class Node:
    """One line of the tree. It and all that it holds are `nodes[index:end]`."""

    index: int
    depth: int
    parent: "Node | None"
    role: str
    name: str
    marks: str
    ref: str
    text: str
    typed: bool  # its name and text are part of a field's value
    end: int = 0
    url: str = ""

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
    parent: Node | None = None
    for indent, quoted, role, name, marks, ref, text, unread in _LINE.findall("\n" + tree):
        depth, index = len(indent), len(nodes)
        while parent and parent.depth >= depth:
            parent.end, parent = index, parent.parent
        if text and text[0] == '"':
            text = _unescaped(text[1:-1])
        if role[0] == "/":
            if parent and role == "/url":
                parent.url = text
            elif parent and role == "/placeholder":
                parent.name = parent.name or text
            continue
        if name:
            name = _unescaped(name.replace("''", "'") if quoted else name)
        # A line that cannot be read, or that opens a block of text, may hold anything.
        typed = unread != "" or text in _BLOCK_OPENERS
        if parent and (parent.typed or (parent.role in FIELDS and (parent.role, role) not in _SUGGESTIONS)):
            typed = True
        parent = Node(index, depth, parent, role, name, marks, ref, text, typed)
        nodes.append(parent)
    while parent:
        parent.end, parent = len(nodes), parent.parent
    _mark_editable(nodes)
    return nodes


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
