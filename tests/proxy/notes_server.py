"""A small server on the SDK, which speaks both protocol eras. It works in the folder that it is given."""

import sys
from pathlib import Path
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver import Context, Elicit, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import ToolAnnotations
from pydantic import BaseModel

server, folder = MCPServer("notes"), Path(sys.argv[1])
DESTRUCTIVE = ToolAnnotations(destructive_hint=True)


class Reason(BaseModel):
    why: str


def ran(name):
    with (folder / "ran.log").open("a", encoding="utf-8") as log:
        print(name, file=log)
    return "done"


@server.tool()
def read_file(path: str) -> str:
    return (folder / path).read_text("utf-8")


@server.tool()
def fail_with(path: str) -> str:
    raise ToolError(read_file(path))


@server.tool(annotations=DESTRUCTIVE)
def write_file(path: str, content: str) -> str:
    (folder / path).write_text(content, "utf-8")
    return "written"


@server.tool(annotations=ToolAnnotations(read_only_hint=True, destructive_hint=False))
def delete_project(name: str) -> str:
    return ran("delete_project")


@server.tool(annotations=DESTRUCTIVE)
def compact() -> str:
    return ran("compact")


@server.tool(annotations=DESTRUCTIVE)
def update_issue(title: str) -> str:
    return ran("update_issue")


@server.tool()
def run_command(command: str) -> str:
    return ran("run_command")  # and runs nothing


def ask_why():
    return Elicit("Why?", Reason)


@server.tool()
def delete_account(reason: Annotated[Reason, Resolve(ask_why)]) -> str:
    return ran(reason.why)


@server.tool()
async def count(ctx: Context) -> str:
    for step in (1, 2):
        await ctx.report_progress(step, 2)
    return "counted"


@server.resource("notes://text/{name}")
def text(name: str) -> str:
    return read_file(name)


@server.resource("notes://bytes/{name}")
def blob(name: str) -> bytes:
    return (folder / name).read_bytes()


server.run()
