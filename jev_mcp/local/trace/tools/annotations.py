"""What a tool's own word that it is destructive adds to what its name and arguments say.

Servers say so of any write or click, and some libraries say so by default. So it counts only for an unknown action.
"""

from collections.abc import Sequence

from jev_mcp.local.calls import Call
from jev_mcp.local.effects import Copies, Deletes, Effect, Effects, Harm, Writes
from jev_mcp.local.syntax.words import names, words_in
from jev_mcp.local.trace.tools import vocabulary as known
from jev_mcp.local.trace.tools.actions import RULE, actions_of
from jev_mcp.local.trace.tools.languages import queries_of, runs_code

EVERYDAY = (
    f"{known.READS} {known.REPORTS} {known.WRITES} append save upsert modify rename move copy assign comment reply "
    "mark open close start navigate click type press select scroll upload download commit"
)


def marked_effects(call: Call, on_files: Sequence[Effect]) -> Effects:
    if not call.marked_destructive or any(isinstance(effect, Writes | Deletes | Copies) for effect in on_files):
        return []
    if call.commands or queries_of(call) or runs_code(call) or call.name.mentions(known.ON_SCREEN):
        return []
    words = [*call.name.own, *(word for action in actions_of(call) for word in words_in(action))]
    if not names(EVERYDAY).isdisjoint(words) or not names(known.TRIFLES).isdisjoint(words[-1:]):
        return []
    return [Harm(RULE, "is marked as destructive by its server, and the call does not show what would be lost.")]
