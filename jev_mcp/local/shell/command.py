"""A command as it would run, and what it can do."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from jev_mcp.local.findings import Finding, Scene, leading, quote
from jev_mcp.local.paths import UNKNOWN, absolute, canonical, is_absolute
from jev_mcp.verdicts import Verdict

MANY = UNKNOWN + "{input}"  # whatever names `xargs` is fed
# Other names for a program, once a version number is taken off.
ALIASES = {name: name for name in ("python", "pip", "perl", "ruby", "php", "lua", "sqlite", "gpg")}
ALIASES |= {"g" + name: name for name in ("rm", "sed", "awk", "find", "make", "tar", "timeout", "xargs", "dd", "shred")}
ALIASES |= {"py": "python", "pypy": "python", "nodejs": "node", "mawk": "awk", "egrep": "grep", "fgrep": "grep"}
ALIASES |= {"ncat": "nc", "netcat": "nc", "podman": "docker", "nerdctl": "docker", "podman-compose": "docker-compose"}
ALIASES |= {"tofu": "terraform", "oc": "kubectl", "k": "kubectl", "mariadb": "mysql", "flyctl": "fly", "hub": "git"}


# Where some data has been, as pairs of a kind and a source. The kinds: "secret" (a credential, in plain view),
# "digested" (one that went through a program which may not print it), "secret-variable", "environment", "file",
# "download" and "decoded".
Marks = frozenset[tuple[str, str]]
NO_MARKS: Marks = frozenset()


def marked(marks: Marks, *kinds: str) -> str:
    """The source of a mark of one of these kinds, or nothing."""
    return min((source for kind, source in marks if kind in kinds), default="")


class Stream:
    """What is known of some data: in a pipe, a variable, or a file that the same call wrote."""

    __slots__ = ("marks", "text")

    def __init__(self, text: str | None = None, marks: Marks = NO_MARKS) -> None:
        self.text = text
        self.marks = marks


def joined(streams: Sequence[Stream]) -> Stream:
    if len(streams) == 1:
        return streams[0]
    marks = NO_MARKS.union(*(stream.marks for stream in streams))
    if streams and not any(stream.text for stream in streams) and any(stream.text is None for stream in streams):
        return Stream(None, marks)
    return Stream("".join(UNKNOWN + "(...)\n" if stream.text is None else stream.text for stream in streams), marks)


class Shell:
    """The state that one command leaves for the next."""

    __slots__ = ("cwd", "files", "scene", "variables", "windows")

    def __init__(self, scene: Scene, windows: bool = False) -> None:
        self.scene = scene
        self.cwd = scene.cwd
        self.windows = windows
        self.variables: dict[str, list[Stream]] = {}  # every value that each may hold
        self.files: dict[str, Stream] = {}

    def absolute(self, path: str) -> str:
        return absolute(path, self.cwd, self.scene.home)

    def resolve(self, path: str) -> str:
        return canonical(self.absolute(path), self.scene.home)

    def read(self, path: str) -> str | None:
        """The file's text: as this call would leave it, or else from the disk if the caller is local."""
        if written := self.files.get(self.resolve(path)):
            return written.text
        path, read_file = self.absolute(path), self.scene.read_file
        return read_file(path) if read_file and is_absolute(path) and UNKNOWN not in path else None


class Command:
    __slots__ = (
        *("args", "findings", "loose", "marks", "origin", "parent", "program", "proved", "shell", "source", "stdin"),
        "words",
    )

    def __init__(self, words: Sequence[str], source: Sequence[str], shell: Shell, parent: Command | None) -> None:
        self.words = words
        self.program = program_name(words[0])
        self.args = list(words[1:])
        self.source = source  # the words as they were written, for messages
        self.shell = shell
        self.parent = parent  # the wrapper, shell or script runner that starts this one
        self.origin: str = parent.origin if parent else ""  # the file in which this was found
        self.stdin = Stream()
        self.marks = NO_MARKS  # of the data in its arguments
        self.loose = False  # a loop, glob or substitution decides which arguments there are
        self.findings: list[Finding] = []
        self.proved = False

    def finding(self, rule: str, verdict: Verdict, consequence: str, path: str = "") -> Finding:
        where = f" in {quote(self.origin)}" if self.origin else ""
        words = leading(map(spelt, (self.program, *self.args[:80])), 400)
        message = f"{quote(*self.source)}{where} {consequence}"
        return Finding(rule, verdict, readable(message), " ".join(words), readable(path))


class Launch:
    """An effect: another command is started, given as its words or as shell text."""

    __slots__ = ("code", "cwd", "origin", "parameters", "remote", "transparent", "windows")

    def __init__(
        self,
        code: str | Sequence[str],
        *,
        transparent: bool = False,  # the launcher does nothing else, so it is as harmless as what it starts
        remote: bool = False,
        windows: bool = False,
        cwd: str = "",
        origin: str = "",
        parameters: Sequence[str] = (),
    ) -> None:
        self.code = code
        self.transparent = transparent
        self.remote = remote
        self.windows = windows
        self.cwd = cwd
        self.origin = origin
        self.parameters = parameters


Effects = Iterable[Finding | Launch]
Handler = Callable[[Command], Effects]


def program_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    name = name.removesuffix(".exe").removesuffix(".cmd").removesuffix(".com").lstrip("=") or name
    name = name.partition("@")[0] or name
    if name.startswith(("mkfs.", "newfs_")):
        return "mkfs"
    return ALIASES.get(name.rstrip("0123456789."), name)


def readable(text: str) -> str:
    return text.replace(UNKNOWN, "$")


def spelt(word: str) -> str:
    """The word as a rule in the settings would spell it."""
    word = readable(word)
    plain = word and not any(char in word for char in " \t\n\r'\"\\")
    return word if plain else "'" + word.replace("'", "'\"'\"'") + "'"
