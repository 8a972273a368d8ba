"""Programs that delete, overwrite, move and edit files."""

from jev_mcp.local import places
from jev_mcp.local.calls import read_patch
from jev_mcp.local.findings import quote
from jev_mcp.local.paths import is_under
from jev_mcp.local.shell.command import Command, Effects
from jev_mcp.local.shell.options import Options
from jev_mcp.local.shell.readers import SEARCHERS
from jev_mcp.local.shell.state import Stream
from jev_mcp.local.targets import DATABASES, deleting, emptied_folder, write_back, writing

SHREDDERS = ("shred", "srm", "wipe")
IN_PLACE = {"sed": "-i -I --in-place", "perl": "-i", "ruby": "-i", "awk": "-i", "yq": "-i --inplace"}


def remove(command: Command) -> Effects:
    program = command.program
    if (command.shell.windows and program == "rm") or command.args in (["--help"], ["--version"]):
        return
    options = Options(command.args, "-n -s --iterations --size" if program == "shred" else "")
    recursive = options.has_abbreviated("-r -R --recursive") or program in ("rimraf", "del-cli")
    if options.has("--no-preserve-root") and recursive and not options.operands:
        yield command.finding("files.wipe", "block", "lifts the protection of the root folder.")
    paths = set(map(command.shell.resolve, options.operands))
    for target in options.operands:
        path = command.shell.resolve(target)
        if places.is_derived_beside(path, paths, command.shell.scene):
            continue
        if program.startswith("trash") and not places.is_vital(emptied_folder(path)):
            yield from writing(command, target, "removes")
        elif findings := list(deleting(command, target, recursive or program.startswith("trash"))):
            yield from findings
        elif program in SHREDDERS and not places.is_disposable(path, command.shell.scene):
            yield command.finding("files.shred", "ask", f"destroys {quote(path)} beyond any recovery.", path)


def redirect(command: Command) -> Effects:
    for target in command.args:
        if target.startswith(("/dev/tcp/", "/dev/udp/")):
            from jev_mcp.local.effects.network import raw_connection

            yield from raw_connection(command, target)
        elif command.program != "<":
            yield from _write(command, target, replaces=">>" not in command.program)
            only_empties = command.source[:-2] in ([], [":"], ["true"], ["cat", "/dev/null"], ["echo", "-n"])
            if only_empties and command.program in (">", ">|"):
                yield from _emptying(command, target)


def _write(command: Command, target: str, replaces: bool) -> Effects:
    if not places.is_harmless_device(target):
        yield from write_back(command, command.stdin)
    yield from writing(command, target, "overwrites" if replaces else "adds to", destroys=replaces)


def _emptying(command: Command, target: str) -> Effects:
    path = command.shell.resolve(target)
    if not (places.is_disposable(path, command.shell.scene) or path.startswith("/dev/")):
        yield command.finding("files.truncate", "ask", f"discards what {quote(path)} holds.", path)


def overwrite(command: Command) -> Effects:
    options = Options(command.args, "" if command.program == "tee" else "-s --size -r --reference -t -d")
    for target in options.operands:
        replaces = command.program != "touch" and not options.has("-a --append")
        findings = list(_write(command, target, replaces))
        yield from findings
        shrinks = any(size[:1] in "0-<" for size in options.values("-s --size"))
        if shrinks and not findings:
            yield from _emptying(command, target)


def copy(command: Command) -> Effects:
    program, shell = command.program, command.shell
    options = Options(command.args, "-t --target-directory -S --suffix -m -o -g")
    *sources, destination = options.operands + options.values("-t --target-directory") or [""]
    if not sources:
        return
    folder = shell.resolve(destination)
    overwritten = list(writing(command, destination, "overwrites", destroys=not options.has("-n --no-clobber")))
    yield from overwritten
    is_folder = folder in ("~", "/") or destination[-1:] in "/." or places.holds_guarded(folder, shell.scene)
    for source in sources:
        path = shell.resolve(source)
        yield from write_back(command, shell.written(source))
        if program == "mv":
            yield from _moving(command, source, folder)
        elif path in ("/dev/null", "/dev/zero") and not overwritten:
            yield from _emptying(command, destination)
        elif places.is_credential(path) and places.within(path, places.ACCESS) and not places.is_credential(folder):
            yield command.finding("secret.copy", "ask", f"copies {quote(path)} out of its protected place.", path)
        if is_folder and not overwritten:
            yield from writing(command, f"{destination}/{path.rpartition('/')[2]}", "overwrites")


def _moving(command: Command, source: str, destination: str) -> Effects:
    path = command.shell.resolve(source)
    if destination == "/dev/null":
        yield command.finding("files.discard", "ask", f"throws {quote(path)} away.", path)
    if places.is_vital(emptied_folder(path)) or places.holds_guarded(path, command.shell.scene):
        yield from deleting(command, source, recursive=not path.endswith("*"), verb="moves away")
    else:
        yield from writing(command, source, "moves away", destroys=True)


def edit(command: Command) -> Effects:
    program = command.program
    options = Options(command.args, "-e --expression -f" + " -I -M" * (program == "perl"))
    if program in IN_PLACE and not options.has_abbreviated(IN_PLACE[program]):
        return
    operands = [operand for operand in options.operands if operand not in ("", "inplace", "eval", "e")]
    scripts = {"patch": 0, "sd": 2}.get(program, 0 if options.has("-e --expression -f") else 1)
    yield from write_back(command, Stream(" ".join([*options.values("-e --expression"), *operands[:scripts]])))
    for target in operands[scripts:]:
        yield from writing(command, target, "edits")


def setting(command: Command) -> Effects:
    """`npm config set`, `aws configure set` and their like store their arguments."""
    if command.program not in SEARCHERS:
        yield from write_back(command, Stream(" ".join(command.args)))


def patching(command: Command) -> Effects:
    paths, added = read_patch("\n".join([command.stdin.text or "", *command.args]))
    yield from write_back(command, Stream(added))
    for path in paths:
        yield from writing(command, path, "patches")


def copy_blocks(command: Command) -> Effects:
    operands = dict(arg.partition("=")[::2] for arg in command.args)
    if target := operands.get("of"):
        findings = list(_write(command, target, replaces=True))
        yield from findings
        path = command.shell.resolve(target)
        if findings or places.is_harmless_device(path):
            return
        fills = operands.get("if") in ("/dev/zero", "/dev/urandom", "/dev/random")
        # With a count it mostly makes a new file, which nobody does to a database.
        if (fills and ("count" not in operands or places.within(path, DATABASES, exactly=True))) or operands.get(
            "if"
        ) == "/dev/null":
            yield command.finding("files.truncate", "ask", f"overwrites {quote(path)} with filler.", path)


def generate_key(command: Command) -> Effects:
    options = Options(command.args, "-f -t -N -C -b -R -F")
    for target in () if options.has("-y -l -e -F -B -L") else options.values("-f"):
        yield from writing(command, target, "may replace")


def archive(command: Command) -> Effects:
    args = command.args
    if command.program == "tar" and args and args[0][:1] != "-":
        args = ["-" + args[0], *args[1:]]
    options = Options(args, "-C --directory -f --file -d")
    if options.has("--remove-files"):
        for source in options.operands:
            yield from deleting(command, source, recursive=True)
    if options.has("-c --create") and command.program == "tar":
        for target in options.values("-f --file"):
            yield from writing(command, target, "overwrites", destroys=True)
    if command.program == "unzip" or options.has("-x --extract"):
        for folder in options.values("-C --directory -d"):
            if is_under("/etc", command.shell.resolve(folder)):
                yield command.finding("files.system", "ask", "unpacks over the system's own files.", folder)
            else:
                yield from writing(command, folder, "unpacks into")
