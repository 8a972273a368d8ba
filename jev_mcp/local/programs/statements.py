"""Statements given to a database: SQL, MongoDB's shell and Redis."""

import re
from collections.abc import Iterator

from jev_mcp.local.effects import Effects, Harm
from jev_mcp.local.notation import harm
from jev_mcp.local.syntax.words import UNKNOWN, quote

OBJECTS = (
    r"(?:DATABASE|SCHEMA|TABLE|TABLESPACE|KEYSPACE|USER|ROLE|OWNED|(?:MATERIALIZED\s+)?VIEW|INDEX|COLLECTION|MEASUREMENT|"
    r"SERIES|FUNCTION|PROCEDURE|TRIGGER|SEQUENCE|EXTENSION|TYPE|POLICY|WAREHOUSE|LOGIN|PUBLICATION|SUBSCRIPTION)\b"
)
DELETE = r"DELETE\s+(?:\w+\s+){0,2}FROM\b"
# No WHERE, or one that is always true. Strings have become `?` by now.
EVERY_ROW = r"(?!.*\bWHERE\b(?!\s+(?:(\d|\?)\s*=\s*\1|TRUE|1)\s*(?:$|OR\b)))"
NO_KEY = r"(?=.*\bWHERE\b)(?!.*(?:[^<>!]=|\b(?:IN|LIKE|LIMIT)\b))"  # as in `WHERE at < now()`
# Each is matched from the start of a statement, with comments, strings and subqueries taken out.
STATEMENTS = (
    ("sql.drop", rf"DROP\s+{OBJECTS}", "drops it with all that it holds."),
    ("sql.drop", r"ALTER\s+TABLE\b.*\bDROP\b(?!\s+(?:DEFAULT|NOT\s+NULL))", "drops part of a table."),
    ("sql.truncate", r"TRUNCATE\s+\S", "empties the table."),
    ("sql.delete-all", rf"{DELETE}{EVERY_ROW}|DELETE\s+[\w.]+\s*$", "deletes every row."),
    ("sql.delete-all", r"MATCH\s*\(\w*\)\s*(?:DETACH\s+)?DELETE\b", "deletes every node."),
    ("sql.delete-range", DELETE + NO_KEY, "deletes rows in bulk."),
    ("sql.update-all", rf"UPDATE\s+\S+\s+(?:\w+\s+){{0,2}}SET\b{EVERY_ROW}", "overwrites every row."),
    ("sql.privileges", r"REVOKE\s+ALL\b|GRANT\s+ALL\b.*\*\.\*|ALTER\s.*\bSUPERUSER", "changes who has access."),
    ("sql.server", r"SHUTDOWN\s*$|ALTER\s+SYSTEM|(?:RESET|PURGE)\s+(?:MASTER|BINARY)", "acts on the whole server."),
)
PREAMBLE = r"(?is)(?:\s*+(?:BEGIN|DO\s*\$\w*\$|GO\b|\\\w[^\n]*|EXPLAIN\s+ANALYZE))*+\s*"  # what may open a statement
FILLER = r"(?i) (?:IF EXISTS|ONLY|CONCURRENTLY)\b"  # a message leaves these out, to reach the name
WITHIN_WITH = r"(?i)[()]\s*+(?=DELETE|UPDATE)"  # as in `WITH gone AS (DELETE FROM t ...)`
SUBQUERY = r"(?i)\(\s*+SELECT\b[^()]*+\)"
STRING_OR_COMMENT = r"'(?:[^']|'')*+'|--[^\n]*|/\*(?!!)(?:[^*]|\*(?!/))*+(?:\*/)?"
FUNCTION_BODY = r"(?is)\bAS\s++(\$\w*+\$)(?:[^$]++|(?!\1)\$)*+\1?"  # it runs only when the function is called
MONGO_WIPES = (
    r"\.(?:drop(?:Database|AllUsers|User|Index|Indexes)?\s*\(|shutdownServer)"  # db.users.drop()
    r"|\bdrop(?:Database)?['\"]?\s*:"  # db.runCommand({drop: "users"})
    r"|\.(?:deleteMany|remove|updateMany)\s*\(\s*(?:\{\s*\}|\))"  # with no filter
)
REDIS_WIPES = (
    r"(?im)^[ \t]*(?:FLUSHALL|FLUSHDB|SHUTDOWN|SWAPDB|REPLICAOF|SLAVEOF|CONFIG +SET|CLUSTER +(?:RESET|FLUSHSLOTS)"
    r"|DEBUG +(?:SEGFAULT|SLEEP)|(?:SCRIPT|FUNCTION) +FLUSH|ACL +DELUSER"
    rf"|(?:DEL|UNLINK) .*[*{UNKNOWN}])"  # keys that the call does not name
    r"|call\(['\"](?:flush|del)"  # in a Lua script
)
# What changes a database at all.
SQL_WRITES = r"(?i)(?:INSERT|UPDATE|DELETE|MERGE|REPLACE|UPSERT|CREATE(?!\s+TEMP)|ALTER|GRANT|REVOKE|CALL|REINDEX)\s"
MONGO_WRITES = r"\.(?:insert|update|delete|replace|remove|create|bulkWrite|findOneAnd|findAndModify|rename)\w*+\s*\("
REDIS_WRITES = (
    r"(?im)^[ \t]*(?:[HM]?SET(?:EX|NX)?|[HX]?DEL|UNLINK|EXPIRE|RENAME|[LR]P(?:USH|OP)|[SZX](?:ADD|REM)|INCR) "
)


def _statements(text: str) -> Iterator[str]:
    text = re.sub(FUNCTION_BODY, "AS ?", text) if "$" in text else text
    bare = re.sub(STRING_OR_COMMENT, lambda found: "?" if found[0][0] == "'" else " ", text)
    for statement in dict.fromkeys(re.sub(SUBQUERY, "?", bare).split(";")):
        statement = re.sub(PREAMBLE, "", statement, count=1)
        yield re.split(WITHIN_WITH, statement, maxsplit=1)[-1] if statement[:4].upper() == "WITH" else statement


def writes(text: str) -> bool:
    return any(re.match(SQL_WRITES, each) for each in _statements(text)) or bool(re.search(MONGO_WRITES, text))


def effects_of_query(text: str) -> Effects:
    for statement in _statements(text):
        for rule, pattern, consequence in STATEMENTS:
            if re.match(pattern, statement, re.IGNORECASE | re.DOTALL):
                opening = re.sub(FILLER, "", " ".join(statement.split(None, 6)[:6])).split()[:3]
                yield Harm(rule, f"runs {quote(*opening)}, which {consequence}")
    if re.search(MONGO_WIPES, text):
        yield harm.DATABASE_WIPE


def effects_of_redis(text: str) -> Effects:
    if re.search(REDIS_WIPES, text):
        yield harm.DATABASE_WIPE.saying("deletes keys in bulk, or stops or reconfigures the Redis server.")
