"""install --wrap, and its undoing."""

import json
import os
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from jev_mcp.hosts.setup.catalog import HOSTS
from jev_mcp.hosts.setup.entries import command_of, own_command
from jev_mcp.hosts.setup.files import SettingsFile
from tests.hosts.test_install import put
from tests.proxy.support import HERE
from tests.support import error_of, write

SERVERS = r"""{
  "mcpServers": {
    "files": {
      "command": "npx",
      "args": [
        // the package
        "-y",
        "some\/server", // pinned soon
        "--",
        "C:\\caf\u00e9"
      ],
      "env": {"A": "b"}
    },
    "inline": {"command": "uvx", "args": ["a","b"]},
    "bare": {"command": "server"},
    "empty": {"command": "server", "args": []},
    "line": {"command": "npx -y server"},
    "remote": {"url": "https://example.com/mcp"}
  }
}
"""
TOML = r"""# mine
[mcp_servers.files]
command = 'C:\bin\npx'  # why
args = [
    "-y",  # always
    'some\server',
]

[mcp_servers.inline]
command = "uvx"
args = ["a", "b"]

[mcp_servers.bare]
command = "server"

[mcp_servers.empty]
command = "server"
args = []
"""
ARGV = '{\n  "mcp": {\n    "files": {"type": "local", "command": ["npx", "-y", "server"]}\n  }\n}\n'
SETTINGS = {
    "claude-desktop": SERVERS,
    "gemini": SERVERS.replace("\n", "\r\n"),
    "zed": SERVERS.replace("mcpServers", "context_servers"),
    "codex": TOML,
    "opencode": ARGV,
}


def servers(host):
    return SettingsFile(HOSTS[host].server_file()).document[HOSTS[host].key]


@pytest.mark.parametrize("added", ["", "\n"], ids=["untouched", "edited since"])
@pytest.mark.parametrize("host", SETTINGS)
def test_servers_are_wrapped_once_and_restored_byte_for_byte(cli, host, added):
    file = put(Path(HOSTS[host].server_file()), SETTINGS[host])
    before = servers(host)
    assert "Would put behind the proxy: files" in cli("install", host, "--wrap", "--dry-run").out
    assert servers(host) == before
    assert cli("install", host, "--wrap").code == 0
    once = file.read_bytes()
    for name, entry in before.items():
        if name in ("line", "remote"):
            assert servers(host)[name] == entry
            continue
        words = command_of(servers(host)[name])
        assert words[:5] == [*own_command(), "proxy"] and words[words.index("--") + 1 :] == command_of(entry)
        assert servers(host)[name].get("env") == entry.get("env")
    assert "proxy" not in command_of(servers(host)["jev-mcp"])
    assert cli("install", host, "--wrap").code == 0 and file.read_bytes() == once
    added = added.replace("\n", "\r\n") if "\r" in SETTINGS[host] else added
    put(file, added + once.decode())
    assert cli("uninstall", host).code == 0
    assert file.read_bytes().decode() == added + SETTINGS[host]


@pytest.mark.parametrize("arguments", [', "args": ["a", "b"]', ', "args": []', ""])
def test_zeds_older_nested_command_is_wrapped_and_restored(cli, arguments):
    text = '{"context_servers": {"old": {"command": {"path": "uvx"' + arguments + ', "env": {"A": "b"}}}}}'
    file = put(Path(HOSTS["zed"].server_file()), text)
    own = command_of(servers("zed")["old"])
    assert "Put behind the proxy: old." in cli("install", "zed", "--wrap").out
    nested = servers("zed")["old"]["command"]
    assert (nested["path"], nested["env"]) == (sys.executable, {"A": "b"})
    assert nested["args"][-len(own) - 1 :] == ["--", *own] and "are checked: old." in cli("status").out
    put(file, f"// edited since\n{file.read_text('utf-8')}")
    assert cli("uninstall", "zed").code == 0 and servers("zed") == json.loads(text)["context_servers"]


def test_install_says_what_stays_unprotected(cli):
    put(Path(HOSTS["claude-desktop"].server_file()), SERVERS)
    said = cli("install", "claude-desktop").out
    assert "(files, inline, bare, empty)" in said and "jev-mcp install claude-desktop --wrap" in said
    said = cli("install", "claude-desktop", "--wrap").out
    assert "remote is not behind the proxy" in said and "line is not behind the proxy" in said
    assert "Only calls to these servers are checked: files, inline, bare, empty." in cli("status").out


@pytest.mark.anyio
async def test_a_wrapped_entry_starts_and_finds_the_users_settings(cli, home, project, monkeypatch):
    rule = '[[gate.rules]]\nverdict = "block"\ncommand = "frobnicate"\nmessage = "Not here."'
    monkeypatch.setenv("JEV_MCP_CONFIG", str(write(home / "elsewhere.toml", rule)))
    notes = {"command": sys.executable, "args": [str(HERE / "notes_server.py"), str(project)]}
    write(Path(HOSTS["claude-desktop"].server_file()), json.dumps({"mcpServers": {"notes": notes}}))
    cli("install", "claude-desktop", "--wrap")
    monkeypatch.delenv("JEV_MCP_CONFIG")
    async with Client(StdioServerParameters(**servers("claude-desktop")["notes"], env=dict(os.environ))) as client:
        assert "Not here." in await error_of(client, "run_command", command="frobnicate")


def test_wrapping_beside_hooks_says_that_calls_are_judged_twice(cli, home):
    write(home / ".claude.json", json.dumps({"mcpServers": {"files": {"command": "server"}}}))
    assert "twice" in cli("install", "claude-code", "--wrap", "--dry-run").out
    assert "twice" not in cli("install", "claude-code", "--wrap", "--no-hooks").out
