"""What a call can do. Programs and tools are read into these, and the judge knows nothing else of them.

A path is spelt as the call spells it, and may be a glob; `**` in it stands for any number of folders.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from jev_mcp.local.streams import Marks, Stream
from jev_mcp.local.syntax import Dialect

Writing = Literal["overwrites", "empties", "adds to", "edits"]
Permission = Literal["setuid", "writable", "readable", "lock-out", "private", "executable", "other"]


class Reads(NamedTuple):
    """Takes in a folder with all that is below it. What a single file holds is followed by the marks on its data."""

    path: str
    selective: bool = False  # it leaves out hidden folders, or takes only some kinds of file


class Writes(NamedTuple):
    """`overwrites` and `empties` lose what the file held. Of an edit, the content is only what it adds."""

    path: str
    how: Writing
    content: Stream = Stream()


class Deletes(NamedTuple):
    path: str
    recursive: bool = False
    how: Literal["deletes", "shreds", "trashes", "mirrors over", "moves away"] = "deletes"


class Risks(NamedTuple):
    """May lose what a path holds, as a rewrite in place may. That is worth a copy, and no question."""

    path: str
    drops: bool = False  # the call does not spell out what goes, so a credential file, which is never copied, asks


class Renames(NamedTuple):
    """Gives content another name, under which a later step may destroy it. That alone loses nothing."""

    path: str
    to: str
    links: bool = False  # the old name stays


class Copies(NamedTuple):
    """The destination may be a folder, which only the disk can tell."""

    source: str
    destination: str
    moves: bool = False
    overwrites: bool = True
    content: Stream = Stream()  # the tracer fills this in
    unlinks: bool = False  # like a move, it replaces a link at the destination, and does not write through it
    onto_link: bool = False  # it does so even where the link leads to a folder


class Unpacks(NamedTuple):
    archive: str
    folder: str
    stripped: int = 0  # leading folders that are taken off each name
    overwrites: bool = True


class Permits(NamedTuple):
    """Changes who may use a path."""

    path: str
    recursive: bool
    change: Permission


class Harm(NamedTuple):
    """Destroys or changes something that is no local file: remote data, a service, the machine itself."""

    rule: str
    consequence: str  # completes a sentence that starts with the command
    path: str = ""
    certain: bool = True  # False: the command may as well do nothing of the kind

    def saying(self, consequence: str) -> "Harm":
        """The same rule, for a use of which the usual words would be untrue."""
        return self._replace(consequence=consequence)


class Changes(NamedTuple):
    """Changes something remote in an everyday way, such as a deploy, which matters only for where it is aimed."""

    targets: Sequence[str]  # the names that may say where: of a context, a host, a database, an environment
    by_tests: bool = False


class Discards(NamedTuple):
    """Git throws work away, in the repository of the command's folder. `harm` is what the text alone says.

    If that is not certain, the words may as well name a branch to switch to, and only the disk can make it a finding.
    """

    harm: Harm
    what: Literal[
        "unstaged",  # puts the index's version of `names` into the working tree
        "changes",  # puts `revision` into the index and the working tree: the pathspecs in `names`, or all of it
        "reset",  # as `changes` for all of it, and moves the branch to `revision`
        "untracked",  # deletes the untracked files among `names`, or among all below the folder
        "entries",  # replaces what the index has for the files in `names`
        "stashes",  # drops the stashes in `names`, or all of them
        "branches",  # deletes the branches in `names`
        "worktree",  # deletes the linked working tree in `names`; with `-X`, it loses only what is ignored
    ]
    names: Sequence[str] = ()
    revision: str = "HEAD"
    flags: Sequence[str] = ()  # of `git clean`: `-d`, `-x`, `-X`, `-ff` and `--exclude=PATTERN`


class Stages(NamedTuple):
    """Git is given the folder of this credential file, and takes the file in unless it is ignored."""

    path: str


class Sends(NamedTuple):
    marks: Marks
    hosts: Sequence[str]
    routine: bool = False  # by a channel, such as scp, through which people move their own files every day


class Shows(NamedTuple):
    """Puts a credential into the conversation."""

    source: str


class Discloses(NamedTuple):
    """Hands a JSON value to a service, with any credential that is spelt out in it."""

    data: object


class RunsUnread(NamedTuple):
    """Runs code that the call does not spell out."""

    marks: Marks


# The tracer follows the next three itself, and the judge never meets them.


class Runs(NamedTuple):
    code: str | Sequence[str]  # shell text, or a command's words
    where: Literal["child", "same", "remote"] = "child"  # which shell
    dialect: Dialect | None = None  # if it is not that of the command that starts it
    cwd: str = ""
    origin: str = ""  # the file that the text was found in
    parameters: Sequence[str] = ()
    variables: Sequence[tuple[str, str]] = ()
    fed: bool = False  # the text's commands read this command's input
    in_turn: bool = False  # it is sure to run at once, in `cwd`, with nothing else done before it


class Prints(NamedTuple):
    stream: Stream


class Misread(NamedTuple):
    """The command makes sense only in another dialect, so the text around it is read that way too."""

    dialect: Dialect


Effect = (
    Reads
    | Writes
    | Deletes
    | Risks
    | Renames
    | Copies
    | Unpacks
    | Permits
    | Harm
    | Changes
    | Discards
    | Stages
    | Sends
    | Shows
    | Discloses
    | RunsUnread
    | Runs
    | Prints
    | Misread
)
Effects = Iterable[Effect]
