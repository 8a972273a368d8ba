"""gate_check on a real folder: it asks only when something would be lost. No command here is ever run."""

import pytest

from jev_mcp import gate_check
from tests.disk.scratch import NOTES, ONLY_COPY, Folder, rules
from tests.platforms import needs_links


@pytest.mark.parametrize(
    "command",
    [
        "rm notes.md",
        "rm -f n*.md",
        "rm -rf notes.md",
        "cd drafts && rm x.md",
        "sudo rm notes.md",
        "for f in notes.md; do rm $f; done",
        "make && rm notes.md",
        "git pull && rm notes.md",
        "git switch -c other && rm notes.md",
        "npm ci && cp src/b.txt .env",
        "git pull && cp src/b.txt .env",
        "echo new > notes.md",
        "sort notes.md > notes.md",
        "./tool 2> notes.md",
        "ls | tee notes.md",
        "cat > notes.md <<EOF\nnote 1\nEOF",
        "git show HEAD:a.txt > a.txt",
        "cp src/b.txt notes.md",
        "cp src/b.txt drafts",
        "cp -r src/. drafts",
        "cp -rT src drafts",
        "cd missing; rm notes.md",
        "ln -sf src notes.md",
        "sort -o notes.md a.txt",
        "mv notes.md old && rm old",
        "mv drafts old && rm old/x.md",
        "mv drafts old && rm old/x*",
        "mv -n drafts old && echo new > old/x.md",
        "git mv a.txt c.txt && echo new > c.txt",
        "mv notes.md old; mv old older; echo new > older",
        "mv notes.md /tmp/jev-mcp-none/ && rm -rf /tmp/jev-mcp-none",
        "head -1 .env > new && mv new .env",
        "rsync -a src/ drafts",
        "scp box:notes.md .",
        "mv src/b.txt drafts/",
        "git mv -f src/b.txt notes.md",
        "mv drafts/* elsewhere",
        "ln -sf src/b.txt notes.md",
        "dd if=src/b.txt of=notes.md",
        "curl -o notes.md https://example.net/a",
        "curl -O https://example.net/notes.md",
        "curl --output-dir drafts -O https://example.net/x.md",
        "gunzip -f notes.md.gz",
        "xz -df notes.md.xz",
        "git diff --output=notes.md",
        "git archive -o notes.md HEAD",
        "[ -f .env ] && cp src/b.txt .env",
        "! [ -f .env ] || cp src/b.txt .env",
        "[ -f other ] || cp src/b.txt .env",
        "[ -f drafts ] || cp src/b.txt drafts",
        "[ -f .env ] || ls; cp src/b.txt .env",
        "make && [ -f .env ] || cp src/b.txt .env",
        "if [ ! -f .env ]; then ls; else cp src/b.txt .env; fi",
        "if make || [ ! -f .env ]; then cp src/b.txt .env; fi",
        "if [ -f .env ]; then cp src/b.txt .env; fi",
        "wget -O notes.md https://example.net/a",
        "wget -N https://example.net/notes.md",
        "python -c \"open('notes.md', 'w').write(text)\"",
        "apply_patch <<EOF\n*** Delete File: notes.md\nEOF",
    ],
)
def test_each_way_to_destroy_an_only_copy_asks(dirty, command):
    assert rules(command, dirty) == ONLY_COPY


@pytest.mark.parametrize(
    "command",
    [
        "rm src/b.txt",
        "rm missing.md",
        "rm -r src",
        "rm -rf src/*",
        "rm src/*.txt",
        "ls && sudo rm -r src 2>/dev/null",
        "bash -c 'rm -r src'",
        "find src -name '*.txt' -delete",
        ": > src/b.txt",
        "trash notes.md",
        "echo more >> notes.md",
        "echo new > new.md",
        "sed -i s/a/b/ notes.md",
        "cp notes.md drafts/x.md",
        "cp -n src/b.txt notes.md",
        "mv notes.md drafts",
        "mv notes.md t && mv a.txt notes.md && mv t a.txt",
        "mv src/b.txt old && rm old",
        "git mv src lib && echo new > lib/b.txt",
        "mv drafts old && echo new > old/new.md",
        "cd missing && rm notes.md",
        "cd missing || exit; rm notes.md",
        "mkdir new; cd new; echo a > notes.md",
        "sort -o notes.md notes.md",
        "mkdir old && mv drafts/* old",
        "ln -s src/b.txt notes.md",
        "wget https://example.net/notes.md",
        f"cat > notes.md <<EOF\n{NOTES[14:]}more\nEOF",
        "python -c \"s = open('notes.md').read(); open('notes.md', 'w').write(s.upper())\"",
        "git checkout -- src",
        "git restore src/b.txt",
        "git clean -fd src",
        "gunzip notes.md.gz",
        "gunzip -fc notes.md.gz",
        "[ -f .env ] || cp src/b.txt .env",
        'test -e ".env" || echo A=1 > .env',
        "[ -f .env ] || { echo new; cp src/b.txt .env; }",
        "if [ ! -f .env ]; then echo new; cp src/b.txt .env; else ls; fi",
        "[[ ! -f .env ]] && cp src/b.txt .env",
        "if [ ! -f .env ]; then cp src/b.txt .env; fi",
        "if ! test -f .env; then\n  cp src/b.txt .env\nfi",
        "ssh box rm notes.md",
        "rm $FILE",
        # An earlier step may have saved it.
        "git add -A && git commit -m a && rm notes.md",
        "cp notes.md notes.old && rm notes.md",
        "cat notes.md > all.md && rm notes.md",
        "tar czf a.tgz drafts && rm drafts/x.md",
        "cp .env .env.old && cp src/b.txt .env",
        "mv .env .env.old && cp src/b.txt .env",
    ],
)
def test_with_nothing_to_lose_there_is_no_finding(dirty, command):
    assert rules(command, dirty) == []


@needs_links
@pytest.mark.parametrize(("program", "lost"), [("cp", "notes.md"), ("mv", "link"), ("ln -sf", "link")])
def test_a_link_is_written_through_or_replaced_as_the_program_does(dirty, program, lost):
    (dirty.path / "link").symlink_to("notes.md")
    (reason,) = gate_check(f"{program} src/b.txt link", cwd=str(dirty.path)).reasons
    assert reason.message.endswith(f"`{lost}`.")


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ("rm -r drafts", "files.delete-tree"),
        ("rm .env", "files.irreplaceable"),
        ("> notes.md", "files.truncate"),
        ("git reset --hard", "git.reset-hard"),
        ("git checkout .", "git.discard-changes"),
        ("git clean -fdx", "git.clean"),
    ],
)
def test_a_loss_keeps_the_rule_that_the_text_gives_and_is_told_in_figures(dirty, command, rule):
    (reason,) = gate_check(command, cwd=str(dirty.path)).reasons
    assert reason.rule == rule and " that git does not hold: `" in reason.message


def test_the_reason_counts_lines_and_files_and_names_the_largest(dirty):
    dirty.write({f"drafts/{number}.md": "a\n" for number in range(5)})
    (reason,) = gate_check("rm -r drafts", cwd=str(dirty.path)).reasons
    assert reason.message.startswith("`rm -r drafts` deletes 25 lines in 7 files that git does not hold: `drafts/")
    assert "`drafts/x.md`" in reason.message and reason.message.endswith(" and 2 more.")


def test_a_commit_that_nothing_else_holds_is_named(repo):
    repo.git("switch -c topic")
    commit = repo.commit({"c.txt": "new\n"})
    (reason,) = gate_check("git reset --hard HEAD~1", cwd=str(repo.path)).reasons
    assert reason.message.endswith(f"discards 1 commit that nothing else holds: `{commit[:10]}`.")


@pytest.mark.parametrize(
    "command", ["git reset --hard", "git reset --hard HEAD && git clean -fd", "git -C src checkout ."]
)
def test_a_discard_on_a_clean_tree_passes(repo, command):
    assert rules(command, repo) == []


@pytest.mark.parametrize(
    "command",
    [
        "git stash pop; git reset --hard",
        "./tool; rm -r src",
        "mv ../other/* src; rm -r src",
        "echo new > src/c.txt; rm -r src",
        "rm -r missing",
        "rm -r src/$NAME",
        "rm -r src/../src",
        "[ -d ../other ] && cd ../other; git reset --hard",
        "cd $THERE && git reset --hard",
        "ssh box git reset --hard",
        "docker exec web rm -r src",
        "git --work-tree=../other reset --hard",
        "GIT_DIR=../other/.git git reset --hard",
        "git submodule foreach 'git reset --hard'",
        "trap 'git reset --hard' EXIT; git stash pop",
        "while true; do git reset --hard; git stash pop; done",
        "rm -r src & mv ../other/a src",
        "find . -type d -execdir rm -r src ';'",
        "git branch -D one; git branch -D two",
        "git checkout one && git clean -fd",
        "rm .gitignore && git clean -fd",
    ],
)
def test_what_is_not_certain_keeps_the_verdict_of_its_text(repo, command):
    repo.git("switch -c one")
    repo.commit({"c.txt": "new\n"})
    repo.git("branch two")
    repo.git("switch main")
    Folder(repo.path.parent / "other").init({"a": "a\n"})
    assert gate_check(command, cwd=str(repo.path)).verdict == "ask"


@pytest.mark.parametrize("reset", ["git checkout -B", "git switch -C"])
def test_starting_a_branch_afresh_asks_only_if_it_has_commits_of_its_own(repo, reset):
    repo.git("switch -c topic")
    repo.commit({"c.txt": "new\n"})
    assert rules(f"{reset} topic main", repo) == ["git.delete-branch"]
    assert rules(f"{reset} topic", repo) == rules(f"{reset} new main", repo) == rules(f"{reset} main topic", repo) == []


def test_a_switch_of_branch_changes_which_commits_a_reset_loses(repo):
    repo.git("switch -c topic")
    repo.commit({"c.txt": "new\n"})
    repo.git("switch main")
    assert rules("git reset --hard main", repo) == []
    assert rules("git checkout topic && git reset --hard main", repo) == ["git.reset-hard"]


@pytest.mark.parametrize(
    "first", ["git switch main", "git checkout -q main", "git checkout -b next", "git worktree remove -f ../side"]
)
@pytest.mark.parametrize("then", ["git branch -D merged", "git reset --hard", "rm -r src"])
def test_tidying_up_after_a_merge_passes(repo, first, then):
    repo.git("worktree add -b merged ../side")
    assert rules(f"{first} && {then}", repo) == []


def test_the_disk_clears_no_finding_that_is_about_more_than_content(repo):
    repo.commit({".claude/settings.json": "{}\n", ".husky/pre-commit": "ls\n"})
    assert rules("rm -r .claude; echo a > .husky/pre-commit", repo) == ["guard.settings", "files.git-hook"]


def test_a_folder_that_checkout_is_given_is_a_path_if_the_disk_says_so(repo):
    assert rules("git checkout src", repo) == rules("git checkout topic", repo) == []
    assert rules("git checkout src", repo.write({"src/b.txt": NOTES})) == ["git.discard-changes"]


def test_a_worktree_that_is_removed_without_force_still_loses_what_git_ignores(repo):
    repo.git("worktree add ../side")
    side = Folder(repo.path.parent / "side").write({".env": "A=1\n", "run.log": NOTES})
    assert rules("git worktree remove ../side", repo) == ["git.discard-changes"]
    repo.write({".env": "A=1\n"})
    assert rules("git worktree remove ../side", repo) == rules("git worktree remove -f ../side", repo) == []
    side.write({"notes.md": NOTES})  # git refuses now
    assert rules("git worktree remove ../side", repo) == rules("git worktree remove ../missing", repo) == []
