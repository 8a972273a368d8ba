"""Programs that print what files hold, and which of their arguments are those files."""

from jev_mcp.local.shell.command import Command
from jev_mcp.local.shell.options import Options

GREP = (
    "-e -f -m -A -B -C -d -D --regexp --file --max-count --include --exclude --exclude-dir --exclude-from "
    "--after-context --before-context --context"
)
RIPGREP = (
    "-e -f -m -A -B -C -g -t -T -j -M -r -d -E --regexp --file --glob --iglob --type --type-not --max-count "
    "--max-depth --replace --after-context --before-context --context --max-columns --sort --color"
)
# Each program, with its flags that take a value.
READERS = {
    "head": "-n -c",
    "tail": "-n -c",
    "cut": "-d -f -c -b",
    "sort": "-k -t -o -S -T",
    "uniq": "-f -s -w",
    "paste": "-d",
    "column": "-s -c",
    "diff": "-x -I --exclude",
    "grep": GREP,
    "zgrep": GREP,
    "rg": RIPGREP,
    "ag": "-A -B -C -G -m",
    "ack": "-A -B -C -m",
    "sed": "-e -f --expression --file",
    "awk": "-F -v -f",
    "jq": "-f --indent",
    "yq": "-o -p",
    "xxd": "-l -s -c -g",
    "base64": "-w -o",
}
READERS |= dict.fromkeys(("cat", "tac", "nl", "less", "more", "bat", "batcat", "rev", "fold", "fmt", "expand"), "")
READERS |= dict.fromkeys(("od", "hexdump", "strings", "base32", "comm", "join", "cmp", "zcat", "pr", "iconv"), "")
READERS |= dict.fromkeys(("get-content", "gc", "type", "view", "vi", "vim", "nano", "shuf", "sdiff"), "")
SEARCHERS = ("grep", "zgrep", "rg", "ag", "ack")
SCRIPTED = (*SEARCHERS, "sed", "awk", "jq", "yq")
SCRIPT_FLAGS = "-e -f --regexp --file --expression --files"


def reading(command: Command) -> tuple[Options, list[str], list[str]]:
    """A reader's options, its patterns or scripts, and its files."""
    args = command.args
    if command.program == "jq":  # `--arg` takes a name and a value
        named = {index + step for index, arg in enumerate(args) if arg in ("--arg", "--argjson") for step in range(3)}
        args = [arg for index, arg in enumerate(args) if index not in named]
    options = Options(args, READERS[command.program])
    if command.program not in SCRIPTED:
        return options, [], options.operands
    if options.has(SCRIPT_FLAGS) and command.program not in ("jq", "yq"):
        return options, options.values("-e --regexp --expression"), options.operands
    return options, options.operands[:1], options.operands[1:]
