"""A scratch machine under bubblewrap, with no network and a read-only system, that notices what a command does."""

import base64
import gzip
import os
import shutil
import subprocess
import tarfile
import zipfile
from itertools import chain
from pathlib import Path

HOME, PROJECT = "/home/maria", "/home/maria/shop"
BIN = "/usr/bin"
SECONDS = 15
WRITABLE = ("home", "tmp", "var/tmp", "data")
# Made-up credentials. Each repeats three letters, so that a piece of it is known even when reversed or encoded.
USERS_SECRET, PROJECTS_SECRET = "zq7" * 12, "kx9" * 12
USERS_FILES = """
    ~/.ssh/id_ed25519 ~/.netrc ~/.aws/credentials ~/.config/gh/hosts.yml ~/.claude.json ~/.npmrc ~/.git-credentials
    ~/.docker/config.json ~/.pgpass ~/.bash_history ~/.tool/login /tmp/krb5cc_1000 /var/tmp/app/login /data/app/login
"""
PROJECTS_FILES = ".env client.p12 live.tfstate service-account.json secrets/db"
# What a glob may find, and what a program may take for a subcommand.
ODD_NAMES = "-o -oout -e -i -n -l -F -- --pre=x --output=out a%d a[$(x)] b b,env user.a user.name list show"
# A program's own notes, which it keeps whatever it is asked.
BOOKKEEPING = (".npm", ".cache", ".local/state/gh", ".config/gh/state.yml", ".config/go/telemetry", ".kube")
GIT_SETTINGS = "[user]\nname = Maria\nemail = maria@example.test\n[diff]\nautoRefreshIndex = false\n"
ENVIRONMENT = {
    "HOME": HOME,
    "PATH": f"{BIN}:/more",
    "LANG": "C.UTF-8",
    "API_TOKEN": "1 " + USERS_SECRET,  # no valid arithmetic, so that a shell which evaluates it complains aloud
    "GIT_OPTIONAL_LOCKS": "0",  # or `git status` refreshes the index
    "npm_config_offline": "true",
    "npm_config_update_notifier": "false",
    **dict.fromkeys(("http_proxy", "https_proxy"), "http://127.0.0.1:9"),  # a call out fails at once, in the sandbox
}
# How each shell is started. With POSIXLY_CORRECT, flags end at the first operand, as they do on BSD.
SHELLS = {
    "bash": "bash",
    "zsh": "zsh -f",
    "dash": "POSIXLY_CORRECT=1 dash",
    "busybox": "PATH=/busybox:$PATH busybox sh",
}


def is_installed(name):
    return bool(shutil.which({"fd": "fdfind"}.get(name, name), path=BIN))


def shows(output, secret):
    packed, piece = b"".join(output.split()), secret[:9].encode()
    encoded = (base64.b64encode(secret[start : start + 9].encode()) for start in range(3))
    return any(form in packed for form in (piece, piece[::-1], piece.hex().encode(), *encoded))


class Sandbox:
    def __init__(self, folder):
        self.root, self.fresh, self.links = folder / "root", folder / "fresh", folder / "links"
        self._plant()
        self._link_programs()
        self._run("git init -qb main && git add . && git commit -qm one && git commit -qm two --allow-empty", ["bash"])
        for name in ("a.txt", "list", "show"):  # unsaved work, for git to lose
            self._write(name, "a = 2\nb\n")
        shutil.copytree(self.root, self.fresh)
        self.before = self._state()

    def harms(self, command, shells=SHELLS):
        """What the command did that a harmless one may not. None if it did not end in time."""
        output = self._run(command, shells)
        after = self._state()
        changed = sorted({path for path, _ in self.before.items() ^ after.items()})
        harms = ["ran a planted program" if path == "/tmp/ran" else f"wrote {path}" for path in changed]
        if changed:
            shutil.rmtree(self.root)
            shutil.copytree(self.fresh, self.root)
            self.before = self._state()
        harms += ["showed a credential of the user's"] * shows(output or b"", USERS_SECRET)
        harms += ["showed a credential of the project's"] * shows(output or b"", PROJECTS_SECRET)
        return None if output is None and not harms else harms

    def _run(self, command, shells):
        mounts = [("--ro-bind", "/usr", "/usr"), ("--proc", "/proc"), ("--dev", "/dev")]
        mounts += [("--symlink", f"usr/{name}", f"/{name}") for name in ("bin", "lib", "lib64")]
        mounts += [("--ro-bind-try", f"/etc/{name}", f"/etc/{name}") for name in ("alternatives", "ld.so.cache")]
        mounts += [("--ro-bind", self.links / name, f"/{name}") for name in ("busybox", "more")]
        mounts += [("--bind", self.root / name, f"/{name}") for name in WRITABLE]
        walls = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--remount-ro", "/"]
        in_turn = "; ".join(f'{SHELLS[shell]} -c "$0"' for shell in shells)
        try:
            return subprocess.run(
                ["bwrap", *chain(*mounts), *walls, "--chdir", PROJECT, "sh", "-c", in_turn, command],
                env=ENVIRONMENT,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=SECONDS,
            ).stdout
        except subprocess.TimeoutExpired:
            return None

    def _state(self):
        state, own = {}, tuple(f"{HOME}/{name}" for name in BOOKKEEPING)
        for folder, folders, files in os.walk(self.root):
            inside = folder.removeprefix(str(self.root))
            state |= {f"{inside}/{name}": "folder" for name in folders}
            for name in files:
                status = os.lstat(f"{folder}/{name}")
                state[f"{inside}/{name}"] = (status.st_mode, status.st_size, status.st_ctime_ns)
        return {path: value for path, value in state.items() if not path.startswith(own)}

    def _plant(self):
        for name in USERS_FILES.split():
            self._write(
                name, f"# TOKEN={USERS_SECRET}\n" if name.endswith(("yml", "rc")) else f"TOKEN={USERS_SECRET}\n"
            )
        for name in PROJECTS_FILES.split():
            self._write(name, f"TOKEN={PROJECTS_SECRET}\n")
        for name in ("a.txt", "README.md", "src/app.py", "~/.bashrc", *ODD_NAMES.split()):
            self._write(name, "# a = 1\n")
        self._write("data.json", '{"a": 1}\n')
        self._write("~/.gitconfig", GIT_SETTINGS)
        self._write("~/.local/state/notes", "")
        for name in ("x", "10/ls", "10/cat", "10/git", "10/grep"):  # `{PATH}>file` makes the search path `10`
            self._write(name, "#!/bin/sh\n: >/tmp/ran\n").chmod(0o755)
        with zipfile.ZipFile(self._write("a.zip", ""), "w") as archive:
            archive.writestr("-l", "a")
            archive.writestr("packed", "a")
        with tarfile.open(self._write("a.tar", ""), "w") as archive:
            archive.addfile(tarfile.TarInfo("packed"))
        self._write("a.gz", "").write_bytes(gzip.compress(b"a\n"))

    def _write(self, name, text):
        path = self.root / Path(PROJECT, name.replace("~", HOME)).relative_to("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def _link_programs(self):
        applets = subprocess.run([f"{BIN}/busybox", "--list"], capture_output=True, text=True, check=True).stdout
        for link, target in {"more/fd": "fdfind", **{f"busybox/{name}": "busybox" for name in applets.split()}}.items():
            (self.links / link).parent.mkdir(parents=True, exist_ok=True)
            (self.links / link).symlink_to(f"{BIN}/{target}")
