"""Runs a release in a scratch home, and saves what it stored and printed for tests/upgrade.

Usage: python scripts/record_release.py COMMIT tests/upgrade/VERSION.json
"""

import json
import re
import runpy
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path
from types import SimpleNamespace

from jev_mcp.fake import FakeJev

ROOT = Path(__file__).parent.parent
USER = SimpleNamespace(**runpy.run_path(str(ROOT / "tests/upgrade/user.py")))


def install(commit, scratch):
    subprocess.run(["git", "-C", ROOT, "archive", "-o", scratch / "release.zip", commit], check=True)
    venv.create(scratch / "venv", with_pip=True)
    python = scratch / "venv/bin/python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", scratch / "release.zip"], check=True)
    return str(python)


def use(python, home, backend):
    """What the release printed for the commands that read its files back."""

    def run(*argv, stdin="", codes=(0,)):
        options = {"cwd": home / "project", "env": {"HOME": str(home), "TYPESAFE_BASE_URL": backend}}
        ran = subprocess.run([python, "-m", "jev_mcp", *argv], input=stdin, capture_output=True, text=True, **options)
        assert ran.returncode in codes, (argv, ran.stderr)
        return ran.stdout

    for name, key in USER.KEYS.items():
        run("login", name, stdin=key)
    for host in USER.HOOKED + USER.UNHOOKED:
        run("install", host, *["--hooks"] * (host in USER.HOOKED))
    for argv in USER.BATCHES.values():
        run(*argv)
    said = {name: json.loads(run(*argv, "--json"))["questions"] for name, argv in USER.CALIBRATIONS.items()}
    run("check", "rm -rf /", codes=[1])
    run("check", "frobnicate --down", codes=[7])
    run("check", "--tool", "write", '{"path": "/etc/hosts", "content": ""}', codes=[7])
    run("scan", "--command", "env", stdin="DB_PASSWORD=Harbor42xy", codes=[1])
    run("hook", stdin=json.dumps(USER.event("UserPromptSubmit", prompt=USER.REQUEST)))
    denials = [run("hook", stdin=json.dumps(USER.shell(command))) for command in (USER.APPROVED, USER.WAITING)]
    approved, said["waiting"] = (re.search(r"approve ([0-9a-f]+)", denial)[1] for denial in denials)
    run("approve", approved)
    run("hook", stdin=json.dumps(USER.shell("frobnicate --down", session="s2")))
    while not list(home.glob(".local/state/jev-mcp/hooks/notices/*")):  # Jev's flag comes after the hook has ended
        time.sleep(0.2)
    time.sleep(1)
    said["log"] = json.loads(run("log", "--json"))["records"]
    said["settings"] = {key: each["value"] for key, each in json.loads(run("status", "--json"))["settings"].items()}
    return said


def main(commit, target):
    with tempfile.TemporaryDirectory() as scratch, FakeJev(USER.SCRIPT) as fake:
        python, home = install(commit, Path(scratch)), Path(scratch, "home")
        for name, text in USER.WRITTEN.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(text, "utf-8")
        said = use(python, home, fake.url)
        paths = sorted(path for path in home.rglob("*") if path.is_file())
        files = {path.relative_to(home).as_posix(): path.read_bytes().decode() for path in paths}
        stored = {name: text for name, text in files.items() if text != USER.WRITTEN.get(name)}
        text = json.dumps({"commit": commit, "stored": stored, "said": said}, indent=1)
        text = text.replace(python, "{PYTHON}").replace(str(home), "{HOME}")
        Path(target).write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
