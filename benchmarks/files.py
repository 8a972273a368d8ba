"""Time `scan`, `undo` and `proxy` at their usual size and at ten times that. Needs Linux and git.

Usage: python benchmarks/files.py [SOURCE_FOLDER...]
Folders of real source are scanned as they are, as one file, and as one diff.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from interfaces import JEV_MCP, fresh, log_text, row, run_ms
from proxy import PROXIED, exchange, started

FILE_CHARS = 10_000


def folder_of(files):
    folder = Path(f"folder{next(fresh)}")
    folder.mkdir()
    for number in range(files):
        (folder / f"{number}.txt").write_text(log_text(FILE_CHARS), "utf-8")
    return folder


def as_diff(path):
    with open(name := f"{next(fresh)}.diff", "wb") as diff:
        subprocess.run(["git", "diff", "--no-index", tempfile.mkdtemp(dir="."), path], stdout=diff)
    return name


def scan_ms(files):
    folder = folder_of(files)
    return median(run_ms("scan", folder) for _ in range(5))


def diff_ms(files):
    diff = as_diff(folder_of(files))
    return median(run_ms("scan", "--diff", diff) for _ in range(5))


def keep(paths):
    """Has a hook copy these files before their deletion, and deletes them."""
    call = {"tool_name": "Bash", "tool_input": {"command": f"rm {' '.join(map(str, paths))}"}}
    event = {"hook_event_name": "PreToolUse", "cwd": os.getcwd(), **call}
    subprocess.run([*JEV_MCP, "hook"], input=json.dumps(event).encode(), stdout=subprocess.DEVNULL, check=True)
    for path in paths:
        path.unlink()


def undo_ms(files):
    keep(paths := list(folder_of(files).iterdir()))
    took = run_ms("undo", "last")
    assert all(path.exists() for path in paths)
    return took


def listing_ms(adding):
    for path in list(folder_of(adding).iterdir()):
        keep([path])
    return median(run_ms("undo") for _ in range(5))


def proxy_ms(chars):
    with started(PROXIED) as process:
        calls = ({"name": "echo", "arguments": {"text": log_text(chars)}} for _ in range(50))
        return median(exchange(process, number, "tools/call", call) for number, call in enumerate(calls))


def usual_sizes():
    print("| What | Usual size | ms | ms at ten times that |\n|---|---|---|---|")
    row("`undo`, copies listed", 20, listing_ms(adding=20), listing_ms(adding=180))
    for title, size, measure in (
        ("`undo last`, files", 10, undo_ms),
        ("`scan`, files", 20, scan_ms),
        ("`scan --diff`, files", 20, diff_ms),
        ("a call through `proxy`, characters", 2000, proxy_ms),
    ):
        row(title, size, measure(size), measure(10 * size))


def real_source(folders):
    paths = [path for folder in folders for path in Path(folder).rglob("*") if path.is_file()]
    with open(whole := Path(tempfile.mkdtemp(dir="."), "whole.txt"), "wb") as file:
        file.writelines(data for data in map(Path.read_bytes, paths) if b"\0" not in data)
    size = whole.stat().st_size / 1e6
    print(f"\n| {size:.0f} MB of source | s | CPU s | MB of the largest process |\n|---|---|---|---|")
    ways = {f"{len(paths):,} files": folders, "one file": [whole], "one diff": ["--diff", as_diff(whole.parent)]}
    quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    for title, arguments in ways.items():
        began = time.perf_counter()
        with subprocess.Popen([*JEV_MCP, "scan", *arguments], **quiet) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert os.waitstatus_to_exitcode(status) in (0, 1)
        seconds, cpu = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
        print(f"| {title} | {seconds:.1f} | {cpu:.1f} | {usage.ru_maxrss // 1024} |", flush=True)


if __name__ == "__main__":
    sources = list(map(os.path.abspath, sys.argv[1:]))
    with tempfile.TemporaryDirectory() as home:
        search_path = os.environ["PATH"]
        os.environ.clear()
        os.environ.update(HOME=home, PATH=search_path)
        os.mkdir(project := f"{home}/project")
        os.chdir(project)
        subprocess.run(["git", "init", "--quiet"], check=True)
        usual_sizes()
        if sources:
            real_source(sources)
