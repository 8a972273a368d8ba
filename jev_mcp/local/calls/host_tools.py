"""The tools that hosts bring themselves. Their names are compared in lower case, without `_` and `-`."""

import re
from typing import Any

from jev_mcp.local.calls.naming import plain_name
from jev_mcp.local.syntax.words import names

# These give their text to a shell that is running already, or that the editor starts later.
INDIRECT_SHELLS = "writebash writepowershell writestdin sendtoterminal createandruntask"
LISTERS = "glob filesearch ls listdir listdirectory"
TOOLS = {
    "bash": "bash sh zsh shell powershell pwsh cmd terminal runshellcommand runinterminal execcommand localshell "
    "shellcommand runcommand executecommand executebash executepwsh runterminalcmd runterminalcommand container.exec "
    + INDIRECT_SHELLS,
    "write": "write writefile createfile create writetofile savefile fswrite fsappend delete deletefile removefile",
    "edit": "edit multiedit notebookedit editfile editfiles editnotebook editnotebookfile replace replaceinfile "
    "strreplace replacestringinfile multireplacestringinfile inserteditintofile searchreplace applypatch applydiff "
    "patch strreplaceeditor strreplacebasededittool replacefilecontent multireplacefilecontent",
    "read": "read readfile readmanyfiles view viewfile notebookread grep rg grepsearch searchfilecontent " + LISTERS,
    "fetch": "fetch webfetch fetchwebpage websearch googlewebsearch",
}
KINDS = {name: kind for kind, tools in TOOLS.items() for name in tools.split()}
# What these are given stays in the conversation.
DELEGATES = "task agent skill runsubagent spawnagent sendinput"

# To-do lists, plans and the like, by their exact names, with all the arguments that each takes.
BOOKKEEPING = {
    "TodoWrite": "todos",
    "TodoRead": "",
    "TaskCreate": "subject description activeForm metadata",
    "TaskUpdate": "taskId subject description activeForm status owner addBlocks addBlockedBy metadata",
    "TaskGet": "taskId",
    "TaskList": "",
    "EnterPlanMode": "",
    "ExitPlanMode": "plan planFilePath allowedPrompts",
    "AskUserQuestion": "questions answers annotations metadata",
    "ToolSearch": "query max_results",
    "CronList": "",
    "CronDelete": "id",
    "TeamDelete": "",
    "update_plan": "plan explanation",  # Codex
    "write_todos": "todos",  # Gemini CLI
    "todo_write": "todos merge",  # Cursor
    "manage_todo_list": "todoList operation",  # VS Code
    "todowrite": "todos",  # OpenCode
    "todoread": "",
    "update_todo": "todos",  # Copilot CLI
    "report_intent": "intent",
    "sql": "description query",
}
# Copilot CLI keeps its to-do list in SQLite. Another `sql` tool may reach a real database, so the tables must be these.
TODO_STATEMENT = r"(?i)\s*(?:(?:SELECT|INSERT|UPDATE|DELETE)\b|$)"
OTHER_TABLE = r"(?i)\b(?:FROM|INTO|JOIN|UPDATE)\b(?!\s+(?:todos|todo_deps|SET)(?![\w.]))"
OTHER_FUNCTION = r"(?i)\b(?:load_extension|\w*file|edit)\s*\(|--|/\*|[\"`\[\\$]"  # or what could hide a statement


def tool_kind(tool: str) -> str:
    return KINDS.get(plain_name(tool.strip()), "other")


def is_bookkeeping(tool: str, arguments: dict[str, Any]) -> bool:
    if tool not in BOOKKEEPING or not names(BOOKKEEPING[tool]).issuperset(arguments):
        return False
    return tool != "sql" or ("description" in arguments and _keeps_to_todos(str(arguments.get("query"))))


def _keeps_to_todos(query: str) -> bool:
    bare = re.sub(r"'[^'\\]*'", "?", query)
    if re.search(OTHER_TABLE, bare) or re.search(OTHER_FUNCTION, bare):
        return False
    return all(re.match(TODO_STATEMENT, each) and (not each.strip() or "todo" in each) for each in bare.split(";"))


def names_tool(entry: str, tool: str) -> bool:
    """An entry is a kind, any host's name for a tool of that kind, `mcp`, or a pattern for tools' names."""
    kind = tool_kind(tool)
    if kind != "other" and kind in (entry, tool_kind(entry)):
        return True
    from fnmatch import fnmatchcase

    return fnmatchcase(tool.lower(), "mcp[_:]*" if entry.lower() == "mcp" else entry.lower())
