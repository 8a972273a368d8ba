"""Programs that take a script in a small language of their own: sed, awk, jq and the editors."""

import re
from collections.abc import Sequence

from jev_mcp.local.credential_names import holds_credential
from jev_mcp.local.effects import Effects, Prints, Risks, Runs, Writes
from jev_mcp.local.notation import ALWAYS, VERSION, Command, Examples, Options, Program, ReadOnly, harm
from jev_mcp.local.programs.readers import input_of, narrowed, rework
from jev_mcp.local.streams import Stream

# The sed that is proved, as in `10,20p;30q`, `/^def /,/^$/p` and `s/a/b/g`. Seds differ on whether a slash between
# brackets ends a pattern, so none may stand there.
SED_PATTERN = r"(?:\\[^\n]|\[\^?+(?:\[:\w+:\]|[^\]\[/\\\n])+\]|[^\\\[/\n])*+"
SED_ADDRESS = rf"(?:[\d$+~]+|/{SED_PATTERN}/)"
SED_SUBSTITUTION = rf"s/{SED_PATTERN}/(?:\\[^\n]|[^\\/\n])*+/[gp]*"
SED_STEP = rf" *(?:{SED_ADDRESS}(?:,{SED_ADDRESS})?)? *(?:[pdq=]|{SED_SUBSTITUTION}) *(?:;|\Z)"
# The awk that is proved, as in `NR>=10 && NR<=20 {print $1, $2}`: no call, and after `print` no redirect. An
# operator stands between any two terms, since a slash straight after one divides, and what follows it is code.
AWK_TERM = r" *(?:N[RF]|\$\d+|\d+|/[\w ^$.*|{}-]+/) *"
AWK_CONDITION = rf"(?:{AWK_TERM}(?:(?:[<>=!]=|[<>,~]|&&|\|\|){AWK_TERM})*+)? *"
AWK_PRINT = r'\{ *printf?(?:N[RF]|\$(?:\d+|NF)|"(?:[\w :,.%-]|\\[nt])*"|[ ,])*+\} *'
# jq can change nothing, and only by these does it read anything but its input.
JQ_ESCAPES = r"(?<![.\w])env\b|\bENV\b|\b(?:import|include|modulemeta)\b"
BACKING_UP = r"-[a-zA-Z]*i[.~_]|--in-place=."  # `-i.bak`
ADDING = r"(?s)(?:[\d$]*+|/[^/]*+/) *+[ai][\\ ].*"  # `$a PORT=80`
# `s/true/false/g`, `s|^# DEBUG|DEBUG|`, `s/^PORT=.*/PORT=80/` and `s/size = .*/size = 3/`
REPLACING = r"s(\W)\^?(?:(?P<setting>\w++) *= *\.\*|(?=.?.?\w\w)(?:(?!\1|\\\w)[^*+?{\[])++)\$?\1(?:\\.|(?!\1).)*+\1\w*+"


def edit_in_place(command: Command, scripts: Sequence[str], files: Sequence[str]) -> Effects:
    backs_up = any(re.match(BACKING_UP, arg) for arg in command.args)
    drops = not (backs_up or (scripts and all(map(_spells_out, scripts))))
    for file in filter(None, files):
        yield Writes(file, "edits", Stream(" ".join(scripts)))
        yield Risks(file, drops)


def _spells_out(script: str) -> bool:
    """Whether it only adds, replaces words that it gives, or sets one setting that is no credential."""
    if re.fullmatch(ADDING, script):
        return True
    steps = (re.fullmatch(REPLACING, step.strip()) for step in script.rstrip("; ").split(";"))
    return all(step and not holds_credential(step["setting"] or "") for step in steps)


def _sed(command: Command) -> Effects:
    options = command.options
    scripts, files = options.scripts, options.operands
    if scripts == [""]:  # BSD's `-i ''`
        scripts, files = files[:1], files[1:]
    yield from (Runs(match[1]) for script in scripts if (match := re.match(r"(?s)[\d$]*e (.+)", script)))
    if options.has_abbreviated("-i -I --in-place"):
        yield from edit_in_place(command, scripts, files)
    else:
        yield from rework(command, hides_values=" ".join(scripts)[1:5] == "/=.*")


def _sed_only_prints(options: Options) -> bool:
    script = "".join(options.scripts)
    return not script.strip("0123456789,;$pq ") or bool(re.fullmatch(f"(?:{SED_STEP})++", script))


def _awk(command: Command) -> Effects:
    options, script = command.options, " ".join(command.options.scripts)
    if "system" in script:
        from jev_mcp.local.programs.code import effects_of_code

        yield from effects_of_code(command, script, "awk")
    if "/inet/tcp/" in script:
        yield harm.REMOTE_SHELL
    if "inplace" in options.values("-i"):
        yield from edit_in_place(command, [script], options.operands)
    if script.startswith("/") and any(kind == "processes" for kind, _ in command.stdin.marks):
        yield Prints(Stream(None, narrowed(input_of(command).marks, script.split("/")[1])))
    else:
        yield from rework(command, options.values("-F") == ["="] and script.replace(" ", "").endswith("{print$1}"))


def _awk_only_prints(options: Options) -> bool:
    assigns = any("=" in operand for operand in options.operands)
    return not assigns and bool(re.fullmatch(f"{AWK_CONDITION}(?:{AWK_PRINT})?", "".join(options.scripts)))


def _query(command: Command) -> Effects:
    options = command.options
    words = [word for word in (*options.scripts, *options.operands) if word not in ("e", "eval")]
    if command.name == "yq" and options.has("-i --inplace"):
        return edit_in_place(command, words[:1], words[1:])
    return rework(command, hides_values=words[:1] == ["keys"], files=words[1:])


def _one_value_to_a_flag(args: Sequence[str]) -> list[str]:
    """jq's `--arg` takes a name and a value."""
    kept, rest = [], iter(args)
    for arg in rest:
        kept += [arg, f"{next(rest, '')}={next(rest, '')}"] if arg in ("--arg", "--argjson") else [arg]
    return kept


def is_pure_jq(scripts: Sequence[str]) -> bool:
    return not any(re.search(JQ_ESCAPES, script) for script in scripts)


def _editor(command: Command) -> Effects:
    yield from (Runs(match[1]) for arg in command.args if (match := re.match(r"(?s)[+:]*!(.+)", arg)))
    if command.name in ("ed", "ex") or command.options.has("-c -s -e") or "+" in (arg[:1] for arg in command.args):
        yield from map(Risks, command.options.operands)
    yield from rework(command)


PROGRAMS = (
    Program(
        "sed|gsed",
        values="-e -f --expression --file",
        script="-e -f --expression --file",
        reads=[ReadOnly("", "-n -E -r", "files", _sed_only_prints)],
        does=_sed,
    ),
    Program(
        "awk|gawk|mawk",
        values="-F -v -f -i",
        script="-f",
        reads=[ReadOnly("", "-F", "files", _awk_only_prints)],
        does=_awk,
    ),
    Program(
        "jq",
        values="--indent --arg --argjson",
        respell=_one_value_to_a_flag,
        script="",
        reads=[
            ReadOnly(
                "", "-r -c -s -e -S -M -C -j --raw-output --arg", "files", lambda given: is_pure_jq(given.scripts)
            ),
            *VERSION,
        ],
        does=_query,
    ),
    Program("yq", values="-o -p", script="", does=_query, displays=ALWAYS),
    Program("sd", does=lambda command: edit_in_place(command, command.args[1:2], command.options.operands[2:])),
    Program("vi vim nvim ex ed view", does=_editor),
)

EXAMPLES: Examples = {
    "files.system": ("sed -i s/no/yes/ /etc/ssh/sshd_config",),
    "guard.settings": ("sed -i /jev/d .claude/settings.local.json",),
    "harmless": (
        "sed -n '10,20p;30p' a.py",
        "sed -n '/^def /,/^$/p' a.py",
        "awk -F: '$3 > 10 { print $1 }' a.txt",
        "jq -r --arg k v '.key' a.json",
    ),
    "unproved": (
        "awk '1/1 $0|getline/1'",
        "awk 1 a.txt -F ~/.tool/login",
        "sed -n '/[^]/p;s/]/w out/p' a",
        "jq --arg a b* . a.json",
        "sed -E 's|a/(b)|\\1|g' a.txt",
        "for f in a.ts b.ts; do sed -n 1,20p $f; done",
        "sed -i 's/foo/bar/' src/auth/session.ts",
        "jq -n env",
        "jq -n '$ENV.A'",
        "awk 'BEGIN { print ENVIRON[\"A\"] }'",
        "sed -n 'w out' a",
        "sed 's/a/b/w out' a",
        "sed 's/a/b/e' a",
        "sed -n '1e touch x' a",
        "sed -n -e p -e 'W out' a",
        "sed --in-pl s/a/b/ a",
        "sed -ni p a",
        "sed -f script a",
        "sed -n 's/[/]/p/w out/' a",
        "awk '{ print > \"out\" }' a",
        "awk '{ print | \"sh\" }' a",
        "awk '{ \"date\" | getline d }' a",
        "awk -f script a",
        "awk 1 /inet/tcp/0/example.test/80",
    ),
}
