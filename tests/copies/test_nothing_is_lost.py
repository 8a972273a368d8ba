"""Random trees, and random destructive calls that are run for real once the hook has let them through.

Every name is relative and has no `..`, so no call can reach outside the scratch project.
For a long run: UNDO_SEEDS=300 scripts/test tests/copies/test_nothing_is_lost.py
"""

import hashlib
import os
import random
import shlex
import shutil
import subprocess
import sys
import tarfile
from collections import Counter
from pathlib import Path

import pytest

from tests.copies.support import git, snapshot
from tests.hosts.events import before
from tests.support import write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the calls use GNU's flags")

SEEDS = int(os.environ.get("UNDO_SEEDS", 4))
CALLS_PER_TREE = 25
FOLDERS = ["src", "docs", "src/deep", "my notes", "lib2", "dist"]
NAMES = ["a.py", "b.py", "notes.md", "[id].ts", "two words.txt", ".hidden", "data", "local.cfg", ".env", "run.log"]
NAMES += ["back\\slash.md"]
STATES = ["saved", "saved", "edited", "staged", "untracked", "untracked"]
# F and G are files or links, D and E are folders, N is a new name, and S is a glob.
DESTRUCTIVE = """
rm {F}
rm -f {F} {G}
rm -f {S}
rm -rf {D}
rm -rf {D}/
rm -rf {D}/*
rm -rf {F}/
unlink {F}
cd {D} && rm -f *.py
for f in {S}; do rm "$f"; done
find {D} -type f -delete
find . -name '*.md' -delete
find {D} -name '*.py' -exec rm {{}} +
echo {F} | xargs rm
echo new > {F}
: > {F}
cat {G} > {F}
sort {F} > {F}
head -1 {F} > {N} && mv {N} {F}
printf 'a\\nb\\n' | tee {F} {G}
truncate -s 0 {F}
dd if={G} of={F}
sort -o {F} {G}
cp {G} {F}
cp {G} {D}
cp -t {D} {G}
cp -r {D}/. {E}
cp -r {D}/* {E}/
cp -rT {D} {E}
cp -a --remove-destination {G} {F}
install {G} {F}
mv {G} {F}
mv {G} {D}/
mv {S} {D}
mv {F} {N} && rm {N}
mv {F} dist/ && rm -rf dist
mv {F} {N}; echo new > {N}
ln -sf {G} {F}
ln -f {G} {F}
tar xf pack.tar
tar xf pack.tar -C {D}
tar cf {F} {D}
python3 -c 'import os, sys; os.remove("notes.md")'
python3 -c 'open("src/a.py", "w").write("new")'
bash -c "rm {F}"
git show HEAD:{F} > {F}
git reset --hard
git reset --hard HEAD~1
git checkout .
git checkout -- {F}
git checkout HEAD {F}
git checkout -f other
git checkout other -- {D}
git switch --discard-changes other
git restore {D}
git restore --staged --worktree .
git restore --source other {F}
git clean -f
git clean -fd
git clean -fdx {D}
git clean -ffdx
git rm -f {F}
git rm -rf {D}
git stash pop; git reset --hard
git stash drop
git stash clear
git branch -D other
git stash pop && rm {F}
git stash pop; cp {G} {F}
git stash pop; git checkout {D}
git mv -f {G} {F}
git mv -f {G} docs/way
rm {F}; git add -A
git reset; rm {F}
git rm --cached {F}; echo new > {F}
sed -i 1d {F}
sed -i 's/.*/x/' {S}
sed -n -i.bak 2p {F}
perl -pi -e 's/\\w+/x/' {F} {G}
find . -name '*.py' -exec sed -i d {{}} +
grep -rl a --include='*.md' . | xargs sed -i d
sort -u -k9 -o {F} {F}
git diff | git apply -R
git diff HEAD | patch -R -p1
git diff > dist/p; git apply -R dist/p
git archive HEAD | tar x
git archive other {D} | tar xf -
cat pack.tar | tar x
rm $(ls {S})
rm -f $(ls -A)
ls | xargs rm
for f in $(ls -t {D}); do rm {D}/$f; done
echo new > "$(ls *.md | head -1)"
cp {G} $(dirname {F})
python3 tidy.py
node tidy.js
ln -sfn {D} docs/way
ln -s {F} {N}; echo new > {N}
gzip {F} && rm {F}.gz
mkdir {N}; mv {F} {N}; rm {N}/*
mv {F} {N}; cp {G} {N}
mv {F} {N}; sed -i d {N}
""".strip().splitlines()
SCRIPTS = {
    "tidy.py": "import glob, os, pathlib\nfor name in glob.glob('src/*'):\n    os.path.isdir(name) or os.remove(name)\n"
    "for path in pathlib.Path('docs').rglob('*.md'):\n    path.write_text('new')\n",
    "tidy.js": "const fs = require('fs')\nfs.readdirSync('lib2').forEach((name) => fs.unlinkSync(`lib2/${name}`))\n",
}
EARLIER = ["ls", "mkdir -p {N}", "git add -A", "cp {G} {N}", "cd {D}", "touch {F}", "git stash pop"]


def grow(project, chance):
    """Each version of a file has content of its own, so that no other can stand in for it."""

    def fill(name):
        lines = [f"{chance.getrandbits(64):x}\n" for _ in range(chance.randint(1, 6))]
        write(project / name, "".join(lines) + chance.choice(["", "", "\0\x01"])).chmod(chance.choice([0o644, 0o755]))

    places = [f"{folder}/{name}".lstrip("/") for folder in ("", *FOLDERS) for name in NAMES]
    tidy = chance.random() < 0.3
    states = {name: "saved" if tidy else chance.choice(STATES) for name in chance.sample(places, 28)}
    tracked = [name for name, state in states.items() if state != "untracked"]
    for folder in FOLDERS:
        (project / folder).mkdir(parents=True, exist_ok=True)
    write(project / ".gitignore", ".env\nlocal.cfg\ndist\n*.log\n")
    for name in tracked:
        fill(name)
    for name, code in SCRIPTS.items():
        write(project / name, code)
    with tarfile.open(project / "pack.tar", "w") as archive:
        for name in chance.sample(places, 4):
            archive.add(project / ".gitignore", name)
    if is_repository := chance.random() < 0.8:
        git("init", "-b", "main", cwd=project)
        for branch in ("-Bmain", "-Bother", "main"):
            git("checkout", branch, cwd=project)
            fill(chance.choice(tracked))
            git("add", "-A", cwd=project)
            git("commit", "--allow-empty", "-m", "work", cwd=project)
        if chance.random() < 0.4:
            fill(chance.choice(tracked))
            git("stash", cwd=project)
    for name in (name for name, state in states.items() if state != "saved"):
        fill(name)
        if is_repository and states[name] == "staged":
            git("--literal-pathspecs", "add", "-f", name, cwd=project)
    if chance.random() < 0.2:
        git("init", cwd=project / "lib2")
    links = {} if tidy else {"shortcut": chance.choice([*states]), "docs/way": chance.choice(["src", "my notes"])}
    for name, target in links.items():
        (project / name).symlink_to(project / target)
    fill("todo.md")
    return [*states, *links]


def some_call(files, chance):
    if chance.random() < 0.1:
        return before(tool="Write", arguments={"file_path": os.path.abspath(chance.choice(files)), "content": "new\n"})

    def step(templates):
        (first, second), (one, other) = chance.sample(files, 2), chance.sample([*FOLDERS, "docs/way"], 2)
        names = {"F": first, "G": second, "D": one, "E": other, "N": "fresh"}
        glob = chance.choice(["*.py", "src/*", "*/*.md", "*/*", "docs/?.py", ".h*"])
        return chance.choice(templates).format(S=glob, **{key: shlex.quote(name) for key, name in names.items()})

    steps = [step(EARLIER + DESTRUCTIVE[: chance.choice([0, 99])])] * (chance.random() < 0.25) + [step(DESTRUCTIVE)]
    return before(chance.choice(["; ", " && "]).join(steps))


def carry_out(event):
    given = event["tool_input"]
    if "command" in given:
        subprocess.run(["bash", "-c", given["command"]], stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
    elif not os.path.isdir(given["file_path"]):
        Path(given["file_path"]).write_text(given["content"])


def in_the_folder(project):
    """For each content, by the name that git would give it, a file that holds it."""
    contents = {name: os.fsencode(it) if isinstance(it, str) else it[1] for name, it in snapshot(project).items()}
    return {hashlib.sha1(b"blob %d\0%s" % (len(it), it)).hexdigest(): name for name, it in contents.items() if it}


def in_git(project):
    if not (project / ".git").exists():
        return {}
    stashes = git("stash", "list", "--format=%H", cwd=project).decode().split()
    only_blobs = ["--objects", "--filter=object:type=blob", "--filter-provided-objects"]
    listed = git("rev-list", "--all", "--indexed-objects", *only_blobs, *stashes, cwd=project)
    return dict(line.split(" ", 1) for line in listed.decode().splitlines() if " " in line)


def is_disposable(name):
    return name.startswith("dist/") or name.endswith(".log")


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_call_is_asked_about_or_git_and_undo_restore_all_that_it_destroyed(seed, hook, cli, project, home):
    chance, original, outcomes = random.Random(seed), home / "original", Counter()
    files = grow(project, chance)
    shutil.copytree(project, original, symlinks=True)
    precious = {
        blob: name for blob, name in (in_git(project) | in_the_folder(project)).items() if not is_disposable(name)
    }
    losses = []
    for event in (before("rm todo.md"), *(some_call(files, chance) for _ in range(CALLS_PER_TREE))):
        shutil.rmtree(home / ".local/state/jev-mcp/copies", ignore_errors=True)
        if hook(event).decision:
            outcomes["asked"] += 1
            continue
        carry_out(event)
        lost = precious.keys() - in_the_folder(project).keys() - in_git(project).keys()
        outcomes["undone" if lost else "lost nothing"] += 1
        cli("undo", "last")
        losses += [(event["tool_input"], precious[blob]) for blob in lost - in_the_folder(project).keys()]
        for entry in project.iterdir():
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
        shutil.copytree(original, project, symlinks=True, dirs_exist_ok=True)
    print(dict(outcomes))
    assert not losses, "\n".join(map(str, losses))
    assert outcomes["undone"], "to ask about everything would pass too"
