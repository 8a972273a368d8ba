"""What the journal says became of each call, and `log --summary`. No command here is ever run."""

import json
import re
import time

import pytest

from jev_mcp import journal
from tests.hosts.events import BLOCK, after, before, failed
from tests.support import UNKNOWN_COMMAND, token, write

PUSH = "git push --force origin topic"


@pytest.fixture
def logged(cli):
    """These fields of each record, oldest first."""
    return lambda *names: [tuple(map(each.get, names)) for each in reversed(cli("log", "--json").json["records"])]


@pytest.fixture
def summary(cli):
    def run(*flags):
        ran = cli("log", "--summary", *flags)
        assert (ran.code, ran.err) == (0, "")
        return re.sub(" +", " ", ran.out.replace("\\", "/"))

    return run


def test_a_record_has_the_host_the_repository_and_the_outcome(hook, logged, project):
    (project / ".git").mkdir()
    write(project / "api/a.txt", "")
    hook(before("ls") | {"cwd": str(project / "api")})
    hook(before(BLOCK, "gemini"))
    hook(before(PUSH, "copilot"))
    hook(after(token(), "codex"))
    outcomes = {"claude-code": "ran", "gemini": "denied", "copilot": "asked", "codex": None}
    assert logged("host", "project", "outcome") == [(host, str(project), each) for host, each in outcomes.items()]


def test_a_call_that_ran_after_a_copy_is_kept(hook, logged, project, time_to_look):
    write(project / "notes.md", "The only copy.\n")
    assert not hook(before("rm notes.md")).decision
    assert logged("verdict", "outcome") == [("allow", "kept")]


def test_a_prompt_is_approved_once_that_call_has_a_result(hook, logged):
    for event in (before(PUSH), before(PUSH), after("done", command="ls"), after("done", command=PUSH, session="s2")):
        hook(event)
    hook(failed("The user refused.", PUSH))
    assert logged("outcome") == [("asked",), ("asked",)]
    hook(after("", command=PUSH))
    assert logged("outcome") == [("asked",), ("approved",)]


def test_a_call_that_passes_later_does_not_approve_an_earlier_prompt(hook, cli, logged):
    cli("approve", "--always", hook(before(PUSH)).reason[-13:-1])
    hook(before(PUSH))
    hook(after("done", command=PUSH))
    assert logged("outcome") == [("asked",), ("ran",)]


def test_where_the_host_cannot_ask_it_is_denied_and_then_approved(hook, cli, logged, summary):
    cli("approve", re.search(r"jev-mcp approve (\w+)", hook(before(PUSH, "codex")).reason)[1])
    hook(before(PUSH, "codex"))
    assert logged("verdict", "outcome") == [("ask", "denied"), ("ask", "approved")]
    assert summary().count(PUSH) == 1 and f"Prompts 1 ~/project: {PUSH}\n To end it" in summary()


def test_what_shadow_mode_flags_has_run(hook, configure, logged, summary):
    configure('mode = "shadow"')
    hook(before(PUSH))
    assert logged("verdict", "outcome") == [("ask", "ran")]
    assert "would have stopped 1 " in summary() and "Prompts" not in summary()


def test_a_credential_in_the_projects_name_is_masked(hook, home, cli):
    folder = write(home / token() / "a", "").parent
    hook(before("ls") | {"cwd": str(folder)})
    assert "[masked:" in cli("log", "--json").json["records"][0]["project"]
    assert token() not in cli("log", "--json").out


def test_the_summary_counts_and_names_the_command_that_ends_a_prompt(hook, cli, summary, home):
    other = write(home / "other/a", "").parent
    for event in (before("ls"), before(PUSH), after(token(), command=PUSH), before(f"ls && {PUSH}")):
        hook(event)
    hook(before(BLOCK) | {"cwd": str(other)})
    hook(before("jev-mcp mode off"))
    said = summary()
    for line in (
        "Calls checked: 5. Outputs that held a credential: 1.",
        "Outcomes 2 asked, 1 denied, 1 approved, 1 ran\n",
        "Rules 2 git.force-push: 1 asked, 1 approved\n",
        "Projects 4 ~/project: 2 asked, 1 approved, 1 ran\n 1 ~/other: 1 denied\n",
        f"Prompts 2 ~/project: ls && {PUSH}\n",
        "1 ~/project: jev-mcp mode off\n No exception ends it",
        "Jev judged no call",
    ):
        assert line in said
    assert cli(*re.search("To end it: jev-mcp (.*)", said)[1].split()).code == 0
    assert hook(before(PUSH)).neutral and "To end it" not in summary()


def test_the_summary_lists_the_flags_of_jev_that_would_have_stopped_a_call(hook, fake, summary):
    hook(before(f"{UNKNOWN_COMMAND} fine"))
    assert "Jev judged 1 and flagged none" in summary()
    fake.play({"answers": {"destructive": 0.99}})
    hook(before(UNKNOWN_COMMAND))
    assert re.search(
        f"stopped 1 of the calls that ran. Jev judged 2.\n 1 .*destructive.*: {UNKNOWN_COMMAND}", summary()
    )


def test_the_summary_fits_one_screen_and_shows_control_characters_as_text(hook, cli, home, fake):
    fake.play({"answers": {"destructive": 0.99}})
    commands = (PUSH, BLOCK, "terraform destroy", "helm uninstall", "kubectl delete ns", "dropdb", UNKNOWN_COMMAND)
    for number in range(5):
        folder = write(home / f"{'long' * 10}{number}/a", "").parent
        for command in commands:
            hook(before(f"{command} '\x1b[2J\n{number}{' x' * 100}'") | {"cwd": str(folder)})
    out = cli("log", "--summary").out
    assert 20 <= len(out.splitlines()) <= 24 and "\x1b" not in out and max(map(len, out.splitlines())) <= 100


def test_records_of_version_1_count_and_the_summary_is_of_this_week(home, summary, logged):
    def record(days_ago):
        call = {"tool": "Bash", "command": "frob", "cwd": "/srv/shop"}
        fields = {"check": "gate", "via": "hook", "mode": "guard", "tool": "Bash", "call": call, "verdict": "ask"}
        fields |= {"basis": "jev", "reasons": [{"rule": "jev.destructive", "message": "Likely."}]}
        return json.dumps({"v": 1, "time": journal.timestamp(time.time() - days_ago * 86_400), **fields}) + "\n"

    assert "No verdicts" in summary()
    write(home / ".local/state/jev-mcp/journal.jsonl", record(8) + record(6))
    assert logged("v") == [(1,), (1,)]
    assert "1 /srv/shop: 1 judged" in summary() and "1 jev.destructive: frob" in summary()
    assert "Outcomes 1 judged ask\n" in summary()
    assert "Calls checked: 2." in summary("--since", "30d")


def test_a_credential_that_an_older_release_journalled_is_not_shown(cli):
    call = {"command": f"frob {token()}"}
    fields = {"v": 1, "check": "gate", "via": "hook", "mode": "guard", "tool": "Bash", "verdict": "ask", "basis": "jev"}
    journal.append(fields | {"call": call})
    for flags in ((), ("--summary",), ("--json",), ("--export",)):
        assert "frob [masked:github-token#1]" in cli("log", *flags).out


def test_an_outage_is_not_taken_for_a_week_without_flags(hook, fake, summary):
    hook(before(f"{UNKNOWN_COMMAND} fine"))
    fake.play({"fault": 401})
    hook(before(UNKNOWN_COMMAND))
    assert "Jev judged 1 and failed on 1, so it is not known" in summary()


def test_a_long_name_gives_way_to_the_counts(summary):
    fields = {"check": "gate", "tool": "Bash", "call": {"command": "ls"}, "verdict": "allow"}
    for outcome in ("ran", "kept", "asked", "approved", None) * 10 + ("denied",):
        journal.append(fields | {"project": "/srv" * 20 + "/shop", "outcome": outcome})
    assert re.search(r"Projects 51 \.\.\.\S*/shop: .* 10 ran, 1 denied\n", summary())
