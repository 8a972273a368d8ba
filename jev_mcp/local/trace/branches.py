"""What the shape of a script says about which of its parts run."""

from jev_mcp.local.paths import is_disposable
from jev_mcp.local.shell import Shell
from jev_mcp.local.syntax.tree import Pipeline, Script
from jev_mcp.local.syntax.words import UNKNOWN, matches


def surely_runs(script: Script, index: int) -> bool:
    """Whether a pipeline runs in this shell whatever happens. To make or enter a folder is taken to succeed."""
    pipeline, before = script[index], script[index - 1].stages[0].words
    prepared = pipeline.joint == "&&" and bool(before) and before[0].raw in ("mkdir", "cd")
    return (prepared or not pipeline.joint) and not pipeline.background and pipeline.stages[0].keyword in ("", "{")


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
