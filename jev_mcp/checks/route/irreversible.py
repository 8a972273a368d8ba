"""Whether a click looks irreversible. It reads the page unmasked and uncut, and Jev has no say in it."""

import re
from urllib.parse import unquote

from jev_mcp.checks.route import words
from jev_mcp.checks.route.snapshot import DIALOGS, Node, Page
from jev_mcp.checks.route.words import find, is_only, lead, plain

_SECTIONS = frozenset({"main", "navigation", "form", "region", "banner", "contentinfo", "complementary", "row"})
_PRICE = re.compile(r"[$€£¥₹] ?\d|\d ?[€£₽円元]")
_SCHEME = re.compile(r"\s*([a-zA-Z][a-zA-Z0-9+.-]*+):")
_HOST = re.compile(r"^\s*(?:https?:)?//[^/?#]*")
_NODES_BEFORE, _NODES_AFTER = 16, 4
_LONGEST_TARGET = 10_000  # characters of an element's text and link
_SLUG_WORDS = 4  # a longer part of an address is an article's title


def click_risk(node: Node, page: Page) -> str:
    """Why this click is not for Jev to make, or nothing."""
    ancestors = node.ancestors()
    # A click also reaches a button or link around the element. The outermost one holds the text of them all.
    around = [each for each in ancestors if each.role in ("button", "link")]
    for target in (node, *around[-1:]):
        if len(target.url) + len(_text(page.within(target))) > _LONGEST_TARGET:
            return "its text or its link is too long to judge"
        if word := _named_act(target, page):
            return f"its name says {word!r}"
        if risk := _link_risk(target.url):
            return risk
    if word := next(filter(None, (_own_act(each, page) for each in ancestors if each.clickable)), ""):
        return f"the control around it says {word!r}"
    written = _text(page.within(node))
    name = plain(node.name or written)
    dialog = next((each for each in ancestors if each.role in DIALOGS), None)
    if dialog and (word := _dialog_warning(name, _prose(page.within(dialog)))):
        return f"its dialog says {word!r}"
    if not written.strip() and not _leads_somewhere(node) and node.role not in ("checkbox", "radio"):
        return "it has no name to judge it by"
    if lead(words.ASSENTS, name) is None or (_leads_somewhere(node) and not is_only(words.ASSENTS, name)):
        return ""
    if dialog and dialog.role == "alertdialog":
        return "it agrees to a warning"
    if _PRICE.search(written):
        return "it agrees to a price"
    word = warning_in(_prose([*(each for each in ancestors if each.role in _SECTIONS), *_nearby(node, page)]))
    return word and f"the text around it says {word!r}"


def act_in(text: str, *, is_link: bool = False) -> str:
    """The irreversible act that a name announces, or nothing."""
    name = plain(text)
    if is_link and lead(words.TOPICS, name) is not None:
        return ""
    if word := find(words.ACTS, name.replace(" submit search ", " ")) or _staked(name):
        return word
    rest = None if is_link else lead(words.OPENERS, name)
    return "" if rest is None or lead(words.NOUNS, rest) is not None else name.removesuffix(rest).strip()[:20]


def warning_in(text: str) -> str:
    prose = plain(text)
    return find(words.WARNINGS, prose) or find(words.ACTS, prose) or _staked(prose)


def _named_act(node: Node, page: Page) -> str:
    """By the name that it declares, and by the text that it shows."""
    is_link = _leads_somewhere(node) or node.role == "tab"
    shown = f"{node.text} {_text(page.within(node)[1:])}"
    return act_in(node.name, is_link=is_link) or act_in(shown, is_link=is_link)


def _own_act(node: Node, page: Page) -> str:
    """Without what it holds: a card or a menu may hold a Delete beside this control."""
    texts = [each for each in page.within(node, _NODES_BEFORE) if each.parent is node and each.role == "text"]
    return act_in(_text([node, *texts]), is_link=_leads_somewhere(node))


def _dialog_warning(name: str, prose: str) -> str:
    """Only the way out is safe, and under "Cancel your order?" that need not be Cancel."""
    if not is_only(words.DISSENTS, name):
        return warning_in(prose)
    stake = _staked(plain(prose))
    return stake if f" {stake}".startswith(name) else ""


def _staked(text: str) -> str:
    """A mild verb with a weighty object, as in "cancel my subscription"."""
    parts, verbs, things = text.split(), words.as_set(words.ENDERS), words.as_set(words.STAKES)
    for at, verb in enumerate(parts):
        if verb in verbs and (thing := next((part for part in parts[at + 1 : at + 4] if part in things), "")):
            return f"{verb} {thing}"
    return ""


def _link_risk(url: str) -> str:
    scheme = found[1].lower() if (found := _SCHEME.match(url)) else "http"
    if scheme not in ("http", "https", "file", "javascript"):
        return "its link starts another program"
    word = act_in(url) if scheme == "javascript" else _act_in_address(url)
    return word and f"its link says {word!r}"


def _act_in_address(url: str) -> str:
    address = unquote(_HOST.sub("", url))
    parts = [part for part in map(plain, re.split(r"[/?#&=;]", address)) if len(part.split()) <= _SLUG_WORDS]
    path = plain("".join(part for part in parts if lead(words.TOPICS, part) is None))
    return find(words.ACTS, path) or find("cancel", path) or _staked(path)


def _leads_somewhere(node: Node) -> bool:
    """A link to `#` or to a script is a button."""
    return node.role == "link" and node.url != "#" and not node.url.lower().startswith("javascript:")


def _nearby(node: Node, page: Page) -> list[Node]:
    """From the heading above it to just after it, within its section."""
    section = next((each for each in node.ancestors() if each.role in _SECTIONS), None)
    first, last = (section.index, section.end) if section else (0, len(page.nodes))
    before = page.nodes[max(first, node.index - _NODES_BEFORE) : node.index]
    start = max((at for at, each in enumerate(before) if each.role == "heading"), default=0)
    return before[start:] + page.nodes[node.end : min(last, node.end + _NODES_AFTER)]


def _prose(nodes: list[Node]) -> str:
    """Without the buttons and links: a Delete next door says nothing about this one."""
    controls = {node.index for node in nodes if node.role in ("button", "link", "menuitem")}
    prose = []
    for node in nodes:
        if node.index in controls or (node.parent and node.parent.index in controls):
            controls.add(node.index)
        else:
            prose.append(node)
    return _text(prose)


def _text(nodes: list[Node]) -> str:
    return " ".join(f"{node.name} {node.text}" for node in nodes)
