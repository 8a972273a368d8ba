import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jev_mcp.calibration.statistics import auc, rate, records_to_show
from tests.batch.support import jsonl, states
from tests.calibration.conftest import POLICY, SCORES, records, script
from tests.support import write


def counts(at):
    return [at[name] for name in ("cut", "caught", "positives", "false_alarms", "negatives")]


def test_a_boolean_is_counted_at_each_cut_and_a_cut_fires_when_it_is_reached(calibrate, fake):
    report = calibrate("--cuts", "0.3,0.6", "--json").json
    bad = report["questions"]["bad"]
    assert list(map(counts, bad["cuts"])) == [[0.3, 3, 3, 2, 4], [0.6, 2, 3, 0, 4]]
    assert bad["cuts"][0]["rates"]["precision"] == pytest.approx(
        {"value": 0.6, "lower": 0.2307, "upper": 0.8824}, abs=1e-4
    )
    assert bad["auc"] == 10.5 / 12
    assert [miss["id"] for miss in bad["worst_misses"][:2]] == ["y3", "n1"]
    assert report["verdicts"] == {"allow": 2, "ask": 3, "block": 2}
    assert sorted(states(fake)) == sorted(f"text {name}" for name in SCORES)


def test_the_text_report_has_the_same_figures(calibrate):
    out = " ".join(calibrate().out.split())
    assert "0.30 3/3 100% (44% to 100%) 2/4 50% (15% to 85%) 3/5 60% (23% to 88%) ask" in out
    assert "2 allow, 3 ask, 2 block" in out and "y3 yes 0.30 text y3" in out


@given(st.integers(1, 500).flatmap(lambda total: st.tuples(st.integers(0, total), st.just(total))))
def test_an_interval_holds_its_estimate_and_mirrors_that_of_the_misses(fraction):
    hits, total = fraction
    value, lower, upper = rate(hits, total)
    assert 0 <= lower <= value <= upper <= 1 and lower == pytest.approx(1 - rate(total - hits, total).upper)


@given(*[st.lists(st.sampled_from([0, 0.2, 0.5, 1]), min_size=1, max_size=9)] * 2)
def test_auc_is_the_share_of_pairs_in_order(yeses, noes):
    pairs = [(yes > no) + (yes == no) / 2 for yes in yeses for no in noes]
    value, lower, upper = auc(yeses, noes)
    assert value == pytest.approx(sum(pairs) / len(pairs)) and 0 <= lower <= value <= upper <= 1 and lower < upper


@pytest.mark.parametrize("target", [0.5, 0.9, 0.95, 0.99])
def test_the_sample_size_named_is_the_least_that_can_do(target):
    size = records_to_show(target)
    assert rate(size - 1, size - 1).lower < target <= rate(size, size).lower


@pytest.mark.parametrize(
    ("expression", "code"),
    [
        ("bad.catches >= 0.95", 0),
        ("bad.catches >= 0.95 at block", 1),
        ("bad.catches>66% at .8", 0),
        ("lower(bad.catches) >= 0.95", 1),
        ("lower(bad.catches) >= 0.4", 0),
        ("bad.false_alarms <= 0.5", 0),
        ("bad.false_alarms < 0.5", 1),
        ("upper(bad.false_alarms) <= 0.5", 1),
        ("bad.precision >= 1 at 0.6", 0),
        ("bad.precision >= 0 at 1", 1),
        ("bad.auc >= 0.875", 0),
        ("lower(bad.auc) >= 0.8", 1),
    ],
)
def test_an_unmet_requirement_exits_1(calibrate, expression, code):
    ran = calibrate("--require", expression)
    assert (ran.code, "NOT MET" in ran.out) == (code, bool(code))


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("bad.catches = 1", "write it as"),
        ("lower(bad.catches >= 1", "write it as"),
        ("good.catches >= 1", "the questions of mine are bad"),
        ("bad.agreement >= 1", "the measures of a boolean"),
        ("bad.catches >= 95", "at most 1"),
        ("bad.catches >= 1 at 5", "at most 1"),
        ("bad.auc >= 1 at ask", "does not depend on a cut"),
    ],
)
def test_a_wrong_requirement_is_refused_before_anything_is_paid_for(calibrate, fake, expression, cause):
    ran = calibrate("--require", expression)
    assert (ran.code, states(fake)) == (2, []) and cause in ran.err


def test_a_sample_too_small_for_a_requirement_is_said_to_be(calibrate):
    small, enough = calibrate("--require", "bad.catches >= 0.95", "--require", "bad.catches >= 0.4", "--json").json[
        "requirements"
    ]
    assert (small["met"], small["sample_too_small"], enough["sample_too_small"]) == (True, True, False)
    assert "at least 73 records labelled yes" in small["note"]


@pytest.mark.parametrize(
    ("changes", "cuts"),
    [
        ({}, {"ask_at": 0.2, "block_at": 0.65}),
        ({"y3": 0.7}, {"ask_at": 0.6, "block_at": 0.6}),
        ({"y3": 0}, {"block_at": 0.65}),
        ({"n1": 1}, {"ask_at": 0.2}),
        ({"y1": 0, "y2": 0, "y3": 0}, None),
    ],
)
def test_suggested_cuts_lie_in_the_middle_of_their_gaps(calibrate, fake, changes, cuts):
    fake.play(script(SCORES | changes))
    assert tomllib.loads(calibrate("--json").json["suggested_toml"]).get("questions", {}).get("bad") == cuts


def test_labels_of_one_kind_give_no_auc_and_meet_nothing_that_needs_the_other(calibrate, project):
    write(project / "in.jsonl", jsonl(*records(["n1", "n2"])))
    ran = calibrate("--require", "bad.catches >= 0", "--json", "--report", "r.html")
    assert (ran.code, ran.json["questions"]["bad"]["auc"]) == (1, None)


def test_choices_and_scores_get_agreement_confusion_and_confidence(calibrate, fake, project):
    kinds = '[questions.team]\ntype = "choice"\ninstructions = "Whose?"\noptions = ["Tech support", "billing"]\n'
    kinds += '[questions.size]\ntype = "score"\ninstructions = "How big?"\nlevels = ["Low: a", "Mid: b", "High: c"]\n'
    write(project / "mine.toml", POLICY + kinds)
    write(project / "in.csv", "text,team,size\na,tech_support,0\nb,BILLING,high\nc,billing,Mid: b\n")
    fake.play(
        {
            "cases": [
                {"state": "b", "answers": {"team": "billing"}},
                {"state": "c", "answers": {"team": {"Tech support": 0.6}}},
            ]
        }
    )
    ran = calibrate("--require", "team.agreement >= 0.7", "--json", "--report", "r.html", file="in.csv")
    team, size = ran.json["questions"].values()
    assert (ran.code, ran.json["unlabelled"], team["agreement"]["value"]) == (1, ["bad"], 2 / 3)
    assert team["confusion"]["billing"] == {"Tech support": 1, "billing": 1}
    assert [(at["agreed"], at["records"]) for at in team["by_confidence"][:2]] == [(2, 3), (2, 2)]
    assert (size["agreement"]["value"], size["within_one"]["value"], size["worst_misses"][0]["id"]) == (1 / 3, 2 / 3, 2)
