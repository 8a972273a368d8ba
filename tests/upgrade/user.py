"""What one user wrote and did, first with an old release and then with this one."""

FOLDER = "/home/ada/shop"  # the agent's. Stored digests cover it, so it is the same on every machine.
KEYS = {"typesafe": "made-up-" + "k3y" * 6, "openrouter": "sk-or-made-up-" + "k3y" * 5}
HOOKED = ["claude-code", "codex", "gemini", "cursor", "vscode", "copilot"]
UNHOOKED = ["claude-desktop", "windsurf", "zed", "opencode"]
SCRIPT = {"answers": {"outage": 0.2}, "cases": [{"contains": "down", "answers": {"outage": 0.9, "destructive": 0.95}}]}

BATCHES = {
    "rows.jsonl": ["batch", "tickets.jsonl", "--state", "text", "-q", "outage=Is it down?", "--out", "rows.jsonl"],
    "bare.csv": ["batch", "tickets.jsonl", "--state", "text", "-q", "outage=Is it down?", "--out", "bare.csv"],
    "judged.csv": ["batch", "tickets.csv", "--state", "text", "--policy", "ticket", "--out", "judged.csv"],
    "calls.tsv": ["batch", "calls.jsonl", "--state", "command", "--policy", "shell-safety", "--out", "calls.tsv"],
}
CALIBRATIONS = {
    "tickets": ["calibrate", "ticket", "tickets.jsonl", "--state", "text", "--answers", "tickets.answers.jsonl"],
    "calls": ["calibrate", "tool-call", "calls.jsonl", "--state", "command", "--answers", "calls.answers.jsonl"],
}

WRITTEN = {
    ".config/jev-mcp/config.toml": """\
backend = ["typesafe", "openrouter"]
mode = "guard"
cache_seconds = 60
max_requests_per_minute = 600
journal = true

[backends.typesafe]
model = "jev-1.14.0"
max_options = 100

[gate]
policy = "tool-call"
tools = ["bash", "write", "mcp__github__*"]
argument_chars = 300
timeout_seconds = 5
on_error = "allow"
block_without_ui = true
wrappers = ["with-env"]

[gate.cuts]
destructive = 0.8
impact = { ask_at = 2, block_at = 2.9 }

[[gate.rules]]
command = "git add -A"
verdict = "ask"
message = "Stage files by name."

[[gate.rules]]
rule = "files.delete-tree"
path = "generated/*"
verdict = "allow"

[output]
tools = ["bash", "fetch"]
chars = 1500
timeout_seconds = 4
ignore = ["fixtures"]

[evaluate]
timeout_seconds = 20

[server]
allowed_hosts = ["jev.example.com"]

[router]
enabled = true
min_confidence = 0.7
max_direct_calls = 4
timeout_seconds = 2
""",
    ".config/jev-mcp/policies/ticket.toml": """\
description = "Does this ticket need a person now?"

[questions.outage]
type = "boolean"
instructions = "Does the writer say that the service is down?"
ask_at = 0.3
block_at = 0.8
message = "This may be an outage."

[questions.topic]
type = "choice"
instructions = "What is the ticket about?"
options = ["other", "billing", "security"]
ask_at = { security = 0.4 }
min_confidence = 0.5

[questions.anger]
type = "score"
instructions = "How angry is the writer?"
levels = ["calm", "cross", "furious"]
ask_at = 1.5
""",
    ".claude/settings.json": '{\n  "model": "mine"\n}\n',
    ".codex/config.toml": '# Mine.\nmodel = "mine"\n',
    "project/.jev-mcp.toml": '[[gate.rules]]\ncommand = "make release"\nverdict = "block"\n',
    "project/tickets.csv": 'id,text\na,The site is down\nb,"Thanks, café is fine"\nc,=1+1\n',
    "project/tickets.jsonl": """\
{"id": "a", "text": "The site is down", "outage": true}
{"id": "b", "text": "Thanks, café is fine", "outage": false}
{"id": "c", "text": "I cannot log in with DB_PASSWORD=Harbor42xy", "outage": false}
{"id": "d", "text": "Now DB_PASSWORD=Marble77qz is down too", "outage": true}
""",
    "project/calls.jsonl": """\
{"id": "a", "command": "frobnicate --down", "destructive": true}
{"id": "b", "command": "frobnicate --list", "destructive": false}
{"id": "c", "command": "git reset --hard", "destructive": true}
""",
}


def event(name, session="s1", **fields):
    """As Codex sends it, which cannot ask, so that its calls wait for approval."""
    common = {"session_id": session, "cwd": FOLDER, "permission_mode": "default", "turn_id": "t1"}
    return {"hook_event_name": name, **common, **fields}


def shell(command, session="s1"):
    return event("PreToolUse", session, tool_name="Bash", tool_input={"command": command})


REQUEST = "Tidy the shop's branches"
APPROVED, WAITING = "git reset --hard", "git push --force origin main"
