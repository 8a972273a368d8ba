"""The local verdict on one tool call. This package alone turns effects into findings, and knows ask from block."""

import time
from collections.abc import Iterator

from jev_mcp.local.calls import Call
from jev_mcp.local.effects import Copies, Deletes, Discards, Harm, Permits, RunsUnread, Sends, Shows, Writes
from jev_mcp.local.judge import files, flows
from jev_mcp.local.judge.findings import Assessment, Finding, finding
from jev_mcp.local.notation import Command, harm
from jev_mcp.local.prove import Proof, is_harmless
from jev_mcp.local.scene import Scene
from jev_mcp.local.trace import trace_call
from jev_mcp.verdicts import SEVERITY

MOST_FINDINGS = 20
# The harms that nobody wants an agent to do. Anything milder for the last would let nesting hide the others.
BLOCKED = ("disk.format", "files.wipe", "system.fork-bomb", "network.remote-shell", "guard.approve", "input.too-deep")


def judge_call(call: Call, scene: Scene) -> Assessment:
    deadline = time.monotonic() + scene.seconds
    standing: dict[Finding, None] = {}
    excepted, unexcepted = False, []
    for command in trace_call(call, scene, deadline):
        found = list(_findings(command, deadline))
        if scene.rules:
            from jev_mcp.local.judge.team_rules import under_rules

            found, allowed = under_rules(command, found, scene)
            excepted |= allowed
            unexcepted += [] if allowed else [command]
        standing |= dict.fromkeys(found)
        if time.monotonic() > deadline:
            standing |= dict.fromkeys(_harming(command, harm.TOO_DEEP))
            break
    if standing:
        worst_first = sorted(standing, key=lambda each: -SEVERITY[each.verdict])
        return Assessment(tuple(worst_first[:MOST_FINDINGS]), harmless=False)
    if is_harmless(call, scene):
        return Assessment((), harmless=True)
    return Assessment((), False, excepted and not call.arguments.get("env") and all(map(_only_reads, unexcepted)))


def _findings(command: Command, deadline: float) -> Iterator[Finding]:
    deleted = {command.resolve(effect.path) for effect in command.effects if isinstance(effect, Deletes)}
    for effect in command.effects:
        match effect:
            case Writes():
                yield from files.writing(command, effect)
            case Deletes():
                yield from files.deleting(command, effect, deleted)
            case Copies():
                yield from files.copying(command, effect)
            case Permits():
                yield from files.permitting(command, effect)
            case Sends():
                yield from flows.sending(command, effect)
            case Shows():
                yield from flows.showing(command, effect)
            case RunsUnread():
                yield from flows.running(command, effect)
            case Discards():
                yield from _harming(command, effect.harm)
            case Harm():
                yield from _harming(command, effect)
        if time.monotonic() > deadline:
            return


def _harming(command: Command, done: Harm) -> Iterator[Finding]:
    blocks = done.certain and done.rule in BLOCKED
    yield finding(command, done.rule, "block" if blocks else "ask", done.consequence, done.path)


def _only_reads(command: Command) -> bool:
    discards_output = command.words[1:] == ["/dev/null"] and ">" in command.name
    return discards_output or Proof(command.shell.scene, command.shell.dialect, [command.cwd]).command(command.words)
