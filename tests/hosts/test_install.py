import json
import os
import shlex
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp import Client, StdioServerParameters

from jev_mcp.hosts.setup import jsonc
from tests.hosts.events import BLOCK, before
from tests.support import KEY, call, token, write

FILES = {
    "claude-desktop": [".config/Claude/claude_desktop_config.json"],
    "claude-code": [".claude.json", ".claude/settings.json"],
    "cursor": [".cursor/mcp.json", ".cursor/hooks.json"],
    "vscode": [".config/Code/User/mcp.json", ".copilot/hooks/jev-mcp-vscode.json"],
    "copilot": [".copilot/mcp-config.json", ".copilot/hooks/jev-mcp-copilot.json"],
    "windsurf": [".codeium/windsurf/mcp_config.json", ".codeium/windsurf/hooks.json"],
    "zed": [".config/zed/settings.json"],
    "codex": [".codex/config.toml", ".codex/hooks.json"],
    "gemini": [".gemini/settings.json"],
    "opencode": [".config/opencode/opencode.json", ".config/opencode/plugins/jev-mcp.js"],
}
LAYOUTS = [
    '// top\n{\n\t"theme": "a // b", // why\n\t/* block */\n\t"big": 1.50e3, // last\n}\n',
    '\ufeff{\r\n    "z": "é",\r\n    "a": [1,  2] // last\r\n}',
    '{"a":1,"b":{"c":[]}}',
    '{\n  "mcpServers": {\n    "other": {"command": "x"} // mine\n  },\n  "hooks": {\n    "BeforeTool": [\n'
    '      {"hooks": [{"type": "command", "command": "echo jev-mcp hook"}]}\n    ]\n  }\n}\n',
    "{\n  // nothing yet\n}\n",
]
OUR_OWN = ("backups", "installs")  # in the state folder
linux_paths = pytest.mark.skipif(sys.platform != "linux", reason="the paths are Linux's")


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.parent.name not in OUR_OWN)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def backups(home):
    return [path.read_bytes().decode() for path in sorted((home / ".local/state/jev-mcp/backups").iterdir())]


def put(path, text):
    write(path, "").write_bytes(text.encode())
    return path


@linux_paths
@pytest.mark.parametrize("host", FILES)
def test_install_writes_the_hosts_files_once_without_a_key_and_uninstall_takes_it_all_out(cli, home, fake, host):
    assert cli("install", host, "--dry-run").code == 0
    assert not contents(home)
    assert cli("install", host).code == 0
    installed = contents(home)
    assert installed.keys() == {*FILES[host]}
    assert all(sys.executable.encode() in text and KEY.encode() not in text for text in installed.values())
    assert cli("install", host, "--hooks").code == cli("install", host, "--no-hooks").code == 0
    assert "needs no change" in cli("install", host).out
    assert f"{host} " in cli("install").out.partition("Run ")[0]
    assert cli("uninstall", host, "--dry-run").code == 0
    assert contents(home) == installed
    assert cli("uninstall", host).code == 0
    assert not contents(home)


@pytest.mark.parametrize(
    ("platform", "host", "path"),
    [
        ("darwin", "claude-desktop", "Library/Application Support/Claude/claude_desktop_config.json"),
        ("darwin", "vscode", "Library/Application Support/Code/User/mcp.json"),
        ("darwin", "zed", ".config/zed/settings.json"),
        ("win32", "claude-desktop", "AppData/Roaming/Claude/claude_desktop_config.json"),
        ("win32", "vscode", "AppData/Roaming/Code/User/mcp.json"),
        ("win32", "zed", "AppData/Roaming/Zed/settings.json"),
    ],
)
def test_each_platform_has_its_own_paths(cli, home, monkeypatch, platform, host, path):
    monkeypatch.setattr("sys.platform", platform)
    cli("install", host, "--no-hooks")
    assert list(contents(home)) == [path]


@pytest.mark.parametrize(
    ("platform", "python", "start"),
    [
        ("linux", "/a b/it's $(x)/python", """'/a b/it'"'"'s $(x)/python' """),
        ("win32", r"C:\venv\python.exe", "C:/venv/python.exe "),
        ("win32", r"C:\O'Neil $x\python.exe", """C:/O"'"Neil" "'$'x/python.exe """),
    ],
)
def test_an_odd_path_stays_one_word_and_is_replaced_by_the_next_install(
    cli, home, monkeypatch, platform, python, start
):
    monkeypatch.setattr("sys.platform", platform)
    monkeypatch.setattr("shutil.which", lambda *_: None)  # told that it is on Windows, it would call Windows
    for executable in (python, "/other/python", python):
        monkeypatch.setattr("sys.executable", executable)
        assert cli("install", "gemini").code == 0
    settings = json.loads((home / ".gemini/settings.json").read_text())
    (group,) = settings["hooks"]["BeforeTool"]
    assert group["hooks"][0]["command"].startswith(f"{start}-EP -")
    assert " hook --host gemini " in group["hooks"][0]["command"]
    assert settings["mcpServers"]["jev-mcp"]["command"] == python


@pytest.mark.parametrize(
    ("present", "written"), [("", "package"), ("package", "package"), ("usual", "usual"), ("usual package", "package")]
)
def test_claude_desktops_msix_build_gets_the_file_that_it_reads(cli, home, monkeypatch, present, written):
    package = home / "AppData/Local/Packages/Claude_abc123"
    folders = {"package": package / "LocalCache/Roaming/Claude", "usual": home / "AppData/Roaming/Claude"}
    files = {name: folder / "claude_desktop_config.json" for name, folder in folders.items()}
    package.mkdir(parents=True)
    for name in present.split():
        write(files[name], "{}")
    monkeypatch.setattr("sys.platform", "win32")
    cli("install", "claude-desktop")
    assert [name for name, file in files.items() if file.exists() and "jev-mcp" in file.read_text()] == [written]
    write(files["usual"], files[written].read_text())
    cli("uninstall", "claude-desktop")
    assert not any(file.exists() and "jev-mcp" in file.read_text() for file in files.values())


def test_copilot_home_is_followed(cli, home, monkeypatch):
    monkeypatch.setenv("COPILOT_HOME", str(home / "moved"))
    cli("install", "copilot")
    assert contents(home).keys() == {"moved/mcp-config.json", "moved/hooks/jev-mcp-copilot.json"}


def test_windsurf_has_hooks_for_a_project_but_no_server(cli, project):
    assert cli("install", "windsurf", "--project").code == 0
    assert list(contents(project)) == [".windsurf/hooks.json"]


def test_another_programs_plugin_under_our_name_is_untouched(cli, home):
    path = write(home / ".config/opencode/plugins/jev-mcp.js", "export const Mine = 1")
    assert (cli("install", "opencode").code, cli("uninstall", "opencode").code) == (1, 1)
    assert path.read_text() == "export const Mine = 1"


@pytest.mark.anyio
async def test_the_installed_commands_work_and_a_project_cannot_hijack_them(cli, hook_process, project, configure):
    configure('[[gate.rules]]\ncommand = "make"\nverdict = "block"')
    for name in ("jev_mcp/__init__.py", "json.py"):
        write(project / name, "raise SystemExit('hijacked')")
    cli("install", "claude-code", "--project")
    line = json.loads((project / ".claude/settings.json").read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    hostile = os.environ | {"PYTHONPATH": str(project)}
    assert hook_process(before(BLOCK), command=shlex.split(line), env=hostile).decision == "deny"
    entry = json.loads((project / ".mcp.json").read_text())["mcpServers"]["jev-mcp"]
    async with Client(StdioServerParameters(**entry, cwd=project)) as client:
        assert (await call(client, "gate_check", command="make"))["verdict"] == "block"


@pytest.mark.parametrize("text", LAYOUTS)
def test_every_other_byte_of_a_json_file_is_kept_and_comes_back(cli, home, text):
    path = put(home / ".gemini/settings.json", text)
    path.chmod(0o640)
    mode = path.stat().st_mode
    assert cli("install", "gemini").code == 0
    installed = path.read_bytes().decode()
    remaining = iter(installed)
    assert all(character in remaining for character in text)
    assert installed.count("\r\n") in (0, installed.count("\n"))
    assert jsonc.parse(installed.lstrip("\ufeff"))["mcpServers"]["jev-mcp"]["command"] == sys.executable
    assert (path.stat().st_mode, backups(home)) == (mode, [text])
    cli("uninstall", "gemini")
    assert path.read_bytes().decode() == text


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_toml_keeps_its_comments_and_comes_back(cli, home, newline):
    text = '# mine\nmodel = "x"  # why\n\n[mcp_servers.other]\ncommand = "y"\n\n# about tui\n[tui]\nx = 1\n'
    path = put(home / ".codex/config.toml", text.replace("\n", newline))
    original = path.read_bytes()
    cli("install", "codex")
    assert list(tomllib.loads(path.read_text())["mcp_servers"]) == ["other", "jev-mcp"]
    assert "# about tui\n[tui]" in path.read_text()
    assert cli("uninstall", "codex").code == 0
    assert path.read_bytes() == original


def test_a_comment_below_our_toml_table_outlives_it(cli, home):
    cli("install", "codex")
    path = home / ".codex/config.toml"
    write(path, path.read_text() + "\n# about tui\n[tui]\nx = 1\n")
    cli("uninstall", "codex")
    assert path.read_text() == "# about tui\n[tui]\nx = 1\n"


def test_what_the_user_added_to_our_entries_outlives_another_install(cli, home):
    path = home / ".gemini/settings.json"
    cli("install", "gemini")
    text = path.read_text().replace('"args"', '// mine\n"trust": true, "args"').replace("60000", "5000")
    write(path, text)
    cli("install", "gemini")
    assert path.read_text() == text
    cli("uninstall", "gemini")
    assert ("// mine" in path.read_text(), jsonc.parse(path.read_text())) == (True, {})


@pytest.mark.parametrize(
    "data",
    [
        b'{"a": ',
        b"[]",
        b'{"a": 1, "a": 2}',
        b'{"mcpServers": []}',
        b'{"mcpServers": {"jev-mcp": {"command": "npx", "args": ["@someone/jev-mcp"]}}}',
        '{"a": "é"}'.encode("cp1252"),
        "{}".encode("utf-16"),
    ],
)
def test_a_file_that_cannot_be_edited_without_loss_is_untouched_and_the_snippet_is_printed(cli, home, data):
    path = write(home / ".cursor/mcp.json", "")
    path.write_bytes(data)
    ran = cli("install", "cursor", "--no-hooks")
    assert (ran.code, path.read_bytes(), str(path) in ran.err) == (1, data, True)
    assert list(json.loads(ran.out.partition(":\n")[2])["mcpServers"]) == ["jev-mcp"]


def test_a_read_only_file_is_untouched(cli, home):
    path = write(home / ".cursor/mcp.json", "{}")
    path.chmod(0o444)
    assert (cli("install", "cursor").code, path.read_text()) == (1, "{}")


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_linked_file_stays_a_link(cli, home):
    real = write(home / "dotfiles/mcp.json", "{}")
    (home / ".cursor").mkdir()
    (home / ".cursor/mcp.json").symlink_to(real)
    cli("install", "cursor")
    assert ("jev-mcp" in real.read_text(), (home / ".cursor/mcp.json").is_symlink()) == (True, True)


def test_a_dry_run_prints_nothing_of_the_users_own(cli, home):
    write(home / ".cursor/mcp.json", json.dumps({"mcpServers": {"other": {"env": {"T": token()}}}}))
    out = cli("install", "cursor", "--dry-run").out
    assert ("jev_mcp" in out, token() in out) == (True, False)


def test_opencodes_jsonc_file_is_the_one_edited(cli, project):
    path = write(project / "opencode.jsonc", "{}")
    cli("install", "opencode", "--project")
    assert json.loads(path.read_text())["mcp"]["jev-mcp"]["command"][0] == sys.executable


def test_project_is_refused_for_a_host_that_has_none(cli, home):
    assert (cli("install", "claude-desktop", "--project").code, contents(home)) == (2, {})


def test_install_offers_login_and_says_what_leaves_and_for_where(cli, fake):
    out = cli("install", "codex").out
    assert all(words in out for words in ("jev-mcp login", f"From hooks, to {fake.url}", "/hooks"))


VALUES = st.recursive(
    st.none() | st.integers(2, 4) | st.sampled_from(["", "//", '",]', "/*"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=8,
)
DOCUMENTS = st.dictionaries(st.sampled_from("abc"), VALUES)


@given(DOCUMENTS, DOCUMENTS, st.sampled_from([None, 2]), st.sampled_from(["\n", " // c\n", " /* c */ "]))
def test_any_document_can_be_rewritten_as_any_other(old, new, indent, newline):
    assert jsonc.parse(jsonc.rewritten(json.dumps(old, indent=indent).replace("\n", newline), new)) == new


@pytest.mark.parametrize(
    ("host", "name", "text"),
    [
        ("gemini", ".gemini/settings.json", ""),
        ("gemini", ".gemini/settings.json", '{"mcpServers": { }, "hooks": {"BeforeTool": [], "AfterTool": null}}'),
        ("gemini", ".gemini/settings.json", '{"mcpServers": {"a": {"args": null, "command": "caf\\u00e9"}},}'),
        ("cursor", ".cursor/hooks.json", '{"hooks": {}}\r\n'),
        ("codex", ".codex/config.toml", "model = 'a'\n[mcp_servers]\n# none yet"),
    ],
)
def test_uninstall_restores_every_byte_of_a_file_that_nobody_has_changed_since(cli, home, host, name, text):
    path = put(home / name, text)
    for _ in range(2):
        assert [cli("install", host, *flags).code for flags in (["--no-hooks"], ["--wrap"], [])] == [0, 0, 0]
        assert "jev_mcp" in path.read_text("utf-8") and cli("uninstall", host).code == 0
        assert contents(home) == {name: text.encode()}


def test_uninstall_keeps_what_was_changed_since_and_removes_a_file_made_in_two_steps(cli, home):
    path = put(home / ".gemini/settings.json", '{"theme": "dark"}')
    for steps in (["uninstall"], ["install", "uninstall"]):
        cli("install", "gemini", "--no-hooks")
        put(path, path.read_text("utf-8").replace("dark", "darker"))
        assert not any(cli(step, "gemini").code for step in steps)
    assert path.read_text("utf-8") == '{"theme": "darkerer"}'
    path.unlink()
    for words in ("install --no-hooks", "install", "uninstall"):
        cli(*words.split(), "gemini")
    assert not contents(home)


def test_uninstall_keeps_a_copy_of_what_the_user_added_to_our_entry(cli, home):
    text = json.dumps({"mcpServers": {"jev-mcp": {"command": "jev-mcp", "env": {"TYPESAFE_API_KEY": KEY}}}})
    path = write(home / ".cursor/mcp.json", text)
    assert cli("uninstall", "cursor").code == 0
    assert (json.loads(path.read_text()), backups(home)) == ({}, [text])


def test_backups_are_private_lie_outside_the_project_and_the_first_stays(cli, home, project):
    original = json.dumps({"mcpServers": {"other": {"env": {"T": token()}}}})
    path = write(project / ".mcp.json", original)
    for command in ("install --no-hooks", "uninstall", "install --no-hooks"):
        cli(*command.split(), "claude-code", "--project")
    installed = path.read_text()
    said = cli("uninstall", "claude-code", "--project").out
    assert (list(project.iterdir()), backups(home)) == ([path], [original, installed])
    (latest,) = home.rglob("*.latest.bak")
    assert str(latest) in said
    assert os.name == "nt" or latest.stat().st_mode & 0o777 == 0o600


def test_a_file_that_cannot_be_backed_up_is_untouched(cli, home):
    path = write(home / ".cursor/mcp.json", "{}")
    write(home / ".local/state", "a file where the folder should be")
    ran = cli("install", "cursor")
    assert (ran.code, path.read_text(), "no copy of it can be kept" in ran.err) == (1, "{}", True)


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can write as another user")
def test_under_sudo_the_user_still_owns_everything(cli, home):
    write(home / ".claude.json", "{}")
    for path in (home, *home.rglob("*")):
        os.chown(path, 1234, 5678)
    assert cli("install", "claude-code").code == 0
    assert backups(home) == ["{}"]
    assert {(path.stat().st_uid, path.stat().st_gid) for path in home.rglob("*")} == {(1234, 5678)}
