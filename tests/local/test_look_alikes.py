"""The gate interrupts only when something would be lost, however alarming a command's words are."""

import pytest

from tests.local.judging import in_project, judge, listed


@pytest.mark.parametrize("command", listed("look-alikes"))
def test_an_everyday_command_has_no_finding(command):
    assert judge(command, in_project()).findings == ()
