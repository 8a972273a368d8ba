"""Masking a file or a stream of records as one document, a block of records at a time."""

import queue
import re
import threading
import time
from collections.abc import Iterable, Iterator

from jev_mcp.bounds import size_of
from jev_mcp.local.credential_names import role_of
from jev_mcp.local.secrets import Document, Masker
from jev_mcp.records.record import Record, folded

Block = list[Record]

BLOCK_RECORDS = 1000
_BLOCK_CHARS = 1 << 20
RECORDS_ABOVE = 200  # read again with the next block: more than the lines of any private key
_HEADINGS_ABOVE = 20
_CHARS_ABOVE = 1 << 17
_AS_ID = "\u2063id"  # added to a name while it is read; no name of a user's ends in this invisible separator
_PAUSE_SECONDS = 0.05
_LONGEST_WAIT_SECONDS = 0.5


class RecordMasker:
    """The masker's memory grows only with the credentials that it finds. `printed_by` is as for a Document.

    An `id_field` with a name such as `key`, under which a random value may or may not be a credential, holds ids.
    """

    def __init__(self, masker: Masker, printed_by: str | None = "", id_field: str | None = None) -> None:
        self._masker = masker
        self._printed_by = printed_by
        role = role_of(id_field or "")
        self._id_field = id_field if role and role.needs == "context" else None

    def read(self, blocks: Iterable[Block]) -> None:
        """Learn the credentials, so that they are masked above the record that gives them away too."""
        above: Block = []
        for block in blocks:
            records = above + block
            document = self._document(records)
            found = self._masker.read(document)
            above = _context(records, document.data, document.replaced(found, lambda _: "").data)

    def masked(self, blocks: Iterable[Block]) -> Iterator[Record]:
        above: Block = []
        for block in blocks:
            records = above + block
            masked = self._masker.value(document := self._document(records))
            for record, fields in zip(block, masked[len(above) :], strict=True):
                named = {name.removesuffix(_AS_ID): value for name, value in fields.items()}
                yield record._replace(fields=named if record.fields else {}, unread="")
            above = _context(records, document.data, masked)

    def _document(self, records: Block) -> Document:
        contents = list(map(_content, records))
        if self._id_field:
            id_field = folded(self._id_field)
            contents = [
                {name + _AS_ID * (folded(name) == id_field): value for name, value in fields.items()}
                for fields in contents
            ]
        return Document(contents, self._printed_by)


def in_blocks(records: Iterable[Record]) -> Iterator[Block]:
    block: Block = []
    chars = 0
    for record in records:
        block.append(record)
        chars += size_of(_content(record))
        if len(block) == BLOCK_RECORDS or chars >= _BLOCK_CHARS:
            yield block
            block, chars = [], 0
    if block:
        yield block


def as_they_come(records: Iterable[Record]) -> Iterator[Block]:
    """Blocks of a stream. One ends where the stream pauses, so that no row waits for records that are yet to come."""
    line: queue.Queue[Record | Exception | None] = queue.Queue(maxsize=16)
    ending: list[Exception | None] = []

    def read() -> None:
        try:
            for record in records:
                line.put(record)
            line.put(None)
        except Exception as error:
            line.put(error)

    def until_a_pause() -> Iterator[Record]:
        entry, deadline = line.get(), time.monotonic() + _LONGEST_WAIT_SECONDS
        while isinstance(entry, Record):
            yield entry
            if time.monotonic() > deadline:
                return
            try:
                entry = line.get(timeout=_PAUSE_SECONDS)
            except queue.Empty:
                return
        ending.append(entry)

    # A daemon, since it may be waiting on a pipe when the run ends.
    threading.Thread(target=read, daemon=True).start()
    while not ending:
        for *others, last in in_blocks(until_a_pause()):
            yield [*others, last._replace(before_pause=True)]
    if ending[0]:
        raise ending[0]


def _content(record: Record) -> dict[str, object]:
    return record.fields or {"text": record.unread}


def _context(records: Block, read: list[object], masked: list[object]) -> Block:
    """What the next block is read below: the last records, and the headings that may explain their credentials."""
    clean = [before == after for before, after in zip(read, masked, strict=True)]
    start, chars = len(records), 0
    while start > max(0, len(records) - RECORDS_ABOVE):
        if (chars := chars + size_of(_content(records[start - 1]))) > _CHARS_ABOVE:
            break
        start -= 1
    if all(clean[start:]):
        return records[start:]
    headings = [
        record for record, is_clean in zip(records[:start], clean, strict=False) if is_clean and _is_heading(record)
    ]
    return headings[-_HEADINGS_ABOVE:] + records[start:]


def _is_heading(record: Record) -> bool:
    """A line such as a table's header, far below which a column still holds passwords."""
    line, *others = _content(record).values()
    return not others and isinstance(line, str) and len(line) < 2000 and any(map(role_of, re.findall(r"[\w-]+", line)))
