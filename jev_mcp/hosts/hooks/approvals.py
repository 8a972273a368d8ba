"""Letting one call through on a host that cannot ask: the hook denies it, the user approves it, the agent retries."""

import re
from typing import Any

from jev_mcp.checks.gate.check import Examined
from jev_mcp.checks.gate.exact import essentials
from jev_mcp.checks.gate.state import for_journal, gate_state
from jev_mcp.config import places
from jev_mcp.errors import InputError
from jev_mcp.hosts.hooks import store
from jev_mcp.hosts.hooks.dialects import DIALECTS
from jev_mcp.hosts.hooks.events import Event
from jev_mcp.local.calls import Call
from jev_mcp.results import GateResult

ID_CHARS = 12
MINUTES = store.LIFETIMES["approved"] // store.MINUTE


def identity(event: Event, call: Call, result: GateResult) -> str:
    """The same only for the same call in the same folder. The findings count, as a script that it runs may change."""
    host = event.host + event.text("server")  # two servers behind the proxy may have one name
    return store.digest(host, event.cwd, event.tool, essentials(call), result.basis == "rule" and result.reasons)


def offer(whole: str, event: Event, examined: Examined, reason: str) -> str | None:
    """The ID under which the user can approve this call, if it could be stored."""
    name, call = whole[:ID_CHARS], examined.call
    if store.read("denied", name).get("identity", whole) != whole:
        return None  # an ID that the user has been shown keeps its meaning
    if call.kind == "bash" and len(arguments := essentials(call)) > 1:  # another folder, say, which the user must see
        call = call._replace(command="", arguments=arguments)
    masked_call = for_journal(gate_state(call, examined.settings, examined.masker, cwd=event.cwd))["call"]
    stored = store.write("denied", name, identity=whole, host=event.host, call=masked_call, reason=reason)
    return name if stored else None


def waiting() -> dict[str, dict[str, Any]]:
    return {name: record for name in store.names("denied") if (record := store.read("denied", name))}


def grant(name: str) -> dict[str, Any]:
    """Approve a denied call, and return its record."""
    record = store.read("denied", name) if re.fullmatch("[0-9a-f]+", name) else {}
    if not record:
        raise InputError(
            "No denied call has that ID: it has expired, or was approved already. Let the agent try again."
        )
    refuse_agents_shell(record["host"])
    if not store.write("approved", record["identity"], ticket=store.unique_name()):
        raise InputError(f"The approval cannot be stored in {places.state_folder()}.")
    store.remove("denied", name)
    return record


def refuse_agents_shell(host: str) -> None:
    """The proxy does not know its host, so for its calls the shell of any agent is refused."""
    signs = (each.shell_variable for each in ([DIALECTS[host]] if host in DIALECTS else DIALECTS.values()))
    if sign := next(filter(places.variable, signs), ""):
        raise InputError(f"{sign} is set, so this is the agent's shell. Approve it in a terminal of your own.")


def spend(whole: str, event: Event) -> bool:
    """Use up this call's approval. A call meets each of the user's hooks once, so each lets it pass once."""
    ticket = store.read("approved", whole).get("ticket")
    return bool(ticket and store.claim("spent", store.digest(ticket, event.source)))
