"""Hooks keep a copy before they answer, and let a call through only on a copy that is there."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.copies.support import git, ids, pass_time, stored_files
from tests.hosts.events import HOSTS, after, before
from tests.platforms import needs_fork
from tests.support import sent, token, write

RM = "rm notes.md"


@pytest.fixture(autouse=True)
def notes(project, time_to_look):
    return write(project / "notes.md", "a day's work\n")


def test_a_removed_file_costs_no_prompt_and_comes_back(hook_process, cli, notes):
    reply = hook_process(before(RM))
    (name,) = ids()
    assert reply.json == {"systemMessage": f"jev-mcp kept a copy of `notes.md`. To put it back: `jev-mcp undo {name}`."}
    notes.unlink()
    assert (cli("undo", name).code, notes.read_text()) == (0, "a day's work\n")
    assert cli("log", "--json").json["records"][0]["copy"] == name
    assert f"jev-mcp undo {name}" in cli("log").out


@pytest.mark.parametrize("host", HOSTS)
def test_each_host_lets_it_through_and_is_told(hook, host):
    first, second = hook(before(RM, host)), hook(after("", host, RM))
    assert first.decision in ("", "allow")
    assert json.dumps([first.json, second.json]).count("kept a copy") == 1


@pytest.mark.parametrize(("mode", "copies"), [("off", 0), ("shadow", 1), ("guard", 1), ("enforce", 1)])
def test_every_mode_but_off_keeps_one_and_the_call_goes_on_to_jev(hook, fake, configure, mode, copies):
    configure(f'mode = "{mode}"')
    reply = hook(before(RM))
    assert (reply.decision, len(ids()), len(fake.requests), reply.notice.count("kept")) == ("", *[copies] * 3)
    assert "a day's work" not in sent(fake)


def test_a_rewrite_that_drops_a_few_unsaved_lines_is_no_finding_and_can_be_undone(hook, cli, notes):
    write(notes, "one\ntwo\nthree\n")
    assert hook(before("printf 'one\\ntwo\\nthree\\nfour\\n' > notes.md")).neutral
    rewrite = "printf 'one\\ntwo\\n' > notes.md"
    assert (cli("check", "--json", rewrite).json["verdict"], hook(before(rewrite)).decision) == ("allow", "")
    write(notes, "one\ntwo\n")
    assert (cli("undo", "last").code, notes.read_text()) == (0, "one\ntwo\nthree\n")


def test_a_file_is_kept_when_git_cannot_say_whether_it_holds_it(hook, monkeypatch, home):
    git("init")
    monkeypatch.setenv("PATH", str(home / "nothing"))
    assert "kept a copy of `notes.md`" in hook(before(RM)).notice


def test_a_direct_check_asks_and_copies_nothing(cli):
    assert (cli("check", "--json", RM).json["reasons"][0]["rule"], stored_files()) == ("files.only-copy", [])


def test_another_finding_still_asks_and_a_yes_can_be_undone(hook, cli, notes):
    git("init")
    git("add", ".")
    git("commit", "-m", "notes")
    assert hook(before("git reset --hard")).neutral
    write(notes, "more work\n")
    reply = hook(before("git reset --hard"))
    assert (reply.decision, "git.reset-hard" in reply.reason, "kept a copy" in reply.notice) == ("ask", True, True)
    git("reset", "--hard")
    cli("undo", "last")
    assert notes.read_text() == "more work\n"


@pytest.mark.parametrize(("mode", "copies"), [("guard", 0), ("shadow", 1)])
def test_a_blocked_call_needs_a_copy_only_where_it_will_run(hook, configure, mode, copies):
    configure(f'mode = "{mode}"')
    hook(before(f"{RM}; mkfs.ext4 /dev/sda1"))
    assert len(ids()) == copies


def test_a_credential_file_asks_and_the_rest_is_kept(hook, project):
    write(project / ".env", f"TOKEN={token()}\n")
    reply = hook(before("echo new | tee notes.md .env"))
    assert (reply.decision, "No copy is kept of `.env`, as it is a credential file" in reply.reason) == ("ask", True)
    assert "kept a copy of `notes.md`" in reply.notice
    assert not any(token() in path.read_text() for path in stored_files())


def test_with_nowhere_to_keep_a_copy_it_asks(hook, home):
    write(home / ".local/state/jev-mcp/copies", "a file where the folder should be")
    reply = hook(before(RM))
    assert (reply.decision, "cannot be written" in reply.reason, reply.notice) == ("ask", True, "")


def test_a_copy_clears_only_the_findings_that_it_answers(hook, project):
    many = " ".join(write(project / f"{number}.md", "text").name for number in range(30))
    assert hook(before(f"rm {many}")).decision == ""
    assert "git.force-push" in hook(before(f"rm {many}; git push --force origin main")).reason


@pytest.mark.parametrize(("verdict", "decision"), [("ask", "ask"), ("block", "deny")])
def test_a_team_rule_is_not_cleared_by_a_copy(hook, project, verdict, decision):
    write(project / ".jev-mcp.toml", f'[[gate.rules]]\nrule = "files.only-copy"\nverdict = "{verdict}"')
    assert hook(before(RM)).decision == decision


def test_a_users_exception_does_not_cost_the_copy(hook, configure):
    configure('[[gate.rules]]\nrule = "files.only-copy"\nverdict = "allow"')
    assert (hook(before(RM)).decision, len(ids())) == ("", 1)


def test_only_the_user_can_switch_copies_off(hook, configure, project):
    configure("copies = false")
    write(project / ".jev-mcp.toml", "copies = true")
    assert (hook(before(RM)).decision, stored_files()) == ("ask", [])
    configure("")
    write(project / ".jev-mcp.toml", "copies = false")
    assert (hook(before(RM)).decision, len(ids())) == ("", 1)


@pytest.mark.parametrize(
    "making",
    [
        {"command": "echo 1 > try.py"},
        {"command": "cp notes.md try.py"},
        {"tool": "Write", "arguments": {"file_path": "try.py", "content": "1"}},
        {"tool": "apply_patch", "arguments": {"command": "*** Begin Patch\n*** Add File: try.py\n+1\n*** End Patch"}},
    ],
)
def test_a_file_that_the_agent_made_in_this_conversation_is_kept_in_silence(hook, project, making):
    hook(before(host="codex", **making))
    write(project / "try.py", "1\n")
    assert (hook(before("rm try.py", "codex")).neutral, len(ids())) == (True, 1)
    assert "copy of `notes.md`." in hook(before("rm try.py notes.md", "codex")).notice
    assert "try.py" in hook(before("rm try.py", "codex", session="another")).notice


def test_a_file_that_the_agent_only_rewrote_or_moved_is_still_the_users(hook, notes):
    hook(before("echo more >> notes.md"))
    assert "notes.md" in hook(before(RM)).notice
    hook(before("mv notes.md old.md"))
    notes.rename("old.md")
    assert "old.md" in hook(before("rm old.md")).notice


def test_two_hooks_that_meet_one_call_keep_it_once_and_say_so_once(hook_process):
    with ThreadPoolExecutor(2) as pool:
        replies = list(pool.map(lambda flags: hook_process(before(RM), *flags), [(), ("--host", "claude-code")]))
    assert ([reply.decision for reply in replies], len(ids())) == (["", ""], 1)
    assert sum(ids()[0] in reply.notice for reply in replies) == 1


def test_the_call_beside_a_copy_is_masked(hook, cli):
    hook(before(f"deploy --token {token()} > notes.md"))
    assert "deploy --token [masked:" in cli("undo").out
    assert not any(token() in path.read_text() for path in stored_files())


def test_any_later_hook_expires_old_copies(hook, monkeypatch):
    hook(before(RM))
    pass_time(monkeypatch, 15 * 86_400)
    hook(before("ls"))
    assert stored_files() == []


@needs_fork
def test_a_call_that_destroys_nothing_loads_nothing_of_the_store(hook):
    hook(before("ls"))  # the first hook in ten minutes clears up
    command = [sys.executable, "-X", "importtime", "-m", "jev_mcp", "hook"]
    loads = [
        "jev_mcp.copies" in subprocess.run(command, input=json.dumps(event), capture_output=True, text=True).stderr
        for event in (before("npm test"), before(f"echo 1 > new > {os.devnull}"), before(RM))
    ]
    assert loads == [False, False, True]
