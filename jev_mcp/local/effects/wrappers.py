"""Programs that start the command given in their arguments."""

from collections.abc import Iterator

from jev_mcp.local.shell.command import Command, Launch, program_name
from jev_mcp.local.shell.options import Options, names

# Each wrapper, with its flags that take a value.
WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir --role --type",
    "doas": "-u -C",
    "pkexec": "--user",
    "run0": "-u --user",
    "env": "-u -C -S -P --unset --chdir --split-string",
    "timeout": "-s -k --signal --kill-after",
    "time": "-f -o --format --output",
    "nice": "-n --adjustment",
    "ionice": "-c -n --class --classdata",
    "stdbuf": "-i -o -e",
    "exec": "-a",
    "caffeinate": "-t -w",
    "strace": "-e -o -p -s -u",
    "chroot": "--userspec --groups",
    "nsenter": "-t --target",
    "systemd-run": "-u -p -E --unit --property --uid",
    "sshpass": "-p -f -d",
    "proxychains": "-f",
    "xvfb-run": "-s -n",
    "dotenv": "-e -f -v",
    "npx": "-p -c --package --call",
    "bunx": "-p --package",
    "uvx": "-p --from --with --python",
}
WRAPPERS |= dict.fromkeys(("command", "builtin", "nohup", "setsid", "busybox", "toybox", "unbuffer", "chronic"), "")
WRAPPERS |= dict.fromkeys(("taskset", "chrt", "unshare", "fakeroot", "firejail", "torsocks", "noglob", "pnpx"), "")
WRAPPERS |= dict.fromkeys(
    (
        "rtk",
        "cross-env",
        "gosu",
        "su-exec",
        "ltrace",
        "valgrind",
        "shx",
        "nocorrect",
        "entr",
        "arch",
        "microk8s",
        "k3s",
    ),
    "",
)
# Programs that do so under one of these subcommands.
RUNNERS = {
    "uv": "run tool",
    "npm": "exec x",
    "pnpm": "exec dlx",
    "yarn": "exec dlx",
    "bun": "x",
    "aws-vault": "exec",
    "direnv": "exec",
    "mise": "exec x",
    "nix": "develop shell",
}
RUNNERS |= dict.fromkeys(("poetry", "pipenv", "pdm", "hatch", "rye", "pixi", "pipx", "conda", "micromamba"), "run")
RUNNERS |= dict.fromkeys(("doppler", "op", "infisical", "dotenvx", "railway", "devbox"), "run")
RUNNERS |= dict.fromkeys(("bundle", "asdf", "rbenv", "pyenv", "composer"), "exec")
RUNNER_FLAGS = (
    "-p -n -w -C -F --with --python --project --directory --package --group --extra --env-file --from --name "
    "--filter --workspace --prefix --dir --cwd"
)
OWN_OPERAND = "timeout chroot taskset chrt gosu su-exec direnv aws-vault"  # a duration, folder or user comes first
TRANSPARENT = "env timeout nice command builtin stdbuf rtk"
# Programs that hand the value of one of these flags to a shell, here or on another machine.
COMMAND_FLAGS = {
    "env": "-S --split-string",
    "nix-shell": "--run --command",
    "nodemon": "-x --exec",
    "tar": "--to-command --checkpoint-action",
    "ansible": "-a --args",
    "fly": "-C --command",
    "gcloud": "--command",
}
COMMAND_FLAGS |= dict.fromkeys(("su", "runuser", "script", "flock", "sg", "vagrant"), "-c --command")
COMMAND_FLAGS |= dict.fromkeys(("npm", "npx"), "-c --call")
FOLDER_FLAGS = {"env": "-C --chdir", "sudo": "-D --chdir", "uv": "--directory"}


def unwrap(command: Command) -> Iterator[Launch]:
    program, args = command.program, command.args
    for wrapper in command.shell.scene.wrappers:
        name, *words = wrapper.split() or [""]
        if program_name(name) == program and args[: len(words)] == words:
            yield from _any_start(args[len(words) :])
    if program in RUNNERS:
        subcommand, *args = Options(args, RUNNER_FLAGS, in_order=True).operands or [""]
        if subcommand not in names(RUNNERS[program]):
            return
        args = args[1:] if subcommand == "tool" and args[:1] == ["run"] else args
        if program in ("mise", "nix", "doppler", "aws-vault", "dotenvx", "op", "infisical"):
            start = next((index for index, arg in enumerate(args) if arg in ("--", "-c", "--command")), None)
            args = args if start is None else ["-"] * (program == "aws-vault") + args[start + 1 :]
    elif program not in WRAPPERS:
        return
    options = Options(args, WRAPPERS.get(program, RUNNER_FLAGS), in_order=True)
    words = options.operands[program in names(OWN_OPERAND) :]
    if program == "command" and options.has("-v -V"):
        return
    if program == "sudo" and options.has("-s -i") and len(words) == 1:
        yield Launch(words[0])
    if program == "rtk" and words[:1] and words[0] in ("proxy", "err", "test", "summary", "read"):
        words = ["cat"] * (words[0] == "read") + words[1:]
    start = 0
    for word in words:
        name, equals, value = word.partition("=")
        if equals and name.isidentifier():
            yield Launch(["=", name, value, "exported"])
        elif word not in ("-", "--") and (program, word) != ("dotenv", "run"):
            break
        start += 1
    if words[start:]:
        folders = options.values(FOLDER_FLAGS.get(program, ""))
        plain = names(WRAPPERS.get(program, "")).issuperset(options.flags) and not options.has("-P -S --split-string")
        if program == "rtk":  # it shortens the output of these, and has other subcommands of its own
            plain = plain and args[0] in names("proxy git gh ls grep rg find diff wc tree read")
        yield Launch(words[start:], transparent=plain and program in names(TRANSPARENT), cwd="".join(folders[-1:]))


def in_flags(command: Command) -> Iterator[Launch]:
    flags = COMMAND_FLAGS[command.program]
    options = Options(command.args, WRAPPERS.get(command.program, flags), in_order=command.program in WRAPPERS)
    for text in options.values(flags):
        text = " ".join([text, *options.operands]) if command.program == "env" else text.removeprefix("exec=")
        yield Launch(text, remote=command.program in ("ansible", "fly", "gcloud", "vagrant"))


def _any_start(args: list[str]) -> Iterator[Launch]:
    """A wrapper from the settings, whose flags are not known: the word after each may be its value or the command."""
    for index, arg in enumerate(args[:12]):
        if not arg.startswith("-"):
            yield Launch(arg if " " in arg else args[index:])
            if index == 0 or not args[index - 1].startswith("-") or args[index - 1] == "--":
                break
