"""The keys, strings and numbers of a JSON value, in the order in which its text spells them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from jev_mcp.local.credential_names import role_of

from .text import regex
from .values import is_random

_LONGEST_NAME = 100
_SHORTEST_VALUE = 6
# The two halves of a pair such as {"ParameterKey": "DBPassword", "ParameterValue": "..."}.
_NAME_FIELD = r"(?i).*(?:name|key|field|setting|var|variable|param|parameter|header|label|property|option)|k|id|path"
_VALUE_FIELD = r"(?i).*values?|val|v|content|default"


class Leaf(NamedTuple):
    text: str
    punctuation: str  # what JSON writes between the leaf before and this one
    holder: Any  # the object or list that it stands in
    slot: Any  # its key or index there
    is_key: bool = False
    name: str = ""  # what names it, other than its own key
    command_line: str = ""  # the words before it, if it is a flag or a flag's argument in a list

    @property
    def is_number(self) -> bool:
        return not self.is_key and not isinstance(self.holder[self.slot], str)


def take_apart(data: Any) -> tuple[list[Any], list[Leaf], str]:
    """A list that holds a copy of the value, the copy's leaves, and the punctuation after the last of them.

    A loop, since JSON can nest deeper than Python can recurse.
    """
    root = [data]
    leaves: list[Leaf] = []
    marks: list[str] = []
    pending: list[tuple[Any, Iterator[tuple[Any, str, str]], str]] = [(root, iter([(0, "", "")]), "")]
    while pending:
        holder, children, closing = pending[-1]
        for slot, name, command_line in children:
            if not marks or marks[-1] not in ("{", "["):
                marks.append(", " * (holder is not root))
            if isinstance(holder, dict):
                leaves.append(Leaf(str(slot), "".join(marks), holder, slot, is_key=True))
                marks = [": "]
            item = holder[slot]
            if isinstance(item, dict | list | tuple):
                name = name or (str(slot) if isinstance(holder, dict) else "")
                is_object = isinstance(item, dict)
                holder[slot] = copy = dict(item) if isinstance(item, dict) else list(item)
                marks.append("{" if is_object else "[")
                inner = _fields(copy, name) if isinstance(copy, dict) else _items(copy, name)
                pending.append((copy, inner, "}" if is_object else "]"))
                break
            if isinstance(item, str) or type(item) in (int, float):
                leaves.append(Leaf(str(item), "".join(marks), holder, slot, False, name, command_line))
                marks = []
            else:
                marks.append(str(item).lower() if isinstance(item, bool) else "null")
        else:
            pending.pop()
            marks.append(closing)
    return root, leaves, "".join(marks)


def with_leaves(data: Any, changes: dict[int, str]) -> Any:
    """A copy with other text in these leaves, given by their positions."""
    root, leaves, _ = take_apart(data)
    renamed: dict[int, tuple[dict[Any, Any], dict[Any, str]]] = {}
    for position, text in changes.items():
        leaf = leaves[position]
        if leaf.is_key:
            renamed.setdefault(id(leaf.holder), (leaf.holder, {}))[1][leaf.slot] = text
        else:
            leaf.holder[leaf.slot] = text
    for holder, names in renamed.values():
        fields = [(names.get(key, key), item) for key, item in holder.items()]
        holder.clear()
        holder.update(fields)
    return root[0]


def is_value_field(key: object) -> bool:
    return isinstance(key, str) and len(key) <= _LONGEST_NAME and bool(regex(_VALUE_FIELD).fullmatch(key))


def names_credential(item: object) -> bool:
    return isinstance(item, str) and len(item) <= _LONGEST_NAME and role_of(item) is not None


def _fields(data: dict[Any, Any], own_name: str) -> Iterator[tuple[Any, str, str]]:
    """A `value` goes by the `name` beside it, or else by the name of the object."""
    name = None
    for key in data:
        if name is None and is_value_field(key):
            given = [item for field, item in data.items() if _gives_name(field, item)]
            name = next(filter(names_credential, [*given, own_name]), given[0] if given else "")
        yield key, name if name and is_value_field(key) else "", ""


def _gives_name(key: object, item: object) -> bool:
    short = isinstance(item, str) and len(item) <= _LONGEST_NAME >= len(str(key))
    return short and bool(regex(_NAME_FIELD).fullmatch(str(key)))


def _items(items: Sequence[Any], own_name: str) -> Iterator[tuple[Any, str, str]]:
    """An item goes by the name just before it, or else by the name of the list."""
    own_name = own_name if names_credential(own_name) else ""
    line, before = "", ""
    for position, item in enumerate(items):
        word = str(item) if isinstance(item, str) or type(item) is int else ""
        if word.startswith("-") or before.startswith("-"):
            yield position, own_name, line or " "
        else:
            yield position, before if _is_given_to(before, word, is_pair=len(items) == 2) else own_name, ""
        line, before = f"{line}{word[:_LONGEST_NAME]} "[-300:], word


def _is_given_to(name: str, value: str, *, is_pair: bool) -> bool:
    """["X-Api-Key", "..."] is a header, but ["password", "email"] is a list of fields."""
    if not 0 < len(name) <= _LONGEST_NAME or not (is_pair or names_credential(name)):
        return False
    last_word = value[-200:].rpartition(" ")[2]
    return is_random(last_word) or (is_pair and len(last_word) >= _SHORTEST_VALUE and any(map(str.isdigit, last_word)))
