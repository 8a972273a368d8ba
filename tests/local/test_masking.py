import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jev_mcp.local.secrets import Document, Masker, Secret, find_secrets
from tests.made_up import fill, samples

PLACEHOLDER = r"\[masked:[a-z0-9-]+#\d+\]"
ONE, TWO = fill("«{a14}7x» «{a14}8y»").secrets
KEY_LINE = fill("{b64}").output

outputs = st.sampled_from([sample.output for name in ("leaks.txt", "clean.txt") for sample in samples(name)])
fragments = st.builds(
    lambda text, start, size: text[start : start + size], outputs, st.integers(0, 40), st.integers(0, 90)
)
glue = st.sampled_from([*" \n\"'=:;\\", "\x1b[0m", "[masked:token#1]", "password="])
texts = st.lists(outputs | fragments | glue | st.text(max_size=5), max_size=6).map("".join)


@given(texts)
def test_masking_is_idempotent_and_leaves_nothing_to_find(text):
    masked = Masker().text(text)
    assert find_secrets(masked) == []
    assert Masker().text(masked) == masked


@given(texts)
def test_finds_are_in_order_and_apart(text):
    edges = [edge for secret in find_secrets(text) for edge in (secret.start, secret.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)


@given(texts)
def test_all_but_the_secrets_is_kept(text):
    kept = re.split(PLACEHOLDER, Masker().text(text))
    assert re.fullmatch(".+?".join(map(re.escape, kept)), text, re.DOTALL)


@given(texts, st.text("xyz789", min_size=8), texts)
def test_a_known_key_never_survives(before, key, after):
    assert key not in Masker([key]).text(before + key + after)


def test_equal_secrets_share_a_number_across_calls():
    masker = Masker()
    assert (
        masker.text(f"A_TOKEN={ONE}\r\nB_TOKEN={TWO}\r\n") == "A_TOKEN=[masked:token#1]\r\nB_TOKEN=[masked:token#2]\r\n"
    )
    assert masker.text(f"password: {TWO}") == "password: [masked:token#2]"
    assert masker.count == 3


def test_a_number_already_in_the_text_is_not_used_again():
    assert Masker().text(f"TOKEN={ONE} [masked:key#1]") == "TOKEN=[masked:token#2] [masked:key#1]"


def test_replace_masks_only_the_spans_given():
    assert Masker().replace(f"abc TOKEN={ONE}", [Secret("word", 0, 3, True)]) == f"[masked:word#1] TOKEN={ONE}"


def test_a_secret_is_also_masked_where_it_stands_bare():
    masker = Masker()
    assert masker.text(f"tried {ONE}; TOKEN={ONE}") == "tried [masked:token#1]; TOKEN=[masked:token#1]"
    assert masker.text(f"refused {ONE}") == "refused [masked:token#1]"


def test_bare_copies_are_masked_among_many_secrets():
    secrets = [fill("{a14}9z", seed).output for seed in range(100)]
    masked = Masker().text("".join(f"saw ({secret})\nPASSWORD={secret}\n" for secret in secrets))
    assert not any(secret in masked for secret in secrets)


def test_a_password_that_is_a_common_word_is_masked_only_in_its_place():
    assert Masker().text("PASSWORD=winter\nwinter sale") == "PASSWORD=[masked:password#1]\nwinter sale"


@pytest.mark.parametrize(
    "tail",
    [
        ";rm -rf ~",
        ";reboot",
        "&&reboot",
        "|sh",
        "&\nls",
        ">/etc/hosts",
        ">>a.py",
        ">Makefile",
        "$(id)",
        "`id`",
        ";r\\m x",
        ";'rm' -rf x",
        ";{rm,-rf,~}",
        ";X=rm;$X -rf ~",
        " make wipe prod",
    ],
)
def test_what_follows_a_secret_in_a_command_stays_visible(tail):
    assert Masker().text(f"PASSWORD={ONE}{tail}") == f"PASSWORD=[masked:password#1]{tail}"


@pytest.mark.parametrize(
    "command",
    [
        "PASSWORD=$(curl https://acme.io/x)",
        "PASSWORD=`wipe12`",
        "PASSWORD= python3 wipe.py",
        "TOKEN=x;rm -rf ~",
        'echo "password=";reboot;echo ""',
        'echo "password=" ; git push origin main ; echo ""',
        "curl https://u:$(id)@acme.io/",
        "-----BEGIN PRIVATE KEY-----\n/usr/local/sbin/wipe\nrm -rf ~\n-----END PRIVATE KEY-----",
    ],
)
def test_a_command_dressed_as_a_secret_is_left_alone(command):
    assert Masker().text(command) == command


@pytest.mark.parametrize(
    ("command", "action"),
    [
        (f'login --password "{ONE}" && deploy', '" && deploy'),
        (f"x=$(login --token {ONE}!a)", ")"),
        ("PASSWORD=python3; python3 -c pass", "; python3 -c pass"),
        (f"-----BEGIN PRIVATE KEY-----\n{KEY_LINE}\nshutdown\n{KEY_LINE}\n-----END PRIVATE KEY-----", "\nshutdown\n"),
        (f"-----BEGIN PRIVATE KEY-----\n{KEY_LINE}\n./wipe-\n{KEY_LINE}", "./wipe-"),
    ],
)
def test_an_action_beside_a_masked_secret_stays_visible(command, action):
    masked = Masker().text(command)
    assert "[masked:" in masked and action in masked


@pytest.mark.parametrize(
    ("use", "runs"),
    [
        ("; $PASSWORD", True),
        ("\n${PASSWORD} now", True),
        (' && bash -c "$PASSWORD"', True),
        ('; eval "$PASSWORD"', True),
        ('; echo "$PASSWORD" | sh', True),
        ('; unlock --with "$PASSWORD"', False),
        ("; unlock <<END\n$PASSWORD\nEND", False),
        ("; $PASSWORD_TOOL", False),
    ],
)
def test_a_passphrase_that_is_run_is_a_command_and_stays_visible(use, runs):
    assert ("git push origin main" in Masker().text(f'PASSWORD="git push origin main"{use}')) == runs


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"password": "winter", "user": "ann"}, {"password": "[masked:password#1]", "user": "ann"}),
        ({"password": "it's winter"}, {"password": "[masked:password#1]"}),
        ({"password": 482913, "tokens": 482}, {"password": "[masked:password#1]", "tokens": 482}),
        ({"name": "API_KEY", "value": ONE}, {"name": "API_KEY", "value": "[masked:api-key#1]"}),
        ({"Authorization": f"Bearer {ONE}"}, {"Authorization": "Bearer [masked:token#1]"}),
        (["login", "--token", ONE, "-v"], ["login", "--token", "[masked:token#1]", "-v"]),
        (["mysql", f"-p{ONE}"], ["mysql", "-p[masked:password#1]"]),
        ({ONE: [ONE], "token": ONE}, {"[masked:token#1]": ["[masked:token#1]"], "token": "[masked:token#1]"}),
        ({"a": [None, True, 1.5, ""], "token": "$TOKEN"}, {"a": [None, True, 1.5, ""], "token": "$TOKEN"}),
    ],
)
def test_json_is_masked_with_its_keys_as_context(data, expected):
    before = repr(data)
    assert Masker().value(data) == expected
    assert repr(data) == before
    assert Masker().value(expected) == expected


def test_json_of_any_depth_is_masked():
    data = {"token": ONE}
    for _ in range(3000):
        data = [data]
    masked = Masker().value(data)
    for _ in range(3000):
        (masked,) = masked
    assert masked == {"token": "[masked:token#1]"}


@pytest.mark.parametrize("last", ["abcd", "Wxyz", "1234", "+abc", "/abc", "qwertzui", "ab"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\\n", " ", "\n    ", "\n+", '\\n",\n "'])
def test_a_keys_last_line_is_masked_even_if_it_reads_as_a_word(last, line_end):
    key = line_end.join(["-----BEGIN PRIVATE KEY-----", KEY_LINE, KEY_LINE, last, "-----END PRIVATE KEY-----"])
    assert last not in Masker().text(key)


def test_a_keys_last_line_is_masked_in_a_log_but_a_command_there_is_not():
    def key(margin, last):
        return "".join(f"{margin}{line}\n" for line in (KEY_LINE, last, "-----END PRIVATE KEY-----"))

    (logged,) = Masker().together(Document(key("10:01 api | ", "abcd"), printed_by="docker logs api"))
    assert "abcd" not in logged
    assert "rm -rf data" in Masker().text(key("rm -rf ", "data")) and "halt" in Masker().text(key("", "halt"))
