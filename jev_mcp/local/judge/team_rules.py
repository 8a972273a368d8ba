"""A team's rules and a user's exceptions, applied to the commands that were found."""

from collections.abc import Iterator
from operator import eq

from jev_mcp.local.calls.host_tools import names_tool
from jev_mcp.local.judge.findings import Finding, finding, sender_of
from jev_mcp.local.judge.production import is_aimed_at_production, is_production
from jev_mcp.local.judge.rule_paths import path_fits, path_under
from jev_mcp.local.judge.rule_words import starts_with, words_of
from jev_mcp.local.notation import Command
from jev_mcp.local.paths import resolved
from jev_mcp.local.paths.spelling import is_under
from jev_mcp.local.scene import Scene
from jev_mcp.local.syntax.words import matches, quote
from jev_mcp.verdicts import SEVERITY, Rule

TEAM_RULE = "team.rule"
DEEDS = {"": "", "read": "reading ", "write": "writing "}


def under_rules(command: Command, found: list[Finding], scene: Scene) -> tuple[list[Finding], bool]:
    """The findings that stand, and whether an exception covers the command."""
    scene = scene._replace(rules=tuple(rule for rule in scene.rules if _holds_here(rule, command, scene)))
    standing = [ruled for each in found if (ruled := _ruled(each, command, scene))]
    allowed = not standing if found else any(_excepts(rule, command) for rule in scene.rules)
    if standing and (note := _short_of(command, scene)):
        standing = [each._replace(message=f"{each.message} {note}") for each in standing]
    objections = (each for each in _objections(command, scene) if not _is_waived(each, command, scene))
    return [*objections, *standing], allowed


def applies(rule: Rule, command: Command, found: list[Finding], scene: Scene) -> bool:
    """Whether this one rule has a say on the command, whatever the others make of it."""
    if not _holds_here(rule, command, scene):
        return False
    if rule.verdict != "allow" and not rule.rule:
        return any(_objections(command, scene._replace(rules=(rule,))))
    if rule.rule == TEAM_RULE:
        found = list(_objections(command, scene))
    open_to_it = (each for each in found if rule.verdict != "allow" or each.verdict != "block")
    return any(_fits(rule, each, command, scene) for each in open_to_it) if found else _excepts(rule, command)


def _excepts(rule: Rule, command: Command) -> bool:
    """Whether it allows a command in which nothing was found, so that Jev is not asked."""
    is_plain = rule.verdict == "allow" and not (rule.rule or rule.path)
    return is_plain and (_runs_under(command, rule) if rule.command else bool(rule.tool))


def _is_waived(objection: Finding, command: Command, scene: Scene) -> bool:
    """Only an exception that names `team.rule` itself ends the prompt of a team's rule."""
    waivers = (rule for rule in scene.rules if rule.verdict == "allow" and rule.rule == TEAM_RULE)
    return objection.verdict == "ask" and any(_fits(rule, objection, command, scene) for rule in waivers)


def _holds_here(rule: Rule, command: Command, scene: Scene) -> bool:
    """A project's exception holds in its folder, and on another machine or in production only if it says so."""
    if rule.tool and not names_tool(rule.tool, command.tool):
        return False
    if not rule.project:
        return True
    sender = sender_of(command)
    covers_it = rule.verdict == "allow" and rule.command and starts_with(command, rule)
    if covers_it and not is_production(f"{rule.rule} {rule.command}") and is_aimed_at_production(command):
        return False
    if sender and not (rule.command and starts_with(sender, rule)):
        return False
    project = scene.fold(resolved(rule.project, "", scene))
    folders = (scene.cwd,) if rule.path else (scene.cwd, (sender or command).cwd)
    is_in = eq if project in ("~", "/") else is_under  # where an agent was started, and not all the projects below
    return all(is_in(scene.fold(resolved(folder, "", scene)), project) for folder in folders)


def _short_of(command: Command, scene: Scene) -> str:
    """Why an exception for `ssh HOST`, or for another wrapper, leaves a finding in what that runs."""
    for rule in scene.rules:
        if rule.verdict == "allow" and rule.command and command.parent and starts_with(command.parent, rule):
            return f"The exception for {quote(rule.command)} covers that command alone, and not what it is told to run."
    return ""


def _ruled(found: Finding, command: Command, scene: Scene) -> Finding | None:
    """The finding as the rules leave it: raised, cleared or as it was."""
    rules = [rule for rule in scene.rules if _fits(rule, found, command, scene)]
    strictest = max(rules, key=lambda rule: SEVERITY[rule.verdict], default=None)
    if strictest is None or found.verdict == "block":
        return found
    if strictest.verdict == "allow":
        return None
    if not strictest.rule:  # `_objections` speaks for this one
        return found
    message = f"{found.message} {strictest.message}".strip()
    return found._replace(verdict=strictest.verdict, message=message, files=())  # no kept copy clears it now


def _fits(rule: Rule, found: Finding, command: Command, scene: Scene) -> bool:
    return (
        bool(rule.command or rule.rule or rule.path or rule.tool)
        and (not rule.rule or matches(found.rule, rule.rule))
        and (not rule.path or path_fits(found.path, rule, scene))
        and (not rule.command or _runs_under(command, rule))
    )


def _objections(command: Command, scene: Scene) -> Iterator[Finding]:
    for rule in scene.rules:
        is_about_it = rule.command or rule.path or (rule.tool and not command.parent)
        if rule.verdict == "allow" or rule.rule or not is_about_it:
            continue
        path = path_under(rule, command, scene) if rule.path else ""
        if path is None:
            continue
        broken = f"the settings' rule for {DEEDS[rule.access]}{quote(rule.command or rule.path or rule.tool)}"
        if not rule.command or starts_with(command, rule):
            yield finding(command, TEAM_RULE, rule.verdict, f"goes against {broken}. {rule.message}".strip(), path)
        elif command.pushes and starts_with(command, rule, guessing=True):
            consequence = f"may go against {broken}, since it does not spell out where it pushes. {rule.message}"
            yield finding(command, TEAM_RULE, "ask", consequence.strip(), path)


def _runs_under(command: Command, rule: Rule) -> bool:
    """A rule reaches what its command starts if that is in a file, or if the rule spells the whole command out."""
    step: Command | None = command
    while step:
        reaches = step is command or step.origin != command.origin or len(words_of(rule.command)) >= len(step.words)
        if reaches and starts_with(step, rule):
            return True
        step = step.parent
    return False
