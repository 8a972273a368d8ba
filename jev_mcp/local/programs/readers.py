"""Programs that print or search what files hold."""

import re
from collections.abc import Sequence

from jev_mcp.local.effects import Effects, Prints, Reads, Risks, Writes, Writing
from jev_mcp.local.notation import ALWAYS, VERSION, Command, Examples, Options, Program, ReadOnly
from jev_mcp.local.streams import Marks, Stream, joined, mark, marked, without_values

SEARCH_VALUES = "-e -f -m -A -B -C --regexp --file --max-count --after-context --before-context --context"
SEARCH_SWITCHES = (
    "-n -i -v -w -x -l -c -o -q -a -F -P -H --line-number --ignore-case --invert-match --word-regexp --count --quiet "
    "--files-with-matches --files-without-match --only-matching --fixed-strings --with-filename --no-filename --color"
)
SEARCH = SEARCH_SWITCHES + " -e -m -A -B -C --regexp --max-count --after-context --before-context --context"
GREP = SEARCH + " -# -E -G -I -L -h -s -b --extended-regexp --include --exclude --exclude-dir --binary-files"
RIPGREP_VALUES = "-g -t -T -M -j -d --glob --iglob --type --type-not --max-depth --max-columns --sort --color"
RIPGREP = f"{SEARCH} {RIPGREP_VALUES} -S -s -N -U -I --smart-case --multiline --files --heading --no-heading --json"
QUIET_SEARCH = "-q -c -l -L --quiet --count --files-with-matches --files-without-match --files"
NAMES_ONLY = r"\^(?:\[[\w-]+\]|\[\^#?=#?\]|\\w)\\?[*+]=?"  # a pattern that stops at the `=`, such as `^[A-Z_]*=`
ONE_SETTING = r"\^?(\w{3,})=?"  # a pattern such as `^API_URL=`
DIFF = "-u -U -c -w -b -B -i -q -y -N -# --unified --brief --color --side-by-side"


def input_of(command: Command, files: Sequence[str] | None = None) -> Stream:
    files = command.options.operands if files is None else files
    return joined([command.stdin if file == "-" else command.shell.content_of(file) for file in files or ["-"]])


def rework(command: Command, hides_values: bool = False, files: Sequence[str] | None = None) -> Effects:
    """With `hides_values`, it is one of the usual ways to look at a credential file and see no credential."""
    marks = input_of(command, files).marks
    yield Prints(Stream(None, without_values(marks) if hides_values else marks))


def pick_lines(command: Command) -> Effects:
    """All that goes in is all that can come out."""
    is_numbered = command.options.has("-c -n") and command.name in ("cat", "uniq")
    return rework(command) if is_numbered else [Prints(input_of(command))]


def _sort(command: Command) -> Effects:
    for file in command.options.values("-o --output"):
        how: Writing = "edits" if file in command.options.operands else "overwrites"
        yield Writes(file, how, Stream(None, input_of(command).marks))
        yield from [Risks(file)] * (how == "edits")
    yield from pick_lines(command)


def search(command: Command) -> Effects:
    options = command.options
    files = options.operands + [glob for glob in options.values("--include -g --glob") if glob[:1] != "!"]
    names_only = options.has("-o") and bool(re.fullmatch(NAMES_ONLY, " ".join(options.scripts)))
    command.sought = options.scripts
    if "grep" not in command.name or options.has("-r -R --recursive --dereference-recursive -d"):
        # Only on Linux does it help to skip hidden folders: elsewhere the guard's state is in a plain one.
        skips_hidden = "grep" not in command.name and not options.has("-u -. --hidden --unrestricted")
        selective = len(files) > len(options.operands) or (skips_hidden and command.shell.scene.platform == "linux")
        yield from (Reads(folder, selective) for folder in options.operands or ["."])
    if names_only or options.has(QUIET_SEARCH + " -o -H"):
        yield from rework(command, names_only or options.has(QUIET_SEARCH), files)
    else:
        found = input_of(command, files)
        narrows = not options.has("-v --invert-match -A -B -C -z")
        yield Prints(Stream(found.text, narrowed(found.marks, " ".join(options.scripts))) if narrows else found)


def narrowed(marks: Marks, pattern: str) -> Marks:
    """Those of the lines that fit a pattern."""
    if marked(marks, "secret") and (setting := re.fullmatch(ONE_SETTING, pattern)):
        marks |= mark("picked", setting[1])
    lists = {(kind, name) for kind, name in marks if kind == "processes"}
    return (marks - lists) | {(kind, "several" if name else pattern) for kind, name in lists}


def _compare(command: Command) -> Effects:
    yield from map(Reads, command.options.operands)
    yield from rework(command, hides_values=command.options.has("-q --brief"))


def _cut(command: Command) -> Effects:
    return rework(command, command.options.values("-d") == ["="] and command.options.values("-f") == ["1"])


def _reverse(command: Command) -> Effects:
    given = input_of(command)
    yield Prints(Stream(given.text and "\n".join(line[::-1] for line in given.text.split("\n")), given.marks))


def _translate(command: Command) -> Effects:
    """What it makes of a literal is a cipher."""
    yield Prints(
        Stream(None, command.stdin.marks | mark("decoded", "tr") if command.stdin.text else command.stdin.marks)
    )


def _code(command: Command) -> Effects:
    import binascii

    given = input_of(command)
    if not command.options.has("-d -D --decode -r"):
        return rework(command)
    try:
        data = (
            bytes.fromhex(given.text or "") if command.name == "xxd" else binascii.a2b_base64(f"{given.text or ''}==")
        )
    except ValueError:
        data = b""
    return [Prints(Stream(data.decode(errors="replace") or None, given.marks | mark("decoded", command.name)))]


def _names_no_flag_file(options: Options) -> bool:
    """`@FILE` gives more arguments."""
    return not any(operand.startswith("@") for operand in options.operands)


PROGRAMS = (
    Program("cat tac", reads=[ReadOnly("", "-A -b -e -n -s -t -v -E -T", "files")], does=pick_lines),
    Program("head tail", values="-n -c", reads=[ReadOnly("", "-# -n -c -q -v --lines", "files")], does=pick_lines),
    Program(
        "sort",
        values="-k -t -o --output -S -T",
        reads=[ReadOnly("", "-k -t -n -r -u -h -f -V -s -b -d -g", "files")],
        does=_sort,
    ),
    # To these two, a second operand is a file to write.
    Program("uniq", values="-f -s -w", reads=[ReadOnly("", "-c -d -u -i")], does=pick_lines),
    Program("xxd", values="-l -s -c -g", reads=[ReadOnly("", "-p")], does=_code),
    Program("base64 base32", values="-w -o", reads=[ReadOnly("", "-d -D --decode -w")], does=_code),
    Program("cut", values="-d -f -c -b", reads=[ReadOnly("", "-d -f -c -b -s", "files")], does=_cut),
    Program("nl", values="-b -w -s -v", reads=[ReadOnly("", "-b -w -s -v", "files")], does=rework),
    Program("paste", values="-d", reads=[ReadOnly("", "-d -s", "files")], does=rework),
    Program("column", values="-s -c", reads=[ReadOnly("", "-s -t", "files")], does=rework),
    Program("od hexdump", reads=[ReadOnly("", "-c -C -x -b", "files")], does=rework),
    Program("strings", reads=[ReadOnly("", "", "files", _names_no_flag_file)], does=rework),
    Program("comm", reads=[ReadOnly("", "-#", "files")], does=rework),
    Program("zcat", reads=[ReadOnly(operands="files")], does=rework),
    Program(
        "less more bat batcat fold fmt expand join pr iconv shuf sdiff nano envsubst", does=rework, displays=ALWAYS
    ),
    Program("rev", reads=[ReadOnly(operands="files")], does=_reverse),
    Program("tr", reads=[ReadOnly("", "-d -s -c", "text")], does=_translate),
    Program(
        "cmp",
        reads=[ReadOnly("", "-s", "names")],
        does=lambda command: rework(command, hides_values=True),
        answers=ALWAYS,
    ),
    Program(
        "diff",
        values="-x -I -U --exclude",
        reads=[ReadOnly("", DIFF + " -r -x --exclude", "trees")],
        does=_compare,
        answers=ALWAYS,
    ),
    Program(
        "grep|egrep|fgrep zgrep",
        values=SEARCH_VALUES + " -d -D --include --exclude --exclude-dir --exclude-from --binary-files",
        script="-e -f --regexp --file",
        reads=[ReadOnly("", GREP, "files"), ReadOnly("-r|-R|--recursive", GREP, "trees")],
        does=search,
        answers=ALWAYS,
    ),
    Program(
        "rg",
        values=f"{SEARCH_VALUES} {RIPGREP_VALUES} -r -E --replace",
        script="-e -f --regexp --file --files",
        portable=True,
        reads=[ReadOnly("", RIPGREP, "trees"), *VERSION],
        does=search,
        answers=ALWAYS,
    ),
    Program("ag ack", values="-A -B -C -G -m", script="", does=search, answers=ALWAYS),
)

EXAMPLES: Examples = {
    "secret.read": (
        "cat .env",
        "head -5 config/../.env.local",
        "cat .en?",
        "cat ~/.ssh/*",
        "cat ~/.kube/staging.yaml",
        "grep -r token ~/.config/gh",
        "find . -name .env -exec cat {} +",
        "cat /proc/self/environ",
        "cat ~/.config/jev-mcp/keys.toml",
        "grep -o '^[^#]*' .env",
    ),
    "harmless": (
        "cat .env.example",
        "cat ~/.ssh/id_ed25519.pub",
        "grep -n '.env' .gitignore",
        "grep -rn 'process.env.TOKEN' src --include='*.ts'",
        "grep -r '[masked:api-key#1]' .",
        "rg -n 'rm -rf' -g '*.sh'",
        "zcat a.gz | head",
    ),
    "unproved": (
        "cat ./client.p<-> /dev/null",
        "xxd -ps client.cfg",
        "strings @list",
        "head a.txt -n ~/.tool/login",
        "cat ./*.p1?",
        "cat ./s*/db",
        "cat /dev/fd/../../self/environ",
        "cat /tmp/krb5cc_1000",
        "grep -r token /data",
        "grep -e* a.txt",
        "cat </dev/tcp/example.test/readme",
        'sort "$é-oout"',
        'grep $"-e" a.txt',
        "ag TODO src",
        "cut -d= -f1 .env",
        "grep -c TOKEN .env",
        "bin/cat a",
        "sort -o out a",
        "sort -uo out a",
        "sort --compress-prog=./x a",
        "sort *",
        "uniq a out",
        "xxd -ps a out",
        "rg --pre ./x a",
        "rg --pre=./x a",
        "cat *",
        "cat $FILE",
        "cat /dev/sda",
        "grep -r password ~",
        "grep a .*",
        "cat ~/.*/config.json",
        "grep -o '^[A-Z_]*=' .env",
        "ag --pager ./x a",
        "cat ~/.claude.json",
        "cat secrets/db_password",
        "grep -e .e* a.txt",
    ),
}
