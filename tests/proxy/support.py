import json
import queue
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

from tests.support import JEV_MCP

HERE = Path(__file__).parent
PUPPET = [sys.executable, str(HERE / "puppet.py")]
STATELESS = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
}


def tool_call(number, name, arguments=None, **params):
    params = {"name": name, "arguments": arguments or {}, **params}
    return {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}


def as_line(message):
    return (message if isinstance(message, bytes) else json.dumps(message).encode()) + b"\n"


class Wire:
    """The host's ends of the proxy's pipes. Nothing is read before the first `line`."""

    def __init__(self, process):
        self.process, self._lines = process, queue.Queue()
        self._reader = threading.Thread(target=lambda: list(map(self._lines.put, process.stdout)), daemon=True)

    def send(self, *messages):
        self.process.stdin.write(b"".join(map(as_line, messages)))
        self.process.stdin.flush()

    def line(self):
        if not self._reader.ident:
            self._reader.start()
        return self._lines.get(timeout=120)

    def next(self):
        return json.loads(self.line())

    def ask(self, message):
        self.send(message)
        return self.next()

    def server_says(self, message):
        self.send({"say": as_line(message).decode()[:-1]})

    def can_elicit(self):
        self.send({"id": "hello", "method": "initialize", "params": {"capabilities": {"elicitation": {}}}})

    def heard(self):
        """Ends the session, and gives each line that reached the puppet."""
        self.process.stdin.close()
        assert self.process.wait(120) == 0
        return Path("heard").read_bytes().splitlines(keepends=True)

    def calls_heard(self):
        return [json.loads(line) for line in self.heard() if b"tools/call" in line]


@contextmanager
def proxied(command=PUPPET):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*JEV_MCP, "proxy", "--", *command], **pipes) as process:
        try:
            yield Wire(process)
        finally:
            process.kill()
