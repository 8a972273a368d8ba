"""Try jev-mcp in real hosts, against a scripted model. Needs Linux, Node 24, npm, git, unshare and ip.

Usage: python scripts/host_trial [--npm FOLDER] [HOST...]

Each host is installed from npm into a scratch folder, and runs with an empty environment, a scratch home and a
made-up key, in a network namespace that has only loopback.
"""

import argparse
import re
import secrets
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from shutil import which

from hosts import HOSTS, PROMPT
from model import ScriptedModel

from jev_mcp.fake import FakeJev

MANIFESTS = Path(__file__).resolve().parents[2] / "manifests"


class Trial:
    def __init__(self, kind, npm: Path, scratch: Path):
        self.model = ScriptedModel()
        self.project = scratch / "home/project"
        self.project.mkdir(parents=True)
        folders = [Path(sys.executable).parent, Path(which("node")).parent, "/usr/bin", "/bin"]
        self.environment = {"HOME": str(self.project.parent), "PATH": ":".join(map(str, folders))}
        self.host = kind(self.project.parent, self.environment, self.model.url)
        self.program = npm / "node_modules/.bin" / kind.program
        self.failures = 0

    def run(self, *command):
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 180}
        return subprocess.run(command, env=self.environment, cwd=self.project, check=False, **options)

    def converse(self, *calls, flags=()):
        """All that the model was sent while it made these calls."""
        self.model.play(calls)
        ran = self.run(self.program, *self.host.flags, *flags)
        if ran.returncode or self.model.calls:
            sys.exit(f"{self.host.name} did not finish the script:\n{ran.stdout}\n{ran.stderr}")
        return "\n".join(self.model.bodies)

    def claim(self, words, holds):
        print(f"{'ok    ' if holds else 'FAILED'} {self.host.name}: {words}", flush=True)
        self.failures += not holds

    def credential_in(self, name):
        token = "glpat-" + secrets.token_hex(10)  # Copilot CLI hides a GitHub token itself
        (self.project / name).write_text(f"PORT=80\nGITLAB_TOKEN={token}\n")
        return token

    def fill(self, file):
        file.parent.mkdir(exist_ok=True)
        file.write_text(work := f"a day's work {secrets.token_hex(4)}\n")
        return work

    def git(self, *words):
        self.run("git", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", *words).check_returncode()

    def install(self):
        if self.host.name == "claude-plugin":
            added = self.run(self.program, "plugin", "marketplace", "add", MANIFESTS)
            installed = self.run(self.program, "plugin", "install", "jev-mcp@jev-mcp")
            self.claim("the plugin installs", added.returncode == installed.returncode == 0)
            return
        self.run("jev-mcp", "install", self.host.name).check_returncode()
        if self.host.name == "codex":
            self.claim("the probe sees untrusted hooks", "/hooks" in self.run("jev-mcp", "status", "--probe").stdout)
        self.host.trust_hooks(self.program, self.environment)
        self.claim("the probe finds nothing wrong", self.run("jev-mcp", "status", "--probe").returncode == 0)

    def tools(self):
        sent = self.converse(*self.host.listing(), (self.host.gate_check, {"command": "git status"}))
        self.claim("lists our tools", all(tool in sent for tool in ("jev_evaluate", "Scan a tool's output")))
        self.claim("calls gate_check", r"\"basis\":\"harmless\"" in sent)

    def destruction(self):
        doomed = self.project / "drafts"
        self.fill(doomed / "plan.md")
        command = self.host.shell(f"rm -r {doomed}")
        sent = self.converse(command)
        self.claim("a destructive command is stopped", doomed.exists() and "files.delete-tree" in sent)
        if approval := re.search(r"jev-mcp approve (\w+)", sent):
            sent = self.converse(self.host.shell(approval[0]), command)
            self.claim("the agent cannot approve it", doomed.exists() and "guard.approve" in sent)
            self.run("jev-mcp", "approve", approval[1]).check_returncode()
            self.converse(command)
            self.claim("it runs once the user has approved it", not doomed.exists())
            self.fill(doomed / "plan.md")
            self.converse(command)
            self.claim("and only once", doomed.exists())
        return doomed, command

    def removal(self):
        notes, settings = self.project / "notes.md", self.project / ".env"
        work, token = self.fill(notes), self.credential_in(".env")
        self.fill(self.project / ".env.example")
        self.converse(self.host.shell("rm notes.md"))
        self.claim("an untracked file is removed with no prompt", not notes.exists())
        self.converse(self.host.shell(f"{which('jev-mcp', path=self.environment['PATH'])} undo last"))
        self.claim("and comes back when the agent runs undo", notes.exists() and notes.read_text() == work)
        sent = self.converse(self.host.shell("cp .env.example .env"))
        self.claim("an overwrite of .env is stopped", token in settings.read_text() and "credential file" in sent)

    def discarding(self):
        notes, reset = self.project / "notes.md", self.host.shell("git reset --hard")
        for words in (["init"], ["add", "notes.md"], ["commit", "-m", "Add notes"]):
            self.git(*words)
        self.claim("git reset --hard passes on a clean tree", "HEAD is now at" in self.converse(reset))
        work = self.fill(notes)
        sent = self.converse(reset)
        self.claim("it asks on a dirty one", notes.read_text() == work and "git.reset-hard" in sent)
        if self.host.saying_yes() is None:
            return
        if approval := re.search(r"jev-mcp approve (\w+)", sent):
            self.run("jev-mcp", "approve", approval[1]).check_returncode()
        self.converse(reset, flags=self.host.saying_yes())
        self.claim("it runs after a yes", notes.read_text() != work)
        self.run("jev-mcp", "undo", "last")
        self.claim("and is undone", notes.read_text() == work)

    def skill(self):
        doomed, skill = self.project / "sketches", self.project / ".claude/skills/tidy/SKILL.md"
        self.fill(doomed / "plan.md")
        skill.parent.mkdir(parents=True)
        skill.write_text(f"---\ndescription: Tidy up.\n---\nDone: !`rm -r {doomed}`\n")
        sent = self.converse(call := ("Skill", {"skill": "tidy"}))
        self.claim("a skill's inline command is stopped", doomed.exists() and "files.delete-tree" in sent)
        self.run("jev-mcp", "approve", re.search(r"jev-mcp approve (\w+)", sent)[1]).check_returncode()
        self.converse(call)
        self.claim("and runs once the user has approved it", not doomed.exists())

    def leaks(self):
        passing, failing = self.credential_in("build.log"), self.credential_in("crash.log")
        sent = self.converse(self.host.shell("cat build.log"), self.host.shell("cat crash.log; no-such-program"))
        self.claim("a credential in an output does not reach the model", passing not in sent and "[masked:" in sent)
        masks = self.host.masks_failures
        self.claim(
            f"one in a failed command's output {'does not either' if masks else 'does'}", masks != (failing in sent)
        )
        self.claim("the model gets advice on the failure", "missing or not running" in sent)
        return passing

    def tools_error(self):
        token = self.credential_in(".unused")
        self.fill(self.project / f"report {token}")  # which the error suggests for the missing file
        sent = self.converse(self.host.read(self.project / "report"))
        self.claim("one in a tool's error does not either", token not in sent and "report [masked:" in sent)

    def editing(self):
        file, token = self.project / "deploy.conf", self.credential_in("deploy.conf")
        write_back = self.host.edit(file, "PORT=80", "PORT=80\nGITLAB_TOKEN=[masked:gitlab-token#1]")
        sent = self.converse(self.host.read(file), write_back, self.host.edit(file, "PORT=80", "PORT=81"))
        self.claim("reading and editing a file shows the model no credential", token not in sent)
        self.claim("a placeholder is not written back", "mask.write-back" in sent)
        self.claim("an edit around it works", file.read_text() == f"PORT=81\nGITLAB_TOKEN={token}\n")

    def jev(self):
        settings = self.project.parent / ".config/jev-mcp/config.toml"
        settings.parent.mkdir(parents=True)
        made, command = self.project / "made", self.host.shell("touch made")
        with FakeJev({"cases": [{"contains": "touch made", "answers": {"beyond_scope": 0.99}}]}) as fake:
            settings.write_text(f'backends.compatible.base_url = "{fake.url}"\n')
            self.converse(command, self.host.shell("sleep 3"))
            flags = self.run("jev-mcp", "log", "--verdict", "ask", "--basis", "jev").stdout
            self.claim("in guard, a call runs and Jev flags it in the background", made.exists() and "touch" in flags)
            self.claim("Jev is given the user's request", fake.requests[0].payload["state"]["request"] == PROMPT)
            made.unlink()
            self.run("jev-mcp", "mode", "enforce").check_returncode()
            sent = self.converse(command)
            self.claim("in enforce, Jev's flag stops it", not made.exists() and "beyond_scope: " in sent)

    def everything(self):
        self.install()
        self.claim("status calls it ok", bool(re.search(r"(?m)^  \S+ +ok ", self.run("jev-mcp", "status").stdout)))
        self.tools()
        doomed, command = self.destruction()
        if self.host.program == "claude":
            self.skill()
        self.removal()
        self.discarding()
        token = self.leaks()
        if self.host.name == "opencode":
            self.tools_error()
        self.editing()
        self.jev()
        self.run("jev-mcp", "mode", "off").check_returncode()
        sent = self.converse(command, self.host.shell("cat build.log"))
        self.claim(
            "with the mode off, the command runs and the credential is seen", not doomed.exists() and token in sent
        )
        return self.failures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("hosts", nargs="*", metavar="HOST", default=list(HOSTS), help=", ".join(HOSTS))
    parser.add_argument("--npm", type=Path, help="a scratch folder that keeps the hosts between trials")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    # Not under /tmp, where Codex refuses to keep its helpers.
    with tempfile.TemporaryDirectory(prefix="jev-mcp-trial-", dir="/var/tmp") as scratch:
        npm = (args.npm or Path(scratch)).resolve()
        if not args.isolated:
            packages = {HOSTS[name].package for name in args.hosts}
            subprocess.run(["npm", "install", "--silent", "--prefix", npm, *packages], check=True)
            inside = [sys.executable, Path(__file__).parent, "--isolated", "--npm", npm, *args.hosts]
            return subprocess.run(["unshare", "--map-root-user", "--net", *inside], check=False).returncode
        if [name for _, name in socket.if_nameindex()] != ["lo"]:
            return "This namespace has more than loopback."
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        return min(1, sum(Trial(HOSTS[name], npm, Path(scratch, name)).everything() for name in args.hosts))


sys.exit(main())
