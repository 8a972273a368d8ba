import pytest

import jev_mcp
from tests.support import BOOLEAN, KEY, UNKNOWN_COMMAND, token


def test_the_plain_functions_need_no_event_loop(fake):
    assert jev_mcp.gate_check("rm -rf /").verdict == "block"
    assert jev_mcp.gate_check(UNKNOWN_COMMAND).basis == "jev"
    assert jev_mcp.output_check(token()).leak
    assert jev_mcp.to_json(jev_mcp.evaluate("x", BOOLEAN).answers) == {
        "urgent": {"type": "boolean", "probability": 0.01}
    }


def test_errors_are_typed():
    with pytest.raises(jev_mcp.BackendError) as raised:
        jev_mcp.evaluate("x", BOOLEAN)
    assert raised.value.kind == "no_backend"
    with pytest.raises(jev_mcp.InputError, match="JSON cannot carry"):
        jev_mcp.evaluate({"when": object()}, BOOLEAN)


def test_text_that_is_not_valid_unicode_is_still_judged(fake):
    assert jev_mcp.gate_check(f"{UNKNOWN_COMMAND} \udcff").basis == "jev"


@pytest.mark.anyio
async def test_a_judge_keeps_its_connection_and_takes_settings(fake):
    async with jev_mcp.Judge({"gate.cuts": {"destructive": 0.01}}) as judge:
        assert (await judge.gate_check(UNKNOWN_COMMAND)).verdict == "ask"
        assert (await judge.evaluate("x", policy="moderation")).verdict == "allow"
        assert KEY not in repr(judge.settings())
    assert fake.counts["connections"] == 1


def test_every_public_name_loads():
    assert [getattr(jev_mcp, name).__name__ for name in jev_mcp.__all__] == jev_mcp.__all__
