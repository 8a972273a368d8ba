"""Credentials that stand bare, and are known only by the command that printed them."""

from collections.abc import Iterator

from jev_mcp.local.credential_names import CUES, PASSWORD, Role, role_of

from .certainty import judge
from .reading import Value
from .shapes import Part, Whole
from .text import Secret
from .values import is_digest, is_random, is_wordy

_SECRET = Role("secret", "anything")
_KEY = Role("key", "randomness")

_MOUNTED = Part(
    "a mounted secret, whatever its name", r"\bcat (?:/var)?/run/secrets/[\w.-]++(?!/)", "cat /run/secrets/db"
)
# Commands that print the variable, setting, field or file that their group names.
_READERS = (
    Part("Python's maker of tokens", r"\b(token)_(?:hex|urlsafe)", "secrets.token_hex(32)"),
    Part(
        "echo of one or two variables",
        r"\b(?:echo|printf|Write-\w+)\b[^|;&\n]*?[$%](?:\{|env:)?(\w+)[^|;&\n$]*(?:\$\{?(\w+))?",
        "echo $USER $API_KEY",
    ),
    Part(
        "a look-up of one setting",
        r"(?:printenv|getenv|config(?:ure)?[ :]get|(?:config|output)(?: -[\w-]+)*|-field|--query)[ =(\"']+([\w./:-]+)",
        *("printenv API_KEY", "terraform output -raw db_password"),
    ),
    Part(
        "a file that is shown",
        r"\b(?:cat|head|tail|type|Get-Content)(?: -\w+| \d+)* +[\"']?"
        r"(?:[^\s;|&]*[/\\])?([\w.-]+?)(?:\.txt)?(?![\w./\\-])",
        "head -n 1 conf/password.txt",
    ),
    Part("a field picked by jq or yq", r"\b[jy]q(?: -\w+)* +[\"']?[\w.\[\]]*\.(\w+)", "jq -r .data.token"),
    Part("a variable in Python or Node", r"(?:environ(?:\.get)?[(\[][\"']|process\.env\.)(\w+)", "process.env.API_KEY"),
    Part(
        "a value cut from its line", r"\bgrep(?: -\w+)* +[\"'^]*(\w+)[^|\n]*\| *(?:cut|awk|sed)", "grep PW a | cut -f2"
    ),
)
# Files that do not name their passwords, by a part of the file's name.
_FILES = {
    "userlist.txt": Part("PgBouncer's user and password", r'(?m)^"[^"\n]++" "([^\s"]++)"', '"app" "x"'),
    "pgpass": Part("the fifth field of .pgpass", r"(?m)^(?!#)(?:[^\s:]++:){4}(\S++)", "db:1:shop:app:x"),
    "ap-secrets": Part("the third field for CHAP or PAP", r'(?m)^(?!#)\S++[ \t]++\S++[ \t]++"?([^\s"]++)', "ann * x"),
}
_UNSEEN = Part.any_of(
    Part("output that is captured", r'\w="?\$\([^()]*\)', "T=$(gh auth token)"),
    Part(
        "output that is counted, hashed or handed on",
        r"(?<![^;&\n])[^;&\n]*\| *(?:wc|sha\d*sum|md5(?:sum)?|curl|\S+ (?:auth )?login)\b",
        "echo $T | wc -c",
    ),
)
_OTHER_OUTPUT = Whole(
    "what other commands on the line print: a variable, a rule, a count, an object or a label",
    r"(?:[A-Z_]{3,}|[a-z_]{5,})=[^=]*|[-=#]{2}.*|\d{1,5}|\{.*:.*|\w+:",
    *("PORT=80", "-----", "41", "Done:"),
)
_SOURCE_FILE = Whole(
    "code, which is named for its subject",
    r".+\.(?:pyi?|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|php|swift|[ch](?:pp)?)",
    "secrets.py",
    unlike=("secrets.txt", "tokens.md"),
)
_KEY_FILE = Part(
    "a key's file", r"(?:\bid_(?:rsa|dsa|ecdsa|ed25519)|\.key|key\.pem)(?![\w.-])", "id_rsa", unlike=("id_rsa.pub",)
)
_KEY_LINES = Part("lines of a key", r"(?m)^[A-Za-z0-9+/=]{60,76}+(?:\r?\n[A-Za-z0-9+/=]{16,76}+)*(?=\r?$)", "{key}")
_ONLY_WORD = Part("a line of one word", r"""(?m)^[ \t]*+"?([^\s"]++)"?[ \t\r]*$""", '"x"', unlike=("a b",))
_VALUE_FIELD = Part(
    "a JSON field for a value", r'"(?:[Vv]alue|[Kk]ey\d?|plaintext|computed)": ?"([^\s"\\]++)"', '"key1":"x"'
)
_LAST_WORD = Part("a long word that ends a line", r"(?m) ([\w+/.=-]{16,}+)\r?$", "it is {a16}")


def find_printed(text: str, command: str) -> Iterator[Secret]:
    command = command[:2000]
    for name, line in _FILES.items():
        if name in command:
            yield from _judged(PASSWORD, text, line)
    if ("id_" in command or "key" in command) and "-----" not in text and _KEY_FILE.fits(command):
        yield from _slices_of_key(text)
    if not command or len(text) > 20_000:
        return
    echoed = "echo" in command or "printf" in command
    is_hinted = any(cue in command.lower() for cue in CUES)
    # Following a command loads what is known of programs, so it waits for a sign that there may be something to find.
    candidates = (text[secret.start : secret.end] for secret in _bare_values(_SECRET, text, echoed))
    if any(is_hinted or not is_wordy(word) for word in candidates):
        role = _role_by_program(command) or (_role_by_name(command) if is_hinted else None)
        yield from _bare_values(role, text, echoed) if role else ()


def _bare_values(role: Role, text: str, echoed: bool) -> Iterator[Secret]:
    alone = "\n" not in text.strip()
    for secret in _judged(role, text, _ONLY_WORD):
        word = text[secret.start : secret.end]
        if not _OTHER_OUTPUT.fits(word) and (alone or not is_wordy(word)):
            yield secret
    yield from _judged(role, text, _VALUE_FIELD)
    for secret in _judged(role, text, _LAST_WORD) if echoed else ():
        if is_random(word := text[secret.start : secret.end]) and (alone or not is_digest(word)):
            yield secret


def _slices_of_key(text: str) -> Iterator[Secret]:
    """Lines from the middle of a key file have neither marker."""
    for lines in _KEY_LINES.each(text):
        if not is_digest(lines[0]):
            yield Secret("private-key", *lines.span(), True)


def _judged(role: Role, text: str, shape: Part) -> Iterator[Secret]:
    for match in shape.each(text):
        yield from judge(role, Value(match[1], match.start(1)))


def _role_by_program(command: str) -> Role | None:
    """That of a credential which a program prints, and which nothing after it captures."""
    from jev_mcp.local.trace import trace_text

    for kind, source in sorted(trace_text(command).shown.marks):
        if kind == "minted":  # a random string is made for many other ends
            return _KEY if any(cue in source for cue in CUES) else Role("key", "context")
        if kind in ("secret", "digested") and " " in source and not source.startswith(("/", "~", ".")):  # no file
            return role_of(source) or _SECRET
    return None


def _role_by_name(command: str) -> Role | None:
    shown = _UNSEEN.compiled.sub(" ", command)
    if _MOUNTED.fits(shown):
        return _SECRET
    for reader in _READERS:
        for match in reader.each(shown):
            for name in filter(None, match.groups()):
                if name not in ("PWD", "passwd") and not _SOURCE_FILE.fits(name) and (role := role_of(name)):
                    return _KEY if name.endswith(".key") else role
    return None
