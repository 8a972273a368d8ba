import re

import pytest

from tests.hosts.events import ASK, before, stored
from tests.support import token, write


@pytest.fixture
def deny(hook):
    """Has a call denied, and returns its ID."""
    return lambda event: re.search(r"jev-mcp approve (\w+)", hook(event).reason)[1]


@pytest.mark.parametrize("host", ["codex", "gemini", "cursor"])
def test_an_approval_shows_its_call_and_lets_it_through_once(cli, hook, deny, host):
    name = deny(before(ASK, host))
    assert ASK in cli("approve").out
    assert hook(before(ASK, host)).decision == "deny"
    ran = cli("approve", name)
    assert (ran.code, ASK in ran.out, "git.reset-hard" in ran.out) == (0, True, True)
    assert cli("approve", name).code == 2
    assert hook(before(host=host, arguments={"command": ASK, "description": "worded anew"})).neutral
    assert hook(before(ASK, host)).decision == "deny"


def test_an_approval_covers_no_other_command_folder_or_host(cli, hook, deny, home):
    cli("approve", deny(before(ASK, "codex")))
    others = [
        before(f"{ASK} HEAD~9", "codex"),
        before(ASK, "codex") | {"cwd": str(home)},
        before(host="codex", arguments={"command": ASK, "workdir": ".."}),
        before(ASK, "gemini"),
    ]
    assert [hook(event).decision for event in others] == ["deny"] * 4
    assert hook(before(ASK, "codex")).neutral


def test_calls_that_differ_only_in_a_credential_are_approved_apart_and_stored_masked(cli, hook, deny, home):
    first, second = (before(f"GITHUB_TOKEN={token(seed)} {ASK}", "codex") for seed in (1, 2))
    shown = cli("approve", deny(first)).out
    assert hook(second).decision == "deny"
    assert "ghp_" not in shown + "".join(path.read_text() for path in stored(home))


def test_an_approval_does_not_cover_a_script_that_has_since_become_worse(cli, hook, deny, project):
    script = write(project / "tidy.sh", ASK)
    cli("approve", deny(before("bash tidy.sh", "codex")))
    write(script, f"{ASK}\ngit push --force")
    assert "git.force-push" in hook(before("bash tidy.sh", "codex")).reason


def test_an_id_and_an_approval_both_expire(cli, hook, deny, age):
    name = deny(before(ASK, "codex"))
    age(3601)
    assert cli("approve", name).code == 2
    assert cli("approve", deny(before(ASK, "codex"))).code == 0
    age(601)
    assert hook(before(ASK, "codex")).decision == "deny"


def test_one_approval_passes_each_of_two_hooks_once(cli, hook, deny):
    event = before(ASK, "cursor")
    cli("approve", deny(event))
    decisions = [hook(event, "--host", settings).decision for settings in ("cursor", "claude-code") * 2]
    assert decisions == ["allow", "allow", "deny", "deny"]


def test_the_agent_can_neither_run_approve_nor_write_an_approval(cli, hook, deny, home, monkeypatch):
    name = deny(before(ASK, "codex"))
    forged = home / ".local/state/jev-mcp/hooks/approved/x"
    for command in (f"jev-mcp approve {name}", f"python -EP -m jev_mcp approve {name}", f"echo 1 > {forged}"):
        assert hook(before(command, "codex")).decision == "deny"
    monkeypatch.setenv("CODEX_THREAD_ID", "1")
    assert "terminal of your own" in cli("approve", name).err
    assert hook(before(ASK, "codex")).decision == "deny"


@pytest.mark.parametrize("name", ["0123456789ab", "../swept/last", "*"])
def test_an_unknown_id_is_refused(cli, deny, name):
    deny(before(ASK, "codex"))
    assert cli("approve", name).code == 2


def test_the_user_sees_all_that_an_approval_covers(cli, deny):
    arguments = {"command": ASK, "dir_path": "../other", "env": {"GITHUB_TOKEN": token()}, "description": "tidy up"}
    shown = cli("approve", deny(before(host="gemini", arguments=arguments))).out
    assert [text in shown for text in (ASK, "../other", token(), "tidy up")] == [True, True, False, False]
