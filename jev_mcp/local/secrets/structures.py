"""Credentials that another field of the same JSON or YAML record gives away, in whatever order the fields stand."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from jev_mcp.local.credential_names import Role, role_of

from .certainty import MIXED_WORD, judge
from .cookies import find_in_cookies
from .labels import NAME_LABEL, VALUE_LABEL, is_label, judge_named
from .reading import Value
from .records import Record, records_around
from .shapes import Part, Whole
from .signs import is_manifest
from .text import Secret, from_base64
from .values import is_literal, is_random, is_wordy

_SECRET = Role("secret", "anything")
_PRIVATE_MEMBERS = ("d", "p", "q", "dp", "dq", "qi", "k", "r", "t", "priv")

_SECRET_MARK = Whole.any_of(
    Whole("Terraform's and Azure DevOps' flag", r"(?i:(?:is_?)?(?:sensitive|secret|secured)=true)", "isSecret=true"),
    Whole("a type of value", r"(?i:type=(?:securestring|secret|concealed|sensitive))", "Type=SecureString"),
    Whole("an Azure Key Vault secret", r"id=https://[\w-]+\.vault\.azure\.net/secrets/.*", "id=https://a.vault.azure.net/secrets/b"),
)  # fmt: skip
_KUBERNETES_MARK = Whole(
    "the kind or type of a Kubernetes Secret",
    r"kind=Secret(?:List)?|type=(?:Opaque|kubernetes\.io/[\w-]+)",
    *("kind=Secret", "type=Opaque"),
    unlike=("kind=SecretStore",),
)
_PUBLIC_ENTRY = Whole(
    "an entry of a Secret that is no credential",
    r"(?i).*(?:\.crt|\.pub|user|host|port|namespace|database|name|type|kind|version)",
    *("ca.crt", "username"),
)
_GO_MAP_ENTRY = Part("an entry of a map as Go prints it", r"(?:^map\[| )([\w.-]++):([\w+/=]++)", "map[a:Yg==]")
_BASE64 = Whole("base64", r"(?:[A-Za-z0-9+/]{4})++(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?", "{encoded}")
_IDENTIFIER = Whole("a name in a list of names", r"[A-Za-z]+\d?(?:[-_.*]++[A-Za-z]+\d{0,3})*|[a-z]+\d{3}", "user_id2")


class Structure(NamedTuple):
    about: str
    find: Callable[[str, Record], Iterator[Secret]]
    examples: tuple[str, ...]
    unlike: tuple[str, ...]


def find_in_structures(text: str, lower: str, places: list[int], lists_secrets: bool) -> Iterator[Secret]:
    """`lists_secrets` says that the text is what `kubectl get secret` printed."""
    for record in records_around(text, places, everywhere=lists_secrets or is_manifest(lower, places)):
        for structure in STRUCTURES:
            yield from structure.find(text, record)
        if lists_secrets and (record.name == "data" or _is_data_alone(text, record)):
            yield from _entries(record)
    for entry in _GO_MAP_ENTRY.each(text) if lists_secrets and text.startswith("map[") else ():
        yield from _entry(entry[1], Value(entry[2], entry.start(2)))


def _is_data_alone(text: str, record: Record) -> bool:
    return text.startswith("{") and not record.name and all(_BASE64.fits(value.text) for _, value in record.texts())


def _is_marked(record: Record, mark: Whole) -> bool:
    return any(mark.fits(f"{name}={value.text[:200]}") for name, value in record.texts())


def _values(record: Record) -> Iterator[Value]:
    """What a record gives as its value: a text, a list of them, or one that is wrapped in its type."""
    for name, value in record.fields:
        if VALUE_LABEL.fits(name) and isinstance(value, Record):
            yield from (item for label, item in value.texts() if not label or VALUE_LABEL.fits(label))
        elif VALUE_LABEL.fits(name) and isinstance(value, Value):
            yield value


def _name_and_value(text: str, record: Record) -> Iterator[Secret]:
    names = (name.text for label, name in record.texts() if NAME_LABEL.fits(label) and len(name.text) < 200)
    name = next((name for name in names if name.lower().endswith("cookie") or role_of(name)), None)
    for value in _values(record) if name else ():
        if name and name.lower().endswith("cookie"):
            yield from find_in_cookies(value)
        elif name:
            yield from judge_named(text, name, value)


def _marked_value(text: str, record: Record) -> Iterator[Secret]:
    values = list(_values(record))
    if values and _is_marked(record, _SECRET_MARK):
        yield from (secret for value in values if not is_label(value.text) for secret in judge(_SECRET, value))
    elif any(name == "keyName" for name, _ in record.fields):
        yield from (secret for value in values for secret in judge(Role("key", "randomness"), value))


def _pair(text: str, record: Record) -> Iterator[Secret]:
    if len(record.fields) != 2 or len(items := [item for name, item in record.texts() if not name]) != 2:
        return
    name, value = items
    if name.text.lower().endswith("cookie"):
        yield from find_in_cookies(value)
    elif len(name.text) < 80 and " " not in name.text and (is_random(value.text) or not _IDENTIFIER.fits(value.text)):
        yield from judge_named(text, name.text, value)


def _named_list(text: str, record: Record) -> Iterator[Secret]:
    role = role_of(record.name[-80:])
    if not role or role.needs == "context":
        return
    words = [line for name, item in record.texts() if not name for line in item.lines() if " " not in line.text]
    found = [each for word in words if is_random(word.text) or MIXED_WORD.fits(word.text) for each in judge(role, word)]
    yield from found
    if found and _BASE64.fits(words[-1].text) and not is_wordy(words[-1].text):  # the short last line of a key
        yield found[0]._replace(start=words[-1].start, end=words[-1].end)


def _web_key(text: str, record: Record) -> Iterator[Secret]:
    if any(name == "kty" for name, _ in record.fields):
        primes = (prime for child in record.children() if child.name == "oth" for prime in child.children())
        for name, value in (member for part in (record, *primes) for member in part.texts()):
            if name in _PRIVATE_MEMBERS:
                yield from judge(Role("private-key", "symbols"), value)


def _kubernetes_secret(text: str, record: Record) -> Iterator[Secret]:
    if any(child.name in ("data", "stringData", "items") for child in record.children()) and _is_marked(
        record, _KUBERNETES_MARK
    ):
        items = (item for child in record.children() if child.name == "items" for item in child.children())
        for part in (child for secret in (record, *items) for child in secret.children()):
            if part.name in ("data", "stringData"):
                yield from _entries(part)


def _entries(data: Record) -> Iterator[Secret]:
    for name, value in data.texts():
        yield from _entry(name, value, encoded=data.name != "stringData")


def _entry(name: str, value: Value, encoded: bool = True) -> list[Secret]:
    if _PUBLIC_ENTRY.fits(name) or is_label(value.text):
        return []
    if not (encoded and _BASE64.fits(value.text)):
        return judge(Role("secret", "symbols"), value)
    decoded = from_base64(value.text[:200]).strip()
    if decoded.isascii() and decoded.isprintable():
        is_secret = is_literal(decoded) or "://" in decoded or decoded.startswith("{")
    else:
        is_secret = "\n" in decoded or not is_wordy(value.text)
    return [Secret("secret", value.start, value.end, True)] if is_secret else []


STRUCTURES = (
    Structure(
        "A name in one field and its value in another",
        _name_and_value,
        (
            '[{"ParameterValue": "«{human}»", "ParameterKey": "DBPassword"}]',
            '{"Namespace":"app","OptionName":"API_TOKEN","Kind":{"a":1},"Value":"«{a24}»"}',
            "{'key': 'db.password', 'val': «482913»}",
            '{"key": "api_key", "value": {"stringValue": "«{a24}»"}}',
            '{"name": "Authorization", "values": ["Bearer «{a24}»"]}',
            '{"name": "Cookie", "value": "theme=dark; sid=«{a24}»"}',
            "env:\n- value: «Blue Horse42» # old\n  name: DB_PASSWORD\n- name: HOST\n  value: db-2.internal\n",
            r'{"body": "[{\"value\":\"«{human}»\",\"name\":\"DB_PASSWORD\"}]"}',
        ),
        (
            '[{"name": "DB_PASSWORD"}, {"name": "ID", "value": "{a24}"}]',
            '{"name": "password", "value": "new_pass"}',
        ),
    ),
    Structure(
        "A value that its record marks as secret",
        _marked_value,
        (
            '{"value": "«{human}»", "type": "string", "sensitive": true}',
            '{"Name": "/shop/db", "Value": "«{human}»", "Type": "SecureString"}',
            '[{"keyName": "key1", "permissions": "FULL", "value": "«{b40}»"}]',
        ),
        ('{"value": "{human}", "sensitive": false}',),
    ),
    Structure(
        "A header or setting as a list of two",
        _pair,
        ('[\n  "X-Api-Key",\n  "«{a20}»"\n]', '[["password","«Harbor42!»"]]', "- - X-Auth-Token\n  - «{a20}»\n"),
        ('["password", "password2"]', '["token", "user_id"]'),
    ),
    Structure(
        "A list under a credential's name, such as the lines of a key",
        _named_list,
        ('{"private_key": ["«{b64}»", "«{b64}»", "«{b6}==»"]}', '{"password": ["«Harbor42!»"]}'),
        ('{"password": ["required", "min:8"]}', '{"keys": ["{a24}"]}'),
    ),
    Structure(
        "The private members of a JSON Web Key",
        _web_key,
        (
            '{"d":"«{u86}»","n":"{u86}","p":"«{u43}»","q":"«{u43}»","dp":"«{u43}»","dq":"«{u43}»","qi":"«{u43}»",'
            '"key_ops":["sign"],"kty":"RSA"}',
            "k: «{a43}»\nkty: oct\n",
        ),
        ('{"kty": "EC", "crv": "P-256", "x": "{u43}", "y": "{u43}"}',),
    ),
    Structure(
        "The data of a Kubernetes Secret",
        _kubernetes_secret,
        (
            '{"data": {"dsn": "«{encoded}»", "smtp": "«={a19}»", "username": "YWRtaW4="}, "kind": "Secret"}',
            '{"kind": "SecretList", "items": [{"data": {"dsn": "«{encoded}»"}}]}',
            "kind: ConfigMap\ndata:\n  build: {a24}\n---\nstringData:\n  dsn: «{human}»\nkind: Secret\n",
        ),
        ("kind: Secret\ndata:\n  dsn: {{ .Values.dsn | b64enc }}\n",),
    ),
)
