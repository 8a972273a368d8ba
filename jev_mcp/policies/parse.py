"""Reading a policy file, and the settings that change its cuts."""

from collections.abc import Iterator, Mapping
from typing import Any

from jev_mcp.config.schema import TEXT, Allowed, number, parse_toml
from jev_mcp.config.settings import CutChange
from jev_mcp.errors import ConfigError, InputError
from jev_mcp.policies.policy import Criterion, Cut, Policy
from jev_mcp.questions import Question, parse_questions
from jev_mcp.verdicts import Verdict

_CUT_KEYS: dict[str, Verdict] = {"ask_at": "ask", "block_at": "block"}
_OTHER_KEYS = {"min_confidence": number(0, 1), "needs": TEXT, "message": TEXT}


def parse_policy(name: str, source: str, text: str) -> Policy:
    document = parse_toml(source, text)
    tables = document.get("questions")
    if unknown := document.keys() - {"description", "questions"}:
        raise ConfigError(f"{source}: {min(unknown)} is not a policy's key; those are description and questions")
    if not isinstance(tables, dict) or not tables or not all(isinstance(table, dict) for table in tables.values()):
        raise ConfigError(f"{source}: a policy needs at least one [questions.ID] table")
    criteria = {key: _criterion(source, key, table) for key, table in tables.items()}
    return Policy(name, source, str(document.get("description", "")), criteria)


def with_change(policy: Policy, change: CutChange) -> Policy:
    where = f"{change.file}: gate.cuts.{change.question}"
    criterion = policy.criteria.get(change.question)
    if criterion is None:
        raise ConfigError(f"{where}: the questions of {policy.name} are {', '.join(policy.criteria)}")
    if unknown := change.fields.keys() - _CUT_KEYS.keys():
        raise ConfigError(f"{where}.{min(unknown)} is not a setting; the keys there are ask_at, block_at")
    cuts = {(cut.verdict, cut.option): cut for cut in criterion.cuts}
    for cut in _cuts(where, criterion.question, change.fields):
        old = cuts.get((cut.verdict, cut.option), cut)
        if change.lower_only and cut.at > old.at:
            raise ConfigError(f"{where} is ignored: a project may only lower a cut, and this one is at {old.at:g}")
        cuts[cut.verdict, cut.option] = cut
    return policy._replace(criteria=policy.criteria | {change.question: criterion._replace(cuts=tuple(cuts.values()))})


def _criterion(source: str, name: str, table: dict[str, Any]) -> Criterion:
    where = f"{source}: questions.{name}"
    fields = {key: value for key, value in table.items() if key not in _CUT_KEYS and key not in _OTHER_KEYS}
    try:
        (question,) = parse_questions([fields | {"id": name}])
    except InputError as error:
        raise ConfigError(f"{source}: {error} A policy adds {', '.join([*_CUT_KEYS, *_OTHER_KEYS])}.") from None
    others = {key: _held(f"{where}.{key}", table[key], allowed) for key, allowed in _OTHER_KEYS.items() if key in table}
    return Criterion(question, tuple(_cuts(where, question, table)), **others)


def _cuts(where: str, question: Question, table: Mapping[str, Any]) -> Iterator[Cut]:
    allowed = number(0, len(question.levels) - 1 if question.levels else 1)
    for key, verdict in _CUT_KEYS.items():
        if key not in table:
            continue
        if question.type != "choice":
            yield Cut(verdict, _held(f"{where}.{key}", table[key], allowed))
        elif isinstance(table[key], dict) and table[key].keys() <= set(question.outcomes):
            for option, at in table[key].items():
                yield Cut(verdict, _held(f"{where}.{key}.{option}", at, allowed), option)
        else:
            raise ConfigError(f"{where}.{key} must be a table by option, of {', '.join(question.outcomes)}")


def _held(where: str, value: Any, allowed: Allowed) -> Any:
    if not allowed.holds(value):
        raise ConfigError(f"{where} must be {allowed.description}")
    return value
