"""The checks of scripts/check-proxy, which gives them a scratch home and the two servers on the PATH."""

import asyncio
import json
import os
import random
import re
import string
import subprocess
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp_types import CreateMessageResult, ElicitResult, ListRootsResult, Root, TextContent

JEV_MCP = [sys.executable, "-m", "jev_mcp"]
PROXY = [*JEV_MCP, "proxy", "--"]
TOKEN = "ghp_" + "".join(random.Random(0).choices(string.ascii_letters + string.digits, k=36))
CLOCK = r"\d+:\d\d:\d\d\s*[AP]M"  # in the resources that the server makes up
CALLS = {
    "echo": {"message": "héllo " * 100_000},
    "get-annotated-message": {"messageType": "error", "includeImage": True},
    "get-env": {},
    "get-resource-links": {"count": 3},
    "get-resource-reference": {"resourceType": "Text", "resourceId": 1},
    "get-roots-list": {},
    "get-structured-content": {"location": "Chicago"},
    "get-sum": {"a": 1, "b": 2.5},
    "get-tiny-image": {},
    "gzip-file-as-resource": {"name": "a.gz", "data": "data:text/plain;base64,aGVsbG8=", "outputType": "resource"},
    "no-such-tool": {},
    "trigger-elicitation-request": {},
    "trigger-long-running-operation": {"duration": 0.3, "steps": 3},
    "trigger-sampling-request": {"prompt": "Say hello."},
}


def connect(command, **options):
    # From home, as a desktop host starts its servers.
    server = StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ), cwd=Path.home())
    return Client(server, **options)


def report(claim, holds):
    print("passed" if holds else "FAILED", claim)
    if not holds:
        sys.exit(1)


async def filesystem():
    (notes := Path.home() / "notes").mkdir()
    (notes / "deploy.md").write_text(f"Log in with {TOKEN}.\n", "utf-8")
    server, reads = ["mcp-server-filesystem", str(notes)], {"path": str(notes / "deploy.md")}
    async with connect(server) as client:
        report("without the proxy, the token arrives", TOKEN in str(await client.call_tool("read_text_file", reads)))
    async with connect([*PROXY, *server]) as client:
        await client.list_tools()
        for tool, arguments in {"read_text_file": reads, "read_multiple_files": {"paths": ["deploy.md"]}}.items():
            seen = str(await client.call_tool(tool, arguments))
            report(f"{tool} gives a placeholder for the token", TOKEN not in seen and "[masked:" in seen)
        draft, text = notes / "draft.md", "The only copy of a draft.\n"
        for kind, path in {"an absolute": str(draft), "a relative": draft.name}.items():
            draft.write_text(text, "utf-8")
            await client.call_tool("write_file", {"path": path, "content": ""})
            emptied = draft.read_text("utf-8") == ""
            subprocess.run([*JEV_MCP, "undo", "last"], cwd=notes, check=True, stdout=subprocess.DEVNULL)
            report(f"a file emptied by {kind} path comes back", emptied and draft.read_text("utf-8") == text)
        routine = {
            "edit_file": {"path": "draft.md", "edits": [{"oldText": "draft", "newText": "letter"}]},
            "create_directory": {"path": "sent"},
            "move_file": {"source": "draft.md", "destination": "sent/letter.md"},
        }
        for tool, arguments in routine.items():
            report(f"{tool} runs unasked", not (await client.call_tool(tool, arguments)).is_error)


async def all_that_is_seen(command):
    seen = {"progress": [], "requests": []}

    def answering(reply):
        async def answer(context, params=None):
            seen["requests"] += [params.model_dump(mode="json")] if params else []
            return reply

        return answer

    async def on_progress(done, total, message):
        seen["progress"].append(done)

    hello = CreateMessageResult(role="assistant", content=TextContent(text="Hello."), model="none")
    async with connect(
        command,
        sampling_callback=answering(hello),
        elicitation_callback=answering(ElicitResult(action="accept", content={"name": "Ada"})),
        list_roots_callback=answering(ListRootsResult(roots=[Root(uri=Path.home().as_uri())])),
    ) as client:
        for listing in ("list_tools", "list_prompts", "list_resources", "list_resource_templates"):
            seen[listing] = await getattr(client, listing)()
        for resource in seen["list_resources"].resources:
            seen[str(resource.uri)] = await client.read_resource(resource.uri)
        seen["a prompt"] = await client.get_prompt("args-prompt", {"city": "Oslo"})
        for tool, arguments in CALLS.items():
            seen[tool] = await client.call_tool(tool, arguments, progress_callback=on_progress)
    seen["get-env"] = sorted(json.loads(seen["get-env"].content[0].text).items())
    return {name: re.sub(CLOCK, "", str(value)) for name, value in seen.items()}


async def everything():
    direct, behind = [await all_that_is_seen([*words, "mcp-server-everything", "stdio"]) for words in ([], PROXY)]
    for name in direct:
        report(f"the same with and without the proxy: {name}", direct[name] == behind[name])


asyncio.run(filesystem())
asyncio.run(everything())
