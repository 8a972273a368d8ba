"""The exceptions that would end a prompt for good, fit to be shown and stored."""

import json

from jev_mcp.checks.gate.check import assess, scene_of
from jev_mcp.config import places
from jev_mcp.config.settings import Settings
from jev_mcp.local.calls import Call
from jev_mcp.local.judge.exceptions import exception_for, exceptions_from_jev
from jev_mcp.local.judge.rule_words import ANY_VALUE, words_of
from jev_mcp.local.secrets import Masker
from jev_mcp.local.syntax.words import spelt
from jev_mcp.results import GateResult, to_json
from jev_mcp.verdicts import Rule

MOST_EXCEPTIONS = 20


def lasting_exceptions(call: Call, result: GateResult, settings: Settings, masker: Masker, cwd: str = "") -> list[Rule]:
    """For the call's project alone. There are none unless they would really end the prompt, as for a team's rule."""
    scene, asked = scene_of(settings, cwd), {reason.rule for reason in result.reasons}
    project = places.repository_of(scene.cwd) or scene.cwd
    if result.verdict != "ask" or settings.rules_lost or not project:
        return []
    if result.basis == "rule":
        findings = (each for each in assess(call, settings, cwd).findings if each.rule in asked)
        wanted = [rule for each in findings if (rule := exception_for(each, scene, project))]
    else:
        wanted = list(exceptions_from_jev(call, scene, project))
    rules = tuple(dict.fromkeys(_without_credentials(rule, masker) for rule in wanted[: MOST_EXCEPTIONS + 1]))
    if not 0 < len(rules) <= MOST_EXCEPTIONS or not all(is_fit_to_store(rule, masker) for rule in rules):
        return []
    after = assess(call, settings._replace(gate=settings.gate._replace(rules=settings.gate.rules + rules)), cwd)
    is_ended = asked.isdisjoint(each.rule for each in after.findings) if result.basis == "rule" else after.excepted
    return list(rules) if is_ended else []


def is_fit_to_store(rule: Rule, masker: Masker) -> bool:
    """A credential has no place in the settings."""
    fields = to_json(rule)
    return bool(rule.command or rule.path) and masker.value(fields) == fields


def _without_credentials(rule: Rule, masker: Masker) -> Rule:
    """A flag that holds a password is stored as `-p...`."""
    words = words_of(rule.command)
    masked = words_of(masker.text(rule.command))
    if masked == words or len(masked) != len(words):
        return rule
    kept = (
        seen.partition("[masked:")[0] + ANY_VALUE if word != seen and word.startswith("-") else word
        for word, seen in zip(words, masked, strict=True)
    )
    return rule._replace(command=" ".join(map(spelt, kept)))


def as_toml(rule: dict[str, str]) -> str:
    return "\n".join(
        ["[[gate.rules]]", *(f"{key} = {json.dumps(text, ensure_ascii=False)}" for key, text in rule.items())]
    )
