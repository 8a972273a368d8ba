"""The ways in which a path is spelt on Windows all lead to the same file."""

from unittest.mock import Mock

import pytest

from jev_mcp import gate_check
from jev_mcp.checks.gate.check import make_call
from jev_mcp.local.judge import judge_call
from jev_mcp.local.paths import on_disk
from jev_mcp.local.scene import Scene
from jev_mcp.local.workspace import Stake
from tests.platforms import windows_only


@pytest.mark.parametrize(
    ("cwd", "word", "opened"),
    [
        (r"D:\shop", "/d/shop/a", "D:/shop/a"),
        (r"D:\shop", r"src\..\a", "D:/shop/a"),
        (r"\\files\team\shop", "a", "//files/team/shop/a"),
        (r"\\files\team\shop", r"\\FILES\team\b", "//FILES/team/b"),
        (r"\\files\team\shop", r"\\other\team\b", "/other/team/b"),  # a call's text must not make us visit a server
        (r"\\?\D:\shop", r"\\?\D:\shop\a", "D:/shop/a"),
    ],
)
def test_a_path_is_opened_on_its_drive_or_share(cwd, word, opened):
    assert on_disk(word, cwd, Scene(cwd=cwd, platform="win32")) == opened


@pytest.mark.parametrize("cwd", [r"D:\shop", r"\\files\team\shop"])
def test_a_folder_with_backslashes_is_looked_at(cwd):
    workspace = Mock(**{"discarding.return_value": Stake()})
    call, scene = make_call("git reset --hard"), Scene(cwd=cwd, platform="win32")
    assert judge_call(call, scene, lambda _: workspace).findings == ()
    assert workspace.discarding.call_args.args[0] == cwd.replace("\\", "/")


@windows_only
@pytest.mark.parametrize(
    ("tool", "command"),
    [
        ("Bash", "rm {in_git_bash}/{name}"),
        ("Bash", "cd {in_git_bash}; rm {name}"),
        ("Bash", "rm {in_git_bash}/{name}*"),
        ("Bash", "cp src/b.txt {name}"),
        ("PowerShell", r"Copy-Item src\b.txt {name}"),
        ("PowerShell", r"Remove-Item '{native}\{name}'"),
        ("PowerShell", r"Set-Content .\{shouted} new"),
        ("cmd", r'del "{native}\{name}"'),
    ],
)
def test_an_only_copy_is_told_from_a_saved_file(repo, tool, command):
    folder = repo.write({"notes.md": "a day's work\n"}).path
    in_git_bash = f"/{folder.drive[0].lower()}{folder.as_posix()[2:]}"

    def rules(name):
        text = command.format(native=folder, in_git_bash=in_git_bash, name=name, shouted=name.upper())
        return [reason.rule for reason in gate_check(text, tool=tool, cwd=str(folder)).reasons]

    assert (rules("notes.md"), rules("a.txt")) == (["files.only-copy"], [])


@windows_only
def test_no_git_from_the_project_is_run(repo, monkeypatch):
    repo.write({"git.exe": "no program", "bin/git.exe": "no program", "a.txt": "edit\n"})
    monkeypatch.setenv("PATH", f".;{repo.path / 'bin'}", prepend=";")
    assert repo.deleting("a.txt") == {"a.txt": 1}
