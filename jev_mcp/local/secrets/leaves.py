"""The keys, strings and numbers of a JSON value, in the order in which its text spells them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from jev_mcp.local.credential_names import PASSWORD, role_of

from .text import regex
from .values import is_random

_LONGEST_NAME = 100
_SHORTEST_VALUE = 6
_NAME = r"(?!-)[^=#\n]{1,100}"  # neither a flag, an assignment nor a placeholder
# The two halves of a pair such as {"ParameterKey": "DBPassword", "ParameterValue": "..."}.
_NAME_FIELD = r"(?i).*(?:name|key|field|setting|var|variable|param|parameter|header|label|property|option)|k|id|path"
_VALUE_FIELD = r"(?i).*values?|val|v|content|default|s|old|new"
_ELEMENT_FIELD = r"(?i)element|selector|locator"  # where a browser's tool is to type its `text` or `value`
_COLUMNS_FIELD = r"(?i)col(?:umn)?s|column_?names|headers?|fields"

Kind = Literal["key", "string", "number"]
Name = str | tuple[str, ...]  # the rows of a table go by the names of its columns


class Leaf(NamedTuple):
    text: str
    kind: Kind
    punctuation: str  # what JSON writes between the leaf before and this one
    holder: Any  # the object or list that it stands in
    slot: Any  # its key or index there
    name: str = ""  # what names it, other than its own key


def take_apart(data: Any) -> tuple[list[Any], list[Leaf], str]:
    """A list that holds a copy of the value, the copy's leaves, and the punctuation after the last of them.

    A loop, since JSON can nest deeper than Python can recurse.
    """
    root, marks = [data], ""
    leaves: list[Leaf] = []
    pending: list[tuple[Any, Iterator[tuple[int, tuple[Any, Name]]], str]] = [(root, enumerate([(0, "")]), "")]
    while pending:
        holder, children, closing = pending[-1]
        for position, (slot, name) in children:
            marks += ", " if position else ""
            if has_keys := closing == "}":
                leaves.append(Leaf(str(slot), "key", marks, holder, slot))
                marks = ": "
            item = holder[slot]
            if isinstance(item, str) or type(item) in (int, float):
                kind: Kind = "string" if isinstance(item, str) else "number"
                leaves.append(Leaf(str(item), kind, marks, holder, slot, name if isinstance(name, str) else ""))
                marks = ""
            elif isinstance(item, dict | list | tuple):
                name = name or (str(slot) if has_keys else "")
                holder[slot] = copy = dict(item) if isinstance(item, dict) else list(item)
                inner, brackets = (_fields(copy, name), "{}") if isinstance(copy, dict) else (_items(copy, name), "[]")
                marks += brackets[0]
                pending.append((copy, enumerate(inner), brackets[1]))
                break
            else:
                marks += str(item).lower() if isinstance(item, bool) else "null"
        else:
            pending.pop()
            marks += closing
    return root, leaves, marks


def with_leaves(data: Any, changes: dict[int, str]) -> Any:
    """A copy with other text in these leaves, given by their positions."""
    root, leaves, _ = take_apart(data)
    renamed: dict[int, tuple[dict[Any, Any], dict[Any, str]]] = {}
    for position, text in changes.items():
        leaf = leaves[position]
        if leaf.kind == "key":
            renamed.setdefault(id(leaf.holder), (leaf.holder, {}))[1][leaf.slot] = text
        else:
            leaf.holder[leaf.slot] = text
    for holder, names in renamed.values():
        fields = [(names.get(key, key), item) for key, item in holder.items()]
        holder.clear()
        holder.update(fields)
    return root[0]


def names_credential(item: object) -> bool:
    return isinstance(item, str) and len(item) <= _LONGEST_NAME and role_of(item) is not None


def _fields(data: dict[Any, Any], own_name: Name) -> Iterator[tuple[Any, Name]]:
    """A `value` goes by the `name` beside it, or else by the name of the object. Rows go by the `columns`."""
    name, columns = None, None
    for key, content in data.items():
        if key in ("text", "value") and _is_password_box(data):
            yield key, "password"
            continue
        if columns is None and _is_table(content):
            columns = next((_header(item) for field, item in data.items() if _is_field(_COLUMNS_FIELD, field)), ())
        if columns and _is_table(content):
            yield key, columns
            continue
        if not _is_field(_VALUE_FIELD, key):
            yield key, ""
            continue
        if name is None:
            beside = (item for field, item in data.items() if _is_field(_NAME_FIELD, field))
            given = [item for item in beside if isinstance(item, str) and regex(_NAME).fullmatch(item)]
            name = next(filter(names_credential, [*given, own_name]), given[0] if given else "")
        yield key, name


def _is_password_box(data: dict[Any, Any]) -> bool:
    elements = (item for field, item in data.items() if isinstance(item, str) and _is_field(_ELEMENT_FIELD, field))
    return any(role_of(word) == PASSWORD for item in elements for word in regex(r"\w+").findall(item[:_LONGEST_NAME]))


def _is_table(item: object) -> bool:
    return isinstance(item, list | tuple) and bool(item) and isinstance(item[0], list | tuple)


def _header(row: object) -> tuple[str, ...]:
    """The names of the columns, each a string or {"name": ...}, if one of them is a credential's."""
    cells = row if isinstance(row, list | tuple) else ()
    names = [cell.get("name") if isinstance(cell, dict) else cell for cell in cells]
    return tuple(map(str, names)) if any(map(names_credential, names)) else ()


def _is_field(pattern: str, key: object) -> bool:
    return isinstance(key, str) and len(key) <= _LONGEST_NAME and _matches(pattern, key)


@lru_cache(maxsize=1024)  # records repeat their keys
def _matches(pattern: str, key: str) -> bool:
    return bool(regex(pattern).fullmatch(key))


def _items(items: Sequence[Any], name: Name) -> Iterator[tuple[Any, Name]]:
    """An item goes by its column, by a credential's name just before it, by the list's, or by the first of a pair."""
    columns, own_name = (name, "") if isinstance(name, tuple) else ((), name if names_credential(name) else "")
    if _is_table(items):
        header = columns or _header(items[0])
        yield from ((position, header or own_name) for position in range(len(items)))
        return
    before = ""
    for position, item in enumerate(items):
        word = str(item) if isinstance(item, str) or type(item) is int else ""
        is_pair = len(items) == 2 and not own_name
        if len(columns) == len(items) and names_credential(column := columns[position]):
            yield position, column if _is_given_to(column, word, is_pair=True) else ""
        else:
            yield position, before if _is_given_to(before, word, is_pair) else own_name
        before = item if isinstance(item, str) else ""


def _is_given_to(name: str, value: str, is_pair: bool) -> bool:
    """["X-Api-Key", "..."] is a header, but ["password", "email"] is a list of fields."""
    if not regex(_NAME).fullmatch(name) or not (is_pair or names_credential(name)):
        return False
    last_word = value[-200:].rpartition(" ")[2]
    return is_random(last_word) or (is_pair and len(last_word) >= _SHORTEST_VALUE and any(map(str.isdigit, last_word)))
