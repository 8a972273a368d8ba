"""What became of a call that the user was asked about."""

from jev_mcp import journal
from jev_mcp.hosts.hooks import store
from jev_mcp.hosts.hooks.events import Event
from jev_mcp.local.calls import Call


def are_inferred(event: Event) -> bool:
    """The proxy hears the user's answer. A hook does not, but a call that has a result was approved."""
    return event.via == "hook"


def await_answer(event: Event, call: Call) -> str:
    """Returns the `id` for the journal's record of this prompt."""
    store.write("prompts", _name(event, call), record=(record := store.unique_name()))
    return record


def forget(event: Event, call: Call) -> None:
    """The call comes anew, so a result of it will say nothing of an earlier prompt."""
    store.remove("prompts", _name(event, call))


def settle(event: Event, call: Call, outcome: journal.Outcome) -> None:
    name = _name(event, call)
    if (record := store.read("prompts", name).get("record")) and store.remove("prompts", name):
        journal.settle(record, outcome)


def _name(event: Event, call: Call) -> str:
    return store.digest(event.host, event.session or event.cwd, call.command or (call.tool, call.arguments))
