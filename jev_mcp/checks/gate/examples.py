"""Tries each rule in the settings on its own examples. Nothing is run, sent or journalled."""

import json
from collections.abc import Iterator

from jev_mcp.checks.gate.check import make_call, scene_of
from jev_mcp.checks.gate.this_machine import open_workspace, read_script
from jev_mcp.config.settings import Settings
from jev_mcp.errors import InputError
from jev_mcp.local.calls import Call, tool_kind
from jev_mcp.local.judge import judge_call
from jev_mcp.local.judge.team_rules import applies
from jev_mcp.local.paths.spelling import absolute
from jev_mcp.local.secrets import Masker
from jev_mcp.verdicts import Example, Rule

ANY_PROJECT = "~/project"  # where a rule that belongs to no folder is tried, so that the result is the same anywhere


def failed_examples(settings: Settings) -> Iterator[str]:
    for rule in settings.gate.rules:
        for key, examples in (("match", rule.match), ("not_match", rule.not_match)):
            for example in examples:
                try:
                    is_covered = _covers(rule, _call_of(example, rule), settings)
                except InputError as error:
                    yield f"{rule.source}: an example in {key} cannot be judged. {error}"
                    continue
                if is_covered != (key == "match"):
                    shown = Masker(settings.secrets).text(example.command or f"{example.tool} {example.arguments}")
                    yield f"{rule.source}: the rule {'covers' if is_covered else 'misses'} `{shown}`, which is in {key}"


def _call_of(example: Example, rule: Rule) -> Call:
    """Under a rule for another tool than the shell, a single word is a tool's name."""
    if rule.tool and tool_kind(rule.tool) != "bash" and len(example.command.split()) == 1:
        return make_call(None, example.command, {})
    return make_call(example.command, example.tool, json.loads(example.arguments))


def _covers(rule: Rule, call: Call, settings: Settings) -> bool:
    scene = scene_of(settings)
    scene = scene._replace(cwd=absolute(rule.project or rule.folder or ANY_PROJECT, "", scene.home))
    # The disk differs between a laptop and CI, so it is left out wherever the text can give the finding.
    scene = scene._replace(read_file=scene.read_file and _read_unless_gits)
    needs_disk = rule.rule == "files.only-copy" and settings.origin.via != "http"
    assessment = judge_call(call, scene, open_workspace if needs_disk else None)
    if rule.verdict == "allow" and any(each.verdict == "block" for each in assessment.findings):
        return False  # even if another shell's reading of it, on Windows, finds nothing
    return any(applies(rule, command, found, scene) for command, found in assessment.by_command)


def _read_unless_gits(path: str) -> str | None:
    """Nor may the branch that is checked out have a say."""
    return None if ".git" in path.split("/") or path.endswith(("/.gitconfig", "/git/config")) else read_script(path)
