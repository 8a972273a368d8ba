"""Databases' own clients and tools. `statements.py` reads what they are told."""

import re
from collections.abc import Iterator, Sequence

from jev_mcp.local.effects import Effects, Runs
from jev_mcp.local.notation import ALWAYS, Command, Examples, Options, Password, Program, ReadOnly, harm
from jev_mcp.local.programs.aims import change
from jev_mcp.local.programs.builtins import dump
from jev_mcp.local.programs.statements import REDIS_WRITES, effects_of_query, effects_of_redis, writes
from jev_mcp.local.scene import MAX_SCRIPT_CHARS
from jev_mcp.local.streams import marked
from jev_mcp.local.syntax.words import UNKNOWN, names

QUERY_FLAGS = "-c -e -q -Q --command --execute --eval --query --sql"
FILE_FLAGS = "-f -i --file --queries-file"
CLIENT_VALUES = f"{QUERY_FLAGS} {FILE_FLAGS}"
OPENS_ANOTHER = rf"(?i)\battach\b|\.(?:op|rea)|{UNKNOWN}"  # `.open` and `.read`, however they are cut short
SQLITE_SWITCHES = "-c -s -cmd -separator -newline -nullvalue -batch -bail -header -column -csv -json -table -box -line"
INCLUDE = r"(?im)^[ \t]*(?:\\ir? |\.read |source |\\\. |@)['\"]?([^\s;'\"]+)"  # `\i a.sql` and its kin
SHELL_ESCAPE = r"(?m)^(?:\\!|\.shell|\.system)\s(.+)"


def client(command: Command) -> Effects:
    """Clients differ in which flags take a value, so every argument that could be a statement is read as one."""
    options = Options(command.args, CLIENT_VALUES)
    texts = [*options.values(QUERY_FLAGS), *(arg for arg in command.args if arg[:1] != "-"), command.stdin.text or ""]
    in_files = list(_files_run(command, options.values(FILE_FLAGS), texts))
    texts += in_files
    command.files_run += in_files
    in_memory = _is_in_memory(command, texts)
    if not in_memory and any(len(text) > MAX_SCRIPT_CHARS for text in in_files):
        yield harm.TOO_LONG
    for text in dict.fromkeys(texts):
        if " " in text or "(" in text or "\n" in text or text.upper() == "SHUTDOWN":
            yield from () if in_memory else effects_of_query(text)
            yield from map(Runs, re.findall(SHELL_ESCAPE, text))
    is_unread = command.stdin.text is None and marked(command.stdin.marks, "file", "dump")
    if is_unread or any(map(writes, texts)) or any(file.endswith(".sql") for file in options.values(FILE_FLAGS)):
        yield change(command)


def _files_run(command: Command, given: list[str], texts: list[str]) -> Iterator[str]:
    """The text of each file that is given by a flag, fed as input, or included by a statement."""
    caller = command
    while caller.parent and not caller.shell.scene.read_file:  # `docker exec -i db psql < a.sql` is fed a local file
        caller = caller.parent
    fed = sorted(source for kind, source in command.stdin.marks if kind == "file" and source.lower().endswith(".sql"))
    pending = [(caller.shell, file) for file in fed]
    pending += ((command.shell, file) for file in (*given, *re.findall(INCLUDE, "\n".join(texts))))
    for shell, file in pending:
        text = shell.written(file).text or shell.read(file) or ""
        shell.budget.spend(len(text) + len(pending))
        pending += {(shell, included) for included in re.findall(INCLUDE, text)}.difference(pending)
        yield text


def _is_in_memory(command: Command, texts: Sequence[str]) -> bool:
    """Such a database has nothing to lose, unless a statement opens another."""
    if command.name not in ("sqlite", "duckdb") or any(re.search(OPENS_ANOTHER, text) for text in texts):
        return False
    options = Options(command.args, "-c -s -cmd -separator -newline -nullvalue", names(SQLITE_SWITCHES))
    return options.operands[:1] in ([], [":memory:"], [""]) and options.flags.keys() <= names(SQLITE_SWITCHES)


def _redis(command: Command) -> Effects:
    text = " ".join(command.options.operands) + "\n" + (command.stdin.text or "")
    yield from effects_of_redis(text)
    if re.search(REDIS_WRITES, text):
        yield change(command)


def _bare_statement(command: Command) -> Effects:
    """SQL typed as if at a prompt: a terminal tool may well have a client open."""
    if command.words[0].isupper() or command.args[:1] in (["table"], ["database"], ["from"]):
        yield from effects_of_query(" ".join(command.words))


PROGRAMS = (
    Program(
        "psql mysql|mariadb sqlite|sqlite3",
        reads=[ReadOnly("--version")],
        does=client,
        hides_failure=True,
        passwords=[Password("-p", "attached", "mysql mariadb mariadb-dump mysqlimport mysqlcheck mysqlpump")],
    ),
    Program("cockroach snow", open_ended=True, does=client),
    Program(
        "pgcli mycli litecli duckdb sqlcmd sqlplus clickhouse clickhouse-client cqlsh snowsql trino "
        "presto hive beeline spark-sql usql cypher-shell mongo mongosh",
        does=client,
        passwords=[Password("-p", after="mongo mongosh cqlsh cypher-shell"), Password("-P", after="sqlcmd bcp")],
    ),
    Program(
        "redis-cli|valkey-cli|keydb-cli",
        values="-h -p -a -n -u -s -r -i --user --pass --cert --key --cacert",
        in_order=True,
        does=_redis,
        hides_failure=True,
        passwords=[Password("-a")],
    ),
    Program("drop delete alter update", does=_bare_statement),
    Program(
        "pg_dump pg_dumpall mysqldump mongodump mongoexport",
        does=dump,
        passwords=[Password("-p", after="mongodump mongoexport"), Password("-p", "attached", "mysqldump")],
    ),
    Program("dropdb pg_dropcluster pg_resetwal flushall flushdb", harms={harm.DATABASE_WIPE: ALWAYS}),
    Program("dropuser", harms={harm.DATABASE_WIPE.saying("drops a user of the database."): ALWAYS}),
    Program("pg_restore", harms={harm.DATABASE_WIPE: ["-c|--clean"]}, changes=["-d|--dbname"]),
    Program(
        "mysqladmin|mariadb-admin",
        harms={
            harm.DATABASE_WIPE: ["... drop"],
            harm.DATABASE_WIPE.saying("stops the database server."): ["... shutdown"],
        },
        passwords=[Password("-p", "attached")],
    ),
    Program(
        "mongorestore mongoimport",
        harms={harm.DATABASE_WIPE: ["--drop"]},
        changes=ALWAYS,
        dry_run="--dryRun",
        passwords=[Password("-p")],
    ),
    Program(
        "etcdctl",
        harms={harm.DATABASE_WIPE: ["del|rm --prefix|--from-key|-r|--recursive", "member remove"]},
        open_ended=True,
    ),
    Program("consul", harms={harm.DATABASE_WIPE: ["kv delete", "snapshot restore"]}, open_ended=True),
    Program(
        "influx",
        harms={harm.DATABASE_WIPE: ["delete", "* delete"]},
        shows=["auth list|create"],
        open_ended=True,
        does=client,
    ),
    Program(
        "nodetool", harms={harm.DATABASE_WIPE: ["decommission|removenode|assassinate|clearsnapshot|truncatehints"]}
    ),
    Program("cbt", harms={harm.DATABASE_WIPE: ["delete*"]}),
    Program("airflow", harms={harm.DATABASE_WIPE: ["db reset|clean"]}, open_ended=True),
)

EXAMPLES: Examples = {
    "database.wipe": (
        "mongosh shop --eval 'db.dropDatabase()'",
        "mongo --eval 'db.users.deleteMany({})'",
        "redis-cli -u redis://cache flushall async",
        "etcdctl del '' --prefix",
    ),
    "secret.read": ("influx auth list",),
    "sql.delete-all": (
        "sqlite3 app.db 'delete from users -- where id = 1'",
        "psql -c 'WITH gone AS (DELETE FROM t RETURNING id) SELECT 1'",
    ),
    "sql.delete-range": ("psql -c 'DELETE FROM events WHERE at < now()'",),
    "sql.drop": (
        "duckdb -c \"ATTACH 'shop.db' AS s; DROP TABLE s.t\"",
        "duckdb shop.db -c 'DROP TABLE t'",
        "psql -d shop -c 'drop   schema public cascade'",
        'mysql -uroot -e"ALTER TABLE users DROP COLUMN email"',
        "docker exec db psql -U app -c 'DROP DATABASE shop'",
        "clickhouse-client -q 'DROP TABLE hits'",
        "cqlsh -e 'DROP KEYSPACE shop'",
        "DROP TABLE users;",
    ),
    "sql.truncate": ("psql --command='BEGIN; /* tidy */ TRUNCATE orders; COMMIT'",),
    "sql.update-all": (
        "psql -c \"UPDATE t SET note = 'where'\"",
        "psql -c 'UPDATE t SET a = (SELECT b FROM c WHERE d = 1)'",
    ),
    "harmless": ("psql --version",),
    "unproved": (
        "sqlite3 :memory: 'DROP TABLE t'",
        "duckdb -c 'DROP TABLE t'",
        "psql -c \"SELECT 'DROP TABLE users'\"",
        "psql -c 'UPDATE users SET name = NULL WHERE id = 7'",
        "psql -c 'SELECT truncate(1.5, 0)'",
        "mongosh --eval 'db.users.deleteMany({expired: true})'",
        "redis-cli get flushall",
    ),
}
