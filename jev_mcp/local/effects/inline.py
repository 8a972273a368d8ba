"""Code given inline to Python, Node, Ruby, Perl and others, judged as the shell commands that it amounts to."""

import re
from collections.abc import Iterator

from jev_mcp.local.effects.network import REMOTE_SHELL, host_of, sending
from jev_mcp.local.effects.queries import judge_query
from jev_mcp.local.effects.shells import code_in, unseen_code
from jev_mcp.local.effects.snippets import Snippet
from jev_mcp.local.paths import UNKNOWN
from jev_mcp.local.shell.command import NO_MARKS, Command, Effects, Launch, marked
from jev_mcp.local.shell.options import Options, names
from jev_mcp.local.shell.streams import content_of
from jev_mcp.local.targets import deleting, exposing, write_back, writing

CODE_FLAGS = {"python": "-c", "perl": "-e -E", "php": "-r", "ruby": "-e", "lua": "-e", "osascript": "-e"}
SCRIPT_FLAGS = "-e --eval -p --print"
OTHER_FLAGS = {"python": "-m -W -X", "perl": "-I -M", "php": "-d"}
# Functions, by the last part of their name.
DELETES_TREE = (
    "rmtree rm_rf rm_r remove_tree remove_dir remove_entry remove_entry_secure rimraf removeSync emptyDirSync"
)
DELETES = "unlink unlinkSync rm rmSync rmdirSync rm_f"
DELETES_IN_MODULE = "os.remove File.delete Deno.remove fs.remove fs.rmdir"
RUNS = (
    "system popen Popen exec execSync execFile execFileSync spawn spawnSync check_call check_output getoutput "
    "getstatusoutput shell_exec passthru execv execvp execl execlp execa run call execute script"
)
WRITES = "write_text write_bytes writeFile writeFileSync appendFile appendFileSync writeTextFile file_put_contents"
OPENS = "open read read_text read_bytes readFile readFileSync readTextFile file_get_contents createReadStream readlines"
QUERIES = "execute executescript exec query run raw exec_driver_sql executeRawUnsafe"
SHOWS = r"\b(?:print|puts|console\.log|echo|stdout|say|pp)\b"
SENDS = r"\b(?:requests\.|httpx\.|urlopen|fetch\s*\(|axios|Net::HTTP|LWP|socket|https?\.(?:request|get|client)|smtplib)"
WHOLE_ENVIRONMENT = r"os\.environ(?![.\[])|process\.env(?![.\[])|ENV\.to_h|%ENV"
EVALUATES = r"(?<![.\w])(?:exec|eval)\s*\("
DECODES = r"b64decode|atob\(|decode_base64|base64_decode|decode64|fromhex|Buffer\.from"
WIPES_DATA = r"\.(?:drop_all|flushall|flushdb|drop_database|destroy_all|delete_all)\b|\.objects\.all\(\)\.delete\("


def interpreter(command: Command) -> Effects:
    program, args = command.program, command.args
    flags = CODE_FLAGS.get(program, SCRIPT_FLAGS)
    args = ["-e" if arg == "-pe" and flags == SCRIPT_FLAGS else arg for arg in args]
    if program == "python" and "-m" in args[:4] and "-c" not in args[: args.index("-m")]:
        if module := args[args.index("-m") + 1 :]:
            yield Launch(module)
        return
    options = Options(args, f"{flags} {OTHER_FLAGS.get(program, '-r --require --import')}", in_order=True)
    file, *rest = options.operands or ["-"]
    code = "\n".join(rest[-1:] if (program, file) == ("deno", "eval") else options.values(flags))
    if code:
        yield from unseen_code(command, command.marks if code.startswith(UNKNOWN) else NO_MARKS)
        if re.search(EVALUATES, code):
            yield from unseen_code(command, command.stdin.marks)
    else:
        given = code_in(command, file)
        yield from unseen_code(command, given.marks)
        code = given.text or ""
        if file.rpartition("/")[2] in ("manage.py", "artisan", "console", "rails", "jev-mcp"):
            yield Launch([file.rpartition("/")[2], *rest])
    if code:
        yield from judge_code(command, code)


def awk(command: Command) -> Effects:
    for script in Options(command.args, "-F -v -f").operands[:1]:
        if "system" in script:
            yield from judge_code(command, script)
        if "/inet/tcp/" in script:
            yield command.finding("network.remote-shell", "block", REMOTE_SHELL)


def judge_code(command: Command, code: str) -> Effects:
    snippet = Snippet(code, command.program)
    read, writes = NO_MARKS, False
    for call in snippet.calls():
        name, first = call.name.rpartition(".")[2], call.first
        tree = name in names(DELETES_TREE)
        if tree or name in names(DELETES) or call.name.endswith(tuple(names(DELETES_IN_MODULE))):
            yield from deleting(command, call.receiver or first, tree or "recursive" in call.arguments)
        elif name in names(WRITES) or (name in ("open", "write") and _opens_to_write(call.name, call.strings)):
            writes = True
            yield from writing(
                command,
                call.receiver or call.strings[-1 if command.program == "perl" and call.strings else 0 :][0].lstrip("> ")
                if command.program == "perl" and call.strings
                else call.receiver or first,
            )
        elif name in names(OPENS):
            read |= content_of(call.receiver or first, command.shell).marks
        if name in names(QUERIES):
            yield from judge_query(command, first)
        if name in names(RUNS) and call.strings:
            yield Launch(call.strings if call.is_list else first)
    yield from map(Launch, snippet.backticks)
    if writes:
        yield from write_back(command, code)
    yield from _judge_flow(command, snippet, read)


def _opens_to_write(name: str, strings: list[str]) -> bool:
    modes = (mode for mode in strings if len(mode) < 4 and not mode.strip("rwaxbt+"))
    redirects = any(string.startswith(">") for string in strings)
    return name in ("File.write", "Bun.write") or (
        name.endswith("open") and (redirects or any(mode.strip("rbt") for mode in modes))
    )


def _judge_flow(command: Command, snippet: Snippet, read: frozenset[tuple[str, str]]) -> Effects:
    """What the code does as a whole. Which value reaches which call is not followed."""
    code = snippet.skeleton
    sends = re.search(SENDS, code) or re.search(r"(?i)fsockopen|TCPSocket|\.connect\(", code)
    has_shell = any(string.split(" ")[0].rpartition("/")[2] in ("sh", "bash") for string in snippet.strings)
    if re.search(r"(?i)socket|fsockopen|\.connect\(", code) and has_shell:
        yield command.finding("network.remote-shell", "block", REMOTE_SHELL)
    elif re.search(EVALUATES, code) and (sends or re.search(DECODES, code)):
        yield from unseen_code(command, frozenset({("download" if sends else "decoded", command.program)}))
    elif sends and (hosts := list(_hosts(snippet))):
        if re.search(WHOLE_ENVIRONMENT, code):
            read |= {("environment", "the environment")}
        yield from sending(
            command,
            read | command.stdin.marks,
            hosts,
            files_ask=bool(re.search(r"(?i)post|put|send", code)) and bool(marked(read, "secret", "environment")),
        )
    elif (source := marked(read, "secret")) and re.search(SHOWS, code):
        yield exposing(command, source)
    if re.search(WIPES_DATA, code):
        yield command.finding("database.wipe", "ask", "drops or empties whole tables.")
    if "jev_mcp" in code and ("approve" in snippet.strings or re.search(r"\bapprove\w*\(", code)):
        yield Launch(["jev-mcp", "approve"])


def _hosts(snippet: Snippet) -> Iterator[str]:
    urls = [string for string in snippet.strings if string.startswith(("http://", "https://"))]
    yield from map(host_of, urls)
    if not urls and "connect" in snippet.skeleton.lower() and "localhost" not in snippet.strings:
        yield "another machine"
