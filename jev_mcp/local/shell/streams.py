"""What a command prints or saves: the text if the command gives it away, and where the data has been."""

import re

from jev_mcp.local.paths import UNKNOWN
from jev_mcp.local.places import is_credential
from jev_mcp.local.shell.command import Command
from jev_mcp.local.shell.expansion import is_secret_name
from jev_mcp.local.shell.lexer import unescape
from jev_mcp.local.shell.options import Options, names
from jev_mcp.local.shell.readers import READERS, SEARCHERS, reading
from jev_mcp.local.shell.state import NO_MARKS, Marks, Shell, Stream, joined, mark
from jev_mcp.local.targets import placeholder_in

DOWNLOADERS = "curl wget fetch http https xh aria2c nc socat invoke-webrequest iwr invoke-restmethod irm"
PACKERS = "tar zip 7z gzip bzip2 xz zstd gunzip gpg openssl age dd"
DUMPERS = "pg_dump pg_dumpall mysqldump mongodump mongoexport history ps ifconfig netstat journalctl dmesg"
SUMMARISERS = "wc md5 md5sum shasum sha1sum sha256sum sha512sum cksum ls stat test [ [[ true false cd sleep"
QUIET_SEARCH = "-q -c -l -L --quiet --count --files-with-matches --files-without-match --files"
NAMES_ONLY = r"\^(?:\[[\w-]+\]|\[\^#?=#?\]|\\w)\\?[*+]=?"  # a pattern that stops at the `=`
SHELLS = "sh bash zsh dash ksh ash mksh fish csh tcsh"
# Commands that print one well-known place.
PLACES = {
    "go env GOPATH": "~/go",
    "go env GOMODCACHE": "~/go/pkg/mod",
    "go env GOROOT": "/usr/local/go",
    "go env GOCACHE": "~/.cache/go-build",
    "npm root": "node_modules",
    "brew --prefix": "/opt/homebrew",
    "whoami": "user",
}


def content_of(file: str, shell: Shell) -> Stream:
    path = shell.resolve(file)
    known = Stream("") if path == "/dev/null" else shell.written(file)
    kind = "secret" if is_credential(path) else "file"
    return known if known.text is not None and kind == "file" else Stream(known.text, known.marks | {(kind, path)})


def output_of(command: Command) -> Stream:
    output = _output(command)
    given = "" if command.program in SEARCHERS else placeholder_in(" ".join([*command.args, command.stdin.text or ""]))
    return Stream(output.text, output.marks | mark("placeholder", given)) if given else output


def _output(command: Command) -> Stream:
    program, args, marks = command.program, command.args, command.stdin.marks | command.marks
    if program in ("echo", "printf", "write-output"):
        return Stream(_printf(command) if program == "printf" else _echo(args), command.marks)
    if program in READERS:
        return _filtered(command)
    if program in names(SUMMARISERS):
        return Stream("" if program == "cd" else None)
    if program == "tee":
        return command.stdin
    if program == "tr":  # what it makes of a literal is a cipher
        return Stream(None, marks | mark("decoded", program) if command.stdin.text else marks)
    if program in ("find", "fd", "get-childitem", "gci"):
        from jev_mcp.local.effects.find import found

        return Stream(None if (paths := found(command)) is None else "".join(path + "\n" for path in paths))
    if program in names(DOWNLOADERS):
        return Stream(None, mark("download", program))
    if program == "pwd" or (program == "git" and args == ["rev-parse", "--show-toplevel"]):
        return Stream((command.shell.cwd if program == "pwd" else command.shell.scene.cwd) or ".", exact=True)
    if len(args) < 3 and (place := PLACES.get(" ".join(command.words))):
        return Stream(place, exact=True)
    if program == "mktemp":
        return Stream(next((arg + ".tmp" for arg in args if "/" in arg), "/tmp/tmp.XXXXXX"))
    if (program == "which" and len(args) == 1) or (program == "command" and len(args) == 2):
        return Stream("/usr/bin/" + args[-1])
    if program in names(PACKERS):
        marks |= packed(command).marks
        if program == "dd" and not any(arg.startswith("of=") for arg in args):
            return Stream(None, marks)
    digested = frozenset(("digested" if kind == "secret" else kind, source) for kind, source in marks)
    return Stream(None, digested | _own_marks(command))


def _own_marks(command: Command) -> Marks:
    program, operands = command.program, Options(command.args).operands
    if program in ("env", "printenv", "set", "export", "declare") and command.source[-1] in (
        command.words[0],
        "-p",
        "-0",
    ):
        return mark("environment", "the environment")
    if program == "printenv":
        return frozenset(("secret-variable", "$" + name) for name in operands if is_secret_name(name))
    if program in names(SHELLS) and not operands:
        return mark("shell", program)
    if program in names(DUMPERS) or (program == "git" and operands[:1] in (["diff"], ["archive"], ["bundle"])):
        return mark("file", program)
    if program in ("gunzip", "gzip", "openssl") and ("-d" in command.args or program == "gunzip"):
        return mark("decoded", program)
    if program == "git" and operands[:1] in (["show"], ["cat-file"]):
        paths = [command.shell.resolve(operand.partition(":")[2]) for operand in operands if ":" in operand]
        return frozenset(("secret", path) for path in paths if is_credential(path))
    if command.proved:
        return NO_MARKS
    from jev_mcp.local.tables import prints_secret

    return mark("secret", " ".join([program, *operands[:2]])) if prints_secret(command) else NO_MARKS


def _echo(args: list[str]) -> str:
    flags = next((index for index, arg in enumerate(args) if arg not in ("-n", "-e", "-E", "-ne", "-en")), len(args))
    text = " ".join(args[flags:])
    # Without -e, one shell decodes escapes and another does not, so both readings count.
    readings = (unescape(text),) if "e" in "".join(args[:flags]) else dict.fromkeys((text, unescape(text)))
    return "\n".join(readings) + "\n"


def _printf(command: Command) -> str:
    args = command.args
    template, *values = (args[1:] if args[:1] == ["--"] else args) or [""]
    pieces = re.split(r"%[sb]", unescape(template))
    slots = len(pieces) - 1
    if not slots or "%" in "".join(pieces):
        return unescape(" ".join([template, *values])) + (UNKNOWN if values or "%" in template else "")
    command.shell.budget.spend(len(template) * (len(values) // slots))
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
        return Stream(None, frozenset(pair for pair in stream.marks if pair[0] not in ("secret", "secret-variable")))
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
        return options.has(QUIET_SEARCH) or (options.has("-o") and bool(re.fullmatch(NAMES_ONLY, script)))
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


def packed(command: Command) -> Stream:
    files = [arg.removeprefix("if=") for arg in Options(command.args, "--exclude -x -out -keyout").operands]
    return joined([Stream(), *(content_of(file, command.shell) for file in files)])
