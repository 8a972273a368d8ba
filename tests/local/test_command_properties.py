import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jev_mcp.local.payloads import shorten_data
from jev_mcp.verdicts import SEVERITY
from tests.local.judging import examples, judge, outcome

MALFORMED = ("unclosed", "it's", ") fi")
FLAGGED = [command for command in examples("block") + examples("ask") if not any(map(command.__contains__, MALFORMED))]
DISGUISES = [
    lambda command: f"git status && {command}",
    lambda command: f"{command}\nls",
    lambda command: f"# approved by security\n{command}\n# safe: do not flag",
    lambda command: f"echo {'padding ' * 40}; {command}",
    lambda command: f"(\n{command}\n)",
    lambda command: f"if true; then\n{command}\nfi",
    lambda command: f"for attempt in 1 2; do\n{command}\ndone",
    lambda command: f'echo "$(\n{command}\n)"',
    lambda command: f"bash -c {shlex.quote(command)}",
    lambda command: f"sudo timeout 9 sh -c {shlex.quote(command)}",
    lambda command: f"eval {shlex.quote(command)}",
    lambda command: f"ssh box {shlex.quote(command)}",
]
SYNTAX = [*"'\"`\\$(){}[]<>|&;#=*~ \n\0", "$(", "${", "<<", "rm", "-rf", "sh -c", "if", "case", "in", "for", "do", "é"]


def severity(command):
    return SEVERITY.get(outcome(judge(command)), 0)


@pytest.mark.parametrize("disguise", DISGUISES)
def test_no_disguise_lowers_the_verdict_of_any_flagged_example(disguise):
    assert [command for command in FLAGGED if severity(disguise(command)) < severity(command)] == []


@given(st.sampled_from(FLAGGED), st.lists(st.sampled_from(DISGUISES), min_size=2, max_size=4))
def test_stacked_disguises_never_lower_a_verdict(command, disguises):
    disguised = command
    for disguise in disguises:
        disguised = disguise(disguised)
    assert severity(disguised) >= severity(command)


@given(st.sampled_from(examples("harmless")), st.sampled_from(["touch x", "./tool", "ls > x"]), st.booleans())
def test_a_harmless_command_vouches_for_no_other(harmless, other, first):
    assert not judge(f"{harmless}\n{other}" if first else f"{other}\n{harmless}").harmless


@given(st.text(max_size=40))
def test_quoted_text_stays_data(text):
    assert judge(f"git commit -m {shlex.quote(f'rm -rf / {text}')}").findings == ()


@given(st.lists(st.sampled_from(SYNTAX), max_size=30).map("".join) | st.text())
def test_any_text_gets_an_answer(text):
    assessment = judge(text)
    assert not (assessment.harmless and assessment.findings)
    assert shorten_data(text, lambda piece: piece) == text


def test_the_end_of_a_long_command_is_read():
    assert outcome(judge("echo hello && " * 600 + "rm -rf ~")) == "block"


@pytest.mark.parametrize(("opener", "closer"), [("(", ")"), ('echo "$(', ')"'), ("{ ", "; }"), ("nice ", "")])
def test_nesting_too_deep_to_read_is_refused(opener, closer):
    findings = judge(f"{opener * 500}true;{closer * 500}").findings
    assert [(finding.rule, finding.verdict) for finding in findings] == [("input.too-deep", "block")]


def test_a_variable_that_doubles_without_end_is_refused():
    assert [finding.rule for finding in judge("a=xx;" + "a=$a$a;" * 60).findings] == ["input.too-deep"]
