"""What release 0.1.0 stored opens whole. scripts/record_release.py ran that release to make 0.1.0.json."""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from jev_mcp.fake import FakeJev
from tests.hosts import events
from tests.hosts.events import Reply
from tests.support import call, sent, write
from tests.upgrade import user

RECORDED = json.loads(Path(__file__).with_name("0.1.0.json").read_text("utf-8"))
SAID = RECORDED["said"]
ENTRIES = {name: text for name, text in RECORDED["stored"].items() if "{PYTHON}" in text}

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="recorded with the folders and paths of Linux")


@pytest.fixture(autouse=True)
def backend(home, monkeypatch):
    """The home as the old release left it, and a backend that answers as it did then."""
    with FakeJev(user.SCRIPT) as server:
        monkeypatch.setenv("TYPESAFE_BASE_URL", server.url)
        monkeypatch.setenv("JEV_MCP_BACKEND", "typesafe")  # the second in the settings is not on loopback
        for name, text in (user.WRITTEN | RECORDED["stored"]).items():
            write(home / name, text.replace("{PYTHON}", Path(sys.executable).as_posix()))
        yield server


def hook(cli, event):
    return Reply(cli("hook", stdin=json.dumps(event)).json)


def holds(new, old):
    """Whether all of an old value is in a new one, which may have gained fields."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return old == (new.replace(os.sep, "/") if isinstance(new, str) else new)


def test_settings_keep_their_values_and_their_rules_apply(cli, monkeypatch):
    rules = [cli("check", command, "--cwd", ".").code for command in ("git add -A", "with-env make release")]
    assert rules == [7, 1]
    monkeypatch.delenv("JEV_MCP_BACKEND")
    ran = cli("status", "--json")
    assert (ran.code, ran.err) == (0, "")
    values = {key: each["value"] for key, each in ran.json["settings"].items()}
    old = json.loads(json.dumps(SAID["settings"]).replace("{HOME}", Path.home().as_posix()))
    assert [key for key in old if not holds(values[key], old[key])] == []
    assert [(each["name"], each["source"]) for each in ran.json["backends"]] == [(name, "login") for name in user.KEYS]


def test_a_policy_and_a_key_are_used_and_a_new_login_keeps_the_old_keys(cli, backend, home):
    ran = cli("ask", "It is down", "--policy", "ticket", "--json")
    assert (ran.json["verdict"], list(ran.json["answers"])) == ("block", ["outage", "topic", "anger"])
    assert backend.requests[0].headers["authorization"] == f"Bearer {user.KEYS['typesafe']}"
    cli("login", "ollama")
    assert holds(tomllib.loads((home / ".config/jev-mcp/keys.toml").read_text("utf-8"))["keys"], user.KEYS)


def test_the_journal_shows_every_record_and_goes_on(cli):
    cli("check", "git status")
    new, *old = cli("log", "--json").json["records"]
    assert len(old) > 5 and holds(old, SAID["log"]) and new["call"]["command"] == "git status"
    assert "rm -rf /" in cli("log").out and "frobnicate --down" in cli("log", "--export").out


@on_linux
def test_denied_calls_are_listed_and_one_whose_reason_is_worded_anew_is_offered_again(cli):
    assert user.WAITING in cli("approve").out and cli("approve", SAID["waiting"]).code == 0
    # An approval covers the reasons that the user read.
    offered = re.search(r"approve ([0-9a-f]+)", hook(cli, user.shell(user.APPROVED)).reason)[1]
    assert cli("approve", offered).code == 0 and hook(cli, user.shell(user.APPROVED)).neutral


def test_a_conversation_keeps_its_request_and_its_notices(cli, backend):
    hook(cli, user.shell("frobnicate --all"))
    assert user.REQUEST in sent(backend)
    assert "flagged `frobnicate --down`" in hook(cli, user.shell("ls", session="s2")).notice


@pytest.mark.parametrize("out", user.BATCHES)
def test_a_batch_resumes_with_the_answers_that_it_has(cli, backend, project, out):
    before = (project / out).read_text("utf-8").splitlines()
    ran = cli(*user.BATCHES[out])
    assert (ran.code, sent(backend)) == (0, ""), ran.err
    assert len((project / out).read_text("utf-8").splitlines()) == len(before)


@pytest.mark.parametrize("name", user.CALIBRATIONS)
def test_saved_answers_give_the_same_figures_offline(cli, name):
    ran = cli(*user.CALIBRATIONS[name], "--offline", "--json")
    assert ran.code == 0, ran.err
    # The excerpts number their placeholders across the file, where each record's used to start at 1.
    assert holds(json.loads(re.sub(r"#\d+]", "#1]", ran.out))["questions"], SAID[name])


def commands_in(value):
    """Each program that a host's settings start, as a list of words or a line for a shell."""
    if isinstance(value, dict) and "command" in value:
        yield [value["command"], *value["args"]] if "args" in value else value["command"]
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from commands_in(each)


def started_by(path):
    return list(commands_in((tomllib if path.suffix == ".toml" else json).loads(path.read_text("utf-8"))))


@on_linux
@pytest.mark.anyio
async def test_the_hosts_entries_still_start_a_server_and_stop_a_call(home):
    commands = [command for name in ENTRIES for command in started_by(home / name)]
    ((program, *arguments),) = {tuple(command) for command in commands if isinstance(command, list)}
    async with Client(StdioServerParameters(command=program, args=arguments, env=dict(os.environ))) as client:
        assert (await call(client, "gate_check", command=events.BLOCK))["verdict"] == "block"
    lines = {command.split()[-1]: command for command in commands if isinstance(command, str)}
    assert sorted(lines) == sorted(user.HOOKED)
    for host, line in lines.items():
        event = events.before(events.BLOCK, host)
        if host == "cursor":
            event |= {"hook_event_name": "beforeShellExecution", "command": events.BLOCK}
        ran = subprocess.run(line, shell=True, input=json.dumps(event), capture_output=True, text=True)
        assert Reply(json.loads(ran.stdout)).decision == "deny"


@on_linux
def test_status_knows_the_entries_and_uninstall_leaves_only_the_users_own(cli, home):
    levels = {each["host"]: each["protection"] for each in cli("status", "--json").json["hosts"]}
    assert [host for host in user.HOOKED if levels[host] == "not protected"] == ["codex"]  # until it trusts them
    assert all(cli("uninstall", host).code == 0 for host in user.HOOKED + user.UNHOOKED)
    left = {name: (home / name).read_text("utf-8") for name in ENTRIES if (home / name).exists()}
    assert left == {name: user.WRITTEN[name] for name in ENTRIES if name in user.WRITTEN}


@on_linux
def test_install_replaces_the_entries_and_adds_no_second_one(cli, home):
    def installed():
        assert all(cli("install", host).code == 0 for host in user.HOOKED + user.UNHOOKED)
        return {name: sorted(map(str, started_by(home / name))) for name in ENTRIES}

    upgraded = installed()
    for name in ENTRIES:
        (home / name).unlink()
    assert upgraded == installed()
