"""The backend `ollama`, against the fake. The error bodies for 404 are those of the real Ollama 0.24."""

import socket
from contextlib import ExitStack

import anyio
import pytest

import jev_mcp
from jev_mcp.fake import FakeJev
from tests.support import BOOLEAN, KEY, connect, error_of, once

pytestmark = pytest.mark.anyio


@pytest.fixture
def ollama(configure, cli):
    """Starts a fake with this script, and chooses it as a user would."""
    with ExitStack() as stack:

        def start(script=None, settings=""):
            server = stack.enter_context(FakeJev(script))
            configure(f'{settings}\nbackends.ollama.base_url = "{server.url}"')
            assert cli("login", "ollama").code == 0
            return server

        yield start


def backends(cli):
    return [(each["name"], each["url"], each["model"]) for each in cli("status", "--json").json["backends"]]


def test_it_is_offered_but_used_only_when_named_or_stored(cli, configure, monkeypatch):
    usual = [("ollama", "http://localhost:11434/v1/systemone", "nimble")]
    configure('backends.ollama.model = "nimble"\nbackends.ollama.api_key = "for-a-proxy"')
    assert backends(cli) == []
    refused = cli("ask", "text", "-q", "Is it?").err
    assert "`jev-mcp login ollama`" in refused and "llama-server" in refused
    configure('backend = "ollama"')
    assert backends(cli) == usual
    configure("")
    stored = cli("login", "ollama").out
    assert backends(cli) == usual and "ollama pull nimble" in stored and "Nothing leaves" in stored
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
    assert backends(cli) == usual
    cli("login", "typesafe", stdin=KEY)
    assert backends(cli)[0][0] == "typesafe" and "not in use" in cli("login", "ollama").out


async def test_it_gets_no_key_and_only_strings_as_criteria(ollama):
    server = ollama({"answers": {"size": 1}})
    questions = [
        {"id": "ok", "type": "boolean", "instructions": {"ask": "Is it?"}, "yes_means": ["fine"]},
        {"id": "team", "type": "choice", "instructions": "Who?", "options": {"a": {"does": "bills"}, "b": None}},
        {"id": "size", "type": "score", "instructions": "How big?", "levels": ["small", {"over": 3}]},
    ]
    result = await once("jev_evaluate", state={"a": 1}, questions=questions)
    assert (result["backend"], result["answers"]["size"]["level"]) == ("ollama", '{"over": 3}')
    (request,) = server.requests
    assert "authorization" not in request.headers and request.payload["model"] == "nimble"
    assert [question["criteria"] for question in request.payload["questions"].values()] == [
        {"true": '["fine"]', "false": "Otherwise."},
        {"a": '{"does": "bills"}', "b": "b"},
        ["small", '{"over": 3}'],
    ]


def test_a_choice_has_at_most_26_options(ollama, cli):
    server = ollama()
    ask = ("ask", "text", "-q", "Which?", "--options")
    refused = cli(*ask, ",".join(map(str, range(27))))
    assert refused.code == 2 and "ollama takes at most 26" in refused.err and not server.requests
    assert cli(*ask, ",".join(map(str, range(26)))).code == 0


async def test_the_router_keeps_within_its_limits_on_any_page(ollama):
    server = ollama(settings="router.enabled = true")
    page = "\n".join(f'- link "{number}" [ref=e{number}]' for number in range(5000))
    schema = {"type": "object", "properties": {"a": {"enum": ["x", "y"]}}, "required": ["a"]}
    tools = [{"name": f"get_{number}", "inputSchema": schema} for number in range(100)]
    await once("route_step", goal="Open 2500", snapshot=page, tools=tools)
    questions = server.requests[0].payload["questions"].values()
    assert 26 < len(questions) <= 64 and max(len(each["criteria"]) for each in questions) == 26
    assert any("e2500" in each["criteria"] for each in questions)


@pytest.mark.parametrize(
    ("status", "body", "advice"),
    [
        (404, "404 page not found", "0.35 or later"),
        (404, {"error": "model 'nimble' not found"}, "`ollama pull nimble`"),
        (400, {"error": "llama3 does not support decision"}, "a decision model"),
    ],
)
async def test_a_failure_says_what_to_do_and_stops_a_batch(ollama, cli, status, body, advice):
    server = ollama({"fault": status, "body": body})
    items = [f"item {number}" for number in range(100)]
    ran = await anyio.to_thread.run_sync(lambda: cli("batch", "-q", "Is it?", stdin="\n".join(items)))
    assert (ran.code, ran.out, advice in ran.err) == (4, "", True)
    with pytest.raises(jev_mcp.BackendError, match=advice):
        jev_mcp.batch(items, BOOLEAN)
    assert len(server.requests) < 50
    async with connect() as client:
        assert advice in await error_of(client, "jev_evaluate", state="x", questions=BOOLEAN)


def test_a_server_that_is_not_running_says_how_to_start_it(cli, configure):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        configure(f'backend = "ollama"\nbackends.ollama.base_url = "http://127.0.0.1:{closed.getsockname()[1]}"')
        ran = cli("ask", "text", "-q", "Is it?")
    assert ran.code == 5 and ". Start Ollama with `ollama serve`" in ran.err


async def test_a_state_too_long_for_the_model_is_cut_and_says_so(ollama):
    ollama({"cases": [{"times": 1, "fault": 400, "body": {"error": "too many tokens (input is never truncated)"}}]})
    assert (await once("jev_evaluate", state="word " * 5000, questions=BOOLEAN))["elided_chars"] > 10_000
