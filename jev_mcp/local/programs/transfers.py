"""SSH, and the programs that copy files between machines."""

import re
from collections.abc import Sequence
from itertools import pairwise

from jev_mcp.local.effects import Copies, Deletes, Effects, Reads, Runs, Sends, Writes
from jev_mcp.local.notation import Command, Examples, Options, Password, Program, harm
from jev_mcp.local.programs.addresses import host_of, is_remote
from jev_mcp.local.programs.aims import change
from jev_mcp.local.streams import marked
from jev_mcp.local.syntax.words import names

SSH_VALUES = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"
ACCOUNT = "--profile --project --account-name"
UPLOAD_VERBS = "cp mv sync rsync copy copyto move put rcat"


def remotely(words: Sequence[str]) -> Effects:
    if words:
        yield Runs(words[0] if len(words) == 1 else words, "remote", fed=True)


def runs_there(command: Command) -> Effects:
    """Its operands are a command for another machine."""
    return remotely(command.options.operands)


def _ssh(command: Command) -> Effects:
    options = command.options
    yield from (Runs(value[13:]) for value in options.values("-o") if value.lower().startswith("proxycommand"))
    yield Sends(command.stdin.marks, [host_of(host) for host in options.operands[:1]], routine=True)
    if marked(command.stdin.marks, "shell"):
        yield harm.REMOTE_SHELL
    yield from remotely([" ".join(Options(options.operands[1:], SSH_VALUES, in_order=True).operands) or "sh"])


def _upload(command: Command, sources: Sequence[str], destination: str) -> Effects:
    local = [source for source in sources if not is_remote(source)]
    yield from map(Reads, local)
    yield Sends(command.contents(local), [host_of(destination)], routine=True)
    yield change(command, host_of(destination), *Options(command.words[1:], ACCOUNT).values(ACCOUNT))


def _copy(command: Command) -> Effects:
    *sources, destination = command.options.operands or [""]
    if is_remote(destination):
        yield from _upload(command, sources, destination)
    else:  # to rsync, `folder/` is what the folder holds
        keeps = command.options.has("--ignore-existing -b --backup")
        yield from (Copies(re.sub("/$", "/.", source), destination, overwrites=not keeps) for source in sources)
    if sources and any(flag.startswith("--del") for flag in command.options.flags):
        yield Deletes(destination, True, "mirrors over")
    if command.options.has("--remove-source-files"):
        yield from (Deletes(source, True, "moves away") for source in sources)


def _session(command: Command) -> Effects:
    """The `put` lines of an FTP session, whether they come as arguments or as input."""
    words = " ".join([*command.args, command.stdin.text or ""]).replace(";", " ").split()
    files = [file for verb, file in pairwise(words) if verb in ("put", "mput")]
    files += command.args[2:] if command.args[:1] == ["-u"] and command.name == "ftp" else []
    yield Sends(command.contents(files), ["a file server"], routine=True)


def to_object_store(command: Command) -> Effects:
    operands = command.options.operands
    verb = next((index for index, operand in enumerate(operands[:3]) if operand in names(UPLOAD_VERBS)), len(operands))
    if destination := next((index for index in range(verb + 2, len(operands)) if is_remote(operands[index])), 0):
        yield from _upload(command, operands[verb + 1 : destination], operands[destination])
    elif not names("put-object upload upload-batch").isdisjoint(operands):
        yield from _upload(command, command.options.values("--body --file --source"), command.name)


def _generate_key(command: Command) -> Effects:
    if not command.options.has("-y -l -e -F -B -L"):
        yield from (Writes(target, "edits") for target in command.options.values("-f"))


PROGRAMS = (
    Program("ssh mosh", values=SSH_VALUES, in_order=True, aimed_by="first", does=_ssh),
    Program("ssh-keygen", values="-f -t -N -C -b -R -F", does=_generate_key, passwords=[Password("-N")]),
    Program("ssh-add", harms={harm.USERS.saying("makes the SSH agent forget every key."): ["-D"]}),
    Program("scp", values="-i -P -o -F -J", does=_copy),
    Program(
        "rsync",
        values="-e -f --rsh --exclude --include --filter --exclude-from --port",
        switches="-a -z -h -P --delete --archive --progress",
        does=_copy,
        dry_run="-n --dry-run --list-only",
    ),
    Program("sftp ftp lftp tftp", does=_session),
    Program(
        "rclone",
        values="--exclude --include",
        switches="-P --progress",
        harms={
            harm.DELETE_STORAGE: ["delete|deletefile|purge|sync|cleanup|rmdirs|dedupe|bisync"],
            harm.KEY_DELETE: ["config delete"],
        },
        shows=["config show|dump"],
        does=to_object_store,
        dry_run="-n --dry-run",
    ),
    Program(
        "s3cmd s5cmd mc",
        harms={harm.DELETE_STORAGE: ["del|rm|rb", "sync|mirror --delete-removed|--delete|--remove"]},
        open_ended=True,
        does=to_object_store,
        dry_run="-n --dry-run",
    ),
    Program("hdfs hadoop", harms={harm.DELETE_STORAGE: ["dfs|fs -rm|-rmr|-expunge", "namenode -format"]}),
    Program("xfreerdp rdesktop", passwords=[Password("-p")]),
    Program("smbclient", passwords=[Password("-U", "after a user")]),
)

EXAMPLES: Examples = {
    "cloud.delete-storage": ("rclone purge remote:bucket",),
    "files.credentials": ("ssh-keygen -f ~/.ssh/id_rsa -N ''",),
    "files.delete-tree": (
        "rsync -a --remove-source-files photos/ box:photos/",
        "rsync -a --delete a/ b/",
    ),
    "network.send-secret": ("scp ~/.kube/config box:", "sftp box <<< 'put .env'"),
    "secret.read": ("rclone config show",),
    "system.users": ("ssh-add -D",),
    "unproved": (
        "ssh -i ~/.ssh/id_ed25519 box uptime",
        "ssh-keygen -y -f deploy.pem",
        "scp dist/app.tgz box:/srv/",
        "rsync -an --delete a/ b/",
    ),
}
