"""An exception for one exact call, where a rule's words would cover too much or cannot describe it."""

import json
import re
from collections.abc import Callable
from typing import Any

from jev_mcp.config import places
from jev_mcp.local.calls import Call, plain_name
from jev_mcp.local.judge.findings import Assessment, as_a_rule
from jev_mcp.local.paths import resolved
from jev_mcp.local.scene import Scene
from jev_mcp.local.secrets import Masker

# A model words these anew on a retry, and they do not change what a host's own tool does.
_INCIDENTAL = ("description", "explanation", "instruction", "justification", "goal", "timeout", "timeoutms")
_PLACEHOLDERS_NUMBER = r"(\[masked:[\w-]+)#\d+"  # the `#2` of `[masked:password#2]`, which depends on the conversation


def essentials(call: Call) -> dict[str, Any]:
    incidental = () if call.kind == "other" else _INCIDENTAL
    return {name: value for name, value in call.arguments.items() if plain_name(name) not in incidental}


def may_be_excepted(assessment: Assessment) -> bool:
    """An exception for a change to the guard would let the agent give itself any other."""
    return not any(each.verdict == "block" or each.rule.startswith("guard.") for each in assessment.findings)


def fingerprint(call: Call, assessment: Assessment, scene: Scene, masker: Masker) -> str:
    """Made from masked text, so no password can be guessed from it. The findings count, as a script may change."""
    from hashlib import blake2b

    findings = sorted({(each.rule, each.command, each.path) for each in assessment.findings})
    folder = scene.cwd if call.commands or call.paths else ""
    flagged = {each.command for each in assessment.findings}  # only the start of a long one
    in_full = [
        [" ".join(command.words), command.stdin.text or "", *sorted(command.files_run)]
        for command, _ in assessment.by_command
        if (command.origin or command.files_run) and as_a_rule(command) in flagged
    ]
    masked = masker.together(call.tool, essentials(call), folder, list(map(list, findings)), in_full)
    text = re.sub(_PLACEHOLDERS_NUMBER, r"\1", json.dumps(masked, sort_keys=True))
    return blake2b(text.encode(), digest_size=12).hexdigest()


def under_exact_exceptions(
    call: Call, assessment: Assessment, scene: Scene, masker: Masker, state: Callable[[], object]
) -> Assessment:
    """`state` has the masker read the whole call."""
    exact = [rule for rule in scene.rules if rule.call]
    if not exact or assessment.harmless or not may_be_excepted(assessment):
        return assessment
    here = _canonical(places.project_of(scene.cwd), scene)
    if allowed := [rule.call for rule in exact if _canonical(rule.project, scene) == here]:
        state()
        if fingerprint(call, assessment, scene, masker) in allowed:
            return assessment._replace(findings=(), excepted=True)
    return assessment


def _canonical(folder: str, scene: Scene) -> str:
    return scene.fold(resolved(folder, "", scene))
