"""Reading a file as text, however it was saved."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO

_HEAD_BYTES = 8000  # as far as git looks for the NUL that makes a file binary
_BLOCK_BYTES = 1 << 18
_BY_MARK = {  # UTF-32's mark starts with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# The NULs in `T\0=\0x\0`: UTF-16 that PowerShell's `>>` appended to other text, or that `git diff --text` shows.
_STRAY_UTF_16 = re.compile(r"\0(?:(?<=\0[^\0]\0)|(?=[^\0]\0))")
_CONTROL_BYTE = re.compile(rb"[\x01-\x06\x0e-\x1a\x1c-\x1f]")
_OR_LATIN_1 = "jev-mcp-or-latin-1"


def _as_latin_1(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("latin-1"), error.end


codecs.register_error(_OR_LATIN_1, _as_latin_1)


def text_of(file: IO[bytes], *, even_binary: bool = False) -> Iterator[str] | None:
    """Its text in blocks, with no CR before a line feed, or None for a binary file."""
    head = file.read(_HEAD_BYTES)
    encoding = _encoding(head)
    if not (encoding or even_binary):
        return None
    data = chain([head], iter(partial(file.read, _BLOCK_BYTES), b""))
    blocks: Iterator[str] = codecs.iterdecode(data, encoding or "utf-8-sig", _OR_LATIN_1)
    blocks = (_STRAY_UTF_16.sub("", block) if "\0" in block else block for block in blocks)
    # Where lines end in a line feed, git does not count a lone CR as the end of one.
    return _with_line_feeds(blocks, lone_cr="\r" if b"\n" in head or even_binary else "\n")


def _encoding(head: bytes) -> str | None:
    if marked := next((encoding for mark, encoding in _BY_MARK.items() if head.startswith(mark)), None):
        return marked
    if b"\0" not in head:
        return "utf-8-sig"
    # With no mark, UTF-16 shows by the NUL that stands beside each ASCII letter.
    for encoding, high, low in (("utf-16-le", head[1::2], head[::2]), ("utf-16-be", head[::2], head[1::2])):
        if 2 * high.count(0) > len(high) and 50 * low.count(0) < len(low):
            return encoding
    # Text can hold some NULs too, as after a crash or an export of fixed width, but no other control byte.
    return "utf-8-sig" if 2 * head.count(0) < len(head) and not _CONTROL_BYTE.search(head) else None


def _with_line_feeds(blocks: Iterator[str], lone_cr: str) -> Iterator[str]:
    whole = io.IncrementalNewlineDecoder(None, translate=False)  # holds a CR back until it sees what follows
    for block in map(whole.decode, blocks):
        yield block.replace("\r\n", "\n").replace("\r", lone_cr) if "\r" in block else block
