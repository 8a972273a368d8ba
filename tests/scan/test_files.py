"""jev-mcp scan FILE..."""

import base64
import os
import random
import subprocess

import pytest

from jev_mcp.checks.scan.pieces import PIECE_CHARS
from jev_mcp.local.secrets import fingerprint
from tests.platforms import ON_WINDOWS, needs_fifos, needs_links
from tests.support import JEV_MCP, KEY, Ran, token, write

SETTINGS = f"# café\n\nDB_PASSWORD=Größe42xy\nport = 80\ngh = '{token()}'\n"
FILLER = "nothing to see on this line\n"


def private_key():
    body = base64.encodebytes(random.Random(0).randbytes(1190)).decode()
    return f"-----BEGIN RSA PRIVATE KEY-----\n{body}-----END RSA PRIVATE KEY-----"


def scan_process(*arguments):
    """For so much text that it starts workers."""
    ran = subprocess.run([*JEV_MCP, "scan", *arguments], capture_output=True, text=True)
    return Ran(ran.returncode, ran.stdout, ran.stderr)


def places(ran):
    return [line.rpartition(": ")[0].replace(os.sep, "/") for line in ran.out.splitlines()]


def test_it_gives_the_path_and_line_and_never_the_value_and_calls_nobody(cli, project, fake):
    write(project / "a.env", SETTINGS + "db_password: postgres\n")
    write(project / "clean.py", "password = input()\n")
    ran, as_json = cli("scan", "a.env", "clean.py", "a.env"), cli("scan", "--json", "a.env")
    assert (ran.code, ran.out) == (1, "a.env:3: password\na.env:5: github-token\n")
    assert "Read 2 files and found 2 credentials" in ran.err
    assert as_json.json["secrets"][1] == {"path": "a.env", "line": 5, "kind": "github-token"}
    assert token() not in ran.err + as_json.out + as_json.err and not fake.requests


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_file_gives_the_same_however_it_was_saved(cli, project, encoding, line_end):
    (project / "a.env").write_bytes(SETTINGS.replace("\n", line_end).encode(encoding))
    assert cli("scan", "a.env").out == "a.env:3: password\na.env:5: github-token\n"


def test_what_powershell_appended_in_utf_16_is_read(cli, project):
    (project / "a.log").write_bytes((FILLER * 400).encode() + f"\r\nT={token()}\r\n".encode("utf-16-le"))
    assert cli("scan", "a.log").out == "a.log:402: github-token\n"


@pytest.mark.parametrize(
    "saved", ["name ,password \nann,{}\n", "name; password\nann; {}\n", "name,password\nann\0\0,{}\n"]
)
def test_an_untidy_table_is_read(cli, project, saved):
    write(project / "a.csv", saved.format("Harbor42xy"))
    assert cli("scan", "a.csv").out == "a.csv:2: password\n"


def test_nothing_to_scan_is_a_pass(cli, project):
    write(project / "empty", "")
    (project / "folder").mkdir()
    (project / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR " + token().encode())
    ran = cli("scan", "empty", "folder", "a.png")
    assert (ran.code, ran.out) == (0, "") and "skipped 1 binary file" in ran.err
    # As under xargs, when there is no file to name.
    assert subprocess.run([*JEV_MCP, "scan"], stdin=subprocess.DEVNULL, capture_output=True).returncode == 0


def test_a_file_that_cannot_be_read_fails_the_scan_and_the_rest_is_still_read(cli, project):
    write(project / "a", token())
    assert cli("scan", "gone").code == 2
    ran = cli("scan", "gone", "a")
    assert (ran.code, places(ran)) == (1, ["a:1"]) and "gone: No such file" in ran.err


def test_a_folder_is_read_in_order_with_its_hidden_files_but_not_its_history(cli, project):
    for name in ("src/b.py", "src/a/deep.py", ".env", ".git/config"):
        write(project / name, token())
    assert places(cli("scan", ".")) == [".env:1", "src/a/deep.py:1", "src/b.py:1"]


@needs_links
@needs_fifos
def test_links_and_pipes_in_a_folder_are_passed_over(cli, project, home):
    (project / "link").symlink_to(write(home / "outside", token()))
    (project / "loop").symlink_to(project)
    os.mkfifo(project / "pipe")
    assert cli("scan", ".").code == 0
    assert places(cli("scan", "link")) == ["link:1"]


def test_many_files_are_shared_among_processes_and_still_come_in_order(project):
    for number in range(300):
        write(project / f"{number:03}.txt", f"{token(number) if number % 50 == 0 else ''}\n{FILLER * 600}")
    assert places(scan_process(".")) == [f"{number:03}.txt:1" for number in range(0, 300, 50)]


@pytest.mark.skipif(ON_WINDOWS, reason="Windows allows no such names")
@pytest.mark.parametrize(
    ("name", "shown"),
    [("a\x1b[2J\nb:1", r"a\x1b[2J\nb:1"), ("-né e", "-né e"), (token(1), "[masked:github-token#1]")],
)
def test_a_name_is_shown_and_never_obeyed(cli, project, name, shown):
    write(project / name, token())
    assert cli("scan", "--", name).out == f"{shown}:1: github-token\n"


def test_a_file_can_be_known_by_its_name(cli, project):
    write(project / "my secrets/db_password", "Harbor42xy\n")
    write(project / "my secrets/greeting", "Harbor42xy\n")
    assert places(cli("scan", ".")) == ["my secrets/db_password:1"]


@pytest.mark.parametrize("marker", ["# jev-mcp:allow", "// gitleaks:allow", "# pragma: allowlist secret"])
def test_a_marker_excuses_its_own_line_and_counts_nowhere_else(cli, project, marker):
    marked = f"a = '{token()}'  {marker}\n"
    write(project / "a.py", f'{marked}b = "{token(1)}"\nc = """{private_key()}"""  {marker}\n')
    assert places(cli("scan", "a.py")) == ["a.py:2"]
    as_output = cli("scan", "--json", stdin=marked)
    assert as_output.code == 1 and token() not in as_output.out


def test_the_users_dummies_are_left_out_but_never_a_configured_key(cli, project, configure, fake):
    configure(f'output.ignore = ["fixtures", "{fingerprint(token())}"]')
    write(project / "a", f"{token()}\n{token(1)}\n{KEY} # jev-mcp:allow\n")
    write(project / "fixtures/b", token(1))
    assert places(cli("scan", ".")) == ["a:2", "a:3"]


@pytest.mark.parametrize("secret", [token(), private_key()], ids=["token", "key"])
@pytest.mark.parametrize("shift", [-600, -20, 0, 20])
def test_a_credential_on_the_seam_of_a_huge_file_is_found_once(project, secret, shift):
    before = (FILLER * (PIECE_CHARS // 10))[: 2 * PIECE_CHARS + shift - 1] + "\n"
    write(project / "huge", f"{before}{secret}\n{FILLER * 5000}{token(1)}")
    first = before.count("\n") + 1
    assert places(scan_process("huge")) == [f"huge:{first}", f"huge:{first + secret.count(chr(10)) + 5001}"]


def test_a_huge_line_and_a_huge_table_are_read_to_their_ends(project):
    write(project / "a.js", f"\n{'var a=1; ' * (PIECE_CHARS // 4)}b='{token()}'")
    rows = PIECE_CHARS // 100
    write(project / "b.csv", "note,password\n" + f"{'word ' * 30},\n" * rows + "ann,Harbor42xy\n")
    assert places(scan_process(".")) == ["a.js:2", f"b.csv:{rows + 2}"]


def test_a_huge_hunk_keeps_its_added_lines_apart_from_the_old_ones(project):
    rows = 3 * PIECE_CHARS // len(FILLER)
    hunk = f"@@ -5,{rows + 1} +5,{rows + 3} @@\n+new\n{f' {FILLER}' * rows} {token(1)}\n+{token(2)}\n"
    write(project / "a.diff", f"--- a\n+++ a\n{hunk}")
    assert places(scan_process("--diff", "a.diff")) == [f"a:{rows + 7}"]


def test_the_flags_for_an_output_are_refused_beside_files(cli):
    ran = cli("scan", ".", "--untrusted")
    assert ran.code == 2 and "only for a command's output" in ran.err
