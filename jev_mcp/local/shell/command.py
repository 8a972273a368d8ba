"""A command as it would run, and what it can do."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from jev_mcp.local.findings import Finding, leading, quote
from jev_mcp.local.paths import UNKNOWN
from jev_mcp.local.shell.state import NO_MARKS, Shell, Stream
from jev_mcp.verdicts import Verdict

MANY = UNKNOWN + "{input}"  # whatever names `xargs` is fed
# Other names for a program, once a version number is taken off.
ALIASES = {name: name for name in ("python", "pip", "perl", "ruby", "php", "lua", "sqlite", "gpg")}
ALIASES |= {"g" + name: name for name in ("rm", "sed", "awk", "find", "make", "tar", "timeout", "xargs", "dd", "shred")}
ALIASES |= {"py": "python", "pypy": "python", "nodejs": "node", "mawk": "awk", "egrep": "grep", "fgrep": "grep"}
ALIASES |= {"ncat": "nc", "netcat": "nc", "podman": "docker", "nerdctl": "docker", "podman-compose": "docker-compose"}
ALIASES |= {"tofu": "terraform", "oc": "kubectl", "k": "kubectl", "mariadb": "mysql", "flyctl": "fly", "hub": "git"}
ALIASES |= {"awslocal": "aws", "kubecolor": "kubectl", "valkey-cli": "redis-cli", "keydb-cli": "redis-cli"}


class Command:
    def __init__(self, words: Sequence[str], source: Sequence[str], shell: Shell, parent: Command | None) -> None:
        self.words = words
        self.program = program_name(words[0])
        self.args = list(words[1:])
        self.source = source  # the words as they were written, for messages
        self.shell = shell
        self.parent = parent  # the wrapper, shell or script runner that starts this one
        self.origin: str = (parent.reads_from or parent.origin) if parent else ""  # the file in which this was found
        self.reads_from: str = ""  # the file whose commands this one is running
        self.stdin = Stream()
        self.marks = NO_MARKS  # of the data in its arguments
        self.loose = False  # a loop, glob or substitution decides which arguments there are
        self.findings: list[Finding] = []
        self.proved = False

    def finding(self, rule: str, verdict: Verdict, consequence: str, path: str = "") -> Finding:
        where = f" in {quote(self.origin)}" if self.origin else ""
        words = leading(map(spelt, (self.program, *self.args[:80])), 400)
        message = f"{quote(*self.source[:80])}{where} {consequence}"
        return Finding(rule, verdict, readable(message), " ".join(words), readable(path))

    def flagged(self, rule: str, verdict: Verdict, consequence: str) -> Command:
        self.findings.append(self.finding(rule, verdict, consequence))
        return self


class Launch:
    """An effect: another command is started, given as its words or as shell text."""

    def __init__(
        self,
        code: str | Sequence[str],
        *,
        transparent: bool = False,  # the launcher does nothing else, so it is as harmless as what it starts
        fed: bool = False,  # the text's commands read the launcher's input, which is not the text itself
        remote: bool = False,
        windows: bool = False,
        cwd: str = "",
        origin: str = "",
        parameters: Sequence[str] = (),
    ) -> None:
        self.code = code
        self.transparent = transparent
        self.fed = fed
        self.remote = remote
        self.windows = windows
        self.cwd = cwd
        self.origin = origin
        self.parameters = parameters


Effects = Iterable[Finding | Launch]
Handler = Callable[[Command], Effects]


def program_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    name = name.removesuffix(".exe").removesuffix(".cmd").removesuffix(".com").removesuffix(".bat").lstrip("=") or name
    name = name.partition("@")[0] or name
    if name.startswith(("mkfs.", "newfs_", "jev_mcp.")):
        return "jev_mcp" if name[0] == "j" else "mkfs"
    return ALIASES.get(name.rstrip("0123456789."), name)


def readable(text: str) -> str:
    return text.replace(UNKNOWN, "$")


def spelt(word: str) -> str:
    """The word as a rule in the settings would spell it."""
    word = readable(word)
    plain = word and not any(char in word for char in " \t\n\r'\"\\")
    return word if plain else "'" + word.replace("'", "'\"'\"'") + "'"
