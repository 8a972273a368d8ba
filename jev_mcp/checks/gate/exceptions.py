"""The exceptions that would end a prompt for good, fit to be shown and stored."""

import json

from jev_mcp.checks.gate.check import Examined
from jev_mcp.checks.gate.exact import fingerprint, may_be_excepted
from jev_mcp.config import places
from jev_mcp.local.excerpts import head_and_tail
from jev_mcp.local.judge.exceptions import exception_for, still_found
from jev_mcp.local.judge.findings import as_a_rule
from jev_mcp.local.judge.rule_words import ANY_VALUE, words_of
from jev_mcp.local.secrets import Masker
from jev_mcp.local.syntax.words import spelt
from jev_mcp.results import GateResult, to_json
from jev_mcp.verdicts import Rule

MOST_EXCEPTIONS = 20
_DESCRIBED_CHARS = 200
# Of other harms a path tells too little: one line added to `~/.bashrc` is not any line.
_TOLD_BY_A_PATH = ("files.delete-", "secret.read")


def lasting_exceptions(examined: Examined, result: GateResult) -> list[Rule]:
    """For the call's project alone: rules for its harms in any spelling, or else one for exactly this call."""
    project = places.project_of(examined.scene.cwd)
    if examined.settings.rules_lost or not may_be_excepted(examined.assessment):
        return []
    if not project or examined.masker.text(project) != project:
        return []
    # Jev names no harm, and a rule for the command would clear whatever its script comes to hold.
    by_harm = _for_its_harms(examined, project) if result.basis == "rule" else []
    return by_harm or [_for_this_call(examined, project)]


def _for_its_harms(examined: Examined, project: str) -> list[Rule]:
    """None unless they really end the prompt. The disk is not looked at again."""
    call, scene, masker, assessment = examined.call, examined.scene, examined.masker, examined.assessment
    wanted = [(exception_for(each, scene, project), each) for each in assessment.findings]
    rules = list(dict.fromkeys(rule for rule, _ in wanted if rule))
    # A tool's name says nothing of its arguments.
    by_name = (rule for rule, found in wanted if rule and not found.path and words_of(rule.command)[:1] == [call.tool])
    if len(rules) > MOST_EXCEPTIONS or (call.kind in ("other", "fetch") and any(by_name)):
        return []
    if any(rule.path and not rule.rule.startswith(_TOLD_BY_A_PATH) for rule in rules):
        return []
    # Nor do the words of `psql -f m.sql` say what that file comes to hold.
    run_files = {as_a_rule(command) for command, _ in assessment.by_command if command.files_run}
    if any(rule and not rule.path and found.command in run_files for rule, found in wanted):
        return []
    rules = list(dict.fromkeys(_without_credentials(rule, masker) for rule in rules))
    if not all(is_fit_to_store(rule, masker) for rule in rules):
        return []
    return [] if still_found(assessment, scene._replace(rules=(*scene.rules, *rules))) else rules


def _for_this_call(examined: Examined, project: str) -> Rule:
    state = examined.state()
    subject = state.get("command") or json.dumps(state.get("arguments", {}), ensure_ascii=False)
    words = head_and_tail(f"{state['tool']} {subject}", _DESCRIBED_CHARS).text.encode(errors="replace").decode().split()
    call = fingerprint(examined.call, examined.assessment, examined.scene, examined.masker)
    return Rule("allow", message=f"Only this call: {' '.join(words)}", project=project, call=call)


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
