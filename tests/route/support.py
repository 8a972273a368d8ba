import gzip
from pathlib import Path

from tests.support import call, connect

SNAPSHOTS = Path(__file__).parent / "snapshots"
PAGE = '- link "Kitchen" [ref=e2]\n- button "Filter" [ref=e3]\n- textbox "Name" [ref=e4]'
SCROLL = {
    "name": "scroll",
    "description": "Scroll the window",
    "inputSchema": {
        "type": "object",
        "properties": {"direction": {"enum": ["up", "down"]}, "fast": {"type": "boolean"}, "unit": {"const": "page"}},
        "required": ["direction", "unit"],
    },
}


def recorded(name):
    """What the real Playwright MCP server said. scripts/record_snapshots.py makes these."""
    path = next(SNAPSHOTS.glob(f"{name}.*"))
    return (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()


class Routing:
    """route_step through an MCP client, with Jev's answers scripted."""

    def __init__(self, fake):
        self.fake = fake

    async def __call__(self, step="defer", answers=None, **arguments):
        self.fake.play({"answers": {"step": step} | (answers or {})})
        return await self.again(**arguments)

    async def again(self, **arguments):
        """Under the script that the fake already has."""
        async with connect() as client:
            return await call(client, "route_step", **{"goal": "Find a mug", "snapshot": PAGE} | arguments)

    @property
    def state(self):
        return self.fake.requests[-1].payload["state"]

    @property
    def questions(self):
        return {name: each["criteria"] for name, each in self.fake.requests[-1].payload["questions"].items()}

    @property
    def options(self):
        """Every move on offer, besides the two that always are."""
        groups = [options for name, options in self.questions.items() if name.partition("#")[0] == "step"]
        return {name: label for group in groups for name, label in group.items() if name not in ("defer", "snapshot")}

    async def choosing(self, option, **arguments):
        """Asks once to learn which question holds the option, and again to choose it."""
        await self(**arguments)
        question = next(name for name, options in self.questions.items() if option in options)
        return await self(answers={question: option}, **arguments)
