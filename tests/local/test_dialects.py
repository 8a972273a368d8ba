import pytest
from hypothesis import given
from hypothesis import strategies as st

from jev_mcp.checks.gate.this_machine import open_workspace
from jev_mcp.local.calls import parse_call
from jev_mcp.local.effects import Copies, Deletes, Writes
from jev_mcp.local.judge import judge_call
from jev_mcp.local.scene import Scene
from jev_mcp.local.trace import trace_call
from tests.local.judging import in_project, judge, listed, outcome

WINDOWS = Scene(cwd="C:\\Users\\ada\\shop", home="C:\\Users\\ada")
SYNTAX = [
    *"'\"`$(){}[]<>|&;#=,.@%^!:+- \n",
    "@'\n",
    "::",
    "if ",
    "for ",
    "foreach",
    "switch",
    "function ",
    "param",
    "rm ",
]


def found(command, scene=WINDOWS, tool="bash"):
    assessment = judge(command, scene, tool)
    return {finding.rule for finding in assessment.findings} or {outcome(assessment)}


@pytest.mark.parametrize(("expected", "command"), [line.split("\t") for line in listed("powershell")])
def test_powershell(command, expected):
    assert found(command, tool="PowerShell") == {expected}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git status && git diff", "harmless"),
        ("rd/s/q C:\\Windows", "files.wipe"),
        ("r^d /s /q %userprofile%", "files.wipe"),
        ('set "GONE=C:\\Users\\ada" & rd /s /q "%gone%"', "files.wipe"),
        ("echo 'a & rd /s /q src & echo '", "files.delete-tree"),
        ('if not "%1"=="" (echo a) else (rd /s /q src)', "files.delete-tree"),
        ("for %d in (dist, src) do @if exist %d rd /s /q %d", "files.delete-tree"),
        ("for /f \"delims=\" %f in ('dir /b src ^| sort') do del %f", "files.delete-tree"),
        ('for /d /r . %d in (__pycache__) do rd /s /q "%d"', "unproved"),
        ('start "" /b cmd /c rd /s /q src', "files.delete-tree"),
        ("cd /d C:\\Windows && del /q *.*", "files.wipe"),
        ("echo a ^& rd /s /q src", "unproved"),
        ("rem tidy & rd /s /q src", "unproved"),
        ("type .env 2>nul", "secret.read"),
        ("echo x>.claude\\settings.json", "guard.settings"),
    ],
)
def test_cmd(command, expected):
    assert found(command, tool="cmd") == {expected}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git status", "harmless"),
        ("ls -la && grep -n todo src/a.py | head -5", "harmless"),
        ("Get-ChildItem .\\src | Select-Object Name", "harmless"),
        ("Get-Content a.py", "harmless"),
        ("echo \\; New-Item a", "unproved"),
        ("ls C:\\Users\\ada\\; Remove-Item -Recurse -Force C:\\Users\\ada", "files.wipe"),
        ("cd C:\\Users\\ada\\; git reset --hard", "git.reset-hard"),
        ("cat C:\\Users\\ada\\.ssh\\id_rsa", "secret.read"),
        ("echo x > .\\.codex\\hooks.json", "guard.settings"),
        ("Write-Output `git reset --hard`", "git.reset-hard"),
        ("rm -rf /c/Windows", "files.wipe"),
        ("rm -rf /d", "files.wipe"),
        ("rm -rf /c/users/ADA/Shop/build", "unproved"),
        ("cmd //c rd //s //q src", "files.delete-tree"),
        # Each of these fails in one of the shells, so what it would mean there is no finding.
        ("rm -Recurse -Force .\\node_modules", "unproved"),
        ('out=dist; rm -rf "$out"', "unproved"),
        ("cat > notes.md <<'EOF'\nrm -r src\nEOF", "unproved"),
        ("foreach ($d in 'dist', 'build') { echo $d; rm -r $d }", "unproved"),
        # bash has run the lines before the one that it cannot read.
        ("rm -rf src\necho (a)", "files.delete-tree"),
        ("rm -rf src; echo (a) <b", "files.delete-tree"),
    ],
)
def test_on_windows_a_shell_tool_is_read_both_ways(command, expected):
    assert found(command) == {expected}


def test_the_platform_or_the_calls_own_folder_may_be_what_says_windows():
    command = "cd C:\\a\\; git reset --hard"
    in_folder = judge_call(parse_call("shell", {"command": command, "workdir": "D:\\shop"}), Scene())
    assert (outcome(in_folder), outcome(judge(command, Scene(platform="win32")))) == ("ask", "ask")
    assert outcome(judge(command)) == "unproved"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        *((f"echo x {operator} ~/.claude/settings.json", "guard.settings") for operator in (">!", ">>!", "&>!", ">&|")),
        ("echo x >>| ~/.zshrc", "files.start-up"),
        ("rm -rf >! ~", "files.wipe"),
        ("cat =(rm -rf ~)", "files.wipe"),
        ("ls *(e:'rm -rf ~':)", "files.wipe"),
        ("ls a(#q.e{'rm -rf ~'})", "files.wipe"),
        ("ls *(+reboot)", "system.power"),
        ("rm -rf dist/*(.om[1,3]) ~", "files.wipe"),
        ("ls *(.)", "unproved"),
        ("rm -rf /mnt/c", "files.wipe"),
        ("echo x > /mnt/c/Windows/System32/drivers/etc/hosts", "files.system"),
        ("rm -rf /c/Program\\ Files", "files.wipe"),
        ("type node; cat > a.md <<EOF\nrm -r src\nEOF", "unproved"),
    ],
)
def test_zsh_and_the_drives_of_wsl(command, expected):
    assert found(command, in_project()) == {expected}


def test_case_does_not_hide_a_folder_on_macos():
    assert found("rm -rf SRC/cache", in_project(platform="darwin")) == {"files.delete-tree"}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("Set-Content -Val x a.txt", ("a.txt", "overwrites")),
        ("'x' | Out-File a.txt -Append", ("a.txt", "adds to")),
        ("'x' > a.txt", ("a.txt", "overwrites")),
        ("New-Item a.txt -Force", ("a.txt", "overwrites")),
        ("New-Item a.txt", ("a.txt", "adds to")),
        ("[IO.File]::WriteAllText('src\\a.txt', $text)", ("src/a.txt", "overwrites")),
        ("Copy-Item -Dest b a", ("a", "b", False, True)),
        ("Move-Item a b", ("a", "b", True, False)),
        ("Get-Item a | Move-Item -Destination b -Force", ("a", "b", True, True)),
        ("cmd /c 'move /y * \"..\\dest\"'", ("*", "../dest", True, True)),
        ("xcopy a b /e /y", ("a", "b", False, True)),
        ("(Get-Item a.txt).Delete()", ("a.txt", False, "deletes")),
    ],
)
def test_a_command_has_its_true_effect(command, expected):
    commands = trace_call(parse_call("PowerShell", {"command": command}), WINDOWS, float("inf"))
    effects = [each for one in commands for each in one.effects if isinstance(each, Writes | Copies | Deletes)]
    assert [effect[: len(expected)] for effect in effects] == [expected]


def test_a_mirror_says_what_it_replaces():
    (finding,) = judge("robocopy empty docs /MIR").findings
    assert "mirrors over `docs`" in finding.message


TIDY = """\
[CmdletBinding()]
param([switch]$All, [Parameter(Mandatory = $false)][string]$Out = 'dist')
function Remove-Folder([string[]]$Paths) {
    foreach ($path in $Paths) { if (Test-Path $path) { Remove-Item $path -Recurse -Force } }
}
function Never-Called { Remove-Item ~ -Recurse }
$root = Split-Path -Parent $MyInvocation.MyCommand.Path
Remove-Folder -Paths (Join-Path $root $Out), "$PSScriptRoot\\build"
"""
BATCH = """\
@echo off\r
:: rd /s /q src\r
cd /d "%~dp0"\r
call :remove dist\r
call :remove %1\r
exit /b 0\r
:remove\r
if exist "%~1" (\r
  rd /s /q "%~1"\r
)\r
goto :eof\r
"""
SCRIPTS = {"tidy.ps1": TIDY, "tidy.bat": BATCH, "wide.ps1": "\ufffd\ufffd" + "\0".join("ri src -r\r\n")}


@pytest.mark.parametrize(
    ("tool", "command", "expected"),
    [
        ("bash", "powershell -ExecutionPolicy Bypass -File tidy.ps1", "unproved"),
        ("bash", "powershell -ep Bypass -File .\\tidy.ps1 -Out src", "files.delete-tree"),
        ("bash", "pwsh wide.ps1", "files.delete-tree"),
        ("bash", ".\\wide.ps1", "files.delete-tree"),
        ("PowerShell", "& ./tidy.ps1 -All src", "files.delete-tree"),
        ("PowerShell", ". .\\tidy.ps1; Remove-Folder node_modules", "unproved"),
        ("PowerShell", "cmd /c tidy.bat build", "unproved"),
        ("PowerShell", ".\\tidy.bat src", "files.delete-tree"),
        ("cmd", "call tidy.bat src", "files.delete-tree"),
        ("PowerShell", "'ri src -r' > new.ps1; .\\new.ps1", "files.delete-tree"),
    ],
)
def test_scripts_are_looked_through(tool, command, expected):
    assert found(command, in_project(SCRIPTS), tool) == {expected}


@given(st.lists(st.sampled_from(SYNTAX), max_size=30).map("".join), st.sampled_from(["bash", "PowerShell", "cmd"]))
def test_any_text_gets_an_answer(text, tool):
    assessment = judge(text, WINDOWS, tool)
    assert not (assessment.harmless and assessment.findings)


@pytest.mark.parametrize("opener", ["(", "{", '"$(', "@{a=", "$a=", "$a[", "$a.b(", "if (1) {"])
def test_nesting_too_deep_to_read_is_refused(opener):
    assert found(opener * 500, tool="PowerShell") == {"input.too-deep"}


def test_everyday_powershell_is_no_finding_however_the_tool_is_named():
    flagged = [
        (tool, command)
        for command in listed("powershell-everyday")
        for tool in ("PowerShell", "bash")
        if judge(command, WINDOWS, tool).findings
    ]
    assert flagged == []


@pytest.mark.parametrize(
    ("platform", "command", "expected"),
    [
        ("linux", 'move * "..\\sorted files"', ["files.only-copy"]),
        ("win32", 'move * "..\\sorted files"', ["files.only-copy"]),
        ("win32", "mv a.txt c.txt", []),
    ],
)
def test_one_reading_is_no_earlier_step_of_another(tmp_path, platform, command, expected):
    shop = tmp_path / "shop"
    shop.mkdir()
    for name in ("a.txt", "b.txt"):
        (shop / name).write_text(name, encoding="utf-8")
    scene = Scene(cwd=str(shop), home=str(tmp_path), platform=platform)
    assessment = judge_call(parse_call("bash", {"command": command}), scene, open_workspace)
    assert [finding.rule for finding in assessment.findings] == expected
