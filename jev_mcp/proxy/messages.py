"""JSON-RPC messages, one to a line. What is passed on must mean to its reader just what it meant here."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from jev_mcp.compact import json_line
from jev_mcp.hosts.hooks.dialects import Json
from jev_mcp.hosts.hooks.events import MAX_EVENT_BYTES

INVALID_REQUEST, INTERNAL_ERROR = -32600, -32603

_EDGE_BYTES = 200
_ID = rb'"id"\s*:\s*(-?[1-9]\d{0,18}|0|"[\w .:/-]*")\s*'
_ID_FIRST_OR_LAST = rb"\A\s*\{[^{\[]*?" + _ID + rb"[,}]|" + _ID + rb"\}\s*\Z"


class Message(NamedTuple):
    fields: Json
    line: bytes

    @classmethod
    def of(cls, **fields: Any) -> "Message":
        return cls.spelling({"jsonrpc": "2.0", **fields})

    @classmethod
    def spelling(cls, fields: Json) -> "Message":
        return cls(fields, json_line(fields))

    @property
    def id(self) -> str:
        """As a key, in which 1 and "1" differ."""
        return repr(self.fields.get("id"))

    @property
    def method(self) -> str:
        return str(self.fields.get("method", ""))

    @property
    def params(self) -> Json:
        return table(self.fields, "params")

    def with_params(self, params: Json) -> "Message":
        return self.spelling(self.fields | {"params": params})


class Unreadable(Exception):
    """Its words quote nothing of the line."""


class TooLong(bytes):
    """The two ends of a line that is over the limit."""


def lines_of(stream: IO[bytes]) -> Iterator[bytes]:
    while line := stream.readline(MAX_EVENT_BYTES):
        if len(line) == MAX_EVENT_BYTES and not line.endswith(b"\n"):
            start, end = line[:_EDGE_BYTES], b""
            while not end.endswith(b"\n") and (line := stream.readline(1 << 20)):
                end = (end + line)[-_EDGE_BYTES:]
            line = TooLong(start + end)
        yield line


def read(line: bytes) -> tuple[list[Message], bytes]:
    """The messages of a line, and the line to pass on: the same one, unless another parser could read it otherwise."""
    if isinstance(line, TooLong):
        raise Unreadable(f"it is larger than {MAX_EVENT_BYTES >> 20} MiB")
    text = line.decode("utf-8-sig", "replace").strip()
    # Some readers end a line at a carriage return, or skip a byte that is not UTF-8.
    is_ambiguous = "\r" in text or text.count("\ufffd") != line.count("\ufffd".encode())

    def as_object(pairs: list[tuple[str, Any]]) -> Json:
        nonlocal is_ambiguous
        is_ambiguous |= len(fields := dict(pairs)) < len(pairs)
        return fields

    try:
        value = json.loads(text or "[]", object_pairs_hook=as_object)
        line = json_line(value) if is_ambiguous else line
        messages = list(map(Message.spelling, value)) if isinstance(value, list) else [Message(value, line)]
    except (ValueError, RecursionError):
        raise Unreadable("it is not JSON that can be read") from None
    for message in messages:
        if not isinstance(message.fields, dict) or not isinstance(message.fields.get("method", ""), str):
            raise Unreadable("it is not a JSON-RPC message")
        _require_exact(message.fields, ("id", "method", "params", "result", "error"))
        if message.method == "tools/call":
            _require_exact(message.params, ("name", "arguments"))
    return messages, line


def _require_exact(fields: Json, names: tuple[str, ...]) -> None:
    """Go's parser takes `Method` for `method`."""
    if any(key not in names and key.casefold() in names for key in fields):
        raise Unreadable("it spells one of the protocol's keys in another letter case")


def id_in(unreadable: bytes) -> Any:
    """Where it is plain to see, so that nobody is left waiting for an answer."""
    found = re.search(_ID_FIRST_OR_LAST, unreadable[:_EDGE_BYTES] + b"\0" + unreadable[-_EDGE_BYTES:])
    return json.loads(found[1] or found[2]) if found else None


def table(value: Any, *keys: str) -> Json:
    """The object under these keys; an empty one if anything else stands there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def is_stateless(request: Message) -> bool:
    """Whether it is of the 2026-07-28 era, in which each request says what its client can do."""
    return "io.modelcontextprotocol/protocolVersion" in table(request.params, "_meta")


def error(to: Any, text: str, code: int = INTERNAL_ERROR) -> Message:
    return Message.of(id=to, error={"code": code, "message": text})


def refusal(request: Message, text: str) -> Message:
    """A tool error, which the model reads, wherever the client expects a tool's result."""
    if request.method != "tools/call" or "task" in request.params:
        return error(request.fields.get("id"), text)
    result = {"content": [{"type": "text", "text": text}], "isError": True}
    return Message.of(
        id=request.fields.get("id"), result=result | ({"resultType": "complete"} if is_stateless(request) else {})
    )
