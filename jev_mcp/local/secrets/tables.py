"""Credentials in a table or a CSV file: under a column's heading, or in the row that names them."""

from collections.abc import Iterator

from jev_mcp.local.credential_names import PASSWORD, Role, role_of

from .certainty import judge
from .labels import NAME_LABEL, VALUE_LABEL, is_label, judge_named
from .reading import Value
from .shapes import Part, Shape, Whole
from .text import Secret, occurrences, regex
from .values import is_expression, is_random, is_wordy

_LONGEST_HEADER = 1000
_LABEL = r'"?[a-z_][\w.-]{0,40}+(?: [a-z(][\w)-]{0,20}+){0,3}+"?'
_HEADER = Whole(
    "in lower case, a line of headings; a box-drawing character or a byte-order mark is `?` there",
    rf"[|?, ]{{0,40}}+{_LABEL}(?:(?: *+[|?\t] *+| *+[,;]| {{2,}}+){_LABEL}){{1,60}}+[|?,; ]{{0,80}}+\r?",
    *("id,password", "id ,password ", '"name";"value"', "| user | api key |", "name   value"),
    unlike=("user, password",),  # source code, unless it is the first line
)
_RULE = Shape("a line between rows, or an empty one", r"(?:[-+=|: \u2500-\u257f]{3,}+)?\r?\n", "|---|---|\n", "\n")
_GAP = Part("what parts the cells of a drawn table", r"( *+[|\u2502\t] *+| {2,}+)", "a | b", "a  b")
_CSV_CELL = r'"(?P<quoted>(?:[^"]++|"")*+)"|(?P<bare>[^{0}\r\n]*+)'
_CODE_OR_NUMBER = Whole("a number or a piece of code", r"[\d.]+|.*[()=:;]\w*", "1.5", "f(x)", unlike=("harbor42",))


def find_in_tables(text: str, lower: str, cues: list[int]) -> Iterator[Secret]:
    if "\n" not in lower:
        return
    done = 0
    for at in sorted([*cues, *occurrences(lower, "val")]):
        if at < done:
            continue
        start = lower.rfind("\n", done, at) + 1 or done
        done = lower.find("\n", at) + 1
        if not done:
            return
        line = lower[start : done - 1] if start else lower[: done - 1].replace(", ", ",").replace("; ", ";")
        if len(line) < _LONGEST_HEADER and _HEADER.fits(line):
            found, done = _read_table(text, start + text.startswith("\ufeff", start), done)
            yield from found


def _read_table(text: str, start: int, at: int) -> tuple[list[Secret], int]:
    """The credentials of the table whose header lies between two offsets, and where the table ends."""
    separator = next((mark for mark in ",;" if mark in text[start:at]), "")
    labels = [label.text for label in _row(text, start, separator)[0]]
    roles = [role_of(label) for label in labels]
    names = [column for column, label in enumerate(labels) if NAME_LABEL.fits(label)]
    values = [column for column, label in enumerate(labels) if names and VALUE_LABEL.fits(label)]
    found: list[Secret] = []
    while at < len(text) and (values or any(role and role.needs != "context" for role in roles)):
        if rule := _RULE.fits(text, at):
            at = rule.end()
            continue
        cells, end = _row(text, at, separator)
        if len(cells) != len(labels) and not (separator and len(cells) > 1):
            break
        at = end
        for role, cell in zip(roles, cells, strict=False):
            if role and (is_field(role, cell.text) if separator else is_data(role, cell.text)):
                found += judge(role, cell)
        for name, value in ((name, value) for name in names for value in values if max(name, value) < len(cells)):
            if len(cells[name].text) < 200 and (separator or not is_expression(cells[value].text)):
                found += judge_named(text, cells[name].text, cells[value])
    return found, at


def _row(text: str, at: int, separator: str) -> tuple[list[Value], int]:
    """The cells of the row at an offset, and where the next row starts."""
    cells = []
    while separator and (cell := regex(_CSV_CELL.format(separator)).match(text, at)):
        group = cell.lastgroup or 0
        cells.append(Value(cell[group].strip(" "), cell.end(group) - len(cell[group].lstrip(" "))))
        at = cell.end()
        if not text.startswith(separator, at):
            break
        at += 1
    end = text.find("\n", at) + 1 or len(text)
    return cells or _drawn_cells(text, at, end), end


def _drawn_cells(text: str, start: int, end: int) -> list[Value]:
    line = text[start:end].rstrip("|\u2502 \r\n")
    at = len(line) - len(line.lstrip("|\u2502 "))
    cells = []
    for piece in _GAP.compiled.split(line[at:]):
        cells.append(Value(piece.strip('"`'), start + at + piece.startswith(('"', "`"))))
        at += len(piece)
    return cells[::2]


def is_field(role: Role, cell: str) -> bool:
    return is_data(role, cell) or (role == PASSWORD and not is_label(cell) and not is_expression(cell))


def is_data(role: Role, cell: str) -> bool:
    """Aligned source code looks like a table too."""
    if is_wordy(cell) or is_expression(cell) or is_label(cell):
        return False
    if " " in cell:
        return role == PASSWORD and any(map(str.isdigit, cell)) and not _CODE_OR_NUMBER.fits(cell)
    return is_random(cell) or (role == PASSWORD and not _CODE_OR_NUMBER.fits(cell))
