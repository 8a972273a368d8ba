"""Code given inline to Python, Node, Ruby, Perl and others, judged as the shell commands that it amounts to."""

import re

from jev_mcp.local.effects.queries import judge_query
from jev_mcp.local.effects.sending import REMOTE_SHELL, host_of, is_local, sending
from jev_mcp.local.effects.shells import code_in, unseen_code
from jev_mcp.local.effects.snippets import FunctionCall, Snippet
from jev_mcp.local.paths import UNKNOWN
from jev_mcp.local.shell.command import Command, Effects, Launch
from jev_mcp.local.shell.options import Options, names
from jev_mcp.local.shell.state import NO_MARKS, Marks, Stream, mark, marked
from jev_mcp.local.shell.streams import SHELLS, content_of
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
    "getstatusoutput shell_exec passthru execv execvp execl execlp execa script"
)
SUBPROCESS = (("subprocess", "run"), ("subprocess", "call"), ("sp", "run"))
AS_PROGRAMS = {"move": "mv", "rename": "mv", "renameSync": "mv", "copy": "cp", "copyfile": "cp", "copyFileSync": "cp"}
WRITES = "write_text write_bytes writeFile writeFileSync appendFile appendFileSync writeTextFile file_put_contents"
OPENS = "open read read_text read_bytes readFile readFileSync readTextFile file_get_contents createReadStream readlines"
QUERIES = "execute executescript exec query run raw exec_driver_sql executeRawUnsafe"
SHOWS = r"\b(?:print|puts|console\.log|echo|stdout|say|pp)\b"
SENDS = r"\b(?:requests\.|httpx\.|urlopen|fetch\s*\(|axios|Net::HTTP|LWP|https?\.(?:request|get|client)|smtplib)"
CONNECTS = r"(?i)\bsocket\b|fsockopen|TCPSocket|net\.connect|\)\.connect\("
WHOLE_ENVIRONMENT = r"os\.environ(?![.\[])|process\.env(?![.\[])|ENV\.to_h|%ENV"
EVALUATES = r"(?<![.\w])(?:exec|eval)\s*\("
DECODES = r"b64decode|atob\(|decode_base64|base64_decode|decode64|fromhex|Buffer\.from"
WIPES_DATA = r"\.(?:drop_all|flushall|flushdb|drop_database|destroy_all|delete_all)\b|\.objects\.all\(\)\.delete\("


def interpreter(command: Command) -> Effects:
    program, args = command.program, command.args
    flags = CODE_FLAGS.get(program, SCRIPT_FLAGS)
    args = ["-e" if arg == "-pe" and flags == SCRIPT_FLAGS else arg for arg in args]
    start = next((index for index, arg in enumerate(args[:4]) if arg.startswith(("-m", "-c"))), None)
    if program == "python" and start is not None and args[start].startswith("-m"):
        if module := [*filter(None, [args[start][2:]]), *args[start + 1 :]]:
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


def console(command: Command) -> Effects:
    """A framework's own interpreter: `rails runner CODE`, `manage.py shell -c CODE`."""
    if command.args[:1] in (["runner"], ["r"], ["shell"], ["tinker"]):
        yield from judge_code(command, "\n".join([*command.args[1:], command.stdin.text or ""]))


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
        command.shell.budget.spend(len(call.first) + sum(map(len, call.strings)))
        owner, _, name = call.name.removesuffix(".sync").rpartition(".")
        target = call.receiver or call.first
        if name in names(DELETES_TREE) or name in names(DELETES) or f"{owner}.{name}" in names(DELETES_IN_MODULE):
            yield from deleting(command, target, name in names(DELETES_TREE) or "recursive" in call.arguments)
        elif name in names(WRITES) or call.name in ("File.write", "Bun.write") or (name == "open" and _writes(call)):
            writes = True
            yield from writing(command, "".join(call.strings).lstrip("> ") if command.program == "perl" else target)
        elif name in names(OPENS):
            read |= content_of(target, command.shell).marks
        elif name in AS_PROGRAMS and owner in ("os", "shutil", "fs", "FileUtils") and len(call.strings) == 2:
            yield Launch([AS_PROGRAMS[name], *call.strings])
        if name in names(QUERIES):
            yield from judge_query(command, " ".join(call.strings))
        if call.strings and (
            name in names(RUNS) or call.name in ("os.execute", "run", "call") or (owner, name) in SUBPROCESS
        ):
            yield Launch(call.strings if call.is_list else call.first)
    yield from map(Launch, snippet.backticks)
    if writes:
        yield from write_back(command, Stream(code))
    yield from _judge_flow(command, snippet, read)


def _writes(opening: FunctionCall) -> bool:
    modes = (mode for mode in opening.strings if len(mode) < 4 and not mode.strip("rwaxbt+"))
    return any(mode.strip("rbt") for mode in modes) or any(string.startswith(">") for string in opening.strings)


def _judge_flow(command: Command, snippet: Snippet, read: Marks) -> Effects:
    """What the code does as a whole. Which value reaches which call is not followed."""
    code, strings = snippet.skeleton, snippet.strings
    connects = re.search(CONNECTS, code)
    hosts = [host_of(string) for string in strings if string.startswith(("http://", "https://"))]
    hosts = hosts or (["another machine"] if connects and not any(map(is_local, filter(None, strings))) else [])
    sends = hosts and (connects or re.search(SENDS, code))
    if connects and any(string.split(" ")[0].rpartition("/")[2] in names(SHELLS) for string in strings):
        yield command.finding("network.remote-shell", "block", REMOTE_SHELL)
    elif re.search(EVALUATES, code) and (sends or re.search(DECODES, code)):
        yield from unseen_code(command, mark("download" if sends else "decoded", command.program))
    elif sends:
        read |= mark("environment", "the environment") if re.search(WHOLE_ENVIRONMENT, code) else NO_MARKS
        uploads = re.search(r"(?i)post|put|send|data\s*=", " ".join([code, *strings]))
        yield from sending(command, read | command.stdin.marks, hosts, routine=not uploads)
    elif (source := marked(read, "secret")) and re.search(SHOWS, code):
        yield exposing(command, source)
    if re.search(WIPES_DATA, code):
        yield command.finding("database.wipe", "ask", "drops or empties whole tables.")
    if "jev_mcp" in " ".join([code, *strings]) and ("approve" in strings or re.search(r"\bapprove\w*\(", code)):
        yield Launch(["jev-mcp", "approve"])
