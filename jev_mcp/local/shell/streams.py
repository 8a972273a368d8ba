"""What a command prints or saves: the text if the command gives it away, and where the data has been."""

import re
from collections.abc import Iterator

from jev_mcp.local.paths import UNKNOWN
from jev_mcp.local.places import is_credential
from jev_mcp.local.shell.command import NO_MARKS, Command, Marks, Shell, Stream, joined
from jev_mcp.local.shell.expansion import is_secret_name
from jev_mcp.local.shell.lexer import unescape
from jev_mcp.local.shell.options import Options, names
from jev_mcp.local.shell.readers import READERS, SEARCHERS, reading

DOWNLOADERS = "curl wget fetch http https xh aria2c nc socat invoke-webrequest iwr invoke-restmethod irm"
PACKERS = "tar zip 7z gzip bzip2 xz zstd gunzip gpg openssl age dd"
DUMPERS = "pg_dump pg_dumpall mysqldump mongodump mongoexport history"
SUMMARISERS = "wc md5 md5sum shasum sha1sum sha256sum sha512sum cksum ls stat test [ [[ true false cd sleep"
QUIET_SEARCH = "-q -c -l -L --quiet --count --files-with-matches --files-without-match --files"
MAX_PRINTED_CHARS = 4_000_000


def content_of(file: str, shell: Shell) -> Stream:
    path = shell.resolve(file)
    known = shell.files.get(path) or Stream("" if path == "/dev/null" else None)
    kind = "secret" if is_credential(path) else "file"
    return known if known.text is not None and kind == "file" else Stream(known.text, known.marks | {(kind, path)})


def output_of(command: Command) -> Stream:
    program, args, marks = command.program, command.args, command.stdin.marks | command.marks
    if program in ("echo", "printf", "write-output"):
        return Stream(_printf(args) if program == "printf" else _echo(args), command.marks)
    if program in READERS:
        return _filtered(command)
    if program in names(SUMMARISERS):
        return Stream("" if program == "cd" else None)
    if program in ("tee", "tr"):
        return command.stdin if program == "tee" else Stream(None, marks)
    if program in ("find", "fd", "get-childitem", "gci"):
        from jev_mcp.local.effects.find import found

        return Stream(None if (paths := found(command)) is None else "".join(path + "\n" for path in paths))
    if program in names(DOWNLOADERS):
        return Stream(None, frozenset({("download", program)}))
    if program == "pwd" or (program == "git" and args == ["rev-parse", "--show-toplevel"]):
        return Stream((command.shell.cwd if program == "pwd" else command.shell.scene.cwd) or ".")
    if program == "mktemp" and not any("/" in arg and not arg.startswith("/tmp") for arg in args):
        return Stream("/tmp/tmp.XXXXXX")
    if program in ("which", "command", "whoami") and len(args) == (program != "whoami") + (program == "command"):
        return Stream("/usr/bin/" + args[-1] if args else "user")
    if program in names(PACKERS):
        marks |= _packed(command).marks
    digested = frozenset(("digested" if kind == "secret" else kind, source) for kind, source in marks)
    return Stream(None, digested | _own_marks(command))


def _own_marks(command: Command) -> Marks:
    program, operands = command.program, Options(command.args).operands
    if program in ("env", "printenv", "set", "export", "declare") and not operands:
        return frozenset({("environment", "the environment")})
    if program == "printenv":
        return frozenset(("secret-variable", "$" + name) for name in operands if is_secret_name(name))
    if program in names(DUMPERS):
        return frozenset({("file", program)})
    if program == "openssl" and "-d" in command.args:
        return frozenset({("decoded", program)})
    if program == "git" and operands[:1] in (["show"], ["cat-file"]):
        paths = [command.shell.resolve(operand.partition(":")[2]) for operand in operands if ":" in operand]
        return frozenset(("secret", path) for path in paths if is_credential(path))
    if command.proved:
        return NO_MARKS
    from jev_mcp.local.tables import prints_secret

    return frozenset({("secret", " ".join([program, *operands[:2]]))}) if prints_secret(command) else NO_MARKS


def _echo(args: list[str]) -> str:
    flags = next((index for index, arg in enumerate(args) if arg not in ("-n", "-e", "-E", "-ne", "-en")), len(args))
    return unescape(" ".join(args[flags:])) + "\n"


def _printf(args: list[str]) -> str:
    template, *values = (args[1:] if args[:1] == ["--"] else args) or [""]
    pieces = re.split(r"%[sb]", unescape(template))
    slots = len(pieces) - 1
    if not slots or "%" in "".join(pieces) or len(template) * len(values) > MAX_PRINTED_CHARS:
        return unescape(" ".join([template, *values])) + (UNKNOWN if values or "%" in template else "")
    rounds = [values[start : start + slots] for start in range(0, len(values) or 1, slots)]
    filled = (zip(pieces, [*map(unescape, row), *[""] * len(pieces)], strict=False) for row in rounds)
    return "".join(piece + value for row in filled for piece, value in row)


def _filtered(command: Command) -> Stream:
    program = command.program
    options, scripts, files = reading(command)
    files = files + options.values("--include -g --glob") if program in SEARCHERS else files
    sources = [command.stdin if file == "-" else content_of(file, command.shell) for file in files if file[:1] != "!"]
    stream = joined(sources or [command.stdin])
    if _hides_values(command, options, scripts):
        return Stream(None, frozenset(mark for mark in stream.marks if mark[0] not in ("secret", "secret-variable")))
    if program in ("base64", "base32", "xxd") and options.has("-d -D --decode -r"):
        return Stream(_decoded(program, stream.text), stream.marks | {("decoded", program)})
    if program == "rev" and stream.text:
        return Stream("\n".join(line[::-1] for line in stream.text.split("\n")), stream.marks)
    # These pick whole lines, so all that went in is all that can come out.
    picks_lines = program in ("cat", "tac", "sort", "uniq", "head", "tail", "grep") and not options.has("-c -o -H")
    return Stream(stream.text if picks_lines else None, stream.marks)


def _hides_values(command: Command, options: Options, scripts: list[str]) -> bool:
    """The usual ways to look at a credential file without seeing the credentials."""
    script = " ".join(scripts)
    if command.program in SEARCHERS:
        return options.has(QUIET_SEARCH) or (options.has("-o") and script[:1] == "^" and "." not in script[:-1])
    if command.program == "sed":
        return any(flag.startswith(("-i", "--in-place")) for flag in options.flags) or script[1:5] == "/=.*"
    if command.program == "cut":
        return options.values("-d") == ["="] and options.values("-f") == ["1"]
    if command.program == "awk":
        return options.values("-F") == ["="] and script.replace(" ", "").endswith("{print$1}")
    return command.program == "cmp" or script == "keys" or (command.program == "diff" and options.has("-q --brief"))


def _decoded(program: str, text: str | None) -> str | None:
    import binascii

    if text is None or program == "base32":
        return None
    try:
        data = bytes.fromhex(text) if program == "xxd" else binascii.a2b_base64(text + "==")
    except ValueError:
        return None
    return data.decode(errors="replace")


def _packed(command: Command) -> Stream:
    files = [arg.removeprefix("if=") for arg in Options(command.args, "--exclude -x -out -keyout").operands]
    return joined([Stream(), *(content_of(file, command.shell) for file in files)])


def written_files(command: Command) -> Iterator[tuple[str, Stream]]:
    """The files that a command leaves behind, for a later one to run or send."""
    program, args = command.program, command.args
    if ">" in program:
        before = command.shell.files.get(command.shell.resolve(args[0])) if ">>" in program and args else None
        if args and args[0] != "/dev/null":
            yield args[0], joined([before, command.stdin]) if before else command.stdin
    elif program == "tee":
        yield from ((file, command.stdin) for file in Options(args).operands)
    elif program in ("cp", "mv", "ln") and len(files := Options(args).operands) == 2:
        yield files[1], content_of(files[0], command.shell)
    elif program in ("tar", "zip", "7z"):
        archives = [arg for arg in args if arg.endswith((".tar", ".tgz", ".gz", ".zip", ".7z", ".xz", ".bz2"))]
        yield from ((archive, _packed(command)) for archive in archives[:1])
    elif program in ("curl", "wget", "invoke-webrequest", "iwr"):
        flags = "-O --output-document" if program == "wget" else "-o --output -OutFile"
        options = Options(args, flags)
        files = options.values(flags)
        if not files and (program == "wget" or options.has("-O --remote-name")):
            files = [url.partition("?")[0].rpartition("/")[2] for url in options.operands]
        download = Stream(None, frozenset({("download", program)}))
        yield from ((file, download) for file in files if file not in ("", "-", "/dev/null"))
