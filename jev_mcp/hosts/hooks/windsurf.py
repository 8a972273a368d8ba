"""Windsurf has an event for each kind of action. Here they become the tool calls that other hosts send."""

from jev_mcp.config import caller
from jev_mcp.hosts.hooks.dialects import Json


def in_common_fields(fields: Json) -> Json:
    event, given = str(fields["agent_action_name"]), fields.get("tool_info")
    info = given if isinstance(given, dict) else {}
    tool, arguments = _call(event.partition("_")[2], info)
    return {
        "hook_event_name": event,
        "session_id": fields.get("trajectory_id"),
        "cwd": info.get("cwd") or caller.folder(),  # a hook starts in the workspace
        "prompt": info.get("user_prompt"),
        "tool_name": tool,
        "tool_input": arguments,
        "tool_response": info.get("mcp_result"),
    }


def _call(action: str, info: Json) -> tuple[str, object]:
    match action, info:
        case "run_command", _:
            return "run_command", {"command": info.get("command_line")}
        case "read_code", _:
            return "read_file", info
        case "write_code", {"edits": [{"old_string": "", "new_string": content}]}:  # the whole file
            return "write_file", {"file_path": info.get("file_path"), "content": content}
        case "write_code", _:
            return "edit_file", info
        case "mcp_tool_use", _:
            return f"mcp__{info.get('mcp_server_name')}__{info.get('mcp_tool_name')}", info.get("mcp_tool_arguments")
    return "", None
