"""Time the look at the disk that a destructive call pays for, in repositories of 5,000 and of 100,000 files.

Each figure is the median wall time of a fresh process that has loaded the local judge, as a hook has, from before it
imports `jev_mcp.disk` until it has the answer. A tenth of the files lie in the folder that is deleted. Each repository
has five edited files and five untracked ones.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ALLOWED_MS = {5000: 30, 100_000: 300}
RUNS = 9
CALLS = {
    "git reset --hard": "discarding(root, Discards(harm, 'reset'))",
    "git clean -fd": "discarding(root, Discards(harm, 'untracked', flags=['-d']))",
    "rm -r folder": "deleting([root + '/part0'], True)",
    "rm -r *": "deleting([f'{root}/part{number}' for number in range(10)], True)",
    "rm file": "deleting([root + '/part0/module0/file0.py'], False)",
    "overwrite": "overwriting(root + '/part0/module0/file0.py', 'new')",
}
PROBE = """
import sys, time
import jev_mcp.hosts.hooks.before, jev_mcp.hosts.hooks.deadline, jev_mcp.local.judge
from jev_mcp.local.effects import Discards, Harm
from jev_mcp.local.paths import is_disposable
from jev_mcp.local.scene import Scene
root, harm = sys.argv[1], Harm("", "")
scene = Scene(cwd=root)
is_disposable(root + "/a", scene)  # the judge has compiled these patterns by now
start = time.perf_counter()
from jev_mcp.disk import Disk
stake = Disk(lambda path: is_disposable(path, scene), time.monotonic() + 60).{call}
print((time.perf_counter() - start) * 1000)
assert stake.certain and stake.files, stake
"""


def build(root, files):
    for number in range(files):
        path = root / f"part{number // 20 % 10}/module{number // 200}/file{number % 20}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"value = {number % 1000}\n" * 40, "utf-8")
    time.sleep(1)  # git reads a file anew each time if it is as young as the index
    settings = ["-c", "user.name=Maria", "-c", "user.email=maria@example.com", "-c", "gc.auto=0"]
    for command in ("init -q", "add .", "commit -qm start"):
        subprocess.run(["git", *settings, *command.split()], cwd=root, check=True)
    for number in range(5):
        for name in ("file0.py", "draft.md"):
            (root / f"part0/module{number}/{name}").write_text("unsaved\n" * 40, "utf-8")


def milliseconds(call, root):
    command = [sys.executable, "-c", PROBE.format(call=call), root.as_posix()]
    return median(float(subprocess.check_output(command, cwd=root)) for _ in range(RUNS))


def main():
    with tempfile.TemporaryDirectory() as scratch:
        # An installed package has its bytecode, so the runs may keep theirs.
        for name in [name for name in os.environ if name.startswith(("GIT_", "PYTHONDONTWRITEBYTECODE"))]:
            del os.environ[name]
        os.environ.update(HOME=scratch, XDG_CONFIG_HOME=scratch, PYTHONPYCACHEPREFIX=scratch)
        for files, allowed in ALLOWED_MS.items():
            root = Path(scratch, str(files)).resolve()
            build(root, files)
            print(f"{files:,} files, {allowed} ms allowed")
            for title, call in CALLS.items():
                print(f"  {title:18}{milliseconds(call, root):6.0f} ms", flush=True)


if __name__ == "__main__":
    main()
