"""-q with --options and --levels."""

import pytest

SEVERAL = ["-q", "team=Who?", "--options", 'billing, "sales, EU"', "-q", "Urgent?", "-q", "How?", "--levels", "a,b,c"]


@pytest.mark.parametrize("command", ["ask", "batch"])
def test_each_list_belongs_to_the_question_before_it(cli, fake, command):
    answers = cli(command, *SEVERAL, *["--json"] * (command == "ask"), stdin="Charged twice\n").json["answers"]
    assert (answers["team"]["choice"], answers["q3"]["level"]) == ("billing", "a")
    assert fake.requests[0].payload["questions"] == {
        "team": {"type": "choice", "instructions": "Who?", "criteria": {"billing": None, "sales, EU": None}},
        "q2": {"type": "noul", "instructions": "Urgent?"},
        "q3": {"type": "score", "instructions": "How?", "criteria": ["a", "b", "c"]},
    }


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--options a,b -q x", "after the -q"),
        ("--policy moderation --levels a,b", "after the -q"),
        ("-q x --options a,b --levels c,d", "takes one --options or one --levels"),
        ("-q x --options a", "two or more names"),
        ("-q x --levels a,,b", "none may be blank"),
        ("-q t=x --options a,a", "Question 't': 'a' stands twice"),
        ("-q x --levels 0,1,2,3,4,5,6,7,8,9,10", "2 to 10"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_sent(cli, fake, flags, cause):
    ran = cli("ask", "text", *flags.split())
    assert ran.code == 2 and cause in ran.err and not fake.requests
