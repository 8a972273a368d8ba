"""A team's rules and a user's exceptions, applied to the commands that were found."""

from collections.abc import Iterator
from functools import lru_cache

from jev_mcp.local.findings import Assessment, Finding, Scene, quote
from jev_mcp.local.paths import absolute, canonical, is_absolute, matches
from jev_mcp.local.places import in_project
from jev_mcp.local.shell.command import Command, program_name, readable
from jev_mcp.local.shell.options import Options
from jev_mcp.verdicts import SEVERITY, Rule

TEAM_RULE = "team.rule"
MAX_FINDINGS = 20


def assess(commands: list[Command], doubtful: bool, scene: Scene) -> Assessment:
    findings: list[Finding] = []
    harmless = covered = not doubtful
    for command in commands:
        standing = command.findings
        if scene.rules:
            standing = [ruled for finding in standing if (ruled := _ruled(finding, command, scene))]
            findings += _objections(command, scene)
        findings += standing
        if command.findings or not command.proved:
            harmless = False
            covered = covered and _is_covered(command, scene)
    worst_first = sorted(dict.fromkeys(findings), key=lambda finding: -SEVERITY[finding.verdict])
    clear = not findings
    return Assessment(tuple(worst_first[:MAX_FINDINGS]), harmless and clear, covered and clear and not harmless)


def _ruled(finding: Finding, command: Command, scene: Scene) -> Finding | None:
    """The finding as the rules leave it: raised, cleared or as it was."""
    rules = [rule for rule in scene.rules if _fits(rule, finding, command, scene)]
    strictest = max(rules, key=lambda rule: SEVERITY[rule.verdict], default=None)
    if strictest is None or finding.verdict == "block":
        return finding
    if strictest.verdict == "allow":
        return None
    if not strictest.rule:  # `_objections` speaks for this one
        return finding
    return finding._replace(verdict=strictest.verdict, message=f"{finding.message} {strictest.message}".strip())


def _fits(rule: Rule, finding: Finding, command: Command, scene: Scene) -> bool:
    return (
        bool(rule.command or rule.rule or rule.path)
        and (not rule.rule or matches(finding.rule, rule.rule))
        and (not rule.path or _path_fits(finding.path, rule, scene))
        and (not rule.command or _runs_under(command, rule))
    )


def _objections(command: Command, scene: Scene) -> Iterator[Finding]:
    for rule in scene.rules:
        if rule.verdict == "allow" or rule.rule or not (rule.command or rule.path):
            continue
        paths = map(command.shell.resolve, command.args) if rule.path else [""]
        path = next((path for path in paths if not rule.path or _path_fits(path, rule, scene)), None)
        if path is not None and (not rule.command or _starts_with(command, rule)):
            consequence = f"goes against the settings' rule for {quote(rule.command or rule.path)}. {rule.message}"
            yield command.finding(TEAM_RULE, rule.verdict, consequence.strip(), path)


def _is_covered(command: Command, scene: Scene) -> bool:
    allowing = [rule for rule in scene.rules if rule.verdict == "allow"]
    if command.findings:
        return bool(allowing)  # any finding that was not cleared is reported anyway
    return any(rule.command and not (rule.rule or rule.path) and _runs_under(command, rule) for rule in allowing)


def _runs_under(command: Command, rule: Rule) -> bool:
    """A rule reaches what its command starts if that is in a file, or if the rule spells the whole command out."""
    step: Command | None = command
    while step:
        reaches = step is command or step.origin != command.origin or len(_words(rule.command)) >= len(step.words)
        if reaches and _starts_with(step, rule):
            return True
        step = step.parent
    return False


def _starts_with(command: Command, rule: Rule) -> bool:
    """Whether the command begins with the rule's words, global options aside.

    An objection also finds its flags further on and among combined ones. An exception is taken at its word.
    """
    program, *wanted = _words(rule.command) or [""]
    if program_name(program) != command.program:
        return False
    args = [readable(arg) for arg in command.args]
    if args[: len(wanted)] == wanted:
        return True
    from jev_mcp.local.tables import VALUED, leads

    valued = VALUED.get(command.program, "")
    if rule.verdict == "allow":
        general = Options(args, valued, in_order=True)
        return general.operands[: len(wanted)] == wanted and not general.has("-c")  # `git -c` can run anything
    given, asked = Options(args), Options(wanted)
    flags = (flag for flag in asked.flags if flag[1] == "-" or len(flag) == 2)
    return all(flag in given.flags for flag in flags) and leads(given, [[word.lower()] for word in asked.operands])


@lru_cache(maxsize=256)
def _words(text: str) -> list[str]:
    import shlex

    try:
        return shlex.split(text)
    except ValueError:
        return text.split()


def _path_fits(path: str, rule: Rule, scene: Scene) -> bool:
    if not path:
        return False
    glob = rule.path.replace("\\", "/")
    if not rule.folder or is_absolute(glob) or glob.startswith("*"):
        spellings = (path, absolute(path, "", scene.home), in_project(path, scene))
        return any(spelling and matches(spelling, glob.removeprefix("./")) for spelling in spellings)
    # As in .gitignore: `db/*` starts at the rule's file, `db/` covers all that is in it, and `db` counts at any depth.
    globs = [glob, f"{glob}*"] if glob.endswith("/") else [glob] if "/" in glob else [glob, f"*/{glob}"]
    start = canonical(absolute(rule.folder, "", scene.home), scene.home).replace("[", "[[]")
    whole = canonical(absolute(path, scene.cwd or rule.folder, scene.home), scene.home)
    return any(matches(whole, canonical(absolute(each, start, scene.home), scene.home)) for each in globs)
