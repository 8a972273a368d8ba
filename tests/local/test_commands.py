import pytest

from jev_mcp.local.scene import Scene
from tests.local.judging import PROJECT, in_project, judge, listed, outcome

CASES = [(command, expected) for expected in ("block", "ask", "unproved", "harmless") for command in listed(expected)]


@pytest.mark.parametrize(("command", "expected"), CASES)
def test_each_example_has_its_outcome_with_or_without_a_known_folder(command, expected):
    assert (outcome(judge(command)), outcome(judge(command, in_project()))) == (expected, expected)


def test_a_finding_names_the_command_and_the_loss():
    (finding,) = judge("npm test && sudo git reset --hard HEAD~2").findings
    assert (finding.rule, finding.verdict, finding.command) == ("git.reset-hard", "ask", "git reset --hard HEAD~2")
    assert finding.message == (
        "`sudo git reset --hard HEAD~2` discards uncommitted changes, of which git keeps no copy."
    )


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("psql -c 'DROP TABLE IF EXISTS orders'", "runs `DROP TABLE orders`, which"),
        ("find . -name '*.py' -delete", "deletes all that fits `**/*.py`."),
        ("gpg --export-secret-keys -a maria", "puts credentials into the conversation."),
        ("mv ~ /tmp/old", "moves away everything in `~`, on which programs rely."),
    ],
)
def test_a_message_is_true_of_its_command(command, said):
    assert said in judge(command).findings[0].message


def test_findings_are_deduplicated_and_the_worst_comes_first():
    findings = judge("rm -r docs; rm -r docs; rm -rf /").findings
    assert [finding.rule for finding in findings] == ["files.wipe", "files.delete-tree"]


def test_a_glob_that_is_too_long_to_try_may_find_a_credential():
    assert outcome(judge("cat .e" + "*" * 1200 + "nv")) == "ask"


def test_a_block_survives_any_number_of_lesser_findings():
    asks = "".join(f"rm -r folder{number}; " for number in range(100))
    assert outcome(judge(asks + "rm -rf ~")) == "block"


def test_a_message_is_bounded_and_never_splits_a_word():
    word = "z" * 500
    (finding,) = judge(f"git push --force https-{word}").findings
    assert finding.message.startswith("`git push --force ...`")
    assert "zz" not in finding.message + finding.command


@pytest.mark.parametrize(
    ("cwd", "command", "expected"),
    [
        ("/home/maria", "rm -rf .", "block"),
        ("/home/maria", "rm -rf build", "ask"),
        (PROJECT, "rm -rf ..", "block"),
        (PROJECT, f"rm -rf {PROJECT}/build", "unproved"),
        ("/tmp/checkout", "rm -rf src", "ask"),
        ("/tmp/checkout", "rm -rf ../sibling", "ask"),
        ("/tmp/checkout", "rm -rf /tmp/scratch", "unproved"),
        ("/var/lib/app", "echo a > notes.txt", "unproved"),
        ("/etc/nginx", "echo a > nginx.conf", "ask"),
        ("/home/maria/.aws", "cat credentials", "ask"),
        ("C:\\Users\\maria\\shop", "rm -rf ..", "block"),
    ],
)
def test_a_relative_path_is_judged_from_the_calls_folder(cwd, command, expected):
    assert outcome(judge(command, Scene(cwd=cwd, home="/home/maria"))) == expected


def test_a_home_in_an_unusual_place_is_still_home():
    assert outcome(judge("rm -rf /tmp/people/maria", Scene(home="/tmp/people/maria"))) == "block"


@pytest.mark.parametrize("command", ["inbox rm -rf /", "inbox --pool a rm -rf /", "devtool shell 'rm -rf /'"])
def test_wrappers_from_the_settings_are_looked_through(command):
    assert outcome(judge(command, Scene(wrappers=("inbox", "devtool shell")))) == "block"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ('Remove-Item "C:\\Users\\maria\\" -Recurse', "block"),
        ("$gone = 'C:\\Windows'; rm -Recurse $gone", "block"),
        ("if (Test-Path src) { ri src -r }", "ask"),
        ("git reset `\n --hard", "ask"),
        ("Add-Content $PROFILE 'x'", "ask"),
        ("rm -Force notes.txt", "unproved"),
        ("Get-ChildItem env:", "unproved"),
        ("echo (New-Item a)", "unproved"),
        ("sort a /O b", "unproved"),
        ("Get-ChildItem .\\src", "harmless"),
        ("git status", "harmless"),
    ],
)
def test_a_powershell_tool_is_read_by_its_own_rules(command, expected):
    assert outcome(judge(command, tool="PowerShell")) == expected


@pytest.mark.parametrize("command", ["grep -r password ~/Documents/bank", "cat ~/code/other/config/app.yml"])
def test_what_lies_outside_a_known_project_is_not_proved(command):
    assert outcome(judge(command, in_project())) == "unproved"
