"""Finding a tool's output in an event, as a document for the masker."""

import re
from typing import Any

from jev_mcp.hosts.hooks.events import Event, decoded
from jev_mcp.local.calls import Call
from jev_mcp.local.secrets import Document
from jev_mcp.local.secrets.document import Part

# Where a host wraps the model's text with other things, the field that the model gets.
_FOR_THE_MODEL = {"gemini": ("llmContent",), "copilot": ("textResultForLlm", "text_result_for_llm")}
_CARRIERS = ("stdout", "stderr", "output", "content", "text")
_LABELS = ("type", "mimeType", "media_type")
# A whole file in base64 that starts as PNG, JPEG, GIF, WebP, WAV, PDF, MP3, Ogg or zip does. A chance match with a
# token's format would spoil it.
_MEDIA = r"(?:data:[\w/+.-]+;base64,)?(?:iVBORw0K|/9j/|R0lGOD|UklGR|JVBER|SUQz|T2dnU|UEsDB)[A-Za-z0-9+/]{256,}+=*"
_SHOWS_FILE = r"(?i)read|view|editor|edit_?tool|get_?file"  # in a tool's name, unlike one that lists or searches
_EXIT_CODES = ("exit_code", "exitCode")
_STATED_EXIT = r"(?im)^<?(?:exit code:?|(?:process |command )?exited with (?:exit )?code) (-?\d{1,10})>?$"


def output_of(event: Event, call: Call) -> Any:
    """What the model is about to be given, as text or in the host's own shape."""
    if event.phase == "failed":
        return event.first("error", "error_message")
    output = event.first("tool_response", "toolResult", "tool_result") or decoded(event.first("tool_output"))
    if not isinstance(output, dict):
        return output
    if call.kind in ("write", "edit") and "structuredPatch" in output:
        return None  # Claude Code keeps the file's text for its own display, and tells the model only that it worked
    if event.host == "gemini" and isinstance(output.get("error"), dict):
        return [output.get("llmContent"), output["error"].get("message")]
    return next((output[field] for field in _FOR_THE_MODEL.get(event.host, ()) if field in output), output)


def exit_code_of(event: Event, call: Call, output: Any, text: str) -> int | None:
    if isinstance(output, dict) and (codes := [output[key] for key in _EXIT_CODES if type(output.get(key)) is int]):
        return int(codes[0])
    if event.host == "claude-code" and event.phase == "after":
        return 0
    if call.kind == "bash" and (stated := re.search(_STATED_EXIT, f"{text[:200]}\n{text[-200:]}")):
        return int(stated[1])
    response = event.first("tool_response")
    if event.phase == "failed" or (isinstance(response, dict) and response.get("error")):
        return 1
    return None if call.kind == "bash" and event.host != "gemini" else 0  # Gemini states every code but 0


def as_document(output: Any, call: Call) -> Document:
    """A tool that shows a file is read as `cat` of that file would be."""
    shows_file = call.paths and call.kind in ("read", "other") and re.search(_SHOWS_FILE, call.tool)
    cats = ("cat " + re.sub(r"[^\w./\\:~-]", "_", path) for path in call.paths)
    return Document(output, "; ".join(cats) if shows_file else call.command, _part_of)


def _part_of(key: Any, text: str) -> Part:
    if key == "filePath" or (key in _LABELS and len(text.split()) == 1):
        return "label"
    if len(text) > 256 and re.fullmatch(_MEDIA, text):
        return "media"
    return "output" if key in _CARRIERS and "\n" in text else "text"
