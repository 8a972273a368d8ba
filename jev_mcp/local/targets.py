"""What it means to write to or delete a path, whichever tool or program does it."""

import re
from collections.abc import Iterator
from posixpath import normpath

from jev_mcp.local import places
from jev_mcp.local.findings import Finding, quote
from jev_mcp.local.paths import UNKNOWN, is_glob
from jev_mcp.local.shell.command import MANY, Command
from jev_mcp.local.shell.state import Stream, marked
from jev_mcp.verdicts import Verdict

PLACEHOLDER = r"\[masked:[a-z0-9-]+#\d+\]"
FORK_BOMB: tuple[str, Verdict, str] = ("system.fork-bomb", "block", "copies itself until the machine stalls.")
SENSITIVE = (
    ("files.credentials", places.ACCESS, "which decides who can log in where"),
    ("files.start-up", places.START_UP, "which runs at every login or in every new shell"),
    ("files.git-hook", places.GIT_HOOKS, "which makes git run commands unasked"),
    ("files.history", places.HISTORIES, "the record of what was run"),
)
ESSENTIAL = "/etc/passwd /etc/shadow /etc/group /etc/sudoers /etc/fstab /boot/vmlinuz* /proc/sysrq-trigger"
DATABASES = "*.db *.sqlite *.sqlite3 *.rdb"
PLAIN_FILES = (".txt", ".md", ".json", ".lock", ".lockb", "-lock.yaml", ".zip", ".tgz", ".gz", ".html", ".csv", ".png")
EVERYTHING = ("*", "**", ".*", "*.*", ".[!.]*", ".[^.]*", ".??*", "..?*")


def placeholder_in(text: str) -> str:
    match = re.search(PLACEHOLDER, text) if "[masked:" in text else None
    return match[0] if match else ""


def write_back(command: Command, content: Stream) -> Iterator[Finding]:
    if placeholder := placeholder_in(content.text or "") or marked(content.marks, "placeholder"):
        yield command.finding(
            "mask.write-back",
            "block",
            f"would write the placeholder {quote(placeholder)} over a real credential. The file is intact: only "
            "your view of it was masked. Edit around those lines.",
        )


def exposing(command: Command, source: str) -> Finding:
    consequence = f"puts credentials from {quote(source)} into the conversation. Use them without showing them."
    return command.finding("secret.read", "ask", consequence, source)


def writing(command: Command, target: str, verb: str = "changes", destroys: bool = False) -> Iterator[Finding]:
    """`destroys` means that what the file held is lost, as against edited or added to."""
    path, scene = command.shell.resolve(target), command.shell.scene
    if places.is_harmless_device(path) or path.startswith(("/dev/fd/", "/dev/pts/")):
        return
    action = f"{verb} {quote(path)}"
    if places.within(path, places.DISKS):
        yield command.finding("disk.overwrite", "block", f"{action}, a raw device, and ruins what it holds.", path)
    elif destroys and places.within(path, ESSENTIAL):
        yield command.finding("files.system", "block", f"{action}, without which the system breaks.", path)
    elif places.is_guarded(path, scene):
        yield command.finding("guard.settings", "ask", f"{action}, which controls this guard.", path)
    elif places.is_system(path, scene):
        yield command.finding("files.system", "ask", f"{action}, which belongs to the system.", path)
    elif not places.is_disposable(path, scene) and (destroys or not path.endswith("/known_hosts")):
        for rule, table, role in SENSITIVE:
            if places.within(path, table):
                yield command.finding(rule, "ask", f"{action}, {role}.", path)
                return
        if destroys and places.within(path, ".git") and not path.endswith((".lock", "_MSG", "EDITMSG")):
            yield command.finding("git.repository", "ask", f"{action}, part of the repository's history.", path)


def deleting(command: Command, target: str, recursive: bool, verb: str = "deletes") -> Iterator[Finding]:
    if not target:
        return
    path, scene = command.shell.resolve(target), command.shell.scene
    folder = emptied_folder(path)
    # `rm -rf notes.txt` is a habit of typing, and no folder.
    recursive &= not (path.endswith(PLAIN_FILES) and places.in_project(path, scene))
    sweeps = recursive or folder != path or "**" in path or MANY in path
    if sweeps and places.is_vital(folder) and (recursive or "**" in path or folder != "~"):
        yield command.finding("files.wipe", "block", f"{verb} everything in {quote(folder)}, beyond recovery.", folder)
    elif places.holds_guarded(folder, scene) and places.in_project(folder, scene) != ".":
        yield command.finding("guard.settings", "ask", f"{verb} {quote(path)}, which controls this guard.", path)
    elif places.is_disposable(folder, scene) and (target[:2] != ".." or places.is_disposable(normpath(target), scene)):
        return
    elif sweeps:
        what = "a path that is only known at run time" if UNKNOWN in path else f"{quote(path)} and all that it holds"
        advice = "What git does not track is gone for good: name the files, or move them to the trash."
        yield command.finding("files.delete-tree", "ask", f"{verb} {what}. {advice}", path)
    elif findings := list(writing(command, target, verb, destroys=True)):
        yield from findings
    elif places.is_credential(path) or (places.within(path, DATABASES, exactly=True) and "test" not in target.lower()):
        yield command.finding("files.irreplaceable", "ask", f"{verb} {quote(path)}, which git seldom keeps.", path)
    elif is_glob(path) and ("/*." in "/" + path or places.in_project(path, scene) is None):
        yield command.finding("files.delete-many", "ask", f"{verb} all of {quote(path)}. Name the files.", path)


def emptied_folder(path: str) -> str:
    """`src/*` is as good as `src`."""
    parts = path.split("/")
    while parts and parts[-1] in EVERYTHING:
        parts.pop()
    return "/".join(parts) or ("/" if parts else ".")
