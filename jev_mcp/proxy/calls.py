"""Holding each tool call back until its verdict, and the user's word if that is needed, lets it through."""

import threading
from collections.abc import Callable

from jev_mcp.hosts.hooks.dialects import Answer, Json
from jev_mcp.local.controls import plain
from jev_mcp.proxy import confirming
from jev_mcp.proxy.confirming import QUESTION, ROUND_FIELDS
from jev_mcp.proxy.lane import Job, Lane
from jev_mcp.proxy.messages import Message, is_stateless, refusal, table
from jev_mcp.proxy.server import Server

_DECLINED = "jev-mcp asked the user, who did not confirm this call. Do not reach the same effect another way."

Send = Callable[[Message], None]


class _Held:
    def __init__(self, call: Message) -> None:
        self.call = call
        self.question = ""  # the id of the elicitation that it waits for


class Calls:
    def __init__(self, server: Server, to_host: Send, to_server: Send) -> None:
        self.capabilities: Json = {}  # the client's, from the handshake
        self.rounds = confirming.Rounds()
        self.lane: Lane[Answer] = Lane()
        self._server, self._to_host, self._to_server = server, to_host, to_server
        self._held: set[_Held] = set()
        self._lock = threading.Lock()  # a cancellation either finds a call held, or follows it to the server

    def admit(self, call: Message) -> None:
        earlier = self.rounds.take(call) if call.params.keys() & ROUND_FIELDS else None
        reply = table(call.params, "inputResponses", QUESTION)
        if was_asked := confirming.is_ours(call.params.get("requestState")):
            params = {name: value for name, value in call.params.items() if name not in ROUND_FIELDS}
            call = call.with_params(params | (earlier or {}))
        held = _Held(call)
        with self._lock:
            self._held.add(held)
        if earlier is None or (was_asked and not reply):
            stated = table(call.params, "_meta", "io.modelcontextprotocol/clientCapabilities")
            self._judge(held, confirming.shows_forms(stated if is_stateless(call) else self.capabilities))
        elif was_asked:
            self._answered(held, reply)
        else:  # a further round of a call that the server has begun
            self._release(held, None)

    def hear(self, response: Message) -> None:
        """The client's response to an elicitation of ours."""
        with self._lock:
            asked = [held for held in self._held if held.question == response.fields["id"]]
        for held in asked:
            held.question = ""
            if reply := table(response.fields, "result"):
                self._answered(held, reply)
            else:
                self._judge(held, can_ask=False)

    def cancel(self, request_id: str) -> bool:
        """Whether that call was still held, in which case the server never hears of it."""
        with self._lock:
            cancelled = {held for held in self._held if held.call.id == request_id}
            self._held -= cancelled
            for held in (held for held in cancelled if held.question):
                self._to_host(Message.of(method="notifications/cancelled", params={"requestId": held.question}))
        return bool(cancelled)

    def _answered(self, held: _Held, reply: Json) -> None:
        from jev_mcp.proxy.judging import note_answer

        note_answer(held.call, self._server, is_yes := confirming.is_yes(reply))
        self._release(held, None if is_yes else refusal(held.call, _DECLINED))

    def _judge(self, held: _Held, can_ask: bool) -> None:
        from jev_mcp.proxy.judging import judged, unchecked_call

        def work() -> Answer:
            return judged(held.call, self._server, can_ask) if held in self._held else Answer("block")

        self.lane.add(Job(work, unchecked_call, lambda answer: self._obey(held, answer)))

    def _obey(self, held: _Held, answer: Answer) -> None:
        call, reason = held.call, plain(answer.reason)
        if answer.verdict != "ask":
            self._release(held, refusal(call, reason) if answer.verdict == "block" else None)
        elif is_stateless(call):
            self.rounds.expect(call, state := confirming.new_name())
            asking = {"inputRequests": {QUESTION: confirming.elicitation(reason)}, "requestState": state}
            self._release(held, Message.of(id=call.fields.get("id"), result={"resultType": "input_required", **asking}))
        else:
            with self._lock:
                if held in self._held:
                    held.question = confirming.new_name()
                    self._to_host(Message.of(id=held.question, **confirming.elicitation(reason)))

    def _release(self, held: _Held, response: Message | None) -> None:
        """Pass the call on, or give this response in the server's place."""
        with self._lock:
            if held not in self._held:
                return
            self._held.remove(held)
            if response is None:
                self._to_server(held.call)
            elif "id" in held.call.fields:
                self._to_host(response)
