"""A copy is complete or it does not count, and the store stays within its limits."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from jev_mcp.copies import content, store
from jev_mcp.copies.keep import keep
from tests.copies.support import ids, kept, pass_time, stored_files
from tests.platforms import ON_WINDOWS, needs_fifos, needs_modes
from tests.support import write

DAY = 86_400


def on_disk(text):
    """How many times the text is stored."""
    return len({path.stat().st_ino for path in stored_files() if path.read_text() == text})


def keep_in_a_process(path, first):
    code = f"import os; from jev_mcp.copies.keep import keep; {first}; print(keep([{str(path)!r}], '.', 'rm'))"
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


@needs_modes
def test_only_the_user_can_read_it(project):
    write(project / "a", "text").chmod(0o777)
    kept(project / "a")
    folder = Path(store.folder())
    assert {path.stat().st_mode & 0o777 for path in (folder.parent, folder, *folder.rglob("*"))} == {0o600, 0o700}


def test_equal_content_is_stored_once(project):
    kept(write(project / "a", "same"), write(project / "b", "same"))
    kept(write(project / "c", "same"))
    assert (len(ids()), on_disk("same")) == (2, 1)


def test_without_hard_links_each_copy_has_content_of_its_own(project, monkeypatch, cli):
    monkeypatch.setattr(os, "link", lambda *_: os.stat("no such thing"))
    kept(write(project / "a", "same"), write(project / "b", "same"))
    (project / "b").unlink()
    assert (cli("undo", "last").code, (project / "b").read_text()) == (0, "same")


def test_damaged_content_is_not_shared(project, cli):
    kept(write(project / "a", "same"))
    next(Path(store.folder(), "content").iterdir()).write_text("sane")
    kept(write(project / "b", "same"))
    (project / "b").unlink()
    assert (cli("undo", "last").code, (project / "b").read_text()) == (0, "same")


@pytest.mark.parametrize("name", [".env", "deploy/id_rsa", "a.pem", ".claude/settings.json", ".jev-mcp.toml"])
def test_credential_files_and_the_guards_own_are_never_copied(project, name):
    private, notes = write(project / name, "private"), write(project / "notes", "notes")
    copy, left_out = keep([str(private), str(notes)], ".", "rm")
    assert ([file.path for file in copy.files], list(left_out), on_disk("private")) == ([str(notes)], [str(private)], 0)


@pytest.mark.parametrize(("limit", "value"), [("MOST_FILES", 1), ("MOST_BYTES", 9)])
def test_what_is_past_a_limit_is_left_out_and_the_smallest_are_kept(project, monkeypatch, limit, value):
    monkeypatch.setattr(f"jev_mcp.copies.keep.{limit}", value)
    large, small = str(write(project / "large", "x" * 9)), str(write(project / "small", "x"))
    copy, left_out = keep([large, small], ".", "rm")
    assert ([file.path for file in copy.files], "at most" in left_out[large]) == ([small], True)


def test_past_its_time_nothing_more_is_copied(project, monkeypatch):
    monkeypatch.setattr("jev_mcp.copies.keep.SECONDS", -1)
    copy, left_out = keep([str(write(project / "a", "x"))], ".", "rm")
    assert (copy, len(left_out), stored_files()) == (None, 1, [])


@needs_fifos
def test_a_pipe_a_folder_and_a_missing_file_are_left_out(project):
    os.mkfifo(project / "pipe")
    copy, left_out = keep([str(project / "pipe"), str(project), str(project / "none")], ".", "rm")
    assert (copy, len(left_out)) == (None, 3)


@pytest.mark.parametrize("victim", ["a", "b"])
def test_a_file_that_changes_meanwhile_is_left_out(project, monkeypatch, victim):
    first, second = write(project / "a", "1"), write(project / "b", "22")

    def duplicate_and_change(path, new):
        content.duplicate(path, new)
        if path == str(second):
            times = second.stat().st_atime_ns, second.stat().st_mtime_ns
            write(project / victim, "33")
            os.utime(second, ns=times)

    monkeypatch.setattr("jev_mcp.copies.keep.duplicate", duplicate_and_change)
    copy, left_out = keep([str(first), str(second)], ".", "rm")
    assert left_out == {str(project / victim): "it changed while it was being copied"}
    assert len(copy.files) == 1


@pytest.mark.parametrize("size", [10, 5000], ids=["no room for the record", "no room for the content"])
@pytest.mark.skipif(ON_WINDOWS, reason="Windows sets a process no limit on file size")
def test_a_disk_that_fills_up_leaves_no_copy_and_nothing_behind(project, size):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    ran = keep_in_a_process(write(project / "a", "x" * size), full)
    assert ("copy=None" in ran.stdout, "File too large" in ran.stdout, stored_files()) == (True, True, [])


@pytest.mark.parametrize("step", ["link", "replace", "rename"])
def test_a_kill_leaves_no_copy_and_its_draft_is_cleared_up(project, monkeypatch, step):
    ran = keep_in_a_process(write(project / "a", "text"), f"os.{step} = lambda *_: os.kill(os.getpid(), 9)")
    assert (ran.returncode, ids(), on_disk("text")) == (9 if ON_WINDOWS else -9, [], 1)
    pass_time(monkeypatch, 2 * 3600)
    store.expire()
    assert stored_files() == []


def test_copies_expire_after_14_days_and_take_only_their_own_content(project, monkeypatch):
    kept(write(project / "a", "shared"), write(project / "b", "own"))
    pass_time(monkeypatch, 13 * DAY)
    newer = kept(write(project / "c", "shared"))
    store.expire()
    assert len(ids()) == 2
    pass_time(monkeypatch, 2 * DAY)
    store.expire()
    assert (ids(), on_disk("shared"), on_disk("own")) == ([newer], 1, 0)


def test_past_the_room_the_oldest_go_but_none_whose_call_may_be_about_to_run(project, monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 250_000)
    made = [kept(write(project / name, name * 100_000)) for name in "abc"]
    assert ids() == made[::-1]
    pass_time(monkeypatch, 120)
    made.append(kept(write(project / "d", "d" * 100_000)))
    assert (ids(), on_disk("a" * 100_000)) == (made[:1:-1], 0)


def test_shared_content_counts_once_towards_the_room(project, monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 250_000)
    for name in "abcd":
        kept(write(project / name, "x" * 100_000))
        pass_time(monkeypatch, 120)
    assert len(ids()) == 4


@pytest.mark.parametrize("moment", ["jev_mcp.copies.store.digest_of", "os.replace", "os.rename"])
def test_an_expiry_at_any_moment_takes_nothing_from_a_new_copy_of_the_same_content(project, monkeypatch, cli, moment):
    kept(write(project / "old", "same"))
    pass_time(monkeypatch, 15 * DAY)
    real = getattr(os, moment[3:], content.digest_of)

    def then_expire(*arguments):
        result = real(*arguments)
        store.expire()
        return result

    with monkeypatch.context() as patch:
        patch.setattr(moment, then_expire)
        new = kept(write(project / "new", "same"))
    (project / "new").unlink()
    assert (ids(), cli("undo", new).code, (project / "new").read_text()) == ([new], 0, "same")


def test_many_at_once_are_all_complete_and_equal_ones_are_kept_once(project, cli):
    files = [write(project / f"{number}", "same") for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        made = set(pool.map(kept, [file for file in files for _ in range(3)]))
    assert (sorted(ids()), len(made)) == (sorted(made), 8)
    assert on_disk("same") == 1 or ON_WINDOWS  # where content cannot be shared while another reads it
    for file in files:
        file.unlink()
    assert [cli("undo", name).code for name in made] == [0] * 8
    assert [file.read_text() for file in files] == ["same"] * 8


def test_stray_files_and_later_formats_are_passed_over(project, monkeypatch, cli):
    name = kept(write(project / "a", "text"))
    with monkeypatch.context() as patch:
        patch.setattr(store, "FORMAT_VERSION", 2)
        kept(write(project / "b", "text"))
    stray = write(Path(store.folder(), ".DS_Store"), "[")
    assert (cli("undo").code, ids(), stray.exists()) == (0, [name], True)
