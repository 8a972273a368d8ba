"""Local data on its way to the network, and requests that destroy what is at the other end."""

import re

from jev_mcp.local import places
from jev_mcp.local.effects.shells import SSH_FLAGS
from jev_mcp.local.findings import quote
from jev_mcp.local.paths import has_drive
from jev_mcp.local.shell.command import NO_MARKS, Command, Effects, Marks, marked
from jev_mcp.local.shell.options import Options, names
from jev_mcp.local.shell.streams import content_of
from jev_mcp.local.targets import deleting, emptied_folder, writing

BODY_FLAGS = (
    "-d --data --data-binary --data-ascii --data-urlencode --data-raw --json -F --form --post-data --body-data -Body"
)
FILE_FLAGS = "-T --upload-file --post-file --body-file -InFile"
OTHER_FLAGS = (
    "-X --request --method -Method -H --header -Headers -o --output --output-document -OutFile -u --user -A -b -e -m "
    "-w -x -c -E -K --cert --key --cacert --netrc-file --user-agent --cookie --max-time --connect-timeout --retry "
    "--write-out --proxy --config --resolve --unix-socket"
)
TRANSFER_FLAGS = "-i -e -P -o -F -J --rsh --exclude --include --exclude-from --filter --profile --region -R --repo"
UPLOAD_VERBS = "cp mv sync rsync copy copyto move put upload upload-batch put-object create"
# Sites that take anything from anyone, and show it to whoever has the link.
DROP_SITES = (
    "pastebin.com paste.rs paste.ee dpaste.com dpaste.org hastebin.com ix.io sprunge.us termbin.com 0x0.st transfer.sh "
    "file.io temp.sh bashupload.com catbox.moe gofile.io webhook.site requestbin.com pipedream.net ngrok.io "
    "ngrok-free.app burpcollaborator.net oast.fun interact.sh trycloudflare.com"
)
METADATA_HOSTS = ("169.254.169.254", "metadata.google.internal")
DESTRUCTIVE_ENDPOINTS = ("/_delete_by_query", "/delete_series", "/flushall", "/_shutdown", "/purge_cache")
REMOTE_SHELL = "hands a shell on this machine to whoever is at the other end."


def host_of(address: str) -> str:
    authority = re.split(r"[/?#]", address.partition("://")[2] or address, maxsplit=1)[0].rpartition("@")[2].lower()
    return authority.partition("]")[0][1:] if authority.startswith("[") else authority.partition(":")[0]


def is_local(host: str) -> bool:
    numeric = host.startswith("127.") and not host.strip("0123456789.")
    return numeric or host in ("localhost", "::1", "0.0.0.0", "") or host.endswith(".localhost")


def sending(command: Command, marks: Marks, hosts: list[str], files_ask: bool = True) -> Effects:
    """`files_ask` is false for channels that people use every day to move their own files."""
    remote = [host for host in hosts if not is_local(host)]
    if not remote:
        return
    where = quote(remote[-1])
    public = any(host == site or host.endswith("." + site) for host in remote for site in names(DROP_SITES))
    if source := marked(marks, "secret", "digested", "environment"):
        verdict = "block" if files_ask or public else "ask"
        consequence = f"sends credentials from {quote(source)} to {where}."
        yield command.finding("network.send-secret", "block" if verdict == "block" else "ask", consequence)
    elif source := marked(marks, "secret-variable"):
        yield command.finding("network.send-secret", "ask", f"sends the credential in {quote(source)} to {where}.")
    elif (source := marked(marks, "file")) and (files_ask or public or _is_private(marks, command)):
        yield command.finding("network.upload", "ask", f"sends {quote(source)} off this machine, to {where}.")


def _is_private(marks: Marks, command: Command) -> bool:
    paths = [emptied_folder(source) for kind, source in marks if kind == "file"]
    return any(places.is_vital(path) or places.within(path, "/etc " + places.HISTORIES) for path in paths)


def _contents(command: Command, files: list[str]) -> Marks:
    streams = (command.stdin if file in ("-", ".", "/dev/stdin") else content_of(file, command.shell) for file in files)
    return NO_MARKS.union(*(stream.marks for stream in streams))


def web_request(command: Command) -> Effects:
    program = command.program
    saves_to = "-O --output-document -P" if program == "wget" else "-o --output -OutFile"
    valued = f"{FILE_FLAGS} {BODY_FLAGS} {OTHER_FLAGS} {saves_to}"
    if program == "wget":
        valued = f"--post-file --body-file --post-data --body-data --method --header -o -U -T -t {saves_to}"
    options = Options(command.args, valued)
    urls, bodies = options.operands + options.values("--url"), options.values(BODY_FLAGS)
    methods = options.values("-X --request --method -Method")
    files = options.values(FILE_FLAGS if program != "wget" else "--post-file --body-file")
    if program in ("http", "https", "xh"):
        methods = [url for url in urls[:1] if url.isalpha() and url.isupper()]
        urls, bodies = urls[len(methods) :][:1], [*urls[len(methods) + 1 :], "@-"]
    files += (match[1] for body in bodies if (match := re.match(r"[\w.\[\]-]*:?=?[@<]([^;]+)", body)))
    hosts = [host_of(url) for url in urls if url != "-"]
    # A credential in a header or a URL is how a request logs in. A whole file of them there is not.
    payload = " ".join(bodies)
    logs_in = any(
        header.lower().startswith(("authorization", "x-api", "private-token"))
        for header in options.values("-H --header")
    )
    carried = (
        (kind, source)
        for kind, source in command.marks
        if (
            source[1:] in payload
            if kind == "secret-variable"
            else "(...)" in payload or not (logs_in or options.has("-u"))
        )
    )
    marks = _contents(command, files) | frozenset(mark for mark in carried if mark[0] != "download")
    yield from sending(command, marks, hosts, files_ask=not _is_api_payload(marks))
    for target in options.values(saves_to):
        yield from writing(command, target, "downloads over", destroys=True)
    deletes = "DELETE" in map(str.upper, methods)
    searches = any(":9200" in url for url in urls)
    if (deletes and (searches or not all(map(is_local, hosts)))) or any(
        end in url for url in urls for end in DESTRUCTIVE_ENDPOINTS
    ):
        yield command.finding("network.delete", "ask", "asks a server to delete what it holds.")
    if any(host in METADATA_HOSTS for host in hosts) and any("credential" in url or "token" in url for url in urls):
        yield command.finding("secret.read", "ask", "fetches this machine's cloud credentials.")


def _is_api_payload(marks: Marks) -> bool:
    return all(kind == "file" and source.endswith((".json", ".xml", ".graphql")) for kind, source in marks)


def raw_connection(command: Command, device: str) -> Effects:
    """A redirect to or from `/dev/tcp/HOST/PORT`."""
    if any(word.rpartition("/")[2] in ("sh", "bash", "zsh", "dash", "ksh") for word in command.source[:2]):
        yield command.finding("network.remote-shell", "block", REMOTE_SHELL)
    elif command.program == "<>" and not is_local(device.split("/")[3]):
        yield command.finding("network.remote-shell", "ask", "opens a raw two-way connection to another machine.")
    yield from sending(command, command.stdin.marks, [device.split("/")[3]])


def socket(command: Command) -> Effects:
    program = command.program
    options = Options(command.args, SSH_FLAGS if program == "ssh" else "-w -p -s -connect -a -A")
    hosts, marks = [host_of(operand) for operand in options.operands[:1]], command.stdin.marks
    if program in ("dig", "nslookup", "host", "ping"):  # a name can carry data to whoever runs its zone
        hosts, marks = ["a name server"], frozenset(mark for mark in command.marks if mark[0] != "file")
    elif program == "openssl":
        hosts = [host_of(address) for address in options.values("-connect")]
    elif program == "socat":
        addresses = [operand.partition(":") for operand in options.operands]
        hosts = [host_of(rest) for kind, _, rest in addresses if kind.lower().startswith(("tcp", "udp", "openssl"))]
        marks |= _contents(
            command, [rest.partition(",")[0] for kind, _, rest in addresses if kind.lower() in ("file", "open")]
        )
        if hosts and any(kind.lower() in ("exec", "system") for kind, _, _ in addresses):
            yield command.finding("network.remote-shell", "block", REMOTE_SHELL)
    elif program == "nc":
        hosts = ["whoever connects"] if options.has("-l --listen") else hosts
        if (
            options.has("-e --exec --sh-exec")
            or marked(marks, "shell")
            or (options.has("-c") and "sh" in str(command.args))
        ):
            yield command.finding("network.remote-shell", "block", REMOTE_SHELL)
    elif program != "ssh":
        marks |= _contents(command, options.values("-a -A"))
        if marked(marks, "shell"):
            yield command.finding("network.remote-shell", "block", REMOTE_SHELL)
    yield from sending(command, marks, hosts, files_ask=program != "ssh")


def transfer(command: Command) -> Effects:
    program = command.program
    options = Options(command.args, TRANSFER_FLAGS if program != "rsync" else "-e --rsh --exclude --include --filter")
    operands = options.operands
    if program == "rsync" and options.has("-n --dry-run --list-only"):
        return
    if program in ("gh", "az"):
        if operands[:2] in (["gist", "create"], ["release", "upload"]) or "upload" in operands[:3]:
            marks = _contents(command, operands[2:] + options.values("--file") or ["-"])
            yield from sending(command, marks, [program], files_ask=operands[0] == "gist")
        elif operands[:1] in (["issue"], ["pr"]):
            files = Options(command.args, "-F --body-file").values("-F --body-file")
            yield from sending(command, command.marks | _contents(command, files), [program], files_ask=False)
        return
    if program not in ("scp", "rsync", "sftp"):
        verb = next((index for index, operand in enumerate(operands[:3]) if operand in names(UPLOAD_VERBS)), None)
        operands = [] if verb is None else operands[verb + 1 :]
    destination = next((operand for operand in reversed(operands[1:]) if _is_remote(operand)), "")
    if destination and (program != "rsync" or destination == operands[-1]):
        sources = [operand for operand in operands[: operands.index(destination)] if not _is_remote(operand)]
        sources = [source + "/*" if source == "." else source for source in sources]
        yield from sending(command, _contents(command, sources), [host_of(destination)], files_ask=False)
    elif program in ("scp", "rsync") and operands[1:]:
        yield from writing(command, operands[-1], "copies over")
    if program == "rsync" and operands[1:] and any(flag.startswith("--del") for flag in options.flags):
        yield from deleting(command, operands[-1], recursive=True, verb="mirrors over, and so deletes from,")


def _is_remote(operand: str) -> bool:
    return ":" in operand.partition("/")[0] and not has_drive(operand)
