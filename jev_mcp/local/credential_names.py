"""What a name says about the value that it is given: the one list of credentials' names."""

from functools import lru_cache
from typing import Literal, NamedTuple

from jev_mcp.local.syntax.words import names, words_in

# What a value must be to count: anything at all, more than plain words, a mixture of letters and digits, or generated.
# With "context", even a generated value may be no credential.
Needs = Literal["anything", "symbols", "mixture", "randomness", "context"]
# The flags that some program takes a password by. Its declaration says which.
PasswordFlag = Literal["-p", "-P", "-a", "-w", "-k", "-N", "-b", "-u", "-U", "--body", "--user", "--proxy-user"]


class Role(NamedTuple):
    kind: str
    needs: Needs


PASSWORD = Role("password", "anything")
TOKEN = Role("token", "symbols")


_TRANSLATED = "kennwort senha contrasena wachtwoord"
# The word as prose and forms spell it, in lower case.
PASSWORD_ABROAD = (
    *("contraseña", "contrasenya", "senha", "palavra-passe", "mot de passe", "passwort", "kennwort", "wachtwoord"),
    *(
        "parola d'ordine",
        "lösenord",
        "passord",
        "adgangskode",
        "salasana",
        "hasło",
        "haslo",
        "heslo",
        "jelszó",
        "şifre",
        "sifre",
    ),
    *(
        "kata sandi",
        "mật khẩu",
        "пароль",
        "парола",
        "密码",
        "密碼",
        "パスワード",
        "비밀번호",
        "كلمة المرور",
        "סיסמה",
        "पासवर्ड",
    ),
)
# Every credential's name contains one of these.
CUES = names(
    f"pass pw secret token key auth cred sess salt psk _pat jwt bearer mnemonic _login _seed pepper {_TRANSLATED}"
)

_ANY = ""
_VARIABLE = "VARIABLE"  # any qualifier, in a name written like AN_ENVIRONMENT_VARIABLE
_OWNER = "OWNER"  # any qualifier that is joined to the noun; one that no earlier row knows is taken for a service
# Before `key`, these make it an ordinary one: small words, things that programs look up, public keys, and `hotkey`.
_ORDINARY = """
    a an and any as at by each for from in is its no of on or per that the their this to with your
    bad duplicate first found get has invalid last missing my new next old prev previous same set unknown using
    action artifact asset attribute blob block build change child chunk column compile component composite config
    content context correlation data dependency dict doc document element entity entry event feature field file filter
    flag folder form frame id image input instance item job label layer list locale log media message model module
    mutation node option order output page param parent part path property query queue range record ref reference
    request resource restore result route rule run s schema search sequence setting shard snapshot source style table
    tag target task test thread trace transaction tree type upload value version view
    customer employee invoice ticket curve dsa ec ecdsa ed eddsa pgp rsa verify verifying hot mon tur
"""

# A role (or None), its nouns, and the qualifiers that must come just before the noun. The first row that fits wins.
_NAMES: tuple[tuple[Role | None, str, str], ...] = (
    (None, "password", "forgot show hide has is no use require allow invalid wrong missing"),
    (PASSWORD, "password passwd passphrase passcode passwort requirepass masterauth storepass keypass sshpass", _ANY),
    (PASSWORD, f"{_TRANSLATED} motdepasse", _ANY),
    (PASSWORD, "passe", "de"),
    (PASSWORD, "dbpass dbpwd rootpw bindpw userpass adminpass smtppass pgpass passin passout", _ANY),
    (PASSWORD, "pass pwd pw", "db database ssh smtp mail admin user root become sudo redis mysql pg ftp auth proxy"),
    (PASSWORD, "pass pwd pw mnemonic", _VARIABLE),
    (Role("password", "symbols"), "pass pwd pw psk", _ANY),
    (Role("password", "mixture"), "passwords passwds passphrases passcodes pwds", _ANY),
    (None, "secret", "existing pull tls"),  # the names of Kubernetes objects
    (Role("secret", "anything"), "secret", _VARIABLE),
    (Role("secret", "symbols"), "secret secrets", _ANY),
    (None, "token tokens", "page next prev previous continuation continue pagination paging cursor scroll marker"),
    (None, "token tokens", "sync resume start starting delta change forward backward idempotency request lock lease"),
    (None, "token tokens", "cancellation cancel fencing public design color unexpected last max"),
    (None, "token tokens", "eos bos pad unk sep cls mask stop special"),
    (TOKEN, "token", _VARIABLE),
    (Role("token", "mixture"), "tokens", _VARIABLE),
    (Role("secret", "symbols"), "credential credentials creds", _VARIABLE),
    (Role("token", "context"), "token", "csrf xsrf authenticity verification"),
    (TOKEN, "token auth oauth authorization jwt bearer credential credentials cred creds", _ANY),
    (Role("token", "randomness"), "tokens pat", _ANY),
    (Role("token", "randomness"), "login", _VARIABLE),
    (None, "key keys", "public pub publishable site host gpg ssh kms websocket cache idempotency dedup dedupe unique"),
    (None, "key keys", "partition sort row foreign object bucket map hash index lookup group lock state"),
    (None, "key keys", "project issue translation metadata"),
    (Role("api-key", "symbols"), "key keys", "api"),
    (Role("key", "symbols"), "key keys", "secret access private priv auth app application client master admin root"),
    (Role("key", "symbols"), "key keys", "encryption encrypt enc signing sign hmac aes jwt crypto cipher session"),
    (Role("key", "symbols"), "key keys", "license licence account subscription service shared preshared deploy sdk"),
    (Role("key", "symbols"), "key keys", "consumer webhook integration server unseal recovery write ingest role"),
    (Role("key", "symbols"), "key keys", "functions developer security stream"),
    (Role("key", "randomness"), "key", "primary secondary storage routing"),
    (Role("key", "randomness"), "key keys salt", _VARIABLE),
    (Role("secret", "randomness"), "seed", "totp otp mfa wallet"),
    (Role("secret", "randomness"), "pepper", _ANY),
    (Role("key", "context"), "key", _ORDINARY),
    (Role("key", "randomness"), "key", _OWNER),
    (Role("key", "context"), "key keys salt", _ANY),
    (Role("session", "randomness"), "session", "op bw vault telegram string"),
    (Role("session", "randomness"), "phpsessid jsessionid", _ANY),
    (Role("session", "context"), "session sessionid sessid", _ANY),
)
# These are also written with no break after their qualifier: PGPASSWORD, apikey.
_ENDINGS = ("password", "passwords", "passwd", "passphrase", "secret", "token", "key")
# After the noun, these leave its meaning alone: SECRET_KEY_BASE, DB_PASSWORD_PROD.
_NEUTRAL = names("""
    base value string data hex raw plain plaintext text prod production staging stage dev live test old new current
    backup confirm confirmation ro rw b v primary secondary
""")
# And these make it a fact about a credential: TOKEN_URL, password_length.
_DESCRIBING = names("""
    id ids name names file files path dir url uri endpoint type kind length len size count limit ttl expiry expires
    expiration timeout at hash digest sha checksum fingerprint thumbprint prefix suffix hint header field param label
    arn ref version algorithm alg method mode format pattern regex policy user username email domain host address
    account provider scope source sock socket index uuid guid sid accessor signature tag code error const chars
    characters alphabet challenge nonce modulus serial integrity commit rev revision public pub etag cursor boundary
""")
_CARRIERS = "DSN DATABASE_UR DB_UR REDIS_UR POSTGRES_UR MONGO_UR MONGODB_UR CONNECTION_STRING WEBHOOK COOKIE"
# What a subcommand or flag may call a credential, as in `show-connection-string`, though no variable does.
SPOKEN_SECRETS = ("connection string", "mnemonic", "seed phrase", "recovery codes", "totp", "sensitive", "unmasked")


def in_lower_case(text: str) -> str:
    """`lower` alone turns the Turkish `İ` into an `i` and a second dot."""
    return text.lower().replace("i\u0307", "i")


@lru_cache(maxsize=4096)
def role_of(name: str) -> Role | None:
    if in_lower_case(name).rstrip(" :*").endswith(PASSWORD_ABROAD):
        return PASSWORD
    # Cached twice, since a dump has many names that differ only in their digits.
    return _role_of_words(tuple(words_in(name)), is_upper=name.isupper(), is_phrase=" " in name)


@lru_cache(maxsize=4096)
def _role_of_words(written: tuple[str, ...], is_upper: bool, is_phrase: bool) -> Role | None:
    words = list(written)
    is_variable = is_upper and words not in (["pass"], ["pwd"], ["key"])
    while len(words) > 1 and words[-1] in _NEUTRAL:
        words.pop()
    if words[-2:] == ["secret", "id"] and words[:-2] in ([], ["vault"], ["role"], ["approle"]):
        return Role("secret", "randomness")
    is_key = words[-1:] == ["key"] or words[-2:] == ["key", "token"]
    if is_key and not {"public", "publishable"}.isdisjoint(words) and "secret" not in words:
        return None
    for distance, (qualifier, word) in enumerate(reversed(list(zip(["", *words], words, strict=False))[-3:])):
        noun = next((ending for ending in _ENDINGS if word.endswith(ending)), word)
        qualifier = word.removesuffix(noun) or qualifier
        has_owner = qualifier and not distance and not is_phrase
        qualifiers = {qualifier, _VARIABLE if is_variable else _ANY, _OWNER if has_owner else _ANY}
        for role, nouns, required in _NAMES:
            if noun in names(nouns) and (required == _ANY or qualifiers & names(required)):
                if not role or not distance:
                    return role
                return None if role.needs == "context" else Role(role.kind, "randomness")
        if word in _DESCRIBING:
            break
    return None


def describes(name: str) -> bool:
    """Whether a name says that its value is an id, an address, a hash or some other public fact."""
    return not _DESCRIBING.isdisjoint(words_in(name))


def holds_credential(variable: str) -> bool:
    """Whether an environment variable is named for a credential, or for an address that carries one."""
    role = role_of(variable)
    return bool(role and role.needs != "context") or any(part in variable.upper() for part in names(_CARRIERS))
