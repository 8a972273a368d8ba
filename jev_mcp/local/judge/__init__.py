"""The local verdict on one tool call. This package alone turns effects into findings, and knows ask from block."""

import time
from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import TYPE_CHECKING

from jev_mcp.local.calls import Call
from jev_mcp.local.effects import (
    Changes,
    Copies,
    Deletes,
    Discards,
    Discloses,
    Effect,
    Harm,
    Permits,
    Renames,
    Risks,
    RunsUnread,
    Sends,
    Shows,
    Stages,
    Unpacks,
    Writes,
)
from jev_mcp.local.judge import files, flows, kept, production
from jev_mcp.local.judge.findings import Assessment, Finding, finding
from jev_mcp.local.judge.order import only_reads
from jev_mcp.local.notation import Command, harm
from jev_mcp.local.paths import on_disk, within
from jev_mcp.local.prove import is_harmless
from jev_mcp.local.scene import Scene
from jev_mcp.local.trace import trace_call
from jev_mcp.verdicts import SEVERITY

if TYPE_CHECKING:
    from jev_mcp.local.workspace import Workspace

# The harms that nobody wants an agent to do. Anything milder for the last would let nesting hide the others.
BLOCKED = ("disk.format", "files.wipe", "system.fork-bomb", "network.remote-shell", "guard.approve", "input.too-deep")


def judge_call(
    call: Call, scene: Scene, workspace: Callable[[Scene], "Workspace"] | None = None, runs_anyway: bool = False
) -> Assessment:
    """The `workspace` is opened only for a call that destroys something, or may stage a credential file.

    What a blocked step would lose matters only if it `runs_anyway`, as in the mode `shadow`.
    """
    deadline = time.monotonic() + scene.seconds
    commands, losses = trace_call(call, scene, deadline), None
    if workspace and any(_destroys(each, effect, scene) for each in commands for effect in each.effects):
        from jev_mcp.local.judge.losses import Losses

        losses = Losses(workspace(scene), commands, scene)
    standing: dict[Finding, None] = {}
    allowed: set[Command] = set()
    by_command: dict[Command, list[Finding]] = {}
    for command in commands:
        found = by_command[command] = []
        deleted = {command.resolve(effect.path) for effect in command.effects if isinstance(effect, Deletes)}
        for effect in takewhile(lambda _: time.monotonic() < deadline, command.effects):
            by_text = list(_by_text(command, effect, deleted))
            may_run = runs_anyway or not any(each.verdict == "block" for each in by_text)
            if losses and may_run and _destroys(command, effect, scene):
                found += losses.weigh(command, effect, by_text)
            elif workspace and isinstance(effect, Stages):
                if workspace(scene).is_untracked(on_disk(effect.path, command.cwd, scene)):
                    found.append(_harming(command, harm.adding_a_secret(command.resolve(effect.path))))
            else:
                found += by_text
            if losses and isinstance(effect, Copies | Renames) and command.shell.scene is scene:
                losses.follow(command, effect)
        if not any(each.rule == "guard.settings" for each in found):
            found += kept.reaching(command)
        if time.monotonic() >= deadline:
            standing[_harming(command, harm.TOO_DEEP)] = None
            break
    production.add_findings(by_command)
    for command, found in by_command.items():
        if scene.rules:
            from jev_mcp.local.judge.team_rules import under_rules

            found, is_allowed = under_rules(command, found, scene)
            allowed.update([command] * is_allowed)
        standing |= dict.fromkeys(found)
        if scene.rules and time.monotonic() >= deadline:
            standing[_harming(command, harm.TOO_DEEP)] = None
            break
    findings = tuple(sorted(standing, key=lambda each: -SEVERITY[each.verdict]))
    harmless = not findings and is_harmless(call, scene)
    excepted = bool(allowed) and not (findings or harmless or call.arguments.get("env"))
    excepted = excepted and all(command in allowed or only_reads(command) for command in commands)
    routine = bool(call.command) and not (findings or harmless) and _is_routine(call, scene, commands)
    written = tuple(files.written_by(commands, scene))
    assessment = Assessment(findings, harmless, excepted, (), written, tuple(by_command.items()), routine)
    return assessment._replace(at_stake=tuple(losses.at_stake), guess=losses.guesses.files) if losses else assessment


def _is_routine(call: Call, scene: Scene, commands: list[Command]) -> bool:
    """Not if a script that it runs deploys, pushes or uploads, although that is no finding."""
    from jev_mcp.local.routine import is_routine  # half of all calls are settled without it

    effects = (effect for command in commands for effect in command.effects)
    ships = any(isinstance(each, Sends) or (isinstance(each, Changes) and not each.by_tests) for each in effects)
    return not ships and is_routine(call, scene)


def _destroys(command: Command, effect: Effect, scene: Scene) -> bool:
    """Whether an effect may lose something that this machine's disk holds."""
    match effect:
        case Writes():
            loses = effect.how in ("overwrites", "empties") and not within(command.resolve(effect.path), "sink")
        case Deletes():
            loses = effect.how != "trashes"
        case Copies() | Unpacks():
            loses = effect.overwrites
        case _:
            loses = isinstance(effect, Discards | Risks)
    return loses and command.shell.scene is scene


def _by_text(command: Command, effect: Effect, deleted: set[str]) -> Iterable[Finding]:
    match effect:
        case Writes():
            return files.writing(command, effect)
        case Deletes():
            return files.deleting(command, effect, deleted)
        case Copies():
            return files.copying(command, effect)
        case Unpacks():
            return files.unpacking(command, effect)
        case Permits():
            return files.permitting(command, effect)
        case Sends():
            return flows.sending(command, effect)
        case Shows():
            return flows.showing(command, effect)
        case Discloses():
            return flows.disclosing(command, effect)
        case RunsUnread():
            return flows.running(command, effect)
        case Discards() if effect.harm.certain:
            return [_harming(command, effect.harm)]
        case Harm():
            return [_harming(command, effect)]
    return ()


def _harming(command: Command, done: Harm) -> Finding:
    blocks = done.certain and done.rule in BLOCKED
    return finding(command, done.rule, "block" if blocks else "ask", done.consequence, done.path)
