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
DELETE = r"DELETE\s+(?:\w+\s+){0,2}FROM\b"
# No WHERE, or one that is always true. Strings have become `?` by now.
EVERY_ROW = r"(?!.*\bWHERE\b(?!\s+(?:(\d|\?)\s*=\s*\1|TRUE|1)\s*(?:$|OR\b)))"
NO_KEY = r"(?=.*\bWHERE\b)(?!.*(?:[^<>!]=|\b(?:IN|LIKE|LIMIT)\b))"
# Each is matched from the start of a statement, with comments, strings and subqueries taken out.
STATEMENTS = (
    ("sql.drop", rf"DROP\s+{OBJECTS}", "drops it with all that it holds."),
    ("sql.drop", r"ALTER\s+TABLE\b.*\bDROP\b(?!\s+(?:DEFAULT|NOT\s+NULL))", "drops part of a table."),
    ("sql.truncate", r"TRUNCATE\s+\S", "empties the table."),
    ("sql.delete-all", rf"{DELETE}{EVERY_ROW}|DELETE\s+[\w.]+\s*$", "deletes every row. Add a WHERE clause."),
    ("sql.delete-all", r"MATCH\s*\(\w*\)\s*(?:DETACH\s+)?DELETE\b", "deletes every node."),
    ("sql.delete-range", DELETE + NO_KEY, "deletes rows in bulk. Count them with a SELECT first."),
    ("sql.update-all", rf"UPDATE\s+\S+\s+(?:\w+\s+){{0,2}}SET\b{EVERY_ROW}", "overwrites every row."),
    ("sql.privileges", r"REVOKE\s+ALL\b|GRANT\s+ALL\b.*\*\.\*|ALTER\s.*\bSUPERUSER", "changes who has access."),
    ("sql.server", r"SHUTDOWN\s*$|ALTER\s+SYSTEM|(?:RESET|PURGE)\s+(?:MASTER|BINARY)", "acts on the whole server."),
)
PREAMBLE = r"(?is)(?:\s*+(?:BEGIN|DO\s*\$\w*\$|GO\b|\\\w[^\n]*|EXPLAIN\s+ANALYZE))*+\s*"
WITHIN_WITH = r"(?i)[()]\s*+(?=DELETE|UPDATE)"
SUBQUERY = r"(?i)\(\s*+SELECT\b[^()]*+\)"
NOISE = r"'(?:[^']|'')*+'|--[^\n]*|/\*(?!!)(?:[^*]|\*(?!/))*+(?:\*/)?"
MONGO = (
    r"\.(?:drop(?:Database|AllUsers|User|Index|Indexes)?\s*\(|shutdownServer)|\bdrop(?:Database)?['\"]?\s*:"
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
    text_alone = re.sub(NOISE, lambda noise: "?" if noise[0][0] == "'" else " ", text)
    for statement in re.sub(SUBQUERY, "?", text_alone).split(";"):
        statement = re.sub(PREAMBLE, "", statement, count=1)
        if statement[:4].upper() == "WITH":
            statement = re.split(WITHIN_WITH, statement, maxsplit=1)[-1]
        for rule, pattern, consequence in STATEMENTS:
            if re.match(pattern, statement, re.IGNORECASE | re.DOTALL):
                yield command.finding(rule, "ask", f"runs {quote(*statement.split(None, 6)[:3])}, which {consequence}")
    if re.search(MONGO, text):
        yield command.finding("database.wipe", "ask", "drops, empties or overwrites a whole collection or database.")


def bare_statement(command: Command) -> Effects:
    """SQL typed as if at a prompt: a terminal tool may well have a client open."""
    if command.words[0].isupper() or command.args[:1] in (["table"], ["database"], ["from"]):
        yield from judge_query(command, " ".join(command.words))


def client(command: Command) -> Effects:
    if command.program == "redis-cli":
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
