"""HTTP clients: what they upload, what they save over, and what they ask a server to destroy."""

import re

from jev_mcp.local import places
from jev_mcp.local.effects.queries import judge_query
from jev_mcp.local.effects.sending import contents, host_of, is_local, sending
from jev_mcp.local.shell.command import Command, Effects
from jev_mcp.local.shell.options import Options
from jev_mcp.local.shell.state import Marks
from jev_mcp.local.targets import exposing, writing

BODY_FLAGS = (
    "-d --data --data-binary --data-ascii --data-urlencode --data-raw --json -F --form --form-string --url-query "
    "--post-data --body-data -Body"
)
METHOD_FLAGS = "-X --request --method -Method"
HEADER_FLAGS = "-H --header -Headers"
OTHER_FLAGS = (
    "-u --user -A -b -e -m -w -x -c -E -K --cert --key --cacert --netrc-file --user-agent --cookie --max-time --retry "
    "--connect-timeout --write-out --proxy --config --resolve --unix-socket -ContentType"
)
WGET_FLAGS = "--post-data --body-data --method --header -o -U -T -t"
LOGIN_HEADERS = ("auth", "key", "token", "cookie")
OWN_SERVICE = ("$AWS_", "$AZURE_", "$GITHUB_", "$GH_", "$NPM_", "$OPENAI_", "$ANTHROPIC_", "$SECRET", "$DATABASE_")
REQUEST_BODIES = "payload* body* request* query* data.json event.json *.graphql"
METADATA_HOSTS = ("169.254.169.254", "metadata.google.internal")
DESTRUCTIVE_ENDPOINTS = ("/_delete_by_query", "/delete_series", "/flushall", "/_shutdown", "/purge_cache")


def request(command: Command) -> Effects:
    is_wget = command.program == "wget"
    uploads = "--post-file --body-file" if is_wget else "-T --upload-file -InFile"
    saves = "-O --output-document -P" if is_wget else "-o --output -OutFile"
    others = WGET_FLAGS if is_wget else f"{BODY_FLAGS} {METHOD_FLAGS} {HEADER_FLAGS} {OTHER_FLAGS}"
    options = Options(command.args, f"{uploads} {saves} {others}")
    urls = options.operands + options.values("--url")
    bodies, methods = options.values(BODY_FLAGS), options.values(METHOD_FLAGS)
    if command.program in ("http", "https", "xh"):
        methods = [word for word in urls[:1] if word.isalpha() and word.isupper()]
        urls, bodies = urls[len(methods) :][:1], [*urls[len(methods) + 1 :], "@-"]
    fields = (re.match(r"[\w.\[\]-]*:?=?[@<]([^;]+)", field) for field in bodies + options.values("-H"))
    files = ["-" if file == "." else file for file in options.values(uploads)] + [match[1] for match in fields if match]
    marks = contents(command, files) | _in_arguments(command, options, " ".join(bodies))
    hosts = [host_of(url) for url in urls if url != "-"]
    routine = all(kind == "file" and places.within(source, REQUEST_BODIES, exactly=True) for kind, source in marks)
    yield from sending(command, marks, hosts, routine)
    for target in options.values(saves):
        yield from writing(command, target, "downloads over", destroys=True)
    yield from _at_the_server(command, urls, methods, ";".join(bodies))


def _at_the_server(command: Command, urls: list[str], methods: list[str], body: str) -> Effects:
    # A local server is taken for one under development, unless it is on Elasticsearch's port.
    live = any(":9200" in url or not is_local(host_of(url)) for url in urls)
    deletes = "DELETE" in map(str.upper, methods) or ("mutation" in body and "delete" in body.lower())
    if (live and deletes) or any(end in url for url in urls for end in DESTRUCTIVE_ENDPOINTS):
        yield command.finding("network.delete", "ask", "asks a server to delete what it holds.")
    if any(":8123" in url for url in urls):  # ClickHouse takes its statements over HTTP
        yield from judge_query(command, body)
    for url in urls:
        if host_of(url) in METADATA_HOSTS and ("credential" in url or "token" in url):
            yield exposing(command, host_of(url))
        elif url.startswith("file://") and places.is_credential(path := command.shell.resolve(url[7:])):
            yield exposing(command, path)


def _in_arguments(command: Command, options: Options, body: str) -> Marks:
    """What variables and substitutions put into the request, less what it logs in with."""
    headers = [header.partition(":")[0].lower() for header in options.values(HEADER_FLAGS)]
    logs_in = options.has("-u --user") or any(word in header for header in headers for word in LOGIN_HEADERS)
    urls = " ".join(operand.rpartition("@")[2] for operand in options.operands)
    is_token_exchange = "client_secret" in body or "grant_type" in body

    def is_payload(kind: str, source: str) -> bool:
        if kind == "secret-variable":  # `?key=$API_KEY` is a way to log in, but not with a cloud's or a forge's
            in_url = source.startswith(OWN_SERVICE) and source[1:] in urls
            return in_url or (source[1:] in body and not is_token_exchange)
        if kind == "file":
            return bool(body) or places.within(source, "/etc ~/.*_history")
        return kind != "download" and (not logs_in or "(...)" in body + urls or places.within(source, ".ssh"))

    return frozenset(mark for mark in command.marks if is_payload(*mark))
