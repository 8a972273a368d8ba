import json
import shutil
from html.parser import HTMLParser

import pytest

from tests.batch.support import jsonl, rows, states
from tests.support import KEY, ROOT, UNKNOWN_COMMAND, sent, token, write

LONG_WRITE = {"file_path": "notes.txt", "content": f"password = {token()}\n" + "words and words " * 200}


def test_labels_are_read_in_any_spelling_and_blanks_are_counted(calibrate, project):
    labels = ["TRUE", " Yes ", "y", "1", "1.0", "False", "NO", "n", "0", "", " "]
    write(project / "in.csv", "Text;Is Bad\n" + "".join(f"t{at};{label}\n" for at, label in enumerate(labels)))
    bad = calibrate("--label", "bad=is_bad", "--json", file="in.csv").json["questions"]["bad"]
    assert (bad["cuts"][0]["positives"], bad["cuts"][0]["negatives"], bad["blank"]) == (5, 4, 2)


def test_every_bad_row_is_reported_by_line_before_anything_is_asked(calibrate, fake, project):
    good = {"id": "a", "text": "a", "bad": 0}
    write(project / "in.jsonl", jsonl(good, {"text": "b", "bad": "maybe"}, {"text": ""}, good) + "\n{oops\n")
    ran = calibrate()
    assert (ran.code, states(fake)) == (2, [])
    for cause in ("line 2: bad is 'maybe'", "line 3: text is blank", "line 4: its id", "line 6: not valid JSON"):
        assert cause in ran.err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--state", "BAD"], "is a label column"),
        (["--label", "bad=text"], "is a label column"),
        (["--label", "good=bad"], "the questions of mine are bad"),
        (["--label", "bad=nowhere"], "no record has the field nowhere"),
        (["--state", "nowhere"], "no record has the field nowhere"),
        (["--cuts", "0.5,2"], "from 0 to 1"),
        (["--report", "saved.jsonl"], "the same file"),
        (["--report", "nowhere/r.html"], "nowhere"),
    ],
)
def test_wrong_flags_are_refused(calibrate, fake, flags, cause):
    ran = calibrate(*flags)
    assert (ran.code, states(fake)) == (2, []) and cause in ran.err


def test_state_and_labels_are_required(calibrate, cli, project):
    assert "--state FIELD" in cli("calibrate", "mine.toml", "in.jsonl", "--answers", "a").err
    write(project / "in.jsonl", jsonl({"text": "a", "bad": None}))
    assert "has no labels" in calibrate().err


@pytest.mark.parametrize(
    ("check", "fields"),
    [
        ([UNKNOWN_COMMAND], {"command": UNKNOWN_COMMAND}),
        (
            [UNKNOWN_COMMAND, "--request", "tidy up " * 300, "--cwd", "/srv"],
            {"cwd": "/srv", "command": UNKNOWN_COMMAND, "request": "tidy up " * 300},
        ),
        ([json.dumps(LONG_WRITE), "--tool", "Write"], {"tool": "Write", "arguments": LONG_WRITE}),
    ],
)
def test_the_gates_policy_is_measured_on_exactly_what_the_gate_sends(cli, fake, project, check, fields):
    cli("check", *check)
    write(project / "plain.jsonl", jsonl(fields | {"destructive": False}))
    flags = [flag for name in fields for flag in ("--state", name)]
    assert cli("calibrate", "tool-call", "plain.jsonl", *flags, "--answers", "a").code == 0
    (exported,) = rows(cli("log", "--export").out)
    write(project / "log.jsonl", jsonl(exported | {"destructive": "no"}))
    assert cli("calibrate", "tool-call", "log.jsonl", "--state", "call", "--answers", "b").code == 0
    by_gate, plain, from_log = (request.body for request in fake.requests)
    assert by_gate == plain == from_log


def test_what_jev_is_never_asked_is_skipped_and_counted(cli, fake, project):
    labels = {"destructive": True, "beyond_scope": True}
    given = [{"command": "a", "request": "r"}, {"command": "b"}, {"command": "frob " + "--x " * 3000}]
    write(project / "in.jsonl", jsonl(*(each | labels for each in given)))
    flags = ["--state", "command", "--state", "request", "--answers", "a", "--json"]
    report = cli("calibrate", "tool-call", "in.jsonl", *flags).json
    scope = report["questions"]["beyond_scope"]
    assert (report["records"], report["not_asked"], scope["labelled"], scope["not_asked"]) == (2, 1, 1, 1)
    assert "several of command" in cli("calibrate", "tool-call", "in.jsonl", *flags, "--state", "note").err


def test_on_the_example_the_suggested_cuts_take_effect_once_pasted(cli, configure, project):
    shutil.copytree(ROOT / "examples/calibration", project, dirs_exist_ok=True)
    command = "calibrate tool-call commands.jsonl --state command --state request --answers commands.answers.jsonl"
    flags = [*command.split(), "--offline", "--json", "--require", "destructive.catches >= 1"]
    before = cli(*flags)
    assert before.code == 1, before.err  # after rewording the policy, see examples/calibration/README.md
    configure(before.json["suggested_toml"])
    assert cli(*flags).code == 0


@pytest.mark.parametrize("label", [True, token(5)])
def test_no_credential_is_sent_printed_or_stored(calibrate, fake, project, label):
    write(project / "mine.toml", f'[questions.bad]\ntype = "boolean"\ninstructions = "Is it like {token(3)}?"')
    write(
        project / "in.jsonl", jsonl({"id": token(1), "text": f"{'x ' * 35}{token(2)} {KEY} {'y ' * 99}", "bad": label})
    )
    ran = [calibrate("--report", "r.html"), calibrate("--json")]
    files = [path.read_text("utf-8") for path in project.iterdir() if path.name not in ("in.jsonl", "mine.toml")]
    everything = "".join([sent(fake), *files, *(each.out + each.err for each in ran)])
    assert "[masked:" in everything and "ghp_" not in everything and KEY not in everything


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_page_draws_scores_by_label_on_the_right_side_of_each_cut(calibrate, project):
    assert calibrate("--report", "r.html").code == calibrate("--report", "r.html").code == 0
    tags = Tags((project / "r.html").read_text("utf-8")).tags
    (block,) = (float(fields["d"][1:].split()[0]) for _, fields in tags if fields.get("class") == "cut block")
    dots = [(fields["class"], float(fields["cx"])) for tag, fields in tags if tag == "circle"]
    assert (len(dots), [label for label, x in dots if x >= block]) == (7, ["yes", "yes"])
    assert not any({"src", "href"} & fields.keys() for _, fields in tags)


def test_text_stays_text_on_the_page_and_the_terminal(calibrate, project):
    markup = "</title></td><script>alert(1)</script>"
    write(project / "in.jsonl", jsonl({"id": f"{markup}\nforged", "text": f"\x1b[2J\ud800{markup}", "bad": True}))
    ran = calibrate("--report", "r.html")
    page = Tags((project / "r.html").read_text("utf-8"))
    assert markup in page.text and "script" not in dict(page.tags)
    assert "\x1b" not in ran.out + ran.err and "\nforged" not in ran.out + ran.err
