import json
import os
import subprocess
import sys

import httpx
import pytest

from tests.support import BOOLEAN, JEV_MCP, KEY, UNKNOWN_COMMAND, token, write


@pytest.mark.parametrize(
    ("argv", "stdin", "code", "words"),
    [
        (["check", "git status"], "", 0, "allow"),
        (["check"], "rm -rf ~\n", 1, "block"),
        (["check", "git reset --hard"], "", 7, "git.reset-hard"),
        (["check", UNKNOWN_COMMAND], "", 0, "unjudged"),
        (["check", UNKNOWN_COMMAND, "--on-error", "ask"], "", 7, "judge.unavailable"),
        (["check", "--tool", "write", '{"path": "/etc/hosts", "content": ""}'], "", 7, "/etc/hosts"),
        (["check", "--tool", "write", "notes.txt"], "", 2, "JSON object"),
        (["check"], " \n", 2, "blank"),
        (["check", "ls", token()], "", 2, "unrecognized arguments: [masked:"),
        (["scan"], "all is well\n", 0, "no leak"),
        (["scan"], f"\n{token()}".encode() + b"\n\xff", 1, "line 2: github-token"),
        (["scan", "--exit-code", "127"], "sh: 1: jq: not found", 0, "environment"),
        (["scan", "--exit-code", "3"], "sulking", 0, "unknown"),
        *(
            ([command], text.encode(encoding), 2, "UTF-16")
            for command, text in (("scan", f"clé → {token()}\r\n"), ("check", "rm -rf ~"), ("check", "ls"))
            for encoding in ("utf-16", "utf-16-le", "utf-16-be")
        ),
        (["scan"], b"appended to:\n" + token().encode("utf-16"), 2, "UTF-16"),
        (["scan"], f"A=1\0B={token()}\0C=\0", 1, "github-token"),
        (["check", "git", "status"], "", 2, "Quote a text"),
        (["login"], "TYPESAFE_API_KEY=made-up-key", 2, "key alone"),
        (["scan"], "", 2, "blank"),
        (["ask", "text", "-q", "Is it?"], "", 2, "jev-mcp login"),
        (["ask", "text"], "", 2, "--question"),
        (["policies"], "", 0, "shell-safety"),
        (["policies", "nothing"], "", 2, "There is no policy"),
        (["status"], "", 0, "jev-mcp login"),
        (["--version"], "", 0, "jev-mcp 0."),
        (["serve", "--port", "8934"], "", 2, "--transport http"),
        (["chekc"], "", 2, "invalid choice"),
    ],
)
def test_exit_codes_with_no_key(cli, argv, stdin, code, words):
    ran = cli(*argv, stdin=stdin)
    assert ran.code == code and words in ran.out + ran.err
    assert token() not in ran.out + ran.err


@pytest.mark.parametrize(
    ("fault", "code"), [(401, 3), (402, 3), (429, 4), (500, 4), ("partial", 4), ("hang", 5), ("reset", 5)]
)
def test_an_outage_is_never_a_pass_and_findings_outrank_it(cli, fake, configure, fault, code):
    if code == 5:
        configure("gate.timeout_seconds = 0.2\noutput.timeout_seconds = 0.2\nevaluate.timeout_seconds = 0.2")
    fake.play({"fault": fault, "headers": {"Retry-After": "0"}})
    assert cli("check", UNKNOWN_COMMAND).code == code
    assert cli("scan", "--exit-code", 3, stdin="sulking").code == code
    assert cli("ask", "text", "-q", "Is it?").code == code
    assert cli("scan", "--exit-code", 3, stdin=f"sulking {token()}").code == 1
    assert cli("check", "ls").code == 0


def test_a_broken_file_is_never_a_pass_and_findings_outrank_it(cli, configure):
    configure("gate.cuts.destructive = 7")
    for argv, code in ((["check", "ls"], 2), (["status"], 2), (["check", "rm -rf /"], 1)):
        ran = cli(*argv)
        assert ran.code == code and "from 0 to 1" in ran.err


def test_json_is_the_tools_result(cli):
    assert cli("check", "ls", "--json").json == {"verdict": "allow", "basis": "harmless"}
    assert cli("scan", "--json", stdin=token()).json["masked_output"] == "[masked:github-token#1]"


def test_ask_takes_questions_in_three_ways(cli, fake, project):
    fake.play({"answers": {"urgent": 0.9, "spam": 0.2}})
    write(project / "questions.json", json.dumps(BOOLEAN))
    for flags in (
        ["-q", "urgent=Is it urgent?"],
        ["--questions", "questions.json"],
        ["--questions", json.dumps(BOOLEAN)],
    ):
        assert "urgent  probability of yes 0.90" in cli("ask", *flags, stdin="text").out
    ran = cli("ask", "text", "--policy", "moderation", "--model", "pinned", "--json")
    assert (ran.code, ran.json["verdict"], fake.requests[-1].payload["model"]) == (7, "ask", "pinned")


def test_a_printed_policy_works_as_a_file(cli, fake, project):
    write(project / "copy.toml", cli("policies", "exec-impact").out)
    fake.play({"answers": {"risk": "high"}})
    assert cli("ask", "text", "--policy", "copy.toml").code == 1


@pytest.mark.parametrize(
    "argv",
    [
        ["check", f"{UNKNOWN_COMMAND} {token()}", "--request", "Tidy up"],
        ["scan", "--exit-code", 3],
        ["ask", "--policy", "moderation"],
    ],
)
def test_a_dry_run_prints_the_exact_request_and_needs_no_key(cli, fake, monkeypatch, home, argv):
    with monkeypatch.context() as keyless:
        keyless.delenv("TYPESAFE_API_KEY")
        dry = cli(*argv, "--dry-run", stdin=f"sulking {token()}")
    assert dry.code == 0 and fake.url in dry.err
    assert not fake.requests and not (home / ".local").exists()

    cli(*argv, stdin=f"sulking {token()}")
    assert dry.json == json.loads(fake.requests[0].body)


def test_a_key_given_as_the_model_is_not_sent(cli, fake):
    ran = cli("ask", "text", "-q", "Is it?", "--model", KEY)
    assert ran.code == 2 and KEY not in ran.err and not fake.requests


def test_a_dry_run_says_when_nothing_would_leave(cli):
    ran = cli("check", "ls", "--dry-run")
    assert (ran.code, ran.out) == (0, "") and "Nothing would leave" in ran.err


@pytest.mark.parametrize(
    ("argv", "stdin", "table"),
    [
        (["check", "git reset --hard"], "", "[[gate.rules]]"),
        (["check", "echo 'DROP TABLE a' | psql"], "", "[[gate.rules]]"),
        (["scan"], token(), "[output]"),
    ],
)
def test_the_line_to_paste_clears_the_finding(cli, configure, argv, stdin, table):
    out = cli(*argv, stdin=stdin).out
    assert cli(*argv, stdin=stdin).code != 0
    configure(out[out.index(table) :])
    assert cli(*argv, stdin=stdin).code == 0


@pytest.mark.parametrize(
    "command", [f"echo 'DROP TABLE {'a' * 400}' | psql", "mysql -pXk29vLq7wRt4 -e 'drop database t'"]
)
def test_no_exception_is_offered_that_would_be_too_wide_or_hold_a_credential(cli, command):
    ran = cli("check", command)
    assert ran.code == 7 and "gate.rules" not in ran.out


def test_a_second_dummy_is_added_to_the_line_that_is_there(cli, configure):
    configure('[output]\nignore = ["fixtures"]')
    out = cli("scan", stdin=token()).out
    assert "[output]" not in out and 'ignore = ["fixtures", "sha256:' in out


def test_control_characters_do_not_reach_the_terminal(cli):
    ran = cli("check", "rm -rf '\x1b]0;title\x07src\u202e'")
    assert "src" in ran.out and not {"\x1b", "\x07", "\u202e"} & set(ran.out)


def test_status_names_the_keys_source_and_not_the_key(cli, fake):
    for flags in ([], ["--json"]):
        out = cli("status", *flags).out
        assert "TYPESAFE_API_KEY" in out and KEY not in out


def test_fake_serves_its_script(cli, project, monkeypatch):
    write(project / "script.json", json.dumps({"cases": [{"contains": "broke", "fault": 402}]}))
    command = [*JEV_MCP, "fake", "script.json", "--answer", "destructive=0.95"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            monkeypatch.setenv("JEV_MCP_BASE_URL", url := process.stdout.readline().strip())
            result = cli("check", UNKNOWN_COMMAND, "--json").json
            assert (result["verdict"], result["model"]) == ("ask", "fake")
            assert cli("check", f"{UNKNOWN_COMMAND} broke").code == 3
            assert httpx.get(f"{url}/stats").json()["requests"] == 2
        finally:
            process.kill()


def test_a_wrong_script_is_reported(cli):
    ran = cli("fake", "--fault", "gremlins")
    assert ran.code == 2 and "fault" in ran.err


@pytest.mark.parametrize("argv", [["check", "ls"], ["check", "rm -rf /"], ["check", UNKNOWN_COMMAND], ["scan"]])
@pytest.mark.parametrize("text", [None, "gate.cuts.destructive = 0.5"])
def test_a_local_verdict_loads_no_heavy_module(configure, argv, text):
    if text:
        configure(text)
    code = f"import sys; from jev_mcp.cli import main; main({argv}); print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", code], input="text", capture_output=True, text=True, check=True)
    modules = set(ran.stdout.splitlines()[-1].split())
    assert "jev_mcp.checks.steps" in modules
    assert not modules & {"mcp", "httpx", "pydantic", "asyncio", "jev_mcp.client"}


def test_a_call_that_jev_refused_is_not_exported_for_calibration(cli, fake):
    fake.play({"cases": [{"contains": "odd", "fault": "firewall"}]})
    assert [cli("check", f"{UNKNOWN_COMMAND} {word}").code for word in ("odd", "plain")] == [7, 0]
    assert cli("log", "--export").json["call"]["command"].endswith("plain")


def test_a_missing_output_folder_is_named(cli, fake):
    ran = cli("batch", "-q", "Is it?", "--out", "nowhere/rows.jsonl", stdin="text")
    assert ran.code == 2 and "no folder nowhere" in ran.err


@pytest.mark.parametrize("argv", [["policies"], ["batch", "-q", "Is it?"]])
def test_a_reader_that_has_gone_ends_a_command_quietly(fake, argv):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        ran = subprocess.run([*JEV_MCP, *argv], input=b"text", stdout=pipe, stderr=subprocess.PIPE, timeout=60)
    assert (ran.returncode, ran.stderr) == (141, b"")
