"""Shorthand for the tests of the local judge. Every command here is text, and none is ever run."""

from pathlib import Path

from jev_mcp.local.calls import parse_call
from jev_mcp.local.findings import Scene
from jev_mcp.local.judge import judge_call
from jev_mcp.verdicts import strictest

PROJECT = "/home/maria/shop"


def examples(outcome):
    """The commands in `commands/OUTCOME.txt`: one to a line, with ⏎ for a line break."""
    lines = (Path(__file__).parent / "commands" / f"{outcome}.txt").read_text(encoding="utf-8").splitlines()
    return [line.replace("⏎", "\n") for line in lines if not line.startswith("#")]


def in_project(files=(), **settings):
    texts = {f"{PROJECT}/{name}": text for name, text in dict(files).items()}
    return Scene(cwd=PROJECT, home="/home/maria", read_file=texts.get, **settings)


def judge(command, scene=None, tool="bash"):
    return judge_call(parse_call(tool, {"command": command}), scene or Scene())


def outcome(assessment):
    if assessment.findings:
        return strictest(finding.verdict for finding in assessment.findings)
    return "harmless" if assessment.harmless else "excepted" if assessment.excepted else "unproved"
