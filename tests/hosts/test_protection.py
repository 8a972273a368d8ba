"""What `status` and `install` say of each host, and how entries that have stopped working are mended."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from jev_mcp.hosts.setup.catalog import HOSTS
from tests.hosts.events import BLOCK, before
from tests.support import write

posix = pytest.mark.skipif(os.name == "nt", reason="it needs sh and links")


def hosts(cli):
    return {each["host"]: f"{each['protection']}: {each['why']}" for each in cli("status", "--json").json["hosts"]}


def handler(home):
    return json.loads((home / ".claude/settings.json").read_text())["hooks"]["PreToolUse"][0]["hooks"][0]


def test_status_starts_with_the_hosts_and_says_ok_only_for_one_that_is_protected(cli, home):
    (home / ".cursor").mkdir()
    for words in ("gemini", "codex", "claude-desktop", "claude-code --no-hooks"):
        cli("install", *words.split())
    lines = cli("status", "--probe").out.partition("\n\n")[0].splitlines()[1:]
    assert dict(line.split()[:2] for line in lines) == {"gemini": "ok"} | dict.fromkeys(
        ("codex", "claude-desktop", "claude-code", "cursor"), "not"
    )
    probed = cli("status", "--probe", "--json").json["probe"]
    assert [each["subject"] for each in probed if each["ok"] and each["subject"] in HOSTS] == ["gemini"]


@pytest.mark.parametrize("mode", ["off", "shadow"])
def test_a_mode_that_stops_nothing_protects_no_host(cli, home, monkeypatch, mode):
    monkeypatch.setenv("JEV_MCP_CONFIG", str(write(home / "elsewhere.toml", f'mode = "{mode}"')))
    cli("install", "gemini")
    monkeypatch.delenv("JEV_MCP_CONFIG")
    assert hosts(cli)["gemini"].startswith(f"not protected: Nothing is stopped in {mode} mode")


@pytest.mark.parametrize(
    ("host", "file", "text"),
    [
        ("copilot", ".github/copilot/settings.json", '{"disableAllHooks": true}'),
        ("copilot", "../.copilot/settings.json", '{"disableAllHooks": true}'),
        ("claude-code", ".claude/settings.local.json", '{"disableAllHooks": true}'),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}'),
    ],
)
def test_a_file_that_switches_hooks_off_is_named(cli, project, host, file, text):
    cli("install", host)
    said = f"from {write(project / file, text).resolve()}"
    assert hosts(cli)[host].startswith("not protected") and said in hosts(cli)[host]


def test_a_host_with_no_hooks_is_protected_only_for_its_wrapped_servers(cli, home):
    wrapped = {"command": sys.executable, "args": ["-EP", "-m", "jev_mcp", "proxy", "--", "files"]}
    servers = {"files": wrapped, "mail": {"command": "mail"}}
    write(home / HOSTS["claude-desktop"].server_file(), json.dumps({"mcpServers": servers}))
    assert hosts(cli)["claude-desktop"] == "partly protected: Only calls to these servers are checked: files."


def test_only_the_settings_that_differ_from_the_default_are_shown_unless_asked(cli, configure):
    configure('mode = "guard"\ngate.argument_chars = 9\ngate.tools = ["bash", "write", "edit"]')
    assert [line.split()[0] for line in cli("status").out.splitlines() if "# from" in line] == ["gate.argument_chars"]
    assert ("output.chars" in cli("status").out, "output.chars = 2000" in cli("status", "--all").out) == (False, True)


def test_after_a_move_the_dead_entries_are_named_and_one_install_mends_them_all(cli, home, monkeypatch):
    with monkeypatch.context() as moved:
        moved.setattr("sys.executable", str(home / "old place/python"))
        for name in HOSTS:
            cli("install", name)
    assert all(why.startswith("not protected: Dead entries") and "old place" in why for why in hosts(cli).values())
    assert cli("install").out.count("Dead entries") == len(HOSTS)
    assert "Would mend" in cli("install", "zed", "--dry-run").out
    assert "Dead entries" in hosts(cli)["gemini"]
    assert cli("install", "gemini", "--no-hooks").code == 0
    not_ok = [name for name, why in hosts(cli).items() if not why.startswith("ok")]
    assert (not_ok, "Dead" in cli("status").out) == (["claude-desktop", "zed", "codex"], False)


@posix
def test_a_python_that_has_lost_the_package_is_dead_but_a_projects_program_is_never_run(cli, home, project):
    python = write(home / "python", f"#!/bin/sh\ntouch '{home}/ran'; exit 1\n")
    python.chmod(0o755)
    entry = {"mcpServers": {"jev-mcp": {"command": str(python), "args": ["-EP", "-m", "jev_mcp", "serve"]}}}
    write(project / ".cursor/mcp.json", json.dumps(entry))
    assert ("Dead" in hosts(cli)["cursor"], (home / "ran").exists()) == (False, False)
    write(home / ".cursor/mcp.json", json.dumps(entry))
    assert "Dead entries: the server jev-mcp" in cli("status").out


@pytest.mark.parametrize("program", ["/gone/python", "& 'C:/O''Neil a/python.exe'"])
def test_hooks_that_the_first_release_installed_are_upgraded_and_removed(cli, home, program):
    old = {"type": "command", "command": f"{program} -EP -m jev_mcp hook --host claude-code", "timeout": 60}
    text = json.dumps({"hooks": {"PreToolUse": [{"matcher": ".*", "hooks": [old]}]}})
    path = write(home / ".claude/settings.json", text)
    why = hosts(cli)["claude-code"]
    assert "PreSkillShellCommand" in why and why.count("Run `jev-mcp install") == 1
    cli("install", "claude-code")
    assert (handler(home)["command"], hosts(cli)["claude-code"][:2]) == (sys.executable, "ok")
    assert len(json.loads(path.read_text())["hooks"]["PreToolUse"]) == 1
    write(path, text)
    cli("uninstall", "claude-code")
    assert json.loads(path.read_text()) == {}


def test_an_edited_plugin_is_named_and_written_anew(cli, home):
    cli("install", "opencode")
    path = home / ".config/opencode/plugins/jev-mcp.js"
    write(path, (text := path.read_text()).replace("throw new Error(deny)", "return"))
    assert "edited or out of date" in hosts(cli)["opencode"]
    cli("install", "opencode")
    assert path.read_text() == text
    cli("uninstall", "opencode")
    assert not path.exists()


def test_hooks_need_no_shell_until_a_host_that_may_drop_args_is_there(cli, home):
    cli("install", "claude-code")
    assert (handler(home)["command"], handler(home)["args"][3:6]) == (sys.executable, ["hook", "--host", "claude-code"])
    (home / ".cursor").mkdir()
    assert "Another agent here loads these hooks" in hosts(cli)["claude-code"]
    cli("install", "cursor")
    assert ("args" in handler(home), " hook --host " in handler(home)["command"]) == (False, True)


@pytest.mark.parametrize(
    ("host", "program", "new", "old"),
    [
        ("claude-code", "claude", "2.1.139 (Claude Code)", "2.1.99 (Claude Code)"),
        ("copilot", "copilot", "GitHub Copilot CLI 1.0.102.", "GitHub Copilot CLI 1.0.9."),
    ],
)
def test_a_host_that_is_too_old_for_args_gets_a_line_for_its_shell(cli, agent_says, host, program, new, old):
    def has_args():
        return '"args"' in Path(HOSTS[host].hooks_file()).read_text("utf-8")

    doubt = f"`{program} --version` gives no version"
    assert doubt in cli("install", host).out and doubt in hosts(cli)[host]
    agent_says(program, new)
    assert doubt not in cli("install", host).out and hosts(cli)[host].startswith("ok") and has_args()
    agent_says(program, old)
    assert hosts(cli)[host].startswith("not protected") and "too old" in hosts(cli)[host]
    cli("install", host)
    assert hosts(cli)[host].startswith("ok") and not has_args()


def test_hooks_find_the_settings_that_the_server_was_given(cli, hook_process, home, monkeypatch):
    rules = write(home / "my settings/a.toml", '[[gate.rules]]\ncommand = "make"\nverdict = "block"')
    monkeypatch.setenv("JEV_MCP_CONFIG", str(rules))
    cli("install", "claude-code", "--no-hooks")
    monkeypatch.delenv("JEV_MCP_CONFIG")
    cli("install", "claude-code")
    reply = hook_process(before("make"), command=[handler(home)["command"], *handler(home)["args"]])
    assert (reply.decision, reply.notice) == ("deny", "")


@posix
@pytest.mark.parametrize("shell", ["bash -c", "pwsh -NoProfile -Command"])
@pytest.mark.parametrize("folder", ["Program Files (x86)", "O'Neil & $x `y; \u2019\u201c%é"])
def test_a_line_for_windows_runs_in_either_shell_and_keeps_its_exit_code(cli, home, monkeypatch, shell, folder):
    if not shutil.which(shell.split()[0]):
        pytest.skip("that shell is not installed")
    (home / folder).symlink_to(sys.prefix)
    with monkeypatch.context() as windows:
        windows.setattr("sys.executable", str(home / folder / os.path.relpath(sys.executable, sys.prefix)))
        windows.setenv("XDG_STATE_HOME", str(home / f"{folder} state"))
        windows.setattr("sys.platform", "win32")
        cli("install", "windsurf")
    (entry,) = json.loads((home / ".codeium/windsurf/hooks.json").read_text())["hooks"]["pre_run_command"]
    event = {"agent_action_name": "pre_run_command", "tool_info": {"command_line": BLOCK}}
    command = [*shlex.split(shell), entry["command" if "bash" in shell else "powershell"]]
    quiet = os.environ | {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    ran = subprocess.run(command, input=json.dumps(event), capture_output=True, text=True, env=quiet)
    assert (ran.returncode, "files.wipe" in ran.stderr) == (2, True)
    assert (home / f"{folder} state/jev-mcp/journal.jsonl").exists()


def test_install_waits_for_no_key_when_stdin_is_the_null_device():
    command = [sys.executable, "-m", "jev_mcp", "install", "zed"]
    ran = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60)
    assert (ran.returncode, "No key is stored" in ran.stdout) == (0, True)
