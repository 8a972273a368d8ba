"""Each planted secret goes through every interface, and then every byte sent, printed or stored is searched."""

import json
from typing import Any, NamedTuple

import pytest

import jev_mcp
from tests.hosts.events import HOSTS, after, before, prompt
from tests.made_up import fill
from tests.support import BOOLEAN, call, connect, sent, write

PASSWORD, ENCODED, LONG = fill("«{a12}7x» «{encoded}» «{a5000}»").secrets
KEY = fill("{key}").output.split()
POLICY = '[questions.urgent]\ntype = "boolean"\ninstructions = "Is it urgent?"\nask_at = 0.5'


class Planted(NamedTuple):
    data: Any
    secret: str = PASSWORD


PLANTED = {
    "kubernetes secret": Planted({"apiVersion": "v1", "data": {"dsn": ENCODED}, "kind": "Secret"}, ENCODED),
    "key as lines": Planted(
        {"source": [f"{line}\n" for line in ("-----BEGIN PRIVATE KEY-----", *KEY, "-----END PRIVATE KEY-----")]}, KEY[1]
    ),
    "jwk": Planted({"kty": "RSA", "e": "AQAB", "d": LONG[:128]}, LONG[:128]),
    "parameter": Planted([{"ParameterKey": "DBPassword", "ParameterValue": PASSWORD}]),
    "value before name": Planted({"VALUE": PASSWORD, "scope": "prod", "NAME": "DB_PASSWORD"}),
    "header pair": Planted({"headers": [["X-Api-Key", PASSWORD]]}),
    "flat headers": Planted({"rawHeaders": ["Host", "acme.io", "X-Api-Key", PASSWORD]}),
    "several lines": Planted({"password": f"{PASSWORD}\nsecond"}),
    "long": Planted({"api_key": LONG}, LONG[-40:]),
    "number": Planted({"password": 48291377}, "48291377"),
    "spaces": Planted({"password": "Blue Horse42"}, "Horse42"),
    "blob": Planted({"blob": f"DB_PASSWORD={PASSWORD}"}),
    "beside an image": Planted({"type": "image", "caption": f"DB_PASSWORD={PASSWORD}"}),
    "as a key": Planted({"password": PASSWORD, "seen": {PASSWORD: 1}}),
    "yaml as lines": Planted({"lines": ["env:", "- name: DB_PASSWORD", f"  value: {PASSWORD}"]}),
}


@pytest.fixture(params=PLANTED.values(), ids=PLANTED)
def planted(request):
    return request.param


@pytest.fixture
def assert_kept(planted, fake, home):
    """That the secret is in nothing that was given back, sent or stored, and that a placeholder is."""

    def check(*given_back):
        stored = [path.read_text("utf-8") for path in home.rglob("*") if path.is_file() and path.stem != "input"]
        everything = "\n".join([*map(str, given_back), sent(fake), *stored])
        assert planted.secret not in everything
        assert "[masked:" in everything

    return check


def beside(planted):
    """A text in which nothing gives the secret away."""
    return f"tried {planted.secret} twice" if planted.secret in (PASSWORD, ENCODED, "48291377") else "tried twice"


def test_the_command_line(cli, project, planted, assert_kept):
    arguments = json.dumps({"body": planted.data, "note": beside(planted)})
    write(project / "mine.toml", POLICY)
    records = [{"text": beside(planted), "urgent": True}, {"text": "b", "unsent": planted.data, "urgent": False}]
    write(project / "input.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    runs = [
        cli("ask", "-q", f"Who {beside(planted)}?", stdin=json.dumps(planted.data)),
        cli("check", "--tool", "Task", "--request", beside(planted), arguments),
        cli("batch", "-q", "Is it?", "--output-format", "csv", stdin=arguments),
        cli("batch", "-q", f"Who {beside(planted)}?", "input.jsonl", "--out", "out.csv"),
        cli("calibrate", "mine.toml", "input.jsonl", "--state", "text", "--answers", "a.jsonl", "--report", "r.html"),
        cli("log", "--json"),
    ]
    assert [ran.code for ran in runs] == [0] * len(runs)
    assert_kept(*runs)


def test_plain_lines_are_masked_as_well_as_scan_masks_them(cli, planted, fake):
    text = json.dumps(planted.data, indent=2)
    scanned = cli("scan", "--json", stdin=text).json.get("masked_output", text)
    ran = cli("batch", "-q", "Is it?", "--input-format", "lines", "--output-format", "csv", stdin=text)
    assert (planted.secret in ran.out) <= (planted.secret in scanned)


@pytest.mark.anyio
async def test_the_tools(planted, assert_kept, configure):
    configure("router.enabled = true")
    items = [{"id": beside(planted), "state": beside(planted)}, {"state": planted.data}]
    steps = [{"tool": "send", "arguments": {"body": planted.data}}]
    async with connect() as client:
        results = [
            await call(client, "jev_evaluate", state=[beside(planted), planted.data], questions=BOOLEAN),
            await call(client, "jev_batch", items=items, questions=BOOLEAN),
            await call(client, "gate_check", tool="send", arguments={"body": planted.data}, request=beside(planted)),
            await call(client, "route_step", goal=beside(planted), snapshot='- link "Home" [ref=e2]', recent=steps),
        ]
    assert_kept(results)


def test_python(planted, assert_kept):
    arguments = {"command": f"rm -rf '/srv/{beside(planted)}'", "env": planted.data}
    results = jev_mcp.evaluate(planted.data, BOOLEAN), jev_mcp.gate_check(tool="bash", arguments=arguments)
    assert results[1].reasons
    assert_kept(results)


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_the_hooks(cli, configure, planted, assert_kept, host):
    configure('mode = "enforce"\ngate.tools = ["*"]\noutput.tools = ["*"]')
    output = {"result": planted.data, "note": beside(planted)}
    events = [
        before(host=host, tool="mcp__acme__send", arguments=output),
        after(output, host, tool="mcp__acme__get", arguments={"id": 1}),
    ]
    replies = [cli("hook", stdin=json.dumps(event)).out for event in events]
    assert "[masked:" in replies[1]
    assert_kept(*replies)


@pytest.mark.parametrize("planted", [Planted(f"Log in as ada. The password is {PASSWORD}")])
@pytest.mark.parametrize("mode", ["shadow", "guard", "enforce"])
@pytest.mark.parametrize("host", HOSTS)
def test_a_password_in_a_prompt_stays_one_for_the_conversation(cli, configure, planted, assert_kept, host, mode):
    configure(f'mode = "{mode}"')
    events = [
        prompt(planted.data, host),
        before(f"frobnicate ada {PASSWORD} --all", host),
        prompt("Go on.", host),
        before(f"rm -rf /srv/{PASSWORD}", host),
        after(f"Exit code: 9\nthe widgets refuse {PASSWORD}", host),
    ]
    assert_kept(*(cli("hook", stdin=json.dumps(event)) for event in events), cli("approve"), cli("log"))


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("gate_check", {"command": "PASSWORD=Harbor42x deploy"}),
        ("output_check", {"output": "PASSWORD=Harbor42x"}),
        ("jev_evaluate", {"state": {"password": "Harbor42x"}, "policy": "moderation"}),
        ("jev_batch", {"items": [{"state": "PASSWORD=Harbor42x"}], "policy": "moderation"}),
    ],
)
@pytest.mark.anyio
async def test_a_direct_call_that_cannot_be_masked_in_time_is_refused(fake, monkeypatch, tool, arguments):
    monkeypatch.setattr("jev_mcp.local.secrets.clock.SECONDS", -1)
    async with connect() as client:
        result = await client.call_tool(tool, arguments)
    assert "could not be masked within" in result.content[0].text and not fake.requests
