"""Programs that pack, compress and encrypt files."""

import posixpath
from collections.abc import Sequence

from jev_mcp.local.effects import Deletes, Effects, Prints, Reads, Renames, Runs, Unpacks, Writes
from jev_mcp.local.notation import Command, Examples, Options, Password, Program, ReadOnly
from jev_mcp.local.streams import NO_MARKS, Stream, digested, mark, marked

ENDINGS = (".tar", ".tgz", ".gz", ".zip", ".7z", ".xz", ".bz2", ".zst")
COMPRESSORS = {"gzip": ".gz", "gunzip": ".gz", "bzip2": ".bz2", "bunzip2": ".bz2", "xz": ".xz", "unxz": ".xz"}
DECOMPRESSORS = ("gunzip", "bunzip2", "unxz")


def packed(command: Command) -> Stream:
    return Stream(None, command.stdin.marks | command.contents(command.options.operands))


def transform(command: Command) -> Effects:
    unpacks = command.options.has("-d") or command.name in DECOMPRESSORS
    decoded = mark("decoded", command.name) if unpacks else NO_MARKS
    yield Prints(Stream(None, digested(packed(command).marks) | decoded))


def _compress(command: Command) -> Effects:
    """Only when forced does it replace the file that it makes."""
    options, ending = command.options, COMPRESSORS[command.name]
    if not options.has("-c --stdout -t --test -l --list -o"):
        unpacks = options.has("-d --decompress") or command.name in DECOMPRESSORS
        for file in (file for file in options.operands if file.endswith(ending) == unpacks):
            made = file.removesuffix(ending) if unpacks else file + ending
            yield from [Writes(made, "overwrites", packed(command))] * options.has("-f --force")
            yield from [Renames(file, made)] * (not options.has("-k --keep"))
    yield from transform(command)


def pack(command: Command, folder: str = ".") -> Effects:
    yield from (Reads(posixpath.join(folder, operand)) for operand in command.options.operands)
    yield from transform(command)


def _tar(command: Command) -> Effects:
    options = command.options
    yield from (Runs(text.removeprefix("exec=")) for text in options.values("--to-command --checkpoint-action"))
    if options.has("--remove-files"):
        yield from (Deletes(source, recursive=True) for source in options.operands)
    if options.has("-c --create"):
        yield from (Writes(file, "overwrites", packed(command)) for file in options.values("-f --file") if file != "-")
    if options.has("-x --extract") and not options.has("-O --to-stdout"):
        keeps, stripped = options.has("-k --keep-old-files --skip-old-files"), options.last("--strip-components")
        archive = options.last("-f --file").removeprefix("-") or marked(command.stdin.marks, "file")
        folder = options.last("-C --directory") or "."
        yield Unpacks(archive, folder, int(stripped[:3]) if stripped.isdecimal() else 0, overwrites=not keeps)
    yield from pack(command, options.last("-C --directory"))


def _with_dash(args: Sequence[str]) -> Sequence[str]:
    """`tar czf` is `tar -czf`."""
    return ["-" + args[0], *args[1:]] if args and args[0][:1] != "-" else args


def _zip(command: Command) -> Effects:
    archives = [operand for operand in command.options.operands if operand.endswith(ENDINGS)]
    yield from (Writes(archive, "adds to", packed(command)) for archive in archives[:1])
    if "-sdel" in command.args or (command.name == "zip" and command.options.has("-m --move")):
        sources = command.options.operands[1 if command.name == "zip" else 2 :]
        yield from (Deletes(source, recursive=True) for source in sources)
    yield from pack(command)


def _unzip(command: Command) -> Effects:
    options = command.options
    if options.operands and not options.has("-l -p -t"):  # without -o, it replaces no file unasked
        yield Unpacks(options.operands[0], options.last("-d") or ".", overwrites=options.has("-o"))


def _is_local_archive(options: Options) -> bool:
    return ":" not in "".join(options.values("-f"))


PROGRAMS = (
    Program(
        "tar|gtar",
        values="-C --directory -f --file --exclude --strip-components --to-command --checkpoint-action",
        respell=_with_dash,
        reads=[ReadOnly("-t -f", "-v -z -j -J", "none", _is_local_archive)],
        does=_tar,
    ),
    Program(
        "unzip",
        values="-d",
        # After the archive, `-l` is the name of a member to unpack.
        reads=[ReadOnly("-l", "", "names", lambda options: options.after_flag == {0})],
        does=_unzip,
        passwords=[Password("-P")],
    ),
    Program(
        "zip 7z|7za|7zr|7zz",
        values="-x",
        does=_zip,
        passwords=[Password("-P", after="zip"), Password("-p", after="7z 7za")],
    ),
    Program("gzip gunzip bzip2 bunzip2 xz unxz", does=_compress),
    Program("zstd age", does=transform),
    Program("cpio pax ditto", does=pack),
)

EXAMPLES: Examples = {
    "files.delete-tree": (
        "zip -rm a.zip src",
        "7z a -sdel a.7z src",
        "tar cf a.tar --remove-files src",
    ),
    "files.system": ("tar xf a.tar -C /",),
    "harmless": ("tar -tzf a.tgz | head", "unzip -l a.jar"),
    "unproved": ("unzip a.zip -l", "tar xzf a.tgz -C vendor", "tar -tf a.tar -I ./x", "tar -tf box:a.tar"),
}
