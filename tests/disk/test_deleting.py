import os

from jev_mcp.local.workspace import Stake
from tests.disk.scratch import Folder, disk
from tests.platforms import needs_links, needs_sh


def test_a_folder_that_is_no_repository_holds_only_copies(plain):
    plain.write({"d/a": "1\n2\n3", "d/e/b.png": b"\0\n\n", "d/empty": "", "d/x.log": "x\n", "d/dist/c": "x\n"})
    assert plain.deleting("d") == {"d/a": 3, "d/e/b.png": 0}


def test_only_what_git_lacks_is_at_stake(repo):
    assert repo.deleting("a.txt", "src") == {}
    repo.write({"a.txt": "one\nnew\ntwo\ntwo\n", "src/.env": "A=1\n", "src/new": "x\n", "src/x.log": "x\n"})
    assert repo.deleting("src") == {"src/.env": 1, "src/new": 1}
    assert repo.deleting("a.txt", recursive=False) == {"a.txt": 2}


def test_the_index_and_head_both_save(repo):
    repo.write({"a.txt": "staged\n", "later": "x\n"}).git("add a.txt")
    repo.git("rm --cached src/b.txt")
    repo.git("add -N later")
    assert repo.deleting("a.txt", "src", "later") == {"later": 1}


def test_edits_to_a_tracked_file_are_never_disposable(repo):
    repo.commit({"dist/a": "1\n", "dist/b": "1\n"})
    repo.write({"dist/a": "1\n2\n", "dist/b": "", "dist/c": "1\n"})
    assert repo.deleting("dist") == {"dist/a": 1, "dist/b": 0}


def test_files_that_git_was_told_not_to_watch_are_compared(repo):
    repo.git("update-index --assume-unchanged a.txt")
    repo.git("update-index --skip-worktree src/b.txt")
    assert repo.deleting("a.txt", "src") == {}
    repo.write({"a.txt": "mine\n", "src/b.txt": "mine\n"})
    assert repo.deleting("a.txt", "src") == {"a.txt": 1, "src/b.txt": 1}


def test_line_endings_that_git_would_make_again_are_saved(repo):
    repo.write({"a.txt": "one\r\ntwo\r\n"})
    assert repo.deleting("a.txt") == {"a.txt": 0}
    repo.git("config core.autocrlf true")
    assert repo.deleting("a.txt") == {}
    repo.git("update-index --assume-unchanged a.txt")
    assert repo.deleting("a.txt") == {}


@needs_sh
def test_what_a_filter_keeps_out_of_git_is_not_saved(repo):
    repo.git("config filter.strip.clean 'grep -v output'")
    repo.write({"n.ipynb": "code\noutput\n"})
    os.utime(repo / "n.ipynb", (1e9, 1e9))
    repo.git("add n.ipynb")
    repo.commit({".gitattributes": "*.ipynb filter=strip\n"})
    os.utime(repo / "n.ipynb", (2e8, 2e8))
    repo.git("commit -am strip")
    assert repo.git("status --short") == "" and repo.git("show HEAD:n.ipynb") == "code"
    assert repo.deleting("n.ipynb", "a.txt") == {"n.ipynb": 1}
    assert repo.discarding("reset") == {}


def test_names_are_not_patterns_and_may_be_many(repo):
    files = {f"src/[{number}] é.txt": "x\n" for number in range(60)}
    repo.write(files).git("add .")
    repo.write({"src/[7] é.txt": "y\n", "src/b.txt": "not deleted\n"})
    assert repo.deleting(*files) == repo.deleting("src/[7] é.txt") == {"src/[7] é.txt": 1}


@needs_links
def test_a_link_goes_itself_unless_it_ends_in_a_slash(repo):
    repo.write({"notes/n": "x\n"})
    os.symlink("notes", repo / "link")
    assert repo.deleting("link") == {"link": 0}
    assert repo.deleting("link/") == repo.deleting("link/n") == {"notes/n": 1}
    repo.git("add link")
    assert repo.deleting("link") == {}


def test_a_repository_saves_nothing_that_goes_with_it(repo):
    inner = Folder(repo.path / "src/inner").init({"f": "1\n2\n"})
    head = inner.git("rev-parse HEAD")
    assert repo.deleting("src") == ({"src/inner/f": 2}, {head})
    assert repo.deleting("src/inner/.git") == ({}, {head})
    assert repo.deleting("src/inner/f") == {}
    assert repo.deleting("src/inner/f", "src/inner/.git") == ({"src/inner/f": 2}, {head})


def test_a_clone_loses_what_was_not_pushed(repo, home):
    repo.git("clone . ../clone")
    clone = Folder(home / "clone")
    assert clone.deleting(".") == {}
    clone.write({"a.txt": "stashed\n"}).git("stash")
    stash = clone.git("rev-parse stash")
    clone.git("switch -c topic")
    commit = clone.commit({"c": "x\n"})
    clone.git("switch main")
    clone.write({"staged": "x\n"}).git("add staged")
    assert clone.deleting(".") == ({"staged": 1}, {stash, commit})


def test_a_submodule_keeps_its_history_elsewhere(repo, home):
    Folder(home / "library").init({"f": "1\n"})
    repo.git("submodule add ../library src/library")
    Folder(repo.path / "src/library").commit({"g": "2\n"})
    assert repo.deleting("src") == {}
    repo.write({"src/library/f": "edit\n", "src/library/new": "x\n"})
    assert repo.deleting("src") == {"src/library/f": 1, "src/library/new": 1}


def test_what_cannot_be_told_is_uncertain(repo):
    repo.write({"new": "x\n"})
    stake = disk().deleting([repo / "missing", repo / "new", repo / "nul\0"], True)
    assert (repo.named(stake), stake.certain) == ({"new": 1}, False)
    assert disk().deleting([repo / ".git/objects"], True) == Stake(certain=False)
    assert disk().deleting([repo / "src"], False) == Stake(certain=False)


def test_an_overwrite_counts_when_it_drops_over_half_of_the_unsaved_lines(repo):
    repo.write({"a.txt": "one\ntwo\nA\nB\nC\nD\n", "half": "A\nB\n", "less": "A\n"})
    assert repo.lost(disk().overwriting(repo / "a.txt", None)) == {"a.txt": 4}
    assert repo.lost(disk().overwriting(repo / "a.txt", "one\ntwo\nA\n")) == {"a.txt": 3}
    assert repo.lost(disk().overwriting(repo / "a.txt", "B\r\nA")) == {}
    assert repo.lost(disk().overwriting(repo / "src/b.txt", "")) == {}
    assert repo.lost(disk().replacing(repo / "a.txt", repo / "half")) == {}
    assert repo.lost(disk().replacing(repo / "a.txt", repo / "less")) == {"a.txt": 3}
    unknown = disk().replacing(repo / "a.txt", repo / "missing")
    assert (repo.named(unknown), unknown.certain) == ({"a.txt": 4}, False)
    assert disk().overwriting(repo / "missing", "x") == Stake(certain=False)


def test_a_binary_file_is_lost_to_anything_but_its_equal(plain):
    plain.write({"a": b"\0" * 9000 + b"1", "same": b"\0" * 9000 + b"1", "other": b"\0" * 9000 + b"2"})
    assert plain.lost(disk().replacing(plain / "a", plain / "same")) == {}
    assert plain.lost(disk().replacing(plain / "a", plain / "other")) == {"a": 0}


@needs_links
def test_an_overwrite_goes_through_a_link(repo):
    os.symlink(".env", repo.write({".env": "A=1\n"}) / "link")
    assert repo.lost(disk().overwriting(repo / "link", "")) == {".env": 1}
