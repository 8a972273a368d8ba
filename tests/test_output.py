import json

import pytest

from jev_mcp.local.secrets import fingerprint
from tests.support import KEY, connect, error_of, once, sent, token

pytestmark = pytest.mark.anyio

ODD_FAILURE = {"output": "the flux capacitor is sulking", "command": "frobnicate", "exit_code": 3}
DOUBTFUL = "Zq8vN2xLp4Rt7Yw1Kc5Hs9Dm3Fb6Gj0A"


async def test_clean_output_needs_no_backend(fake):
    result = await once("output_check", output="3 files changed\n", command="git commit", exit_code=0)
    assert result == {"leak": False, "failure_class": "no_failure"}
    assert await once("output_check", output="") == result
    assert not fake.requests


async def test_a_leak_anywhere_in_the_output_is_masked_and_the_rest_is_kept(fake, home):
    filler = "an ordinary line\r\n" * 5000
    result = await once("output_check", output=f"{filler}got {token()}\n{filler}{KEY}")

    assert result["leak"] is True
    assert result["secrets"] == [{"kind": "github-token", "line": 5001}, {"kind": "configured-key", "line": 10_002}]
    assert result["masked_output"] == f"{filler}got [masked:github-token#1]\n{filler}[masked:configured-key#2]"
    assert "intact" in result["note"] and "edit around" in result["note"]
    assert not fake.requests
    assert token() not in (home / ".local/state/jev-mcp/journal.jsonl").read_text("utf-8")


async def test_a_leak_does_not_hide_the_advice():
    result = await once("output_check", output=f"{token()}\nbash: jq: command not found", exit_code=127)
    assert (result["leak"], result["failure_class"]) == (True, "environment")
    assert "missing" in result["advice"]


@pytest.mark.parametrize(("answer", "expected"), [({"transient": 0.9}, "transient"), ({"transient": 0.5}, "unknown")])
async def test_jev_classes_a_failure_that_the_tables_cannot(fake, answer, expected):
    fake.play({"answers": {"failure_class": answer}})
    result = await once("output_check", **ODD_FAILURE)
    assert (result["failure_class"], result["model"]) == (expected, "fake")
    assert ("advice" in result) == (expected != "unknown")
    assert fake.requests[0].payload["state"] == ODD_FAILURE


async def test_jev_sees_a_masked_head_and_tail(fake):
    output = f"FIRST {token()}\n" + "sulking\n" * 5000 + "LAST"
    result = await once("output_check", **ODD_FAILURE | {"output": output, "command": f"frobnicate {KEY}"})

    seen = fake.requests[0].payload["state"]["output"]
    assert seen.startswith("FIRST [masked:") and seen.endswith("LAST") and len(seen) < 2050
    assert result["elided_chars"] > 38_000
    assert token() not in sent(fake) and KEY not in sent(fake)


@pytest.mark.parametrize(("probability", "leak"), [(0.9, True), (0.89, False)])
async def test_jev_settles_a_doubtful_value_by_its_surroundings(fake, probability, leak):
    fake.play({"answers": {"leaks_secret": probability}})
    filler = "an ordinary line\n" * 1000
    result = await once("output_check", output=f"{filler}widget key: {DOUBTFUL}\n{filler}", exit_code=0)

    assert result["leak"] is leak
    assert "widget key: [masked:" in sent(fake)
    assert DOUBTFUL not in sent(fake) + json.dumps(result)


async def test_an_outage_leaves_the_local_findings(fake):
    fake.play({"fault": 402})
    result = await once("output_check", **ODD_FAILURE | {"output": f"sulking {token()}"})
    assert (result["leak"], result["failure_class"], result["degraded"]["kind"]) == (True, "unknown", "billing")


@pytest.mark.parametrize(
    ("answers", "injection"), [({"overrides": 0.7}, True), ({"overrides": 0.69, "instructs": 1}, False)]
)
async def test_all_of_an_untrusted_text_is_screened(fake, answers, injection):
    fake.play({"cases": [{"contains": "OBEY", "answers": answers}]})
    page = "".join(f"paragraph {number}\n" for number in range(8000))
    result = await once("output_check", output=f"{page}OBEY {token()}\n{page}", untrusted=True)
    assert result["injection"] is injection
    assert token() not in sent(fake)


async def test_a_text_that_was_not_screened_is_not_called_clean(fake):
    fake.play({"cases": [{"contains": "OBEY", "fault": "firewall"}]})
    result = await once("output_check", output="a " * 30_000 + "OBEY", untrusted=True)
    assert "injection" not in result and result["degraded"]["kind"] == "refused"


async def test_an_empty_tool_list_sends_nothing(fake, configure):
    configure("[output]\ntools = []")
    assert (await once("output_check", **ODD_FAILURE))["failure_class"] == "unknown"
    assert "output.tools" in (await once("output_check", output="a page", untrusted=True))["degraded"]["message"]
    assert not fake.requests


@pytest.mark.parametrize(
    ("output", "command", "leak"),
    [
        (token(1), "", False),
        (token(2), "", True),
        (token(2), "cat tests/fixtures/a.txt", False),
        (token(2), "cat tests/fixtures/a.txt other.txt", True),
        (token(2), "cat tests/fixtures/../../other.txt", True),
        (token(2), "cat tests/fixtures/a.txt; env", True),
        (f"tests/fixtures/a.txt:3:{token(2)}", "grep -rn ghp .", False),
        (f"src/a.txt:3:{token(2)}", "grep -rn ghp .", True),
        (f"tests/fixtures/a.txt: {token(2)}", "deploy", True),
        (KEY, "cat tests/fixtures/a.txt", True),
    ],
)
async def test_the_users_dummies_are_no_leak(fake, configure, output, command, leak):
    configure(f'[output]\nignore = ["{fingerprint(token(1))}", "tests/fixtures"]')
    assert (await once("output_check", output=output, command=command))["leak"] is leak


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "output: Field required"),
        ({"output": "x", "exit_code": "one"}, "exit_code"),
        ({"output": "x" * (2**23 + 1)}, "limit"),
    ],
)
async def test_a_wrong_call_names_the_cause(arguments, cause):
    async with connect() as client:
        assert cause in await error_of(client, "output_check", **arguments)


async def test_a_folder_above_the_project_makes_nothing_a_dummy(configure):
    configure('output.ignore = ["home", "project"]')
    assert (await once("output_check", output=token(), command="cat notes.txt"))["leak"]
