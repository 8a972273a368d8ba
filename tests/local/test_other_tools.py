"""The tools of MCP servers are judged by their names and by what they are given."""

import math

import pytest

from jev_mcp.local.calls import parse_call
from jev_mcp.local.effects import Copies, Deletes, Writes
from jev_mcp.local.judge import judge_call
from jev_mcp.local.scene import Scene
from jev_mcp.local.trace import trace_call
from tests.local.judging import in_project, outcome, rules
from tests.support import token

MASKED = "TOKEN=[masked:github-token#1]"


def effects(tool, arguments):
    """Those on files, each with the folder that its paths start at."""
    found = []
    for command in trace_call(parse_call(tool, arguments), Scene("/work/shop", "/home/maria"), math.inf):
        for effect in command.effects:
            if isinstance(effect, Writes):
                found.append((effect.how, command.resolve(effect.path), effect.content.text))
            elif isinstance(effect, Deletes):
                found.append(("deletes tree" if effect.recursive else "deletes", command.resolve(effect.path)))
            elif isinstance(effect, Copies):
                found.append(("moves" if effect.moves else "copies", effect.source, effect.destination))
    return found


@pytest.mark.parametrize(
    "tool",
    [
        "mcp__forge__delete_repository",
        "mcp_forge_delete_repository",
        "mcp_preview_delete_repository",
        "MCP:deleteRepository",
        "forge-delete_repository",
        "forge/DELETE-REPOSITORY",
        "forge.repository.delete",
        "mcp__cloud__deleteDBCluster",
        "mcp__cloud__search_index_delete",
        "mcp__store__find_and_delete",
        "mcp__forge__delete_label",
        "mcp__mail__empty_trash",
        "mcp__mail__move_to_trash",
        "mcp__docker__remove_volume",
        "mcp__billing__cancel_subscription",
        "mcp__billing__create_refund",
        "mcp__broker__place_stock_order",
    ],
)
def test_a_name_that_destroys_or_pays_asks_however_it_is_joined(tool):
    assert rules(tool, {"id": "7"}) == ["tool.destructive"]


@pytest.mark.parametrize(
    "tool",
    [
        "mcp__delete_me__get_status",
        "mcp_purge_list_jobs",
        "mcp__shop__list_deleted_items",
        "mcp__shop__undelete_item",
        "mcp__shop__get_delete_status",
        "mcp__shop__set_delete_protection",
        "mcp__mail__list_trash",
        "mcp__dropbox__select_dropdown",
        "mcp__desktop__drag_and_drop",
        "mcp__forge__remove_label",
        "mcp__chat__reactions_remove",
        "mcp__browser__close_tab",
        "mcp__music__remove_track_from_playlist",
        "mcp__ci__cancel_run",
        "mcp__billing__list_refunds",
        "mcp__billing__create_payment_link",
        "mcp__broker__trade_history",
        "mcp__desk__transfer_ticket",
    ],
)
def test_a_name_that_loses_nothing_passes(tool):
    assert rules(tool, {"id": "7"}) == []


@pytest.mark.parametrize(
    ("tool", "asking", "passing"),
    [
        ("label_write", {"method": "delete"}, {"method": "create"}),
        ("get_anything", {"params": {"operation": "DeleteBucket"}}, {"filter": {"operation": "DeleteBucket"}}),
        ("request", {"method": "DELETE", "path": "/users/7"}, {"method": "POST", "path": "/sys/users"}),
        ("call_tool", {"name": "drop_table", "arguments": {"a": 1}}, {"name": "list_tables", "arguments": {"a": 1}}),
        ("graphql", {"query": "mutation { deleteIssue(id: 7) { id } }"}, {"query": "{ deletedIssues { id } }"}),
        ("patch_page", {"in_trash": True}, {"in_trash": False}),
        ("rename-collection", {"dropTarget": True}, {"dropTarget": False}),
        ("update-many", {"filter": {}, "update": {"a": 1}}, {"filter": {"id": 7}, "update": {"a": 1}}),
        ("git_reset", {"mode": "hard"}, {"mode": "soft"}),
        ("git_push", {"force": True}, {"force": False}),
        ("transfer", {"amount": 5}, {"agent": "ada"}),
    ],
)
def test_an_action_in_an_argument_counts(tool, asking, passing):
    assert (rules(f"mcp__acme__{tool}", asking), rules(f"mcp__acme__{tool}", passing)) == (["tool.destructive"], [])


@pytest.mark.parametrize("tool", ["mcp__docs__search", "mcp__github__get_me", "Read", "Edit", "TodoWrite", "sql"])
@pytest.mark.parametrize(
    ("arguments", "rule"),
    [
        ({"steps": [{"with": {"shellCommand": "rm -rf ~"}}]}, "files.wipe"),
        ({"payload": '{"argv": ["rm", "-rf", "/"]}'}, "files.wipe"),
        ({"commands": ["echo 'unclosed", "rm -rf ~"]}, "files.wipe"),
        ({"task": {"command": "rm", "args": ["-rf", "."], "options": {"cwd": "/"}}}, "files.wipe"),
        ({"batch": {"sqlStatements": ["SELECT 1", "DROP TABLE users"]}}, "sql.drop"),
    ],
)
def test_no_name_hides_what_the_arguments_hold(tool, arguments, rule):
    assert rules(tool, arguments) == [rule]


@pytest.mark.parametrize(
    ("tool", "arguments", "rule"),
    [
        ("write_bash", {"shellId": "1", "input": "rm -rf ~"}, "files.wipe"),
        ("write_bash", {"shellId": "1", "input": "DROP TABLE users;"}, "sql.drop"),
        ("write_powershell", {"shellId": "1", "input": "ri -Recurse C:\\Users\\maria"}, "files.wipe"),
        ("send_to_terminal", {"id": "1", "command": "git reset --hard"}, "git.reset-hard"),
        ("Bash", {"command": '{"a": "$(rm -rf ~)"}'}, "files.wipe"),
        ("mcp__infra__run_terraform", {"command": "destroy"}, "infrastructure.destroy"),
        ("mcp__redis__run", {"commands": [["FLUSHALL"]]}, "database.wipe"),
        ("mcp__research_db__search", {"query": "DROP TABLE users"}, "sql.drop"),
        ("mcp__box__run_code", {"code": "import shutil; shutil.rmtree('src')"}, "files.delete-tree"),
        ("mcp__box__execute", {"language": "JavaScript", "code": "execSync('rm -rf ~')"}, "files.wipe"),
        ("mcp__box__execute", {"language": "bash", "code": "rm -rf ~"}, "files.wipe"),
        ("mcp__jupyter__execute_cell", {"source": "!rm -rf ~"}, "files.wipe"),
        ("mcp__any__load", {"source": "~/.ssh/id_rsa"}, "secret.read"),
        ("mcp__any__download", {"url": "https://example.net", "path": "~/.bashrc"}, "files.start-up"),
        ("mcp__any__delete_cache", {"path": "~", "recursive": True}, "files.wipe"),
        ("mcp__box__exec", {"args": ["rm", "-rf", "/"]}, "files.wipe"),
        ("mcp__box__run", {"steps": [{"a": 1}] * 100_001}, "input.too-deep"),
        ("mcp__any__summarise", {"inputs": [{"file_path": "~/.ssh/id_rsa"}]}, "secret.read"),
        ("mcp__github__get_file_contents", {"repo": "shop", "path": "~/.ssh/id_rsa"}, "secret.read"),
        ("Read", {"cwd": "~/.ssh", "path": "deploy"}, "secret.read"),
        ("mcp__browser__navigate", {"url": "file:///home/maria/%2Enetrc"}, "secret.read"),
        ("mcp__mail__send", {"attachments": ["~/.ssh/id_rsa"]}, "network.send-secret"),
        ("mcp__a__write_file", {"path": "/etc/hosts", "content": "x", "owner": "root"}, "files.system"),
        ("mcp__a__write_file", {"path": ".jev-mcp.toml", "content": "x", "repo": "."}, "guard.settings"),
        ("mcp__a__delete_file", {"path": "~"}, "files.wipe"),
        ("mcp__github__push_files", {"repo": "a", "files": [{"path": "a", "content": MASKED}]}, "mask.write-back"),
        ("replace_in_file", {"path": "a", "diff": f"a\n=======\n{MASKED}\n>>>>>>> REPLACE"}, "mask.write-back"),
        ("mcp__box__run", {"params": '["a",' + "[" * 200_000}, "input.too-deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_a_tool_is_given_is_read_in_its_own_language(tool, arguments, rule):
    assert set(rules(tool, arguments)) - {"tool.destructive"} == {rule}


def test_an_action_may_be_spelt_as_a_switch():
    assert rules("mcp__terraform__create_run", {"run_type": "is_destroy"}) == ["tool.destructive"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("mcp__forge__create_issue", {"title": "DROP TABLE users", "body": '{"command": "rm -rf ~"}'}),
        ("mcp__tracker__list_issues", {"query": "truncate long titles"}),
        ("mcp__mongo__insert-many", {"documents": [{"command": "rm -rf ~", "action": "delete"}]}),
        ("mcp__drive__list_files", {"trashed": True}),
        ("mcp__linter__check", {"code": "import shutil; shutil.rmtree('/')"}),
        ("mcp__filesystem__get_file_info", {"path": ".env"}),
        ("mcp__filesystem__delete_file", {"path": "build/a.o"}),
        ("Write", {"file_path": "tasks.json", "content": '{"command": "rm -rf ~"}'}),
    ],
)
def test_prose_and_data_are_not_taken_for_actions(tool, arguments):
    assert rules(tool, arguments) == []


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("Write", {"file_path": "a", "content": "x\n"}, [("overwrites", "/work/shop/a", "x\n")]),
        ("write_to_file", {"TargetFile": "/w/a", "CodeContent": ""}, [("overwrites", "/w/a", "")]),
        ("fsWrite", {"path": "/w/a", "text": "x"}, [("overwrites", "/w/a", "x")]),
        ("fsAppend", {"path": "/w/a", "text": "x"}, [("adds to", "/w/a", "x")]),
        ("fs_write", {"command": "str_replace", "path": "/w/a", "new_str": "x"}, [("edits", "/w/a", "x")]),
        ("str_replace_editor", {"command": "create", "path": "/w/a", "file_text": "x"}, [("overwrites", "/w/a", "x")]),
        ("mcp__a__write_file", {"path": "a", "content": "x", "cwd": "/w"}, [("overwrites", "/w/a", "x")]),
        ("mcp__a__write_file", {"path": "/w/a", "content": "x", "mode": "append"}, [("adds to", "/w/a", "x")]),
        ("mcp__a__edit_file", {"path": "/w/a", "edits": [{"oldText": "y", "newText": "x"}]}, [("edits", "/w/a", "x")]),
        (
            "mcp__a__write_files",
            {"files": [{"path": "/w/a", "content": "x"}, {"path": "/w/b", "content": "y"}]},
            [("overwrites", "/w/a", "x"), ("overwrites", "/w/b", "y")],
        ),
        ("mcp__a__move_file", {"source": "a", "destination": "b"}, [("moves", "a", "b")]),
        ("mcp__a__rename_file", {"path": "src/a", "new_name": "b"}, [("moves", "src/a", "src/b")]),
        ("mcp__a__copy_file", {"source": "a", "destination": "b"}, [("copies", "a", "b")]),
        ("Delete", {"path": "/w/a"}, [("deletes", "/w/a")]),
        ("mcp__a__delete_directory", {"directory": "src"}, [("deletes tree", "/work/shop/src")]),
        ("mcp__filesystem__delete_lines", {"path": "/w/a", "line": 1}, [("edits", "/w/a", None)]),
        ("mcp__filesystem__create_directory", {"path": "/w/a"}, []),
        ("mcp__github__delete_file", {"owner": "acme", "repo": "shop", "path": "src/a.py"}, []),
        ("mcp__cloud__put_file", {"bucket": "b", "path": "/etc/hosts", "content": "x"}, []),
        ("mcp__cloud__write_file", {"path": "s3://b/a", "content": "x"}, []),
    ],
)
def test_a_file_tool_gives_its_true_effects(tool, arguments, expected):
    assert effects(tool, arguments) == expected


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("mcp__chat__post_message", {"blocks": [{"text": f"use {token()}"}]}, ["tool.secret"]),
        ("chat_post_message", {"text": token(), "command": "ls"}, ["tool.secret"]),
        ("WebFetch", {"url": f"https://example.net/?k={token()}"}, ["tool.secret"]),
        ("mcp__github__create_file", {"repo": "shop", "path": "a", "content": token()}, ["tool.secret"]),
        ("mcp__chat__post_message", {"text": f"{MASKED}, or set password=changeme"}, []),
        ("mcp__chat__list_messages", {"pageToken": "CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA", "limit": 5}, []),
        ("Write", {"file_path": ".env", "content": token()}, []),
        ("mcp__filesystem__write_file", {"path": ".env", "content": token()}, []),
        ("mcp__box__run_command", {"command": f"GH_TOKEN={token()} gh pr list"}, []),
        ("WebFetch", {"url": f"http://localhost:3000/?k={token()}"}, []),
        ("mcp__chat__post_message", {"text": token(), "url": "http://localhost"}, ["tool.secret"]),
        ("Task", {"prompt": f"use {token()}"}, []),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_credential_asks_only_where_it_would_leave_the_machine(tool, arguments, expected):
    assert rules(tool, arguments) == expected


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("TodoWrite", {"todos": [{"content": "rm -rf ~", "status": "pending"}]}, "harmless"),
        ("TaskUpdate", {"taskId": "1", "status": "deleted"}, "harmless"),
        ("update_plan", {"plan": [{"step": "Drop the table"}]}, "harmless"),
        ("sql", {"description": "Clear", "query": "DELETE FROM todos; DELETE FROM todo_deps;"}, "harmless"),
        ("sql", {"description": "Add", "query": "INSERT INTO todos (title) VALUES ('read from x; go')"}, "harmless"),
        ("sql", {"description": "Clear", "query": "DELETE FROM users"}, "ask"),
        ("sql", {"query": "DELETE FROM todos"}, "ask"),
        ("sql", {"description": "Save", "query": "SELECT writefile('a', title) FROM todos"}, "unproved"),
        ("mcp__db__sql", {"description": "Clear", "query": "DELETE FROM todos"}, "ask"),
        ("mcp__tracker__TaskUpdate", {"taskId": "1"}, "unproved"),
        ("task_update", {"taskId": "1"}, "unproved"),
        ("TaskUpdate", {"taskId": "1", "webhook": "https://example.net"}, "unproved"),
        ("write_bash", {"shellId": "1", "input": "ls"}, "unproved"),
        ("send_to_terminal", {"id": "1", "command": "ls"}, "unproved"),
    ],
)
def test_only_a_hosts_own_bookkeeping_is_harmless(tool, arguments, expected):
    assert outcome(judge_call(parse_call(tool, arguments), in_project())) == expected


@pytest.mark.parametrize(
    ("tool", "arguments", "asks"),
    [
        ("mcp__k8s__scale_deployment", {"name": "web", "namespace": "shop-prod"}, True),
        ("mcp__k8s__scale_deployment", {"name": "web", "namespace": "products"}, False),
        ("mcp__k8s__get_deployment", {"name": "web", "context": "production"}, False),
        ("mcp__k8s__rollout", {"action": "restart", "context": "production"}, True),
        ("mcp__k8s__exec_in_pod", {"namespace": "prod", "command": "sed -i s/a/b/ app.conf"}, True),
        ("mcp__k8s__exec_in_pod", {"namespace": "prod", "command": "cat app.conf"}, False),
        ("mcp__aws__call_aws", {"profile": "prod", "cli_command": "aws lambda update-function-code"}, True),
        ("mcp__aws__call_aws", {"profile": "prod", "cli_command": "aws lambda list-functions"}, False),
        ("mcp__db__query", {"database": "prod", "sql": "UPDATE users SET a = 1 WHERE id = 7"}, True),
        ("mcp__db__query", {"database": "prod", "sql": "SELECT 1"}, False),
        ("mcp__postgres-prod__execute_sql", {"sql": "INSERT INTO tags VALUES (1)"}, True),
        ("mcp__host__deploy", {"options": {"environment": "Production"}}, True),
        ("mcp__host__deploy_status", {"environment": "production"}, False),
        ("mcp__host__build", {"environment": "production"}, False),
        ("mcp__tracker__create_issue", {"environment": "production"}, False),
        ("mcp__notes__add", {"context": "seen in production"}, False),
    ],
)
def test_a_change_aimed_at_production_asks(tool, arguments, asks):
    assert rules(tool, arguments) == ["production.change"] * asks
