"""A real client and a real server, with the proxy between them."""

import base64
import os
import re
import sys

import pytest
from mcp import Client, StdioServerParameters
from mcp_types import ElicitResult

from jev_mcp import journal
from tests.proxy.support import HERE
from tests.support import JEV_MCP, error_of, token, write

pytestmark = pytest.mark.anyio
both_eras = pytest.mark.parametrize("era", ["legacy", "2026-07-28"])
DRAFT = "".join(f"Line {number} of the only copy.\n" for number in range(20))


@pytest.fixture
def notes(home):
    """The server's folder, which is not the one that the proxy starts in."""
    return write(home / "notes/ran.log", "").parent


def connect(notes, era="legacy", **options):
    words = [*JEV_MCP, "proxy", "--", sys.executable, str(HERE / "notes_server.py"), str(notes)]
    return Client(StdioServerParameters(command=words[0], args=words[1:], env=dict(os.environ)), mode=era, **options)


def ran(notes):
    return (notes / "ran.log").read_text("utf-8").split()


def user(*replies):
    async def answer(context, params):
        answer.asked.append(params.message)
        return replies[len(answer.asked) - 1]

    answer.asked = []
    return answer


@both_eras
async def test_a_credential_reaches_the_client_in_no_form(notes, era):
    write(notes / "a.txt", f"use {token()} here\n")
    masked = "use [masked:github-token#1] here\n"
    async with connect(notes, era) as client:
        result = await client.call_tool("read_file", {"path": "a.txt"})
        assert (result.content[0].text, result.structured_content) == (masked, {"result": masked})
        assert "never write a placeholder" in result.content[1].text
        assert masked in await error_of(client, "fail_with", path="a.txt")
        assert (await client.read_resource("notes://text/a.txt")).contents[0].text == masked
        assert base64.b64decode((await client.read_resource("notes://bytes/a.txt")).contents[0].blob).decode() == masked
        assert "placeholder" in await error_of(client, "write_file", path="a.txt", content=masked)
    assert {record["via"] for record in journal.newest_first()} == {"proxy"}
    assert token() not in str(list(journal.newest_first()))


@both_eras
async def test_an_emptied_file_passes_unasked_and_comes_back(notes, project, cli, monkeypatch, era):
    files = [write(notes / name, DRAFT) for name in ("by-its-path.md", "by-name.md", "twice.md")]
    write(project / "twice.md", "Another file of that name.\n")
    async with connect(notes, era) as client:
        await client.list_tools()
        monkeypatch.chdir(notes)
        for file, path in zip(files, (str(files[0]), "by-name.md", "twice.md"), strict=True):
            assert not (await client.call_tool("write_file", {"path": path, "content": ""})).is_error
            assert file.read_text("utf-8") == ""
            assert cli("undo", "last").code == 0
            assert file.read_text("utf-8") == DRAFT


@both_eras
async def test_the_user_is_asked_and_only_a_yes_runs_the_call(notes, era):
    no, unticked = ElicitResult(action="decline"), ElicitResult(action="accept", content={"run": False})
    person = user(no, unticked, ElicitResult(action="accept", content={"run": True}))
    async with connect(notes, era, elicitation_callback=person) as client:
        for _ in range(2):
            assert "did not confirm" in await error_of(client, "delete_project", name="shop")
        assert "blocked this call" in await error_of(client, "run_command", command="mkfs.ext4 /dev/sda1")
        assert ran(notes) == []
        assert not (await client.call_tool("delete_project", {"name": "shop"})).is_error
    assert ran(notes) == ["delete_project"]
    assert '{"name": "shop"}' in person.asked[0] and "tool.destructive" in person.asked[0]
    records = [(record["host"], record["verdict"], record["outcome"]) for record in journal.newest_first()]
    assert records == [("mcp", "ask", "approved"), ("mcp", "block", "denied"), *[("mcp", "ask", "denied")] * 2]


@both_eras
async def test_the_servers_own_question_follows_ours(notes, era):
    person = user(ElicitResult(action="accept", content={}), ElicitResult(action="accept", content={"why": "moving"}))
    async with connect(notes, era, elicitation_callback=person) as client:
        assert not (await client.call_tool("delete_account", {})).is_error
    assert (person.asked[1:], ran(notes)) == (["Why?"], ["moving"])


@both_eras
async def test_a_client_that_cannot_ask_gets_an_id_that_lets_one_call_through(notes, cli, era):
    async with connect(notes, era) as client:
        await client.list_tools()
        refusal = await error_of(client, "delete_project", name="shop")
        assert re.search(r"approve --always \w+`$", refusal)
        assert cli("approve", re.search(r"jev-mcp approve (\w+)", refusal)[1]).code == 0
        await error_of(client, "delete_project", name="another")
        assert not (await client.call_tool("delete_project", {"name": "shop"})).is_error
        await error_of(client, "delete_project", name="shop")
    assert ran(notes) == ["delete_project"]


@both_eras
async def test_every_question_ends_with_the_way_to_stop_it(notes, cli, monkeypatch, era):
    person = user(ElicitResult(action="cancel"))
    async with connect(notes, era, elicitation_callback=person) as client:
        await client.list_tools()
        await error_of(client, "compact")
        name = re.search(r"`jev-mcp approve --always (\w+)`$", person.asked[0])[1]
        with monkeypatch.context() as agents_shell:
            agents_shell.setenv("CLAUDECODE", "1")
            assert cli("approve", "--always", name).code == 2
        assert cli("approve", "--always", name).code == 0
        assert not (await client.call_tool("compact", {})).is_error
    assert len(person.asked) == 1


@both_eras
async def test_an_annotation_raises_only_what_is_not_known_to_be_routine(notes, era):
    async with connect(notes, era) as client:
        await client.list_tools()
        assert "marked as destructive" in await error_of(client, "compact")
        assert not (await client.call_tool("update_issue", {"title": "Typo"})).is_error
    assert ran(notes) == ["update_issue"]


@both_eras
async def test_progress_arrives(notes, era):
    steps = []

    async def note(done, total, message):
        steps.append(done)

    async with connect(notes, era) as client:
        await client.call_tool("count", {}, progress_callback=note)
    assert steps == [1, 2]


@pytest.mark.parametrize(("mode", "journalled"), [("shadow", True), ("off", False)])
async def test_the_milder_modes_change_nothing(notes, configure, mode, journalled):
    configure(f'mode = "{mode}"')
    write(notes / "a.txt", token())
    async with connect(notes) as client:
        assert not (await client.call_tool("delete_project", {"name": "shop"})).is_error
        assert [each.text for each in (await client.call_tool("read_file", {"path": "a.txt"})).content] == [token()]
    assert any(journal.newest_first()) == journalled
