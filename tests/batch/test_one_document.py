"""A file or a stream of records is masked as one document."""

import subprocess

import pytest

from jev_mcp.records import masking
from tests.batch.support import jsonl, lines, rows, states, table
from tests.made_up import fill
from tests.support import JEV_MCP, sent, token, write

PASSWORD = fill("{a12}7x").output
KEY = fill("{key}").output.split()
TEXTS = {
    "private key": (["-----BEGIN PRIVATE KEY-----", *KEY, "-----END PRIVATE KEY-----"], KEY),
    "yaml": (["env:", "- name: DB_PASSWORD", f"  value: {PASSWORD}", f"login failed with {PASSWORD}"], [PASSWORD]),
    "long table": (
        ["user | password", *(f"u{at} | maple{at:03}x" for at in range(60))],
        [f"maple{at:03}x" for at in range(60)],
    ),
}


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(masking, "BLOCK_RECORDS", 3)
    monkeypatch.setattr(masking, "RECORDS_ABOVE", 12)


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize(("text", "secrets"), TEXTS.values(), ids=TEXTS)
def test_plain_lines_are_read_together_across_blocks(batch, fake, project, text, secrets, piped):
    whole = lines(4) + "\n".join(text) + "\n"
    ran = batch("-" if piped else write(project / "in.txt", whole), "--output-format", "csv", stdin=whole)
    assert (ran.code, len(table(ran.out))) == (0, 4 + len(text))
    assert [secret for secret in secrets if secret in ran.out + sent(fake)] == []


def test_a_file_is_masked_above_the_line_that_gives_a_secret_away(batch, fake, project):
    batch(write(project / "in.txt", f"tried {PASSWORD}\n{lines(40)}DB_PASSWORD={PASSWORD}\n"), "-j", 1)
    assert states(fake)[0] == "tried [masked:password#1]"


def test_so_is_a_file_on_stdin(fake, project):
    with write(project / "in.txt", f"tried {PASSWORD}\n" + "more\n" * 1500 + f"PASSWORD={PASSWORD}").open() as file:
        ran = subprocess.run(
            [*JEV_MCP, "batch", "-q", "Is it?"], stdin=file, capture_output=True, text=True, timeout=60
        )
    assert (len(rows(ran.stdout)), PASSWORD in sent(fake)) == (1502, False)


def test_a_stream_remembers_what_it_has_seen(batch, fake):
    batch("-j", 1, stdin=f"DB_PASSWORD={PASSWORD}\n{lines(40)}tried {PASSWORD}\n")
    assert states(fake)[-1] == "tried [masked:password#1]"


def test_a_row_that_cannot_be_read_still_gives_its_secret_away(batch, fake):
    batch(stdin=jsonl({"text": f"tried {PASSWORD}"}) + f'{{"password": "{PASSWORD}",\n')
    assert states(fake) == ["tried [masked:password#1]"]


def test_a_table_of_names_and_values(batch, fake, project):
    batch(write(project / "in.csv", f"NAME,VALUE\nDB_PASSWORD,{PASSWORD}\nPORT,5432\n"), "--state", "value", "-j", 1)
    assert states(fake) == ["[masked:password#1]", "5432"]


def test_different_secrets_differ_in_the_rows_and_moving_a_record_costs_no_request(batch, fake, project):
    records = [{"id": token(at), "text": f"{word} {token(at)}"} for at, word in enumerate(["one", "two"])]
    for order in (records, records[::-1]):
        batch("--out", "out.jsonl", stdin=jsonl(*order))
        ids = [row["id"] for row in rows((project / "out.jsonl").read_text("utf-8"))]
        assert (ids, len(fake.requests)) == (["[masked:github-token#1]", "[masked:github-token#2]"], 2)


def test_random_ids_under_the_name_key_are_ids(batch, project):
    ids = [fill("{a20}", seed).output for seed in (1, 2)]
    write(project / "in.csv", f"key,text\n{ids[0]},first\n{ids[1]},second\n")
    assert [row["id"] for row in rows(batch("in.csv", "--id", "key").out)] == ids
    assert [row["key"] for row in table(batch("in.csv", "--id", "key", "--output-format", "csv").out)] == ids


def test_naming_a_credential_as_the_id_does_not_show_it(batch):
    assert (
        batch("--id", "password", stdin=jsonl({"password": PASSWORD, "text": "a"})).json["id"] == "[masked:password#1]"
    )
