"""Credentials that stand bare, and are known only by the command that printed them."""

from collections.abc import Iterator

from jev_mcp.local.credential_names import CUES, PASSWORD, TOKEN, Role, role_of

from .certainty import judge
from .reading import Value
from .text import Secret, regex
from .values import is_digest, is_random, is_wordy

_SECRET = Role("secret", "anything")
_KEY = Role("key", "randomness")

# Commands whose purpose is to print a credential.
_PRINTERS = (
    (TOKEN, "auth token, auth:token, print-access-token, print-identity-token, get-access-token, get-token, whoami -t"),
    (TOKEN, "get-authorization-token, create token, token create, tokens create, token new, token issue, print token"),
    (PASSWORD, "get-login-password, find-generic-password, find-internet-password, pass show, gopass , keyring get"),
    (_SECRET, "op read, op item get, bw get, secret-tool lookup, secrets versions access, get-secret-value"),
    (_SECRET, "secret get, secrets get, keyvault secret show, --with-decryption, vault kv get, vault read"),
    (_SECRET, "cat /run/secrets/, get secret"),
    (_KEY, "wg genkey, wg genpsk, keys list, token_hex, token_urlsafe, rails secret, rake secret, gen.secret"),
    (Role("key", "context"), "openssl rand, pwgen"),
)
# Commands that print the variable, setting, field or file that they name.
_READERS = (
    r"\b(?:echo|printf|Write-\w+)\b[^|;&\n]*?[$%](?:\{|env:)?(\w+)[^|;&\n$]*(?:\$\{?(\w+))?",
    r"(?:printenv|getenv|config(?:ure)?[ :]get|(?:config|output)(?: -[\w-]+)*|-field|--query)[ =(\"']+([\w./:-]+)",
    r"\b(?:cat|head|tail|type|Get-Content)(?: -\w+| \d+)* +[\"']?(?:[^\s;|&]*[/\\])?([\w.-]+?)(?:\.txt)?(?![\w./\\-])",
    r"\b[jy]q(?: -\w+)* +[\"']?[\w.\[\]]*\.(\w+)",
    r"(?:environ(?:\.get)?[(\[][\"']|process\.env\.)(\w+)",
    r"\bgrep(?: -\w+)* +[\"'^]*(\w+)[^|\n]*\| *(?:cut|awk|sed)",
)
# Files that do not name their passwords: a part of the file's name, and the line up to and with the password.
_FILES = (
    ("userlist.txt", r'"[^"\n]++" "([^\s"]++)"'),
    ("pgpass", r"(?:[^\s:]++:){4}(\S++)"),
    ("ap-secrets", r'\S++[ \t]++\S++[ \t]++"?([^\s"]++)'),
)
# What is captured, counted, hashed or handed on does not reach the output.
_UNSEEN = r"""\w="?\$\([^()]*\)|(?<![^;&\n])[^;&\n]*\| *(?:wc|sha\d*sum|md5(?:sum)?|curl|\S+ (?:auth )?login)\b"""
# Other commands on the line print words too: another variable, a rule, a count.
_OTHER_OUTPUT = r"(?:[A-Z_]{3,}|[a-z_]{5,})=[^=]*|[-=#]{2}.*|\d{1,5}|\{.*:.*|\w+:"
_KEY_FILE = r"(?:\bid_(?:rsa|dsa|ecdsa|ed25519)|\.key|key\.pem)(?![\w.-])"


def find_printed(text: str, command: str) -> Iterator[Secret]:
    command = command[:2000]
    for name, line in _FILES:
        if name in command:
            yield from _judged(PASSWORD, text, f"(?m)^(?!#){line}")
    if ("id_" in command or "key" in command) and "-----" not in text and regex(_KEY_FILE).search(command):
        yield from _slices_of_key(text)
    if command and len(text) <= 20_000 and (role := _role_of_output(command)):
        yield from _bare_values(role, text, echoed="echo" in command or "printf" in command)


def _bare_values(role: Role, text: str, echoed: bool) -> Iterator[Secret]:
    alone = "\n" not in text.strip()
    for secret in _judged(role, text, r"""(?m)^[ \t]*+"?([^\s"]++)"?[ \t\r]*$"""):
        word = text[secret.start : secret.end]
        if not regex(_OTHER_OUTPUT).fullmatch(word) and (alone or not is_wordy(word)):
            yield secret
    yield from _judged(role, text, r'"(?:[Vv]alue|[Kk]ey\d?|plaintext|computed)": ?"([^\s"\\]++)"')
    for secret in _judged(role, text, r"(?m) ([\w+/.=-]{16,}+)\r?$") if echoed else ():
        if is_random(word := text[secret.start : secret.end]) and (alone or not is_digest(word)):
            yield secret


def _slices_of_key(text: str) -> Iterator[Secret]:
    """Lines from the middle of a key file have neither marker."""
    for lines in regex(r"(?m)^[A-Za-z0-9+/=]{60,76}+(?:\r?\n[A-Za-z0-9+/=]{16,76}+)*(?=\r?$)").finditer(text):
        if not is_digest(lines[0]):
            yield Secret("private-key", *lines.span(), True)


def _judged(role: Role, text: str, pattern: str) -> Iterator[Secret]:
    for match in regex(pattern).finditer(text):
        yield from judge(role, Value(match[1], match.start(1)))


def _role_of_output(command: str) -> Role | None:
    phrases = [(role, phrase) for role, row in _PRINTERS for phrase in row.split(", ") if phrase in command]
    if not phrases and not any(cue in command.lower() for cue in CUES):
        return None
    shown = regex(_UNSEEN).sub(" ", command)
    for printed, phrase in phrases:
        if phrase in shown and "name" not in shown.partition(" -o")[2]:  # a list of names is no secret
            return printed
    for reader in _READERS:
        for match in regex(reader).finditer(shown):
            for name in filter(None, match.groups()):
                if name not in ("PWD", "passwd") and (role := role_of(name)):
                    return _KEY if name.endswith(".key") else role
    return None
