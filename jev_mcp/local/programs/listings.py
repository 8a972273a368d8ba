"""Programs that look at files and at the machine, and show no file's content."""

from jev_mcp.local.effects import Effects, Prints
from jev_mcp.local.notation import ALWAYS, Command, Examples, Options, Program, ReadOnly
from jev_mcp.local.programs.builtins import says_little
from jev_mcp.local.streams import Stream

LS = "-1 -a -A -l -h -t -r -R -S -d -F -G -i -n -p -s -U -o -g --all --color --group-directories-first --time-style"
DU = "-s -h -c -a -k -m -x -d --max-depth --summarize --human-readable"
TREE = "-a -d -f -F -h -i -C -L -I -P --dirsfirst --noreport --gitignore --prune"


def locate(command: Command) -> Effects:
    if len(command.options.operands) == 1:
        yield Prints(Stream("/usr/bin/" + command.options.operands[0]))


def _list(command: Command) -> Effects:
    """The names may go to a command that deletes them."""
    globs = command.options.operands + [".*"] * command.options.has("-a -A --all --almost-all")
    yield Prints(Stream(None, frozenset(("listed", glob) for glob in globs)))


def _make_temporary(command: Command) -> Effects:
    yield Prints(Stream(next((arg + ".tmp" for arg in command.args if "/" in arg), "/tmp/tmp.XXXXXX")))


def _only_formats(options: Options) -> bool:
    """Any other operand sets the clock."""
    return all(operand.startswith("+") for operand in options.operands)


PROGRAMS = (
    Program("ls", switches="-1", reads=[ReadOnly("", LS, "names")], does=_list),
    Program("wc", reads=[ReadOnly("", "-l -w -c -m -L --lines --words --bytes", "names")], does=says_little),
    Program("stat", values="-c --format", reads=[ReadOnly("", "-c --format -f -L -x", "names")], does=says_little),
    Program("du", values="-d --max-depth", reads=[ReadOnly("", DU, "names")]),
    Program("df", reads=[ReadOnly("", "-h -H -k -i -T -P", "names")]),
    # Its values pass for operands, since the `o` of `-Lo 1 FILE` is a flag and no value.
    Program("tree", reads=[ReadOnly("", TREE, "names")]),
    Program("file", reads=[ReadOnly("", "-b -i -L --mime --mime-type --brief", "names")]),
    Program("realpath readlink", reads=[ReadOnly("", "-f -e", "names")]),
    Program("md5 md5sum sha1sum sha256sum sha512sum cksum", reads=[ReadOnly(operands="names")], does=says_little),
    Program("shasum", values="-a", reads=[ReadOnly("", "-a", "names")], does=says_little),
    Program("basename dirname seq", reads=[ReadOnly(operands="text")]),
    Program("which", reads=[ReadOnly("", "-a", "text")], does=locate, answers=ALWAYS),
    Program("type whereis", reads=[ReadOnly("", "-a", "text")], answers=ALWAYS),
    Program("mktemp", does=_make_temporary),
    Program("whoami", reads=[ReadOnly()], does=lambda _: [Prints(Stream("user"))]),
    Program("id", reads=[ReadOnly("", "-u -g -n", "text")]),
    Program("uname", reads=[ReadOnly("", "-a -m -n -o -p -r -s -v")]),
    Program("free", reads=[ReadOnly("", "-h -m -g")]),
    Program("groups nproc uptime hostname lscpu lsblk sw_vers who locale tty vm_stat nvidia-smi", reads=[ReadOnly()]),
    Program("date", reads=[ReadOnly("", "-u -R", "text", _only_formats)]),
    # The operands of these are names or prose, and no subcommands.
    Program("man help info whatis apropos tldr code open say logger", displays=ALWAYS),
)

EXAMPLES: Examples = {
    "harmless": ("/bin/ls ~/work", "wc -l src/*.py", "which node && node --version", "nvidia-smi"),
    "unproved": (
        "tree -Lo 1 out",
        "case a in a|b) ls ;; *) pwd ;; esac",
        'echo "rm -rf / is $(whoami)\'s worst idea" # really',
        "du -sh * | sort -h",
        "./ls",
        "ls &",
        'ls "$DB_PASSWORD"',
        "tree -o out",
        "date -s tomorrow",
        "date 010100002030",
        "hostname other",
        "ls ~/.ssh",
        "if ls; then",
        "ls &&",
        "ls )",
        "nvidia-smi daemon",
        "nvidia-smi -pl 100",
        "nvidia-smi -f out",
    ),
}
