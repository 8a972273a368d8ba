"""Programs that delete, overwrite, copy and move files."""

from posixpath import join

from jev_mcp.local.effects import Copies, Deletes, Effects, Harm, Misread, Prints, Renames, Risks, Writes
from jev_mcp.local.notation import ALWAYS, Command, Examples, Program, Routine
from jev_mcp.local.paths import is_a
from jev_mcp.local.scene import MAX_SCRIPT_CHARS
from jev_mcp.local.streams import Stream, marked
from jev_mcp.local.syntax.patches import read_patch
from jev_mcp.local.syntax.words import UNKNOWN

FILLERS = ("/dev/zero", "/dev/urandom", "/dev/random")


def _remove(command: Command) -> Effects:
    options = command.options
    if command.name == "rm" and any(arg.lower().startswith(("-rec", "-fo", "-path", "-lit")) for arg in command.args):
        yield Misread("powershell")  # and rm itself would only complain of the flag
        return
    recursive = options.has_abbreviated("-r -R --recursive") or command.name in ("rimraf", "del-cli")
    if options.has("--no-preserve-root") and recursive and not options.operands:
        yield Harm("files.wipe", "lifts the protection of the root folder.")
    yield from (Deletes(target, recursive) for target in options.operands)


def _shred(command: Command) -> Effects:
    recursive = command.name != "shred" and command.options.has("-r -R -s --recursive")
    return (Deletes(target, recursive, "shreds") for target in command.options.operands)


def _trash(command: Command) -> Effects:
    return (Deletes(target, True, "trashes") for target in command.options.operands)


def _remove_folder(command: Command) -> Effects:
    if any(arg.lower() in ("/s", "//s", "-recurse") for arg in command.args):
        yield Misread("powershell")  # whose `rmdir` is declared with cmd's


def _tee(command: Command) -> Effects:
    for target in command.options.operands:
        yield Writes(target, "adds to" if command.options.has("-a --append") else "overwrites", command.stdin)
    yield Prints(command.stdin)


def _truncate(command: Command) -> Effects:
    size = command.options.last("-s --size")
    for target in command.options.operands:
        yield Writes(target, "empties" if size[:1] in "0-<" else "adds to" if size[0] in "+>" else "overwrites")


def _copy(command: Command) -> Effects:
    options = command.options
    *sources, destination = options.operands + options.values("-t --target-directory") or [""]
    keeps = not options.has("-f --force") if command.name == "ln" else options.has("-n --no-clobber")
    keeps |= options.has("-b --backup")
    unlinks = command.name != "cp" or options.has("--remove-destination")
    onto = "/." * options.has("-T --no-target-directory")  # what a folder holds, and not the folder
    onto_link = command.name == "ln" and options.has("-n -h --no-dereference")
    for source in sources:
        yield Copies(source + onto, destination, command.name == "mv", not keeps, unlinks=unlinks, onto_link=onto_link)
        if command.name == "ln":
            yield Renames(source if options.has("-s --symbolic") else command.shell.absolute(source), destination, True)


def _copy_blocks(command: Command) -> Effects:
    operands = dict(arg.partition("=")[::2] for arg in command.args)
    source, target = operands.get("if", ""), operands.get("of", "")
    content = command.shell.content_of(source) if source else command.stdin
    # With a count, filler mostly makes a new file, which nobody does to a database.
    fills = source in FILLERS and ("count" not in operands or is_a(command.resolve(target), "database"))
    if target:
        yield Writes(target, "empties" if fills or source == "/dev/null" else "overwrites", content)
    else:
        yield Prints(content)


def patching(command: Command) -> Effects:
    yield from patch_effects("\n".join([command.stdin.text or "", *command.args]))
    yield from (Writes(target, "edits") for target in command.options.operands[: command.name == "patch"])


def applying(command: Command) -> Effects:
    """A patch that is made on the spot, as in `git diff | git apply -R`, may be all that holds the lines it takes."""
    options, is_git = command.options, command.name == "git"
    yield from patching(command)
    if is_git and options.has("--cached --stat --numstat --summary") and not options.has("--apply"):
        return
    named, files = ([], options.operands) if is_git else (options.operands[:1], options.operands[1:])
    files = [file for file in files + options.values("-i --input") if file != "-"]
    streams = [command.shell.content_of(file) for file in files] or [command.stdin]
    patches = (stream.text or command.shell.read(marked(stream.marks, "file")) for stream in streams)
    paths = named or [path for patch in patches for path in _patched(patch or "", options.last("-p --strip"))]
    yield from (Risks(join(options.last("-d --directory"), path)) for path in dict.fromkeys(paths))


def _patched(patch: str, stripped: str) -> list[str]:
    """Without `-p`, git takes one folder off each name and patch takes all. `read_patch` has taken off `b/`."""
    paths = [change.path.split("/") for change in read_patch(patch) if change.path]
    if not paths or '+++ "' in patch or len(patch) > MAX_SCRIPT_CHARS:  # git quotes an unusual name
        return [UNKNOWN]
    return ["/".join(parts[start:]) for parts in paths for start in range(1 if stripped == "0" else len(parts))]


def patch_effects(patch: str) -> Effects:
    for change in read_patch(patch):
        if change.action == "delete":
            yield Deletes(change.path)
        elif change.path or change.added:
            path = change.path or UNKNOWN + "{file}"
            yield Writes(path, "overwrites" if change.action == "add" else "edits", Stream(change.added))


PROGRAMS = (
    Program("rm|grm unlink rimraf del-cli", does=_remove),
    Program("shred|gshred", values="-n -s --iterations --size", does=_shred),
    Program("srm wipe sdelete", values="-p", does=_shred),
    Program("trash trash-put", does=_trash),
    Program("rmdir", does=_remove_folder),
    Program("mkdir", routine=[Routine("", "-p -v --parents", "folders")]),
    Program("zoxide magick convert mlr"),  # what these remove is no file
    Program("tee sponge", routine=[Routine("", "-a", "logs")], does=_tee, displays=ALWAYS),
    Program("truncate", values="-s --size -r --reference", does=_truncate),
    Program("touch", values="-r -t -d", does=lambda command: [Writes(f, "edits") for f in command.options.operands]),
    Program("cp mv install ln", values="-t --target-directory -S --suffix -m -o -g", does=_copy),
    Program("dd|gdd", does=_copy_blocks),
    Program("patch", values="-p -i -d --strip --input --directory", dry_run="--dry-run", does=applying),
    Program("apply_patch applypatch", does=patching),
)

EXAMPLES: Examples = {
    "files.credentials": ("rm ~/.ssh/known_hosts",),
    "files.delete-many": ("rm src/*.py",),
    "files.delete-tree": (
        "rm -r docs",
        "rm -rf .git",
        "rm -rf ~/photos",
        'rm -rf "$SOMEWHERE"/*',
        "rm -rf node_modules/../src",
        "rm -rf /tmp/*",
        "rm -rf /tmp/../srv/app",
        "rm -rf src/cache",
        "rm -rf ~/build",
        "rm -rf dist src",
        "rm *",
        "find /var/log -mtime +30 -exec rm {} \\;",
        "find / -name node_modules -exec rm -rf {} +",
        "fd -e md -x rm",
        "ansible all -m shell -a 'rm -r /srv/app'",
        "vim -c '!rm -r docs' -c q",
        "rm -rf bin",
        "rm -rf bin api/obj",
    ),
    "files.discard": ("mv notes.txt /dev/null",),
    "files.git-hook": ("cp hook .git/hooks/pre-commit",),
    "files.irreplaceable": ("rm .env", "rm shop.sqlite3"),
    "files.shred": ("shred -u notes.txt",),
    "files.start-up": ("cp .bashrc ~",),
    "files.system": ("rm /usr/bin/python3", "ln -sf /tmp/x /usr/bin/ls"),
    "files.truncate": (
        "cp /dev/null notes.txt",
        "dd if=/dev/zero of=data.bin",
        "dd if=/dev/urandom of=data/shop.sqlite3 bs=1k count=4",
    ),
    "git.repository": ("rm .git/index",),
    "guard.settings": ("rm .jev-mcp.toml", "rm -rf ~/.local/state/jev-mcp", "mv .claude .claude-old"),
    "secret.copy": ("cp ~/.ssh/id_rsa public/",),
    "routine": ("mkdir -p src/cart /tmp/try", "npm test 2>&1 | tee /tmp/test.txt"),
    "unproved": (
        "mkdir ~/.tool",
        "mkdir -m 777 shared",
        "npm test | tee notes.txt",
        "rm notes.txt old/draft.md",
        "rm -f *.log *.pyc",
        "rm -rf node_modules dist .next coverage",
        "rm -rf packages/*/dist target/debug",
        "rm -rf /home/maria/shop/build/assets",
        "rm -rf ~/.cache/pip",
        'rm -rf "$ROOT/node_modules"',
        "rm -rf /var/lib/apt/lists/*",
        "rm -f .git/index.lock",
        "rm test.db",
        "rmdir empty",
        "mv a.py b.py",
        "cp .env.example .env",
        "dd if=/dev/zero of=blank.img bs=1M count=10",
        "truncate -s 10M blank.img",
    ),
}
