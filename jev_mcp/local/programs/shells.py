"""Text that becomes commands: the shells, `eval` and its kin."""

from collections.abc import Sequence

from jev_mcp.local.effects import Effects, Prints, Runs, RunsUnread
from jev_mcp.local.notation import VERSION, Command, Examples, Program, ReadOnly, Routine
from jev_mcp.local.programs.changes import ANY, changes_by_verbs
from jev_mcp.local.programs.scripts import shell_script
from jev_mcp.local.streams import Stream, mark


def _shell(command: Command) -> Effects:
    options = command.options
    first, *rest = options.operands or ["-"]
    if options.has("-c --command"):
        yield RunsUnread(command.marks_in([first]))
        yield Runs(first, dialect="sh", fed=True, parameters=rest[1:], in_turn=True)
    elif not options.has("-n --version --help"):
        yield from shell_script(command, "-" if options.has("-s") else first, rest)
        yield from changes_by_verbs(command, first, ANY.read(rest))
        if not options.operands and command.stdin.text is None:
            yield Prints(Stream(None, mark("shell", command.name)))


def _with_dashes(args: Sequence[str]) -> list[str]:
    return ["-" + arg[1:] if arg in ("+o", "+e", "+x", "+O") else arg for arg in args]


def _source(command: Command) -> Effects:
    file, *parameters = command.options.operands or ["-"]
    return shell_script(command, file, parameters, sourced=True)


def _evaluate(command: Command) -> Effects:
    yield RunsUnread(command.marks)
    yield Runs(" ".join(command.args[command.args[0] == "--" :]) if command.args else "", "same", in_turn=True)


def _as_another(command: Command) -> Effects:
    """`su`, `at` and their like run the text that they are given, or else their input."""
    texts = command.options.values("-c --command")
    return map(Runs, texts) if texts else shell_script(command, "-", [])


def _under_lock(command: Command) -> Effects:
    """The lock or the group comes first, and then a command or `-c TEXT`."""
    first, *rest = command.options.operands[1:] or [""]
    yield Runs(" ".join(rest) if first in ("-c", "--command", "") else [first, *rest])


def _bourne_shell(names: str, reads: Sequence[ReadOnly] = ()) -> Program:
    reads = [ReadOnly("-c", "-l -e", "shell-text"), *reads]
    values = "-o -O --rcfile --init-file"
    routine = [Routine("-n"), Routine(operands="command", only_if=lambda words: "".join(words[:1]).endswith(".sh"))]
    return Program(names, values=values, in_order=True, respell=_with_dashes, reads=reads, routine=routine, does=_shell)


ACTIVATE = Routine(".venv/bin/activate|venv/bin/activate|*/.venv/bin/activate|*/venv/bin/activate", operands="none")
PROGRAMS = (
    Program("ksh ash mksh fish csh tcsh", values="-o", in_order=True, does=_shell),
    _bourne_shell("bash zsh", VERSION),
    _bourne_shell("sh dash"),  # busybox's ignores `--version`, and runs its input
    Program("source .", in_order=True, routine=[ACTIVATE], selects=["*.env*|*env.*"], does=_source),
    Program("eval", does=_evaluate),
    Program("trap", does=lambda command: map(Runs, command.options.operands[:1])),
    Program("alias", does=lambda command: (Runs(arg.partition("=")[2]) for arg in command.args)),
    Program(
        "watch", values="-n --interval", in_order=True, does=lambda command: [Runs(" ".join(command.options.operands))]
    ),
    Program("su at batch", values="-c --command", does=_as_another),
    Program("flock sg", values="-w -E", in_order=True, does=_under_lock),
)

EXAMPLES: Examples = {
    "harmless": ("bash -lc 'ls src'",),
    "routine": (
        "source .venv/bin/activate && pytest",
        "bash -lc 'cd api && npm test'",
        "bash scripts/lint.sh --fix",
        "./scripts/test",
    ),
    "unproved": (
        "source /tmp/venv/bin/activate",
        "bash scripts/setup.sh",
        "sh /tmp/test.sh",
        "./build.sh production",
        "./test",
        "cat a.txt | sh --version",
        "alias ls='touch x'",
    ),
}
