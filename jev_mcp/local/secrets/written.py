"""Credentials that a command writes to a file whose name says what they are."""

from collections.abc import Iterator

from jev_mcp.local.credential_names import Role, role_of

from .actions import RUNS_A_FILE, could_be_run
from .certainty import judge
from .reading import Value, read_value
from .shapes import Part, Whole
from .text import Secret

_VALUE = r"""(?P<value>"[^"\n]*+"|'[^'\n]*+'|[^\s"';&|<>]++)"""
_FORMAT = r"""(?: --)?(?: ["']?%[sb](?:\\+n)?["']?)?"""
_ENCODE = r"(?: *+\| *+base64(?: -\w++| 0)*+)?"
_TEE = r"(?:sudo )?tee(?: -a)? ++"
_STORE = r"(?:docker|podman) secret create |gh secret set |wrangler secret put |gcloud secrets create |vercel env add "
_FILE = r"""["']?(?P<file>[^\s"';&|<>]{1,300}+)["']?"""
_HEREDOC = r"""<<-? ?["']?(?P<end>\w{1,40}+)["']?"""
_BODY = r"[^\n]{0,200}+(?P<value>(?:\n(?![ \t]*+(?P=end)\b)(?:[^\n<]|<(?!<))*+)++)"

_INTO_FILE = rf"{_ENCODE} *+(?:>>? *+|\| *+(?:{_TEE}|{_STORE})){_FILE}"
_FROM_INPUT = rf"(?:cat *+>>? *+|tee(?: -a)? ++){_FILE}(?: ?> ?/dev/null)? *+"

# Each under a word that it cannot do without.
_WRITES = {
    "echo ": [
        Part(
            "a word echoed into a file, or into a store of secrets",
            rf"echo(?: -[neE]++)*+ ++{_VALUE}{_INTO_FILE}",
            *("echo -n x > a", "echo x | docker secret create a -"),
        )
    ],
    "printf ": [Part("the same with printf", rf"printf{_FORMAT} ++{_VALUE}{_INTO_FILE}", "printf '%s' x | sudo tee a")],
    "<<": [
        Part("a here-string", rf"{_FROM_INPUT}<<< *+{_VALUE}", "tee a <<< x"),
        Part("a here-string, with the file last", rf"cat <<< *+{_VALUE}{_INTO_FILE}", "cat <<< x > a"),
        Part("a heredoc", rf"{_FROM_INPUT}{_HEREDOC}{_BODY}", "cat > a <<E\nx\nE"),
        Part("a heredoc, with the file last", rf"cat *+{_HEREDOC}{_INTO_FILE}{_BODY}", "cat <<'E' > a\nx\nE"),
    ],
    "-Content ": [
        Part("PowerShell", rf"(?:Set|Add)-Content (?:-Path )?{_FILE} (?:-Value )?{_VALUE}", "Set-Content a x")
    ],
}
_IN_SECRETS = Whole(
    "a plain file in a folder of secrets",
    r"(?:.*[/\\])?\.?(?:secrets?|credentials)[/\\][\w-]++",
    "/run/secrets/db",
    unlike=("secrets/README.md",),
)


def find_written(text: str) -> Iterator[Secret]:
    runs_a_file = None
    shapes = [shape for word, shapes in _WRITES.items() if word in text for shape in shapes]
    for write in (write for shape in shapes for write in shape.each(text)):
        if not (role := _role_of_file(write["file"].removesuffix(".txt"))):
            continue
        value = Value(write["value"], write.start("value"))
        is_heredoc = value.text.startswith("\n")
        if is_heredoc and "\n" not in value.text.strip():  # one line is a value like any other
            value = value.lines()[0] if value.text.strip() else value
        elif not is_heredoc:
            value = read_value(text, value.start) or value
        for secret in judge(role, value):
            runs_a_file = bool(RUNS_A_FILE.fits(text)) if runs_a_file is None else runs_a_file
            if not (runs_a_file and could_be_run(text[secret.start : secret.end])):
                yield secret


def _role_of_file(path: str) -> Role | None:
    name = path.replace("\\", "/").rpartition("/")[2]
    if name.endswith(".key"):
        return Role("key", "randomness")
    if name != "passwd" and (role := role_of(name)) and role.needs != "context":
        return role
    return Role("secret", "symbols") if _IN_SECRETS.fits(path) else None
