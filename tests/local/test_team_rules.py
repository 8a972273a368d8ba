import pytest

from jev_mcp.local.judge import exceptions
from jev_mcp.verdicts import Rule
from tests.local.judging import examples, in_project, judge, outcome

NO_ADD_ALL = Rule("ask", command="git add -A", message="Stage files by name.")


def exception_for(finding):
    return exceptions.exception_for(finding, in_project())


def under(command, *rules, files=()):
    return outcome(judge(command, in_project(files, rules=rules)))


@pytest.mark.parametrize(
    "command",
    ["git add -A", "ls && sudo /usr/bin/git -C api add -A .", "sh -c 'git add -vA'", "git add . -A", "x=$(git add -A)"],
)
def test_a_team_rule_matches_the_parsed_command(command):
    (finding,) = judge(command, in_project(rules=(NO_ADD_ALL,))).findings
    assert finding.message.endswith("Stage files by name.")
    assert exception_for(finding) is None


@pytest.mark.parametrize("command", ["git add a.py", "git commit -m 'git add -A'", "git log add -A > x"])
def test_a_team_rule_leaves_other_commands_alone(command):
    assert under(command, NO_ADD_ALL) == "unproved"


@pytest.mark.parametrize("rule", ["kubectl --context live apply", "kubectl apply --context=live"])
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("kubectl --context live apply -f a.yaml", "ask"),
        ("kubectl apply -f a.yaml --context=live", "ask"),
        ("kubectl -n shop apply --context live -f a.yaml", "ask"),
        ("kubectl --context=dev apply -f live", "unproved"),
        ("kubectl --context live diff", "unproved"),
    ],
)
def test_a_team_rule_matches_flags_in_any_order_and_spelling(rule, command, expected):
    assert under(command, Rule("ask", command=rule)) == expected


@pytest.mark.parametrize(
    ("rule", "command", "expected"),
    [
        ("acme --stage live ship", "acme ship --stage=live", "ask"),
        ("acme --stage=live ship", "acme ship web --stage live", "ask"),
        ("acme --fast ship --stage live", "acme --stage live ship --fast", "ask"),
        ("acme --stage live ship", "acme --stage dev ship live", "unproved"),
        ("kubectl -n shop apply", "kubectl apply --namespace=shop", "ask"),
        ("git add --all", "git add -A", "ask"),
        ("acme sync --force", "acme sync -vf", "ask"),
        ("terraform plan -refresh=false", "terraform plan -out a -refresh=false", "ask"),
    ],
)
def test_a_team_rule_needs_no_declaration_to_find_its_flags(rule, command, expected):
    assert under(command, Rule("ask", command=rule)) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("kubectl delete pod web --context=dev", "excepted"),
        ("kubectl delete pod web --context dev --context live", "ask"),
        ("kubectl delete pod web", "ask"),
    ],
)
def test_an_exception_matches_its_flags_in_any_order_but_with_no_other_value(command, expected):
    assert under(command, Rule("allow", command="kubectl --context dev delete")) == expected


@pytest.mark.parametrize(("platform", "expected"), [("darwin", "ask"), ("win32", "ask"), ("linux", "unproved")])
def test_a_protected_path_ignores_case_where_the_machine_does(platform, expected):
    scene = in_project(rules=(Rule("ask", path="migrations/*"),), platform=platform)
    assert outcome(judge("echo a > Migrations/1.sql", scene)) == expected


def test_a_team_rule_outranks_a_proof():
    assert under("git log", Rule("block", command="git log")) == "block"


def test_a_team_rule_can_raise_a_finding_by_its_id():
    assert under("git push -f", Rule("block", rule="git.*")) == "block"


def test_a_team_rule_can_protect_a_path():
    rule = Rule("ask", path="migrations/*")
    assert (under("echo a > migrations/1.sql", rule), under("echo a > b.sql", rule)) == ("ask", "unproved")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git push --force origin topic", "excepted"),
        ("git status && git -C api push --force | tail -1", "excepted"),
        ("git status", "harmless"),
        ("git push --force && make", "unproved"),
        ("LD_PRELOAD=x.so git push --force", "unproved"),
        ("git push --force && rm -r src", "ask"),
        ("git push --force $(rm -r src)", "ask"),
        ("git push --force > ~/.bashrc", "ask"),
        ("git -c core.sshCommand=./x push --force", "ask"),
        ("git push --delete origin topic", "ask"),
    ],
)
def test_an_exception_covers_only_what_it_matches(command, expected):
    assert under(command, Rule("allow", command="git push --force")) == expected


def test_an_exception_for_a_wrapper_does_not_clear_what_it_wraps():
    assert under("sudo rm -r src", Rule("allow", command="sudo")) == "ask"


def test_an_exception_for_a_host_says_that_it_does_not_cover_what_is_run_there():
    (finding,) = judge("ssh box 'rm -r data'", in_project(rules=(Rule("allow", command="ssh box"),))).findings
    assert finding.message.endswith(
        "The exception for `ssh box` covers that command alone, and not what it is told to run."
    )


def test_an_exception_for_a_script_clears_what_the_script_does():
    files = {"package.json": '{"scripts": {"tidy": "rm -r generated"}}'}
    assert under("npm run tidy", Rule("allow", command="npm run tidy"), files=files) == "excepted"


def test_an_exception_by_path_covers_only_that_path():
    rule = Rule("allow", rule="files.delete-tree", path="generated*")
    assert (under("rm -r generated/api", rule), under("rm -r generated src", rule)) == ("excepted", "ask")


def test_an_exception_clears_neither_a_block_nor_a_team_rule():
    assert under("rm -rf /", Rule("allow", command="rm"), Rule("allow", rule="files.wipe")) == "block"
    assert under("git add -A", Rule("allow", command="git add -A"), Rule("allow", rule="*"), NO_ADD_ALL) == "ask"
    assert exception_for(judge("rm -rf /").findings[0]) is None


def test_the_offered_exception_clears_each_example_that_asks():
    def cleared(command):
        offered = tuple(map(exception_for, judge(command, in_project()).findings))
        return not judge(command, in_project(rules=offered)).findings

    assert [command for command in examples("ask") if not cleared(command)] == []


def test_the_offered_exception_for_a_glob_does_not_clear_other_paths():
    offered = exception_for(judge("rm -r docs/*", in_project()).findings[0])
    assert under("rm -r docs/api", offered) == "ask"


def test_a_path_rule_holds_however_an_accent_is_encoded():
    typed, copied = "donn\u00e9es", "donne\u0301es"
    for rule, folder in (typed, copied), (copied, typed):
        assert under(f"cat {folder}/a", Rule("block", path=f"{rule}/*")) == "block"
