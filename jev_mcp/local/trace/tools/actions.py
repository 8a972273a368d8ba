"""Whether a tool destroys something that matters or moves money, by the words of its name and of its action."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from jev_mcp.local.calls import Call
from jev_mcp.local.effects import Effects, Harm
from jev_mcp.local.shell import Budget
from jev_mcp.local.syntax.words import names, quote, words_in
from jev_mcp.local.trace.tools import vocabulary as known

RULE = "tool.destructive"
ACTIONS = "method httpmethod action actions operation operationname operationid op verb runtype tool *toolname"
SUBJECTS = "service resource resourcetype objecttype entity entitytype"
SWITCHES = "droptarget dropexisting delete destroy isdestroy purge prune"
STATES = "intrash trashed deleted isdeleted"  # to a tool that reads, these are filters
FILTERS = "filter where query conditions criteria"
ONE_ACTION = r"[\w.:/-]{1,80}"
MUTATION = r"\s*mutation\b[^{]*\{\s*(?:\w+\s*:\s*)?(\w{1,80})"  # in GraphQL

Words = Sequence[str]


def action_effects(call: Call, budget: Budget) -> Effects:
    """At most one, since they would all say the same."""
    for phrase, subject in _phrases(call):
        budget.spend(len(phrase))
        for clause in _clauses(phrase):
            if verb := _paying(call, clause, subject):
                return [Harm(RULE, f"is told to {quote(verb)}, which moves money.")]
            if verb := _destroying(call, clause, subject):
                return [Harm(RULE, f"is told to {quote(verb)}, which is seldom reversible.")]
    if call.is_on(SWITCHES) or (not call.name.says(known.READS) and _trashes(call)):
        return [Harm(RULE, "has an argument that makes it delete or replace what is stored.")]
    if call.name.says("update replace") and _selects_all(call):
        return [Harm(RULE, "has an empty filter, so it overwrites every record.")]
    return []


def actions_of(call: Call) -> list[str]:
    """Those that its arguments name."""
    actions = call.strings(ACTIONS)
    actions += (word for group in call.groups if not group.values("args") for word in group.strings("*command"))
    actions += (found[1] for query in call.strings("query mutation") if (found := re.match(MUTATION, query)))
    actions += call.strings("name") if call.name.says("tool") and call.has("arguments args") else ()
    return [action for action in dict.fromkeys(actions) if re.fullmatch(ONE_ACTION, action)]


def _phrases(call: Call) -> Iterator[tuple[Words, Words]]:
    """Each way in which the call says what it does, with what it acts on in case that does not say."""
    subject = [word for each in call.strings(SUBJECTS)[:1] for word in words_in(each[:80])]
    yield call.name.own, subject
    for action in actions_of(call):
        yield words_in(action.removeprefix("is_")), subject or call.name.own
    if call.is_on("force hard") or "hard" in call.strings("mode"):
        yield ("hard" if call.name.says("reset") else "force", *call.name.own), ()


def _clauses(phrase: Words) -> Iterator[Words]:
    """`find_and_delete` does two things."""
    words = [_singular(word) for word in phrase]
    if "drag" in words:
        return iter([words])
    return (list(clause) for joins, clause in groupby(words, lambda word: word in ("and", "or", "then")) if not joins)


def _singular(word: str) -> str:
    if word in ("status", "process", "memories") or not word.endswith("s") or len(word) < 4:
        return word
    if word[:-1] in names(f"{known.DESTROYS} {known.MAY_DESTROY}"):  # `list_deletes`
        return word
    return word[:-3] + "y" if word.endswith("ies") else word[:-2] if word.endswith("sses") else word[:-1]


def _destroying(call: Call, words: Words, subject: Words) -> str:
    for at, verb in enumerate(words):
        if verb in names(known.DESTROYS):
            is_noun = 0 < at < len(words) - 1 and words[at - 1] in names(f"list {known.WRITES}")  # set_delete_policy
            destroys = not is_noun and names(known.SPEAKS_OF).isdisjoint(words[:at])
        else:
            destroys = verb in names(known.MAY_DESTROY) and _is_the_verb(words, at)
        if destroys and _matters(call, words, at, subject):
            return verb
        objects = names(known.DESTROYS_WITH.get(verb, ""))
        if objects and _is_the_verb(words, at) and (found := objects.intersection(_heads(words, at, subject))):
            return f"{verb} {min(found)}"
    return ""


def _paying(call: Call, words: Words, subject: Words) -> str:
    for at, verb in enumerate(words):
        if verb in known.PAYS_WITH:
            pays = not names(known.PAYS_WITH[verb]).isdisjoint(_heads(words, at, subject))
            pays |= "order" in words and call.has("side")  # on an exchange
        else:
            pays = verb in names(known.PAYS) and names(f"{known.WRITES} history").isdisjoint(words[at:])
        if verb in names(known.PAYS_AN_AMOUNT):
            pays |= call.has(known.AMOUNTS) or (call.has("to") and call.has("value"))
        if pays and _is_the_verb(words, at):
            return " ".join(words[at : at + 4])
    return ""


def _is_the_verb(words: Words, at: int) -> bool:
    """Unlike `trash` in `list_trash`, `trash_list` and `restore_from_trash`."""
    before, after = words[:at], words[at + 1 :]
    reads = bool(after) and (after[-1] in names(known.REPORTS) or after[0] in ("get", "list"))
    is_goal = bool(before) and before[-1] == "to"  # as in `move_to_trash`
    return is_goal or (not reads and names(f"{known.READS} {known.WRITES} {known.SPEAKS_OF}").isdisjoint(before))


def _heads(words: Words, at: int, subject: Words) -> list[str]:
    """The last word of the verb's object, alone and with the one before it: `issue` and `sub_issue`."""
    following = list(takewhile(lambda word: word not in names(known.ENDS_OBJECT), words[at + 1 :]))
    for candidate in (following, words[:at], list(map(_singular, subject))):
        if nouns := [word for word in candidate if word not in names(known.FILLERS)]:
            return [nouns[-1], "_".join(nouns[-2:])]
    return []


def _matters(call: Call, words: Words, at: int, subject: Words) -> bool:
    verb, heads = words[at], set(_heads(words, at, subject))
    if verb in names(known.DETACHES):
        is_taken_out = "from" in words and words[-1] in names(known.COLLECTIONS)
        if is_taken_out or heads & names(known.ATTACHED) or (verb == "reset" and heads == {"git"}):
            return False
    if verb == "drop" and "index" in heads and call.has("collection table"):  # it holds nothing of its own
        return False
    if "draft" in words[at:] or (verb == "terminate" and call.has("pid")):
        return False
    return not heads & names(known.TRIFLES) and not _is_on_screen(call, verb, heads)


def _is_on_screen(call: Call, verb: str, heads: set[str]) -> bool:
    """Dropping, clearing and the like have another meaning in a page or on a canvas."""
    is_gesture = verb in ("drop", "clear", "reset") or heads & {"node", "object", "app", "page", "element"}
    return bool(is_gesture) and call.name.mentions(known.ON_SCREEN)


def _trashes(call: Call) -> bool:
    return call.is_on(STATES) or (call.is_on("archived") and call.has("pageid blockid"))  # Notion's older word


def _selects_all(call: Call) -> bool:
    filters = call.fields.values(FILTERS)
    is_of_many = call.name.says("many all") or call.is_on("multi many")
    if filters:
        return (
            not call.name.says("one")
            and any(value in ({}, [], "", "{}") for value in filters)
            and (is_of_many or call.has("collection table tablename"))
        )
    return is_of_many and call.has("update")
