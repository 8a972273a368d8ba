"""gate_check on backups, links, archives and odd names. No command here is ever run."""

import tarfile
import zipfile

import pytest

from jev_mcp import gate_check
from tests.disk.scratch import NOTES, ONLY_COPY, Folder, rules
from tests.platforms import ON_WINDOWS, needs_links
from tests.support import call, connect


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ("rm app/cache/{}", "files.only-copy"),
        ("echo a > app/cache/{}", "files.only-copy"),
        ("rm -r app", "files.delete-tree"),
        ("git clean -f", "git.clean"),
    ],
)
def test_a_new_source_file_is_at_stake_whatever_its_folder_is_called(repo, command, rule):
    repo.commit({"app/cache/store.py": NOTES, "app/cache/.keep": ""})
    assert rules(command.format("a1f3"), repo.write({"app/cache/a1f3": NOTES, "app/cache/a.bin": NOTES})) == []
    assert rules(command.format("new.py"), repo.write({"app/cache/new.py": NOTES})) == [rule]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.md.bak": NOTES}, ONLY_COPY),
        ({"a.md.bak": NOTES, "a.md": "other\n"}, ONLY_COPY),
        ({".env.bak": "A=1\n", ".env": "A=\n"}, ["files.only-copy"]),
        ({"a.md.bak": NOTES, "a.md": NOTES.replace("1", "one")}, []),
        ({"run.log.bak": NOTES}, []),
    ],
)
def test_a_backup_is_worth_what_its_original_no_longer_holds(repo, files, expected):
    assert rules(f"rm {next(iter(files))}", repo.write(files)) == expected


@needs_links
def test_a_recursive_delete_of_one_file_or_link_is_a_plain_one(dirty):
    dirty.write({"new.py": NOTES, "shop.db": NOTES})
    (dirty.path / "link").symlink_to("drafts")
    assert rules("rm -rf new.py", dirty) == rules("rm -rf link", dirty) == ONLY_COPY
    assert rules("rm -rf shop.db", dirty) == ["files.irreplaceable"]
    assert rules("rm -rf link/", dirty) == ["files.delete-tree"]


@pytest.mark.skipif(ON_WINDOWS, reason="Windows has no colon in names")
def test_a_name_with_a_colon_is_copied_whole(dirty):
    assert rules("cp 10:30.md drafts", dirty.write({"10:30.md": "a\n", "drafts/10:30.md": NOTES})) == ONLY_COPY


def test_files_that_are_moved_onto_one_another_are_all_at_stake(dirty):
    (reason,) = gate_check("mv drafts/* a.txt", cwd=str(dirty.write({"a.txt": "mine\n"}).path)).reasons
    assert "21 lines in 3 files" in reason.message


@pytest.mark.parametrize("command", ["cp .env.example .env", "mv .env.example .env", "rm .env.bak"])
def test_one_line_of_a_credential_file_is_too_much_to_lose(repo, command):
    repo.commit({".env.example": NOTES + "KEY=\n"})
    assert rules(command, repo.write({".env": NOTES, ".env.bak": NOTES})) == []
    filled_in = ".env.bak" if "bak" in command else ".env"
    (reason,) = gate_check(command, cwd=str(repo.write({filled_in: NOTES + "KEY=1\n"}).path)).reasons
    assert reason.message.endswith(f"1 line in 1 file that git does not hold: `{filled_in}`.")


def test_a_name_that_looks_like_a_glob_is_found(plain):
    folder = Folder(plain.path / "[slug]").write({"[id].tsx": NOTES, "a.md": NOTES})
    assert rules("rm '[id].tsx'", folder) == rules("rm a*", folder) == ONLY_COPY


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("tar xzf a.tgz --strip-components 1", ONLY_COPY),
        ("tar xzf a.tgz", []),
        ("tar xkzf a.tgz --strip-components=1", []),
        ("unzip -o a.zip -d drafts", ONLY_COPY),
        ("unzip a.zip -d drafts", []),
    ],
)
def test_an_archive_is_listed_to_see_what_it_would_replace(dirty, command, expected):
    with tarfile.open(dirty / "a.tgz", "w:gz") as archive:
        archive.add(dirty / "src/b.txt", "v1/notes.md")
    with zipfile.ZipFile(dirty / "a.zip", "w") as archive:
        archive.writestr("x.md", "other")
    assert rules(command, dirty) == expected


@needs_links
def test_a_project_that_is_reached_through_a_link_is_no_temp_folder(plain, tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "real/notes.md").write_text(NOTES, "utf-8")
    (plain.path / "link").symlink_to(tmp_path / "real")
    assert gate_check("rm notes.md", cwd=plain / "link").verdict == "ask"


def test_an_exception_by_path_clears_an_only_copy(dirty, configure):
    configure('[[gate.rules]]\nrule = "files.only-copy"\npath = "drafts/*"\nverdict = "allow"')
    assert (rules("rm drafts/x.md", dirty), rules("rm notes.md", dirty)) == ([], ONLY_COPY)


@pytest.mark.anyio
@pytest.mark.parametrize(("via", "expected"), [("stdio", ["ask", "allow"]), ("http", ["allow", "ask"])])
async def test_only_a_caller_on_this_machine_has_its_disk_looked_at(dirty, via, expected):
    async with connect(via) as client:
        results = [
            await call(client, "gate_check", command=each, cwd=dirty / "") for each in ("rm notes.md", "rm -r src")
        ]
    assert [result["verdict"] for result in results] == expected
