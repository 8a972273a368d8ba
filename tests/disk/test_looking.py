"""Looking runs nothing, writes nothing, and gives up rather than hang or raise."""

import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from jev_mcp.checks.gate.this_machine import open_workspace
from jev_mcp.disk import git, limits
from jev_mcp.local.calls import parse_call
from jev_mcp.local.judge import judge_call
from jev_mcp.local.scene import Scene
from jev_mcp.local.workspace import OnlyCopy, Stake
from tests.disk.scratch import Folder, disk
from tests.platforms import ON_WINDOWS, needs_fifos

LONG_AGO = (1e9, 1e9)


class Trap:
    """A program that leaves a mark."""

    def __init__(self, home):
        self.mark, self.program = home / "mark", home / "trap"
        self.program.write_text(f"#!/bin/sh\necho >> '{self.mark}'\nexit 1\n", "utf-8")
        self.program.chmod(0o755)

    def is_sprung_only_by(self, repo, command):
        look_at_everything(repo)
        sprung_by_looking = self.mark.exists()
        repo.git(command, check=False)
        return self.mark.exists() and not sprung_by_looking


@pytest.fixture
def trap(home):
    if ON_WINDOWS:
        pytest.skip("the trap is a script for a POSIX shell")
    return Trap(home)


@pytest.fixture
def busy(repo):
    """Gives each question something to look at. An edit of the same size makes git read the file."""
    repo.git("branch old")
    repo.commit({"c.txt": "c\n", "crlf.txt": "c\n", ".gitattributes": "*.txt filter=Trap.1 diff=trap text\n"})
    repo.write({"a.txt": "stashed\n"}).git("stash")
    repo.git("worktree add ../side")
    repo.write({"a.txt": "one\nTWO\n", "crlf.txt": "c\r\n", "src/new.txt": "x\n"})
    os.utime(repo / "src/b.txt", LONG_AGO)
    return repo


def look_at_everything(repo):
    return [
        disk().deleting([repo / "a.txt", repo / "crlf.txt", repo / "src"], True),
        disk().deleting([repo / ""], True),
        disk().overwriting(repo / "a.txt", "x"),
        disk().replacing(repo / "a.txt", repo / "c.txt"),
        repo.stake("unstaged", "."),
        repo.stake("changes", ".", revision="old"),
        repo.stake("reset", revision="HEAD~1"),
        repo.stake("untracked", flags=["-d", "-x", "-ff"]),
        repo.stake("stashes"),
        repo.stake("branches", "old"),
        repo.stake("worktree", "side"),
    ]


@pytest.mark.parametrize(
    ("setting", "command"),
    [
        ("filter.Trap.1.clean", "status"),
        ("filter.Trap.1.process", "status"),
        ("--global filter.Trap.1.clean", "status"),
        ("core.fsmonitor", "status"),
        ("filter.Trap.1.smudge", "checkout a.txt"),
        ("diff.trap.textconv", "diff"),
        ("diff.trap.command", "diff"),
        ("diff.external", "diff"),
    ],
)
def test_no_program_that_a_setting_names_is_run(busy, trap, setting, command):
    before = look_at_everything(busy)
    busy.git(f"config {setting} {trap.program}")
    if "clean" in setting:
        busy.git("config filter.Trap.1.required true")
    assert look_at_everything(busy) == before and all(stake.certain for stake in before)
    assert trap.is_sprung_only_by(busy, command)


def test_no_filter_is_run_whatever_its_name(busy, trap):
    busy.write({".git/info/attributes": "*.txt filter=a=b\n"}).git(f"config filter.a=b.clean {trap.program}")
    assert trap.is_sprung_only_by(busy, "status")


def test_no_hook_is_run(busy, trap):
    os.makedirs(busy / ".git/hooks", exist_ok=True)
    for hook in ("post-index-change", "reference-transaction", "post-checkout"):
        shutil.copy(trap.program, busy / f".git/hooks/{hook}")
    assert trap.is_sprung_only_by(busy, "status")


def test_no_pager_is_run(busy, trap):
    for command in ("status", "config", "ls-files", "rev-list", "rev-parse", "clean"):
        busy.git(f"config pager.{command} {trap.program}")
    terminal, screen = os.openpty()
    look_at_everything(busy)
    assert not trap.mark.exists()
    os.system(f"git -C '{busy.path}' status > {os.ttyname(screen)}")  # git pages only to a terminal
    os.close(terminal)
    os.close(screen)
    assert trap.mark.exists()


def test_no_signature_is_checked(busy, trap):
    signature = "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n"
    busy.write({"../commit": busy.git("cat-file commit HEAD").replace("\n\n", signature, 1)})
    busy.git("update-ref HEAD " + busy.git("hash-object -w -t commit ../commit"))
    busy.git(f"config gpg.program {trap.program}")
    busy.git("config log.showSignature true")
    assert trap.is_sprung_only_by(busy, "log -1")


@pytest.mark.parametrize("setting", ["core.fsmonitor", "filter.inner.clean"])
def test_nothing_that_a_submodule_names_is_run(busy, trap, home, setting):
    Folder(home / "library").init({"f": "1\n", ".gitattributes": "f filter=inner\n"})
    busy.git("submodule add ../library src/library")
    busy.git("config status.submoduleSummary true")
    busy.git("config submodule.src/library.ignore none")
    Folder(busy.path / "src/library").write({"f": "2\n"}).git(f"config {setting} {trap.program}")
    assert trap.is_sprung_only_by(busy, "status")


@pytest.mark.parametrize("git_is_old", [False, True])
@pytest.mark.parametrize("transport", ["ssh", "helper"])
def test_a_partial_clone_fetches_nothing(repo, trap, home, monkeypatch, transport, git_is_old):
    """No fetch, so no credential helper either. The trap stands in for the transport, and nothing connects."""
    repo.commit({"a.txt": "one\ntwo\nthree\n"})
    repo.git("config uploadpack.allowFilter true")
    repo.git(f"clone --filter=blob:none file://{repo.path} ../clone")
    clone = Folder(home / "clone")
    clone.git("reset --soft HEAD~1")
    clone.git("mv a.txt moved.txt")  # to detect the rename, plain `status` needs the blob that is not there
    clone.write({"a.txt": "edit\n"})
    clone.git(f"config core.sshCommand {trap.program}")
    clone.git("config protocol.ext.allow always")
    clone.git("config remote.origin.url " + ("ssh://127.0.0.1/x" if transport == "ssh" else f"ext::{trap.program}"))
    if git_is_old:
        monkeypatch.delitem(git.ENVIRONMENT, "GIT_NO_LAZY_FETCH")
    stake = disk().deleting([clone / "a.txt"], False)
    assert (clone.named(stake), stake.certain) == ({"a.txt": 1}, False)
    assert trap.is_sprung_only_by(clone, "status")


@pytest.mark.parametrize("entry", [".", "", "bin", "{project}/bin", "{home}/linked"])
def test_no_git_from_the_project_is_run(busy, trap, home, monkeypatch, entry):
    (busy.path / "bin").mkdir()
    (home / "linked").mkdir()
    for name in ("git", "bin/git"):
        shutil.copy(trap.program, busy / name)
    os.symlink(busy / "git", home / "linked/git")
    monkeypatch.setenv("PATH", entry.format(project=busy.path, home=home) + os.pathsep + os.environ["PATH"])
    assert busy.deleting("a.txt") == {"a.txt": 1}
    assert trap.is_sprung_only_by(busy, "status")


def test_inherited_variables_do_not_mislead(busy, trap, home, monkeypatch):
    before = look_at_everything(busy)
    other = Folder(home / "other").init({"a.txt": "one\nTWO\n"})
    for name, value in {
        "GIT_DIR": other / ".git",
        "GIT_WORK_TREE": other / "",
        "GIT_INDEX_FILE": other / ".git/index",
        "GIT_LITERAL_PATHSPECS": "1",
        "GIT_TRACE": str(trap.mark),
    }.items():
        monkeypatch.setenv(name, value)
    assert look_at_everything(busy) == before
    assert trap.is_sprung_only_by(busy, "status")


@pytest.mark.parametrize(
    "setup",
    [
        "version",
        "update-index --untracked-cache",
        "sparse-checkout set --sparse-index x",
        "config core.splitIndex true",
    ],
)
def test_nothing_is_written_and_no_lock_is_taken(busy, setup):
    def snapshot():
        paths = [busy.path, *busy.path.rglob("*")]
        return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in paths}

    busy.git(setup)
    busy.git("status")
    os.utime(busy / "c.txt", LONG_AGO)
    for folder in [path for path in busy.path.rglob("*") if path.is_dir()]:
        os.utime(folder, LONG_AGO)  # a lock that came and went would show in its folder's date
    before = snapshot()
    look_at_everything(busy)
    assert snapshot() == before
    busy.git("status")
    assert snapshot() != before


def test_a_lock_that_another_git_holds_is_no_obstacle(repo):
    assert repo.write({".git/index.lock": "", "a.txt": "edit\n"}).discarding("reset") == {"a.txt": 1}


def test_without_git_only_a_plain_folder_is_certain(busy, home, monkeypatch):
    monkeypatch.setenv("PATH", str(home / "nothing"))
    assert {stake._replace(lesser=()) for stake in look_at_everything(busy)} == {Stake(certain=False)}
    assert Folder(home / "plain").write({"a": "x\n"}).deleting("a") == {"a": 1}


def test_past_the_deadline_nothing_is_certain(busy):
    expected = Stake(certain=False, lesser=(OnlyCopy(busy / "a.txt", 0),))
    assert disk(seconds=0).deleting([busy / "a.txt"], True) == expected
    assert disk(seconds=0).overwriting(busy / "a.txt", None) == expected._replace(lesser=(OnlyCopy(busy / "a.txt", 2),))


@needs_fifos
def test_a_pipe_is_never_opened(repo):
    os.remove(repo / "a.txt")
    for name in ("a.txt", "src/pipe"):
        os.mkfifo(repo / name)
    assert disk().deleting([repo / "src"], True) == repo.stake("reset") == Stake(certain=False)
    assert disk().overwriting(repo / "a.txt", "x") == Stake(certain=False)
    assert disk().replacing(repo / "src/b.txt", repo / "a.txt") == Stake(certain=False)
    assert disk().files_in(repo / "a.txt") is None


@pytest.mark.parametrize("as_on_windows", [False, True])
@needs_fifos
def test_a_git_that_stalls_is_ended_at_the_deadline(repo, monkeypatch, as_on_windows):
    if as_on_windows:
        without_spawn = {name: value for name, value in vars(os).items() if name != "posix_spawn"}
        monkeypatch.setattr("jev_mcp.disk.process.os", SimpleNamespace(**without_spawn))  # `subprocess` needs its own
    assert repo.write({"a.txt": "edit\n"}).deleting("a.txt") == {"a.txt": 1}
    os.remove(repo / ".git/index")
    os.mkfifo(repo / ".git/index")
    assert disk(seconds=0.5).deleting([repo / "a.txt"], False) == Stake(
        certain=False, lesser=(OnlyCopy(repo / "a.txt", 0),)
    )
    with pytest.raises(OSError):  # nobody waits to read it any more
        os.open(repo / ".git/index", os.O_WRONLY | os.O_NONBLOCK)


def test_an_unreadable_folder_is_uncertain(repo, monkeypatch):
    def refuse(path, scandir=os.scandir):  # a mode would not stop root
        if Path(path).name == "locked":
            raise PermissionError(path)
        return scandir(path)

    repo.write({"src/locked/a": "x\n", "src/open/a": "x\n"})
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refuse)
        stake = disk().deleting([repo / "src"], True)
    assert (repo.named(stake), stake.certain) == ({"src/open/a": 1}, False)


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_FILES", "MAX_FILE_BYTES", "MAX_BYTES"])
def test_too_much_to_look_at_is_uncertain(plain, monkeypatch, limit):
    plain.write({f"d/{number}": "line\n" * 2000 for number in range(3)})
    assert plain.deleting("d") == {"d/0": 2000, "d/1": 2000, "d/2": 2000}
    monkeypatch.setattr(limits, limit, 2)
    assert not disk().deleting([plain / "d"], True).certain


def test_too_long_an_answer_from_git_is_uncertain(repo, monkeypatch):
    repo.commit({"big": "line\n" * 50_000})
    monkeypatch.setattr(limits, "MAX_BYTES", 5000)
    stake = repo.write({"big": "edit\n"}).stake("reset")
    assert (repo.named(stake), stake.certain) == ({"big": 1}, False)


def test_a_file_that_git_cannot_be_asked_about_is_named_for_a_copy(busy, home, monkeypatch):
    busy.write({"run.log": "x\n"})
    monkeypatch.setenv("PATH", str(home / "nothing"))
    expected = Stake(certain=False, lesser=(OnlyCopy(busy / "a.txt", 0),))
    assert disk().deleting([busy / "a.txt", busy / "run.log", busy / "src"], True) == expected
    assert disk().overwriting(busy / "a.txt", "x") == expected._replace(lesser=(OnlyCopy(busy / "a.txt", 2),))


def test_the_disk_is_not_searched_for_what_a_blocked_step_would_lose(home):
    (home / "notes.md").write_text("mine\n")
    call, scene = parse_call("bash", {"command": "rm -rf ~"}), Scene(cwd=str(home), home=str(home))
    assert judge_call(call, scene, open_workspace).at_stake == ()
    assert judge_call(call, scene, open_workspace, runs_anyway=True).at_stake != ()
