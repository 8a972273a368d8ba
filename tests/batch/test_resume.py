import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager

import pytest

from tests.batch.support import lines, rows, states
from tests.support import JEV_MCP, write

OUT = ("--out", "out.jsonl")


@contextmanager
def running(*flags):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*JEV_MCP, "batch", "-q", "urgent=Is it urgent?", *flags], text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def feed(process, text):
    process.stdin.write(text)
    process.stdin.flush()


def wait_for_answers(path, count):
    deadline = time.monotonic() + 30
    while not path.exists() or path.read_bytes().count(b'"state"') < count:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_stream_gets_each_row_before_it_ends_and_an_open_one_does_not_hold_up_the_exit(fake):
    fake.play({"cases": [{"state": "last", "fault": 401}]})
    with running() as process:
        feed(process, "first\n")
        assert json.loads(process.stdout.readline())["id"] == 1
        feed(process, "last\n")
        assert process.wait(30) == 3


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize(("name", "code"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_after_a_kill_even_answers_that_came_out_of_order_are_not_asked_again(batch, fake, project, name, code):
    fake.play({"cases": [{"state": "record 3", "fault": "hang", "times": 1}]})
    with running(*OUT) as process:
        feed(process, lines(20))
        wait_for_answers(project / "out.jsonl.answers", 19)
        second = batch(*OUT, stdin=lines(20))
        assert second.code == 2 and "in use by another run" in second.err
        process.send_signal(getattr(signal, name))
        assert process.wait(30) == code and "Traceback" not in process.stderr.read()
    assert batch(*OUT, stdin=lines(20)).code == 0
    assert states(fake)[20:] == ["record 3"]
    assert [row["id"] for row in rows((project / "out.jsonl").read_text("utf-8"))] == list(range(1, 21))


@pytest.mark.parametrize("out", ["out.jsonl", "out.csv"])
def test_lines_that_were_cut_short_are_mended(batch, fake, project, out):
    batch("--out", out, stdin=lines(5))
    whole = (project / out).read_bytes()
    (project / out).write_bytes(whole[:-30])
    with open(project / f"{out}.answers", "ab") as ledger:
        ledger.write(b'{"id":6,"sta')
    for count in (6, 6, 5):
        assert batch("--out", out, stdin=lines(count)).code == 0
    assert ((project / out).read_bytes(), len(fake.requests)) == (whole, 6)


def test_only_failed_and_edited_records_are_asked_again(batch, fake, project):
    fake.play({"cases": [{"state": "b", "fault": 400, "times": 1}]})
    assert batch(*OUT, stdin="a\nb\nc\n").code == 6
    assert batch(*OUT, stdin="a\nb\nC\n").code == 0
    assert sorted(states(fake)[3:]) == ["C", "b"]
    assert ["answers" in row for row in rows((project / "out.jsonl").read_text("utf-8"))] == [True] * 3


def test_a_changed_cut_changes_the_verdicts_for_free(cli, fake, project):
    for cut, verdict in ((0.5, "allow"), (0.01, "ask")):
        write(project / "p.toml", f'[questions.a]\ntype = "boolean"\ninstructions = "Is it?"\nask_at = {cut}')
        cli("batch", "--policy", "p.toml", *OUT, stdin="a\n")
        assert json.loads((project / "out.jsonl").read_bytes())["verdict"] == verdict
    assert len(fake.requests) == 1


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-q", "urgent=Is it late?"], "question urgent was reworded"),
        (["-q", "urgent=Is it urgent?", "-q", "late=Is it late?"], "question late is new"),
        (["-q", "urgent=Is it urgent?", "--model", "jev-9"], "the model is jev-9"),
    ],
)
def test_a_file_made_for_something_else_is_refused(batch, cli, project, flags, cause):
    batch(*OUT, stdin="a\n")
    before = (project / "out.jsonl").read_bytes()
    ran = cli("batch", *flags, *OUT, stdin="a\n")
    assert (ran.code, (project / "out.jsonl").read_bytes()) == (2, before) and cause in ran.err


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.answers"])
@pytest.mark.parametrize("after_a_run", [False, True])
def test_a_file_that_is_not_ours_is_left_alone(batch, project, name, after_a_run):
    if after_a_run:
        batch(*OUT, stdin="a\n")
    path = write(project / name, "my own notes")
    assert (batch(*OUT, stdin="a\n").code, path.read_text("utf-8")) == (2, "my own notes")


def test_edits_to_the_rows_are_not_written_over(batch, project):
    batch("--out", "out.csv", stdin="a\nb\n")
    path = project / "out.csv"
    edited = path.read_text("utf-8").replace("b,0.01", "b,checked")
    write(path, edited)
    ran = batch("--out", "out.csv", stdin="a\nb\n")
    assert (ran.code, path.read_text("utf-8")) == (2, edited) and "line 3" in ran.err


def test_the_input_is_never_the_output(batch, project):
    batch(*OUT, stdin="a\n")
    ran = batch("./out.jsonl", *OUT)
    assert ran.code == 2 and "the input itself" in ran.err
    with open(project / "out.jsonl", "rb") as redirected:
        done = subprocess.run(
            [*JEV_MCP, "batch", "-q", "urgent=Is it urgent?", *OUT], stdin=redirected, capture_output=True
        )
    assert done.returncode == 2 and b"the input itself" in done.stderr


def test_a_later_version_of_the_format_is_refused(batch, project):
    write(project / "out.jsonl.answers", '{"format": "jev-mcp answers", "v": 2}\n')
    ran = batch(*OUT, stdin="a\n")
    assert ran.code == 2 and "version 2" in ran.err


def test_a_note_added_without_a_line_break_is_not_taken_for_a_torn_row(batch, project):
    batch(*OUT, stdin="a\nb\n")
    with open(project / "out.jsonl", "ab") as file:
        file.write(b"my note")
    assert batch(*OUT, stdin="a\nb\n").code == 2
    assert (project / "out.jsonl").read_bytes().endswith(b"my note")
