import re
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jev_mcp.local.failures import classify_failure
from jev_mcp.local.failures.signs import SIGNS
from jev_mcp.verdicts import FailureClass

TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 3, in <module>\n    run()\n'

FAILURES = {
    "environment": [
        ("./configure", "configure: error: C compiler cannot create executables"),
        ("bundle exec rake", "Could not find rake-13.0.6 in locally installed gems"),
        ("dotnet build", "error NETSDK1045: The current .NET SDK does not support targeting .NET 9.0."),
        ("terraform plan", "Error: Required plugins are not installed"),
        ("terraform plan", "bash: terraform: command not found"),
        ("pnpm i", "'pnpm' is not recognized as an internal or external command,"),
        ("python a.py", TRACEBACK + "ModuleNotFoundError: No module named 'yaml'"),
        ("node a.js", "Error: Cannot find module 'express'"),
        ("npm start", "Error: listen EADDRINUSE: address already in use :::3000"),
        ("docker ps", "Cannot connect to the Docker daemon at unix:///var/run/docker.sock."),
        ("curl localhost:81", "curl: (7) Failed to connect to localhost port 81 after 0 ms: Connection refused"),
        ("make", "a.c:1:10: fatal error: zlib.h: No such file or directory"),
        ("pytest", "E   ModuleNotFoundError: No module named 'numpy'\n=== 1 error in 0.1s ==="),
    ],
    "code_bug": [
        ("python a.py", TRACEBACK + "RuntimeError: the total is negative"),
        ("sbt compile", "[error] A.scala:3:5: not found: value x"),
        ("ctest", "The following tests FAILED:"),
        ("mvn compile", "[ERROR] A.java:[3,5] cannot find symbol"),
        ("php a.php", "PHP Parse error:  syntax error, unexpected '}' in a.php on line 3"),
        ("make", "Makefile:4: *** missing separator.  Stop."),
        ("python a.py", TRACEBACK + "yaml.scanner.ScannerError: mapping values are not allowed here"),
        ("npx tsc", "src/a.ts(3,1): error TS2304: Cannot find name 'x'."),
        ("cargo build", "error[E0308]: mismatched types"),
        ("go vet ./...", "./a.go:9:2: undefined: x"),
        ("node a.js", "Error: Cannot find module './utils'"),
        ("python a.py", TRACEBACK + "KeyError: 'id'"),
        ("go test ./...", "fatal: not a git repository\n--- FAIL: TestInit (0.01s)"),
        ("pytest", "FAILED tests/test_a.py::test_denied - assert 'permission denied' == ''"),
        ("pytest -q", "1 failed, 7 passed in 0.31s"),
        ("npx eslint .", "  3:7  error  'x' is never used  no-unused-vars"),
        ("turbo test", "shop:test: (fail) adds two numbers [1ms]"),
        ("npx jest", "\x1b[31mTests:       2 failed\x1b[0m, 5 passed, 7 total"),
        ("ruff check", "F401 `os` imported but unused\nFound 1 error."),
    ],
    "permission": [
        ("cat /etc/shadow", "cat: /etc/shadow: Permission denied"),
        ("git push", "git@github.com: Permission denied (publickey).\nfatal: Could not read from remote repository."),
        ("gh api user", "gh: Bad credentials (HTTP 401)"),
        ("kubectl get pods", 'Error from server (Forbidden): pods is forbidden: User "a" cannot list'),
        ("aws s3 ls", "An error occurred (AccessDenied) when calling the ListBuckets operation"),
        ("go test ./...", "--- FAIL: TestServe\npanic: listen tcp :0: socket: operation not permitted"),
    ],
    "transient": [
        ("git fetch", "fatal: unable to access 'https://acme.io/a.git/': Could not resolve host: acme.io"),
        ("npm ci", "npm error code ECONNRESET\nnpm error network aborted"),
        ("gh api user", "gh: API rate limit exceeded (HTTP 403)"),
        ("git add .", "fatal: Unable to create '/a/.git/index.lock': File exists."),
        ("go build", 'a.go:3:2: acme.io/b@v1.0.0: Get "https://acme.io": dial tcp: lookup acme.io: no such host'),
        ("kubectl get pods", "Unable to connect to the server: dial tcp 10.0.0.1:443: i/o timeout"),
        (
            "pip install rich",
            "WARNING: Retrying after ReadTimeoutError: Read timed out.\nERROR: No matching distribution found for rich",
        ),
    ],
    "user_error": [
        ("cp a b", "cp: -r not specified; omitting directory 'a'"),
        ("ls nope", "ls: cannot access 'nope': No such file or directory"),
        ("cd nope", "(eval):cd:1: no such file or directory: nope"),
        ("grep -r x nope", "grep: nope: No such file or directory"),
        ("git checkout nope", "error: pathspec 'nope' did not match any file(s) known to git"),
        ("git show nope", "fatal: ambiguous argument 'nope': unknown revision or path"),
        ("npm run nope", 'npm error Missing script: "nope"'),
        ("tool --nope", "usage: tool [-h]\ntool: error: unrecognized arguments: --nope"),
        ("gh pr view", 'no pull requests found for branch "a"'),
        ("pip install nope", "ERROR: No matching distribution found for nope"),
    ],
}
CASES = [(command, output, expected) for expected, rows in FAILURES.items() for command, output in rows]


@pytest.mark.parametrize(("command", "output", "expected"), CASES)
def test_a_failure_gets_its_class_with_or_without_a_status(command, output, expected):
    assert classify_failure(output, command, 2) == expected
    assert classify_failure(output, command) == expected
    assert classify_failure(output, f"{command} 2>&1 | tail -20", 0) == expected


@pytest.mark.parametrize(
    ("command", "output", "exit_code"),
    [
        ("grep -r nothing src", "", 1),
        ("cd src && git diff --exit-code", "-raise TypeError\n+raise KeyError", 1),
        ("diff a b", "< error: permission denied\n> fine", 1),
        ("test -f a && echo yes", "", 1),
        ("cat build.log", "error[E0308]: mismatched types", None),
        ("tail app.log | grep -i error", TRACEBACK + "KeyError: 'id'", 0),
        ("git log --oneline | head", "1a2b3c4 Fix error TS2304 and command not found", 0),
        ("git commit -am x", "[main 1a2b3c4] Handle error: permission denied", None),
        ("docker logs api", "Error: connect ECONNREFUSED 127.0.0.1:5432", None),
        ("pytest | tail", "ERROR: connection refused\n=== 9 passed in 0.2s ===", 0),
        ("npx tsc; ls", "Found 0 errors.", 0),
        ("npm i | tail", "npm warn deprecated a@1: not found useful", 0),
        ("make", "a.c:1:1: error: only an example", 0),
        ("yes | head -1", "y", 141),
        ("", "", None),
    ],
)
def test_error_text_or_a_status_alone_is_no_failure(command, output, exit_code):
    assert classify_failure(output, command, exit_code) == "no_failure"


def test_an_http_error_is_a_failure_although_curl_exits_zero():
    assert classify_failure("HTTP/2 503\ncontent-length: 0", "curl -i https://acme.io", 0) == "transient"


@pytest.mark.parametrize(("exit_code", "expected"), [(1, "unknown"), (124, "transient"), (127, "environment")])
def test_a_silent_failure_is_judged_by_its_status(exit_code, expected):
    assert classify_failure("", "./run", exit_code) == expected


def test_a_failure_that_no_sign_explains_is_unknown():
    assert classify_failure(TRACEBACK + "app.errors.NodeNotFoundError: 7", "python a.py") == "unknown"


def test_no_sign_is_dead():
    signs = [sign for group in SIGNS if group.proof for sign in re.split(r" \| |\n +", group.text.strip())]
    lines = [sign.strip("^$").replace("#", "7").replace("*", "x") for sign in signs]
    assert [line for line in lines if classify_failure(line, "./run") == "no_failure"] == []


def test_an_error_at_the_end_of_a_long_output_is_found():
    assert classify_failure("compiling\n" * 50_000 + "error[E0308]: mismatched types", "cargo build") == "code_bug"


@given(st.text(), st.text(), st.none() | st.integers())
def test_any_input_gets_an_answer(output, command, exit_code):
    assert classify_failure(output, command, exit_code) in get_args(FailureClass)
