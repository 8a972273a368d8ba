import subprocess
import sys

import pytest

from jev_mcp.records.saved import digest
from tests.batch.support import jsonl, rows, states
from tests.calibration.conftest import POLICY, SCORES, records, script
from tests.support import token, write


def test_offline_needs_neither_a_key_nor_the_client(calibrate, project, monkeypatch):
    online = calibrate("--json")
    monkeypatch.delenv("TYPESAFE_API_KEY")
    before = (project / "saved.jsonl").read_bytes()
    program = (
        "import sys; from jev_mcp.cli import main; main(sys.argv[1:]);"
        "assert not [name for name in sys.modules if name.startswith(('jev_mcp.client.client', 'httpx'))]"
    )
    flags = ["calibrate", "mine.toml", "in.jsonl", "--state", "text", "--answers", "saved.jsonl", "--offline", "--json"]
    offline = subprocess.run([sys.executable, "-c", program, *flags], capture_output=True, text=True, check=True)
    assert (offline.stdout, (project / "saved.jsonl").read_bytes()) == (online.out, before)
    assert "add --offline" in calibrate().err


def test_cuts_labels_ids_and_order_change_for_free(calibrate, fake, project):
    calibrate()
    write(project / "mine.toml", POLICY.replace("0.7", "0.85"))
    write(project / "in.jsonl", jsonl(*({"text": each["text"], "bad": True} for each in reversed(records()))))
    for flags in (["--offline"], []):
        assert calibrate("--json", *flags).json["verdicts"] == {"allow": 2, "ask": 4, "block": 1}
    assert len(fake.requests) == 7


@pytest.mark.parametrize(
    ("file", "text", "cause", "asked"),
    [
        ("in.jsonl", jsonl(*records([*SCORES, "n5"])), "no answer is saved yet: 1 (n5)", 1),
        ("in.jsonl", jsonl(*records()).replace("text y2", "edited"), "the record's state changed: 1 (y2)", 1),
        ("mine.toml", POLICY.replace("it bad", "it evil"), "question bad was reworded: 7", 7),
        ("mine.toml", POLICY + POLICY.replace(".bad", ".more"), "question more is new: 7", 7),
    ],
)
def test_offline_names_what_changed_and_online_asks_only_that(calibrate, fake, project, file, text, cause, asked):
    calibrate()
    write(project / file, text)
    refused = calibrate("--offline")
    assert (refused.code, refused.out) == (2, "") and cause in refused.err
    assert (calibrate().code, calibrate("--offline").code, len(fake.requests)) == (0, 0, 7 + asked)


def test_naming_another_model_makes_the_answers_stale(calibrate, fake):
    fake.play(script(model="jev-1"))
    calibrate()
    assert calibrate("--offline", "--model", "jev-1").code == calibrate("--model", "jev-1").code == 0
    refused = calibrate("--offline", "--model", "jev-2")
    assert refused.code == 2 and "from jev-1 on typesafe to jev-2" in refused.err
    fake.play(script(model="jev-2"))
    assert (calibrate("--model", "jev-2", "--json").json["models"], len(fake.requests)) == (["jev-2"], 14)


def test_a_report_never_mixes_the_models_behind_an_alias(calibrate, fake, project):
    calibrate()
    fake.play(script(model="jev-2"))
    write(project / "in.jsonl", jsonl(*records([*SCORES, "n5"])))
    ran = calibrate("--json")
    assert (ran.json["models"], ran.json["records"], len(fake.requests)) == (["jev-2"], 8, 15)


def test_a_failed_record_is_left_out_exits_6_and_is_asked_again(calibrate, fake):
    fake.play({"cases": [{"state": "text y1", "fault": "partial", "times": 1}]})
    ran = calibrate("--json", "--require", "bad.auc > 0.9")
    assert (ran.code, ran.json["questions"]["bad"]["labelled"], ran.json["failed"][0]["id"]) == (6, 6, "y1")
    assert (calibrate("--offline").code, calibrate().code, states(fake)[7:]) == (2, 0, ["text y1"])


def test_a_refused_key_ends_the_run(calibrate, fake):
    fake.play({"fault": 401})
    assert calibrate().code == 3


def test_offline_without_the_file_makes_none(calibrate, project):
    ran = calibrate("--offline")
    assert ran.code == 2 and "missing" in ran.err and not (project / "saved.jsonl").exists()


@pytest.mark.parametrize("wrong", ['"probability":null', '"probability":9', '"probability":"0.9"', '"prob'])
def test_a_damaged_answer_is_never_a_zero(calibrate, project, wrong):
    calibrate("-j", 1)
    path = project / "saved.jsonl"
    write(path, path.read_text("utf-8").replace('"probability":0.9', wrong))
    ran = calibrate("--offline")
    assert ran.code == 2 and "line 2 is not a saved answer" in ran.err


def test_answers_survive_a_checkout_on_windows(calibrate, fake, project):
    calibrate()
    path = project / "saved.jsonl"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n").rstrip())
    write(project / "in.jsonl", jsonl(*records([*SCORES, "n5"])))
    assert (calibrate().code, calibrate("--offline").code, len(fake.requests)) == (0, 0, 8)


@pytest.mark.parametrize("flag", ["--answers", "--report"])
@pytest.mark.parametrize("name", ["in.jsonl", "mine.toml"])
def test_other_files_are_not_written_over(calibrate, fake, project, flag, name):
    before = (project / name).read_bytes()
    assert (calibrate(flag, name).code, (project / name).read_bytes(), states(fake)) == (2, before, [])


def test_compare_lists_the_verdicts_that_changed_laxer_first(calibrate, fake):
    calibrate(answers="old.jsonl")
    fake.play(script(SCORES | {"y1": 0.95, "y2": 0.6, "n3": 0.4}, model="jev-2"))
    live = calibrate("--compare", "old.jsonl", "--json").json
    assert [(each["id"], each["before"], each["after"]) for each in live["compare"]["changed"]] == [
        ("y2", "block", "ask"),
        ("n3", "allow", "ask"),
    ]
    assert calibrate("--compare", "old.jsonl", "saved.jsonl", "--json", answers=None).json == live
    text = calibrate("--compare", "old.jsonl", "--compare", "saved.jsonl", answers=None).out
    assert "y2 block -> ask bad 0.80 -> 0.60" in " ".join(text.split())
    assert calibrate("--compare", "old.jsonl", answers=None).code == 2


def test_records_with_credentials_move_for_free(calibrate, fake, project):
    labelled = [{"text": f"{word} {token(at)}", "bad": True} for at, word in enumerate(["one", "two"])]
    for order in (labelled, labelled[::-1]):
        write(project / "in.jsonl", jsonl(*order))
        assert (calibrate().code, len(fake.requests)) == (0, 2)


def test_placeholders_that_came_with_a_record_are_part_of_its_digest(calibrate, project):
    texts = [f"sent [masked:token#{number}]" for number in (1, 2, 3)]
    write(project / "in.jsonl", jsonl(*({"text": text, "bad": True} for text in texts)))
    assert calibrate().code == 0
    saved = rows((project / "saved.jsonl").read_text("utf-8"))[1:]
    assert {line["state"] for line in saved} == set(map(digest, texts))
