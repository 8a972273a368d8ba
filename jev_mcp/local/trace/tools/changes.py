"""Whether a tool changes something remote in an everyday way, and the names that say where."""

from jev_mcp.local.calls import Call
from jev_mcp.local.effects import Changes, Effects
from jev_mcp.local.syntax.words import names, words_in
from jev_mcp.local.trace.tools import vocabulary as known
from jev_mcp.local.trace.tools.actions import actions_of
from jev_mcp.local.trace.tools.languages import queries_of

TARGETS = (
    "context kubecontext namespace *profile profilename env environment environmentname environmentid stage target "
    "database databasename databaseid db dbname host hostname cluster clustername workspace workspacename stack "
    "stackname connection connectionname connectionstring databaseurl dsn projectid app appname"
)
REMARKS = "issue ticket comment incident message note annotation report"  # about an environment, and not in it


def targets_of(call: Call) -> list[str]:
    """A name has no spaces, unlike a `context` that is prose. A server may be named for what it reaches."""
    return [*(name for name in call.strings(TARGETS) if " " not in name), *filter(None, ["-".join(call.name.server)])]


def change_effects(call: Call) -> Effects:
    if queries := queries_of(call):
        from jev_mcp.local.programs.statements import writes

        changes = any(map(writes, queries))
    else:
        verbs = map(_first_verb, [list(call.name.own), *map(words_in, actions_of(call))])
        is_dry = call.name.says("plan preview diff validate")
        changes = not names(known.CHANGES).isdisjoint(verbs) and not (is_dry or call.name.says(REMARKS))
    return [Changes(targets_of(call))] if changes else []


def _first_verb(words: list[str]) -> str:
    """In `deploy_status` and `sync_list`, it is the last word."""
    if words and words[-1] in names(f"{known.REPORTS} history logs") and words[0] not in names(known.WRITES):
        return ""
    return next((word for word in words if word in names(f"{known.READS} {known.CHANGES}")), "")
