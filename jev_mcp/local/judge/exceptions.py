"""The narrowest allow rules that would end a prompt."""

from jev_mcp.local.judge.findings import Assessment, Finding
from jev_mcp.local.judge.team_rules import TEAM_RULE, under_rules
from jev_mcp.local.paths import in_project
from jev_mcp.local.paths.spelling import emptied_folder
from jev_mcp.local.scene import Scene
from jev_mcp.verdicts import Rule


def exception_for(found: Finding, scene: Scene, project: str = "") -> Rule | None:
    """Nothing clears a block. With a `project`, the exception holds there alone, and may waive a team's rule."""
    if found.verdict == "block" or (found.rule == TEAM_RULE and not project):
        return None
    if project and found.through:
        return Rule("allow", found.through, found.rule, project=project)
    is_any_path = project and "..." in found.path  # `$(...)` and `${...}` stand for any path at all
    if not found.path or is_any_path or found.rule == TEAM_RULE:
        return Rule("allow", found.command, found.rule, project=project)
    if not project:
        return Rule("allow", rule=found.rule, path=_literal(found.path))
    # Whoever may delete a whole folder may do so in any spelling, or delete a part of it.
    # The project's own folder is not one of those, as `rm -rf *` leaves `.git`.
    folder, there = emptied_folder(found.path), scene._replace(cwd=project)
    is_a_folder = found.rule == "files.delete-tree" and "*" not in folder and in_project(folder, there) != "."
    path = folder if is_a_folder else found.path
    if local := in_project(path, there):
        path = local if "/" in local or is_a_folder else f"./{local}"  # a bare name would count at any depth
    rule = "files.delete-*" if is_a_folder else found.rule
    return Rule("allow", rule=rule, path=_literal(path) + "/" * is_a_folder, project=project)


def still_found(assessment: Assessment, scene: Scene) -> bool:
    """Whether any of its findings would stand under this scene's rules."""
    asked = {(each.rule, each.command, each.path) for each in assessment.findings}
    standing = (each for command, found in assessment.by_command for each in under_rules(command, found, scene)[0])
    return any((each.rule, each.command, each.path) in asked for each in standing)


def _literal(path: str) -> str:
    return "".join(f"[{char}]" if char in "*?[" else char for char in path)
