"""Programs that start the command given in their arguments."""

import re
from collections.abc import Callable, Sequence

from jev_mcp.local.effects import Effects, Runs
from jev_mcp.local.notation import ALWAYS, Command, Examples, Options, Password, Program, ReadOnly, Routine, harm
from jev_mcp.local.notation.routine import one_of
from jev_mcp.local.programs.builtins import list_variables
from jev_mcp.local.programs.listings import locate
from jev_mcp.local.syntax.words import names

RUNNER_VALUES = (
    "-p -n -w -C -F --with --python --project --directory --package --group --extra --env-file --from --name "
    "--filter --workspace --prefix --dir --cwd"
)
IN_TURN = ("timeout", "time", "nice", "npx", "bunx", "shx", "cross-env")  # they change neither its folder nor its time
RTK_SHORTENS = "git gh ls rg find diff wc tree"  # its other subcommands are its own, and its `grep` is recursive


def start(words: Sequence[str], cwd: str = "", in_turn: bool = False) -> Effects:
    """Any `NAME=value` in front is a variable of the command that follows."""
    variables = []
    for index, word in enumerate(words):
        name, equals, value = word.partition("=")
        if equals and name.isidentifier():
            variables.append((name, value))
        elif word not in ("-", "--"):
            yield Runs(words[index:], cwd=cwd, variables=variables, in_turn=in_turn)
            break


def wrapper(
    names: str,
    values: str = "",
    own_operands: int = 0,
    text: str = "",
    folder: str = "",
    reads: Sequence[ReadOnly] = (),
    routine: Sequence[Routine] = (),
) -> Program:
    """`own_operands`, such as a duration or a user, come before the command. The flags in `text` give it to a shell."""

    def effects(command: Command) -> Effects:
        yield from map(Runs, command.options.values(text))
        yield from start(command.options.operands[own_operands:], command.options.last(folder), command.name in IN_TURN)

    return Program(names, values=f"{values} {text} {folder}", in_order=True, reads=reads, routine=routine, does=effects)


def after_dashes(command: Command) -> Effects:
    """As in `doppler run --project shop -- COMMAND` and `nix develop -c COMMAND`."""
    args = command.args
    marker = next((index for index, arg in enumerate(args) if arg in ("--", "-c", "--command")), None)
    return start(command.options.operands if marker is None else args[marker + 1 :])


def in_flags(flags: str, remote: bool = False) -> Callable[[Command], Effects]:
    """For a program that hands the value of one of these flags to a shell."""
    return lambda command: (Runs(text, "remote" if remote else "child") for text in command.options.values(flags))


def _operands(command: Command) -> Effects:
    return start(command.options.operands)


def _sudo(command: Command) -> Effects:
    options = command.options
    if options.has("-s -i") and len(options.operands) == 1:
        yield Runs(options.operands[0])
    yield from start(options.operands, options.last("-D --chdir"), in_turn=not options.flags)


def _env(command: Command) -> Effects:
    options = command.options
    yield from (Runs(" ".join([text, *options.operands])) for text in options.values("-S --split-string"))
    yield from start(options.operands, options.last("-C --chdir"), in_turn=True)
    yield from list_variables(command)


def _in_this_shell(command: Command) -> Effects:
    if command.options.has("-v -V"):
        yield from locate(command)
    elif command.options.operands:
        yield Runs(command.options.operands, "same", in_turn=True)


def _rtk(command: Command) -> Effects:
    first, *rest = command.options.operands or [""]
    words = rest if first in ("proxy", "err", "test", "summary") else ["cat" if first == "read" else first, *rest]
    return start(words, in_turn=True)


def _are_bare(words: Sequence[str]) -> bool:
    """So that they mean the same when a shell reads them again."""
    return all(re.fullmatch(r"[\w@:=./-]+", word) for word in words)


def _script(command: Command) -> Effects:
    """On Linux the command is a flag's value, and on macOS it follows the log's name."""
    yield from map(Runs, Options(command.args, "-c --command").values("-c --command"))
    yield from start(command.options.operands[1:])


def _among_others(command: Command) -> Effects:
    """Any argument with a space in it may be a command."""
    return (Runs(arg) for arg in command.args if " " in arg)


STARTS = Routine(operands="command")
RUN = wrapper("run", RUNNER_VALUES, folder="--directory")
EXEC = wrapper("exec", RUNNER_VALUES)
RUN_AFTER_DASHES = Program("run", in_order=True, does=after_dashes)
PROGRAMS = (
    Program(
        "sudo",
        values="-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir --role --type",
        in_order=True,
        does=_sudo,
    ),
    Program("env", values="-u -C -S -P --unset --chdir --split-string", in_order=True, routine=[STARTS], does=_env),
    Program(
        "command builtin", in_order=True, reads=[ReadOnly("-v", operands="text")], does=_in_this_shell, answers=ALWAYS
    ),
    Program(
        "rtk",
        in_order=True,
        reads=[
            ReadOnly("proxy", operands="command"),
            ReadOnly("", "", "command", lambda options: "".join(options.operands[:1]) in names(RTK_SHORTENS)),
        ],
        routine=[
            Routine("test|err|summary", operands="command", only_if=_are_bare),
            Routine(operands="command", only_if=one_of("npm pnpm npx bun cargo go pytest ruff mypy tsc vitest")),
        ],
        does=_rtk,
    ),
    Program("script", values="-t -c --command", in_order=True, does=_script),
    wrapper("timeout|gtimeout", "-s -k --signal --kill-after", own_operands=1, reads=[ReadOnly("*", "", "command")]),
    wrapper("doas pkexec run0 runuser", "-u -C --user", text="-c --command"),
    wrapper("time", "-f -o --format --output"),
    wrapper("nice ionice", "-c -n --adjustment --class --classdata", routine=[Routine("", "-n=", "command")]),
    wrapper("stdbuf", "-i -o -e"),
    wrapper("exec", "-a"),
    wrapper("caffeinate", "-t -w"),
    wrapper("strace ltrace", "-e -o -p -s -u"),
    wrapper("chroot taskset chrt gosu su-exec", "--userspec --groups", own_operands=1),
    wrapper("nsenter", "-t --target"),
    wrapper("systemd-run", "-u -p -E --unit --property --uid"),
    Program("sshpass", values="-p -f -d", in_order=True, passwords=[Password("-p")], does=_operands),
    wrapper("proxychains", "-f"),
    wrapper("xvfb-run", "-s -n"),
    wrapper("nohup setsid busybox toybox unbuffer chronic unshare fakeroot firejail torsocks noglob nocorrect"),
    wrapper("cross-env valgrind shx entr arch k3s"),
    Program("microk8s", in_order=True, harms={harm.KUBERNETES_DELETE: ["reset"]}, does=_operands),
    wrapper("nix-shell", text="--run --command"),
    Program("nodemon", values="-x --exec", does=in_flags("-x --exec")),
    Program("dotenv", values="-e -f -v", in_order=True, subcommands=[RUN], does=_operands),
    Program("dotenvx devbox", subcommands=[RUN_AFTER_DASHES]),
    Program("nix", subcommands=[Program("develop shell", does=after_dashes)]),
    Program("direnv", subcommands=[wrapper("exec", own_operands=1)]),
    Program("asdf rbenv pyenv", subcommands=[EXEC], reads=[ReadOnly("version|versions")]),
    Program("tmux", values="-L -S", harms={harm.KILL: ["kill-server !-L|-S", "kill-session -a"]}, does=_among_others),
    Program("screen hyperfine salt pssh pdsh", does=_among_others),
    Program("expect", does=lambda command: map(Runs, re.findall(r"(?:spawn|exec) (.+)", "\n".join(command.args)))),
)

EXAMPLES: Examples = {
    "kubernetes.delete": ("microk8s reset",),
    "system.kill": ("tmux kill-session -a",),
    "harmless": ("timeout 5 tail -n 20 app.log", "rtk git diff"),
    "routine": ("timeout 60 env GOCACHE=/tmp/go go test ./...", "rtk test bun run test", "rtk git add src"),
    "unproved": (
        "sudo npm test",
        "env -C /srv make",
        "rtk test go test -run 'a|sh'",
        "cd ~ && rtk grep token",
        "env GIT_EXTERNAL_DIFF=./x git diff",
        "sudo ls",
        "env",
        "rtk test touch x",
    ),
}
