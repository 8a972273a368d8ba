"""Credentials known by a heading some lines above them: a column, a section, or a Kubernetes Secret's data."""

from collections.abc import Iterator

from jev_mcp.local.credential_names import PASSWORD, Role, describes, role_of

from .reading import Value, judge, read_value
from .text import Secret, from_base64, occurrences, regex
from .values import is_expression, is_literal, is_random, is_wordy

_HEADINGS = ("passw", "secret", "token", "key")
_GAP = r"( *+[|\u2502,\t] *+| {2,}+)"
_LABEL = r'"?[a-z_][\w.-]{0,40}+(?: [a-z][\w-]{0,20}+){0,3}+"?'
# A box-drawing character is "?" in the lower-case text. A comma and a space would be source code.
_HEADER = rf"\n[|? ]{{0,40}}+{_LABEL}(?:(?: *+[|?\t] *+|,| {{2,}}+){_LABEL}){{1,40}}+[|? ]{{0,80}}+(?=\r?\n)"
_RULE = r"[-+=|: \u2500-\u257f]{3,}+\s*"

_PLURALS = ("credentials", "secrets", "passwords", "tokens", "keys", "-oauth")
# A flat JSON object or list, or a YAML block.
_SECTION = r'"?: ?(?:[\[{][^\[\]{}]{1,2000}+|\r?\n(?P<margin>\ *+-|\ ++).*(?:\n(?P=margin).*){0,40}+)'
_MEMBER = r"""(?m)(?:(?<![\w.-])([\w.-]++)"?: ?|- |[\[,]\s{0,40}+)["']?([\w+/-]{20,}+=*+)(?:["']|\r?$)"""

_MANIFESTS = ("kind: secret", '"kind": "secret"', '"kind":"secret"')
_DATA = r"""(?x) (?:data|stringData)"?:\ ? (?: \{[^{}]*+ | \r?\n (?P<margin>[ +-]++) \S.*\n? (?:(?P=margin).*\n?)*+ )
    | \A (?:\{|map\[) [^{}]*+ (?!\{)"""
_ENTRY = r'(?<![\w.-])([\w.-]++)"?: ?(?=\S)'
_PUBLIC_ENTRY = r"(?i).*(?:\.crt|\.pub|user|host|port|namespace|database|name|type|kind|version)"
_BASE64 = r"(?:[A-Za-z0-9+/]{4})++(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?"


def find_in_columns(text: str, lower: str) -> Iterator[Secret]:
    if "\n" not in lower or not any(heading in lower for heading in _HEADINGS):
        return
    done = 0
    for header in regex(_HEADER).finditer("\n" + lower):  # so a match's span is its line's, with the line end
        if header.start() < done or not any(heading in header[0] for heading in _HEADINGS):
            continue
        roles = [role_of(label.text) for label in _cells(text, *header.span())]
        if not any(role and role.needs != "context" for role in roles):
            continue
        for row in regex(r".*\n?").finditer(text, text.index("\n", header.end() - 1) + 1):
            done = row.start()
            if regex(_RULE).fullmatch(row[0]):
                continue
            if len(cells := _cells(text, *row.span())) != len(roles):
                break
            for role, cell in zip(roles, cells, strict=True):
                if role and _is_data(role, cell.text) and (secret := judge(role, cell)):
                    yield secret


def _cells(text: str, start: int, end: int) -> list[Value]:
    line = text[start:end].rstrip("|\u2502 \r\n")
    at = len(line) - len(line.lstrip("|\u2502 "))
    cells = []
    for piece in regex(_GAP).split(line[at:]):
        cells.append(Value(piece.strip('"`'), start + at + piece.startswith(('"', "`"))))
        at += len(piece)
    return cells[::2]


def _is_data(role: Role, cell: str) -> bool:
    """Aligned source code looks like a table too."""
    if " " in cell or is_wordy(cell) or is_expression(cell):
        return False
    return is_random(cell) or (role == PASSWORD and not regex(r"[\d.]+|.*[()=:;]\w*").fullmatch(cell))


def find_in_sections(text: str, lower: str) -> Iterator[Secret]:
    """Generated values under a plural such as `api_keys`, whatever each is called."""
    for plural in _PLURALS:
        done = 0
        for at in occurrences(lower, plural):
            end = at + len(plural)
            if at < done or not text.startswith((":", '":'), end) or not (section := regex(_SECTION).match(text, end)):
                continue
            role = role_of(text[max(0, at - 12) : end].rpartition("\n")[2])
            if not role or role.needs == "context":
                continue
            done = section.end()
            for member in regex(_MEMBER).finditer(text, end, done):
                value = Value(member[2], member.start(2))
                if not describes(member[1] or "") and (secret := judge(Role(role.kind, "randomness"), value)):
                    yield secret


def find_in_manifests(text: str, lower: str, command: str) -> Iterator[Secret]:
    if "get secret" not in command and not ("kind" in lower and any(mark in lower for mark in _MANIFESTS)):
        return
    for block in regex(_DATA).finditer(text):
        if text.endswith("meta", 0, block.start()):
            continue
        done = block.start() + 5
        for entry in regex(_ENTRY).finditer(text, *block.span()):
            if entry.end() <= done or not (value := read_value(text, entry.end())) or value.text.startswith("{"):
                continue
            done = value.end
            if regex(_PUBLIC_ENTRY).fullmatch(entry[1]):
                continue
            if _encodes_secret(value.text):
                yield Secret("secret", value.start, value.end, True)
            elif block[0].startswith("string") and (secret := judge(Role("secret", "symbols"), value)):
                yield secret


def _encodes_secret(value: str) -> bool:
    if not regex(_BASE64).fullmatch(value):
        return False
    decoded = from_base64(value[:200]).strip()
    if not (decoded.isascii() and decoded.isprintable()):
        return is_random(value)
    return is_literal(decoded) or "://" in decoded or decoded.startswith("{")
