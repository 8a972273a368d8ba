"""Credentials in addresses and connection strings."""

from jev_mcp.local.credential_names import PASSWORD

from .rule import Position, generated

_USER = r"""[^\s:/"'<>\0]{0,100}+"""
_NO_PORT = r"(?!\d{2,5}[/?#,]|[\w.-]*/@)"  # as in localhost:5173/@vite
_UP_TO_LAST_AT = r"""[^\s"'/\0]{1,300}"""
_WITH_A_SLASH = r"""[^\s"'@\0]{1,100}(?<!/)"""
_HOST = r"@(?=[\w\[${/])"
_SIGNATURE = r"(?:(?<=[?&;6]sig)|(?<=amz-sig)|(?<=goog-sig))(?:nature)?"  # the 6 ends an escaped ampersand
_READABLE_PATH = r"(?:(?:[a-z]{1,16}+|[\d_]{1,22}+)/){0,3}+"
_LONG_PATH = r"(?![0-9a-f-]{36}(?![\w@/]))([\w@/-]{24,400}+)(?!\.\w)"  # not just an id, and no file

IN_URLS = (
    Position(
        "The password before a host",
        PASSWORD,
        "://",
        f"{_USER}:{_NO_PORT}({_UP_TO_LAST_AT}|{_WITH_A_SLASH}){_HOST}",
        ("postgres://app:«{a6}@{a6}»@db/shop", "redis://:«{a6}/{a6}»@cache"),
        ("http://localhost:5173/@vite/client", "postgres://app:${PW}@db"),
    ),
    Position(
        "A token in place of the user",
        generated("token"),
        "://",
        rf"([\w.~%-]{{20,300}}+)(?::(?:x-oauth-basic)?)?{_HOST}",
        ("https://«{h40}»@git.acme.io/shop.git",),
        ("ssh://continuous-integration@git.acme.io",),
    ),
    Position(
        "Oracle's user/password@host",
        PASSWORD,
        "oracle:thin:",
        r"\w{1,60}/([^\s@]{1,100})@",
        ("jdbc:oracle:thin:app/«Harbor42»@db:1521",),
    ),
    Position(
        "Go's data source name, which has no scheme",
        PASSWORD,
        ":",
        r"""([^\s:"']{1,100})@tcp\(""",
        ("app:«Harbor42!»@tcp(db:3306)/shop",),
        only_with="@tcp(",
    ),
    Position(
        "The signature of a signed URL",
        generated("url-signature"),
        "sig",
        _SIGNATURE + r"=([\w%+/=~-]{20,})",
        ("/a.zip?X-Amz-Signature=«{h64}»", "/a?sp=r&sig=«{a30}%3D»"),
    ),
    Position(
        "An authorisation code, or an Azure function's key",
        generated("url-code"),
        "code=",
        r"(?<=[?&]code=)([\w%/=.-]{20,}+)",
        ("/callback?code=«{a30}»&state=1",),
    ),
    Position(
        "A key that is passed as `appid`",
        generated("api-key"),
        "appid=",
        r"(?<=[?&]appid=)([0-9a-f]{32,}+)",
        ("/now?q=Oslo&appid=«{h32}»",),
    ),
    *(
        Position(
            f"The key in the path of a node at {host}",
            generated("api-key"),
            f".{host}/",
            r"(?:ws/)?v\d/([\w-]{20,}+)",
            (f"https://main.{host}/v3/«{{h32}}»",),
        )
        for host in ("infura.io", "alchemy.com")
    ),
    Position(
        "The path of a webhook, which is all that it takes to post there",
        generated("webhook"),
        "hook",
        r"(?:(?<=/hook)s\.[a-z.]{4,40}+|(?<=/webhook)(?:s|b2)?)/" + _READABLE_PATH + _LONG_PATH,
        (
            "https://hooks.slack.com/services/«T{A8}/B{A8}/{a24}»",
            "https://discord.com/api/webhooks/{d18}/«{a68}»",
            "https://acme.io/webhook/«{uuid}@{uuid}/IncomingWebhook/{h32}»",
        ),
        ("https://acme.io/docs/webhooks/webhook-events-and-payloads", "GET /v1/webhooks/{uuid}"),
    ),
    Position(
        "The short path of a Zapier hook",
        generated("webhook"),
        "hooks.zapier.com/",
        r"hooks/catch/([\w/]{12,}+)",
        ("https://hooks.zapier.com/hooks/catch/«{d7}/b3x9k2q»",),
    ),
)
