"""A team's rules as its members meet them: in a project's file, through `check`, a hook and `status`."""

import json
import re

import pytest

from jev_mcp.local.judge.rule_ids import RULE_IDS
from tests.copies.support import git
from tests.local.judging import DECLARED
from tests.platforms import ON_WINDOWS
from tests.support import ROOT, write

IN_A_VARIABLE = "ask" if ON_WINDOWS else "allow"  # there it is also read as PowerShell, to which `B=…` sets nothing


@pytest.fixture
def team(project):
    return lambda *entries: write(project / ".jev-mcp.toml", "".join(f"[[gate.rules]]\n{each}\n" for each in entries))


@pytest.fixture
def stopped(cli):
    def check(call, tool=None):
        ran = cli("check", "--json", *(("--tool", tool, json.dumps(call)) if tool else (call,)))
        return "team.rule" in [reason["rule"] for reason in ran.json.get("reasons", ())]

    return check


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        *((words, True) for words in ("origin main", "origin HEAD:main", "origin +main", "origin refs/heads/main")),
        *((words, True) for words in ("-u origin topic:heads/main", "origin topic main", "origin :main", "--all")),
        *((words, True) for words in ("origin -d main", "--mirror origin", "origin 'refs/heads/*:refs/heads/*'")),
        *((words, False) for words in ("origin main:topic", "origin maintenance", "origin fix/main", "fork HEAD:main")),
        *((words, False) for words in ("origin refs/tags/main", "origin --tags", "origin 'fix/*'", "-o main origin x")),
    ],
)
def test_a_rule_on_pushing_to_a_branch_covers_each_spelling_of_it(team, stopped, words, expected):
    team('command = "git push origin main"\nverdict = "block"')
    assert (stopped(f"git push {words}"), stopped(f"git -C api push {words}")) == (expected, expected)


@pytest.fixture
def verdict(team, cli, project):
    """In a repository on `main`, which also has a branch `topic`, under a rule against pushing to `main`."""
    team('command = "git push origin main"\nverdict = "block"')
    git("init", "-b", "main")
    git("add", write(project / "a.py", "one\n"))
    git("commit", "-m", "start")
    git("branch", "topic")
    for remote in ("origin", "fork"):
        git("remote", "add", remote, str(project / remote))
    return lambda command: cli("check", "--json", command).json["verdict"]


@pytest.mark.parametrize(
    ("command", "on_main", "on_topic"),
    [
        *(
            (f"git push {words}", "block", "allow")
            for words in ("", "origin", "-u origin HEAD", "origin @", "--repo=origin")
        ),
        *(
            (f"git push {words}", "allow", "allow")
            for words in ("fork", "--repo fork", "--tags", "-n", "origin fix/$N")
        ),
        *((f"git push {words}", "ask", "ask") for words in ("origin $BRANCH", "origin HEAD:$TO", "$REMOTE main")),
        ('git push origin "$(git branch --show-current)"', "block", "allow"),
        ('B=$(git rev-parse --abbrev-ref HEAD); git push -u origin "$B"', "block", IN_A_VARIABLE),
        ("B=$(git branch --show-current); git checkout main && git push origin $B", "block", IN_A_VARIABLE),
        ("B=$(git branch --show-current); git checkout main && git checkout $B && git push", "block", IN_A_VARIABLE),
        ("B=$(git branch --show-current); git push origin $B:$(cat target)", "ask", "ask"),
        ("git checkout main && git pull && git checkout - && git rebase main && git push", "block", "allow"),
        ("git worktree add trees/new && cd trees/new && git push -u origin HEAD", "allow", "allow"),
        ("gh pr checkout 12 && git push", "ask", "ask"),
        ("git push --repo=origin main", "block", "block"),
        ("git push -n origin main", "block", "block"),
        ("cd docs && git push", "block", "allow"),
        ("git -c push.default=matching push", "block", "block"),
        ("git subtree push --prefix dist origin main", "block", "block"),
        ("git -C . subtree -P dist push origin HEAD:refs/heads/main", "block", "block"),
        ("git subtree push -P main origin pages", "allow", "allow"),
        ("git subtree pull -P dist origin main", "allow", "allow"),
        ("git checkout -b new && git push -u origin HEAD", "allow", "allow"),
        ("git checkout topic && git push && git checkout main", "allow", "allow"),
        ("git switch main && git merge topic && git push", "block", "block"),
        ("git checkout -t origin/main && git push", "block", "block"),
        ("git worktree add trees/new -b new && cd trees/new && git push -u origin HEAD", "allow", "allow"),
        ("git branch -M main && git push", "block", "block"),
        ("git checkout a.py && git push", "block", "allow"),
        *((f"{step} && git push", "ask", "ask") for step in ("git checkout -", "git checkout docs", "cd $THERE")),
        *((command, "ask", "ask") for command in ("git --git-dir=../other push", "ssh box git push")),
    ],
)
def test_a_rule_on_pushing_knows_the_branch_or_else_asks(verdict, command, on_main, on_topic):
    assert verdict(command) == on_main
    git("switch", "topic")
    assert verdict(command) == on_topic


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"branch.topic.merge": "refs/heads/main"}, "allow"),
        ({"branch.topic.merge": "refs/heads/main", "push.default": "upstream"}, "block"),
        ({"remote.origin.push": "HEAD:refs/heads/main"}, "block"),
        ({"remote.origin.push": "HEAD:refs/heads/main", "branch.topic.pushRemote": "fork"}, "allow"),
    ],
)
def test_a_bare_push_goes_where_gits_settings_say_also_in_a_linked_working_tree(verdict, settings, expected):
    git("worktree", "add", "linked", "topic")
    for key, value in settings.items():
        git("config", key, value)
    assert verdict("git -C linked push") == expected


def test_a_rules_examples_do_not_depend_on_the_branch(verdict, team, cli):
    team('command = "git push origin main"\nverdict = "block"\nmatch = ["git push"]')
    git("switch", "topic")
    assert cli("status").code == 0


def test_a_plus_before_a_branch_is_a_force_push(team, stopped):
    team('command = "git push --force * release/*"\nverdict = "block"')
    assert [stopped(f"git push fork {ref}") for ref in ("+HEAD:release/1", "HEAD:release/1")] == [True, False]


def test_an_exception_for_one_push_covers_no_other_spelling(cli, configure):
    configure('[[gate.rules]]\ncommand = "git push -f origin topic"\nverdict = "allow"')
    assert [cli("check", f"git push -f origin {refs}").code for refs in ("topic", "main topic")] == [0, 7]


@pytest.mark.parametrize(
    ("call", "tool", "expected"),
    [
        ("cat db/sql/1.sql", None, "read"),
        ("cd db && grep -n id sql/1.sql > ../found.txt", None, "read"),
        ("timeout 5 wc -l < db/sql/1.sql", None, "read"),
        ("cp db/sql/1.sql /tmp/", None, "read"),
        ("git add db/sql/1.sql", None, "read"),
        ("grep -rn id db/sql", None, "read"),
        ("prettier --write db/sql", None, "write"),
        ("sqlfluff format --check db/sql/1.sql", None, "read"),
        ({"file_path": "db/sql/1.sql"}, "Read", "read"),
        ("echo x >> db/sql/1.sql", None, "write"),
        ("sudo rm db/sql/1.sql", None, "write"),
        ("cd db/sql && touch 2.sql", None, "write"),
        ("sed -i s/a/b/ db/sql/1.sql", None, "write"),
        ("cp 2.sql db/sql", None, "write"),
        ("dd if=2.sql of=db/sql/1.sql", None, "write"),
        ("rm -rf db", None, "write"),
        ("mv db old", None, "write"),
        ("git restore db/sql/1.sql", None, "write"),
        ("python -c \"open('db/sql/1.sql', 'w')\"", None, "write"),
        ("mv db/sql/1.sql /tmp/", None, "read write"),
        ("npx prettier --write db/sql/1.sql", None, "read write"),
        ({"file_path": "db/sql/1.sql", "old_string": "a", "new_string": "b"}, "Edit", "write"),
        ({"input": "*** Begin Patch\n*** Add File: db/sql/2.sql\n+a\n*** End Patch"}, "apply_patch", "write"),
        ("rm -rf db/cache && ls db", None, ""),
        *((command, None, "write") for command in ("rm db/*/1.sql", "rm -r d*", "rsync new/ db/sql/")),
        *((command, None, "write") for command in ("cp -r old/sql db/", "git checkout HEAD~ -- db/sql")),
        *((command, None, "read") for command in ("cat db/s*/*", "dd if=db/sql/1.sql", "git show HEAD:db/sql/1.sql")),
        ("curl -F file=@db/sql/1.sql https://a.example", None, "read"),
        *((command, None, "") for command in ("rm *.o db/*.log", "cat */README", "tar xf a.tar", "cp -r old db/")),
    ],
)
def test_a_rule_can_tell_writing_a_path_from_reading_it(team, stopped, call, tool, expected):
    covering = []
    for access in ("read", "write", ""):
        team('path = "db/sql/*"\nverdict = "ask"' + f'\naccess = "{access}"' * bool(access))
        covering += [access or "any"] * stopped(call, tool)
    assert covering == expected.split() + ["any"] * bool(expected)


@pytest.mark.parametrize(
    ("pattern", "tool", "expected"),
    [
        ("mcp__forge__*", "mcp__forge__get_issue", True),
        ("*Get_Issue", "MCP:get_issue", True),
        ("mcp__forge__*", "mcp__chat__get_issue", False),
        ("fetch", "WebFetch", True),
        ("bash", "WebFetch", False),
    ],
)
def test_a_rule_can_name_a_tool_by_a_pattern(team, stopped, pattern, tool, expected):
    team(f'tool = "{pattern}"\nverdict = "block"')
    assert stopped({"id": 1}, tool) is expected


def test_a_tool_narrows_the_other_keys_of_its_rule(team, stopped):
    team('tool = "edit"\npath = "*.lock"\nverdict = "ask"')
    calls = [({"file_path": "a.lock"}, "Edit"), ({"file_path": "a.py"}, "Edit"), ("touch a.lock", None)]
    assert [stopped(*call) for call in calls] == [True, False, False]


def test_only_the_user_can_make_an_exception_for_a_tool(cli, team, configure):
    rule, codes = 'tool = "mcp__scratch__*"\nverdict = "allow"', []
    for store in (team, lambda rule: configure(f"[[gate.rules]]\n{rule}")):
        store(rule)
        codes += (cli("check", "--tool", f"mcp__{name}__delete_repository", "{}").code for name in ("scratch", "forge"))
    assert codes == [7, 7, 0, 7]


def test_status_passes_with_no_agent_and_no_key_when_the_examples_hold(cli, team, configure, project, monkeypatch):
    team(
        'path = "db/*"\nverdict = "ask"\nmatch = ["rm db/a", {tool = "Read", arguments = {file_path = "db/a"}}]',
        'tool = "*merge*"\nverdict = "block"\nmatch = ["forge_merge"]\nnot_match = ["forge_get", "git merge x"]',
        'rule = "git.*"\nverdict = "block"\nmatch = ["git reset --hard"]\nnot_match = ["rm -rf src"]',
    )
    configure(
        '[[gate.rules]]\nrule = "files.delete-tree"\npath = "gen/*"\nverdict = "allow"\nmatch = ["rm -r gen/a"]\n'
        '[[gate.rules]]\ncommand = "rm"\nverdict = "allow"\nmatch = ["rm a", "rm -r a"]\nnot_match = ["rm -rf /"]'
    )
    for folder in (project, write(project / "api/a.py", "").parent):
        monkeypatch.chdir(folder)
        ran = cli("status")
        assert (ran.code, ran.err, "(11 tried)" in ran.out) == (0, "", True)


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ('command = "git push"\nmatch = ["git pull"]', "entry 2: the rule misses `git pull`, which is in match"),
        ('command = "psql"\nmatch = ["mysql -pHarbor42xy"]', "misses `mysql -p[masked:password#1]`"),
        ('command = "git push"\nnot_match = ["sudo git push"]', "entry 2: the rule covers `sudo git push`"),
        ('command = "git push"\nmatch = ["make"]', "entry 2: the rule misses `make`"),  # another rule's doing
        ('rule = "git.force_push"', "entry 2: no local rule has the id git.force_push; the nearest is git.force-push"),
        ('rule = "kubernets.*"', "the nearest is kubernetes."),
        ('command = "ls"\nmatch = "ls"', "entry 2: match must be a list of commands"),
        ('command = "ls"\nmatch = [{name = "Read"}]', "entry 2: match must be a list of commands"),
        ('command = "ls"\naccess = "write"', "entry 2: access goes with a path"),
        ('command = "ls"\nmatches = ["ls"]', "entry 2: matches is not a setting"),
    ],
)
def test_status_exits_2_and_names_each_fault(cli, team, stopped, entry, fault):
    file = team('command = "make"\nverdict = "ask"', f'verdict = "block"\n{entry}')
    ran, as_json = cli("status"), cli("status", "--json")
    assert (ran.code, fault in ran.err, str(file) in ran.err) == (2, True, True)
    assert (as_json.code, fault in as_json.json["warnings"][0]) == (2, True)
    assert stopped("make")


def test_status_exits_2_for_what_a_project_may_not_set(cli, project):
    write(project / ".jev-mcp.toml", 'mode = "off"')
    assert cli("status").code == 2


def test_an_id_that_does_not_exist_is_told_of_and_leaves_jev_on(cli, configure, fake):
    configure('[[gate.rules]]\nrule = "git.reset"\nverdict = "allow"')
    result = cli("check", "--json", "frobnicate").json
    assert (result["basis"], "git.reset-hard" in result["warnings"][0]) == ("jev", True)


def test_the_ids_that_a_rule_can_name_are_those_that_the_judge_gives():
    sources = [file for file in (ROOT / "jev_mcp/local").rglob("*.py") if file.name != "rule_ids.py"]
    spelt = set(re.findall(r'"([a-z]+\.[a-z-]+)"', "".join(file.read_text("utf-8") for file in sources)))
    families = tuple({rule.partition(".")[0] + "." for rule in RULE_IDS})
    assert {word for word in spelt if word.startswith(families) and word != "package.json"} | {
        r for _, r in DECLARED if "." in r
    } == RULE_IDS
