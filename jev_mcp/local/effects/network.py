"""Sockets, name look-ups, mail and file transfers."""

import re
from itertools import pairwise

from jev_mcp.local.effects.sending import REMOTE_SHELL, contents, host_of, is_local, sending
from jev_mcp.local.effects.shells import SSH_FLAGS
from jev_mcp.local.paths import has_drive
from jev_mcp.local.shell.command import Command, Effects
from jev_mcp.local.shell.options import Options, names
from jev_mcp.local.shell.state import marked
from jev_mcp.local.shell.streams import SHELLS
from jev_mcp.local.targets import deleting, writing

TRANSFER_FLAGS = "-i -e -P -o -F -J --exclude --include --profile --region"
RSYNC_FLAGS = "-e -f --rsh --exclude --include --filter --exclude-from --port"
UPLOAD_VERBS = "cp mv sync rsync copy copyto move put rcat"


def raw_connection(command: Command, device: str) -> Effects:
    """A redirect to or from `/dev/tcp/HOST/PORT`."""
    host = device.split("/")[3]
    if any(word.rpartition("/")[2] in names(SHELLS) for word in command.source[:2]):
        yield command.finding("network.remote-shell", "block", REMOTE_SHELL)
    elif command.program == "<>" and not is_local(host):
        yield command.finding("network.remote-shell", "ask", "opens a raw two-way connection to another machine.")
    yield from sending(command, command.stdin.marks, [host])


def socket(command: Command) -> Effects:
    program, marks = command.program, command.stdin.marks
    options = Options(command.args, SSH_FLAGS if program == "ssh" else "-w -p -s -connect -a -A")
    hosts = [host_of(operand) for operand in options.operands[:1]]
    executes = False
    if program == "openssl":
        hosts = [host_of(address) for address in options.values("-connect")]
    elif program == "socat":
        ends = [(kind.lower(), rest.partition(",")[0]) for kind, _, rest in (a.partition(":") for a in command.args)]
        hosts = [host_of(rest) for kind, rest in ends if kind.startswith(("tcp", "udp", "openssl", "ssl"))]
        marks |= contents(command, [rest for kind, rest in ends if kind in ("file", "open")])
        executes = any(kind in ("exec", "system") for kind, _ in ends)
    elif program == "nc":
        hosts = ["whoever connects"] if options.has("-l --listen") else hosts
        executes = options.has("-e --exec --sh-exec") or (options.has("-c") and any("sh" in a for a in command.args))
    elif program != "ssh":
        marks |= contents(command, options.values("-a -A"))
    if program in ("nc", "telnet") and re.search(r"(?i)\bflush(?:all|db|_all)\b", command.stdin.text or ""):
        yield command.finding("database.wipe", "ask", "empties the cache server.")
    if hosts and (executes or marked(marks, "shell")):
        yield command.finding("network.remote-shell", "block", REMOTE_SHELL)
    yield from sending(command, marks, hosts, routine=program == "ssh")


def look_up(command: Command) -> Effects:
    """A name carries data to whoever runs its zone."""
    yield from sending(command, command.marks, ["a name server"], routine=not marked(command.marks, "secret"))


def copy(command: Command) -> Effects:
    is_rsync = command.program == "rsync"
    options = Options(command.args, RSYNC_FLAGS if is_rsync else TRANSFER_FLAGS)
    if len(options.operands) < 2 or (is_rsync and options.has("-n --dry-run --list-only")):
        return
    *sources, destination = options.operands
    if _is_remote(destination):
        yield from _upload(command, sources, destination)
    else:
        yield from writing(command, destination, "copies over")
    if any(flag.startswith("--del") for flag in options.flags):
        yield from deleting(command, destination, recursive=True, verb="mirrors over, and so may delete,")


def session(command: Command) -> Effects:
    """The `put` lines of an FTP session, whether they come as arguments or as input."""
    words = " ".join([*command.args, command.stdin.text or ""]).replace(";", " ").split()
    files = [file for verb, file in pairwise(words) if verb in ("put", "mput")]
    files += command.args[2:] if command.args[:1] == ["-u"] and command.program == "ftp" else []
    yield from sending(command, contents(command, files), ["a file server"], routine=True)


def object_store(command: Command) -> Effects:
    from jev_mcp.local.tables import is_rehearsal

    options = Options(command.args, TRANSFER_FLAGS + " --body --file --source")
    operands = options.operands
    verb = next((index for index, operand in enumerate(operands[:3]) if operand in names(UPLOAD_VERBS)), len(operands))
    destination = next((index for index in range(verb + 2, len(operands)) if _is_remote(operands[index])), 0)
    if is_rehearsal(command):
        return
    if destination:
        yield from _upload(command, operands[verb + 1 : destination], operands[destination])
    elif not names("put-object upload upload-batch").isdisjoint(operands):
        yield from _upload(command, options.values("--body --file --source"), command.program)


def forge(command: Command) -> Effects:
    options = Options(command.args, "-F --field --body-file --input -d --desc -R --repo")
    operands = options.operands
    if operands[:2] in (["gist", "create"], ["release", "upload"], ["snippet", "create"]):
        marks = contents(command, operands[2:] or ["-"])
        yield from sending(command, marks, ["the forge"], routine=operands[0] == "release")
    elif operands[:1] in (["issue"], ["pr"], ["mr"], ["api"]):
        fields = options.values("-F --field --body-file --input")
        files = [field.rpartition("=@")[2] for field in fields if "=@" in field or "=" not in field]
        yield from sending(command, command.marks | contents(command, files), ["the forge"], routine=True)


def _upload(command: Command, sources: list[str], destination: str) -> Effects:
    marks = contents(command, [source for source in sources if not _is_remote(source)])
    yield from sending(command, marks, [host_of(destination)], routine=True)


def _is_remote(operand: str) -> bool:
    return ":" in operand.partition("/")[0] and not has_drive(operand)
