"""Credentials in the lines of particular files and reports."""

from jev_mcp.local.credential_names import PASSWORD, Role

from .rule import HERE, Position, generated

_HASH = Role("password-hash", "anything")
_CRYPT_METHOD = r"(?:[156y7]|2[abxy]|apr1|argon2id?)"
_DATABASE_AND_USER = r"[\w*.-]{1,64}:[\w*.@-]{1,64}:"
_SESSION_COOKIE = r"(?=[\w.-]{0,60}(?:sess|sid|token|auth))\S++"

IN_FILES = (
    Position(
        "A hash in a shadow or htpasswd file",
        _HASH,
        ":$",
        rf"(?<=\w:\$){_CRYPT_METHOD}\$([\w./$=,+]{{20,}}+)",
        ("root:$6$«{a16}${a86}»:19700:0",),
    ),
    Position("An LDAP hash", _HASH, "sha}", r"(?<=[{s]sha\})([a-z0-9+/]{26,}+=*)", ("ann:{SSHA}«{b32}»",)),
    *(
        Position(
            f"The last field of a .pgpass line for port {port}",
            PASSWORD,
            f":{port}:",
            _DATABASE_AND_USER + r"([^\s:]\S{0,200}+)(?=\s*$)",
            (f"db:{port}:shop:app:«Harbor42»",),
            unlike=(f'"arn:aws:logs:{port}:*:log-group:Shop42/*",', '"arn:*:ssm:*:*:opsitem/*",'),
            not_after="arn:",
        )
        for port in ("5432", "*")
    ),
    Position(
        "A key beside a user's name, as in kaggle.json",
        generated("key"),
        '"username":',
        r'\s?"[^"\n]{1,80}",\s{0,20}"key": ?' + HERE,
        ('{"username":"ann","key":"«{h32}»"}',),
        only_with='"key":',
    ),
    Position(
        "Redis's reply about its password",
        PASSWORD,
        '"requirepass"',
        r"\s+2\) " + HERE,
        ('1) "requirepass"\n2) "«Harbor42»"',),
    ),
    Position(
        "An SNMP community",
        PASSWORD,
        "community ",
        r"(?:(?<=snmp-server community )|(?<=r[ow]community ))" + HERE,
        ("snmp-server community «Harbor42» RO", "rwcommunity «Harbor42»"),
        ("the community edition2",),
    ),
    Position("HAProxy's statistics", PASSWORD, "stats auth ", r"[\w.-]{1,64}:" + HERE, ("stats auth ann:«Harbor42»",)),
    Position(
        "A router's password, after the number of its encoding",
        PASSWORD,
        "username ",
        r"\S{1,64}+ (?:privilege \d+ )?(?:secret|password) [05789] " + HERE,
        ("username admin privilege 15 secret 0 «Harbor42»",),
    ),
    Position(
        "A router's enable password",
        PASSWORD,
        "enable ",
        r"(?:secret|password) [05789] " + HERE,
        ("enable secret 5 «Harbor42»",),
    ),
    Position("A Wi-Fi key in netsh", PASSWORD, "key content  ", " *+: " + HERE, ("Key Content   : «Harbor42»",)),
    Position(
        "A header in a variable, as OpenTelemetry has it",
        generated("token"),
        "_headers=",
        r"""["']?[\w-]{1,60}=([\w-]{16,}+)""",
        ("OTLP_HEADERS=x-team=«{a32}»",),
    ),
    Position(
        "A bare `key` in an ini file, unless it is a hash",
        generated("key"),
        "\nkey = ",
        r"(?![0-9a-f-]++\r?$)([\w+/-]{25,}+=*+)\r?$",
        ("[b2]\nkey = «{a32}»",),
        ("[cache]\nkey = {h40}",),
    ),
    Position(
        "Bundler's login for a host",
        PASSWORD,
        "bundle_",
        r'\w{1,80}__(?:com|io|org|net): "?([^\s"]++)',
        ('BUNDLE_GEMS__ACME__COM: "«{h32}»"',),
    ),
    Position(
        "Elasticsearch's report of a new password",
        PASSWORD,
        " successfully reset.",
        r"\s{1,4}+new value: " + HERE,
        ("Password for ann successfully reset.\nNew value: «{a20}»",),
        only_with="password for ",
    ),
    Position(
        "A session in a cookie jar, after TRUE or FALSE and the expiry",
        generated("cookie"),
        "e\t",
        rf"(?<=[us]e\t)\d++\t{_SESSION_COOKIE}\t(\S++)",
        ("acme.io\tFALSE\t/\tTRUE\t0\tsid\t«{a32}»",),
    ),
    Position(
        "The result of Terraform's random_password",
        PASSWORD,
        '"random_password',
        r'[^\0]{0,600}?"result": ?' + HERE,
        ('{"type":"random_password","values":{"result":"«{a20}»"}}',),
    ),
)
