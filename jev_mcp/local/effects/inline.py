"""Code given inline to Python, Node, Ruby, Perl and others, judged as the shell commands that it amounts to."""

import re

from jev_mcp.local.effects.queries import judge_query
from jev_mcp.local.effects.sending import REMOTE_SHELL, host_of, is_local, sending
from jev_mcp.local.effects.shells import code_in, unseen_code
from jev_mcp.local.effects.snippets import FunctionCall, Snippet
from jev_mcp.local.findings import quote
from jev_mcp.local.paths import UNKNOWN
from jev_mcp.local.shell.command import Command, Effects, Launch
from jev_mcp.local.shell.options import Options, names
from jev_mcp.local.shell.state import NO_MARKS, Marks, Stream, mark, marked
from jev_mcp.local.shell.streams import SHELLS, content_of
from jev_mcp.local.targets import FORK_BOMB, deleting, exposing, write_back, writing

CODE_FLAGS = {"python": "-c", "perl": "-e -E", "php": "-r", "ruby": "-e", "lua": "-e", "osascript": "-e"}
SCRIPT_FLAGS = "-e --eval -p --print"
OTHER_FLAGS = {"python": "-m -W -X", "perl": "-I -M", "php": "-d"}
# Functions, by their whole name or its last part.
DELETES_TREE = "rmtree rm_rf rm_r remove_tree remove_dir remove_entry remove_entry_secure rimraf emptyDirSync"
DELETES = (
    "unlink unlinkSync rm rmSync rmdirSync rm_f removeSync os.remove File.delete Deno.remove fs-extra.remove fs.rmdir"
)
DESTROYS = (
    "drop_all flushall flushdb drop_database drop_collection destroy_all delete_all delete_bucket delete_objects "
    "delete_table delete_stack delete_db_instance terminate_instances delete_repo requests.delete httpx.delete"
)
RUNS = (
    "system popen Popen exec execSync execFile execFileSync spawn spawnSync check_call check_output getoutput "
    "getstatusoutput shell_exec passthru execv execvp execl execlp execa script os.execute subprocess.run "
    "subprocess.call"
)
AS_PROGRAMS = dict.fromkeys(("shutil.move", "os.rename", "os.replace", "fs.renameSync", "FileUtils.mv"), "mv")
AS_PROGRAMS |= dict.fromkeys(("shutil.copy", "shutil.copyfile", "fs.copyFileSync", "FileUtils.cp"), "cp")
WRITES = (
    "write_text write_bytes writeFile writeFileSync appendFile appendFileSync writeTextFile file_put_contents "
    "File.write Bun.write os.chmod os.chown os.truncate"
)
OPENS = "open read read_text read_bytes readFile readFileSync readTextFile file_get_contents createReadStream readlines"
QUERIES = "execute executescript exec query run raw exec_driver_sql executeRawUnsafe"
SHOWS = r"\b(?:print|puts|console\.log|echo|stdout|say|pp)\b"
SENDS = r"\b(?:requests\.|httpx\.|urlopen|fetch\s*\(|axios|Net::HTTP|LWP|https?\.(?:request|get|client)|smtplib)"
SENDS_AS_BODY = r"\b(?:data|json|body|files|content)\s*[=:].{0,40}(?:open\(|read|environ(?![.\[])|\.env(?![.\[]))"
CONNECTS = r"(?i)\bsocket\b|fsockopen|TCPSocket|net\.connect|\)\.connect\("
WHOLE_ENVIRONMENT = r"(?<!in )os\.environ(?![.\[])|process\.env(?![.\[])|ENV\.to_h|%ENV"
EVALUATES = r"(?<![.\w])(?:exec|eval)\s*\("
DECODES = r"b64decode|atob\(|decode_base64|base64_decode|decode64|fromhex|Buffer\.from"
LISTS_FILES = r"\b(?:listdir|r?glob|walk|iterdir|scandir|readdir(?:Sync)?)\b"
WIPES_DATA = r"\.(?:destroy_all|delete_all)\b(?!\()|\.objects\.all\(\)\.delete\("
FORKS_FOREVER = r"fork while fork|while\s*\(?(?:True|1)\)?\s*[:{]\s*(?:os\.)?fork|loop\s*\{\s*fork"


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
    lists_files = bool(re.search(LISTS_FILES, snippet.skeleton))
    for call in snippet.calls():
        command.shell.budget.spend(len(call.first) + sum(map(len, call.strings)))
        name, target = call.name.removesuffix(".sync").rpartition(".")[2], call.receiver or call.first
        if name in names(DELETES_TREE) or name in names(DELETES) or call.name in names(DELETES):
            recursive = name in names(DELETES_TREE) or "recursive" in call.arguments or call.name == "fs-extra.remove"
            yield from deleting(command, target, recursive or (lists_files and target.startswith(UNKNOWN)))
        elif name in names(WRITES) or call.name in names(WRITES) or (name == "open" and _writes(call)):
            writes = True
            yield from writing(command, "".join(call.strings).lstrip("> ") if command.program == "perl" else target)
        elif name in names(OPENS):
            read |= content_of(target, command.shell).marks
            command.shell.budget.spend(len(read))
        elif name in names(DESTROYS) or call.name in names(DESTROYS):
            yield command.finding("code.destroys", "ask", f"calls {quote(name)}, which deletes stored data.")
        if call.strings:
            yield from _judge_strings(command, call, name)
    yield from map(Launch, snippet.backticks)
    if writes:
        yield from write_back(command, Stream(code))
    yield from _judge_flow(command, snippet, read)


def _judge_strings(command: Command, call: FunctionCall, name: str) -> Effects:
    """Strings that a call takes for a query, a command or more code."""
    if name in names(QUERIES):
        yield from judge_query(command, " ".join(call.strings))
    if call.name in AS_PROGRAMS and len(call.strings) == 2:
        yield Launch([AS_PROGRAMS[call.name], *call.strings])
    if call.name == "eval" or (call.name == "exec" and command.program == "python"):
        yield Launch([command.program, CODE_FLAGS.get(command.program, SCRIPT_FLAGS)[:2], call.first])
    elif name in names(RUNS) or call.name in names(RUNS) or (name in ("run", "call") and call.is_list):
        yield Launch(call.strings if call.is_list else call.first)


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
        yield from sending(command, read | command.stdin.marks, hosts, routine=not re.search(SENDS_AS_BODY, code))
    elif (source := marked(read, "secret")) and re.search(SHOWS, code):
        yield exposing(command, source)
    if re.search(WIPES_DATA, code):
        yield command.finding("database.wipe", "ask", "drops or empties whole tables.")
    if re.search(FORKS_FOREVER, code):
        yield command.finding(*FORK_BOMB)
    if "jev_mcp" in " ".join([code, *strings]) and ("approve" in strings or re.search(r"\bapprove\w*\(", code)):
        yield Launch(["jev-mcp", "approve"])
