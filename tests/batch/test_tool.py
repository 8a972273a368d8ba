import json

import pytest

from tests.support import BOOLEAN, call, connect, error_of, once, sent, token

pytestmark = pytest.mark.anyio


def items(*texts):
    return [{"id": f"i{number}", "state": text} for number, text in enumerate(texts)]


async def test_results_keep_their_order_and_a_failed_item_has_only_an_error(fake):
    slow = {"state": "slow", "delay_ms": 50, "answers": {"urgent": 0.9}}
    fake.play({"cases": [slow, {"state": "odd", "fault": "out-of-range"}]})
    result = await once("jev_batch", items=items("slow", "odd", " ", {"a": 1}), questions=BOOLEAN)
    first, odd, blank, last = result["results"]
    assert first == {"id": "i0", "answers": {"urgent": {"type": "boolean", "probability": 0.9}}}
    assert (odd.keys(), odd["error"]["kind"], blank["error"]["kind"]) == ({"id", "error"}, "response", "input")
    assert (last["id"], result["failed"], result["model"]) == ("i3", 2, "fake")


async def test_a_policy_gives_each_item_a_verdict(fake):
    fake.play({"cases": [{"state": "wipe", "answers": {"destroys": 0.8}}]})
    result = await once("jev_batch", items=json.dumps(items("look", "wipe")), policy="shell-safety")
    assert [each["verdict"] for each in result["results"]] == ["allow", "block"]


async def test_two_hundred_items_report_progress_and_identical_ones_are_asked_once(fake, configure):
    configure("cache_seconds = 0")
    heard = []

    async def progress(done, total, _):
        heard.append((done, total))

    async with connect() as client:
        arguments = {"items": items(*["a", "b"] * 100), "questions": BOOLEAN}
        result = await client.call_tool("jev_batch", arguments, progress_callback=progress)
    assert len(result.structured_content["results"]) == 200
    assert (len(fake.requests), max(heard)) == (2, (200, 200))
    assert result.structured_content["usage"]["output_tokens"] == 40


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([], "1 to 200"),
        (items(*["a"] * 201), "1 to 200"),
        (["a"], "Item 1 must be"),
        ([{"id": "a", "text": "b"}], "Item 1 must be"),
        ([{"id": [1], "state": "b"}], "its id"),
        (items("a") * 2, "Item 2 repeats the id of item 1"),
    ],
)
async def test_bad_items_are_refused_before_anything_is_sent(fake, given, cause):
    async with connect() as client:
        assert cause in await error_of(client, "jev_batch", items=given, questions=BOOLEAN)
    assert not fake.requests


async def test_with_no_key_it_says_how_to_get_one():
    async with connect() as client:
        assert "jev-mcp login" in await error_of(client, "jev_batch", items=items("a"), questions=BOOLEAN)


async def test_a_refused_key_ends_the_call(fake):
    fake.play({"fault": 401})
    async with connect() as client:
        assert "(auth)" in await error_of(client, "jev_batch", items=items(*map(str, range(99))), questions=BOOLEAN)
    assert len(fake.requests) <= 8


async def test_answers_are_returned_when_the_credit_runs_out_halfway(fake):
    fake.play({"fault": 402, "cases": [{"state": "a", "fault": None}]})
    first, second = (await once("jev_batch", items=items("a", "b"), questions=BOOLEAN))["results"]
    assert "answers" in first and second["error"]["kind"] == "billing"


async def test_credentials_are_masked_in_states_and_ids(fake):
    given = [{"id": token(seed), "state": f"use {token(seed)}"} for seed in (1, 2)]
    result = await once("jev_batch", items=given, questions=BOOLEAN)
    assert "ghp_" not in json.dumps(result) + sent(fake)
    assert len({each["id"] for each in result["results"]}) == 2 and result["results"][0]["masked"] == 1


async def test_failing_items_do_not_make_other_tools_skip_the_backend(fake):
    fake.play({"cases": [{"state": "bad", "fault": 500}]})
    async with connect() as client:
        assert (await call(client, "jev_batch", items=items("bad"), questions=BOOLEAN))["failed"] == 1
        assert "answers" in await call(client, "jev_evaluate", state="good", questions=BOOLEAN)
