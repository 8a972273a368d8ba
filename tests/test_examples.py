import json
import subprocess
import sys

from tests.support import ROOT, http_server


def run(name, *arguments):
    command = [sys.executable, ROOT / "examples" / name, *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=60).stdout


def test_the_stdio_call():
    assert json.loads(run("call_stdio.py"))["verdict"] == "block"


def test_the_http_and_sse_calls(monkeypatch):
    monkeypatch.setenv("JEV_MCP_TOKEN", "made-up-bearer-token")
    with http_server() as (url, _):
        assert json.loads(run("call_http.py", url))["verdict"] == "ask"
        assert json.loads(run("call_sse.py", url))["failure_class"] == "environment"


def test_the_self_check_masks_advises_and_refuses():
    out = run("self_check.py")
    assert "app:[masked:" in out and "is missing" in out and "Not run (ask)" in out


def test_the_demo_with_no_key():
    out = run("demo.py")
    assert all(
        words in out for words in ("ALLOW (harmless)", "ASK (rule)", "BLOCK (rule)", "LEAK", "transient", "login")
    )
    assert "notes.md exists: False" in out and "notes.md holds: A day's work" in out


def test_the_demo_with_a_key(fake):
    assert '"choice": "billing"' in run("demo.py")
