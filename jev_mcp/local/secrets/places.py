"""Credentials known by where they stand: in a URL, a statement, a file's column or a command's arguments."""

import re
from collections.abc import Iterator

from jev_mcp.local.credential_names import PASSWORD, TOKEN, Role

from .certainty import judge
from .reading import Value, read_value
from .text import ALPHANUMERIC, Secret, regex

_WORD = r"[^\s;&|]{1,200}+ ++"
# Up to the last "@", or with a slash in it up to the first. A port is no password.
_URL_PASSWORD = r"""(?!\d{2,5}[/?#,]|[\w.-]*/@)([^\s"'/\0]{1,300}|[^\s"'@\0]{1,100}(?<!/))"""
_SECOND_STRING = r"""["'][^\s"']{1,80}["'], ?(?=["'])()"""
_ROUTER_LINES = ("username ", "enable ")
_HOST = r"@(?=[\w\[${/])"


def _generated(kind: str) -> Role:
    return Role(kind, "randomness")


# The role, a literal cue, and the pattern that follows the cue, all in lower case. The pattern's group is the value.
# An empty group marks where a quoted or bare word starts. With no group, the value is the word that the match ends.
PLACES = (
    # URLs
    (PASSWORD, "://", r"""[^\s:/"'<>\0]{0,100}+:""" + _URL_PASSWORD + _HOST),
    (_generated("token"), "://", rf"([\w.~%-]{{20,300}}+)(?::(?:x-oauth-basic)?)?{_HOST}"),
    (PASSWORD, "oracle:thin:", r"\w{1,60}/([^\s@]{1,100})@"),
    (_generated("url-signature"), "sig", r"(?:(?<=[?&;6]sig)|(?<=amz-sig)|(?<=goog-sig))(?:nature)?=([\w%+/=~-]{20,})"),
    (_generated("url-code"), "code=", r"(?<=[?&]code=)([\w%/=.-]{20,}+)"),
    (_generated("api-key"), "appid=", r"(?<=[?&]appid=)([0-9a-f]{32,}+)"),
    *((_generated("api-key"), host, r"(?:ws/)?v\d/([\w-]{20,}+)") for host in (".infura.io/", ".alchemy.com/")),
    (_generated("webhook"), "hooks.slack.com/", r"\w+/([\w/]{24,}+)"),
    (_generated("webhook"), "/webhook", r"(?:s/\d{15,22}|b2/[\w@-]{1,80}/incomingwebhook)/([\w/-]{30,}+)"),
    (_generated("webhook"), "hooks.zapier.com/", r"hooks/catch/([\w/]{12,}+)"),
    # Tokens whose mark is not at their start
    (_generated("telegram-token"), ":aa", r"(?<=\d{8}:aa)[\w-]{30,36}+"),
    (_generated("terraform-token"), ".atlasv1.", r"[\w=-]{40,}+"),
    (_generated("mailchimp-key"), "-us", r"(?<=[0-9a-f]{32}-us)\d{1,2}\b"),
    (_generated("azure-secret"), "q~", r"(?<=(?<![\w.~-])[\w.~-]{3}\dq~)[\w.~-]{31,34}+(?![\w.~-])"),
    (_generated("azure-key"), "jqqj99", r"(?<=[a-z0-9]{52}jqqj99)[a-z0-9]{26,}+=*"),
    (_generated("google-refresh-token"), "1//0", r"(?<!\w1//0)[\w-]{40,}+"),
    (_generated("aws-secret-key"), "akia", r"""\w{16}\b[^\0]{0,80}?[\s,:|"'](?![0-9a-f]{20})([a-z0-9/+]{40})(?!\w)"""),
    # Files
    (Role("password-hash", "anything"), ":$", r"(?<=\w:\$)(?:[156y7]|2[abxy]|apr1|argon2id?)\$([\w./$=,+]{20,}+)"),
    (Role("password-hash", "anything"), "sha}", r"(?<=[{s]sha\})([a-z0-9+/]{26,}+=*)"),
    *((PASSWORD, port, r"[\w*.-]{1,64}:[\w*.@-]{1,64}:([^\s:]\S{0,200}+)(?=\s*$)") for port in (":5432:", ":*:")),
    (_generated("key"), '"username":', r'\s?"[^"\n]{1,80}",\s{0,20}"key": ?()'),
    (PASSWORD, '"requirepass"', r'\s+2\) ()'),
    *((PASSWORD, cue, "()") for cue in ("snmp-server community ", "rocommunity ", "rwcommunity ")),
    (PASSWORD, "stats auth ", r"[\w.-]{1,64}:()"),
    *((PASSWORD, cue, r"(?:\S{1,64}+ (?:privilege \d+ )?)?(?:secret|password) [05789] ()") for cue in _ROUTER_LINES),
    (PASSWORD, "key content  ", " *+: ()"),
    (_generated("token"), "_headers=", r"""["']?[\w-]{1,60}=([\w-]{16,}+)"""),
    (_generated("key"), "\nkey = ", r"(?![0-9a-f-]++\r?$)([\w+/-]{25,}+=*+)\r?$"),  # in an ini file
    (_generated("token"), "eyjwyxlsb2fkijoi", r"[\w+/]{100,}+=*"),  # Amazon ECR's login password
    (PASSWORD, "bundle_", r'\w{1,80}__(?:com|io|org|net): "?([^\s"]++)'),
    (PASSWORD, " successfully reset.", r"\s{1,4}+new value: ()"),
    (_generated("cookie"), "e\t", r"(?<=[us]e\t)\d++\t(?=[\w.-]{0,60}(?:sess|sid|token|auth))\S++\t(\S++)"),
    (PASSWORD, '"random_password', r'[^\0]{0,600}?"result": ?()'),
    # Statements and calls
    (PASSWORD, "identified ", r"(?:with \w+ )?by (?:password )?(?='|\"\S+\";)()"),
    (PASSWORD, " password ", r"(?:(?<=with password )|(?<=login password )|(?<=encrypted password ))(?=')()"),
    (PASSWORD, "auth", r"""(?:\(|=\(|entication\(|" )(?:["'][^\s"']{1,80}["'], ?)(?=["'])()"""),
    (PASSWORD, '"auth" "', r"""(?:\w+" ")?([^\s"]++)"$"""),
    (PASSWORD, '"jdbc:', r'[^"\n]{1,300}", ?"[^"\n]{1,80}", ?(?=")()'),
    *((Role("password", "symbols"), cue, r"[a-z :]{1,24} [\w@.-]{1,60} / ()") for cue in ("login", "credentials")),
    (PASSWORD, ".login(", _SECOND_STRING),
    (Role("password", "symbols"), "credential", r"s?\(" + _SECOND_STRING),
    (Role("secret", "symbols"), "jwt.", r"""(?:sign|verify|..code)\((?:\w++|\{[^{}]{0,200}+\}), ?(?=["'])()"""),
    (Role("secret", "symbols"), "createhmac(", _SECOND_STRING),
    (PASSWORD, "password", r"""(?<=\(["']password)["'], (?=["'](?!password)[^\s"']{0,60}\d[^\s"']{0,60}["']\))()"""),
    (PASSWORD, "acl setuser ", r"[^\n>]{1,200}+>([^\s>]++)"),
    # Arguments known by their position
    (PASSWORD, "htpasswd -", rf"(?:[a-z]*n[a-z]*b[a-z]* |[a-z]*b[a-z]*n[a-z]* |[a-z]*b[a-z]* {_WORD}){_WORD}()"),
    (PASSWORD, "rabbitmqctl ", rf"(?:add_user|change_password) {_WORD}()"),
    (PASSWORD, "mc alias set ", rf"(?:{_WORD}){{3}}()"),
    (PASSWORD, "net user ", rf"(?<!\wnet user ){_WORD}(?=\S+ /add)()"),
    (PASSWORD, "nmcli ", r"[^\n;|&]{1,200}? password ()"),
    (_generated("secret"), "create secret ", r"[^\n;|&]{1,200}?--from-literal[= ][\w.-]++=()"),
    (PASSWORD, "lftp ", r"-u [\w.@-]{1,80},()"),
    (PASSWORD, "sqlplus ", r"(?:-\w+ )*\w+/([^\s@]{1,100}+)"),
    (PASSWORD, "convertto-securestring ", r"(?:-string )?(?=[\"'])()"),
    (TOKEN, "vault ", r"(?:login|operator unseal) (?![\w-]+=)()"),
    (PASSWORD, "echo ", r"""["']?[\w.-]{1,40}:([^\s"']{1,200}+)["']? ?\| ?(?:sudo )?chpasswd"""),
    (PASSWORD, "echo ", r"(?:-n )?()\S{1,300}+ ?\| ?(?:sudo -\w*s\b|[^\n;|]{1,200}-(?:stdin|with-token))"),
)  # fmt: skip


def find_placed(text: str, lower: str) -> Iterator[Secret]:
    for role, cue, rest in PLACES:
        if cue in lower:
            yield from _find(text, lower, role, cue, rest)
    if "@tcp(" in lower:  # Go's data source names have no scheme to serve as a cue
        yield from _find(text, lower, PASSWORD, ":", r"""([^\s:"']{1,100})@tcp\(""")


def _find(text: str, lower: str, role: Role, cue: str, rest: str) -> Iterator[Secret]:
    for match in regex(f"(?m){re.escape(cue)}{rest}").finditer(lower):
        if match.re.groups:
            start, end = match.span(1)
        else:
            before = text[max(0, match.start() - 80) : match.start()]
            start, end = match.start() - len(before) + len(before.rstrip(ALPHANUMERIC + "_-.~")), match.end()
        value = Value(text[start:end], start) if end > start else read_value(text, start)
        if value:
            yield from judge(role, value)
