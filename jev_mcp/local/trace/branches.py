"""What the shape of a script says about which of its parts run."""

from collections.abc import Iterator
from itertools import pairwise

from jev_mcp.local.paths import is_disposable
from jev_mcp.local.shell import Shell
from jev_mcp.local.syntax.tree import Pipeline, Script
from jev_mcp.local.syntax.words import UNKNOWN, matches

FILE_TESTS = (["-f"], ["-e"], ["-s"], ["!", "-f"], ["!", "-e"], ["!", "-s"])


def surely_runs(script: Script, index: int) -> bool:
    """Whether a pipeline runs in this shell whatever happens. To make or enter a folder is taken to succeed."""
    pipeline, before = script[index], script[index - 1].stages[0].words
    prepared = pipeline.joint == "&&" and bool(before) and before[0].raw in ("mkdir", "cd")
    return (prepared or not pipeline.joint) and not pipeline.background and pipeline.stages[0].keyword in ("", "{")


def missing_files(script: Script) -> Iterator[str]:
    """For each pipeline, any file that must be missing for it to run, as in `[ -f .env ] || cp .env.example .env`."""
    in_branch = ""
    yield ""
    for test, pipeline in pairwise(script):
        file, passes_without = _tested_file(test)
        leading = pipeline.stages[0].leading
        if "then" in leading:
            in_branch = file if passes_without and test.joint != "||" else ""
        elif "else" in leading or "elif" in leading:
            in_branch = ""
        # After `a && [ -f x ] || b`, a failure of `a` runs `b` too.
        waits = pipeline.joint == ("&&" if passes_without else "||") and test.joint in ("", pipeline.joint)
        yield (file if waits else "") or in_branch


def _tested_file(test: Pipeline) -> tuple[str, bool]:
    """The file that a test looks for, if any, and whether the test passes when that is not there."""
    stage = test.stages[-1]
    if len(test.stages) > 1 or not 2 < len(stage.words) < 6 or stage.words[0].raw not in ("[", "[[", "test"):
        return "", False
    *flags, file = [word.raw for word in stage.words[1:] if word.raw not in ("]", "]]")] or [""]
    if flags not in FILE_TESTS or test.background:
        return "", False
    return file.strip("'\""), (flags.count("!") + stage.leading.count("!")) % 2 == 1


def doubt_move(shell: Shell, earlier: str) -> None:
    """After a `cd` that may have been skipped: a scratch folder must not excuse what may run in the earlier one."""
    if shell.cwd != earlier:
        if is_disposable(shell.resolve("a"), shell.scene):
            shell.cwd, earlier = earlier, shell.cwd
        shell.budget.spend(len(shell.other_cwds))
        shell.other_cwds = tuple(dict.fromkeys((*shell.other_cwds, earlier)))


def chosen_branch(body: Script, subject: str) -> Script:
    """The branch of a `case` that its subject takes, or all of them if that is not known."""
    branch: list[Pipeline] = []
    for pipeline in body:
        first = pipeline.stages[0]
        if first.keyword == "case" and not first.body:  # the patterns that open a branch
            if branch:
                break
            if any(matches(subject, word.raw.strip("'\"")) for word in first.words):
                branch.append(pipeline)
        elif branch:
            branch.append(pipeline)
    return body if UNKNOWN in subject else branch


def is_fork_bomb(name: str, body: Script) -> bool:
    calls = [stage for pipeline in body[0].stages[0].body for stage in pipeline.stages if stage.words]
    return len(calls) > 1 and all(stage.words[0].raw == name for stage in calls)
