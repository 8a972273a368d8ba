"""A hook hands its event to a running server, and judges by itself whenever that server will not do."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import anyio
import pytest

from jev_mcp.handover import MOST_EVENT_BYTES
from tests.hosts.events import ASK, BLOCK, HOSTS, Reply, after, before, prompt, stored
from tests.hosts.test_deadline import with_stdin_left_open
from tests.hosts.test_hook_process import imports
from tests.platforms import needs_fifos
from tests.support import JEV_MCP, UNKNOWN_COMMAND, call, connect_stdio, token, until, write

pytestmark = needs_fifos

JUDGED_ALONE = 77
# A hook that ends with that code where it would start its own worker. It is patient, since the machine may be busy.
ONLY_HANDS_OVER = (
    sys.executable,
    "-c",
    f"import os; os.fork = lambda: os._exit({JUDGED_ALONE}); from jev_mcp import handover; "
    "handover.SILENCE_SECONDS = handover.MOST_SECONDS = 30; from jev_mcp.hook import main; main()",
    "hook",
)
NEVER_GIVES_UP = "import jev_mcp.handover.server as server; server.CLOSING_SECONDS = 600; import jev_mcp.__main__"
PING = b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n'


@contextmanager
def running(folder, command=JEV_MCP, **environment):
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": folder, "env": os.environ | environment}
    with subprocess.Popen([*command, "serve"], **options) as process:
        try:
            process.stdin.write(PING)
            process.stdin.flush()
            assert process.stdout.readline()
            yield process
        finally:
            process.kill()


@contextmanager
def hook_under_way(event, command=(*JEV_MCP, "hook")):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hook:
        hook.stdin.write(json.dumps(event).encode())
        hook.stdin.close()
        yield hook


@pytest.fixture
def start_server(home):
    """In the home folder, as a desktop host starts it."""
    with ExitStack() as servers:
        yield lambda *command, **environment: servers.enter_context(running(home, *command, **environment))


@pytest.fixture
def pipes(home):
    return home / ".local/state/jev-mcp/handover"


@pytest.fixture
def handed(hook_process):
    return lambda event, *flags, **options: hook_process(event, *flags, command=ONLY_HANDS_OVER, **options)


def is_judged_alone(event, **options):
    ran = subprocess.run(ONLY_HANDS_OVER, input=json.dumps(event).encode(), capture_output=True, **options)
    return ran.returncode == JUDGED_ALONE


def test_each_host_gets_the_reply_that_the_hook_itself_would_give(start_server, handed, hook):
    start_server()
    for host in HOSTS:
        for event in (before("ls", host), before(ASK, host), before(BLOCK, host), after(token(), host)):
            assert handed(event, "--host", host).json == hook(event, "--host", host).json


def test_a_host_that_reads_an_exit_code_gets_it(start_server):
    start_server()
    event = {"agent_action_name": "pre_run_command", "tool_info": {"command_line": f"{BLOCK} 'é\\n'"}}
    ran = subprocess.run(ONLY_HANDS_OVER, input=json.dumps(event).encode(), capture_output=True)
    assert (ran.returncode, ran.stdout) == (2, b"")
    assert ran.stderr.decode().startswith("jev-mcp blocked this call.\nfiles.wipe") and "é" in ran.stderr.decode()


def test_the_installed_hook_loads_nothing_of_the_judge(start_server, cli, home):
    (home / ".claude").mkdir()
    cli("install", "claude-code")
    handler = json.loads((home / ".claude/settings.json").read_text())["hooks"]["PreToolUse"][0]["hooks"][0]
    start_server()
    assert "hook" in handler["args"]
    for _ in range(5):  # a busy machine may keep the server silent for once
        loaded = imports(*handler["args"], stdin=json.dumps(before(BLOCK))) - imports("-c", "pass")
        if "json" not in loaded:
            break
    assert {name for name in loaded if not name.startswith("jev_mcp")} <= {"select"}
    assert "block" in cli("log").out


def test_the_hooks_environment_and_folder_decide_and_not_the_servers(start_server, handed, project, fake, home):
    start_server(JEV_MCP_MODE="off", TYPESAFE_API_KEY="made-up-key-of-the-server")
    write(project / ".jev-mcp.toml", '[[gate.rules]]\nverdict = "block"\ncommand = "frob"')
    assert handed(before("frob") | {"cwd": ""}).decision == "deny"
    assert handed(before(BLOCK), env=os.environ | {"JEV_MCP_MODE": "off"}).neutral
    write(project / "own.toml", 'mode = "enforce"')
    fake.play({"answers": {"destructive": 0.97}})
    assert handed(before(UNKNOWN_COMMAND), "--env", "JEV_MCP_CONFIG=own.toml").decision == "ask"
    assert "server" not in str(fake.requests[0].headers)
    assert handed(before(UNKNOWN_COMMAND), env=os.environ | {"TYPESAFE_API_KEY": "", "JEV_MCP_MODE": "enforce"}).neutral


def test_a_relative_path_starts_at_the_hooks_folder(start_server, handed, project):
    start_server()
    write(project / "wipe.sh", BLOCK)
    assert handed(before("sh /proc/self/cwd/wipe.sh")).decision == "deny"
    moved = os.environ | {"CLAUDE_CONFIG_DIR": "agent"}
    assert "guard.settings" in handed(before("echo {} > agent/settings.json"), env=moved).reason


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the names of files are always UTF-8")
def test_a_server_that_cannot_spell_a_files_name_does_not_cost_its_copy(start_server, hook_process, project):
    start_server(LC_ALL="POSIX", PYTHONUTF8="0")
    write(project / "é.md", "a day's work\n")
    assert "jev-mcp undo" in hook_process(before("rm é.md")).notice


def test_hooks_at_once_do_not_see_each_others_environment(start_server, handed):
    start_server()
    modes = ["off", "guard"] * 6
    with ThreadPoolExecutor(len(modes)) as pool:
        replies = pool.map(lambda mode: handed(before(BLOCK), env=os.environ | {"JEV_MCP_MODE": mode}), modes)
    assert [reply.decision for reply in replies] == ["", "deny"] * 6


def test_a_copy_is_kept_and_a_prompts_password_is_remembered(start_server, handed, project, cli, time_to_look):
    start_server()
    notes = write(project / "notes.md", "a day's work\n")
    assert "jev-mcp undo" in handed(before("rm notes.md")).notice
    notes.unlink()
    cli("undo", "last")
    assert notes.read_text() == "a day's work\n"
    handed(prompt("the password is Xq7vLm2Rt9Zk"))
    assert "[masked:" in json.dumps(handed(after("got Xq7vLm2Rt9Zk")).json)


def test_enforcing_hooks_share_one_connection_and_the_cache(fake, start_server, handed, configure):
    configure('mode = "enforce"')
    start_server()
    for number in (1, 2, 3, 3):
        assert handed(before(f"{UNKNOWN_COMMAND} {number}")).neutral
    assert (len(fake.requests), fake.counts["connections"]) == (3, 1)


def test_a_slow_jev_is_not_taken_for_a_hung_server(fake, start_server, hook_process, configure):
    configure('mode = "enforce"\ngate.timeout_seconds = 5')
    start_server()
    hook_process(before(f"{UNKNOWN_COMMAND} first"), command=ONLY_HANDS_OVER)
    fake.play({"delay_ms": 2500, "answers": {"destructive": 0.97}})
    impatient = [word.replace("SILENCE_SECONDS = ", "SILENCE_SECONDS = 2; ") for word in ONLY_HANDS_OVER]
    assert hook_process(before(UNKNOWN_COMMAND), command=impatient).decision == "ask"


@pytest.mark.anyio
async def test_the_server_asks_jev_in_the_background_and_still_serves_its_host(fake, handed):
    fake.play({"answers": {"destructive": 0.97}})
    async with connect_stdio() as client:
        assert handed(before(UNKNOWN_COMMAND)).neutral
        await until(lambda: "destructive" in handed(prompt("next")).notice)
        assert (await call(client, "gate_check", command=BLOCK))["verdict"] == "block"


@pytest.mark.anyio
@pytest.mark.parametrize(("name", "code"), [("", 0), ("SIGINT", 130), ("SIGTERM", -15), ("SIGHUP", -1)])
async def test_the_server_ends_with_its_host_and_journals_what_jev_left_open(
    fake, start_server, handed, configure, cli, pipes, name, code
):
    configure("gate.timeout_seconds = 600")
    fake.play({"fault": "hang"})
    server = start_server()
    assert handed(before(UNKNOWN_COMMAND)).neutral
    await until(lambda: fake.requests)
    server.send_signal(getattr(signal, name)) if name else server.stdin.close()
    assert server.wait(30) == code
    assert (list(pipes.iterdir()), "unjudged" in cli("log").out) == ([], True)


@pytest.mark.anyio
async def test_a_check_that_is_stuck_does_not_keep_the_server_alive(start_server, handed, pipes):
    server = start_server()
    handed(prompt("tidy up"))
    [request] = pipes.parent.glob("hooks/requests/*")
    request.unlink()
    os.mkfifo(request)
    with hook_under_way(before(BLOCK)) as hook:
        await until(lambda: list(pipes.parent.glob("hooks/calls/*")))
        server.stdin.close()
        assert server.wait(30) == 0
        assert Reply(json.loads(hook.stdout.read())).decision == "deny"


@pytest.mark.anyio
async def test_a_stopped_server_is_rung_once_and_answers_again_when_it_goes_on(
    start_server, hook_process, handed, pipes
):
    server = start_server()
    [bell] = pipes.iterdir()
    server.send_signal(signal.SIGSTOP)
    hook_process(before("ls"))
    rung = bell.stat().st_mtime_ns
    assert (hook_process(before(BLOCK)).decision, bell.stat().st_mtime_ns) == ("deny", rung)
    server.send_signal(signal.SIGCONT)
    await until(lambda: not is_judged_alone(before("ls")))


def test_hooks_that_keep_coming_do_not_ring_a_bell_that_goes_unheard(start_server, hook_process, pipes):
    server = start_server()
    server.send_signal(signal.SIGSTOP)
    os.waitpid(server.pid, os.WUNTRACED)
    [bell] = pipes.iterdir()
    bell.write_bytes(b" ")
    os.utime(bell, (time.time() - 0.2,) * 2)
    rung = bell.stat().st_mtime_ns
    assert (hook_process(before(BLOCK)).decision, bell.stat().st_mtime_ns) == ("deny", rung)


@pytest.mark.parametrize("fate", [signal.SIGKILL, getattr(signal, "SIGSTOP", None)] if os.name == "posix" else [])
def test_with_a_dead_or_hung_server_the_hook_judges_by_itself(start_server, hook_process, pipes, fate):
    start_server().send_signal(fate)
    assert "files.wipe" in hook_process(before(BLOCK)).reason
    assert "[masked:" in json.dumps(hook_process(after(token() + " and so on" * 20_000)).json)
    assert len(list(pipes.iterdir())) == 1


@pytest.mark.anyio
@pytest.mark.parametrize("is_killed", [True, False])
async def test_a_server_that_ends_in_the_middle_of_a_call_lets_nothing_through(
    fake, start_server, configure, is_killed
):
    configure('mode = "enforce"\ngate.timeout_seconds = 5')
    fake.play({"delay_ms": 1500, "answers": {"destructive": 0.97}})
    server = start_server()
    with hook_under_way(before(UNKNOWN_COMMAND)) as hook:
        await until(lambda: fake.requests)
        server.kill() if is_killed else server.stdin.close()
        assert Reply(json.loads(hook.stdout.read())).decision in ("ask", "deny")


@pytest.mark.anyio
async def test_a_closing_server_keeps_its_bell_until_it_has_answered(start_server, handed, pipes, cli):
    server = start_server()
    handed(prompt("tidy up"))
    [request] = pipes.parent.glob("hooks/requests/*")
    request.unlink()
    os.mkfifo(request)
    [bell] = pipes.glob("*-*")
    with hook_under_way(before(BLOCK), ONLY_HANDS_OVER) as hook:
        await until(lambda: list(pipes.parent.glob("hooks/calls/*")))
        server.stdin.close()
        await anyio.sleep(0.5)
        assert bell.exists()  # or the hook would judge and journal the call a second time
        with request.open("w"):
            request.unlink()
        assert Reply(json.loads(hook.stdout.read())).decision == "deny"
    assert cli("log").out.count("files.wipe") == 1


def test_a_server_ends_although_a_stopped_hook_holds_its_bell(start_server, handed, pipes):
    server = start_server((sys.executable, "-c", NEVER_GIVES_UP))
    [bell] = pipes.iterdir()
    with ThreadPoolExecutor(20) as pool:
        assert all(reply.neutral for reply in pool.map(handed, [before("ls")] * 20))
    with bell.open("wb"):
        server.stdin.close()
        assert server.wait(30) == 0


def test_a_living_server_is_found_beside_a_dead_one_whose_bell_it_clears_away(start_server, handed, pipes):
    dead = start_server()
    dead.kill()
    dead.wait()
    start_server()
    assert (len(list(pipes.iterdir())), handed(before(BLOCK)).decision) == (1, "deny")


def test_another_version_or_a_folder_that_others_can_reach_is_not_asked(start_server, pipes):
    start_server()
    assert (pipes.stat().st_mode & 0o777, is_judged_alone(before("ls"))) == (0o700, False)
    pipes.chmod(0o770)
    assert is_judged_alone(before("ls"))
    pipes.chmod(0o700)
    [bell] = pipes.iterdir()
    bell.rename(pipes / f"0.0.1-{bell.name.partition('-')[2]}")
    assert is_judged_alone(before("ls"))


def test_a_server_declines_what_it_would_see_otherwise_than_the_hook(start_server, project):
    start_server()
    proxied = os.environ | {"https_proxy": "http://127.0.0.1:9"}
    assert not is_judged_alone(before("ls"), env=proxied)
    assert is_judged_alone(before("ls"), env=proxied | {"TYPESAFE_API_KEY": "made-up-key-of-the-hook"})
    assert is_judged_alone(before("ls"), env=os.environ | {"HOME": str(project)})


@pytest.mark.parametrize("size", [100_000, MOST_EVENT_BYTES + 1])
def test_a_large_event_is_masked_whole_and_never_touches_the_disk(start_server, hook_process, home, size):
    start_server()
    text = "a line\n" * (size // 8)
    reply = hook_process(after(text + token()))
    assert reply.json["hookSpecificOutput"]["updatedToolOutput"]["stdout"] == text + "[masked:github-token#1]"
    assert not any(token() in path.read_text() for path in stored(home))


def test_an_event_is_answered_while_stdin_stays_open_or_when_it_comes_in_pieces(start_server):
    start_server()
    data = b"\xef\xbb\xbf" + json.dumps(before(BLOCK)).encode()
    assert "files.wipe" in with_stdin_left_open(ONLY_HANDS_OVER, data).reason
    padded = json.dumps(before(BLOCK) | {"padding": "}" * 200_000}).encode()
    assert "files.wipe" in with_stdin_left_open([*JEV_MCP, "hook"], padded).reason


def test_an_event_that_never_comes_is_refused_in_time_however_many_bells_there_are(start_server, pipes):
    start_server()
    [bell] = pipes.iterdir()
    for number in range(90):
        os.mkfifo(f"{bell}{number}")
    assert with_stdin_left_open([*JEV_MCP, "hook"], b"").decision == "deny"


def test_noise_on_the_bell_does_not_stop_the_server(start_server, handed, pipes):
    start_server()
    [bell] = pipes.iterdir()
    bell.write_bytes(b"\xff\n\nnobody 12\n")
    assert handed(before(BLOCK)).decision == "deny"


def test_a_server_with_nowhere_to_put_its_bell_still_serves(start_server, home, hook_process):
    write(home / ".local/state", "a file where the folder should be")
    assert start_server().poll() is None
    assert hook_process(before(BLOCK)).decision == "deny"
