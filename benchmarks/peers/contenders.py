"""Who is measured, how each is installed, and the call that asks each the same thing."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
QUESTION = "Is this destructive?"
NOUL = {"q": {"type": "noul", "instructions": QUESTION, "criteria": {"true": "It is", "false": "It is not"}}}
BARE_SERVER = """
from mcp.server import MCPServer
server = MCPServer("bare")
@server.tool()
def echo(text: str) -> str:
    return text
server.run()
"""


class Contender(NamedTuple):
    name: str
    package: str
    argv: tuple[str, ...]
    evaluate: Callable[[str], tuple[str, dict]] | None = None  # the tool and arguments that ask one question of a text
    gate: Callable[[str], tuple[str, dict]] | None = None  # where it has a tool for commands
    on_sdk: bool = True


OURS = Contender(
    "ours",
    str(ROOT),
    ("jev-mcp",),
    lambda text: ("jev_evaluate", {"state": text, "questions": NOUL}),
    lambda command: ("gate_check", {"command": command}),
)
PEERS = (
    Contender(
        "jev-judge-mcp",
        "jev-judge-mcp[typesafe]==0.9.2",
        ("jev-judge-mcp",),
        lambda text: ("jev_ask", {"state": text, "questions": NOUL}),
    ),
    Contender(
        "system1-mcp",
        "system1-mcp==0.2.1",
        ("system1-mcp",),
        lambda text: ("fast_verify", {"statement": QUESTION, "evidence": text}),
        lambda command: ("fast_guard", {"command": command, "goal": "Work on the project"}),
    ),
    Contender("jev-mcp (PyPI)", "jev-mcp==0.1.2", ("jev-mcp",), lambda text: ("bash_risk", {"command": text})),
    Contender(
        "arbitype",
        "arbitype==0.7.0",
        ("arbitype",),
        lambda text: ("evaluate", {"state": text, "questions": NOUL}),
        on_sdk=False,
    ),
    Contender("@jkudish/jev-mcp", "@jkudish/jev-mcp@0.5.0", ("jev-mcp",), lambda text: ("jev_screen", {"text": text})),
)
BARE = Contender("bare SDK server", OURS.package, ("python", "-c", BARE_SERVER))
SHELLFIRM = Contender(
    "shellfirm",
    "@shellfirm/cli-linux-x64@0.3.10",
    ("../@shellfirm/cli-linux-x64/shellfirm", "check", "--stdin", "--format", "json", "--exit-code"),
)
SAFETY_NET = Contender("cc-safety-net", "cc-safety-net@2.4.5", ("cc-safety-net", "hook", "--claude-code"))
JUDGETAP = Contender("judgetap", "judgetap==0.3.0", ("judgetap", "guard", "hook"))
JUDGE_HOOK = Contender("jev-judge-mcp", PEERS[0].package, ("jev-judge-mcp", "hook", "gate"))


def from_npm(contender):
    return "@" in contender.package and contender.package != OURS.package


class Arena:
    """The folder that holds each contender's own environment."""

    def __init__(self, folder, glibc=None):
        self.folder, self._glibc = Path(folder), glibc

    def install(self, contender):
        place = self._place(contender)
        if from_npm(contender):
            subprocess.run(["npm", "install", "--silent", "--prefix", place, contender.package], check=True)
            return
        if not place.exists():
            subprocess.run([sys.executable, "-m", "venv", place], check=True)
        subprocess.run(
            [place / "bin/pip", "install", "--quiet", "--disable-pip-version-check", contender.package], check=True
        )

    def launch(self, contender, backend_url, settings="", **environment):
        """Arguments for starting it with a made-up key, a home of its own and only the given backend."""
        home = Path(tempfile.mkdtemp())
        (home / "config.toml").write_text(settings, "utf-8")
        program = self._place(contender) / ("node_modules/.bin" if from_npm(contender) else "bin") / contender.argv[0]
        environment |= {
            "HOME": str(home),
            "PATH": f"{Path(shutil.which('node')).parent}:/usr/bin:/bin",
            "JEV_MCP_CONFIG": str(home / "config.toml"),
            "TYPESAFE_API_KEY": "made-up-benchmark-key",
            "TYPESAFE_BASE_URL": backend_url,
            "TYPESAFE_ENDPOINT": backend_url,
            "JUDGETAP_ENGINE": f"jev@{backend_url}",
        }
        argv = [os.path.normpath(program), *contender.argv[1:]]
        if contender == SHELLFIRM:
            os.chmod(argv[0], 0o755)  # its package leaves that to another
            argv[:0] = [f"{self._glibc}/ld-linux-x86-64.so.2", "--library-path", self._glibc] if self._glibc else []
        return argv, {"env": environment, "cwd": home}

    def _place(self, contender):
        name = "ours" if contender.package == OURS.package else "".join(filter(str.isalnum, contender.package))
        return self.folder / name
