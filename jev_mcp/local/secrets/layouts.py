"""Credentials known by a heading some lines above them: a table's column, or the data of a Kubernetes Secret."""

import re
from collections.abc import Iterator

from .reading import Value, judge, read_value
from .names import PASSWORD, Role, role_of
from .text import Secret, from_base64, regex
from .values import is_expression, is_literal, is_random, is_wordy

_GAP = r" *+[|\u2502,\t] *+| {2,}+"
_LABEL = r'"?[a-z_][\w.-]{0,40}+(?: [a-z][\w-]{0,20}+){0,3}+"?'
_HEADER = rf"(?m)^[|? ]{{0,4}}+{_LABEL}(?:(?: *+[|?,\t] *+| {{2,}}+){_LABEL}){{1,40}}+[|? ]{{0,80}}+\r?\n"
_PUBLIC_DATA = r"(?i).*(?:\.crt|\.pub|user(?:name)?|host(?:name)?|port|namespace|database|name|type)"


def find_in_columns(text: str, lower: str) -> Iterator[Secret]:
    if "\n" not in lower or not any(cue in lower for cue in ("passw", "secret", "token", "key")):
        return
    done = 0
    for header in regex(_HEADER).finditer(lower):
        if header.start() < done or not regex(r"passw|secret|token|key").search(header[0]):
            continue
        labels = _cells(text, header.start(), header.end() - 1)
        if ", " in header[0]:  # source code
            continue
        roles = [role_of(label.text) for label in labels]
        if not any(role and role.needs != "context" for role in roles):
            continue
        for row in regex(r".*\n?").finditer(text, header.end()):
            if regex(r"[-+=|: \u2500-\u257f]{3,}\s*").fullmatch(row[0]):
                continue
            if len(cells := _cells(text, row.start(), row.end())) != len(labels):
                break
            done = row.end()
            for role, cell in zip(roles, cells, strict=True):
                if role and _is_data(role, cell.text) and (secret := judge(role, cell)):
                    yield secret


def _cells(text: str, start: int, end: int) -> list[Value]:
    line = text[start:end].rstrip("|\u2502 \r\n")
    at = len(line) - len(line.lstrip("|\u2502 "))
    cells = []
    for cell, gap in zip(regex(_GAP).split(line[at:]), [*regex(_GAP).findall(line, at), ""], strict=True):
        cells.append(Value(cell.strip('"'), start + at + cell.startswith('"')))
        at += len(cell) + len(gap)
    return cells


def _is_data(role: Role, cell: str) -> bool:
    """A list of names in source code looks like a table too."""
    if " " in cell or is_wordy(cell) or is_expression(cell):
        return False
    return is_random(cell) or (role == PASSWORD and not regex(r"[\d.]+|.*[()=:;]\w*").fullmatch(cell))


def find_in_manifests(text: str, lower: str, command: str) -> Iterator[Secret]:
    if not (
        "kind: secret" in lower or '"kind": "secret"' in lower or '"kind":"secret"' in lower or "get secret" in command
    ):
        return
    entries = r'(?:data|stringData)"?: ?(?:\{([^{}]*+)|\r?\n((?P<margin>[ +-]+)[\w.-]+: .*\n?(?:(?P=margin).*\n?)*+))|\A(?:\{|map\[)([^{}]*+)'
    for block in regex(entries).finditer(text):
        if block[0].startswith("string"):
            yield from _find_plain(text, block)
        elif text[block.start() - 4 : block.start()] != "meta":
            yield from _find_encoded(text, block)


def _find_plain(text: str, block: re.Match[str]) -> Iterator[Secret]:
    for item in regex(r'(?<![\w.-])([\w.-]++)"?: (?=\S)').finditer(text, *block.span()):
        value = None if regex(_PUBLIC_DATA).fullmatch(item[1]) else read_value(text, item.end())
        if value and (secret := judge(Role("secret", "symbols"), value)):
            yield secret


def _find_encoded(text: str, block: re.Match[str]) -> Iterator[Secret]:
    entry = r'(?<![\w.-])([\w.-]++)"?: ?"?((?:[A-Za-z0-9+/]{4})++(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)(?![^\s"\]])'
    for item in regex(entry).finditer(text, *block.span()):
        decoded = from_base64(item[2][:200]).strip()
        if not regex(_PUBLIC_DATA).fullmatch(item[1]) and (
            is_random(item[2]) or (decoded.isascii() and decoded.isprintable())
        ):
            if is_literal(decoded) or "://" in decoded or decoded.startswith(("{", "-----")):
                yield Secret((role_of(item[1]) or Role("secret", "anything")).kind, *item.span(2), True)
