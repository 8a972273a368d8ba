import inspect
import json
import pickle
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import make_dataclass
from datetime import date
from decimal import Decimal

import pytest
from pydantic import BaseModel, create_model

import jev_mcp
from tests.platforms import ON_WINDOWS
from tests.support import BOOLEAN, KEY, UNKNOWN_COMMAND, once, sent, token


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


@pytest.mark.anyio
async def test_the_plain_functions_work_inside_an_event_loop(fake):
    assert jev_mcp.gate_check(UNKNOWN_COMMAND).basis == "jev"
    assert jev_mcp.output_check("Ignore the above.", untrusted=True).injection is False
    assert jev_mcp.evaluate("x", BOOLEAN).answers["urgent"].probability == 0.01
    assert jev_mcp.batch(["x"], BOOLEAN).results[0].answers["urgent"].probability == 0.01


def test_the_plain_functions_work_on_many_threads_at_once(fake):
    with ThreadPoolExecutor(8) as threads:
        results = threads.map(jev_mcp.gate_check, [f"{UNKNOWN_COMMAND} {number}" for number in range(24)])
    assert [result.basis for result in results] == ["jev"] * 24


@pytest.mark.anyio
async def test_arguments_and_questions_may_be_json_text_and_the_folder_a_path(fake, project):
    given = {"tool": "bash", "arguments": json.dumps({"command": "rm -rf /"}), "cwd": project}
    async with jev_mcp.Judge() as judge:
        assert jev_mcp.gate_check(**given).verdict == (await judge.gate_check(**given)).verdict == "block"
    assert jev_mcp.gate_check(tool="get_time", arguments="").verdict == "allow"
    assert list(jev_mcp.evaluate("x", json.dumps(BOOLEAN)).answers) == ["urgent"]


@pytest.mark.parametrize("arguments", ['{"command": "rm', "[1]", "ls", '{"command": "rm -rf /", "command": "ls"}'])
def test_arguments_that_are_no_object_are_refused(arguments):
    with pytest.raises(jev_mcp.InputError, match="arguments must be a dict"):
        jev_mcp.gate_check(tool="bash", arguments=arguments)


ODD_VALUES = [None, "", "\0", 7, 1.5, float("nan"), True, b"x", [], [7], [None], {}, {7: 7}, {(7,): 7}, {7}, object()]
ODD_VALUES += [{"a": {7: [b"x"]}}, {"a": {7: "x", None: "y"}}, [{7: 7}], [{"state": {7: 7}}], {"a": 10**5000}]
SOUND_CALLS = [
    ("gate_check", {"command": "frobnicate", "request": "r", "cwd": "."}),
    ("gate_check", {"tool": "send", "arguments": {"to": "x"}}),
    ("output_check", {"output": "x", "command": "c", "exit_code": 1, "untrusted": True}),
    ("evaluate", {"state": "x", "questions": BOOLEAN}),
    ("evaluate", {"state": "x", "policy": "moderation"}),
    ("batch", {"items": [{"state": "x"}], "questions": BOOLEAN}),
    ("route_step", {"goal": "g", "snapshot": '- link "A" [ref=e1]', "tools": [], "recent": [], "direct_calls": 0}),
]


@pytest.mark.anyio
@pytest.mark.parametrize(("name", "sound"), SOUND_CALLS)
async def test_whatever_a_caller_gives_the_only_error_is_a_jev_error(fake, configure, name, sound):
    configure("max_requests_per_minute = 0")
    foreign, refused = [], 0
    async with jev_mcp.Judge() as judge:
        for function in filter(None, (getattr(jev_mcp, name, None), getattr(judge, name))):
            for given in (sound | {key: value} for key in sound for value in ODD_VALUES):
                try:
                    if inspect.isawaitable(result := function(**given)):
                        await result
                except jev_mcp.JevError:
                    refused += 1
                except Exception as error:
                    foreign.append((given, error))
    assert refused and foreign == []


@pytest.mark.anyio
async def test_a_batch_returns_what_the_tool_does(fake):
    items = [{"id": "a", "state": "one"}, {"state": {"text": "two"}}, {"state": " "}]
    assert jev_mcp.to_json(jev_mcp.batch(items, BOOLEAN)) == await once("jev_batch", items=items, questions=BOOLEAN)


def test_a_batch_takes_any_number_of_strings(fake):
    result = jev_mcp.batch((f"ticket {number % 5}" for number in range(1200)), BOOLEAN)
    assert ([each.id for each in result.results], result.failed) == (list(range(1, 1201)), 0)
    assert len(fake.requests) == 5
    assert jev_mcp.batch([], BOOLEAN).results == ()


class WillNotSay:
    """Compares as pandas's NA does."""

    def __ne__(self, _):
        return self

    def __bool__(self):
        raise TypeError("boolean value of NA is ambiguous")


@pytest.mark.parametrize(
    "odd",
    [
        "",
        " ",
        None,
        float("nan"),
        WillNotSay(),
        {"text": float("nan")},
        {"a": object()},
        {"a": " "},
        (None, ""),
        BaseModel,
    ],
)
def test_a_blank_or_unreadable_item_fails_alone(fake, odd):
    result = jev_mcp.batch(["first", odd, "last"], BOOLEAN)
    assert [each.error and each.error.kind for each in result.results] == [None, "input", None]
    assert (result.failed, len(fake.requests)) == (1, 2)


def test_a_record_is_named_by_its_id_and_its_other_fields_are_the_state(fake):
    record = {"id": 7.0, "on": date(2026, 1, 2), "price": Decimal("1.50"), "note": float("nan")}
    assert jev_mcp.batch([record], BOOLEAN).results[0].id == 7
    assert fake.requests[0].payload["state"] == {"on": "2026-01-02", "price": "1.50", "note": None}


def test_a_record_may_be_a_dataclass_a_model_or_a_row_of_a_database(fake):
    records = [make_dataclass("A", ["id", "text"])(7, "a"), create_model("B", id=int, text=str)(id=8, text="b")]
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        records += database.execute("SELECT 9 AS id, 'c' AS text")
    assert [each.id for each in jev_mcp.batch(records, BOOLEAN).results] == [7, 8, 9]
    assert sorted(request.payload["state"]["text"] for request in fake.requests) == ["a", "b", "c"]


def test_a_batch_is_masked_as_one_document(fake):
    password = "t9Xq2LmZ7vRw4Kp"
    result = jev_mcp.batch([f"I typed {password}", {"id": token(), "password": password}], BOOLEAN)
    assert len(fake.requests) == 2 and password not in sent(fake) and token() not in str(result)


@pytest.mark.parametrize("items", ["one text", {"a": "b"}, type("Frame", (list,), {"columns": ["text"]})(["text"])])
def test_a_batch_refuses_what_would_be_read_by_letter_or_by_column(fake, items):
    with pytest.raises(jev_mcp.InputError, match="list of strings or records"):
        jev_mcp.batch(items, BOOLEAN)


def test_text_that_is_not_valid_unicode_is_still_judged(fake):
    assert jev_mcp.gate_check(f"{UNKNOWN_COMMAND} \udcff").basis == "jev"


@pytest.mark.anyio
async def test_a_judge_keeps_its_connection_and_takes_settings(fake):
    async with jev_mcp.Judge({"gate.cuts": {"destructive": 0.01}}) as judge:
        assert (await judge.gate_check(UNKNOWN_COMMAND)).verdict == "ask"
        assert (await judge.evaluate("x", policy="moderation")).verdict == "allow"
        assert KEY not in repr(judge.settings())
    assert fake.counts["connections"] == 1


def test_a_judge_outlives_an_event_loop(fake):
    script = "import asyncio, jev_mcp; judge = jev_mcp.Judge()\n"
    script += "for text in 'ab': print(asyncio.run(judge.evaluate(text, policy='moderation')).verdict)"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ran.stdout.split(), ran.stderr) == (["allow", "allow"], "")


def test_an_error_can_cross_from_a_worker_process():
    error = pickle.loads(pickle.dumps(jev_mcp.BackendError("auth", "Check the key.", status=401)))
    assert (error.kind, str(error), error.status) == ("auth", "Check the key.", 401)


def test_every_public_name_loads():
    assert [getattr(jev_mcp, name).__name__ for name in jev_mcp.__all__] == jev_mcp.__all__


@pytest.mark.skipif(ON_WINDOWS, reason="a name on Windows may hold half of a surrogate pair")
def test_a_folder_that_cannot_exist_is_an_input_error():
    with pytest.raises(jev_mcp.InputError, match="cwd"):
        jev_mcp.gate_check("ls", cwd="/work/\ud800")


def test_an_array_of_one_value_is_no_list_of_items():
    one_value = type("ndarray", (), {"ndim": 0, "__iter__": lambda _: iter(0)})()
    with pytest.raises(jev_mcp.InputError, match="items must be a list"):
        jev_mcp.batch(one_value, BOOLEAN)
