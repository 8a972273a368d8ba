"""Send recorded commands and outputs through a real MCP client, with no key and then with the fake. None is run.

Usage: python scripts/check_replay.py FOLDER, which holds agent-commands.jsonl and outputs.jsonl.
"""

import asyncio
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from mcp import Client, StdioServerParameters

from jev_mcp.fake import FakeJev

REPLAYS = {
    "agent-commands.jsonl": ("gate_check", ("command",), ("verdict", "basis")),
    "outputs.jsonl": ("output_check", ("output", "command", "exit_code"), ("leak", "failure_class")),
}


async def replay(folder, environment):
    errors = 0
    with tempfile.TemporaryDirectory() as home:
        Path(home, "config.toml").write_text("max_requests_per_minute = 0", "utf-8")
        environment |= {
            "HOME": home,
            "XDG_CONFIG_HOME": home,
            "XDG_STATE_HOME": home,
            "JEV_MCP_CONFIG": f"{home}/config.toml",
        }
        async with Client(
            StdioServerParameters(command=sys.executable, args=["-m", "jev_mcp"], env=environment, cwd=home)
        ) as client:
            for name, (tool, arguments, shown) in REPLAYS.items():
                outcomes = Counter()
                for row in map(json.loads, (folder / name).read_bytes().splitlines()):
                    result = await client.call_tool(tool, {argument: row[argument] for argument in arguments})
                    errors += result.is_error
                    outcomes[
                        result.content[0].text
                        if result.is_error
                        else " ".join(str(result.structured_content[field]) for field in shown)
                    ] += 1
                print(f"  {name}: {outcomes.total()} rows, {dict(outcomes)}")
    return errors


async def main(folder):
    print("With no key")
    errors = await replay(folder, {})
    with FakeJev() as fake:
        print("With the fake")
        errors += await replay(folder, {"JEV_MCP_BASE_URL": fake.url})
        print(f"{errors} errors; {fake.counts['requests']} requests reached the fake")
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(asyncio.run(main(Path(sys.argv[1]))) if len(sys.argv) == 2 else __doc__)
