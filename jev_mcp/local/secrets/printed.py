"""Credentials that stand bare, and are known only by the command that printed them."""

from collections.abc import Iterator

from .reading import Value, judge
from .names import PASSWORD, TOKEN, Role, role_of
from .text import Secret, regex
from .values import is_digest, is_random, is_wordy

_SECRET = Role("secret", "anything")

# Commands whose whole purpose is to print a credential.
_PRINTERS = (
    (TOKEN, r"auth[ :]token|(?:print|get)-(?:access|identity|authorization)-token|create token|token create|whoami -t"),
    (TOKEN, r"tokens? (?:new|print|issue)|print token|get-(?:session-)?token"),
    (
        PASSWORD,
        r"get-login-password|find-(?:generic|internet)-password|\b(?:go)?pass (?:show )?\w+/|\bpass show|keyring get",
    ),
    (
        _SECRET,
        r"\bop (?:read|item get)|\bbw get|secret-tool lookup|secrets versions access|get-secret-value|secrets? get",
    ),
    (
        _SECRET,
        r"keyvault secret show|--with-decryption|vault (?:kv get|read)|get secrets? .*(?:\.data|base64)|/run/secrets/",
    ),
    (Role("key", "randomness"), r"wg gen(?:key|psk)|keys list|token_(?:hex|urlsafe)|(?:rails|rake) secret|gen\.secret"),
    (Role("key", "context"), r"openssl rand|pwgen"),
)
# Commands that print the variable, setting, field or file that they name.
_READERS = (
    r"\b(?:echo|printf|Write-\w+)\b[^|;&\n]*?[$%](?:\{|env:)?(\w+)[^|;&\n$]*(?:\$\{?(\w+))?",
    r"\b(?:printenv|getenv|config(?:ure)?[ :]get|config(?: --\w+)*|output(?: -\w+)*|-?-(?:field|query)|-field)[ =(]+[\"']?([\w./:-]+)",
    r"\b(?:cat|head|tail|type|Get-Content)(?: -\w+| \d+)* +[\"']?(?:[^\s;|&]*[/\\])?([\w.-]+?)(?:\.txt)?(?![\w./\\-])",
    r"\b(?:jq|yq|jsonpath|environ|process\.env)\b[^|;&\n]*[.\"'](\w+)",
    r"\bgrep(?: -\w+)* +[\"'^]*(\w+)[^|\n]*\| *(?:cut|awk|sed)",
)


def find_printed(text: str, command: str) -> Iterator[Secret]:
    command = command[:2000]
    if "pgpass" in command.lower():
        yield from _judged(PASSWORD, text, r"(?m)^(?!#)(?:[^\s:]++:){4}(\S++)")
    if "-secrets" in command:  # PPP's client, server, secret and address
        yield from _judged(PASSWORD, text, r'(?m)^(?!#)\S++[ \t]++\S++[ \t]++"?([^\s"]++)"?[ \t]++[*\d]')
    if "id_" in command or "key" in command:
        yield from _key_lines(text, command)
    if not command or len(text) > 20_000 or not (role := _role_of_output(command)):
        return
    alone = "\n" not in text.strip()
    for secret in _judged(role, text, r"""(?m)^[ \t]*+"?([^\s"]++)"?[ \t\r]*$"""):
        word = text[secret.start : secret.end]
        # Other commands on the line print words too: a folder, a commit, another variable.
        if not regex(r"(?:[A-Z_]{3,}|[a-z_]{5,})=[^=]*|[-=#]{2}.*|\d{1,5}|\{.*:").fullmatch(word) and (
            alone or not is_wordy(word)
        ):
            yield secret
    yield from _judged(role, text, r'"(?:[Vv]alue|[Kk]ey\d?|plaintext|computed)": ?"([^\s"\\]++)"')
    if command.lstrip().startswith(("echo", "printf")):
        for secret in _judged(role, text, r"(?m) ([\w+/.=-]{16,}+)\r?$"):
            if is_random(word := text[secret.start : secret.end]) and (alone or not is_digest(word)):
                yield secret


def _key_lines(text: str, command: str) -> Iterator[Secret]:
    """A slice from the middle of a key file has neither marker."""
    if "-----" not in text and regex(r"(?:\bid_(?:rsa|dsa|ecdsa|ed25519)|\.key|key\.pem)(?![\w.-])").search(command):
        for lines in regex(r"(?m)^(?:[A-Za-z0-9+/=]{60,76}+\r?\n)*[A-Za-z0-9+/=]{60,76}+(?=\r?$)").finditer(text):
            if not is_digest(lines[0]):
                yield Secret("private-key", *lines.span(), True)


def _judged(role: Role, text: str, pattern: str) -> Iterator[Secret]:
    for match in regex(pattern).finditer(text):
        if secret := judge(role, Value(match[1], match.start(1))):
            yield secret


def _role_of_output(command: str) -> Role | None:
    if not regex(r"(?i)pass|pw|secret|token|key|auth|cred|_pat|jwt|op |bw |vault|decrypt|rand|whoami|psk").search(
        command
    ):
        return None
    # What is captured, counted, hashed or handed on does not reach the output.
    command = regex(r"\w=\"?\$\([^()]*\)|[^;&\n]*\| *(?:wc|sha\d*sum|md5(?:sum)?|curl|\S+ (?:auth )?login)\b").sub(
        " ", command
    )
    for role, pattern in _PRINTERS:
        if regex(pattern).search(command):
            return role
    for reader in _READERS:
        for match in regex(reader).finditer(command):
            for name in filter(None, match.groups()):
                if name not in ("PWD", "passwd") and (role := role_of(name)):
                    return Role(role.kind, "randomness") if name.endswith(".key") else role
    return None
