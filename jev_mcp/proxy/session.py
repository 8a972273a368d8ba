"""Which messages the proxy takes in hand. Every other line passes at once, as it came.

The judge and the masker load on first use, so that the handshake does not wait for them.
"""

import re
from collections.abc import Callable

from jev_mcp.compact import json_line
from jev_mcp.proxy import confirming
from jev_mcp.proxy.calls import Calls
from jev_mcp.proxy.lane import Job, Lane
from jev_mcp.proxy.messages import INVALID_REQUEST, Message, TooLong, Unreadable, error, id_in, read, table
from jev_mcp.proxy.server import Server

# How the methods start whose results are masked.
_MASKED = ("tools/call", "resources/read", "resources/list", "prompts/get", "tasks/")
_TASK_NEWS = "notifications/tasks"  # may carry a task's result
_STARTS_AS_A_MESSAGE = rb"(?:\xef\xbb\xbf)?[\s\[]*\{"
_MOST_TASKS = 1000
_UNKNOWN = Message({}, b"")

Write = Callable[[bytes], None]


class Session:
    def __init__(self, command: list[str], to_host: Write, to_server: Write) -> None:
        self._to_host, self._to_server = to_host, to_server
        self._server = Server(command)
        self._calls = Calls(self._server, self._reply, self._forward)
        self._results: Lane[Message | None] = Lane()
        self._tasks: dict[str, Message] = {}  # the call that began each
        self.unanswered: dict[str, Message] = {}  # the requests that the server has, by id

    def from_host(self, line: bytes) -> None:
        try:
            _pass_on(line, self._takes_from_host, self._to_server)
        except Unreadable as why:
            from jev_mcp.proxy.judging import unchecked_call

            answer = unchecked_call(str(why))
            if answer.verdict == "allow" and not isinstance(line, TooLong):
                self._to_server(line)
            else:
                self._reply(error(id_in(line), answer.reason or f"jev-mcp dropped a message: {why}.", INVALID_REQUEST))

    def from_server(self, line: bytes) -> None:
        try:
            _pass_on(line, self._takes_from_server, self._to_host)
        except Unreadable as why:
            self._unreadable_from_server(line, str(why))

    def finish_calls(self) -> None:
        self._calls.lane.drain()

    def finish_results(self) -> None:
        self._results.drain()

    def _takes_from_host(self, message: Message) -> bool:
        method, params = message.method, message.params
        self._server.learn_client(method, params)
        for answer in (message.fields.get("result"), *table(params, "inputResponses").values()):
            self._server.learn_roots(table(answer))
        if method == "tools/call":
            self._calls.admit(message)
            return True
        if not method and confirming.is_ours(message.fields.get("id")):
            self._calls.hear(message)
            return True
        if method == "notifications/cancelled":
            was_held = self._calls.cancel(request_id := repr(params.get("requestId")))
            return self.unanswered.pop(request_id, None) is None and was_held
        if method == "initialize":
            self._calls.capabilities = table(params, "capabilities")
        self._note(message)
        return False

    def _takes_from_server(self, message: Message) -> bool:
        request, result = _UNKNOWN, table(message.fields, "result")
        if message.fields.keys() & {"result", "error"}:
            request = self.unanswered.pop(message.id, _UNKNOWN)
            self._server.learn(request.method, result)
            if request.method and not request.method.startswith(_MASKED) and "error" not in message.fields:
                return False
        elif not message.method.startswith(_TASK_NEWS):
            return False
        if request.method == "tools/call":
            self._follow(request, message)
        elif not request.method or request.method.startswith("tasks/"):
            request = self._tasks.get(str((request.params or message.params).get("taskId")), request)
        self._mask(message, request, self._reply)
        return True

    def _follow(self, call: Message, response: Message) -> None:
        """A call may go on, in further rounds or as a task."""
        result = table(response.fields, "result")
        if result.get("resultType") == "input_required":
            self._calls.rounds.expect(call, result.get("requestState"))
        if task := (table(result, "task") or result).get("taskId"):
            self._tasks[str(task)] = call
            if len(self._tasks) > _MOST_TASKS:
                del self._tasks[next(iter(self._tasks))]

    def _mask(self, message: Message, request: Message, then: Callable[[Message], None]) -> None:
        from jev_mcp.proxy import results

        self._results.add(
            Job(
                lambda: results.masked(message, request, self._server),
                lambda why: results.unmasked(message, request, why),
                lambda shown: then(shown) if shown else None,
            )
        )

    def _unreadable_from_server(self, line: bytes, why: str) -> None:
        if not (isinstance(line, TooLong) or re.match(_STARTS_AS_A_MESSAGE, line)):  # a stray print

            def pass_text(shown: Message) -> None:
                self._to_host(line if shown is text else str(shown.fields["result"]).encode(errors="replace"))

            self._mask(text := Message({"result": line.decode(errors="replace")}, line), _UNKNOWN, pass_text)
            return
        from jev_mcp.proxy import results

        known = id_in(line)
        message = Message({} if known is None else {"id": known}, line)
        shown = results.unmasked(message, self.unanswered.pop(message.id, _UNKNOWN), why)
        if shown and isinstance(shown.line, TooLong):
            shown = error(known, f"jev-mcp dropped a message: {why}.")
        if shown:
            self._reply(shown)

    def _note(self, request: Message) -> None:
        """Of two requests with one id, there is no telling which a response is for, so both responses are masked."""
        if request.method and "id" in request.fields:
            self.unanswered[request.id] = _UNKNOWN if request.id in self.unanswered else request

    def _forward(self, call: Message) -> None:
        self._note(call)
        self._to_server(call.line)

    def _reply(self, message: Message) -> None:
        self._to_host(message.line)


def _pass_on(line: bytes, takes: Callable[[Message], bool], write: Write) -> None:
    """The messages that are taken leave their batch, and travel alone."""
    messages, line = read(line)
    rest = [message.fields for message in messages if not takes(message)]
    if len(rest) == len(messages):
        write(line)
    elif rest:
        write(json_line(rest))
