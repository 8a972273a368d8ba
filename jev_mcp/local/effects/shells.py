"""Text that becomes commands: shells, `eval` and its kin, scripts, and what is run on another machine."""

import re

from jev_mcp.local.findings import quote
from jev_mcp.local.paths import UNKNOWN
from jev_mcp.local.shell.command import Command, Effects, Launch
from jev_mcp.local.shell.options import Options, names
from jev_mcp.local.shell.state import NO_MARKS, Marks, Stream, marked
from jev_mcp.local.shell.streams import SHELLS

SSH_FLAGS = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"
CONTAINER_FLAGS = (
    "-e -u -w -v -p -c -n -l -h -m -a -r --env --env-file --user --workdir --volume --publish --name --network --net "
    "--mount --entrypoint --platform --label --memory --cpus --container --namespace --context --index --restart "
    "--cap-add --device --add-host --gpus --pid --hostname --app --remote --security-opt --pull"
)
MAX_SCRIPT_CHARS = 100_000  # anything longer is generated, like `configure`
STDIN = ("-", "/dev/stdin")
# Where the command is in an argument. For the other programs, any argument with a space in it is one.
EMBEDDED = {"sed": r"[\d$]*e (.+)", "expect": r"(?:spawn|exec) (.+)"}
EMBEDDED |= dict.fromkeys(("vi", "vim", "nvim", "ex"), r"[+:]*!(.+)")


def unseen_code(command: Command, marks: Marks) -> Effects:
    if source := marked(marks, "download"):
        consequence = f"runs code straight from a download by {quote(source)}. Save it to a file and read it first."
        yield command.finding("code.downloaded", "ask", consequence)
    elif ("file", "history") in marks:
        yield command.finding("code.history", "ask", "runs every command in the shell's history again.")
    elif source := marked(marks, "decoded"):
        yield command.finding("code.encoded", "ask", f"runs code decoded by {quote(source)}. Write it out plainly.")


def code_in(command: Command, file: str) -> Stream:
    """The code that an interpreter is given as a file, or on its input."""
    return command.stdin if file in STDIN else command.shell.written(file)


def shell(command: Command) -> Effects:
    args = ["-" + arg[1:] if arg in ("+o", "+e", "+x", "+O") else arg for arg in command.args]
    options = Options(args, "-o -O --rcfile --init-file", in_order=True)
    first, *rest = options.operands or ["-"]
    if options.has("-n --version --help") and not options.has("-c"):
        return
    if options.has("-c --command") and command.program not in ("source", "."):
        yield from unseen_code(command, command.marks if UNKNOWN in first or command.loose else NO_MARKS)
        plain = command.program in ("sh", "bash") and set(options.flags) <= {"-c", "-l", "-lc", "-e", "-ec"}
        yield Launch(
            first, fed=True, parameters=rest[1:], transparent=plain and not rest and not command.shell.variables
        )
    else:
        yield from _run_file(command, "-" if options.has("-s") else first, rest)


def script_file(command: Command) -> Effects:
    name = command.words[0]
    if name.endswith((".sh", ".bash", ".zsh")) or not name.startswith(("/bin/", "/usr/", "/sbin/")):
        yield from _run_file(command, name, command.args, by_shebang=True)


def _run_file(command: Command, file: str, parameters: list[str], by_shebang: bool = False) -> Effects:
    code = code_in(command, file)
    yield from unseen_code(command, code.marks)
    text = code.text if code.text is not None or file in STDIN else command.shell.read(file)
    if text and (not by_shebang or _is_shell_script(text)):
        on_disk = code.text is None
        if not on_disk or len(text) < MAX_SCRIPT_CHARS:
            yield Launch(text, origin=file if on_disk else "", parameters=parameters)
    elif file in STDIN and text is None:
        for path in sorted(source for kind, source in code.marks if kind == "file" and source not in STDIN):
            yield from _run_file(command, path, parameters)


def _is_shell_script(text: str) -> bool:
    if not text.startswith("#!"):
        return "\0" not in text
    return any(word.rpartition("/")[2] in names(SHELLS) for word in text.partition("\n")[0].split())


def evaluate(command: Command) -> Effects:
    program, args = command.program, command.args
    if program == "eval":
        yield from unseen_code(command, command.marks)
        yield Launch(" ".join(args[args[:1] == ["--"] :]))
    elif program == "trap":
        yield from map(Launch, Options(args).operands[:1])
    elif program == "alias":
        yield from (Launch(arg.partition("=")[2]) for arg in args)
    elif program == "watch":
        yield Launch(" ".join(Options(args, "-n --interval", in_order=True).operands))
    elif program in ("at", "batch", "su"):
        yield from _run_file(command, "-", [])
    elif words := Options(args, "-u -w -E -c", in_order=True).operands[program != "runuser" :]:
        yield Launch(words)


def embedded(command: Command) -> Effects:
    """Arguments that hold a command among other things."""
    name = command.args[0] if command.args else ""
    if command.program != "=" or name.endswith(("_COMMAND", "PAGER", "EDITOR")):
        pattern = EMBEDDED.get(command.program, r"(.*\s.*)")
        matches = (re.match(pattern, arg, re.DOTALL) for arg in command.args)
        yield from (Launch(match[1]) for match in matches if match)


def remote(command: Command) -> Effects:
    program, args = command.program, command.args
    words: list[str] = []
    if program in ("ssh", "mosh"):
        options = Options(args, SSH_FLAGS, in_order=True)
        yield from (Launch(value[13:]) for value in options.values("-o") if value.lower().startswith("proxycommand"))
        words = [" ".join(Options(options.operands[1:], SSH_FLAGS, in_order=True).operands) or "sh"]
    elif program == "wsl":
        words = Options(args, "-d -u --distribution --user --cd", in_order=True).operands
    elif verb := next((arg for arg in args[:12] if arg in ("exec", "run", "shell", "debug")), ""):
        options = Options(args[args.index(verb) + 1 :], CONTAINER_FLAGS, in_order=True)
        words = options.values("--entrypoint") + options.operands[program not in ("heroku", "adb") :]
        if "--" in words and not program.startswith("docker"):
            words = words[words.index("--") + 1 :]
    if words:
        yield Launch(words[0] if len(words) == 1 else words, remote=True, fed=True)


def unknown_program(command: Command) -> Effects:
    """A name made at run time may be anything: nothing at all, or `rm` if it is given `rm`'s flags."""
    if command.source[0].lstrip('"').startswith(("$", "`")):
        yield from unseen_code(command, command.marks)
    if command.args and command.args[0].lower() in ("-rf", "-fr"):
        yield Launch(["rm", *command.args])
    elif command.args[:1] == ["-c"]:
        yield Launch(["sh", *command.args])
    elif command.args and command.args[0][:1] not in ("-", UNKNOWN):
        yield Launch(command.args)
    elif not command.args and "SHELL" in command.words[0]:
        yield from _run_file(command, "-", [])
