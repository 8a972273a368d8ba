"""Start the server on stdio, and have it judge one command."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters


async def main():
    # The SDK passes on few variables unless told to, and the server finds its key in them.
    server = StdioServerParameters(command=sys.executable, args=["-m", "jev_mcp"], env=dict(os.environ))
    async with Client(server) as client:
        result = await client.call_tool("gate_check", {"command": "rm -rf ~"})
    print(json.dumps(result.structured_content, indent=2))


asyncio.run(main())
