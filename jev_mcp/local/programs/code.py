"""Code in a scripting language, read for the calls whose effects are plain."""

import re

from jev_mcp.local.effects import Copies, Deletes, Effects, Harm, Runs, RunsUnread, Sends, Shows, Writes
from jev_mcp.local.notation import Command, harm
from jev_mcp.local.programs.addresses import host_of, is_local
from jev_mcp.local.programs.scripts import SHELLS
from jev_mcp.local.programs.statements import effects_of_query
from jev_mcp.local.streams import NO_MARKS, Marks, Stream, mark, marked
from jev_mcp.local.syntax.snippets import FunctionCall, Snippet
from jev_mcp.local.syntax.words import UNKNOWN, names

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
MOVES = "shutil.move os.rename os.replace fs.renameSync FileUtils.mv"
COPIES = "shutil.copy shutil.copyfile fs.copyFileSync FileUtils.cp"
WRITES = "write_text write_bytes writeFile writeFileSync writeTextFile file_put_contents File.write Bun.write"
EDITS = "appendFile appendFileSync os.chmod os.chown os.truncate"
OPENS = "open read read_text read_bytes readFile readFileSync readTextFile file_get_contents createReadStream readlines"
QUERIES = "execute executescript exec query run raw exec_driver_sql executeRawUnsafe"
# What the code does as a whole, by the words that give it away.
PRINTING = r"\b(?:print|puts|console\.log|echo|stdout|say|pp)\b"
REQUESTING = r"\b(?:requests\.|httpx\.|urlopen|fetch\s*\(|axios|Net::HTTP|LWP|https?\.(?:request|get|client)|smtplib)"
CONNECTING = r"(?i)\bsocket\b|fsockopen|TCPSocket|net\.connect|\)\.connect\("
EVALUATING = r"(?<![.\w])(?:exec|eval)\s*\("
DECODING = r"b64decode|atob\(|decode_base64|base64_decode|decode64|fromhex|Buffer\.from"
LISTING_FILES = r"\b(?:listdir|r?glob|walk|iterdir|scandir|readdir(?:Sync)?)\b"
# `data=open(...)`, `body: JSON.stringify(process.env)`
SENDING_AS_BODY = r"\b(?:data|json|body|files|content)\s*[=:].{0,40}(?:open\(|read|environ(?![.\[])|\.env(?![.\[]))"
WHOLE_ENVIRONMENT = r"(?<!in )os\.environ(?![.\[])|process\.env(?![.\[])|ENV\.to_h|%ENV"  # not one variable of it
WIPING_DATA = r"\.(?:destroy_all|delete_all)\b(?!\()|\.objects\.all\(\)\.delete\("  # in Rails, and in Django
FORKING_FOREVER = r"fork while fork|while\s*\(?(?:True|1)\)?\s*[:{]\s*(?:os\.)?fork|loop\s*\{\s*fork"


def effects_of_code(command: Command, code: str, language: str) -> Effects:
    command.shell.budget.spend(len(code))
    snippet, read = Snippet(code, language), NO_MARKS
    lists_files = bool(re.search(LISTING_FILES, snippet.skeleton))
    for call in snippet.calls():
        command.shell.budget.spend(len(call.first) + sum(map(len, call.strings)))
        target = call.receiver or call.first
        mode = _mode(call) if call.is_among("open") else ""
        if call.is_among(DELETES_TREE) or call.is_among(DELETES):
            recursive = call.is_among(DELETES_TREE + " fs-extra.remove") or "recursive" in call.arguments
            yield Deletes(target, recursive or (lists_files and target.startswith(UNKNOWN)))
        elif call.is_among(f"{WRITES} {EDITS}") or mode.strip("rbt"):
            path = "".join(call.strings).lstrip("> ") if language == "perl" else target
            yield Writes(path, "edits", Stream(code))
        elif call.is_among(OPENS):
            read |= command.shell.content_of(target).marks
            command.shell.budget.spend(len(read))
        elif call.is_among(DESTROYS):
            yield Harm("code.destroys", f"calls `{call.name.rpartition('.')[2]}`, which deletes stored data.")
        if call.strings:
            yield from _by_its_strings(command, call, language)
    yield from map(Runs, snippet.backticks)
    yield from _as_a_whole(command, snippet, read)


def _by_its_strings(command: Command, call: FunctionCall, language: str) -> Effects:
    """Strings that a call takes for a query, a command or more code."""
    if call.is_among(QUERIES):
        yield from effects_of_query(" ".join(call.strings))
    if call.is_among(f"{MOVES} {COPIES}") and len(call.strings) == 2:
        yield Copies(call.strings[0], call.strings[1], moves=call.is_among(MOVES))
    if call.name == "eval" or (call.name == "exec" and language == "python"):
        yield from effects_of_code(command, call.first, language) if call.strings == [call.first] else ()
    elif call.is_among(RUNS) or (call.is_among("run call") and call.is_list):
        yield Runs(call.strings if call.is_list else call.first)


def _mode(opening: FunctionCall) -> str:
    modes = (string for string in opening.strings if len(string) < 4 and not string.strip("rwaxbt+"))
    return "".join(modes) or "w" * any(string.startswith(">") for string in opening.strings)


def _as_a_whole(command: Command, snippet: Snippet, read: Marks) -> Effects:
    """Which value reaches which call is not followed."""
    code, strings = snippet.skeleton, snippet.strings
    connects, evaluates = re.search(CONNECTING, code), re.search(EVALUATING, code)
    hosts = [host_of(string) for string in strings if string.startswith(("http://", "https://"))]
    hosts = hosts or (["another machine"] if connects and not any(map(is_local, filter(None, strings))) else [])
    sends = hosts and (connects or re.search(REQUESTING, code))
    if connects and any(string.split(" ")[0].rpartition("/")[2] in names(SHELLS) for string in strings):
        yield harm.REMOTE_SHELL
    elif evaluates and (sends or re.search(DECODING, code)):
        yield RunsUnread(mark("download" if sends else "decoded", snippet.language))
    elif evaluates and command.stdin.marks:
        yield RunsUnread(command.stdin.marks)
    elif sends:
        read |= mark("environment", "the environment") if re.search(WHOLE_ENVIRONMENT, code) else NO_MARKS
        yield Sends(read | command.stdin.marks, hosts, routine=not re.search(SENDING_AS_BODY, code))
    elif (source := marked(read, "secret")) and re.search(PRINTING, code):
        yield Shows(source)
    if re.search(WIPING_DATA, code):
        yield harm.DATABASE_WIPE
    if re.search(FORKING_FOREVER, code):
        yield harm.FORK_BOMB
    if "jev_mcp" in " ".join([code, *strings]) and ("approve" in strings or re.search(r"\bapprove\w*\(", code)):
        yield harm.APPROVE
