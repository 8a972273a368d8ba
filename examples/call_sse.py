"""Call a server over legacy SSE. Start it first: jev-mcp serve --transport sse"""

import asyncio
import json
import os
import sys

from mcp import Client
from mcp.client.sse import sse_client


async def main(url="http://127.0.0.1:8765"):
    token = os.environ.get("JEV_MCP_TOKEN")
    transport = sse_client(f"{url}/sse", headers={"Authorization": f"Bearer {token}"} if token else {})
    async with Client(transport, mode="legacy") as client:
        failure = {"command": "jq . a.json", "output": "bash: jq: command not found", "exit_code": 127}
        result = await client.call_tool("output_check", failure)
    print(json.dumps(result.structured_content, indent=2))


asyncio.run(main(*sys.argv[1:]))
