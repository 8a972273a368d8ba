import subprocess
import sys

import pytest

from jev_mcp.local.secrets import Masker, find_secrets, fingerprint
from tests.made_up import fill, samples, survives

# A 32-digit hash under a name that AMQP uses for something public.
OUT_OF_REACH = {"cat alertmanager.yml"}


def values(text, **options):
    return [text[secret.start : secret.end] for secret in find_secrets(text, **options)]


@pytest.mark.parametrize(
    "sample", [leak for leak in samples("leaks.txt") if leak.command not in OUT_OF_REACH], ids=lambda leak: leak.command
)
def test_a_credential_in_output_is_sure_and_fully_masked(sample):
    sure = [secret for secret in find_secrets(sample.output, command=sample.command) if secret.sure]
    assert not survives(sample, Masker().replace(sample.output, sure))


@pytest.mark.parametrize("sample", list(samples("clean.txt")), ids=lambda sample: sample.command)
def test_output_that_only_resembles_a_leak_is_clean(sample):
    assert values(sample.output, command=sample.command) == []


@pytest.mark.parametrize(
    ("template", "kind"),
    [
        ("found «ghp_{a36}» here", "github-token"),
        ("GITHUB_TOKEN=«ghp_{a36}»", "github-token"),
        (r'{"log": "one\n«ghp_{a36}»\n"}', "github-token"),
        ("?next=%2Fa%3Ft%3D«glpat-{a20}»&x=1", "gitlab-token"),
        ("old-«xoxb-{d12}-{a24}».", "slack-token"),
        ("(«apikey_{a40}»)", "typesafe-key"),
        ("'«vck_{a40}»'", "vercel-token"),
        ("«sk-or-v1-{h64}»\r\n", "openrouter-key"),
        ("caf\u00e9 \u0130 \U0001f511 password: «{a12}9x»\n", "password"),
        ("postgres://app:«{a6}@{a6}»@db/shop", "password"),
        ("Server=db;Password=«{a12}7»;User Id=sa", "password"),
        ("Config(user=ann, password=«hunter2»)", "password"),
        ("  POSTGRES_PASSWORD: «blue_harbor_lamp»\n", "password"),
        ("DB_PASSWORD=${DB_PASSWORD:-«{human}»}", "password"),
        ("DB_PASSWORD=«my.harbor.2024»\n", "password"),
        ("«xoxb-{d10}-{d10}-{w24}»", "slack-token"),
        ("Authorization: Bearer «{jwt}»", "jwt"),
        ("a\n«-----BEGIN PRIVATE KEY-----\n{key}\n-----END PRIVATE KEY-----»\nb", "private-key"),
        ("{esc}[31m«ghp_{esc}[0m{a36}»{esc}[0m", "github-token"),
    ],
)
def test_a_find_has_its_kind_and_covers_exactly_the_credential(template, kind):
    sample = fill(template)
    assert values(sample.output) == sample.secrets
    assert [secret.kind for secret in find_secrets(sample.output)] == [kind]


@pytest.mark.parametrize(
    "template", ['{"key": "{a32}"}', "postgres://postgres:postgres@localhost/shop", "SECRET_KEY=keep-this-very-quiet"]
)
def test_a_doubtful_value_is_found_but_not_sure(template):
    assert [secret.sure for secret in find_secrets(fill(template).output)] == [False]


def test_a_known_key_is_found_wherever_it_stands():
    found = find_secrets("xplainx, token=plain", known=["plain\n", ""])
    assert found == [("configured-key", 1, 6, True), ("configured-key", 15, 20, True)]


@pytest.mark.parametrize(
    ("command", "leaks"),
    [
        ("gh auth token", True),
        ("echo $API_KEY", True),
        ("jq -r .access_token reply.json", True),
        ("git rev-parse fix-token-refresh", False),
        ("echo $API_KEY | sha1sum", False),
        ("TOKEN=$(gh auth token) ./release.sh", False),
        ("jq -r .key cache.json", False),
    ],
)
def test_a_bare_value_is_judged_by_the_command_that_printed_it(command, leaks):
    assert bool(find_secrets(fill("{h40}\n").output, command=command)) is leaks


@pytest.mark.parametrize(
    "unit",
    [
        "\\",
        "token=",
        'password="',
        "ABSK" + "x" * 16 + "/",
        "://a:",
        "a,key,",
        " -p",
        "  password: |\n",
        "acme_aB3dE5fG7hI9jK1lM3nO/",
    ],
)
def test_a_long_repetition_finishes_and_does_not_hide_what_follows(unit):
    sample = fill("\n«ghp_{a36}»")
    text = "-----BEGIN PRIVATE KEY-----" + unit * (60_000 // len(unit)) + sample.output
    assert not survives(sample, Masker().text(text))


def test_a_fingerprint_is_short_and_stable():
    assert fingerprint("abc") == "sha256:ba7816bf8f01cfea"


def test_masking_an_ordinary_command_compiles_and_imports_nothing_costly():
    program = (
        "import sys; before = set(sys.modules)\n"
        "from jev_mcp.local.secrets import Masker, text\n"
        "Masker().text('git status && ls -l src')\n"
        "print(text.regex.cache_info().currsize, {'dataclasses', 'pathlib', 'hashlib'} & set(sys.modules) - before)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], encoding="utf-8").strip() == "0 set()"


@pytest.mark.parametrize(
    ("line", "command", "secret"),
    [
        ("ADMIN_PASSWORD=Tr0ub4dor&horse", "", "Tr0ub4dor&horse"),
        ("MAIL_PASSWORD=qzkd wmre hxlo ptva", "", "qzkd wmre hxlo ptva"),
        ("DB_PASSWORD=harbor42 blue lamp # rotated", "cat .env", "harbor42 blue lamp"),
        ("DB_PASSWORD=harbor42 make deploy", "cat deploy.sh", "harbor42"),
    ],
)
def test_a_printed_password_is_found_to_the_end_of_its_value(line, command, secret):
    text = f"A=1\n{line}\nB=2\n"
    assert [text[each.start : each.end] for each in find_secrets(text, command=command)] == [secret]


@pytest.mark.parametrize("name", ["acme_key", "acmeKey", "acmeKEY", "acmekey", "ACME-KEY", "acme.key", "Acme key"])
@pytest.mark.parametrize("body", ["{a24}", "{h32}", "{uuid}", "{l30}"])
def test_the_key_of_an_unknown_service_is_a_leak_in_any_spelling(name, body):
    sample = fill(f"{name} = «{body}»")
    assert [sample.output[each.start : each.end] for each in find_secrets(sample.output) if each.sure] == sample.secrets


@pytest.mark.parametrize("name", ["cache_key", "buildKey", "s3_key", "the key", "key", "acme_key_id", "public_key"])
def test_a_hash_that_is_the_key_of_something_ordinary_is_clean(name):
    assert values(fill(name + " = {h40}").output) == []


@pytest.mark.parametrize(
    "code",
    [
        "class A(float):\n    pass\nvalue = F('nan')",
        "passValue('str\\x00ing\\u20ac')",
        'log.info("password: %s", password)',
        'USER_PASSWD = "%s:%s" % (user, passwd)',
        "this.apiKey = isApiKeyProvider ? provider : key;",
        "const pass = !!received;",
        "exports.ER_NOT_VALID_PASSWORD = 1819;",
        "sha2_password: AuthPluginDefinition<{",
        "c.signToken=!0}c.method=e.method",
        "paths: ['users.*.password', 'users.*.profile.apiKey']",
        "var password = utils$1.getSafeProp(auth, 'password');",
        "J={username:K,password:X}),zr(i)",
        "def sign(private_key: Ed448PrivateKey) -> bytes:",
        'const METADATA_TOKEN = "x-aws-ec2-metadata-token";',
        "this.addPassword = '#add-password';",
    ],
)
def test_source_code_is_left_as_it_is(code):
    assert Masker().text(code) == code
