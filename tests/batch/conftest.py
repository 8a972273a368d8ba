import pytest

from jev_mcp.checks.batch import pace


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(pace, "FIRST_PAUSE_SECONDS", 0)


@pytest.fixture
def batch(cli, fake):
    """Runs `jev-mcp batch` with one boolean question."""
    return lambda *flags, **options: cli("batch", "-q", "urgent=Is it urgent?", *flags, **options)
