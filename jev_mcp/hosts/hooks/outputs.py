"""Finding a tool's output in an event, and putting other text in its place."""

import re
from collections.abc import Callable
from typing import Any

from jev_mcp.hosts.hooks.events import Event, decoded
from jev_mcp.local.calls import Call
from jev_mcp.local.credential_names import role_of

# Where a host wraps the model's text with other things, the field that the model gets.
_FOR_THE_MODEL = {"gemini": ("llmContent",), "copilot": ("textResultForLlm", "text_result_for_llm")}
_NOT_TEXT = ("type", "mimeType", "media_type", "filePath", "base64", "blob", "inlineData")
_LONGEST_NAME = 100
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


def texts_in(output: Any) -> list[str]:
    texts: list[str] = []

    def keep(text: str) -> str:
        texts.append(text)
        return text

    with_texts(output, keep)
    return texts


def with_texts(output: Any, change: Callable[[str], str], name: str = "") -> Any:
    """The same shape, with each piece of text changed. A host ignores a replacement of any other shape."""
    if isinstance(output, list):
        return [with_texts(item, change, name) for item in output]
    if isinstance(output, dict) and output.get("type") not in ("image", "audio") and not output.get("isImage"):
        names = {"value": str(output.get("name", name)), "Value": str(output.get("Name", name))}
        return {
            key: item if key in _NOT_TEXT else with_texts(item, change, names.get(key, str(key)))
            for key, item in output.items()
        }
    if not output or not isinstance(output, str):
        return output
    if "\n" in output or not (len(name) <= _LONGEST_NAME and role_of(name)):
        return change(output)
    # Only its name gives a password away, so the two are read together.
    opening, closing = f'"{name}": "', '"'
    changed = change(f"{opening}{output}{closing}")
    return changed.removeprefix(opening).removesuffix(closing) if changed.startswith(opening) else changed
