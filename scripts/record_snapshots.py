"""Record tests/route/snapshots again: what the real Playwright MCP server says of tests/route/pages."""

import asyncio
import gzip
import json
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "examples/browser"))

from browser import playwright, serve  # noqa: E402

PAGES, SNAPSHOTS = ROOT / "tests/route/pages", ROOT / "tests/route/snapshots"
LARGEST_PLAIN = 8000


def save(name, text):
    data = text.encode() + b"\n"
    if len(data) > LARGEST_PLAIN:
        name, data = f"{name}.gz", gzip.compress(data, mtime=0)
    (SNAPSHOTS / name).write_bytes(data)
    print(f"{name}: {text.count('[ref=')} refs, {len(data)} bytes")


async def record(site, name, click=None):
    # A new browser for each page, so that its refs do not depend on the others.
    async with playwright() as browser:
        await browser.call_tool("browser_navigate", {"url": f"{site}/{name}.html?q=typed-query"})
        result = await browser.call_tool("browser_snapshot", {})
        if click:
            await browser.call_tool("browser_click", {"target": click})
            result = await browser.call_tool("browser_snapshot", {})
        save(f"{name}.txt", result.content[0].text.replace(site, "http://127.0.0.1"))


async def main():
    with serve(PAGES) as site:
        for name in ("fields", "controls", "large"):
            await record(site, name)
        await record(site, "alert", click="text=Ask")
    async with playwright() as browser:
        tools = (await browser.list_tools()).tools
        save("tools.json", json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]))


asyncio.run(main())
