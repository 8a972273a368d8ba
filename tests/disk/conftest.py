import os

import pytest

from tests.disk.scratch import NOTES, Folder


@pytest.fixture(autouse=True)
def git_settings(home, monkeypatch, time_to_look):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (home / ".gitconfig").write_text(
        '[user]\nname = Maria\nemail = maria@example.com\n[init]\ndefaultBranch = main\n[protocol "file"]\n'
        "allow = always\n[gc]\nauto = 0\n[maintenance]\nauto = false\n[core]\nautocrlf = false\n",
        "utf-8",
    )


@pytest.fixture
def plain(project):
    return Folder(project)


@pytest.fixture
def repo(plain):
    return plain.init({".gitignore": ".env\n*.log\n", "a.txt": "one\ntwo\n", "src/b.txt": "three\n"})


@pytest.fixture
def dirty(repo):
    """`a.txt` has unsaved lines, `src/` is saved, and git has never seen the rest."""
    return repo.write(
        {"a.txt": "one\ntwo\n" + NOTES, "notes.md": NOTES, "drafts/x.md": NOTES, "drafts/b.txt": NOTES, ".env": "A=1\n"}
    )
