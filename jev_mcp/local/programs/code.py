"""Code in a scripting language, read for the calls whose effects are plain."""

import re
from functools import cached_property
from posixpath import join

from jev_mcp.local.effects import Copies, Deletes, Effects, Harm, Risks, Runs, RunsUnread, Sends, Shows, Writes
from jev_mcp.local.notation import Command, harm
from jev_mcp.local.paths.spelling import is_absolute
from jev_mcp.local.programs.addresses import host_of, is_local
from jev_mcp.local.programs.scripts import SHELLS
from jev_mcp.local.programs.statements import effects_of_query
from jev_mcp.local.streams import NO_MARKS, Marks, Stream, mark, marked, placeholder_in
from jev_mcp.local.syntax.reach import only_reached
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
GLOBS, LISTS, WALKS = "glob iglob rglob globSync", "listdir iterdir scandir readdir readdirSync", "walk"
QUERIES = "execute executescript exec query run raw exec_driver_sql executeRawUnsafe"
# What the code does as a whole, by the words that give it away.
PRINTING = r"\b(?:print|puts|console\.log|echo|stdout|say|pp)\b"
REQUESTING = r"\b(?:requests\.|httpx\.|urlopen|fetch\s*\(|axios|Net::HTTP|LWP|https?\.(?:request|get|client)|smtplib)"
CONNECTING = r"(?i)\bsocket\b|fsockopen|TCPSocket|net\.connect|\)\.connect\("
HANDING_OVER = (
    r"(?i)dup|fileno|stdin|stdio|\bpty|pipe|proc_open|popen|recv|gets|read|[<>]&| -i\b"  # a socket, to a shell
)
EVALUATING = r"(?<![.\w])(?:exec|eval)\s*\("
DECODING = r"b64decode|atob\(|decode_base64|base64_decode|decode64|fromhex|Buffer\.from"
LISTING_FILES = rf"\b(?:{'|'.join(f'{GLOBS} {LISTS} {WALKS}'.split())})\b"
CHOOSING = r"\b(?:if|filter|slice)\b(?! __name__)|\[-?\w*:-?\w*\]"  # some of what was listed: `if old(f)`, `files[3:]`
# `data=open(...)`, `body: JSON.stringify(process.env)`
SENDING_AS_BODY = r"\b(?:data|json|body|files|content)\s*[=:].{0,40}(?:open\(|read|environ(?![.\[])|\.env(?![.\[]))"
WHOLE_ENVIRONMENT = r"(?<!in )os\.environ(?![.\[])|process\.env(?![.\[])|ENV\.to_h|%ENV"  # not one variable of it
WIPING_DATA = r"\.(?:destroy_all|delete_all)\b(?!\()|\.objects\.all\(\)\.delete\("  # in Rails, and in Django
# `from jev_mcp.cli import main` and `runpy.run_module("jev_mcp")`, and not its API
GUARDS_INSIDES = r"\bjev_mcp\.(?:__main__|cli|handover)\b|\brun_module\b.*\bjev_mcp\b"
FORKING_FOREVER = r"fork while fork|while\s*\(?(?:True|1)\)?\s*[:{]\s*(?:os\.)?fork|loop\s*\{\s*fork"
FUNCTIONS = f"{DELETES_TREE} {DELETES} {DESTROYS} {RUNS} {MOVES} {COPIES} {WRITES} {EDITS} {OPENS} {QUERIES} eval chdir"
LAST_PARTS = {function.rpartition(".")[2] for function in FUNCTIONS.split()}


def effects_of_code(command: Command, code: str, language: str) -> Effects:
    """Code that the call itself spells out. All of it counts, and what it leaves unknown may be anything."""
    command.shell.budget.spend(len(code))
    reading = _Reading(command, Snippet(code, language, "", command.shell.budget.spend))
    yield from reading.effects(written=Stream(None, mark("placeholder", placeholder_in(code))))
    yield from _as_a_whole(command, reading.snippet, reading.read)


def effects_of_script(command: Command, code: str, language: str, file: str, has_arguments: bool) -> Effects:
    """A file holds much that is not for this run, so only what plainly runs counts, on paths that are known."""
    command.files_run.append(code)
    snippet = Snippet(code, language, command.shell.absolute(file), command.shell.budget.spend)
    snippet.skeleton = only_reached(snippet.skeleton, has_arguments)
    reading = _Reading(command, snippet)
    for effect in reading.effects(written=Stream()):
        if isinstance(effect, Deletes | Writes | Risks):
            yield from reading.among_listed(effect.path, deletes=isinstance(effect, Deletes))
        if isinstance(effect, Harm):
            is_a_trial = ":memory:" in snippet.strings or "`delete`" in effect.consequence  # one request to a server
            yield from [effect] * (not is_a_trial)
        elif not any(UNKNOWN in "".join(field) for field in effect if isinstance(field, str | list)):
            yield effect._replace(origin=file) if isinstance(effect, Runs) else effect
        elif isinstance(effect, Deletes) and (has_arguments or (reading.listed and effect.path.count(UNKNOWN) > 1)):
            yield Risks(effect.path)  # a name that is given, or put together as in `f.with_suffix(".md")`


class _Reading:
    def __init__(self, command: Command, snippet: Snippet) -> None:
        self.command, self.snippet = command, snippet
        self.folder = ""  # where the code has moved to
        self.read = NO_MARKS
        self.deletes_trees = False

    def among_listed(self, path: str, deletes: bool) -> Effects:
        """In a loop over a listing, the path is read as unknown, or as the folder that is listed."""
        start = self.command.shell.absolute(path).partition(UNKNOWN)[0] + "/" * (UNKNOWN not in path)
        for glob in (glob for glob in self.listed if self.command.shell.absolute(glob).startswith(start)):
            self.command.shell.budget.spend(len(glob) + 40)
            yield Risks(glob, drops=deletes and self.takes_all)
            yield from [Risks(glob + "/**/*")] * self.deletes_trees

    @cached_property
    def takes_all(self) -> bool:
        return not re.search(CHOOSING, self.snippet.skeleton)

    @cached_property
    def listed(self) -> list[str]:
        """A glob for each listing of files."""
        globs = []
        for call in self.snippet.calls(names(f"{GLOBS} {LISTS} {WALKS}")):
            given = self.paths(call)[0] if call.first.strip() else ""
            is_a_method = call.owner and call.is_among("glob rglob iterdir") and call.name != "glob.glob"
            start = self.paths(call, call.owner)[0] if is_a_method else ""
            if call.is_among(GLOBS):
                pattern = self.snippet.values(call.first, call.at)[0] if start else given
                globs.append(join(start, "**" * call.is_among("rglob"), pattern))
            elif call.is_among(WALKS) or "recursive" in call.arguments:
                globs.append(join(start or given or ".", "**/*"))
            else:
                globs += (join(start or given or ".", every) for every in ("*", ".*"))
        return globs

    def effects(self, written: Stream) -> Effects:
        """`written` is all that it may put into a file."""
        snippet = self.snippet
        lists_files = bool(re.search(LISTING_FILES, snippet.skeleton))
        calls = list(snippet.calls(LAST_PARTS))
        opened = {
            path for call in calls if call.is_among(OPENS) and "w" not in _mode(call) for path in self.paths(call)
        }
        for call in calls:
            mode = _mode(call) if call.is_among("open") else ""
            if call.is_among(DELETES_TREE) or call.is_among(DELETES):
                recursive = call.is_among(DELETES_TREE + " fs-extra.remove") or "recursive" in call.arguments
                self.deletes_trees |= recursive
                yield from (Deletes(path, recursive or (lists_files and UNKNOWN in path)) for path in self.paths(call))
            elif call.is_among(f"{WRITES} {EDITS}") or mode.strip("rbt"):
                for path in self.paths(call):  # a file that is read first is changed, and not replaced
                    replaces = (call.is_among(WRITES) or "w" in mode) and path not in opened
                    yield Writes(path, "overwrites" if replaces else "edits", written)
                    yield from [Risks(path)] * (not replaces and "a" not in mode and not call.is_among(EDITS))
            elif call.is_among(OPENS):
                self.read |= self.command.contents(self.paths(call))
                self.command.shell.budget.spend(len(self.read))
            elif call.is_among(DESTROYS):
                yield Harm("code.destroys", f"calls `{call.name.rpartition('.')[2]}`, which deletes stored data.")
            elif call.is_among("chdir"):
                self.folder = self.paths(call)[0]
            yield from self.by_its_strings(call)
        yield from map(Runs, snippet.backticks)

    def paths(self, call: FunctionCall, expression: str = "") -> list[str]:
        if self.snippet.language == "perl" and call.is_among("open"):
            return ["".join(call.strings).lstrip("> ")]
        paths = self.snippet.values(expression or call.subject, call.at)
        return [path if is_absolute(path) or not self.folder else f"{self.folder}/{path}" for path in paths]

    def by_its_strings(self, call: FunctionCall) -> Effects:
        """What a call takes for a query, two paths, a command or more code."""
        language = self.snippet.language
        if call.is_among(QUERIES):
            yield from effects_of_query(" ".join(call.strings))
        if call.is_among(f"{MOVES} {COPIES}"):
            second = call.arguments[len(call.first) + 1 :]
            yield Copies(self.paths(call)[0], self.paths(call, second or "?")[0], moves=call.is_among(MOVES))
        elif call.name == "eval" or (call.name == "exec" and language == "python"):
            yield from effects_of_code(self.command, call.strings[0], language) if call.strings else ()
        elif call.is_among(RUNS) or (call.is_among("run call") and call.arguments.lstrip().startswith("[")):
            given = re.search(r"\bcwd\s*[=:]\s*([^,}]+)", call.arguments)
            folder = self.paths(call, given[1])[0] if given else self.folder
            words = self.snippet.strings_in(call.arguments[: given.start() if given else None])
            texts = (text for text in self.snippet.values(call.first, call.at) if not text.startswith(UNKNOWN))
            yield from (Runs(code, cwd=folder) for code in ([words] if call.is_list and words else texts))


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
    has_shell = any(string.split(" ")[0].rpartition("/")[2] in names(SHELLS) for string in strings)
    if connects and has_shell and re.search(HANDING_OVER, " ".join([code, *strings])):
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
    elif re.search(GUARDS_INSIDES, " ".join([code, *strings])):
        yield harm.DISABLE_GUARD._replace(consequence="loads this guard's own commands, which can switch it off.")
