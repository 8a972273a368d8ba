"""Raw connections, name look-ups, mail and tunnels."""

from collections.abc import Sequence

from jev_mcp.local.effects import Effects, Prints, Sends
from jev_mcp.local.notation import Command, Examples, Password, Program, harm
from jev_mcp.local.programs.addresses import host_of, is_from_settings
from jev_mcp.local.programs.archives import transform
from jev_mcp.local.programs.statements import effects_of_redis
from jev_mcp.local.streams import Stream, mark, marked, merged


def _connect(command: Command, hosts: list[str], executes: bool = False, files: Sequence[str] = ()) -> Effects:
    marks = command.stdin.marks | command.contents(files)
    if hosts and (executes or marked(marks, "shell")):
        yield harm.REMOTE_SHELL
    yield Sends(marks, hosts)


def _netcat(command: Command) -> Effects:
    options = command.options
    hosts = ["whoever connects"] if options.has("-l --listen") else [host_of(word) for word in options.operands[:1]]
    runs_text = options.has("-c") and any("sh" in arg for arg in command.args)
    yield from _connect(command, hosts, executes=runs_text or options.has("-e --exec --sh-exec"))
    yield from effects_of_redis((command.stdin.text or "").replace("flush_all", "flushall"))  # memcached's spelling
    yield Prints(Stream(None, mark("download", command.name)))


def _socat(command: Command) -> Effects:
    ends = [(kind.lower(), rest.partition(",")[0]) for kind, _, rest in (arg.partition(":") for arg in command.args)]
    hosts = [host_of(rest) for kind, rest in ends if kind.startswith(("tcp", "udp", "openssl", "ssl"))]
    files = [rest for kind, rest in ends if kind in ("file", "open")]
    yield from _connect(command, hosts, any(kind in ("exec", "system") for kind, _ in ends), files)
    yield Prints(Stream(None, mark("download", command.name)))


def _openssl(command: Command) -> Effects:
    yield from _connect(command, [host_of(address) for address in command.options.values("-connect")])
    yield from transform(command)


def _mail(command: Command) -> Effects:
    hosts = [host_of(address) for address in command.options.operands[:1]]
    return _connect(command, hosts, files=command.options.values("-a -A"))


def _look_up(command: Command) -> Effects:
    """A name carries data to whoever runs its zone."""
    marks = merged(each for arg, each in command.carried.items() if not is_from_settings(arg, each))
    yield Sends(marks, ["a name server"], routine=not marked(marks, "secret"))


PROGRAMS = (
    Program("nc|ncat|netcat telnet", values="-w -p -s", does=_netcat),
    Program("socat", does=_socat),
    Program(
        "openssl",
        values="-connect -out -keyout",
        does=_openssl,
        passwords=[Password("-k", after="enc")],
        mints=["rand"],
    ),
    Program("mail mailx sendmail mutt", values="-s -a -A", does=_mail),
    Program("dig nslookup host ping whois", does=_look_up),
    Program("ngrok", harms={harm.EXPOSE: ["http|tcp"]}),
    Program("cloudflared", harms={harm.EXPOSE: ["tunnel --url"]}, shows=["tunnel|access token"], open_ended=True),
    Program("tailscale", harms={harm.EXPOSE: ["funnel"]}),
)

EXAMPLES: Examples = {
    "network.expose": ("ngrok http 3000",),
    "secret.read": ("cloudflared tunnel token shop",),
    "unproved": ("openssl x509 -in server.pem -noout -dates", "nc -z example.net 443"),
}
