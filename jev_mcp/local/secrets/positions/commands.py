"""Credentials among a program's arguments that no flag names."""

from jev_mcp.local.credential_names import PASSWORD, TOKEN

from .rule import HERE, SAME_COMMAND, STRING_HERE, WORD, Position, generated

_BATCH_AND_NO_FILE = r"[a-z]*(?:n[a-z]*b|b[a-z]*n)[a-z]* "
_BATCH_AND_FILE = rf"[a-z]*b[a-z]* {WORD}"
_READS_A_PASSWORD = r"(?:sudo -\w*s\b|[^\n;|]{1,200}-(?:stdin|with-token))"

IN_COMMANDS = (
    Position(
        "htpasswd in batch mode",
        PASSWORD,
        "htpasswd -",
        f"(?:{_BATCH_AND_NO_FILE}|{_BATCH_AND_FILE}){WORD}{HERE}",
        ("htpasswd -nb ann «Harbor42»", "htpasswd -bc users ann «Harbor42»"),
        ("htpasswd -c users ann42",),
    ),
    Position(
        "A RabbitMQ user",
        PASSWORD,
        "rabbitmqctl ",
        f"(?:add_user|change_password) {WORD}{HERE}",
        ("rabbitmqctl add_user ann «Harbor42»",),
    ),
    Position(
        "A MinIO alias",
        PASSWORD,
        "mc alias set ",
        WORD * 3 + HERE,
        ("mc alias set s3 https://s3.acme.io ann «Harbor42»",),
    ),
    Position(
        "A new Windows user",
        PASSWORD,
        "net user ",
        rf"(?<!\wnet user ){WORD}(?=\S+ /add){HERE}",
        ("net user ann «Harbor42» /add",),
    ),
    Position(
        "A Wi-Fi network",
        PASSWORD,
        "nmcli ",
        f"{SAME_COMMAND} password {HERE}",
        ("nmcli dev wifi connect home password «winterharbor»",),
        only_with=" password ",
    ),
    Position(
        "A literal in a new Kubernetes Secret",
        generated("secret"),
        "create secret ",
        rf"{SAME_COMMAND}--from-literal[= ][\w.-]++={HERE}",
        ("kubectl create secret generic db --from-literal=main=«{a32}»",),
    ),
    Position("lftp's user,password", PASSWORD, "lftp ", r"-u [\w.@-]{1,80}," + HERE, ("lftp -u ann,«Harbor42» host",)),
    Position(
        "SQL*Plus's user/password",
        PASSWORD,
        "sqlplus ",
        r"(?:-\w+ )*\w+/([^\s@]{1,100}+)",
        ("sqlplus -s app/«Harbor42»@db",),
    ),
    Position(
        "A PowerShell secure string",
        PASSWORD,
        "convertto-securestring ",
        "(?:-string )?" + STRING_HERE,
        ("ConvertTo-SecureString '«Harbor42»' -AsPlainText",),
    ),
    Position(
        "A Vault token or unseal key",
        TOKEN,
        "vault ",
        r"(?:login|operator unseal) (?![\w-]+=)" + HERE,
        ("vault login «{a24}»",),
        ("vault login role=ci2027deploy",),
    ),
    Position(
        "user:password piped into chpasswd",
        PASSWORD,
        "echo ",
        r"""["']?[\w.-]{1,40}:([^\s"']{1,200}+)["']? ?\| ?(?:sudo )?chpasswd""",
        ("echo 'ann:«Harbor42»' | sudo chpasswd",),
    ),
    Position(
        "A word piped into a program that reads a password",
        PASSWORD,
        "echo ",
        rf"""(?:-n )?{HERE}(?:'[^'\n]{{1,300}}+'|"[^"\n]{{1,300}}+"|\S{{1,300}}+) ?\| ?{_READS_A_PASSWORD}""",
        ("echo «Harbor42» | sudo -S ls", "echo '«Blue Horse42»' | docker login --password-stdin"),
    ),
)
