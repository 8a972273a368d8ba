"""The manual's commands, code, settings and links, tried as shown."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from jev_mcp.cli import COMMANDS
from tests.support import ROOT, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OTHER_PAGES = [ROOT / "CHANGELOG.md", *ROOT.glob("examples/*/README.md"), *ROOT.glob("manifests/*/README.md")]
FLAG = r"--[a-z][a-z-]*"
NEEDS_A_BROWSER = "Router(session"  # it has tests of its own


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


def having(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pytest.mark.skipif(sys.platform == "win32", reason="the commands are written for a POSIX shell")
@having("sh")
def test_commands_exit_as_the_page_says(page, fake, project, monkeypatch):
    shutil.copytree(ROOT / "examples", project / "examples")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for line in "".join(blocks(page, "sh")).splitlines():
        ran = subprocess.run(line, shell=True, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60)
        expected = re.search(r"#.*exits (\d)", line)
        assert ran.returncode == (int(expected[1]) if expected else 0), f"{line}\n{ran.stdout}{ran.stderr}"


@having("python")
def test_python_examples_run(page, fake):
    for code in blocks(page, "python"):
        if NEEDS_A_BROWSER not in code:
            assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr == ""


@having("toml")
def test_settings_and_policies_are_valid(page, cli, configure, project):
    for text in blocks(page, "toml"):
        if "questions" in tomllib.loads(text):
            ran = cli("policies", write(project / "shown.toml", text))
        else:
            configure(text)
            ran = cli("status")
        assert (ran.code, ran.err) == (0, "")


def test_the_defaults_shown_are_the_defaults(cli, configure):
    def values():
        return {key: setting["value"] for key, setting in cli("status", "--json").json["settings"].items()}

    defaults = values()
    configure(blocks(ROOT / "docs/settings.md", "toml")[0])
    assert values() == defaults


@pytest.mark.parametrize("page", [*PAGES, *OTHER_PAGES], ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_command_is_in_the_manual():
    text = (ROOT / "docs/cli.md").read_text("utf-8")
    assert [name for name in COMMANDS if f"`{name}`" not in text] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_in_the_manual(command):
    usage = subprocess.check_output([sys.executable, "-m", "jev_mcp", command, "--help"], text=True)
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert set(re.findall(FLAG, usage)) - set(re.findall(FLAG, manual)) == set()
