"""What a name says about the value that it is given."""

from functools import lru_cache
from typing import Literal, NamedTuple

from .text import regex, word_set
from .values import DEFAULTS, is_digest, is_literal, is_random, is_wordy

# What a value must look like to count: anything at all, more than plain words, or generated.
Needs = Literal["anything", "symbols", "randomness", "context"]


class Role(NamedTuple):
    kind: str
    needs: Needs  # "context": even a generated value may be no credential


PASSWORD = Role("password", "anything")
TOKEN = Role("token", "symbols")

# Every credential's name contains one of these.
CUES = word_set("pass pw secret token key auth cred sess salt psk _pat jwt bearer mnemonic _login")

_PASSWORD_ENDINGS = ("password", "passwd", "passphrase", "passcode", "passwort")
_PASSWORD_WORDS = word_set(
    "pass pwd pw requirepass masterauth storepass keypass sshpass dbpass dbpwd rootpw bindpw userpass adminpass smtppass "
    "passin passout pgpass"
)
_ACCOUNTS = word_set("db database ssh smtp mail admin user root become sudo redis mysql pg ftp auth proxy ldap login")
_TOKEN_WORDS = word_set("auth authorization pat jwt bearer credential credentials cred creds")
_SESSION_WORDS = word_set("session sessionid sessid phpsessid jsessionid salt")
_SECRET_KEYS = word_set(
    "api secret access private priv auth app application client master encryption encrypt enc signing sign license "
    "licence account subscription service admin shared preshared hmac aes jwt session deploy consumer crypto cipher "
    "webhook integration server storage unseal recovery root write ingest role functions developer sdk security stream"
)
_PLAIN_KEYS = word_set(
    "public pub publishable site cache idempotency partition sort row foreign object bucket s3 map hash index lookup "
    "routing dedup dedupe unique host gpg ssh kms project issue group lock state translation metadata websocket"
)
_PLAIN_TOKENS = word_set(
    "page next prev previous continuation continue pagination cursor sync resume marker start starting delta change "
    "idempotency request cancellation cancel lock lease fencing eos bos pad unk sep cls mask stop special max last "
    "public forward backward design color scroll paging"
)
# After the credential's own word, these leave its meaning alone: SECRET_KEY_BASE, DB_PASSWORD_PROD.
_NEUTRAL = word_set(
    "base value string data b64 base64 hex raw plain plaintext text prod production staging stage dev live test old new "
    "current backup confirm confirmation ro rw v primary secondary"
)
# And these make it a fact about a credential: TOKEN_URL, password_length.
_DESCRIBING = word_set(
    "id ids name names file files path dir url uri endpoint type kind length len size count limit ttl expiry expires "
    "expiration timeout at hash digest sha checksum fingerprint thumbprint prefix suffix hint header field param label "
    "arn ref version algorithm alg method mode format pattern regex policy user username email domain host address "
    "account provider scope source sock socket index uuid guid sid accessor signature tag code error key keys chars "
    "const characters alphabet challenge nonce modulus serial"
)


@lru_cache(maxsize=4096)
def role_of(name: str) -> Role | None:
    words = [word.lower() for word in regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+").findall(name)]
    while len(words) > 1 and words[-1] in _NEUTRAL:
        words.pop()
    if words[-2:] == ["secret", "id"] and words[:-2] in ([], ["vault"], ["role"], ["approle"]):
        return Role("secret", "randomness")
    for last in reversed(range(len(words))):
        if role := _role_of_word(words[last], words[:last], shouted=name.isupper()):
            if last == len(words) - 1:
                return role
            return None if role.needs == "context" or len(words) - last > 3 else Role(role.kind, "randomness")
        if words[last] in _DESCRIBING:
            break
    return None


def _role_of_word(word: str, earlier: list[str], shouted: bool) -> Role | None:
    previous = earlier[-1] if earlier else ""
    if word.endswith(_PASSWORD_ENDINGS):
        if previous in (
            "forgot",
            "show",
            "hide",
            "has",
            "is",
            "use",
            "require",
            "allow",
            "invalid",
            "wrong",
            "missing",
        ):
            return None
        return PASSWORD
    if word in _PASSWORD_WORDS:  # on its own, "pass" is mostly a test's result
        return (
            PASSWORD if (earlier and shouted) or len(word) > 4 or previous in _ACCOUNTS else Role("password", "symbols")
        )
    if word == "mnemonic":  # a wallet's, or an instruction's
        return PASSWORD if shouted else None
    if word == "psk":
        return Role("password", "symbols")
    if word == "secret" and previous in ("existing", "pull", "tls"):  # the name of a Kubernetes object
        return None
    if word.endswith("secret") or word == "secrets":
        return Role("secret", "anything" if earlier and shouted and word != "secrets" else "symbols")
    if word.endswith("token") or word == "tokens":
        if _PLAIN_TOKENS.intersection([previous, word[:-5]]):
            return None
        if {previous, word[:-5]} & {"csrf", "xsrf", "authenticity", "verification", "client"} and not shouted:
            return Role("token", "symbols" if previous == "client" else "context")
        return Role("token", "randomness") if word == "tokens" else TOKEN
    if word.endswith(("key", "keys")):
        qualifier = word.removesuffix("s")[:-3] or previous
        if qualifier in _PLAIN_KEYS or {"public", "publishable"}.intersection(earlier):
            return None
        if qualifier in _SECRET_KEYS:
            return Role("api-key" if qualifier == "api" else "key", "symbols")
        if word in ("key", "keys"):
            return Role(
                "key", "randomness" if (earlier and shouted) or previous in ("primary", "secondary") else "context"
            )
    if word in _TOKEN_WORDS:
        return Role("token", "randomness") if word == "pat" else TOKEN
    if word == "login" and shouted:
        return Role("token", "randomness")
    if word in _SESSION_WORDS:
        return Role(word if word == "salt" else "session", "randomness" if shouted and word != "session" else "context")
    return None


def certainty(role: Role, value: str) -> bool | None:
    """Whether a value in this role is surely a credential (True), may be one (False), or is none (None)."""
    if role.needs == "context":
        return False if len(value) >= 20 and is_random(value) and not is_digest(value) and is_literal(value) else None
    if role.needs == "randomness":
        return True if len(value) >= 12 and is_random(value) and is_literal(value) else None
    if not is_literal(value):
        return None
    if value.lower() in DEFAULTS:
        return False if role.needs == "anything" else None
    if regex(r"[A-Z]{2,}\d?(?:_[A-Z]+\d{0,3}|_\d)+|\d{1,3}|v?\d+(?:\.\d+)+\S*").fullmatch(
        value
    ):  # a variable's name, a count, a version
        return None
    if role.needs == "anything":
        return True if len(value) >= 4 else None
    if is_wordy(value):
        return True if regex(r"[a-z]{20,}").fullmatch(value) else None
    if role.kind in ("password", "secret") or is_random(value):
        return True if len(value) >= 6 else None
    # Tokens are generated, so one that reads well is mostly a test's or a manual's.
    if (
        len(value) < 8
        or value.isdigit()
        or not regex(r"\d").search(value)
        or regex(r"(?i)token|key|test|abc|123").search(value)
    ):
        return None
    return len(value) >= 12 or regex(r"[A-Za-z-]+\d+").fullmatch(value) is None
