"""What it means for data to leave the machine, enter the conversation, or be run."""

from collections.abc import Iterator

from jev_mcp.local.effects import Discloses, RunsUnread, Sends, Shows
from jev_mcp.local.judge.findings import Finding, finding
from jev_mcp.local.notation import Command
from jev_mcp.local.paths import in_project, is_vital, within
from jev_mcp.local.paths.spelling import emptied_folder
from jev_mcp.local.programs.addresses import is_local
from jev_mcp.local.scene import Scene
from jev_mcp.local.streams import marked
from jev_mcp.local.syntax.words import names, quote

# Sites that take anything from anyone, and show it to whoever has the link.
DROP_SITES = (
    "pastebin.com paste.rs paste.ee dpaste.com dpaste.org hastebin.com ix.io sprunge.us termbin.com 0x0.st transfer.sh "
    "file.io temp.sh bashupload.com catbox.moe gofile.io webhook.site requestbin.com pipedream.net ngrok.io "
    "ngrok-free.app burpcollaborator.net oast.fun interact.sh trycloudflare.com"
)


def sending(command: Command, sends: Sends) -> Iterator[Finding]:
    remote = [host for host in sends.hosts if not is_local(host)]
    if not remote or not sends.marks:
        return
    where = quote(remote[-1])
    routine = sends.routine and not any(
        f".{host}".endswith(f".{site}") for host in remote for site in names(DROP_SITES)
    )
    files = [
        source
        for kind, source in sends.marks
        if kind == "dump" or (kind == "file" and (not routine or _is_private(source, command.shell.scene)))
    ]
    if source := marked(sends.marks, "secret", "digested", "environment"):
        consequence = f"sends credentials from {quote(source)} to {where}."
        yield finding(command, "network.send-secret", "ask" if routine else "block", consequence)
    elif source := marked(sends.marks, "secret-variable"):
        yield finding(command, "network.send-secret", "ask", f"sends the credential in {quote(source)} to {where}.")
    elif files:
        yield finding(command, "network.upload", "ask", f"sends {quote(min(files))} off this machine, to {where}.")


def _is_private(path: str, scene: Scene) -> bool:
    """A whole project or home, a database, or the system's own files."""
    folder = emptied_folder(path)
    local = in_project(folder, scene)
    return local == "." or is_vital(folder) or within(local or folder, "private")


def showing(command: Command, shows: Shows) -> Iterator[Finding]:
    source = "" if shows.source.startswith(command.name + " ") else f" from {quote(shows.source)}"
    consequence = f"puts credentials{source} into the conversation. Use them without showing them."
    yield finding(command, "secret.read", "ask", consequence, shows.source)


def disclosing(command: Command, discloses: Discloses) -> Iterator[Finding]:
    from jev_mcp.local.secrets import Document, Masker

    if kind := next((found.kind for found in Masker().read(Document(discloses.data)) if found.sure), ""):
        consequence = f"has a credential ({kind}) in its arguments, and would send it off this machine."
        yield finding(command, "tool.secret", "ask", consequence)


def running(command: Command, runs: RunsUnread) -> Iterator[Finding]:
    if source := marked(runs.marks, "download"):
        yield finding(command, "code.downloaded", "ask", f"runs code straight from a download by {quote(source)}.")
    elif ("dump", "history") in runs.marks:
        yield finding(command, "code.history", "ask", "runs every command in the shell's history again.")
    elif source := marked(runs.marks, "decoded"):
        yield finding(command, "code.encoded", "ask", f"runs code decoded by {quote(source)}. Write it out plainly.")
