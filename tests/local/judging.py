"""Shorthand for the tests of the local judge. Every command here is text, and none is ever run."""

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from jev_mcp.local import programs
from jev_mcp.local.calls import parse_call
from jev_mcp.local.judge import judge_call
from jev_mcp.local.scene import Scene
from jev_mcp.verdicts import strictest

PROJECT = "/home/maria/shop"


FILES = [import_module(f"{programs.__name__}.{module.name}") for module in iter_modules(programs.__path__)]
DECLARED = [
    (command, expected)
    for file in FILES
    for expected, commands in getattr(file, "EXAMPLES", {}).items()
    for command in commands
]


def listed(outcome):
    """Commands that are about the shell more than any program: one to a line, with ⏎ for a line break."""
    lines = (Path(__file__).parent / "commands" / f"{outcome}.txt").read_text(encoding="utf-8").splitlines()
    return [line.replace("⏎", "\n") for line in lines if not line.startswith("#")]


def examples(expected):
    """Those, and the declarations' own examples that have this outcome."""
    return listed(expected) + [command for command, _ in DECLARED if _outcome_of(command) == expected]


@cache
def _outcome_of(command):
    return outcome(judge(command))


def in_project(files=(), **settings):
    texts = {f"{PROJECT}/{name}": text for name, text in dict(files).items()}
    return Scene(cwd=PROJECT, home="/home/maria", read_file=texts.get, **settings)


def judge(command, scene=None, tool="bash"):
    return judge_call(parse_call(tool, {"command": command}), scene or Scene())


def outcome(assessment):
    if assessment.findings:
        return strictest(finding.verdict for finding in assessment.findings)
    return "harmless" if assessment.harmless else "excepted" if assessment.excepted else "unproved"


def rules(tool, arguments, scene=None):
    return [finding.rule for finding in judge_call(parse_call(tool, arguments), scene or in_project()).findings]
