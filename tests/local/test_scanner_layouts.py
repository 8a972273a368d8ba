"""Credentials in quotes, files, records and tables. `«...»` marks all that must be found, and nothing else may be."""

import json

import pytest

from jev_mcp.local.secrets import Masker, find_secrets
from tests.made_up import fill, survives


def assert_finds_what_is_marked(template):
    sample = fill(template)
    assert [sample.output[secret.start : secret.end] for secret in find_secrets(sample.output)] == sample.secrets


@pytest.mark.parametrize(
    "template",
    [
        "DB_PASSWORD='«Blue Horse42»' make run",
        'export DB_PASSWORD="«open the door»" && make run',
        "DB_PASSWORD=$'«Blue Horse42»' make",
        "PGPASSWORD=«Blue\\ Horse42» psql",
        "password: «Blue Horse42»\nuser: ann",
        "DB_PASS='«blue horse»' make run",
        "tool --password '«Blue Horse42»' --force",
        "tool --password '«my old password»' deploy the shop",
        'tool --password="«Blue Horse»" deploy',
        "mysql -u root -p'«Blue Horse42»' shop",
        "curl -u 'ann:«Blue Horse42»' https://acme.io",
        "don't run DB_PASSWORD='«Blue Horse42»' make",
        r'{"command": "DB_PASSWORD=\"«Blue Horse42»\" make run"}',
        '{"password": "«Blue & 42 Horses!»"}',
        '{"password": "«it\'s winter»"}',
        "CREATE USER a IDENTIFIED BY '«Blue Horse42»';",
        '{"password": "Must be at least 8 characters"}',
        'option("--password", "The password to use")',
        "DB_PASSWORD='your password here'",
    ],
)
def test_a_quoted_password_may_hold_spaces(template):
    assert_finds_what_is_marked(template)


@pytest.mark.parametrize(
    ("command", "action"),
    [
        ("PASSWORD='wipe prod42'; $PASSWORD", "wipe prod42"),
        ('env "PASSWORD="x1 wipe prod""', "wipe prod"),
        ("echo 'PASSWORD=' && w1 prod && echo ''", "w1 prod"),
        ('PASSWORD="Blue $(wipe prod)" make', "$(wipe prod)"),
        ("PASSWORD='rm -rf build2' make", "rm -rf build2"),
        ('echo "password="Horse42\nwipe prod\necho ""', "wipe prod"),
        ("password: |\n  Horse42\n  wipe prod\n", "wipe prod"),
        ("echo 'wipe prod42' > db_password; sh db_password", "wipe prod42"),
        ("echo Horse42 > db_password; wipe prod", "> db_password; wipe prod"),
        ("cat > db_password <<E\nHorse42\nE\nWipe42 prod", "Wipe42 prod"),
    ],
)
def test_words_that_a_shell_would_run_stay_visible(command, action):
    assert action in Masker().text(command)


@pytest.mark.parametrize(
    "template",
    [
        "echo «{human}» > secrets/db_password",
        "echo -n '«Blue Horse42»' >> /run/secrets/db && chmod 600 /run/secrets/db",
        "printf '%s' «{a24}» > ~/.vault-token",
        'printf "«{human}»\\n" > password.txt',
        "echo «{human}» | sudo tee /etc/app/db_password > /dev/null",
        "echo «{human}» | docker secret create db_password -",
        "tee api_key <<< «{a24}»",
        "cat > secrets/db_password <<'EOF'\n«{word}»\nEOF\nls",
        "cat <<EOF | sudo tee api_token\n«{a24}»\n«{a24}»\nEOF",
        "Set-Content -Path db_password.txt -Value '«{human}»'",
        "echo $DB_PASSWORD > secrets/db_password",
        "echo {human} > build/version",
        "echo 'export const a1 = 2' > src/password.ts",
        "echo '*.txt' > secrets/.gitignore",
    ],
)
def test_a_value_is_known_by_the_file_that_it_is_written_to(template):
    assert_finds_what_is_marked(template)


@pytest.mark.parametrize(
    "template",
    [
        r'{"password": "«{a14}»\n«second»"}',
        r'{"password": "«{a14}»\n"}',
        'API_TOKEN="«{a24}»\n«{a24}»"\nPORT=80',
        "db:\n  password: |\n    «{a14}»\n    «Blue Horse42»\n  host: db2\n",
        'secret = """\n«{a24}»\n«{a24}»\n"""',
        '{"token": "«{a9000}»"}',
        r'"{\"token\": \"«{a9000}»\"}"',
        '[{"value": "«{a9000}»", "name": "API_TOKEN"}]',
        "- value: «{a9000}»\n  name: API_TOKEN\n",
        '{"password": «1111», "tokens": 48291, "pass": 1204}',
        "password: «482913»\n",
    ],
)
def test_a_value_may_be_long_or_a_number_or_of_several_lines(template):
    assert_finds_what_is_marked(template)


@pytest.mark.parametrize(
    "template",
    [
        "NAME,VALUE\nDB_PASSWORD,«{human}»\nPORT,5432\n",
        '\ufeffValue;Note;Key\r\n«{word}»;"old; rotate";DB_PASSWORD\r\n\r\n«{a24}»;;API_KEY\r\nshop2;;DB_NAME',
        'Settings\n"name","value"\n"smtp password","«Blue, Horse42»"\n',
        "name\tscope\tvalue\nAPI_KEY\tprod\t«{a24}»\n",
        "name, value\nDB_PASSWORD, «{human}»\n",
        "ParameterKey=DBPassword,ParameterValue=«{a14}7»",
        '{"password": {"value": "«{human}»"}}',
        "headers:\n- [X-Api-Key, «{a20}»]\n",
        "PORT,5432\nDB_PASSWORD,«{human}»\n",
        'user,note,password\nann,"a, b",«{word}»\nbob,,«Blue Horse42»\n',
        "  1\tenv:\n  2\t- value: «{human}»\n  3\t  name: DB_PASSWORD\n",
    ],
)
def test_a_value_is_known_by_its_row_or_header(template):
    assert_finds_what_is_marked(template)


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize(
    "template",
    [
        '{"apiVersion": "v1", "data": {"dsn": "«{encoded}»"}, "metadata": {"name": "db"}, "kind": "Secret"}',
        '{"kty": "RSA", "n": "{u342}", "d": "«{u342}»", "p": "«{u171}»", "qi": "«{u171}»"}',
        '{"ParameterKey": "DBPassword", "UsePreviousValue": false, "ParameterValue": "«{human}»"}',
        '{"Name": "/prod/db/password", "Version": 3, "Value": "«{human}»"}',
        '{"headers": [["Accept", "*/*"], ["Authorization", "Bearer «{a20}»"], ["Cookie", "sid=«{a24}»"]]}',
        r'{"source": ["-----BEGIN PRIVATE KEY-----\n", "«{b64}»\n", "«{b10}==»\n", "-----END PRIVATE KEY-----"]}',
    ],
)
def test_json_is_masked_in_any_layout_and_stays_json(template, order, indent):
    sample = fill(template)
    text = json.dumps(dict(order(json.loads(sample.output).items())), indent=indent, separators=(",", ":"))
    masked = Masker().text(text)
    assert not survives(sample, masked)
    assert json.loads(masked).keys() == json.loads(text).keys()


@pytest.mark.parametrize(
    "template",
    [
        "<table><tr><th>User</th><th>Password</th></tr><tr><td>ann</td><td>«Harbor42»</td></tr></table>",
        "<TR><TD>User<TD><b>Password</b>\n<TR><TD>ann<TD>\n  <code>«winter»</code> <button>Copy42</button>",
        '<tr><th colspan="2">Who</th><th><a href="?s">API key</a></th></tr><tr><td>a<td>b7c8d9<td>«{a24}»</td></tr>',
        r'{"html": "<tr><th>Senha<\/th><\/tr>\n<tr><td>\n«Blue Horse42»\n<\/td><\/tr>"}',
        "<tr><td>Password:</td><td>«Harbor42»</td></tr><tr><td>Room42</td><td>Floor12</td></tr>",
        "<dl><dt>Password</dt><dd>«Harbor42»</dd><dt>Host</dt><dd>build42</dd></dl>",
        "<table><tr><th>Password</th></tr></table><table><tr><td>Rooms</td></tr><tr><td>Harbor42</td></tr></table>",
        "<tr><th>Password</th></tr><tr><td>{{ user.password }}<tr><td>********<tr><td>Change<tr><td><a>renew</a>",
        "<tr><th>User<th>Password<tr><td>ann<td>«Harbor42&amp;x9»<tr><td>bob<td>«Lan&#39;tern77»",
        "<tr><td>Password<td>«Harbor42»&amp;reboot",
        "<tr><th>Team<th>Password<th>Room<tr><td rowspan=2>a<td>«Harbor42»<td>Floor11<tr><td>«Lantern77»<td>Floor12",
        "<tr><th>User<th>Password<tr><th colspan=2>Staff<tr><td>ann<td>«Harbor42»",
        "<table><tr><td colspan=2>Accounts<tr><td>User<td>Password<tr><td>ann<td>«Harbor42»",
        '<tr><td>Password<td><input readonly value="«Harbor42»"><input value="Copy42" type="button">',
        '<tr><th>User<th>Password<tr><td>ann<td><a href="#c">«Harbor42»</a><tr><td>bob<td><a><b>«Lantern77»</b></a>',
        '<tr><td>API key<td><a href="/k">«{a24}»</a> <a href="/r">Rotate</a>',
        "<tr><th>Password<tr><td><a>Reset-password</a><tr><td><a>Change in 30 days</a><tr><td><a>ann@acme.io</a>",
        "<table><tr><th>User<th>Password<tr><td><table><tr><td>ann<td>Floor12</table><td>«Harbor42»"
        "<tr><td>bob<td>«Lantern77»</table><table><tr><td>a<td>Floor13</table>",
        "<table><tr><th>User<th>Password<tr><td>ann<td><table><tr><td>«Harbor42»<td>Copy</table></table>",
        '<dl><dt>pass</dt><dd><a href="api.html#xsltEvalXPathStringNs">xsltEvalXPathStringNs</a></dd></dl>',
        "<table><tr><td>Password<td><dl><dt>Room</dl>«Harbor42»</table>",
        "<table><tr><td>Login<td><table><tr><th>Password<tr><td>«Harbor42»</table><td>Floor12",
        "<tr><td>password</td><td>string</td><td>The password to use</td></tr>",
    ],
)
def test_a_cell_of_a_web_page_is_known_by_its_heading(template):
    assert_finds_what_is_marked(template)


@pytest.mark.parametrize(
    "template",
    [
        '{"passwords": {"ann": "«Harbor42»", "bob": "«winter»"}, "room": "Floor12"}',
        '{"passwords": {"prod": {"ann@acme.io": "«Blue Horse42»"}}}',
        '{"user_passwords": ["«Harbor42»", "«{a20}»"]}',
        r'{"body": "{\"passwords\": {\"ann\": \"«Harbor42»\"}}"}',
        "PASSWORDS = {'ann': '«Harbor42»'}",
        "passwords:\n  ann: «Harbor42»\n  bob: «Blue Horse42» # old\nroom: Floor12\n",
        '[passwords]\nann = "«Harbor42»"\nbob=«Lantern77»\n[rooms]\nann = "Floor12"\n',
        '{"passwords": {"reset": "Your password has been reset.", "algorithm": "argon2id", "strength": "medium"}}',
        'PASSWORDS = ("«Harbor42»", "«Lantern77»")',
        *("DB_PASSWORDS=«weak42»", "DB_PASSWORDS=«weak42,other77»", 'db_passwords: "«weak42»"', "PASSWDS=«weak42»"),
        *("KEY_PASSPHRASES=«weak42»", '{"passcodes": "«weak42»"}', "SMTP_PWDS=«weak42»", "run --passwords «weak42»"),
        *("API_TOKENS=«k3x9q7w2z8»", "APP_SECRETS=«weak42»"),
        *("SAVE_PASSWORDS=always", "MAX_PASSWORDS=100000", "passwords = load(path)", "Passwords: required"),
        *("RATE_LIMIT_TOKENS=100/minute", "TRAIN_TOKENS=10B_fineweb"),
        *("HASH_PASSWORDS=argon2id", "MAX_TOKENS=4096", "INPUT_TOKENS=1234567890", "passwords = passwords2"),
        "passwords:\n  hasher: bcrypt\n  scheme: pbkdf2_sha256\n  next: argon2id\n",
        "passwords:\n  sender: noreply\n  subject: Reset instructions\n",
    ],
)
def test_what_stands_under_passwords_is_one(template):
    assert_finds_what_is_marked(template)


@pytest.mark.parametrize(
    "word",
    [
        "contraseña",
        "Passwort",
        "Mot de passe",
        "senha",
        "hasło",
        "Пароль",
        "ŞİFRE",
        "SIFRE",
        "数据库密码",
        "パスワード",
        "비밀번호",
    ],
)
@pytest.mark.parametrize(
    "layout", ["{}: «Harbor42»", "{}\uff1a«Harbor42»", '{{"{}": "«winter»"}}', "id,teléfono,{}\n1,555,«Harbor42»\n"]
)
def test_a_password_is_named_in_any_common_language(word, layout):
    assert_finds_what_is_marked(layout.format(word))
    assert "Harbor42" not in str(Masker().value({word: "Harbor42"})) + Masker().text(json.dumps({word: "Harbor42"}))


@pytest.mark.parametrize(
    "template",
    [
        "Mi contraseña es «Harbor42» y tu contraseña es «Lantern77»",
        "Das Passwort ist «Harbor42»",
        "mot de passe : «Harbor42»",
        "密码是«Harbor42»",
        "数据库密码是«Harbor42»\uff0c请保存",
        "パスワード\uff1a«Harbor42»\u3002",
        "密码\uff1amd5\uff0c加密",
        "DB_CONTRASEÑA=«contraseña42»",
        "Contraseña: obligatoria",
        "La contraseña es incorrecta",
        "Пароль: обязательное поле",
        "// 密码: md5加密",
        '{"contraseña": "Contraseña", "mot de passe": "Mot de passe"}',
    ],
)
def test_a_sentence_in_another_language_gives_a_password_or_only_speaks_of_one(template):
    assert_finds_what_is_marked(template)
