import pytest

from jev_mcp.hosts.hooks.dialects import DIALECTS
from tests.proxy.support import proxied


@pytest.fixture(autouse=True)
def the_users_own_shell(monkeypatch):
    for dialect in DIALECTS.values():
        monkeypatch.delenv(dialect.shell_variable or "UNSET", raising=False)


@pytest.fixture
def wire():
    with proxied() as wire:
        yield wire
