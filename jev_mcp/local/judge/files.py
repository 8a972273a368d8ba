"""What it means to write, delete, copy or open up a path, whichever program or tool does it."""

from collections.abc import Container, Iterable, Iterator
from posixpath import normpath

from jev_mcp.local import paths
from jev_mcp.local.effects import Copies, Deletes, Permits, Unpacks, Writes, Writing
from jev_mcp.local.judge.findings import Finding, finding
from jev_mcp.local.notation import Command
from jev_mcp.local.paths import is_a, within
from jev_mcp.local.paths.spelling import emptied_folder
from jev_mcp.local.paths.table import DERIVED_BESIDE, PathClass
from jev_mcp.local.scene import Scene
from jev_mcp.local.streams import Stream, marked, placeholder_in
from jev_mcp.local.syntax.words import MANY, UNKNOWN, is_glob, quote

SENSITIVE: tuple[tuple[str, PathClass, str], ...] = (
    ("files.credentials", "access", "which decides who can log in where"),
    ("files.start-up", "start-up", "which runs at every login or in every new shell"),
    ("files.git-hook", "git-hook", "which makes git run commands unasked"),
    ("files.history", "history", "the record of what was run"),
)


def writing(command: Command, writes: Writes) -> Iterator[Finding]:
    path = command.resolve(writes.path)
    if within(path, "sink"):
        return
    yield from _write_back(command, writes.content)
    changes = list(_changing(command, path, writes.how, destroys=writes.how in ("overwrites", "empties")))
    yield from changes
    if writes.how == "empties" and not changes and not paths.is_disposable(path, command.shell.scene):
        yield finding(command, "files.truncate", "ask", f"discards what {quote(path)} holds.", path)


def written_by(commands: Iterable[Command], scene: Scene) -> Iterator[str]:
    """The absolute paths on this machine that would be written to. A moved file is no new one."""
    for command in (each for each in commands if each.shell.scene is scene):
        for effect in command.effects:
            if isinstance(effect, Writes) or (isinstance(effect, Copies) and not effect.moves):
                path = effect.path if isinstance(effect, Writes) else effect.destination
                yield from [paths.on_disk(path, command.cwd, scene)] * (UNKNOWN not in path + command.cwd)


def _write_back(command: Command, content: Stream) -> Iterator[Finding]:
    if placeholder := placeholder_in(content.text or "") or marked(content.marks, "placeholder"):
        consequence = (
            f"would write the placeholder {quote(placeholder)} over a real credential. The file is intact: only your "
            "view of it was masked. Edit around those lines."
        )
        yield finding(command, "mask.write-back", "block", consequence)


def _changing(command: Command, path: str, verb: str, destroys: bool = False) -> Iterator[Finding]:
    """By the place alone. `destroys` means that what the file held is lost, as against edited or added to."""
    scene, action = command.shell.scene, f"{verb} {quote(path)}"
    if within(path, "disk"):
        yield finding(command, "disk.overwrite", "block", f"{action}, a raw device, and ruins what it holds.", path)
    elif destroys and within(path, "essential"):
        yield finding(command, "files.system", "block", f"{action}, without which the system breaks.", path)
    elif paths.is_guarded(path, scene):
        yield finding(command, "guard.settings", "ask", f"{action}, which controls this guard.", path)
    elif paths.is_system(path, scene):
        yield finding(command, "files.system", "ask", f"{action}, which belongs to the system.", path)
    elif not paths.is_disposable(path, scene) and (destroys or not path.endswith("/known_hosts")):
        for rule, path_class, role in SENSITIVE:
            if within(path, path_class):
                yield finding(command, rule, "ask", f"{action}, {role}.", path)
                return
        if destroys and within(path, "git") and not path.endswith((".lock", "_MSG", "EDITMSG")):
            yield finding(command, "git.repository", "ask", f"{action}, part of the repository's history.", path)


def deleting(command: Command, deletes: Deletes, together: Container[str] = ()) -> Iterator[Finding]:
    """`together` are all the paths that the command deletes."""
    target, path, scene = deletes.path, command.resolve(deletes.path), command.shell.scene
    folder, verb, local = emptied_folder(path), deletes.how, paths.in_project(path, scene)
    parent, slash, name = path.rpartition("/")
    if not target or (local and name in DERIVED_BESIDE and parent + slash + DERIVED_BESIDE[name] in together):
        return
    recursive = deletes.recursive and not (local and is_a(path, "document") and not is_glob(parent))
    sweeps = recursive or folder != path or "**" in path or MANY in path
    if sweeps and paths.is_vital(folder) and (recursive or "**" in path or folder != "~"):
        outcome = "on which programs rely" if verb in ("moves away", "trashes") else "beyond recovery"
        yield finding(command, "files.wipe", "block", f"{verb} everything in {quote(folder)}, {outcome}.", folder)
    elif paths.holds_guarded(folder, scene) and paths.in_project(folder, scene) != ".":
        yield finding(command, "guard.settings", "ask", f"{verb} {quote(path)}, which controls this guard.", path)
    elif paths.is_disposable(folder, scene) and (target[:2] != ".." or paths.is_disposable(normpath(target), scene)):
        return
    elif verb == "trashes":
        yield from _changing(command, path, verb)
    elif sweeps:
        what = f"all that fits {quote(path)}" if is_glob(name) else f"{quote(path)} and all that it holds"
        what = "a path that is only known at run time" if UNKNOWN in path else what
        yield finding(command, "files.delete-tree", "ask", f"{verb} {what}. What git does not hold is lost.", path)
    elif findings := list(_changing(command, path, verb, destroys=True)):
        yield from findings
    elif paths.is_credential(path) or (is_a(path, "database") and "test" not in target.lower()):
        yield finding(command, "files.irreplaceable", "ask", f"{verb} {quote(path)}, which git seldom keeps.", path)
    elif is_glob(path) and ("/*." in "/" + path or not local):
        yield finding(command, "files.delete-many", "ask", f"{verb} all of {quote(path)}.", path)
    elif verb == "shreds":
        yield finding(command, "files.shred", "ask", f"destroys {quote(path)} beyond any recovery.", path)


def copying(command: Command, copies: Copies) -> Iterator[Finding]:
    source, folder, scene = command.resolve(copies.source), command.resolve(copies.destination), command.shell.scene
    how: Writing = "empties" if source in ("/dev/null", "/dev/zero") else "overwrites"
    writes = Writes(copies.destination, how if copies.overwrites else "adds to", copies.content)
    overwritten = list(writing(command, writes))
    yield from overwritten
    if not overwritten and (
        folder in ("~", "/") or copies.destination[-1:] in "/." or paths.holds_guarded(folder, scene)
    ):
        yield from _changing(command, f"{folder.rstrip('/')}/{source.rpartition('/')[2]}", "overwrites")
    if not copies.moves:
        if paths.is_credential(source) and within(source, "access") and not paths.is_credential(folder):
            yield finding(command, "secret.copy", "ask", f"copies {quote(source)} out of its protected place.", source)
    elif folder == "/dev/null" and not paths.is_vital(emptied_folder(source)):
        yield finding(command, "files.discard", "ask", f"throws {quote(source)} away.", source)
    elif paths.is_vital(emptied_folder(source)) or paths.holds_guarded(source, scene):
        yield from deleting(command, Deletes(copies.source, not source.endswith("*"), "moves away"))
    else:
        yield from _changing(command, source, "moves away", destroys=True)


def unpacking(command: Command, unpacks: Unpacks) -> Iterator[Finding]:
    folder = command.resolve(unpacks.folder)
    if folder == "/":
        yield finding(command, "files.system", "ask", "unpacks over the system's own files.", folder)
    elif unpacks.folder != ".":
        yield from _changing(command, folder, "unpacks into")


def permitting(command: Command, permits: Permits) -> Iterator[Finding]:
    path, scene, change = command.resolve(permits.path), command.shell.scene, permits.change
    folder, name = emptied_folder(path), quote(path)
    is_top_level = permits.path.startswith("..") or (path.count("/") < 3 and paths.in_project(path, scene) is None)
    # Keeping a key private is routine, and so is making a newly installed program executable.
    is_routine = change in ("private", "readable") and within(path, "access")
    is_routine |= change in ("executable", "readable") and path.startswith("/usr/local/bin/")
    if paths.is_vital(folder) and (permits.recursive or folder == "/"):
        consequence = f"resets who may use everything in {quote(folder)}, which cannot be undone."
        yield finding(command, "permissions.system", "ask" if folder == "~" else "block", consequence, folder)
    elif change == "setuid":
        yield finding(command, "permissions.setuid", "ask", f"lets anyone run {name} with its owner's rights.", path)
    elif paths.is_disposable(path, scene):
        return
    elif change == "writable" or (change == "readable" and paths.is_credential(path)):
        yield finding(command, "permissions.open", "ask", f"opens {name} to every user.", path)
    elif permits.recursive and change == "lock-out":
        yield finding(command, "permissions.lock-out", "ask", f"locks the owner out of {name}.", path)
    elif is_routine:
        return
    elif permits.recursive and is_top_level:
        yield finding(
            command, "permissions.tree", "ask", f"changes who may use all of {name}, outside the project.", path
        )
    else:
        yield from _changing(command, path, "changes who may use")
