import os
import shutil

import pytest

from jev_mcp.local.workspace import Stake
from tests.disk.scratch import Folder


def test_a_reset_takes_staged_and_unstaged_work_from_anywhere_in_the_tree(repo):
    repo.write({"untracked": "x\n"})
    os.remove(repo / ".gitignore")
    assert repo.discarding("reset") == {}
    repo.write({"a.txt": "one\ntwo\nnew\n", "staged": "1\n2\n", "later": "1\n"}).git("add staged")
    repo.git("add -N later")
    assert repo.discarding("reset", at="src") == {"a.txt": 1, "staged": 2, "later": 1}


def test_a_restore_keeps_the_index_and_follows_its_pathspecs(repo):
    repo.write({"a.txt": "staged\n", "src/b.txt": "edit\n"}).git("add a.txt")
    assert repo.discarding("unstaged", ".") == repo.discarding("changes", ".", at="src") == {"src/b.txt": 1}
    assert repo.discarding("changes", "../a.*", at="src") == {"a.txt": 1}


def test_a_version_that_only_the_index_holds_is_uncertain(repo):
    repo.write({"a.txt": "staged\n"}).git("add a.txt")
    repo.write({"a.txt": "one\ntwo\n"})
    assert repo.stake("reset") == Stake(certain=False)


def test_a_conflict_that_was_worked_on_is_at_stake(repo):
    repo.git("switch -c topic")
    repo.commit({"a.txt": "theirs\n"})
    repo.git("switch main")
    repo.commit({"a.txt": "ours\n"})
    repo.git("merge topic", check=False)
    repo.write({"a.txt": "ours\ntheirs\nboth\n"})
    assert repo.discarding("reset") == repo.discarding("unstaged", ".") == repo.deleting("a.txt") == {"a.txt": 1}
    assert repo.write({"a.txt": "theirs\n"}).discarding("reset") == {}


def test_a_revision_overwrites_untracked_files_that_are_in_its_way(repo):
    repo.git("switch -c topic")
    repo.commit({"new": "1\n", "same": "1\n", "file": "1\n", "folder/f": "1\n"})
    repo.git("switch main")
    repo.write({"new": "mine\n", "same": "1\n", "file/inner": "x\n", "folder": "x\n", "apart": "x\n"})
    expected = {"new": 1, "file/inner": 1, "folder": 1}
    assert repo.discarding("reset", revision="topic") == repo.discarding("changes", revision="-") == expected
    assert repo.discarding("changes", "new", revision="topic") == {"new": 1}


def test_a_reset_loses_the_commits_that_nothing_else_holds(repo):
    first, second = repo.commit({"c": "1\n"}), repo.commit({"c": "2\n"})
    assert repo.discarding("reset", revision="HEAD~2") == ({}, {first, second})
    assert repo.discarding("changes", revision="HEAD~2") == {}
    repo.git("tag v1 HEAD~1")
    assert repo.discarding("reset", revision="HEAD~2") == ({}, {second})
    repo.git("update-ref refs/remotes/origin/main HEAD")
    assert repo.discarding("reset", revision="HEAD~2") == {}


def test_leaving_a_detached_head_loses_its_commits(repo):
    repo.git("switch --detach")
    commit = repo.commit({"c": "1\n"})
    assert repo.discarding("changes", revision="main") == repo.discarding("reset", revision="main") == ({}, {commit})


@pytest.mark.parametrize(
    ("flags", "names", "lost"),
    [
        ([], [], {"é n", "src/n"}),
        (["-d"], [], {"é n", "src/n", "d/n"}),
        (["-x"], [], {"é n", "src/n", ".env"}),
        (["-X"], [], {".env"}),
        (["-d", "--exclude=n"], [], {"é n"}),
        (["-d", "-ff"], ["d"], {"d/n", "d/inner/f"}),
        ([], ["src"], {"src/n"}),
    ],
)
def test_a_clean_follows_its_flags(repo, flags, names, lost):
    repo.write(dict.fromkeys(["é n", "src/n", "d/n", ".env", "x.log", "dist/n", "a.txt"], "x\n"))
    Folder(repo.path / "d/inner").init({"f": "x\n"})
    stake = repo.stake("untracked", *names, flags=flags)
    assert (set(repo.named(stake)), bool(stake.commits), stake.certain) == (lost, "-ff" in flags, True)


def test_a_clean_stays_below_its_folder(repo):
    assert repo.write({"n": "x\n", "src/n": "x\n"}).discarding("untracked", at="src") == {"src/n": 1}


def test_a_stash_is_at_stake_until_its_work_is_elsewhere(repo):
    assert repo.discarding("stashes") == {}
    repo.write({"src/b.txt": "older\n"}).git("stash")
    repo.write({"a.txt": "edit\n", "new": "x\n"}).git("stash -u")
    newer, older = repo.git("rev-parse stash@{0} stash@{1}").split()
    assert repo.discarding("stashes") == ({}, {newer, older})
    assert repo.discarding("stashes", "1") == ({}, {older})
    repo.git("stash apply")
    assert repo.discarding("stashes", "stash@{0}") == {}
    repo.git("commit -am applied")
    assert repo.write({"a.txt": "later\n"}).discarding("stashes", "stash@{0}") == {}
    os.remove(repo / "new")
    assert repo.discarding("stashes", "stash@{0}") == ({}, {newer})


def test_a_stash_may_be_all_that_holds_the_commit_below_it(repo):
    commit = repo.commit({"c": "1\n"})
    repo.write({"a.txt": "edit\n"}).git("stash")
    repo.git("reset --hard HEAD~1")
    assert repo.write({"a.txt": "edit\n"}).discarding("stashes") == ({}, {commit})


def test_branches_that_go_together_do_not_save_each_other(repo):
    repo.git("switch -c fix/one")
    commit = repo.commit({"c": "1\n"})
    repo.git("branch two")
    repo.git("switch main")
    assert repo.discarding("branches", "fix/one") == {}
    assert repo.discarding("branches", "fix/one", "two") == ({}, {commit})
    assert repo.stake("branches", "fix/one", "two", "missing") == Stake((), (commit,), certain=False)


def test_a_worktree_loses_its_own_work_and_its_detached_commits(repo, home):
    repo.git("worktree add ../trees/side")
    side = Folder(home / "trees/side")
    side.commit({"c": "1\n"})
    assert repo.discarding("worktree", "../trees/side") == side.deleting(".") == {}
    side.git("switch --detach")
    commit = side.commit({"c": "2\n"})
    side.write({"staged": "x\n", ".env": "A=1\n"}).git("add staged")
    assert side.lost(repo.stake("worktree", "side")) == side.deleting(".") == ({"staged": 1, ".env": 1}, {commit})
    assert side.discarding("reset") == {"staged": 1}


def test_a_submodule_matters_only_where_git_may_enter_it(repo, home):
    Folder(home / "library").init({"f": "1\n"})
    repo.git("submodule add ../library library")
    repo.git("commit -m library")
    assert repo.discarding("changes", "library") == {}
    assert repo.write({"library/f": "edit\n"}).discarding("reset") == {}
    assert repo.discarding("reset", at="library") == {"library/f": 1}
    assert not repo.stake("changes", "library").certain
    repo.git("config submodule.recurse true")
    assert not repo.stake("reset").certain


@pytest.mark.parametrize("what", ["unstaged", "changes", "untracked", "stashes", "branches", "worktree"])
def test_a_name_that_is_not_there_is_uncertain(repo, what):
    assert repo.stake(what, "missing") == Stake(certain=False)


@pytest.mark.parametrize("revision", ["missing", "--output=x", "HEAD..HEAD"])
def test_an_unknown_revision_is_uncertain_and_still_names_the_edits(repo, revision):
    stake = repo.write({"a.txt": "edit\n"}).stake("reset", revision=revision)
    assert (repo.named(stake), stake.certain) == ({"a.txt": 1}, False)


def test_only_the_working_tree_that_holds_the_folder_is_judged(repo, home):
    assert not repo.stake("reset", at="missing").certain
    assert not Folder(home / "plain").stake("reset").certain
    shutil.copytree(repo.path, home / "elsewhere")
    repo.git(f"config core.worktree {(home / 'elsewhere').as_posix()}")
    assert not repo.stake("reset").certain


def test_a_clean_loses_nothing_that_head_still_holds(repo):
    repo.git("rm --cached a.txt src/b.txt")
    assert repo.write({"a.txt": "one\nnew\n"}).discarding("untracked", flags=["-d"]) == {"a.txt": 1}


def test_before_the_first_commit_only_the_index_saves(plain):
    plain.write({"staged": "x\n", "new": "x\n"}).git("init")
    plain.git("add staged")
    assert plain.discarding("untracked") == plain.deleting("staged", "new") == {"new": 1}
    assert plain.discarding("reset") == {"staged": 1}
    assert plain.deleting(".") == {"staged": 1, "new": 1}


def test_a_sparse_checkout_has_nothing_to_lose_where_it_is_not_checked_out(repo):
    repo.commit({"other/c": "x\n"})
    repo.git("sparse-checkout set --cone --no-sparse-index src")
    assert repo.discarding("reset") == {}
    repo.write({"other/c": "mine\n", "src/b.txt": "mine\n"})
    assert repo.deleting("other", "src") == {"other/c": 1, "src/b.txt": 1}
