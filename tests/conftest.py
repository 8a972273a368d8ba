import io
import os
import signal

import pytest
from hypothesis import settings

from jev_mcp.cli import main
from jev_mcp.fake import FakeJev
from tests import support

# A shell ignores SIGINT in a background job, and the processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

FOREIGN = ("JEV_MCP_", "TYPESAFE_", "AI_GATEWAY_", "OPENROUTER_", "CLOUDFLARE_", "XDG_", "CLAUDE_", "CODEX_", "GEMINI_")


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A scratch home and working folder, and none of the developer's keys or proxies."""
    for name in list(os.environ):
        if name.startswith(FOREIGN) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    home = tmp_path / "home"
    (home / "project").mkdir(parents=True)
    for name, folder in {
        "HOME": "",
        "USERPROFILE": "",
        "APPDATA": "AppData/Roaming",
        "LOCALAPPDATA": "AppData/Local",
        "XDG_CONFIG_HOME": ".config",
        "XDG_STATE_HOME": ".local/state",
    }.items():
        monkeypatch.setenv(name, str(home / folder))
    monkeypatch.chdir(home / "project")
    return home


@pytest.fixture
def time_to_look(monkeypatch):
    """On a slow or busy machine, a look at the disk that is cut short would change the verdict."""
    monkeypatch.setattr("jev_mcp.checks.gate.this_machine.LOOKING_SECONDS", 6)


@pytest.fixture
def fake(monkeypatch):
    """The scripted backend, configured as a user would, with `support.KEY` for a key."""
    with FakeJev() as server:
        monkeypatch.setenv("TYPESAFE_BASE_URL", server.url)
        monkeypatch.setenv("TYPESAFE_API_KEY", support.KEY)
        yield server


@pytest.fixture
def configure(home):
    """Writes the user's settings file."""
    return lambda text: support.write(home / ".config/jev-mcp/config.toml", text)


@pytest.fixture
def project(home):
    return home / "project"


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command line in this process."""

    def run(*argv, stdin=""):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))
        try:
            code = main([str(argument) for argument in argv])
        except SystemExit as stop:
            code = stop.code
        return support.Ran(code, *capsys.readouterr())

    return run
