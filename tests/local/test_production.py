"""A change asks if it is aimed at something that is named production."""

import pytest

from jev_mcp.verdicts import Rule
from tests.local.judging import in_project, judge, listed


def rules(command, scene=None):
    return [finding.rule for finding in judge(command, scene or in_project()).findings]


@pytest.mark.parametrize("command", listed("production"))
def test_a_change_aimed_at_production_asks(command):
    assert rules(command) == ["production.change"]


@pytest.mark.parametrize("command", listed("not-production"))
def test_reading_it_or_building_for_it_does_not(command):
    assert rules(command) == []


def test_the_message_says_what_names_production_and_leaves_a_password_out():
    (found,) = judge("export DATABASE_URL=postgres://app:hunter2@prod-db/shop; pytest").findings
    assert found.message == (
        "`pytest` runs tests, which may write or wipe data, against production, "
        "going by `DATABASE_URL=postgres://prod-db/shop`."
    )


def test_an_exception_for_another_finding_is_still_enough():
    files = {"package.json": '{"scripts": {"deploy:prod": "terraform apply -auto-approve"}}'}
    allowed = (Rule("allow", command="terraform apply", rule="infrastructure.unreviewed"),)
    assert rules("npm run deploy:prod", in_project(files)) == ["infrastructure.unreviewed"]
    assert rules("npm run deploy:prod", in_project(files, rules=allowed)) == []
    assert rules("kubectl --context prod delete pod api") == ["kubernetes.delete"]
