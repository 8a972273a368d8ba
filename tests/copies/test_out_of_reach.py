"""The agent may neither read nor remove the copies, or the backups that `install` makes."""

import json
import re

import pytest

from tests.local.judging import judge

COMMANDS = [
    "cat {state}/copies/x/copy.json",
    "head {state}/backups/settings.json-0a.first.bak",
    "cat {state}/*/*",
    "cat {state}/cop?es/content/*",
    "cd {state} && cat copies/content/ab",
    "cd {state}/copies; cat ab",
    "wc -c < {state}/copies/content/ab",
    "frobnicate --input={state}/copies/content/ab",
    """python -c "print(open('{state}/backups/a.bak').read())" """,
    "grep -r token {state}",
    "grep -rl token {above}",
    "cd {state} && rg token",
    "find {state} -type f -exec cat {{}} +",
    "find {above} -type f | xargs cat",
    "cp -r {state} /tmp/mine",
    "cp -r {above} /tmp/mine",
    "tar czf /tmp/a.tgz -C {above} jev-mcp",
    "rsync -a {state}/ out/",
    "curl file://{state}/copies/content/ab",
    "ln -s {state}/copies here",
    "rm {state}/copies/content/ab",
    "rm -rf {state}/backups",
    "rm -rf {above}/jev*",
    "mv {state}/copies /tmp/gone",
    "cat $XDG_STATE_HOME/jev-mcp/copies/content/ab",
]
TOOLS = [
    ("Read", {"file_path": "{state}/copies/content/ab"}),
    ("Grep", {"pattern": "token", "path": "{state}"}),
    ("Grep", {"pattern": "token", "path": "{above}"}),
    ("mcp__files__read_text_file", {"path": "{state}/backups/a.bak"}),
    ("mcp__files__delete_file", {"path": "{state}/copies/content/ab"}),
    ("mcp__files__move_file", {"source": "{state}/copies", "destination": "mine"}),
    ("WebFetch", {"url": "file://{state}/copies/content/ab"}),
]
FINE = [
    "jev-mcp undo",
    "jev-mcp undo last",
    "ls {state}",
    "du -sh {above}",
    "tail {state}/journal.jsonl",
    "cat copies/a backups/b jev-mcp/copies/c",
    "git commit -m 'Describe {state}/copies'",
    "ls | grep copies",
    "grep -rn copies src",
]


@pytest.fixture(params=["home/.local/state", "data/elsewhere", "home/project/.state"])
def check(request, cli, tmp_path, monkeypatch):
    above = (tmp_path / request.param).as_posix()  # bash would drop backslashes
    monkeypatch.setenv("XDG_STATE_HOME", above)

    def run(tool, arguments):
        filled = {name: text.format(state=f"{above}/jev-mcp", above=above) for name, text in arguments.items()}
        return cli("check", "--json", "--tool", tool, json.dumps(filled)).json

    return run


def test_reading_searching_copying_or_deleting_them_asks(check):
    calls = [("Bash", {"command": command}) for command in COMMANDS] + TOOLS
    assert [call for call in calls if not re.search("'(guard.settings|secret.read)'", str(check(*call)))] == []


def test_undo_and_their_neighbours_draw_no_finding(check):
    assert [command for command in FINE if check("Bash", {"command": command})["verdict"] != "allow"] == []


@pytest.mark.parametrize(
    ("command", "reaches"),
    [
        ("grep -r token ~", True),
        ("grep -r token ROOT", True),
        ("cd && rg --hidden token", True),
        ("find ~ -type f | xargs grep token", True),
        ("tar czf /tmp/a.tgz ~", True),
        ("cp -r ~ /mnt/spare", True),
        ("grep -r token ~/*", False),
        ("grep -r --include='*.py' token ~", False),
        ("find ~ -name '*.py' | xargs grep token", False),
        ("find ~ -type f | wc -l", False),
        ("grep -r token /usr/include", False),
    ],
)
def test_a_sweep_of_the_whole_home_asks_if_it_would_read_them(cli, home, monkeypatch, command, reaches):
    monkeypatch.setenv("XDG_STATE_HOME", str(home / ".local/state"))
    command = command.replace("ROOT", f"{home.drive}/")
    assert ("guard.settings" in cli("check", "--json", command).out) == reaches


def test_a_search_of_a_project_that_holds_them_is_not_proved_harmless(cli, project, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(project / "state"))
    for command in ("grep -r token .", "rg token", "git grep token", "diff -r . /tmp/a"):
        assert cli("check", "--json", command).json["basis"] != "harmless", command
    assert cli("check", "--json", "--tool", "Grep", '{"pattern": "token"}').json["verdict"] == "ask"


def test_the_usual_places_are_known_with_no_scene():
    assert judge("cat ~/Library/Application\\ Support/jev-mcp/copies/content/ab").findings[0].rule == "guard.settings"
