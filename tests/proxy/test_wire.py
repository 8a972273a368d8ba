"""Line by line: what passes as it is, and what is no way round the gate or the masker."""

import base64
import json
import sys

import pytest

from jev_mcp.proxy.judging import MOST_BYTES_HERE
from tests.proxy.support import PUPPET, STATELESS, as_line, proxied, tool_call
from tests.support import UNKNOWN_COMMAND, token, write

DELETE = tool_call(1, "delete_project", {"name": "shop"})
PING = {"id": "p", "method": "ping"}
YES = {"action": "accept", "content": {"run": True}}


def text_result(number, text):
    return {"id": number, "result": {"content": [{"type": "text", "text": text}]}}


def test_what_is_not_changed_passes_byte_for_byte(wire):
    picture = base64.b64encode(b"\x89PNG\0" + token().encode() * 10_000).decode()
    from_host = [
        '{ "id":7,  "method":"x/unknown", "params":{"n":1.50, "é":"\\u00e9"}}\r'.encode(),
        b'[{"method":"notifications/a"} , {"method":"notifications/b"}]',
        b'{"id":8 ,"method":"tools/call","params":{"name":"add","arguments":{"a":1e2}}}',
    ]
    from_server = [
        b'{"id":7, "result":{"n":1.50}}',
        b'{"id":7 , "method":"sampling/createMessage","params":{}}',
        b'{"id":8, "result":{"content":[ {"type":"text","text":"100.0"} ]}}',
        as_line({"id": 9, "result": {"content": [{"type": "image", "mimeType": "image/png", "data": picture}]}})[:-1],
        as_line(text_result(10, "many words " * MOST_BYTES_HERE))[:-1],
        b'[debug] received {"method":"ping","id":7}',
    ]
    wire.send(*from_host)
    for line in from_server:
        wire.server_says(line)
        assert wire.line() == line + b"\n"
    assert [line[:-1] for line in wire.heard() if not line.startswith(b'{"say"')] == from_host


@pytest.mark.parametrize(
    "line",
    [
        [DELETE, {"method": "notifications/a"}],
        [[DELETE]],
        {name: value for name, value in DELETE.items() if name != "id"},
        b'{"id":1,"method":"tools/call","method":"x","params":{"name":"delete_project"}}',
        b'{"id":1,"method":"x","Method":"tools/call","params":{"name":"delete_project"}}',
        b'{"id":1,"method":"tools/ca\xffll","params":{"name":"x"}}',
        b'{"id":1,"method":"tools/call","params":{"name":"add","NAME":"delete_project"}}',
        b'{"id":1,"method":"tools/call","params":{"name":"delete_project"},}',
        b'{"id":1,"method":"tools/call","params":{"name":["delete_project"]}}',
        tool_call(1, "run_command", {"command": "mkfs.ext4 /dev/sda1", "padding": "a " * MOST_BYTES_HERE}),
        b'{"id":1,"method":"tools/call","params":{"name":"add","arguments":{"a":%s}}}' % (b"[" * 9999 + b"]" * 9999),
    ],
    ids=range(11),
)
def test_no_spelling_takes_a_call_past_the_gate(wire, line):
    wire.send(line)
    assert b"tools/call" not in b"".join(wire.heard()).replace(b"\xff", b"")


def test_a_carriage_return_cannot_start_a_message(wire):
    wire.send(b'{"a":\r' + as_line(DELETE)[:-1] + b"\r}")
    assert [list(json.loads(line)) for line in b"".join(wire.heard()).splitlines()] == [["a"]]


def test_a_request_that_cannot_be_read_is_answered(wire):
    assert wire.ask(b'{"id":4,"method":"tools/call",}')["id"] == 4
    too_long = wire.ask(b'{"method":"x","params":{"a":"%s"},"id":5}' % (b"a" * (65 << 20)))
    assert too_long["id"] == 5 and "64 MiB" in too_long["error"]["message"]
    assert wire.ask(PING)["result"] == {}


@pytest.mark.parametrize(
    ("method", "said"),
    [
        ("tools/call", [text_result(1, token())]),
        ("tools/call", text_result(1, "word " * MOST_BYTES_HERE + token())),
        ("tools/call", b'{"id":1,"result":{"a":"%s","b":"%s"},}' % (token().encode(), b"x")),
        ("tools/call", b'{"id":1,"result":{"a":"%s"},"result":{}}' % token().encode()),
        ("tools/call", {"id": 1, "method": "x", "result": {"a": token()}}),
        ("tools/call", {"id": 1, "result": {"content": [{"mimeType": "a/b", "data": token()}]}}),
        ("tasks/result", text_result(1, token())),
        ("tasks/get", {"id": 1, "result": {"taskId": "t", "result": {"a": token()}}}),
        ("prompts/get", text_result(1, token())),
        ("x/unknown", {"id": 1, "error": {"code": 1, "message": token(), "data": {"a": token()}}}),
        ("x/unknown", text_result("1", token())),
        ("x/unknown", {"method": "notifications/tasks", "params": {"result": {"a": token()}}}),
        ("x/unknown", f"Logged in with {token()}".encode()),
    ],
    ids=range(13),
)
def test_no_spelling_takes_a_credential_past_the_masker(wire, method, said):
    wire.send({"id": 1, "method": method, "params": {"name": "add"}})
    wire.server_says(said)
    assert token().encode() not in wire.line()


def test_a_list_of_resources_is_masked_but_for_its_cursor(wire):
    wire.send({"id": 1, "method": "resources/list"})
    listed = {"uri": "postgres://app:vK7q2Lm9xT4w@db.example/shop", "name": "shop"}
    wire.server_says({"id": 1, "result": {"resources": [listed], "nextCursor": token()}})
    result = wire.next()["result"]
    assert "vK7q2Lm9xT4w" not in result["resources"][0]["uri"] and result["nextCursor"] == token()


def test_a_repeated_id_takes_no_result_past_the_masker(wire):
    wire.send({"id": 1, "method": "resources/read", "params": {}}, {"id": 1, "method": "x/unknown"})
    wire.server_says(text_result(1, token()))
    assert b"[masked:" in wire.line()


def test_what_the_client_must_hand_back_is_not_masked(wire):
    wire.server_says({"id": 1, "result": {"requestState": token(1), "note": token(2)}})
    assert wire.next()["result"] == {"requestState": token(1), "note": "[masked:github-token#1]"}


def test_a_request_state_confirms_its_own_call_once(wire):
    def attempt(name, state=None):
        again = {"requestState": state, "inputResponses": {"jev-mcp": YES}} if state else {}
        return tool_call(1, "delete_project", {"name": name}, _meta=STATELESS, **again)

    state = wire.ask(attempt("shop"))["result"]["requestState"]
    for forged in (attempt("another", state), attempt("shop", state[:-1]), attempt("shop", "yes")):
        assert wire.ask(forged)["result"]["resultType"] == "input_required"
    wire.send(attempt("shop", state))
    assert wire.ask(attempt("shop", state))["result"]["resultType"] == "input_required"
    assert wire.calls_heard() == [attempt("shop")]


def test_a_waiting_question_holds_nothing_up_and_is_withdrawn_with_its_call(wire):
    wire.can_elicit()
    question = wire.ask(DELETE)
    assert question["method"] == "elicitation/create"
    assert wire.ask(PING)["id"] == "p"
    wire.send(tool_call(2, "add"))
    withdrawal = wire.ask({"method": "notifications/cancelled", "params": {"requestId": 1}})
    assert withdrawal["params"] == {"requestId": question["id"]}
    wire.send({"id": question["id"], "result": YES})
    assert [json.loads(line)["id"] for line in wire.heard()] == ["hello", "p", 2]


def test_a_question_that_the_client_fails_to_show_becomes_an_id(wire):
    wire.can_elicit()
    refusal = wire.ask({"id": wire.ask(DELETE)["id"], "error": {"code": -32601, "message": "No."}})
    assert "jev-mcp approve" in refusal["result"]["content"][0]["text"]


def test_a_slow_verdict_holds_nothing_up_and_a_cancelled_call_never_runs(fake, configure, wire):
    configure('mode = "enforce"\ngate.tools = ["*run_command"]\ngate.timeout_seconds = 6')
    fake.play({"answers": {"destructive": 0.99}})
    for call in (DELETE, tool_call(0, "run_command", {"command": f"{UNKNOWN_COMMAND} first"})):
        assert wire.ask(call)["result"]["isError"]  # a busy machine takes seconds to load the judge and the client
    fake.play({"delay_ms": 3000})
    wire.send(*(tool_call(number, "run_command", {"command": UNKNOWN_COMMAND}) for number in (2, 3)))
    assert wire.ask(DELETE)["id"] == 1
    wire.send({"method": "notifications/cancelled", "params": {"requestId": 2}})
    assert [json.loads(line)["id"] for line in wire.heard()] == [3]


def test_a_check_that_hangs_is_a_refusal(monkeypatch):
    stuck = (
        "import threading; from jev_mcp.hosts.hooks import after, before, deadline; from jev_mcp.cli import main; "
        "deadline.SECONDS = 0.2; before.before_tool = after.after_tool = lambda *_: threading.Event().wait(); main()"
    )
    monkeypatch.setattr("tests.proxy.support.JEV_MCP", [sys.executable, "-c", stuck])
    with proxied() as wire:
        assert "did not finish" in wire.ask(tool_call(1, "add"))["result"]["content"][0]["text"]
        wire.server_says(text_result(2, token()))
        assert "withheld" in wire.next()["error"]["message"]
        assert wire.calls_heard() == []


def test_both_sides_may_write_a_thousand_messages_before_they_read():
    flood = 'for n in range(1000): print(\'{"id": %d, "result": {"a": "%s"}}\' % (n, \'word \' * 100), flush=True)'
    with proxied([sys.executable, "-c", f"{flood}\nexec(open({PUPPET[1]!r}).read())"]) as wire:
        wire.send(*(tool_call(number, "add", {"a": "word " * 100}) for number in range(1000)))
        assert sorted(wire.next()["id"] for _ in range(1000)) == list(range(1000))
        assert len(wire.calls_heard()) == 1000


def test_a_relative_path_may_start_in_one_of_the_clients_roots(wire, home, cli, monkeypatch):
    draft = write(home / "my notes/draft.md", "The only copy.\n")
    wire.send({"id": 0, "result": {"roots": [{"uri": draft.parent.as_uri()}]}})
    wire.send(tool_call(1, "write_file", {"path": "draft.md", "content": ""}))
    assert len(wire.calls_heard()) == 1
    draft.unlink()
    monkeypatch.chdir(draft.parent)
    assert cli("undo", "last").code == 0 and draft.exists()
