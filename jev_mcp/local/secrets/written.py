"""Credentials that a command writes to a file whose name says what they are."""

from collections.abc import Iterator

from jev_mcp.local.credential_names import Role, role_of

from .actions import RUNS_A_FILE, could_be_run
from .certainty import judge
from .reading import Value, read_value
from .shapes import Part, Whole
from .text import Secret

_WORD = r"""(?:"[^"\n]*+"|'[^'\n]*+'|[^\s"';&|<>]++)"""
_PRINT = rf"""(?:echo(?: -[neE]++)*+|printf(?: --)?(?: ["']?%[sb](?:\\+n)?["']?)?) ++(?P<value>{_WORD})"""
_ENCODE = r"(?: *+\| *+base64(?: -\w++| 0)*+)?"
_TEE = r"(?:sudo )?tee(?: -a)? ++"
_STORE = r"(?:docker|podman) secret create |gh secret set |wrangler secret put |gcloud secrets create |vercel env add "
_FILE = r"""["']?(?P<file>[^\s"';&|<>]{1,300}+)["']?"""
_HEREDOC = r"""<<-? ?["']?(?P<end>\w{1,40}+)["']?"""
_BODY = r"[^\n]{0,200}+(?P<value>(?:\n(?!\s*+(?P=end)\b)(?:[^\n<]|<(?!<))*+)++)"

_WRITES = (
    Part(
        "a word printed into a file, or into a store of secrets",
        rf"{_PRINT}{_ENCODE} *+(?:>>? *+|\| *+(?:{_TEE}|{_STORE})){_FILE}",
        *("echo -n x > a", "printf '%s\\n' x | sudo tee a", "echo x | docker secret create a -"),
    ),
    Part("a here-string", rf"(?:cat >>? *+|{_TEE}){_FILE} *+<<< *+(?P<value>{_WORD})", "tee a <<< x"),
    Part("a here-string, with the file last", rf"cat <<< *+(?P<value>{_WORD}) *+>>? *+{_FILE}", "cat <<< x > a"),
    Part("a heredoc", rf"(?:cat *+>>? *+|{_TEE}){_FILE}(?: ?> ?/dev/null)? *+{_HEREDOC}{_BODY}", "cat > a <<E\nx\nE"),
    Part(
        "a heredoc, with the file last",
        rf"cat *+{_HEREDOC} *+(?:>>? *+|\| *+{_TEE}){_FILE}{_BODY}",
        "cat <<'E' > a\nx\nE",
    ),
    Part("PowerShell", rf"(?:Set|Add)-Content (?:-Path )?{_FILE} (?:-Value )?(?P<value>{_WORD})", "Set-Content a 'x'"),
)
_IN_SECRETS = Whole(
    "a plain file in a folder of secrets",
    r"(?:.*[/\\])?\.?(?:secrets?|credentials)[/\\][\w-]++",
    "/run/secrets/db",
    unlike=("secrets/README.md",),
)


def find_written(text: str) -> Iterator[Secret]:
    if not any(word in text for word in ("echo ", "printf ", "<<", "-Content ")):
        return
    runs_a_file = None
    for write in (write for shape in _WRITES for write in shape.each(text)):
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
