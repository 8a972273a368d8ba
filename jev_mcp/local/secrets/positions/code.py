"""Credentials in SQL statements, and among the arguments of a call."""

from jev_mcp.local.credential_names import PASSWORD, Role

from .rule import FIRST_STRING, HERE, STRING_HERE, Position

_CHOSEN_PASSWORD = Role("password", "symbols")
_SIGNING_SECRET = Role("secret", "symbols")
_PAYLOAD = r"(?:\w++|\{[^{}]{0,200}+\})"
_STRING_WITH_A_DIGIT = r"""["'](?!password)[^\s"']{0,60}\d[^\s"']{0,60}["']"""

IN_CODE = (
    Position(
        "MySQL's and Oracle's IDENTIFIED BY",
        PASSWORD,
        "identified ",
        r"""(?:with \w+ )?by (?:password )?(?='|"\S+";)""" + HERE,
        ("CREATE USER app IDENTIFIED BY '«Harbor42»';",),
        ('a node is identified by "name2" here',),
    ),
    Position(
        "PostgreSQL's WITH PASSWORD",
        PASSWORD,
        " password '",
        r"(?:(?<=with password ')|(?<=login password ')|(?<=encrypted password '))([^'\n]{1,200}+)'",
        ("alter role app with password '«winterharbor»';",),
    ),
    Position(
        "A user and a password given to a call that authenticates",
        PASSWORD,
        "auth",
        r'(?:\(|=\(|entication\(|" )' + FIRST_STRING + STRING_HERE,
        ('get(url, auth=("ann", "«Harbor42»"))', 'HTTPBasicAuth("ann", "«Harbor42»")'),
    ),
    Position(
        "AUTH as Redis's monitor shows it",
        PASSWORD,
        '"auth" "',
        r'(?:\w+" ")?([^\s"]++)"$',
        ('[0 10.0.0.1:5000] "AUTH" "ann" "«Harbor42»"',),
    ),
    Position(
        "The third argument after a JDBC address",
        PASSWORD,
        '"jdbc:',
        r'[^"\n]{1,300}", ?"[^"\n]{1,80}", ?(?=")' + HERE,
        ('getConnection("jdbc:mysql://db/shop", "root", "«Harbor42»")',),
    ),
    *(
        Position(
            f"`user / password` after the word {word}",
            _CHOSEN_PASSWORD,
            word,
            r"[a-z :]{1,24} [\w@.-]{1,60} / " + HERE,
            (f"{word} for all: ann / «Harbor42»",),
        )
        for word in ("login", "credentials")
    ),
    Position(
        "The second argument of `login`",
        PASSWORD,
        ".login(",
        FIRST_STRING + STRING_HERE,
        ('smtp.login("ann", "«Harbor42»")',),
    ),
    Position(
        "The second argument of a credential's constructor",
        _CHOSEN_PASSWORD,
        "credential",
        r"s?\(" + FIRST_STRING + STRING_HERE,
        ('new NetworkCredential("svc", "«Harbor42»")',),
    ),
    Position(
        "The secret that signs a JWT",
        _SIGNING_SECRET,
        "jwt.",
        rf"(?:sign|verify|encode|decode)\({_PAYLOAD}, ?{STRING_HERE}",
        ("jwt.sign({ id }, '«{a32}»')",),
    ),
    Position(
        "The key of an HMAC",
        _SIGNING_SECRET,
        "createhmac(",
        FIRST_STRING + STRING_HERE,
        ("createHmac('sha256', '«{a32}»')",),
    ),
    Position(
        "The field `password` of a form, as a tuple",
        PASSWORD,
        "password",
        rf"""(?<=\(["']password)["'], (?={_STRING_WITH_A_DIGIT}\)){HERE}""",
        ("add('password', '«harbor7»')",),
        ("('password', 'password2')",),
    ),
    Position(
        "A password in a Redis ACL",
        PASSWORD,
        "acl setuser ",
        r"[^\n>]{1,200}+>([^\s>]++)",
        ("ACL SETUSER app on >«Harbor42» ~*",),
    ),
)
