import asyncio

import pytest

from jev_mcp.checks.batch import pace as batch_pace
from jev_mcp.client.client import Client
from jev_mcp.client.limits import Limits
from jev_mcp.errors import BackendError
from jev_mcp.fake import FakeJev
from tests.batch.support import lines, rows, states


@pytest.fixture
def in_flight(monkeypatch):
    """How many requests were open as each began, and whether a 429 had been seen by then."""
    seen, ask, now = [], Client.ask, {"open": 0, "limited": False}

    async def counting(*arguments, **options):
        now["open"] += 1
        seen.append((now["open"], now["limited"]))
        try:
            await asyncio.sleep(0.02)
            return await ask(*arguments, **options)
        except BackendError:
            now["limited"] = True
            raise
        finally:
            now["open"] -= 1

    monkeypatch.setattr(Client, "ask", counting)
    return seen


def test_a_429_halves_the_concurrency_and_fails_nothing(batch, fake, in_flight):
    fake.play({"cases": [{"fault": 429, "times": 8, "headers": {"retry-after-ms": "1"}}]})
    ran = batch("-j", 8, stdin=lines(16))
    assert (ran.code, len(rows(ran.out)), len(fake.requests)) == (0, 16, 24)
    assert next(count for count, limited in in_flight if limited) <= 4


def test_the_concurrency_is_never_exceeded(batch, in_flight):
    batch("-j", 3, stdin=lines(12))
    assert 1 < max(count for count, _ in in_flight) <= 3


def test_a_batch_waits_for_the_request_cap(batch, fake, monkeypatch):
    waits = iter([0, *[0.001] * 50])
    monkeypatch.setattr(Limits, "take_turn", lambda *_: next(waits, 0))
    monkeypatch.setattr(batch_pace, "RATE_LIMIT_PATIENCE_SECONDS", -1)
    assert (batch(stdin=lines(3)).code, len(fake.requests), next(waits, None)) == (0, 3, None)


@pytest.mark.parametrize("fault", [503, "reset"])
def test_a_short_outage_fails_no_record(batch, fake, fault):
    fake.play({"cases": [{"fault": fault, "times": 30}]})
    ran = batch(stdin=lines(60))
    assert (ran.code, [row["id"] for row in rows(ran.out)]) == (0, list(range(1, 61)))


def test_a_record_that_always_fails_is_one_row_with_an_error(batch, fake, monkeypatch):
    monkeypatch.setattr(batch_pace, "OUTAGE_PATIENCE_SECONDS", -1)
    fake.play({"cases": [{"state": "record 2", "fault": 500}]})
    ran = batch("-j", 1, stdin=lines(4))
    assert [row.get("error", {}).get("kind") for row in rows(ran.out)] == [None, "server", None, None]
    assert (ran.code, states(fake).count("record 2")) == (6, batch_pace.TRIES)


@pytest.mark.parametrize(
    ("script", "code", "cause"),
    [
        ({"fault": 500}, 4, "so the batch stops"),
        ({"fault": "reset"}, 5, "so the batch stops"),
        ({"fault": 429}, 4, "so the batch stops"),
        ({"fault": 401}, 3, "Check the key"),
        ({"fault": 402}, 3, "credit"),
    ],
)
def test_a_dead_backend_or_a_refused_key_ends_the_run(batch, fake, monkeypatch, script, code, cause):
    monkeypatch.setattr(batch_pace, "OUTAGE_PATIENCE_SECONDS", -1)
    monkeypatch.setattr(batch_pace, "RATE_LIMIT_PATIENCE_SECONDS", -1)
    fake.play(script)
    ran = batch(stdin=lines(5000))
    assert (ran.code, ran.out) == (code, "")
    assert cause in ran.err and len(fake.requests) < 30


def test_an_order_to_wait_for_hours_ends_the_run(batch, fake):
    fake.play({"fault": 429, "headers": {"retry-after": "7200"}})
    ran = batch(stdin=lines(1))
    assert ran.code == 4 and "7200 s" in ran.err


def test_a_rate_limit_behind_a_dead_first_backend_is_waited_out(batch, fake, monkeypatch):
    fake.play({"cases": [{"fault": 429, "times": 6}]})
    with FakeJev({"fault": 401}) as dead:
        monkeypatch.setenv("JEV_MCP_BASE_URL", dead.url)
        ran = batch("--backend", "compatible,typesafe", stdin=lines(1))
    assert (ran.code, ran.json["backend"]) == (0, "typesafe")


def test_many_bad_records_among_good_ones_are_not_taken_for_a_dead_backend(batch, fake, monkeypatch):
    monkeypatch.setattr(batch_pace, "OUTAGE_PATIENCE_SECONDS", -1)
    monkeypatch.setattr(batch_pace, "WITNESSES", 2)
    monkeypatch.setattr(batch_pace, "backoff", lambda *terms: pauses.append(terms) or 0)
    pauses = []
    fake.play({"cases": [{"contains": "bad", "fault": 500}]})
    ran = batch("-j", 1, stdin="".join(f"bad {number}\ngood {number}\n" for number in range(12)))
    assert (ran.code, any(pauses)) == (6, False) and "12 asked, 0 reused, 12 failed" in ran.err
