"""`git add -A` asks only where it would stage a credential file that git neither holds nor ignores."""

import pytest

import jev_mcp
from tests.copies.support import git
from tests.support import write


@pytest.fixture(autouse=True)
def repository(project, time_to_look):
    git("init")
    write(project / ".env", "API_KEY=abc\n")


def rules(command):
    return [reason.rule for reason in jev_mcp.gate_check(command).reasons]


@pytest.mark.parametrize("command", ["git add -A", "git add . && git commit -m x", "cd src && git -C .. add --all"])
def test_a_sweep_that_takes_in_an_env_file_asks(command):
    assert rules(command) == ["git.add-secret"]


@pytest.mark.parametrize("command", ["git add -u .", "git add -A src", "echo .env >> .gitignore && git add -A"])
def test_a_call_that_leaves_it_out_does_not(command):
    assert rules(command) == []


def test_nor_does_one_where_it_is_ignored_or_already_tracked(project):
    write(project / ".git/info/exclude", ".env\n")
    assert jev_mcp.gate_check("git add -A").basis == "routine"
    git("add", "-f", ".env")
    write(project / ".git/info/exclude", "")
    assert jev_mcp.gate_check("git add -A").basis == "routine"
