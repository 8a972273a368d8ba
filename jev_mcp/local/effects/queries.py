"""Statements given to a database: SQL, MongoDB's shell and Redis."""

import re
from collections.abc import Iterator

from jev_mcp.local.findings import Finding, quote
from jev_mcp.local.shell.command import Command, Effects, Launch
from jev_mcp.local.shell.options import Options

OBJECTS = (
    r"(?:DATABASE|SCHEMA|TABLE|TABLESPACE|KEYSPACE|USER|ROLE|OWNED|(?:MATERIALIZED\s+)?VIEW|INDEX|COLLECTION|MEASUREMENT|"
    r"SERIES|FUNCTION|PROCEDURE|TRIGGER|SEQUENCE|EXTENSION|TYPE|POLICY|WAREHOUSE|LOGIN|PUBLICATION|SUBSCRIPTION)\b"
)
EVERY_ROW = r"(?!.*\bWHERE\b(?!\s+(?:1\s*=\s*1|TRUE|1)\s*(?:$|OR\b)))"
# Each is matched from the start of a statement, with comments and strings taken out.
STATEMENTS = (
    ("sql.drop", rf"DROP\s+{OBJECTS}", "drops it with all that it holds."),
    ("sql.drop", r"ALTER\s+TABLE\b.*\bDROP\b(?!\s+(?:DEFAULT|NOT\s+NULL))", "drops part of a table."),
    ("sql.truncate", r"TRUNCATE\s+\S", "empties the table."),
    ("sql.delete-all", rf"DELETE\s+FROM\b{EVERY_ROW}", "deletes every row. Add a WHERE clause."),
    ("sql.delete-range", r"DELETE\s+FROM\b(?!.*(?:[^<>!]=|\bIN\b|\bLIMIT\b))(?=.*\bWHERE\b)", "deletes rows in bulk."),
    ("sql.delete-all", r"MATCH\s*\(\w*\)\s*(?:DETACH\s+)?DELETE\b", "deletes every node."),
    (
        "sql.update-all",
        rf"UPDATE\s+\S+\s+(?:\w+\s+){{0,2}}SET\b{EVERY_ROW}",
        "overwrites every row. Add a WHERE clause.",
    ),
    (
        "sql.privileges",
        r"(?:GRANT|REVOKE)\s+ALL\b|(?:ALTER|CREATE)\s+(?:USER|ROLE)\b.*\bSUPERUSER",
        "changes who has access.",
    ),
    (
        "sql.server",
        r"SHUTDOWN\s*$|RESET\s+(?:MASTER|BINARY)|PURGE\s+(?:BINARY|MASTER)",
        "stops the server or drops its logs.",
    ),
)
NOISE = r"'(?:[^']|'')*+'|--[^\n]*|/\*(?!!)(?:[^*]|\*(?!/))*+(?:\*/)?"
MONGO = (
    r"\.(?:drop(?:Database|AllUsers|User|Index|Indexes)?\s*\(|shutdownServer)|dropDatabase['\"]?\s*:"
    r"|\.(?:deleteMany|remove|updateMany)\s*\(\s*(?:\{\s*\}|\))"
)
REDIS = (
    r"(?im)^[ \t]*(?:FLUSHALL|FLUSHDB|SHUTDOWN|SWAPDB|REPLICAOF|SLAVEOF|CONFIG +SET|CLUSTER +(?:RESET|FLUSHSLOTS)"
    r"|DEBUG +(?:SEGFAULT|SLEEP)|(?:SCRIPT|FUNCTION) +FLUSH|ACL +DELUSER|(?:DEL|UNLINK) .*[*\ue000])"
    r"|call\(['\"](?:flush|del)"
)
QUERY_FLAGS = "-c -e -q -Q --command --execute --eval --query --sql"
FILE_FLAGS = "-f -i --file --queries-file"
REDIS_FLAGS = "-h -p -a -n -u -s -r -i --user --pass --cert --key --cacert"


def judge_query(command: Command, text: str, certain: bool = True) -> Iterator[Finding]:
    """Unless `certain` that the text is a query, it may be a search for the same words."""
    if not certain and any(word in command.program for word in ("search", "docs", "grep", "find")):
        return
    for statement in re.sub(NOISE, " ", text).split(";"):
        statement = re.sub(r"(?is)^(?:\s*(?:BEGIN|DO\s*\$\w*\$|GO\b|\\\w[^\n]*|EXPLAIN\s+ANALYZE))*\s*", "", statement)
        if statement[:4].upper() == "WITH" and (last := re.search(r"(?i)\)\s*(?=DELETE|UPDATE)", statement)):
            statement = statement[last.end() :]
        for rule, pattern, consequence in STATEMENTS:
            if re.match(pattern, statement, re.IGNORECASE | re.DOTALL):
                yield command.finding(rule, "ask", f"runs {quote(*statement.split(None, 6)[:3])}, which {consequence}")
    if re.search(MONGO, text):
        yield command.finding("database.wipe", "ask", "drops, empties or overwrites a whole collection or database.")


def client(command: Command) -> Effects:
    if command.program in ("redis-cli", "valkey-cli", "keydb-cli"):
        words = Options(command.args, REDIS_FLAGS, in_order=True).operands
        if re.search(REDIS, " ".join(words) + "\n" + (command.stdin.text or "")):
            yield command.finding("database.wipe", "ask", "empties, stops or reconfigures the Redis server.")
        return
    options = Options(command.args, f"{QUERY_FLAGS} {FILE_FLAGS}")
    # Clients differ in which flags take a value, so every argument that could be a statement is read as one.
    texts = [*options.values(QUERY_FLAGS), *(arg for arg in command.args if arg[:1] != "-"), command.stdin.text or ""]
    texts += (command.shell.written(file).text or "" for file in options.values(FILE_FLAGS))
    for text in dict.fromkeys(texts):
        if " " in text or "(" in text or "\n" in text or text.upper() == "SHUTDOWN":
            yield from judge_query(command, text)
            yield from map(Launch, re.findall(r"(?m)^(?:\\!|\.shell|\.system)\s(.+)", text))
