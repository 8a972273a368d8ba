"""A JSON value is masked at least as well as the text that spells it, and keeps its shape."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jev_mcp.local.secrets import Document, Masker, Trace, find_secrets
from tests.made_up import fill, samples, survives

ONE, TWO = fill("«{a14}7x» «{a14}8y»").secrets
MADE_UP = fill(
    "«{a14}» «{human}» «{h32}» «{encoded}» «{b64}» «{jwt}» «{u43}» «{p20}» «ghp_{a36}» «Blue Horse42»"
).secrets
LEAKS = list(samples("leaks.txt"))

NAMES = """
password DB_PASSWORD api_keys token Authorization Cookie name value Key Value data stringData kind kty d k credentials
auth url blob type
"""
names = st.sampled_from(NAMES.split())
words = st.sampled_from(["Secret", "RSA", "oct", "image", "--password", "-----BEGIN PRIVATE KEY-----", 'é\n"\\\x1b'])
secrets = st.sampled_from(MADE_UP)
strings = st.one_of(
    secrets,
    names,
    words,
    st.sampled_from([sample.output for sample in LEAKS]),
    st.tuples(names | words, st.sampled_from(["=", ": ", " ", "\n"]), secrets).map("".join),
)
values = st.recursive(
    strings | st.sampled_from([None, True, 1.5, 48291377]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(names, inner, max_size=4),
    max_leaves=10,
)


def shape(data):
    if isinstance(data, dict | list):
        return type(data), [shape(item) for item in (data.values() if isinstance(data, dict) else data)]
    return data if data is None or data is True else "a leaf"


@settings(max_examples=300)
@given(values, st.sampled_from([{}, {"indent": 2}, {"separators": (",", ":")}]))
def test_whatever_is_masked_in_the_json_text_is_masked_in_the_value(data, style):
    text = json.dumps([data], ensure_ascii=False, **style)
    masked = Masker().value([data])
    as_text, as_value = Masker().text(text), json.dumps(masked, ensure_ascii=False, **style)
    for secret in find_secrets(text):
        if re.search(r"[\]}][,\]}]", text[secret.start : secret.end]):
            continue  # what was found is the JSON's own punctuation
        for word in text[secret.start : secret.end].replace("\\n", " ").split():
            assert len(word) < 8 or as_value.count(word) <= as_text.count(word)
    assert shape(masked) == shape([data])
    assert Masker().value(masked) == masked


@pytest.mark.parametrize("wrap", [lambda text: {"stdout": text, "code": 0}, lambda text: text.splitlines(True)])
def test_an_output_is_masked_as_well_inside_a_value_or_as_a_list_of_lines(wrap):
    missed = []
    for sample in LEAKS:
        alone = Masker().replace(sample.output, find_secrets(sample.output, command=sample.command))
        masked = Document(Masker().value(Document(wrap(sample.output), sample.command))).body
        missed += [sample.command] * (survives(sample, masked) > survives(sample, alone))
    assert missed == []


@pytest.mark.parametrize(
    "data",
    [
        {"required": ["password", "email"]},
        ["token", "created_at", "password", "address1"],
        {"name": "region", "value": ONE},
        {"password": None, "secret": True, "max_tokens": 100000},
    ],
)
def test_names_beside_other_things_are_left_alone(data):
    assert Masker().value(data) == data


def test_only_the_secret_in_a_string_with_escapes_is_replaced():
    data = {"kind": "Secret", "note": f'é\t"a"\x01\\ \n{ONE} end', "password": f'{ONE}\n"b"'}
    assert Masker().value(data) == data | {
        "note": 'é\t"a"\x01\\ \n[masked:password#1] end',
        "password": "[masked:password#2]",
    }


@pytest.mark.parametrize("count", [1, 200])
@pytest.mark.parametrize("bare", ["x{}y", "mysql -p{}", "{} failed", "| ada | {} |", "login {} --all"])
def test_a_bare_copy_is_masked_however_many_secrets_start_alike(count, bare):
    alike = [ONE + fill(f"{{a{size}}}").output for size in range(count)]
    _, masked = Masker().together([{"password": each} for each in alike], bare.format(alike[-1]))
    assert masked == bare.format(f"[masked:password#{count}]") or (count > 1 and ONE not in masked and len(masked) < 50)


@pytest.mark.parametrize("password", ["hunter22", "Winter24", "Blue Horse42"])
def test_a_chosen_password_is_not_taken_for_a_program(password):
    _, masked = Masker().together({"password": password}, f"{password} failed; login {password} --all")
    assert masked == "[masked:password#1] failed; login [masked:password#1] --all"


def test_traces_find_a_secret_again_under_its_number_and_do_not_hold_it():
    first = Masker()
    first.text(f"A_TOKEN={TWO} DB_PASSWORD={ONE}")
    stored = json.dumps(first.traces())
    later = Masker(traces=[Trace(*fields) for fields in json.loads(stored)])
    assert later.text(f"é {ONE} PASSWORD=harbor42") == "é [masked:password#2] PASSWORD=[masked:password#3]"
    assert not any(secret[at : at + 4] in stored for secret in (ONE, TWO) for at in range(12))


@pytest.mark.parametrize(
    ("decoy", "call"),
    [("git push origin main", "git push origin main"), ("wipe-cluster", {"command": "wipe-cluster prod"})],
)
def test_a_neighbour_cannot_hide_what_is_run_by_calling_it_a_password(decoy, call):
    assert Masker().together({"password": decoy}, call) == [{"password": "[masked:password#1]"}, call]


def test_in_an_output_nothing_is_run():
    _, masked = Masker().together({"password": "maple-tiger"}, Document("maple-tiger failed | maple-tiger", ""))
    assert masked == "[masked:password#1] failed | [masked:password#1]"


WITH_OPERATORS = ["Tom & Jerry 42!", "Blue; Horse 42", "red|green 77X", "salt&pepper"]


@pytest.mark.parametrize("password", WITH_OPERATORS)
@pytest.mark.parametrize("printed_by", [None, ""], ids=["code", "data"])
@pytest.mark.parametrize(
    "layout",
    [
        '{"user": "ann", "password": "%s"}',
        'db:\n  password: "%s"\n',
        "cd app && DB_PASSWORD='%s' make run",
        "mysql -h db --password '%s'",
    ],
)
def test_a_quoted_password_does_not_end_at_an_operator(layout, printed_by, password):
    masked = Masker().value(Document(layout % password, printed_by))
    assert masked == layout % "[masked:password#1]"
    assert Masker().value({"password": password}) == {"password": "[masked:password#1]"}


@pytest.mark.parametrize(
    "command",
    [
        "ssh db PASSWORD='x1y2; terraform destroy'",
        "eval login --password 'x1y2; terraform destroy'",
        "echo \"\nPASSWORD='x1y2\"; terraform destroy #'",
        "PASSWORD='x1y2;terraform'; eval $PASSWORD destroy",
    ],
)
def test_quotes_that_a_shell_may_drop_hide_no_action(command):
    assert "terraform" in Masker().text(command)


def test_calling_commands_a_password_does_not_hide_them():
    request = Document('password: "x1y2; terraform destroy"', printed_by="")
    masked = Masker().together(request, "echo x1y2; terraform destroy")
    assert masked == ['password: "[masked:password#1]"', "echo [masked:password#2]; terraform destroy"]


@pytest.mark.parametrize(
    "source",
    [
        "prompt = 'Password: '\nstream = open(tty, 2)\nmode = 'w'\n",
        'given = ask("Password: ")\nretries = limit(3)\nname = "ann"\n',
    ],
)
def test_source_code_in_a_field_draws_no_more_masks_than_by_itself(source):
    assert Masker().value({"content": source}) == {"content": Masker().text(source)} == {"content": source}


@pytest.mark.parametrize(
    "data",
    [
        {"rows": [["ann", "PW"]], "columns": ["user", "password"]},
        {"columns": [{"name": "password"}, {"name": "host"}], "rows": [["PW", "db2.local"]]},
        {"values": [["User", "Password", "Room"], ["ann", "PW", "Tower42"]]},
        {"element": "Password textbox", "ref": "e4", "text": "PW"},
        {"selector": "input[type=password]", "value": "PW"},
        {"password": {"S": "PW"}},
        {"field": "password", "old": "PW", "new": "PW"},
    ],
)
def test_a_password_is_known_by_its_column_or_by_the_box_that_it_is_typed_into(data):
    def holding(password):
        return json.loads(json.dumps(data).replace("PW", password))

    assert Masker().value(holding("Chestnut77!x")) == holding("[masked:password#1]")


def test_a_list_of_fields_and_their_types_is_no_table_of_passwords():
    fields = [["password", "text"], ["email", "text"], ["address", "text"]]
    assert Masker().value(fields) == fields


@pytest.mark.parametrize(
    ("layout", "password"),
    [
        ('docker run --rm -e "DB_PASSWORD=%s" app', "correct horse battery"),
        ("kubectl create secret generic db --from-literal='password=%s'", "Blue Horse42"),
        ('set "DB_PASSWORD=%s" && run', "blue horse 42"),
        ("HOST=db\nDB_PASSWORD=%s\n", "Blue Horse42"),
        ('{"Env": ["DB_PASSWORD=%s", "TZ=UTC"]}', "Blue Horse42"),
    ],
)
def test_a_password_with_a_space_needs_no_quotes_of_its_own(layout, password):
    assert Masker().text(layout % password) == layout % "[masked:password#1]"


def test_a_password_may_end_in_an_escaped_line_end():
    assert Masker().text(r"{'password': 'Blue Horse42\n'}") == r"{'password': '[masked:password#1]\n'}"


def test_a_hint_in_escaped_markup_is_no_password():
    assert not find_secrets('"password": "&lt;SETINVAULT&gt;"')
