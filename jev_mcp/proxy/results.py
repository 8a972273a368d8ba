"""Masking what a server gives back, without spoiling what the protocol needs of it."""

import base64
import copy
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from jev_mcp.hosts.hooks.dialects import Answer, Json
from jev_mcp.proxy.judging import ProxyEvent, answer_to, unchecked
from jev_mcp.proxy.messages import Message, error, refusal, table
from jev_mcp.proxy.server import Server

# The client hands these back, or acts on them itself, and no model reads them.
_OPAQUE = ("requestState", "nextCursor", "taskId", "inputRequests")
_LONGEST_TOKEN = 256
_BODIES = ("result", "error", "params")

Path = tuple[Any, ...]


def masked(message: Message, request: Message, server: Server) -> Message | None:
    """The message as the client may see it, if at all. The `request` is what it answers, as far as that is known."""
    body = {name: message.fields[name] for name in _BODIES if name in message.fields}
    stand_ins = dict(_stand_ins(body))
    readable = _with(body, stand_ins)
    event = ProxyEvent.of("after", server.describe(*_as_call(request)) | {"tool_output": readable})
    set_aside = sum(len(str(_at(body, path))) for path, text in stand_ins.items() if not text)
    settings = server.settings(event.cwd, anew=request.method != "tools/call")
    answer = answer_to(event, len(message.line) - set_aside + len(request.line), settings)
    if isinstance(answer.output, list):
        return _withheld(message, request, answer)
    if answer.output is None and (not answer.context or settings.mode == "shadow"):
        return message
    shown = answer.output or readable
    shown = _with(shown, {path: _restored(_at(shown, path), text, _at(body, path)) for path, text in stand_ins.items()})
    if answer.context and isinstance(content := table(shown, "result").get("content"), list):
        shown = _with(shown, {("result", "content"): [*content, {"type": "text", "text": answer.context}]})
    return Message.spelling(message.fields | shown)


def unmasked(message: Message, request: Message, why: str) -> Message | None:
    """What becomes of a message that could not be checked."""
    answer = unchecked(ProxyEvent.of("after", {"tool_name": "mcp__"}), why)
    return message if answer.output is None else _withheld(message, request, answer)


def _withheld(message: Message, request: Message, answer: Answer) -> Message | None:
    text = answer.output[0]["text"]
    if "id" not in message.fields:
        return None
    return refusal(request, text) if request.id == message.id else error(message.fields["id"], text)


def _as_call(request: Message) -> tuple[str, Json]:
    """A resource is read as the file of that name would be."""
    if request.method == "resources/read":
        return "read_resource", {"path": request.params.get("uri")}
    return str(request.params.get("name", "result"))[:200], table(request.params, "arguments")


def _stand_ins(value: Any, path: Path = ()) -> Iterator[tuple[Path, str]]:
    """What the masker reads in place of a field: the text that is in base64 there, or nothing."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if key in _OPAQUE and path in (("result",), ("result", "task"), ("params",)):
            yield (*path, key), ""
        elif isinstance(item, dict | list):
            yield from _stand_ins(item, (*path, key))
        elif isinstance(item, str) and _is_base64(key, value):
            with suppress(ValueError):  # then it is text like any other
                data = base64.b64decode("".join(item.split()), validate=True)
                if len(item) <= _LONGEST_TOKEN:
                    data.decode()  # a credential may be valid base64 itself, but not that of a text
                yield (*path, key), "" if b"\0" in data else data.decode(errors="surrogateescape")


def _is_base64(key: Any, holder: Any) -> bool:
    return bool((key == "blob" and "uri" in holder) or (key == "data" and "mimeType" in holder))


def _restored(shown: str, stand_in: str, original: Any) -> Any:
    return original if shown == stand_in else base64.b64encode(shown.encode(errors="surrogateescape")).decode()


def _at(value: Any, path: Path) -> Any:
    for key in path:
        value = value[key]
    return value


def _with(body: Json, changes: dict[Path, Any]) -> Json:
    body = copy.deepcopy(body) if changes else body
    for path, value in changes.items():
        _at(body, path[:-1])[path[-1]] = value
    return body
