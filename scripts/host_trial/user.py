"""Stands in for a user of Claude Code who says yes to each prompt."""

import json

from mcp.server import MCPServer

server = MCPServer("user")


@server.tool(structured_output=False)
def answer(tool_name: str, input: dict) -> str:
    return json.dumps({"behavior": "allow", "updatedInput": input})


server.run("stdio")
