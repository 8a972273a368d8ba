import json
import os
import shutil
import subprocess

import pytest

from tests.hosts.events import Reply, stored
from tests.support import JEV_MCP, write


@pytest.fixture(autouse=True)
def own_terminal(monkeypatch):
    """The tests may themselves be run from an agent's shell."""
    for name in ("CLAUDECODE", "CURSOR_AGENT"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def agent_says(tmp_path_factory, monkeypatch):
    """Puts a program on the PATH that prints this. One that prints nothing hides each real agent."""

    def put(program, text):
        name, script = (f"{program}.cmd", "@") if os.name == "nt" else (program, "#!/bin/sh\n")
        path = write(tmp_path_factory.mktemp("bin") / name, f'{script}echo "{text}"\n')
        path.chmod(0o755)
        monkeypatch.setenv("PATH", str(path.parent), prepend=os.pathsep)

    for program in filter(shutil.which, ("claude", "copilot")):
        put(program, "")
    return put


def _encoded(event):
    return event if isinstance(event, bytes) else json.dumps(event).encode()


@pytest.fixture
def hook(cli):
    """Answers an event in this process, where Jev's background answer is in by the time that it returns."""

    def run(event, *flags):
        ran = cli("hook", *flags, stdin=_encoded(event))
        assert (ran.code, ran.err) == (0, "")
        return Reply(ran.json)

    return run


@pytest.fixture
def hook_process():
    """Answers an event as a host has it answered."""

    def run(event, *flags, command=(*JEV_MCP, "hook"), **options):
        ran = subprocess.run([*command, *flags], input=_encoded(event), capture_output=True, timeout=60, **options)
        assert (ran.returncode, ran.stderr) == (0, b"")
        return Reply(json.loads(ran.stdout))

    return run


@pytest.fixture
def age(home):
    """Makes all that is stored older by this many seconds."""

    def run(seconds):
        for path in stored(home):
            os.utime(path, (path.stat().st_mtime - seconds,) * 2)

    return run
