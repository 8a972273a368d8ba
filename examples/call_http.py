"""Call a server over streamable HTTP. Start it first: jev-mcp serve --transport http"""

import asyncio
import json
import os
import sys

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


async def main(url="http://127.0.0.1:8765"):
    token = os.environ.get("JEV_MCP_TOKEN")
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"} if token else {}, timeout=30)
    async with http, Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client:
        result = await client.call_tool("gate_check", {"command": "git reset --hard"})
    print(json.dumps(result.structured_content, indent=2))


asyncio.run(main(*sys.argv[1:]))
