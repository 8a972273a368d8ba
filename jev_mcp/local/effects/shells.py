"""Text that becomes commands: shells, `eval` and its kin, scripts, and what is run on another machine."""

from jev_mcp.local.findings import quote
from jev_mcp.local.paths import UNKNOWN
from jev_mcp.local.shell.command import Command, Effects, Launch
from jev_mcp.local.shell.options import Options
from jev_mcp.local.shell.state import NO_MARKS, Marks, Stream, marked

SSH_FLAGS = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"
CONTAINER_FLAGS = (
    "-e -u -w -v -p -c -n -l -h -m -a -r --env --env-file --user --workdir --volume --publish --name --network --net "
    "--mount --entrypoint --platform --label --memory --cpus --container --namespace --context --index --restart "
    "--cap-add --device --add-host --gpus --pid --hostname --app --remote --security-opt --pull"
)
STDIN = ("-", "/dev/stdin")
# Programs that hand a flag's value to a shell.
COMMAND_FLAGS = {"nix-shell": "--run --command", "fly": "-C --command", "gcloud": "--command"}


def unseen_code(command: Command, marks: Marks) -> Effects:
    if source := marked(marks, "download"):
        consequence = f"runs code straight from a download by {quote(source)}. Save it to a file and read it first."
        yield command.finding("code.downloaded", "ask", consequence)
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
    if file in STDIN:
        if code.text:
            yield Launch(code.text, parameters=parameters)
    elif text := command.shell.read(file):
        shebang = text.partition("\n")[0] if text.startswith("#!") else ""
        if not by_shebang or (any(word.endswith("sh") for word in shebang.split()) if shebang else "\0" not in text):
            yield Launch(text, origin=file, parameters=parameters)


def evaluate(command: Command) -> Effects:
    program, args = command.program, command.args
    if program == "eval":
        yield from unseen_code(command, command.marks)
        texts = [" ".join(args[args[:1] == ["--"] :])]
    elif program == "trap":
        texts = Options(args).operands[:1]
    elif program == "alias":
        texts = [arg.partition("=")[2] for arg in args]
    elif program == "watch":
        texts = [" ".join(Options(args, "-n --interval", in_order=True).operands)]
    elif program in ("at", "batch"):
        texts = [command.stdin.text or ""]
    elif program in ("tmux", "screen", "concurrently"):
        texts = [arg for arg in args if " " in arg]
    else:
        flags = COMMAND_FLAGS.get(program, "-c --command")
        texts = Options(args, flags).values(flags)
        if not texts and (words := Options(args, "-u -w -E", in_order=True).operands[program != "runuser" :]):
            yield Launch(words)
        elif not texts and program == "su":
            yield from _run_file(command, "-", [])
    yield from map(Launch, filter(None, texts))


def remote(command: Command) -> Effects:
    program, args = command.program, command.args
    words: list[str] = []
    if program in ("ssh", "mosh"):
        options = Options(args, SSH_FLAGS, in_order=True)
        text = " ".join(Options(options.operands[1:], SSH_FLAGS, in_order=True).operands)
        yield Launch(text or "sh", remote=True, fed=True)
    elif program in ("vagrant", "gcloud", "fly") and "ssh" in args:
        flags = COMMAND_FLAGS.get(program, "-c --command")
        yield from (Launch(text, remote=True) for text in Options(args, flags).values(flags))
    elif program == "wsl":
        words = Options(args, "-d -u --distribution --user --cd", in_order=True).operands
    elif verb := next((arg for arg in args[:12] if arg in ("exec", "run", "shell", "debug")), ""):
        options = Options(args[args.index(verb) + 1 :], CONTAINER_FLAGS, in_order=True)
        words = options.values("--entrypoint") + options.operands[program not in ("heroku", "adb") :]
        if "--" in words and not program.startswith("docker"):
            words = words[words.index("--") + 1 :]
    if words and program != "gcloud":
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
