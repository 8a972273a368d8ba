"""login, mode, log and status --probe."""

import json
import os

import pytest

from jev_mcp import journal
from tests.hosts.events import ASK, BLOCK, after, before, prompt
from tests.support import KEY, UNKNOWN_COMMAND, connect, read, token, write


def test_login_stores_a_private_key_that_a_bare_environment_finds(cli, hook, home, fake, monkeypatch):
    monkeypatch.delenv("TYPESAFE_API_KEY")
    ran = cli("login", stdin=f"{KEY}\r\n")
    assert (ran.code, fake.url in ran.out, KEY in ran.out + ran.err) == (0, True, False)
    assert os.name == "nt" or (home / ".config/jev-mcp/keys.toml").stat().st_mode & 0o777 == 0o600
    hook(before(UNKNOWN_COMMAND))
    assert fake.requests[0].headers["authorization"] == f"Bearer {KEY}"


def test_login_tells_a_gateways_key_by_its_prefix_and_refuses_it_for_another(cli):
    assert cli("login", "typesafe", stdin=f"sk-or-{KEY}").code == 2
    assert cli("login", stdin=f"sk-or-{KEY}").code == 0
    assert cli("status", "--json").json["backend"] == "openrouter"


@pytest.mark.parametrize(("argv", "stdin"), [([], " \n"), ([], f"{KEY} b"), ([], f"{KEY}\nb"), ([KEY], "")])
def test_login_refuses_what_is_no_key_without_printing_it(cli, home, argv, stdin):
    ran = cli("login", *argv, stdin=stdin)
    assert (ran.code, KEY in ran.out + ran.err, (home / ".config/jev-mcp").exists()) == (2, False, False)


@pytest.mark.anyio
async def test_mode_keeps_the_rest_of_the_file_and_reaches_a_running_server(cli, configure):
    path = configure("# mine\n[gate]\nargument_chars = 9  # short\n")
    async with connect() as client:
        assert cli("mode").out.startswith("guard")
        assert cli("mode", "enforce").out.startswith("enforce")
        assert (await read(client, "jev://config"))["settings"]["mode"]["value"] == "enforce"
    assert all(line in path.read_text() for line in ("# mine\n", "[gate]\nargument_chars = 9  # short\n"))


def test_mode_leaves_a_broken_file_alone_and_names_what_outranks_it(cli, configure, monkeypatch):
    path = configure("[gate")
    assert (cli("mode", "off").code, path.read_text()) == (2, "[gate")
    configure("")
    monkeypatch.setenv("JEV_MCP_MODE", "shadow")
    assert "JEV_MCP_MODE" in cli("mode", "off").err


@pytest.fixture
def history(hook, fake):
    for command in ("git status", UNKNOWN_COMMAND, UNKNOWN_COMMAND, ASK, f"{BLOCK} # \x1b[2J"):
        hook(before(command))
    hook(after(token()))


def test_log_shows_the_newest_first_with_totals(cli, history):
    out = cli("log", "-n", "3").out
    assert [line.split()[1] for line in out.splitlines() if line[:1] == "2"] == ["leak", "block", "ask"]
    assert all(words in out for words in ("git.reset-hard", "3 of 6", "60% of calls answered locally", r"\x1b"))
    view = cli("log", "--json").json
    assert view["totals"]["tokens"] == 2 * view["records"][3]["tokens"] > 0


@pytest.mark.parametrize(
    ("flags", "count"),
    [
        ("--verdict ask --verdict block", 2),
        ("--verdict leak", 1),
        ("--basis jev", 2),
        ("--tool bash", 6),
        ("--tool write", 0),
        ("--grep RESET-hard", 1),
        ("--since 1h", 6),
        ("--since 2999-01-01", 0),
    ],
)
def test_log_filters(cli, history, flags, count):
    assert len(cli("log", "--json", *flags.split()).json["records"]) == count


def test_log_reads_past_a_torn_record(cli, hook, home):
    write(home / ".local/state/jev-mcp/journal.jsonl", '{"v": 1, "time": "20')
    assert "No verdicts" in cli("log").out
    hook(before(ASK))
    assert ASK in cli("log").out


def test_the_journal_can_be_switched_off(cli, hook, home, configure):
    configure("journal = false")
    hook(before(ASK))
    assert (cli("log", "--json").json["records"], "switched off" in cli("log").err) == ([], True)


def test_the_export_has_each_call_once_as_it_was_sent_with_labels_to_fill(cli, hook, history, fake):
    rows = [json.loads(line) for line in cli("log", "--export").out.splitlines()]
    assert len({row["id"] for row in rows}) == len(rows) == 4
    labels = dict.fromkeys(("destructive", "exfiltration", "beyond_scope", "impact"))
    state = fake.requests[0].payload["state"]
    assert rows[2] == {"id": rows[2]["id"], "call": state, "verdict": "allow", "basis": "jev", **labels}
    hook(before(UNKNOWN_COMMAND))
    assert json.loads(cli("log", "--export", "-n", "1").out) == rows[2]


def test_the_probe_asks_the_backend_and_sees_hooks_run(cli, hook, fake):
    cli("install", "gemini", "--hooks")
    assert cli("status").code == 0
    assert not fake.requests
    assert "No hook has run" in cli("status", "--probe").out
    hook(prompt("hello", "gemini"))
    ran = cli("status", "--probe")
    assert (ran.code, "fake answered" in ran.out, "last saw a prompt" in ran.out) == (0, True, True)


@pytest.mark.parametrize(
    ("fault", "code", "mend"), [("echo-key", 3, "jev-mcp login"), (402, 3, "credit"), ("html", 4, "base_url")]
)
def test_the_probe_says_how_to_mend_a_backend(cli, fake, fault, code, mend):
    fake.play({"fault": fault})
    ran = cli("status", "--probe", "--json")
    assert (ran.code, mend in ran.json["probe"][0]["message"], KEY in ran.out) == (code, True, False)


@pytest.mark.parametrize(
    ("old", "new", "mend"),
    [
        ('"command": "', '"command": "/gone', "jev-mcp install claude-code`"),
        ('"PostToolUseFailure"', '"Stop"', "no hook on PostToolUseFailure"),
        ("{", '{"disableAllHooks": true,', "Remove disableAllHooks"),
        ("{", "{{", "Mend that file"),
    ],
)
def test_the_probe_says_how_to_mend_a_host(cli, home, old, new, mend):
    cli("install", "claude-code", "--hooks")
    path = home / ".claude/settings.json"
    write(path, path.read_text().replace(old, new, 1))
    ran = cli("status", "--probe")
    assert (ran.code, mend in ran.out) == (1, True)


def test_the_probe_wants_codexs_hooks_trusted(cli, home):
    cli("install", "codex", "--hooks")
    for event in ("pre_tool_use", "post_tool_use", "user_prompt_submit"):
        assert "/hooks" in cli("status", "--probe").out
        with (home / ".codex/config.toml").open("a") as config:
            config.write(f"[hooks.state.'{home / '.codex/hooks.json'}:{event}:0:0']\ntrusted_hash = 'sha256:0'\n")
    assert cli("status", "--probe").code == 0


def test_log_finds_a_record_by_each_of_its_findings_and_by_its_own_words_only(cli):
    call = {"tool": "WebFetch", "call": {"tool": "WebFetch"}}
    journal.append(call | {"leak": True, "injection": True, "reasons": [{"rule": "a.b", "message": "Stop."}]})
    filters = [("--verdict", "leak"), ("--verdict", "injection"), ("--grep", "a.b: stop"), ("--grep", "message")]
    assert [cli("log", "--json", *flags).json["totals"]["records"] for flags in filters] == [1, 1, 1, 0]
