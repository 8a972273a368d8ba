"""Calls that destroy a file without naming it, in place, or after an earlier step. Each is run in a scratch project."""

import os
import subprocess
import sys

import pytest

from tests.copies.support import git, ids, snapshot, stored_files
from tests.hosts.events import before
from tests.support import write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the calls use GNU's flags")

SCRIPTS = {
    "globs.py": "import glob, os\nfor name in glob.glob('docs/*.md'):\n    os.remove(name)\n",
    "paths.py": "from pathlib import Path\nfor p in Path('docs').iterdir():\n    if p.suffix: p.unlink()\n",
    "walks.py": "import os\nfor d, _, ns in os.walk('docs'):\n    for n in ns: os.remove(os.path.join(d, n))\n",
    "trees.py": "import pathlib, shutil\nfor p in pathlib.Path('.').glob('do*'):\n    shutil.rmtree(p)\n",
    "named.py": "import pathlib\nd = pathlib.Path('docs')\nfor p in d.glob('*.md'):\n    p.unlink()\n",
    "joined.py": "from pathlib import Path\nfor p in (Path(__file__).parent / 'docs').glob('*'):\n    p.unlink()\n",
    "builds.py": "import os\nfor name in os.listdir('docs'):\n    open('dist/' + name, 'w').write('x')\n",
    "given.py": "import os, sys\nos.remove(sys.argv[1])\n",
    "upper.py": "text = open('notes.md').read()\nopen('notes.md', 'w').write(text.upper())\n",
    "hidden.py": "import glob, os\nfor name in glob.glob('.e*'):\n    os.remove(name)\n",
}


@pytest.fixture(autouse=True)
def work(project, time_to_look):
    """`a.py` is edited, `staged.md` is only in the index, and `b.py` has a stashed version."""
    for name, text in (SCRIPTS | {".gitignore": ".env\n", "a.py": "one\n", "b.py": "two\n"}).items():
        write(project / name, text)
    git("init")
    git("add", "-A")
    git("commit", "-m", "start")
    write(project / "late.py", "late\n")
    git("add", "-A")
    git("commit", "-m", "late")
    write(project / "b.py", "stashed\n")
    git("stash")
    for name in ("a.py", "staged.md", "notes.md", "docs/plan.md", "odd\\name.md", "odd\\folder/c.md", "dist\\d.md"):
        write(project / name, f"work on {name}\n")
    write(project / ".env", "PORT=80\nAPI_KEY=abc\n")
    (project / "way").symlink_to("docs")
    git("add", "staged.md")


@pytest.mark.parametrize(
    ("command", "lost"),
    [
        ("sed -i d notes.md", "notes.md"),
        ("perl -pi -e 's/.*/x/' *.md", "notes.md"),
        ("find . -name '*.md' -exec sed -i s/work/x/ {} +", "docs/plan.md"),
        ("grep -rl work docs | xargs sed -i s/work/x/", "docs/plan.md"),
        ("git diff | git apply -R", "a.py"),
        ("git diff | patch -Rp1", "a.py"),
        ("git archive HEAD | tar x", "a.py"),
        ("rm $(ls *.md)", "notes.md"),
        ("for f in $(ls docs); do rm docs/$f; done", "docs/plan.md"),
        ('echo new > "$(ls n*.md)"', "notes.md"),
        ("python3 globs.py", "docs/plan.md"),
        ("python3 paths.py", "docs/plan.md"),
        ("python3 walks.py", "docs/plan.md"),
        ("python3 trees.py", "docs/plan.md"),
        ("python3 named.py", "docs/plan.md"),
        ("python3 joined.py", "docs/plan.md"),
        ("python3 given.py notes.md", "notes.md"),
        ("python3 upper.py", "notes.md"),
        ("rm 'odd\\name.md'", "odd\\name.md"),
        ("rm odd\\\\f*/c*", "odd\\folder/c.md"),
        ("cd 'odd\\folder' && rm c.md", "odd\\folder/c.md"),
        ("rm 'dist\\d.md'", "dist\\d.md"),
        ("git mv -f b.py staged.md", "staged.md"),
        ("git mv -f b.py way", "way"),
        ("ln -sfn b.py way", "way"),
        ("rm staged.md && git add -A", "staged.md"),
        ("git reset HEAD~1 && rm late.py", "late.py"),
        ("git stash pop && rm notes.md", "notes.md"),
        ("gzip notes.md && rm notes.md.gz", "notes.md"),
        ("ln -s notes.md link && echo new > link", "notes.md"),
        ("mkdir old && mv notes.md old && mv old older && rm older/notes.md", "notes.md"),
        ("mv notes.md old && cp b.py old", "notes.md"),
    ],
)
def test_it_costs_no_prompt_and_comes_back(hook, cli, project, command, lost):
    was = snapshot(project)[lost]
    assert not hook(before(command)).decision
    subprocess.run(["bash", "-c", command], capture_output=True, check=True, timeout=30)
    assert snapshot(project).get(lost) != was
    assert (cli("undo", "last").code, snapshot(project).get(lost)) == (0, was)


@pytest.mark.parametrize(
    "command",
    [
        "git stash pop && rm b.py",
        "git stash pop stash@{0}; cp a.py b.py",
        "git stash pop && mv b.py old && rm old",
        "git stash branch topic && rm $(ls *.py)",
        "sed -i /KEY/d .env",
        "sed -i 's/^API_KEY=.*/API_KEY=/' .env",
        "sed -i 's/./x/g' .env",
        "rm $(ls -A)",
        "python3 hidden.py",
        "mv .env old && cp b.py old",
    ],
)
def test_what_no_copy_can_bring_back_asks(hook, command):
    reply = hook(before(command))
    assert reply.decision == "ask" and "files.only-copy" in str(reply.json)


def test_a_move_onto_a_staged_version_that_differs_from_its_file_asks(hook, project):
    write(project / "staged.md", "later\n")
    assert hook(before("git mv -f b.py staged.md")).decision == "ask"


@pytest.mark.parametrize(
    "command",
    [
        "sed -i s/two/2/ b.py",
        "sed -i 's/^PORT=.*/PORT=81/' .env",
        "sed -i 's|PORT=80|PORT=81|; s/abc/def/g' .env",
        "sed -i '$a DEBUG=1' .env",
        "sed -i.bak /KEY/d .env",
        "rm -rf $ROOT/node_modules",
        "rm $NAME.csv",
        "git archive HEAD | tar xk",
        "git diff | git apply -R --cached",
        "git stash apply && rm b.py",
        "python3 builds.py",
        "cd ~ && rm $NAME",
    ],
)
def test_neither_a_prompt_nor_a_copy_is_spent_on_this(hook, command):
    assert (hook(before(command)).decision, ids()) == ("", [])


@pytest.mark.parametrize("command", ["rm docs/$NAME", "rm $FOLDER/plan.md", "python3 globs.py", "git apply -R my.diff"])
def test_a_guess_keeps_only_what_could_be_meant(hook, project, command):
    write(project / "my.diff", "--- a/docs/plan.md\n+++ b/docs/plan.md\n@@ -1 +1 @@\n-old\n+new\n")
    assert "kept a copy of `docs/plan.md`. " in hook(before(command)).json["systemMessage"]


@pytest.mark.parametrize(
    "name", ["gcp-service-account.json", "shopServiceAccountKey.json", "shop-firebase-adminsdk-a1.json", ".env.local"]
)
def test_a_guess_takes_no_credential_file(hook, cli, project, name):
    write(project / "docs" / name, "the key\n")
    hook(before("rm docs/$NAME"))
    assert "plan.md" in (listing := cli("undo").out) and name not in listing


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".npmrc", "//registry.example.net/:_authToken=Harbor42Lantern77x9Qz\n"),
        (".yarnrc.yml", 'npmAuthToken: "Harbor42Lantern77x9Qz"\n'),
        ("prod.tfvars", 'db_password = "Harbor42"\n'),
        (".mcp.json", '{"env": {"DB_PASSWORD": "Harbor42"}}\n'),
    ],
)
def test_settings_that_hold_a_credential_are_a_credential_file(hook, project, name, text):
    write(project / "docs" / name, text)
    assert "kept a copy of `docs/plan.md`. " in hook(before("rm docs/$NAME")).json["systemMessage"]
    for command in ("rm docs/{}", "sed -i 1d docs/{}", "echo > docs/{}"):
        assert "as it is a credential file" in hook(before(command.format(name))).reason
    assert not any(b"Harbor42" in path.read_bytes() for path in stored_files())


def test_settings_that_hold_no_credential_are_copied(hook, project):
    write(project / ".npmrc", "save-exact=true\n//registry.example.net/:_authToken=${NPM_TOKEN}\n")
    assert "kept a copy of `.npmrc`. " in hook(before("rm .npmrc")).json["systemMessage"]


def test_a_setting_beside_a_credential_is_edited_without_a_prompt(hook, project):
    write(project / "dev.tfvars", 'size = 2\ndb_password = "Harbor42"\n')
    assert not hook(before("sed -i 's/size = .*/size = 3/' dev.tfvars")).decision
    assert hook(before("sed -i 's/db_password = .*/db_password = 3/' dev.tfvars")).decision == "ask"


def test_source_code_with_a_password_is_no_credential_file(hook, project):
    write(project / "secrets/Vault.java", 'String password = "Harbor42";\n')
    os.link(write(project / "login.test.js", 'const password = "Harbor42";\n'), project / "installed.js")
    for name in ("secrets/Vault.java", "login.test.js"):
        assert f"kept a copy of `{name}`. " in hook(before(f"rm {name}")).json["systemMessage"]


@pytest.mark.parametrize(
    ("original", "text", "link"),
    [(".env", "PIN=harbor\n", "docs/settings.md"), ("api/.env.stage", "DB_PASSWORD=harbor42\n", "docs/settings.txt")],
)
def test_a_hard_link_to_a_credential_file_is_one(hook, project, original, text, link):
    os.link(write(project / original, text), project / link)
    os.link(project / "notes.md", project / "docs/notes.md")
    notice = hook(before("rm docs/$NAME")).json["systemMessage"]
    assert "`docs/notes.md`" in notice and f"No copy is kept of `{link}`" in notice
    assert hook(before(f"echo > {link}")).decision == "ask"
    assert not any(b"harbor" in path.read_bytes() for path in stored_files())


def test_a_resolved_conflict_comes_back_after_the_merge_is_given_up(hook, cli, project):
    git("stash")
    for start in (["-b", "one"], ["-b", "two", "HEAD~1"]):
        git("checkout", *start)
        write(project / "b.py", start[1])
        git("commit", "-am", "change")
    with pytest.raises(subprocess.CalledProcessError):
        git("merge", "one")
    write(project / "b.py", "both")
    assert not hook(before("git merge --abort")).decision
    git("merge", "--abort")
    assert (cli("undo", "last").code, (project / "b.py").read_text()) == (0, "both")


def test_a_loop_in_node_is_followed_too(hook, project):
    write(project / "tidy.js", "for (const name of fs.readdirSync('docs')) fs.unlinkSync(path.join('docs', name))\n")
    assert "kept a copy of `docs/plan.md`. " in hook(before("node tidy.js")).json["systemMessage"]


def test_a_credential_file_is_not_overwritten_when_git_cannot_answer(hook, project):
    write(project / ".git/index", "damaged")
    write(project / "same", (project / ".env").read_text())
    assert hook(before("cp b.py .env")).decision == hook(before("echo A=1 > .env")).decision == "ask"
    assert not hook(before("cp same .env")).decision
