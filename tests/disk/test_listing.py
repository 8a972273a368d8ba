import os
import shutil
import tarfile
import zipfile

import pytest

from jev_mcp.disk import limits
from tests.disk.scratch import disk
from tests.platforms import needs_links

FILES = [".hidden.py", "[id].md", "a.py", "b.md", "d.md", "src/.cache/c.py", "src/b.py"]


@pytest.fixture
def tree(plain):
    return plain.write(dict.fromkeys(FILES, "x\n"))


@pytest.mark.parametrize(
    ("glob", "found"),
    [
        ("*.py", ["a.py"]),
        (".*", [".hidden.py"]),
        ("*/", ["src/"]),
        ("*/b.py", ["src/b.py"]),
        ("[^ad].??", ["b.md"]),
        ("[id].md", ["[id].md", "d.md"]),
        ("**/*.py", [".hidden.py", "a.py", "src/.cache/c.py", "src/b.py"]),
        ("src/**", ["src/.cache", "src/.cache/c.py", "src/b.py"]),
        ("missing/*", []),
    ],
)
def test_a_glob_finds_what_a_shell_would(tree, glob, found):
    assert disk().expand(tree / glob) == [tree / name for name in found]


@needs_links
def test_links_are_followed_for_their_kind_and_never_in_circles(tree):
    os.symlink("..", tree / "src/up")
    os.symlink("missing", tree / "broken")
    assert [disk().kind_of(tree / name) for name in ("src/up", "a.py", "broken")] == ["folder", "file", "missing"]
    assert disk().expand(tree / "**/a.py") == [tree / "a.py"]
    assert disk().files_in(tree / "src") == [".cache/c.py", "b.py", "up"]


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "xztar"])
def test_an_archive_lists_as_its_folder_does(tree, home, kind):
    archive = shutil.make_archive(home / "packed", kind, tree.path)
    assert disk().files_in(archive) == disk().files_in(tree / "") == FILES
    assert disk(seconds=0).files_in(archive) is None


def test_what_cannot_be_listed_is_none(tree, monkeypatch):
    with zipfile.ZipFile(tree / "out.zip", "w") as archive:
        archive.writestr("../a.py", "x")
    with tarfile.open(tree / "big.tgz", "w:gz") as archive:
        archive.add(tree.write({"big": b"0" * 2000}) / "big", "big")
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    assert [disk().files_in(tree / name) for name in ("out.zip", "big.tgz", "a.py", "missing")] == [None] * 4
    assert disk().expand(tree / "[[:alpha:]].py") is None
    monkeypatch.setattr(limits, "MAX_ENTRIES", 3)
    assert disk().expand(tree / "*") is disk().files_in(tree / "") is None
