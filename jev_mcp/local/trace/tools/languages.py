"""The queries and the code that a tool is given to run."""

import re
from itertools import product

from jev_mcp.local.calls import Call
from jev_mcp.local.effects import Effects, Runs
from jev_mcp.local.notation import Command
from jev_mcp.local.syntax.words import names

STATEMENTS = "*sql *statement *statements sqlquery sqlqueries ddl cypher cql"
DATABASES = (
    "sql db database postgres postgresql pg mysql mariadb mssql sqlite duckdb oracle clickhouse snowflake bigquery "
    "cypher mongo mongodb mongosh"
)
LOOKS_UP = "search find list get lookup grep ask suggest resolve"
RUNS = "run execute exec eval evaluate repl interpreter"
SOURCES = "code script source expression function snippet"
LANGUAGES = {
    "python": "python py ipython jupyter",
    "node": "node nodejs javascript js typescript ts deno browser puppeteer playwright evaluate",
    "ruby": "ruby rails",
    "perl": "perl",
    "php": "php tinker",
    "osascript": "applescript osascript",
    "sh": "sh bash zsh shell shellscript",
    "powershell": "powershell pwsh",
}
SHELL_ESCAPE = r"(?m)^[ \t]*!(.+)"  # in a notebook


def queries_of(call: Call) -> list[str]:
    texts = [text for text, _ in call.commands]
    is_database = call.name.mentions(DATABASES) or call.has("database db")
    queries = call.strings(STATEMENTS)
    queries += [text for text in texts if is_database or (call.kind == "bash" and text.rstrip().endswith(";"))]
    # Anywhere else, the `query` of a search is a few words to look for.
    is_search = call.kind != "other" or call.name.says(LOOKS_UP)
    if not call.name.says("docs documentation") and (is_database or not is_search or call.name.says(f"query {RUNS}")):
        queries += call.strings("query queries q")
    return list(dict.fromkeys(queries))


def query_effects(call: Call) -> Effects:
    queries, is_redis = queries_of(call), call.name.mentions("redis valkey")
    if queries or is_redis:
        from jev_mcp.local.programs.statements import effects_of_query, effects_of_redis

        for query in queries:
            yield from effects_of_query(query)
        yield from effects_of_redis("\n".join(text for text, _ in call.commands)) if is_redis else ()


def runs_code(call: Call) -> bool:
    return call.name.says(f"{RUNS} python bash shell powershell osascript") and call.has(SOURCES)


def given_text(call: Call) -> str:
    return "\n".join([*queries_of(call), *(call.strings(SOURCES) if runs_code(call) else ())])


def code_effects(call: Call, command: Command) -> Effects:
    if not runs_code(call):
        return
    stated = [word.lower() for word in call.strings("language languageid lang runtime interpreter")[:1]]
    clues = (*stated, *reversed(call.name.server + call.name.own))
    named = next((language for word in clues for language, words in LANGUAGES.items() if word in names(words)), "")
    # A `script` in no named language may be a shell's.
    languages = [named] if named else ["python", "sh"] if call.has("script") else ["python"]
    for code, language in product(call.strings(SOURCES), languages):
        if language in ("sh", "powershell"):
            yield Runs(code, dialect="sh" if language == "sh" else "powershell")
        else:
            from jev_mcp.local.programs.code import effects_of_code

            yield from effects_of_code(command, code, language)
            yield from map(Runs, re.findall(SHELL_ESCAPE, code) if language == "python" else ())
