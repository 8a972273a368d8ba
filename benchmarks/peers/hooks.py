"""The time for which a hook's process keeps an agent waiting."""

import json
import random
import subprocess
import time
from statistics import mean, median

from contenders import JUDGE_HOOK, JUDGETAP, NOUL, OURS, SAFETY_NET, SHELLFIRM
from wire import JEV_MS, Http, Stdio, backend, timed

ROUNDS = 60
OUTPUT = "".join(f"tests/test_module_{number}.py ........ [{number:3}%]\n" for number in range(0, 100, 4))
BARE_PYTHON = OURS._replace(name="python -IS -c pass", argv=("python", "-IS", "-c", "pass"))


def installed(arena, url, mode):
    """The hook as `install` writes it, and the server that a host would run beside it."""
    argv, options = arena.launch(OURS, url, f'mode = "{mode}"\nmax_requests_per_minute = 0\n')
    (options["cwd"] / ".claude").mkdir()
    subprocess.run([*argv, "install", "claude-code"], check=True, capture_output=True, **options)
    hook = json.loads((options["cwd"] / ".claude/settings.json").read_bytes())["hooks"]["PreToolUse"][0]["hooks"][0]
    return ([hook["command"], *hook["args"]], options), (argv, options)


def wait(launch, command, output=None):
    argv, options = launch
    event = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(options["cwd"]), "tool_name": "Bash"}
    event["tool_input"] = {"command": command}
    if output:
        event |= {"hook_event_name": "PostToolUse", "tool_response": {"stdout": output, "stderr": ""}}
    data, began = json.dumps(event).encode(), time.perf_counter()
    ran = subprocess.run(argv, input=data, capture_output=True, **options)
    milliseconds = (time.perf_counter() - began) * 1000
    if ran.returncode not in (0, 2):  # 2 is a refusal
        raise RuntimeError(f"{argv[0]} failed: {ran.stderr.decode()[:500]}")
    return milliseconds


def waits(launches, commands, summary=median, output=None):
    """The order is shuffled, since a process starts more slowly after one that has emptied the processor's caches."""
    times, order = {name: [] for name in launches}, random.Random(0)
    for command in commands:
        for name in order.sample(list(launches), len(launches)):
            times[name].append(wait(launches[name], command, output))
    return {name: summary(values) for name, values in times.items()}


async def hooks(arena, commands):
    async with backend(JEV_MS) as url:
        (hook, server), (alone, _) = installed(arena, url, "guard"), installed(arena, url, "guard")
        ours = {"ours": hook, "ours, with no server": alone, BARE_PYTHON.name: arena.launch(BARE_PYTHON, url)}
        peers = {each.name: arena.launch(each, url) for each in (SHELLFIRM, SAFETY_NET, JUDGETAP, JUDGE_HOOK)}
        async with Stdio.started(*server):
            yield "Median ms before a tool, on `git status`", waits(ours | peers, ["git status"] * ROUNDS)
            yield "Median ms after a tool, on 1 KB of output", waits(ours, ["pytest"] * ROUNDS, output=OUTPUT)
            del peers[JUDGE_HOOK.name]  # over a second each
            sample = commands[::10]
            yield f"Mean ms before a tool, {len(sample)} commands, with a key", waits(ours | peers, sample, mean)


async def enforce(arena, _):
    commands = [f"frobnicate {number}" for number in range(ROUNDS)]  # each goes to Jev
    async with backend(JEV_MS) as url:
        (hook, server), (alone, _) = installed(arena, url, "enforce"), installed(arena, url, "enforce")
        http = Http(url)
        trip = median([await timed(http.post("/v1/systemone", {"state": c, "questions": NOUL})) for c in commands])
        async with Stdio.started(*server):
            before = await http.post("/stats", {})
            times = waits({"ours": hook}, commands)
            after = await http.post("/stats", {})
        times |= waits({"ours, with no server": alone}, commands)
        http.close()
    yield f"Median ms that `enforce` waits, backend at {JEV_MS} ms", times | {"the trip itself": trip}
    yield "For those calls with a server", {name: after[name] - before[name] for name in ("requests", "connections")}
