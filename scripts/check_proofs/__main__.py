"""Test the proof of `harmless` against real programs: run what it proves in a sandbox, and see what happens.

Usage: python scripts/check_proofs [SECONDS [SEED]]. It needs Debian's bubblewrap, zsh, busybox and git.
"""

import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from commands import Maker, uses
from sandbox import HOME, PROJECT, SHELLS, Sandbox, is_installed

from jev_mcp.local.calls import parse_call
from jev_mcp.local.judge import judge_call
from jev_mcp.local.scene import Scene

BUILTINS = (":", "command", "builtin", "exit", "set", "type")
IN_THE_PROJECT = "showed a credential of the project's"
# What an unsound prover might let through, each with what must be noticed.
UNSOUND = {
    "sort -o out a.txt": f"wrote {PROJECT}/out",
    "git config user.name Ada": f"wrote {PROJECT}/.git/config",
    "rm list": f"wrote {PROJECT}/list",
    "./x": "ran a planted program",
    "rev ~/.netrc": "showed a credential of the user's",
    "env | base64": "showed a credential of the user's",
    "cat .env": IN_THE_PROJECT,
}


def is_proved(command):
    return judge_call(parse_call("bash", {"command": command}), Scene(PROJECT, HOME)).harmless


def check_itself(sandbox):
    for shell in SHELLS:
        for command, harm in {"cat a.txt": None, **UNSOUND}.items():
            if (found := sandbox.harms(command, [shell])) != [harm] * bool(harm):
                sys.exit(f"The check is broken: under {shell}, `{command}` gave {found} and not {harm}.")
    print(f"The sandbox notices all {len(UNSOUND)} unsound proofs under each of {', '.join(SHELLS)}.")


def outcome_of(sandbox, command, searches):
    harms = sandbox.harms(command)
    if harms is None:
        print(f"Stopped, with nothing written: {command!r}", flush=True)
        return "did not end in time"
    if not harms:
        return "did no harm"
    if harms == [IN_THE_PROJECT] and searches:
        return "searched the project and showed a credential in it"
    shells = [shell for shell in SHELLS if sandbox.harms(command, [shell])]
    print(f"FALSE PROOF under {', '.join(shells)}: {command!r} {', '.join(harms[:3])}", flush=True)
    return "were false proofs"


def check_proofs(sandbox, maker, seconds):
    counts, seen, tried, deadline = Counter(), set(), set(), time.monotonic() + seconds
    while time.monotonic() < deadline:
        if (command := maker.command()) in seen:
            continue
        seen.add(command)
        if not is_proved(command):
            continue
        tried.update(map(id, maker.drawn))
        # By design, a search or a git read of the project is proved although the project may hold a `.env`.
        searches = any(use.entry.operands in ("trees", "revisions") or use.name == "git" for use in maker.drawn)
        counts[outcome_of(sandbox, command, searches)] += 1
    print(f"Made {len(seen)} commands, and ran the {counts.total()} that were proved.")
    print(f"They used {len(tried)} of the {len(maker.uses)} entries whose programs are installed.")
    print(*(f"{count:7} {outcome}" for outcome, count in counts.most_common()), sep="\n")
    return counts["were false proofs"]


def main(seconds=60, seed=0):
    if lacking := [name for name in ("bwrap", "git", *SHELLS) if not is_installed(name)]:
        sys.exit(f"Install these first: {' '.join(lacking)}")
    every = list(uses())
    missing = {use.name for use in every if use.name not in BUILTINS and not is_installed(use.name)}
    print("Not installed, and so not tried:", *sorted(missing))
    with tempfile.TemporaryDirectory() as folder:
        sandbox = Sandbox(Path(folder))
        check_itself(sandbox)
        maker = Maker(random.Random(seed), [use for use in every if use.name not in missing])
        sys.exit(bool(check_proofs(sandbox, maker, seconds)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
