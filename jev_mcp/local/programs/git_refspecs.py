"""Where `git push` sends commits, however the branch is spelt."""

from collections.abc import Iterator

from jev_mcp.local.syntax.words import matches

EVERY_BRANCH = ("--all", "--branches", "--mirror")


def plain_pushes(operands: list[str], flags: list[str], branch: str) -> Iterator[tuple[list[str], str]]:
    """Each destination as the operands `push REMOTE BRANCH`, with the flag that its spelling implies.

    So `+HEAD:refs/heads/main` gives `push origin main` and `--force`. A push to many gives `branch`.
    """
    if operands[:1] != ["push"]:
        return
    remote, *refspecs = operands[1:] or ["origin"]
    for refspec in refspecs or ["*"] * any(flag in EVERY_BRANCH for flag in flags):
        source, colon, destination = refspec.removeprefix("+").rpartition(":")
        name = destination.removeprefix("refs/").removeprefix("heads/") or "*"  # a bare `:` pushes all that match
        implied = "--force" if refspec.startswith("+") else "--delete" if colon and destination and not source else ""
        yield ["push", remote, branch if matches(branch, name) else name], implied
