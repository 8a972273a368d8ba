import pytest

from tests.batch.support import jsonl, rows, states, table
from tests.support import KEY, sent, token, write

CLEAN = 'id,text,note\na,"one, two",x\nb,three,y\n'


def test_plain_lines_are_states_and_are_named_by_position(batch, fake):
    fake.play({"cases": [{"state": "one", "delay_ms": 50, "answers": {"urgent": 0.7}}]})
    ran = batch(stdin="one\r\n\r\ntwo\r\none\r\n")
    assert [(row["id"], row["answers"]["urgent"]["probability"]) for row in rows(ran.out)] == [
        (1, 0.7),
        (2, 0.01),
        (3, 0.7),
    ]
    assert (ran.code, sorted(states(fake))) == (0, ["one", "two"])
    assert "3 records" in ran.err and "2 asked, 1 reused, 0 failed" in ran.err and "40 out" in ran.err


@pytest.mark.parametrize(
    ("flags", "state"),
    [
        (["--state", "text"], "hello"),
        (["--state", "n"], "0"),
        (["--state", "text", "--state", "n", "--state", "blank"], {"text": "hello", "n": 0}),
        ([], {"text": "hello", "n": 0}),
    ],
)
def test_state_picks_what_jev_sees(batch, fake, flags, state):
    ran = batch("--id", "key", *flags, stdin=jsonl({"key": "k1", "text": "hello", "n": 0, "blank": ""}))
    assert (states(fake), ran.json["id"]) == ([state], "k1")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "sep=;\nid;text;note\na;one, two;x\nb;three;y",
        "id\ttext\tnote\na\tone, two\tx\nb\tthree\ty\n",
        'Tickets, March\n\n ID , Text , Note ,\na, "one, two", x,\n,,,\n\nb, three\n',
        'id,text,note\na,"one, two",x\n\ufeffid,text,note\nb,three,y\n',
    ],
)
def test_tables_are_read_as_people_save_them(batch, fake, project, saved):
    (project / "in.csv").write_bytes(saved.encode())
    ran = batch("in.csv", "--state", "text", "-j", 1)
    assert ([row["id"] for row in rows(ran.out)], states(fake)) == (["a", "b"], ["one, two", "three"])


def test_another_encoding_is_refused_until_it_is_named(batch, fake, project):
    (project / "in.csv").write_bytes("text\ncafé\n".encode("utf-16"))
    refused = batch("in.csv", "--state", "text")
    assert refused.code == 2 and "--encoding" in refused.err
    assert (batch("in.csv", "--state", "text", "--encoding", "utf-16").code, states(fake)) == (0, ["café"])


@pytest.mark.parametrize(
    ("name", "bad", "cause"),
    [
        ("in.jsonl", b'{"text": ', "not valid JSON"),
        ("in.jsonl", b"7", "JSON object"),
        ("in.jsonl", b'{"text": "a", "text": "b"}', "stands twice"),
        ("in.jsonl", b'{"text": NaN}', "text is blank"),
        ("in.jsonl", b'{"txet": "a"}', "the fields are txet"),
        ("in.jsonl", b'{"text": ' + b"[" * 99 + b"]" * 99 + b"}", "nested"),
        ("in.jsonl", b'{"text": "caf\xe9"}', "--encoding"),
        ("in.csv", b"one, two", "has 2 cells"),
        ("in.csv", b'"one" two', "quote"),
    ],
)
def test_a_bad_row_is_an_error_with_its_line_and_the_rest_go_on(batch, project, name, bad, cause):
    top, good = (b"text", b"fine") if name == "in.csv" else (b"", b'{"text": "fine"}')
    (project / name).write_bytes(b"\n".join([top, good, bad, good]))
    ran = batch(name, "--state", "text")
    first, failed, last = rows(ran.out)
    assert (ran.code, failed["line"], failed["error"]["kind"]) == (6, 3, "input")
    assert cause in failed["error"]["message"] and "answers" in first and "answers" in last


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        (" \n", [], "blank"),
        ("id,body\n1,a\n", ["--state", "text"], "no column text"),
        ("text,Text\na,b\n", ["--state", "text"], "two columns"),
        ("text\n", ["--state", "text"], "no records"),
        ('[{"text": "a"}]', ["--input-format", "jsonl"], "one object on each line"),
        ("a\n", ["--encoding", "klingon"], "not an encoding"),
        ("a\n", ["-j", "0"], "from 1 to 128"),
    ],
)
def test_a_wrong_file_or_flag_is_refused_and_nothing_is_written(batch, fake, project, text, flags, cause):
    ran = batch("--out", "out.jsonl", *flags, stdin=text)
    assert (ran.code, list(project.iterdir()), states(fake)) == (2, [], [])
    assert cause in ran.err


def test_with_no_key_it_is_a_usage_error(cli):
    ran = cli("batch", "-q", "Is it?", stdin="a\n")
    assert ran.code == 2 and "jev-mcp login" in ran.err


def test_a_field_that_no_record_has_is_pointed_out(batch):
    assert "No record has the field nmae" in batch("--id", "nmae", stdin=jsonl({"text": "a"})).err


def test_csv_output_adds_columns_beside_those_of_the_same_name(cli, fake, project):
    fake.play({"answers": {"risk": {"high": 0.9}}, "cases": [{"state": "odd", "fault": 400}]})
    write(project / "in.tsv", "command\trisk\nwipe\thigh\nodd\t\n")
    ran = cli("batch", "in.tsv", "--policy", "exec-impact", "--state", "command", "--out", "out.csv")
    good, bad = table((project / "out.csv").read_text("utf-8"))
    assert good == {
        "command": "wipe",
        "risk": "high",
        "jev.risk": "high",
        "jev.risk.probability": "0.9",
        "jev.risk.confidence": "0.85",
        "verdict": "block",
        "model": "fake",
        "error": "",
    }
    assert (ran.code, bad["verdict"], bad["error"][:9]) == (6, "", "response:")


def test_json_lines_become_a_table_even_when_the_first_is_bad(batch):
    ran = batch(
        "--state", "text", "--output-format", "tsv", stdin='{"text\n' + jsonl({"text": "a"}, {"text": "b", "x": 1})
    )
    assert [(row["text"], row["urgent"]) for row in table(ran.out, "\t")] == [("", ""), ("a", "0.01"), ("b", "0.01")]
    assert "the first record lacks them: x" in ran.err


def test_text_stays_text_in_csv(batch):
    texts = ["=1+1", " @SUM(A1)", "-2+3", "-2.5", "\x1b[2Jgone"]
    ran = batch("--state", "text", "--output-format", "csv", stdin=jsonl(*({"text": t, "=h": ""} for t in texts)))
    assert [row["text"] for row in table(ran.out)] == ["'=1+1", "' @SUM(A1)", "'-2+3", "-2.5", r"\x1b[2Jgone"]
    assert ran.out.startswith("text,'=h,")


@pytest.mark.parametrize("out", ["out.csv", "out.jsonl"])
def test_no_credential_is_sent_printed_or_stored(cli, fake, project, out):
    password = "Vq7-hollow-Tm42x"
    question = f'type = "boolean"\ninstructions = "Is it like {token(4)}?"\nask_at = 0'
    write(project / "mine.toml", f"[questions.same]\n{question}")
    records = jsonl(
        {"id": token(1), "text": f"{token(2)} {KEY} {password}", "password": password, token(3): 1}, {token(3): "a"}
    )
    ran = cli("batch", "--policy", "mine.toml", "--state", "text", "--out", out, stdin=records)
    everything = "".join([ran.err, sent(fake), *(path.read_text("utf-8") for path in project.glob("out.*"))])
    assert "[masked:" in everything and not any(secret in everything for secret in ("ghp_", KEY, password))


def test_a_terminal_gets_a_progress_bar(batch, project, monkeypatch):
    monkeypatch.setattr("jev_mcp.cli.batch_progress.SECONDS_BETWEEN_DRAWS", 0)
    write(project / "in.txt", "a\nb\n")
    assert "\r" not in batch("in.txt").err
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert f"[{'#' * 12:24}]  50%  1 done" in batch("in.txt").err


def test_a_field_named_in_a_flag_is_masked_in_the_header(batch):
    ran = batch("--state", token(), "--output-format", "csv", stdin='{"a": "b"}\n')
    assert (ran.code, token() in ran.out + ran.err) == (6, False)
