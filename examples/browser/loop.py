"""Buy a mug in a real browser. Jev takes the easy steps, and the main model the rest.

Both are scripted here, so no key is needed. The browser, the snapshots and every check are real.
"""

import asyncio
import re
import sys
from pathlib import Path

from browser import playwright, serve

from jev_mcp import Router
from jev_mcp.fake import FakeJev

GOAL = "Buy one blue mug, gift-wrapped, for Ada Lovelace."
# What the fake answers, always with certainty: an element, after the text that singles it out.
CHOICES = [
    ("", 'link "Kitchen"'),
    ("Blue mug", 'link "Details"'),
    ("", 'checkbox "Gift wrap"'),
    ("", 'button "Add to basket"'),
    ("", 'textbox "Deliver to"'),
    ("", 'button "Review"'),
    ("", 'button "Pay $12"'),
    None,
]


def ref_of(snapshot, after, element):
    return re.search(rf"{re.escape(after)}.*?{re.escape(element)}[^\n]*?\[ref=(\w+)\]", snapshot, re.DOTALL)[1]


def main_model(snapshot):
    """Stands in for your model. Returns its next tool call, or None when it has finished."""
    if "Deliver to" in snapshot:
        return "browser_type", {"target": ref_of(snapshot, "", 'textbox "Deliver to"'), "text": "Ada Lovelace"}
    if "Pay $12" in snapshot:  # a real agent would ask its user first
        return "browser_click", {"target": ref_of(snapshot, "", 'button "Pay $12"')}
    return None


async def shop(router, fake):
    """Returns the number of calls to the main model."""
    calls = 0
    for choice in CHOICES:
        fake.play({"answers": {"step": ref_of(await router.snapshot(), *choice) if choice else "defer"}})
        step = await router.step()
        print(f"jev    {step.action:6} {step.element or step.reason}")
        if step.action == "defer":
            calls += 1
            call = main_model(await router.snapshot())
            print(f"model  {call[0] if call else 'finishes'}")
            if call:
                await router.call_tool(*call)
    return calls


async def main():
    with serve(Path(__file__).parent / "site") as site, FakeJev() as fake:
        settings = {"backend": "compatible", "backends.compatible.base_url": fake.url}
        async with playwright() as browser, Router(browser, GOAL, settings) as router:
            await router.call_tool("browser_navigate", {"url": site})
            calls = await shop(router, fake)
            page = await router.snapshot()
    if "One blue mug, gift-wrapped, is on its way to Ada Lovelace." not in page:
        sys.exit(f"The task did not finish. The last page:\n{page}")
    print(f"The mug is ordered. Main-model calls: {calls} made, {router.saved} saved.")


if __name__ == "__main__":
    asyncio.run(main())
