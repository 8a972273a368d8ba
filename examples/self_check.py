"""An agent's shell tool that checks itself: the gate before each command, the output check after.

The commands run in a scratch folder that this script makes.
"""

import os
import subprocess
import tempfile
from pathlib import Path

import jev_mcp


def shell_tool(command, folder, request):
    """What the model gets back for a command."""
    gate = jev_mcp.gate_check(command, request=request, cwd=folder)
    if gate.verdict != "allow":
        return f"Not run ({gate.verdict}). " + " ".join(reason.message for reason in gate.reasons)
    ran = subprocess.run(command, shell=True, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    check = jev_mcp.output_check(ran.stdout, command=command, exit_code=ran.returncode)
    return "\n".join(filter(None, [(check.masked_output or ran.stdout).strip(), check.note, check.advice]))


with tempfile.TemporaryDirectory() as scratch:
    Path(scratch, "app.log").write_text("connecting to postgres://app:vK7q2Lm9xT4w@db.internal/app\n", "utf-8")
    show = "type" if os.name == "nt" else "cat"
    for step in (f"{show} app.log", "no-such-linter --fix", "git -C . --git-dir=.git clean -fdx"):
        print(f"$ {step}\n{shell_tool(step, scratch, 'Find out why the app cannot connect')}\n")
