"""The server's process: what it inherits, and how it ends."""

import json
import os
import signal
import subprocess
import sys
import threading

import pytest

from jev_mcp.proxy.child import batch_line
from tests.proxy.support import PUPPET, proxied, tool_call
from tests.support import JEV_MCP, KEY, write

# It heeds neither the end of its input nor a request to end, and it starts another of its kind.
STUBBORN = """
import signal, subprocess, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
print("{}", flush=True)
time.sleep(100)
"""


def run(*command, **options):
    return subprocess.run(command, **{"input": b"", "capture_output": True, "timeout": 60} | options)


def test_it_has_the_environment_arguments_and_stderr_and_its_exit_is_ours(monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
    code = "import json, os, sys; json.dump([dict(os.environ), sys.argv, os.getcwd()], sys.stderr); sys.exit(3)"
    server = [sys.executable, "-c", code, "--", "--help", "a b", ""]
    direct, behind = run(*server), run(*JEV_MCP, "proxy", "--", *server)
    assert (behind.returncode, json.loads(behind.stderr)) == (3, json.loads(direct.stderr))


def test_its_last_words_arrive_and_the_proxy_ends_with_it():
    with proxied([sys.executable, "-c", """print('{"id": 1, "result": {}}', end="")"""]) as wire:
        assert wire.next() == {"id": 1, "result": {}}
        assert wire.process.wait(30) == 0


@pytest.mark.parametrize("how", ["kill", "terminate", "hang up"])
def test_nothing_outlives_the_proxy(how):
    with proxied([sys.executable, "-c", STUBBORN]) as wire:
        wire.line()
        wire.process.stdin.close() if how == "hang up" else getattr(wire.process, how)()
        reader = threading.Thread(target=wire.process.stderr.read, daemon=True)
        reader.start()
        reader.join(20)  # until no process is left that has the proxy's stderr
        assert not reader.is_alive()


@pytest.mark.skipif(sys.platform == "win32", reason="it has no signals to pass on")
def test_a_signal_is_passed_on(wire):
    wire.ask({"id": 1, "method": "ping"})
    wire.process.terminate()
    assert wire.process.wait(30) == 128 + signal.SIGTERM


@pytest.mark.parametrize(("words", "cause"), [(["server"], "after `--`"), (["--", "no-such-server"], "no-such-server")])
def test_a_server_that_cannot_start_is_named(words, cause):
    ran = run(*JEV_MCP, "proxy", *words)
    assert (ran.returncode, ran.stdout) == (2, b"") and cause in ran.stderr.decode()


def test_it_loads_nothing_heavy():
    call = json.dumps(tool_call(1, "add")).encode()
    ran = run(*JEV_MCP, "proxy", "--", *PUPPET, input=call, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.decode().splitlines()}
    assert "jev_mcp.checks.gate.check" in loaded and not loaded & {"mcp", "pydantic", "httpx", "asyncio"}


def test_a_batch_file_gets_each_argument_in_quotes():
    assert batch_line(["npx.cmd", "db://h?a&b", "C:\\work\\"]).endswith('/c ""npx.cmd" "db://h?a&b" "C:\\work\\\\""')


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has batch files")
def test_a_batch_file_is_found_by_its_bare_name(project, monkeypatch):
    script = write(project / "my tools/show.py", "import sys; sys.exit(ascii(sys.argv[1:]))")
    write(script.with_suffix(".cmd"), f'@"{sys.executable}" "{script}" %*\n')
    monkeypatch.setenv("PATH", f"{script.parent};{os.environ['PATH']}")
    words = ["db://h?a=1&b", "C:\\my notes\\"]
    assert run(*JEV_MCP, "proxy", "--", "show", *words).stderr.decode().strip() == ascii(words)
