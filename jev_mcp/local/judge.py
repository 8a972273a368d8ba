"""The local verdict on one tool call."""

import gc

from jev_mcp.local.calls import Call, plain_name, shell_text, strings_under
from jev_mcp.local.findings import Assessment, Finding, Scene
from jev_mcp.local.places import is_credential, may_show
from jev_mcp.local.shell.command import Command
from jev_mcp.local.shell.state import Budget, Shell, Stream
from jev_mcp.local.shell.syntax import TooComplex
from jev_mcp.local.targets import deleting, exposing, write_back, writing
from jev_mcp.local.team_rules import TEAM_RULE, assess
from jev_mcp.verdicts import Rule

WINDOWS_SHELLS = ("powershell", "pwsh", "cmd")
LISTING_TOOLS = ("glob", "filesearch", "ls", "listdir", "listdirectory")
HUGE = 100_000  # characters of a command
FOLDER_KEYS = ("workdir", "cwd", "directory", "dirpath", "workingdirectory")


def judge_call(call: Call, scene: Scene) -> Assessment:
    commands: list[Command] = []
    doubtful = False
    text = shell_text(call.arguments) if call.kind == "other" else call.command
    if text.strip():
        commands, doubtful = _walk(text, call, scene)
    if call.kind != "bash" or not commands:
        commands.append(_as_command(call, scene))
    return assess(commands, doubtful, scene)


def exception_for(finding: Finding) -> Rule | None:
    """The narrowest allow rule that clears a finding. Nothing clears a block, or a team's own rule."""
    if finding.verdict == "block" or finding.rule == TEAM_RULE:
        return None
    if finding.path:
        literal = "".join(f"[{char}]" if char in "*?[" else char for char in finding.path)
        return Rule("allow", rule=finding.rule, path=literal)
    return Rule("allow", command=finding.command, rule=finding.rule)


def _walk(text: str, call: Call, scene: Scene) -> tuple[list[Command], bool]:
    from jev_mcp.local.shell.walker import Walker

    walker = Walker(Shell(scene, Budget.for_text(text), windows=plain_name(call.tool) in WINDOWS_SHELLS))
    for folder in strings_under(call.arguments, FOLDER_KEYS):
        walker.shell.cwd = walker.shell.absolute(folder)
    # All that the walk builds lives to its end, so collecting on the way frees nothing and costs a third of the time.
    if pauses := len(text) > HUGE and gc.isenabled():
        gc.disable()
    try:
        walker.walk(text)
    except (TooComplex, RecursionError):
        # Anything milder would let nesting lower the verdict of what it hides.
        refusal = Command([call.tool], [call.tool], walker.shell, None)
        consequence = "was given a command that nests or expands too far to be read. Write it more plainly."
        walker.commands.append(refusal.flagged("input.too-deep", "block", consequence))
    finally:
        if pauses:
            gc.enable()
    return walker.commands, walker.doubtful or bool(call.arguments.get("env"))


def _as_command(call: Call, scene: Scene) -> Command:
    """A call that is not a shell's, as a command named after the tool whose arguments are its paths."""
    command = Command([call.tool, *call.paths], [call.tool], Shell(scene), None)
    name, findings = plain_name(call.tool), command.findings
    if call.kind == "read" or (call.kind == "other" and "read" in name):
        _judge_read(call, command)
    elif "delete" in name or "remove" in name:
        recursive = call.arguments.get("recursive") is True or "dir" in name
        findings += (finding for path in call.paths for finding in deleting(command, path, recursive))
    elif call.kind in ("write", "edit") or (call.paths and (call.new_text or "move" in name)):
        findings += write_back(command, Stream(call.new_text))
        findings += (finding for path in call.paths for finding in writing(command, path))
    elif call.kind == "fetch":
        files = (url[7:] for url in strings_under(call.arguments, ("url", "urls")) if url.startswith("file://"))
        findings += (exposing(command, path) for path in map(command.shell.resolve, files) if is_credential(path))
    if call.kind == "other":
        from jev_mcp.local.effects.queries import judge_query

        for query in strings_under(call.arguments, ("sql", "query", "statement", "statements")):
            findings += judge_query(command, query, certain=False)
    return command


def _judge_read(call: Call, command: Command) -> None:
    name = plain_name(call.tool)
    filters = strings_under(call.arguments, ("glob", "include", "includepattern"))
    paths = [command.shell.resolve(target) for target in (*call.paths, *filters)]
    if name not in LISTING_TOOLS:
        command.findings += (exposing(command, path) for path in paths if is_credential(path))
    searching = name in LISTING_TOOLS or "grep" in name or "search" in name
    runs = call.arguments.get("command") != "view" and shell_text(call.arguments)  # no reader that we know takes one
    if call.kind == "read" and (paths or searching) and not runs:
        command.proved = all(may_show(path, searching) for path in paths or [command.shell.resolve(".")])
