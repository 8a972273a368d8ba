"""Credentials after a short flag, whose meaning depends on the program."""

from collections.abc import Iterator

from jev_mcp.local.credential_names import PASSWORD

from .certainty import judge
from .reading import Value, read_value
from .text import Secret, line_before, regex

# For each flag, the words that make it take a password. Long flags need no table: their names say it.
_SEPARATE = {
    "-p": "sshpass login mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell twine 7z 7za "
    "unlock-keychain create-keychain mosquitto_pub mosquitto_sub rabbitmqadmin xfreerdp rdesktop",
    "-P": "sqlcmd bcp ipmitool zip unzip mosquitto_pub mosquitto_sub",
    "-a": "redis-cli valkey-cli keydb-cli",
    "-w": "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd add-generic-password",
    "-k": "enc",
    "-N": "ssh-keygen",
    "-b": "secret",
    "--body": "secret",
}
_ATTACHED = {"-p": "mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlpump mariadb mariadb-dump mariadb-admin"}
_AFTER_USER = {"-u": "curl", "--user": "curl", "--proxy-user": "curl", "-U": "curl smbclient", "-a": "http https xh"}
_FLAGS = sorted({*_SEPARATE, *_ATTACHED, *_AFTER_USER})


def find_flagged(text: str) -> Iterator[Secret]:
    # The first test spares a long text a search for each flag, and the second spares a short one the compiling.
    if " -" not in text or (len(text) < 2000 and not any(f" {flag}" in text for flag in _FLAGS)):
        return
    for flag in regex(f" ({'|'.join(_FLAGS)})([ =]?)").finditer(text):
        name, words = flag[1], _words_before(text, flag.start())
        if name.startswith("--") and not flag[2]:
            continue
        attached = not flag[2] and _names_any(_ATTACHED, name, words)
        after_user = _names_any(_AFTER_USER, name, words)
        # Once sshpass has its password, a later -p is the port of ssh.
        if not (attached or after_user or (_names_any(_SEPARATE, name, words) and name not in words)):
            continue
        value = read_value(text, flag.end())
        if value and after_user:
            value = _after_user(value)
        if value and (value.quoted or not value.text.startswith("-")):
            yield from judge(PASSWORD, value)


def _words_before(text: str, at: int) -> set[str]:
    """The words of the command so far, across continued lines."""
    line = line_before(text[max(0, at - 300) : at].replace("\\\n", " "), 300)
    for operator in (" && ", "; ", " | "):
        line = line.rpartition(operator)[2]
    for mark in "/\"'(:=":
        line = line.replace(mark, " ")
    return set(line.split())


def _names_any(table: dict[str, str], flag: str, words: set[str]) -> bool:
    return not words.isdisjoint(table.get(flag, "").split())


def _after_user(value: Value) -> Value | None:
    """The password of `user:password`, or the key of `key:`."""
    parts = regex(r"[^:%]*[:%](.+)|(.{20,}):").fullmatch(value.text)
    return parts and Value(parts[parts.lastindex or 0], value.start + parts.start(parts.lastindex or 0), value.quoted)
