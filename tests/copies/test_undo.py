import os
import shutil
import sys
from pathlib import Path

import pytest

from jev_mcp.copies import store
from tests.copies.support import git, ids, kept, snapshot
from tests.platforms import HAS_LINKS, ON_WINDOWS, needs_fifos, needs_links
from tests.support import token, write


def test_a_tree_comes_back_with_its_bytes_modes_links_and_folders(cli, project):
    tree = project / "drafts"
    write(tree / "deep/er/run.sh", "#!/bin/sh\r\n").chmod(0o751)
    write(tree / "read only", "x").chmod(0o400)
    name = os.fsdecode(b"caf\xe9") if sys.platform == "linux" else "café"  # elsewhere a name must be Unicode
    (tree / name).write_bytes(bytes(range(256)) * 9000)
    if HAS_LINKS:
        (tree / "link").symlink_to("deep")
        (tree / "dangling").symlink_to("/no/such/place")
    (tree / "deep").chmod(0o710)
    before, mode = snapshot(project), (tree / "deep").stat().st_mode
    kept(*(project / name for name in before))
    (tree / "read only").chmod(0o600)  # or Windows would not delete it
    shutil.rmtree(tree)
    assert cli("undo", "last").code == 0
    assert (snapshot(project), (tree / "deep").stat().st_mode) == (before, mode)


def test_an_undo_can_be_undone(cli, project):
    first = kept(write(project / "a", "mine"))
    write(project / "a", "the agent's")
    ran = cli("undo", first.upper())
    assert ((project / "a").read_text(), f"jev-mcp undo {ids()[0]}" in ran.out) == ("mine", True)
    cli("undo", "last")
    assert (project / "a").read_text() == "the agent's"


def test_a_read_only_file_is_replaced(cli, project):
    kept(write(project / "a", "mine"))
    write(project / "a", "the agent's").chmod(0o400)
    assert (cli("undo", "last").code, (project / "a").read_text()) == (0, "mine")


def test_files_that_are_in_place_are_left_alone(cli, project):
    name = kept(write(project / "a", "mine"))
    assert ("Nothing to put back" in cli("undo", "last").out, ids()) == (True, [name])


@needs_links
def test_a_link_in_a_files_place_is_replaced_and_kept_and_not_followed(cli, project, home):
    kept(write(project / "a", "mine"))
    (project / "a").unlink()
    (project / "a").symlink_to(write(home / "elsewhere", "untouched"))
    cli("undo", "last")
    assert (snapshot(project)["a"][1], (home / "elsewhere").read_text()) == (b"mine", "untouched")
    cli("undo", "last")
    assert snapshot(project) == {"a": str(home / "elsewhere")}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        pytest.param(lambda project: (project / "docs").symlink_to(project.parent), "now a link", marks=needs_links),
        pytest.param(lambda project: (project / "docs").symlink_to("nowhere"), "now a link", marks=needs_links),
        (lambda project: write(project / "docs", "a file"), "now a file"),
        (lambda project: write(project / "docs/b/c", "inside"), "a folder is in its place"),
        (lambda project: write(project / "docs/b", "x" * 100), "cannot be kept, as a copy holds at most"),
        pytest.param(
            lambda project: (project / "docs").mkdir() or os.mkfifo(project / "docs/b"),
            "neither a file nor a link",
            marks=needs_fifos,
        ),
        (lambda _: [path.write_text("z") for path in Path(store.folder()).glob("content/*")], "damaged"),
    ],
)
def test_with_anything_in_the_way_nothing_is_changed(cli, project, home, monkeypatch, change, cause):
    name = kept(write(project / "a/a", "a"), write(project / "docs/b", "b"))
    shutil.rmtree(project / "a")
    shutil.rmtree(project / "docs")
    monkeypatch.setattr("jev_mcp.copies.keep.MOST_BYTES", 50)
    change(project)
    before = snapshot(home)
    ran = cli("undo", "last")
    assert (ran.code, cause in ran.err, ids()) == (2, True, [name])
    assert (snapshot(home), (project / "a").exists()) == (before, False)


def test_it_is_no_way_to_change_the_guards_own_files(cli, project, monkeypatch):
    kept(write(project / "mine.toml", 'mode = "off"'))
    monkeypatch.setenv("JEV_MCP_CONFIG", str(write(project / "mine.toml", "")))
    ran = cli("undo", "last")
    assert (ran.code, "controls this guard" in ran.err, (project / "mine.toml").read_text()) == (2, True, "")


@pytest.mark.parametrize("is_repository", [True, False])
def test_the_list_has_this_projects_copies_from_any_of_its_folders(cli, project, home, monkeypatch, is_repository):
    if is_repository:
        git("init")
    mine = kept(write(project / "src/a.py", "a"), call="rm src/a.py")
    other = write(home / "project-2/b.py", "b")
    monkeypatch.chdir(other.parent)
    theirs = kept(other)
    monkeypatch.chdir(home)
    at_home = kept(write(home / "c", "c"))
    for folder in (project, project / "src", write(project / "docs/d", "d").parent):
        monkeypatch.chdir(folder)
        out = cli("undo").out
        assert (mine in out, "rm src/a.py\n" in out, theirs in out, at_home in out) == (True, True, False, False)
    other.unlink()
    cli("undo", "last")
    assert not other.exists()
    cli("undo", theirs)
    assert other.exists()


@pytest.mark.skipif(ON_WINDOWS, reason="Windows has no control characters in names")
def test_file_names_stay_text_and_are_masked(cli, project):
    files = [write(project / name, "x") for name in ("a\x1b[2Jb", "c\nd", "e\u202ef", token())]
    kept(*files)
    for file in files:
        file.unlink()
    for out in (cli("undo").out, cli("undo", "last").out):
        assert all(line.isprintable() for line in out.split("\n"))
        assert ("c\\nd" in out, token() in out) == (True, False)
    assert all(file.exists() for file in files)


@pytest.mark.parametrize("name", ["last", "0123abcd", "", "../content"])
def test_with_no_such_copy_it_says_so(cli, name):
    ran = cli("undo", name)
    assert (ran.code, ran.err.startswith("jev-mcp: No cop"), cli("undo").code) == (2, True, 0)
