from typing import Literal

import pytest
from mcp import Client
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from jev_mcp import Router
from tests.support import sent

pytestmark = pytest.mark.anyio


@pytest.fixture
def calls():
    return []


@pytest.fixture
def browser(calls):
    """A browser of endless pages, on each of which the link has the page's number."""
    server = MCPServer("browser", log_level=None)

    @server.tool()
    def browser_snapshot() -> str:
        return f'- heading "Page {len(calls)}."\n- link "Next" [ref=e{len(calls)}]\n- button "Broken" [ref=e99]'

    @server.tool()
    def browser_click(target: str, element: str) -> None:
        if target == "e99":
            raise ToolError("It is covered.")
        calls.append((target, element))

    @server.tool()
    def browser_type(text: str) -> None:
        calls.append(text)

    @server.tool()
    def scroll(direction: Literal["up", "down"]) -> None:
        calls.append(direction)

    return Client(server)


def always_next(fake):
    fake.play({"cases": [{"contains": f"Page {n}.", "answers": {"step": f"e{n}"}} for n in range(20)]})


async def test_the_router_clicks_until_the_cap_and_then_counts_afresh(fake, browser, calls):
    always_next(fake)
    async with browser, Router(browser, "Reach the end") as router:
        steps = await router.run()
        assert [step.action for step in steps] == ["click"] * 8 + ["defer"] and "max_direct_calls" in steps[-1].reason
        assert calls == [(f"e{n}", 'link "Next"') for n in range(8)]
        assert (router.saved, router.direct_calls) == (8, 0)


async def test_a_call_for_the_main_model_resets_the_count_and_its_text_is_not_sent(fake, browser):
    always_next(fake)
    async with browser, Router(browser.session, "Reach the end", {"router.max_direct_calls": 1}) as router:
        await router.step()
        await router.call_tool("browser_type", {"text": "plum pudding"})
        assert (await router.step()).ref == "e2"
    assert fake.requests[-1].payload["state"]["recent"] == ['click link "Next"', "browser_type"]
    assert "plum" not in sent(fake)


async def test_the_router_calls_a_closed_tool_but_not_twice(fake, browser, calls):
    fake.play({"answers": {"step": "call scroll", "scroll:direction": "down"}})
    async with browser, Router(browser, "See more") as router:
        assert [step.action for step in await router.run()] == ["call", "defer"]
    assert calls == ["down"]


@pytest.mark.parametrize(("click_tool", "reason"), [("browser_click", "the call failed"), ("tap", "has no tool tap")])
async def test_a_step_that_cannot_be_taken_defers_and_saves_nothing(fake, browser, click_tool, reason):
    fake.play({"answers": {"step": "e99"}})
    async with browser, Router(browser, "Try it", click_tool=click_tool) as router:
        step = await router.step()
    assert (step.action, router.saved) == ("defer", 0) and reason in step.reason
