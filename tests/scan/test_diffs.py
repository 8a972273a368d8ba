"""jev-mcp scan --diff, on what the real git prints."""

import subprocess

import pytest

from tests.support import token, write

LINES = [f"line {number}\n" for number in range(1, 41)]
FOUND = ["b/né w.txt:3: github-token", "b/né w.txt:37: github-token", "fresh.txt:2: github-token"]


def git(*argv):
    identity = ["-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "core.autocrlf=false"]
    return subprocess.run(["git", *identity, *argv], capture_output=True).stdout


def commit(message="change"):
    git("add", "-A")
    git("commit", "-m", message)
    return git("rev-parse", "HEAD").decode()[:12]


@pytest.fixture
def changed(project):
    """A commit that renames a file and adds to it in two places, beside credentials that are old or removed."""
    git("init", "-b", "main")
    write(project / "old.txt", "".join([f"{token(1)}\n", *LINES, f"{token(2)}\n"]))
    write(project / "gone.env", f"A={token(3)}")
    commit()
    (project / "old.txt").unlink()
    (project / "gone.env").unlink()
    edited = [f"{token(1)}\n", LINES[0], f"{token(4)}\n", *LINES[1:34], f"++ {token(5)}\r\n", *LINES[34:]]
    write(project / "b/né w.txt", "".join(edited))
    write(project / "fresh.txt", f"\n{token(6)}\n{token(7)} # jev-mcp:allow")
    (project / "a.bin").write_bytes(b"\0\1" + token().encode())
    return commit("Quote a diff\n\n diff --git a/q b/q\n +++ b/q\n @@ -1,9 +1,9 @@\n +x")


@pytest.mark.parametrize(
    "command",
    [
        "diff HEAD~",
        "diff HEAD~ --color",
        "diff HEAD~ -U0",
        "diff HEAD~ --no-prefix",
        "diff HEAD~ --binary --stat",
        "-c diff.mnemonicPrefix=true -c core.quotePath=false -c diff.suppressBlankEmpty=true diff HEAD~",
    ],
)
def test_only_added_lines_count_under_their_new_path_and_number(cli, changed, command):
    ran = cli("scan", "--diff", stdin=git(*command.split()))
    assert (ran.code, ran.out.splitlines()) == (1, FOUND)
    assert "skipped 1 binary file" in ran.err


@pytest.mark.parametrize("command", ["show", "log -p -1", "log -p -1 --graph --color", "format-patch -1 --stdout"])
def test_a_commit_is_named(cli, changed, command):
    ran = cli("scan", "--diff", stdin=git(*command.split()))
    assert ran.out.splitlines() == [f"{line}, in commit {changed}" for line in FOUND]


def test_a_history_shows_what_was_added_and_later_removed(cli, changed):
    found = cli("scan", "--diff", "--json", stdin=git("log", "-p", "--graph")).json["secrets"]
    assert [(each["path"], each["line"]) for each in found[3:]] == [("gone.env", 1), ("old.txt", 1), ("old.txt", 42)]


def test_a_patch_that_powershell_saved_reads_the_same(cli, changed, project):
    text = git("diff", "HEAD~").decode().replace("\r", "").replace("\n", "\r\n")
    (project / "a.patch").write_bytes(text.encode("utf-16"))
    assert cli("scan", "--diff", "a.patch").out.splitlines() == FOUND


@pytest.mark.parametrize("flags", [[], ["--no-prefix"]])
def test_a_quoted_path_is_unquoted(cli, project, flags):
    git("init")
    write(project / "b/é t.txt", token())
    git("add", "-A")
    assert cli("scan", "--diff", stdin=git("diff", "--cached", *flags)).out == "b/é t.txt:1: github-token\n"


def test_a_merge_adds_only_what_neither_parent_had(cli, project):
    git("init", "-b", "main")
    write(project / "a", "start\n")
    commit()
    git("checkout", "-b", "side")
    write(project / "a", f"{token(1)}\nside\n")
    commit()
    git("checkout", "main")
    write(project / "a", "main\n")
    commit()
    git("merge", "side")
    write(project / "a", f"{token(1)}\n{token(2)}\n")
    merge = commit()
    assert cli("scan", "--diff", stdin=git("show")).out == f"a:2: github-token, in commit {merge}\n"
    assert len(cli("scan", "--diff", stdin=git("log", "-p", "--cc", "--graph")).out.splitlines()) == 2


def test_an_unchanged_line_can_name_an_added_value(cli):
    diff = "--- a.yml\t2027-01-01\n+++ b/a.yml\t2027-01-02\n@@ -7,2 +7,2 @@\n - name: DB_PASSWORD\n-  value: x\n"
    assert cli("scan", "--diff", stdin=diff + "+  value: Harbor42xy\n").out == "b/a.yml:8: password\n"


def test_a_diff_that_adds_nothing_is_a_pass(cli, changed):
    git("mv", "fresh.txt", "moved.txt")
    for diff in (b"", b"\n", git("diff", "--cached"), git("diff", "HEAD", "--", "fresh.txt")):
        assert cli("scan", "--diff", stdin=diff)[:2] == (0, "")


def test_a_log_without_its_diffs_never_passes(cli, changed):
    for command in ("log", "log --graph", "show --stat"):
        assert cli("scan", "--diff", stdin=git(*command.split())).code == 2


def test_what_git_calls_binary_is_mentioned_and_can_be_read(cli, changed, project):
    (project / "a.ps1").write_bytes(f"$a = 1\r\n$t = '{token()}'\r\n".encode("utf-16"))
    commit()
    assert "`--text`" in cli("scan", "--diff", stdin=git("diff", "HEAD~")).err
    assert cli("scan", "--diff", stdin=git("diff", "--text", "HEAD~")).out == "a.ps1:2: github-token\n"


def test_what_is_no_diff_by_lines_never_passes(cli, project):
    git("init")
    write(project / "a", "  one\n  two\n")
    commit()
    write(project / "a", f"  one {token()}\n  two\n")
    whole = git("diff")
    edited = b"+++ a\n@@ -0,0 +1 @@\n+one\n+two\n"
    for text in (token(), git("diff", "--stat"), git("diff", "--word-diff"), whole[: whole.index(b"\n+ ")], edited):
        ran = cli("scan", "--diff", stdin=text)
        assert ran.code == 2 and "`git diff`" in ran.err and token() not in ran.err
