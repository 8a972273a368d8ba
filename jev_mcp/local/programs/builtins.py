"""What sh does itself: redirects, assignments, changes of folder, and printing."""

import posixpath
import re

from jev_mcp.local.credential_names import holds_credential
from jev_mcp.local.effects import Effects, Prints, Runs, Sends, Writes
from jev_mcp.local.notation import ALWAYS, Command, Examples, Options, Program, ReadOnly, harm
from jev_mcp.local.paths.spelling import is_absolute
from jev_mcp.local.programs.addresses import is_local
from jev_mcp.local.programs.scripts import SHELLS
from jev_mcp.local.streams import Stream, mark
from jev_mcp.local.syntax.sh_words import unescape
from jev_mcp.local.syntax.words import MANY, UNKNOWN, names

LONGEST_FOLDER = 1024  # no system can enter a longer one by its whole name
PRINTS_NOTHING = ("", ":", "true", "cat /dev/null", "echo -n", "$null", "type nul")
# Other formats assign to a variable, or in zsh evaluate their argument. There `\u0025` is a `%` too.
PLAIN_FORMAT = r"(?!-)(?:[^%\\]|\\[nt\\]|%%|%[-\d.]*s)*"


def _redirect(command: Command) -> Effects:
    for target in command.args:
        if target.startswith(("/dev/tcp/", "/dev/udp/")):
            yield from _raw_connection(command, target.split("/")[3])
        elif command.name == ">" and " ".join(command.source[:-2][:3]) in PRINTS_NOTHING:
            yield Writes(target, "empties", Stream(""))
        elif command.name != "<":
            yield Writes(target, "adds to" if ">>" in command.name else "overwrites", command.stdin)


def _raw_connection(command: Command, host: str) -> Effects:
    if any(word.rpartition("/")[2] in names(SHELLS) for word in command.source[:2]):
        yield harm.REMOTE_SHELL
    elif command.name == "<>" and not is_local(host):
        yield harm.REMOTE_SHELL._replace(
            consequence="opens a raw two-way connection to another machine.", certain=False
        )
    yield Sends(command.stdin.marks, [host])


def _assignment(command: Command) -> Effects:
    name, value = [*command.args, "", ""][:2]
    if name == "JEV_MCP_CONFIG" or (name == "JEV_MCP_MODE" and value not in ("guard", "enforce")):
        yield harm.DISABLE_GUARD
    elif (name, value) in (("HISTFILE", "/dev/null"), ("HISTSIZE", "0"), ("HISTFILESIZE", "0")):
        yield harm.HISTORY
    elif name.endswith(("_COMMAND", "PAGER", "EDITOR")) and " " in value:
        yield Runs(value)


def enter(command: Command) -> Effects:
    shell, (folder, *more) = command.shell, command.options.operands or ["~"]
    if folder == "-" or command.name == "popd":
        shell.cwd = shell.scene.cwd
    else:
        shell.cwd = shell.absolute(more[0] if more and folder.lower() == "/d" else folder)
        if "\\" in folder and shell.dialect == "sh" and not (shell.scene.on_windows or is_absolute(folder)):
            shell.cwd = posixpath.join(command.cwd, folder)  # only the disk can tell whether it is part of a name
    shell.cwd = shell.cwd if len(shell.cwd) < LONGEST_FOLDER else UNKNOWN + "{PWD}"
    yield Prints(Stream(""))


def _read(command: Command) -> Effects:
    variables, text = command.options.operands, command.stdin.text
    lines = text.splitlines() if text and len(variables) == 1 else [MANY]
    command.shell.budget.spend(len(lines) * 8)
    command.shell.variables |= {name: [Stream(line, command.stdin.marks) for line in lines] for name in variables}
    return ()


def _unset(command: Command) -> Effects:
    command.shell.variables |= {name: [Stream("")] for name in command.options.operands}
    return ()


def list_variables(command: Command) -> Effects:
    """With no name, these print all the variables."""
    if command.source[-1] in (command.words[0], "-p", "-0"):
        yield Prints(Stream(None, mark("environment", "the environment")))
    elif command.name == "printenv":
        yield from (
            Prints(Stream(None, mark("secret-variable", "$" + name))) for name in command.args if holds_credential(name)
        )


def echo(command: Command) -> Effects:
    args = command.args
    flags = next((index for index, arg in enumerate(args) if arg not in ("-n", "-e", "-E", "-ne", "-en")), len(args))
    text = " ".join(args[flags:])
    # Without -e, one shell decodes escapes and another does not, so both readings count.
    readings = (unescape(text),) if "e" in "".join(args[:flags]) else dict.fromkeys((text, unescape(text)))
    yield Prints(Stream("\n".join(readings) + "\n", command.marks))


def _printf(command: Command) -> Effects:
    template, *values = command.options.operands or [""]
    pieces = re.split(r"%[sb]", unescape(template))
    slots = len(pieces) - 1
    if not slots or "%" in "".join(pieces):
        text = unescape(" ".join([template, *values])) + (UNKNOWN if values or "%" in template else "")
    else:
        command.shell.budget.spend(len(template) * (len(values) // slots))
        rounds = [values[start : start + slots] for start in range(0, len(values) or 1, slots)]
        filled = (zip(pieces, [*map(unescape, row), *[""] * len(pieces)], strict=False) for row in rounds)
        text = "".join(piece + value for row in filled for piece, value in row)
    yield Prints(Stream(text, command.marks))


def _has_plain_format(options: Options) -> bool:
    return bool(options.operands and re.fullmatch(PLAIN_FORMAT, options.operands[0], re.DOTALL))


def _is_plain_test(options: Options) -> bool:
    """A subscript, as in `test -v 'a[$(x)]'`, can run a command."""
    return not any("[" in operand for operand in options.operands)


def _is_a_status(options: Options) -> bool:
    """zsh evaluates anything else, and its error shows the value of a variable that is named."""
    return all(map(str.isdigit, options.operands))


def dump(command: Command) -> Effects:
    yield Prints(Stream(None, mark("dump", command.name)))


def says_little(command: Command) -> Effects:
    """Its output is a count, a name or nothing, whatever it was given."""
    yield Prints(Stream())


PROGRAMS = (
    Program("> >> &> &>> >& <> <", does=_redirect),
    Program("=", does=_assignment),
    Program("cd chdir pushd popd", does=enter, displays=ALWAYS),
    Program("pwd", reads=[ReadOnly("", "-L -P")], does=lambda command: [Prints(Stream(command.cwd or "."))]),
    Program("read", values="-d -n -N -p -t -u", does=_read, displays=ALWAYS),
    Program("unset", does=_unset),
    Program("export declare typeset local readonly", does=list_variables, displays=ALWAYS),
    Program("set", reads=[ReadOnly("-e|-u|-x"), ReadOnly("pipefail -o", "-e -u -x")], does=list_variables),
    Program("printenv", reads=[ReadOnly("HOME|PATH|PWD|SHELL|USER|LANG")], does=list_variables),
    # To the prover, each of its arguments is an operand.
    Program("echo", respell=lambda args: ["--", *args], reads=[ReadOnly(operands="text")], does=echo),
    Program("printf", in_order=True, reads=[ReadOnly(operands="text", only_if=_has_plain_format)], does=_printf),
    Program("true false : sleep", reads=[ReadOnly(operands="text")], does=says_little),
    Program("exit", reads=[ReadOnly(operands="text", only_if=_is_a_status)], does=says_little),
    Program(
        "test [",
        reads=[ReadOnly("", "-e -f -d -r -w -x -s -L -n -z", "names", _is_plain_test)],
        does=says_little,
        answers=ALWAYS,
    ),
    Program("[[", does=says_little, answers=ALWAYS),
    Program("history", has_help=False, harms={harm.HISTORY: ["-c"]}, does=dump, displays=ALWAYS),
)

EXAMPLES: Examples = {
    "files.truncate": ("> notes.txt",),
    "system.history": ("history -c",),
    "harmless": ("GIT_PAGER=cat git log -1", "printf '%s\\n' a b", "printenv HOME", 'ls; echo "exit: $?"'),
    "unproved": (
        "echo !!",
        'echo "$?[x]"',
        "cat a$?",
        "exit API_TOKEN",
        "printf '\\u0025d' 'psvar[$(./x)]'",
        "printf a* b",
        "echo {PATH}>/dev/null; ls",
        "echo &>/dev/null ./x",
        "echo $'\\' ; ./x #'",
        "[[ -d src ]] && ls src",
        "echo $((1 + 2))",
        "printenv",
        "set",
        "export",
        "echo $GITHUB_TOKEN",
        "printf -v PATH .",
        "test -v 'a[$(touch x)]'",
        "printf '%d' 'psvar[$(./x)]'",
        "echo $DB_PW",
    ),
}
