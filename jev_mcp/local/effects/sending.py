"""Local data on its way to the network, whatever carries it."""

import re

from jev_mcp.local import places
from jev_mcp.local.findings import quote
from jev_mcp.local.shell.command import Command, Effects
from jev_mcp.local.shell.options import names
from jev_mcp.local.shell.state import NO_MARKS, Marks, marked
from jev_mcp.local.shell.streams import content_of
from jev_mcp.local.targets import emptied_folder

# Sites that take anything from anyone, and show it to whoever has the link.
DROP_SITES = (
    "pastebin.com paste.rs paste.ee dpaste.com dpaste.org hastebin.com ix.io sprunge.us termbin.com 0x0.st transfer.sh "
    "file.io temp.sh bashupload.com catbox.moe gofile.io webhook.site requestbin.com pipedream.net ngrok.io "
    "ngrok-free.app burpcollaborator.net oast.fun interact.sh trycloudflare.com"
)
PRIVATE = (
    "/etc /var/lib /var/log ~/documents ~/desktop ~/library ~/.config ~/.*_history .git *.sql *.sql.gz *.dump *.db "
    "*.sqlite *.sqlite3 pg_dump pg_dumpall mysqldump mongodump history"
)
REMOTE_SHELL = "hands a shell on this machine to whoever is at the other end."


def host_of(address: str) -> str:
    authority = re.split(r"[/?#]", address.partition("://")[2] or address, maxsplit=1)[0].rpartition("@")[2].lower()
    return authority.partition("]")[0][1:] if authority.startswith("[") else authority.partition(":")[0]


def is_local(host: str) -> bool:
    numeric = host.startswith("127.") and not host.strip("0123456789.")
    return numeric or host in ("localhost", "::1", "0.0.0.0", "") or host.endswith(".localhost")


def contents(command: Command, files: list[str]) -> Marks:
    streams = (command.stdin if file in ("-", "/dev/stdin") else content_of(file, command.shell) for file in files)
    return NO_MARKS.union(*(stream.marks for stream in streams))


def sending(command: Command, marks: Marks, hosts: list[str], routine: bool = False) -> Effects:
    """`routine` is for channels, such as scp, by which people move their own files every day."""
    remote = [host for host in hosts if not is_local(host)]
    if not remote:
        return
    where = quote(remote[-1])
    routine &= not any(f".{host}".endswith(f".{site}") for host in remote for site in names(DROP_SITES))
    if source := marked(marks, "secret", "digested", "environment"):
        consequence = f"sends credentials from {quote(source)} to {where}."
        yield command.finding("network.send-secret", "ask" if routine else "block", consequence)
    elif source := marked(marks, "secret-variable"):
        yield command.finding("network.send-secret", "ask", f"sends the credential in {quote(source)} to {where}.")
    elif files := [path for kind, path in marks if kind == "file" and (not routine or _is_private(path, command))]:
        yield command.finding("network.upload", "ask", f"sends {quote(min(files))} off this machine, to {where}.")


def _is_private(path: str, command: Command) -> bool:
    """A whole project or home, a database, or the system's own files."""
    folder = emptied_folder(path)
    local = places.in_project(folder, command.shell.scene)
    return local == "." or places.is_vital(folder) or places.within(local or folder, PRIVATE)
