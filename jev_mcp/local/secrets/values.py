"""What a value looks like: a stand-in, a reference, random, or something a person chose."""

from .shapes import Part, Shape, Whole
from .text import DIGITS, LOWER, UPPER, byte_classes, narrow, word_set

_CASES = byte_classes(a=LOWER, A=UPPER, d=DIGITS)
_SWITCHES = (b"aA", b"ad", b"da", b"Ad", b"dA")
_LETTERS = byte_classes(v="aeiouAEIOU", r="jkqvwxzJKQVWXZ")  # vowels, and letters that are rare in words

# Words that stand where a value would: types, constants, and the words of messages about credentials.
NOT_VALUES = word_set("""
    absent accepted again already always any anything apikey argument array ask async attribute auth authentication
    auto await bar basic baz bearer before bigint blank blob bool boolean buffer bytes cannot changed char class
    command compat config configured const correct created credential credentials current data default defined denied
    deprecated description dict digest disabled double else empty enabled encrypted env environment error exists
    expired expires external fail failed failure false field file files float foo foobar forbidden found from function
    generated given hash hashed header here hidden identifier ignored include incomplete incorrect inherit input int
    integer invalid key keychain keyring keys lambda length list literal loaded local login mandatory manual match
    mismatch missing must name needed never new next nil none not nothing null nullable number object off omit omitted
    only option optional options parameter pass passed passphrase passwd password passwort passwords plain plaintext
    present private prompt protected provided public pwd random read rejected removed request require required reset
    response result return revoked rotated same saved secure self sensitive set should skipped some something
    specified stored str string success successful supplied symbol text that the this token tokens true type typeof
    unavailable unchanged undefined unknown unset updated used user username using valid value varchar variable
    verified void weak will with write wrong yes yield contrasena kennwort senha wachtwoord
""")

# Passwords that images and tutorials ship with. Whether one guards anything, the text cannot tell.
DEFAULTS = word_set("""
    admin changeit dev development guest mariadb minioadmin mongo mysql postgres rabbitmq redis root secret test
    testing
""")

_FAKE = "(?:your|dummy|fake|sample|mock|xxx+)"
# In lower case and between two NULs, so that every branch starts with a literal and the search can skip ahead.
_STAND_IN = Part.any_of(
    Part("a word for a stand-in", r"example|placeholder|redacted|not[-_]?(?:a[-_]?)?real", "an-example-1"),
    Part("a request to change it", r"change[-_ ]?(?:me|this)|replace[-_ ]?(?:me|this|with)", "changeme1"),
    Part("filler", r"0000000000|xxxxx|\*\*\*|\.\.\.|\u2026|\u2022|\u25cf", "sk-...", "gho_****"),
    Part("an ending that says where it goes", r"-here\0|_here\0| here\0", "key-goes-here\0"),
    Part(
        "a first word that disowns it", rf"\0(?:{_FAKE}|todo|fixme|insert|invalid)(?:[^a-z0-9]|[a-z]+\d*\0)", "\0fake-1"
    ),
    Part("a later word that disowns it", rf"-{_FAKE}[^a-z0-9]|_{_FAKE}[^a-z0-9]", "sk-your-key"),
    Part("an instruction", r"\0(?:generate|enter|paste|put|set|add|use|some|a)[-_][a-z_-]+\d{0,2}\0", "\0put-it-in\0"),
    Part("a note that there is none", r"\0not[-_]?(?:set|needed|used|required|a[-_])", "\0not-needed"),
    Part("a test's value", r"\0test[-_][a-z_-]*\d{0,6}\0", "\0test-api-key-123\0"),
    Part(
        "a description of a credential",
        r"\0(?:my|test|some|the|new|old|wrong|bad|valid)[-_]?(?:[a-z]+[-_])?(?:password|pass|pw|secret|token|(?:api)?key)\0",
        "\0my-db-password\0",
    ),
)
_TEMPLATE = Part.any_of(
    Part("interpolation", r"\$[{(]|\{\{|#\{\w|<%[= ]", "a${b}", "{{ b }}", "#{b}", "<%= b %>"),
    Part("a format field", r"%\(\w+\)|%\d*\.\d*f|\{(?:[A-Za-z_][\w.\[\]!:]*|\d?)\}", "%(pw)s", "a{self.pw}", "{0}"),
    Part("a variable at the end", r"\$(?<=[:)?]\$)[A-Z_]{4,}$", "ann:$PASSWORD"),
    Part("a regular expression", r"\[\^?(?:\\|[^\]]*[aA0]-[zZfF9])|\\[dws][+*{]", "[a-z]+", r"\w+"),
    Part("escaped bytes", r"\\x\w\w(?:\\x\w\w|$)", r"\x00\x01"),
)
_VARIABLE_NAME = r"(?:[A-Z_][A-Z0-9_]*+|[a-z_]++(?:[A-Z][a-z]++)*+\d?)(?![a-zA-Z0-9])"
_EXTENSION = r"(?:pem|key|crt|pub|gpg|p12|pfx|jks|json|ya?ml|toml|conf|ini|env|txt|md|html?|py|[jt]sx?|go|rs|rb|sh)"
_REFERENCE = Shape.any_of(
    Shape(
        "a variable of a shell or PHP",
        rf"""[!`'"]?\${_VARIABLE_NAME}[\w.:/>$\[\]`'"-]*$|\$\d$""",
        *("$DB_PASSWORD", "$this->password", "'$PW'", "$1"),
        unlike=("$ecr3tPw",),
    ),
    Shape("a variable of cmd or of a build", r"%\w+%$|__\w+__$|@[A-Z_]+@$", "%PW%", "__PW__", "@PW@"),
    Shape("printf's fields", r"(?:%[-+#.\d]*[a-z](?:\\[nrt]|[^\w%])*+)++$", "%s", "%s:%s", r"%-8s\n", unlike=("%s9K",)),
    Shape("a symbol, a parameter or a YAML alias", r"[:@*&!](?:[A-Z]?[a-z_]{2,}+)++@?$", ":password", "*db_password"),
    Shape("a hint in markup", r"\*\(?[a-z-]+\)?\*$|&(?:lt|#x?\w+);|<.*>$|<[A-Za-z_-]+$", "*(hidden)*", "<pw>", "&lt;a"),
    Shape("a hint in brackets", r"\[.*\]$|\(.*\)$|\([a-z]+$", "[FILTERED]", "(sensitive"),
    Shape("an encrypted value", r"ENC[\[(]", "ENC[AES256_GCM,data:"),
    Shape("an address", r"[a-z][a-z0-9+]*://|[a-z][\w.+-]*@[a-z][a-z-]+\.[a-z.]{2,}$", "op://a/b", "ann@acme.io"),
    Shape(
        "where a store keeps it",
        r"(?:arn|npm|env|file|vault|ssm|ref|secret|secretsmanager|keyring|urn|sha\d+):|projects/[\w-]+/",
        *("env:PW", "projects/shop/secrets/db"),
    ),
    Shape("a path into data", r"(?:[A-Z]?[a-z]{2,}+\.?)++\[(?:-?\d+|\*)?\]\.[A-Za-z]+$", "Jobs[-1].JobId"),
    Shape("the next flag", r"--?[a-z][a-z-]*(?:=|$)", "--verbose"),
    Shape(
        "a path",
        r"(?:~|\.\.?|[A-Za-z]:)[/\\]|/[a-z_.][a-z0-9_.-]*(?:/(?![\w/]*[+=])|$)|/(?:Users|Volumes|Library)/",
        *("~/.pw", "/run/secrets/db"),
        unlike=("/ab/xK9+p=",),
    ),
    Shape("a file, perhaps with a line's number", rf"[\w./-]+\.{_EXTENSION}(?::\d+)*$", "certs/a.pem", "a.py:12"),
    Shape("a date or time", r"\d{4}-\d\d-\d\d(?:T|$)|\d\d:\d\d", "2027-01-02", "10:00"),
    Shape("a quantity", r"[\d.,/]+(?:[kKmM%]|[mn]?s|[KMG]i?B)$", "1.5k", "300ms"),
)
_CONSONANTS = "[b-df-hj-np-tv-xz]{0,3}+"
_WORD = Part.any_of(
    Part(
        "three or more letters that can be pronounced",
        rf"[A-Z]?(?=[a-z]{{3}})(?:{_CONSONANTS}[aeiouy]{{1,3}}+)++{_CONSONANTS}(?<=[a-z])(?![a-z])[-_./ ]?",
        "Harbor",
        unlike=("xkqz",),
    ),
    Part(
        "a short run of one case between separators",
        r"(?<![A-Za-z0-9])(?:[A-Z]{1,12}+|[a-z]{1,6}+)\d{0,5}+(?![A-Za-z0-9])[-_./ ]?",
        *("HTTP2", "pkcs12"),
    ),
)
_HUMPS = Whole(
    "a name in camel case",
    r"[_$]*+(?:[a-z]++|[A-Z]{1,5}\d?(?=[A-Z][a-z]))?(?:(?:[A-Z][a-z]{2,}+|I[dfnps]|Db|To|O[fnr]|By|A[st]|[A-Z]{2,5}(?![a-z]))\d{0,3}+)++",
    *("isApiKeyProvider", "toBase64Url", "getAWSToken"),
    unlike=("xKpQz7Lm",),
)
_NAME_OF_A_KEY = Part("the name of a key's class", r"(?:Private|Public)Key|[a-z]{4}Key\b", "Ed448PrivateKey")
_DIGEST = Whole.any_of(
    Whole(
        "hex digits, perhaps after a few words",
        r"(?i:(?:0x|(?:[a-z]{1,20}+[-_]){1,4})?[0-9a-f][0-9a-f:-]{15,})",
        "{uuid}",
    ),
    Whole("a hash that names its method", r"(?i:sha\d+-.+)", "sha512-{b86}"),
)
_WORDS = Whole("letters and what joins them", r"[A-Za-z_./:-]+", "same-origin")
_NAME = r"[!&*(\[{@+-]*(?:[A-Za-z_]{1,2}\d?|[A-Za-z_$][\w$]+)"
_CODE = Shape.any_of(
    Shape(
        "a call, an index or a type's parameter", _NAME + r"(?:[(\[{]|<[\w\[{\"]|<$)", "getpass()", "a[0]", "Vec<u8>"
    ),
    Shape("an attribute", _NAME + r"(?:[?!]?\.[A-Za-z_#]|::|->)", "config?.key", "utils$1.get", "Foo::new"),
    Shape("an operator", _NAME + r"(?:\|[|A-Za-z]|\?\?|&&|==[A-Za-z=])", "a||b", "a??b"),
    Shape("the end of a call", _NAME + r"[)\]][:;{)]*$|[\w$]{1,2}\}[),;}]", "pw):", "X}),f"),
    Shape("an opening bracket or an escape", r"[(\[{\\]", "(a"),
    Shape("a negation or a pointer", r"[!/*]!?[\^A-Za-z_(\[\\-]*$", "!!ok", "*pw"),
    Shape("true or false, minified", r"![01][},;)]", "!0}"),
    Shape("a regular expression, or Perl's quotes", r"/[\^\[(\\]|q[qrw]?[/{(]", "/^a/", "qw(a)"),
    Shape("arithmetic", r"\d+<<|0x[0-9a-fA-F]{1,16}\b|\w[-+]\d\b", "1<<4", "0xFF", "n+1"),
    Shape("a name that a bundler has numbered", r"[A-Za-z_]{3,}+(?:\$\d)++$", "writeKey$1"),
)
_SURELY_CODE = Part.any_of(
    Part(
        "a word that is called or indexed",
        r"[a-z]{3}(?:\$\d)?[(\[]|[a-z]{2}\([a-z]{3}|\(\)|^\w+\($|<\[|[a-z]{4}<",
        "get(",
        "x()",
    ),
    Part("a generic type", r"^_?(?:[A-Z][a-z]{2,}+){2,}+\[", "_HasTag["),
    Part("words joined as in a name", r"[a-z]{3}(?:\$\d)*\.[A-Za-z][a-z]{2}|_[a-z]{4}", "cfg.key", "a_name"),
    Part("an open bracket", r"^\(\w+$|\(\w*$(?<=[A-Z]{3})|\}\)[,;]", "(xK9", "f(KEY", "X}),"),
    Part("escapes, or a hex number", r"\\[a-z]\w\w.*\\|^0x", r"\x00a\n", "0xA1"),
)


def is_stand_in(value: str) -> bool:
    """Documentation's placeholders, and values that are already redacted."""
    if len(value) >= 16 and value.count(value[len(value) // 2]) > 0.6 * len(value) and len(set(value)) < 14:
        return True
    return bool(_STAND_IN.fits(f"\0{value[:120].lower()}\0"))


def is_literal(value: str) -> bool:
    """Whether this could be a credential itself, and does not just stand for one or say where one is."""
    if len(set(value[:40])) < 3 or value.lower().strip(".!?:`*") in NOT_VALUES or is_stand_in(value):
        return False
    if value.isalnum():
        return True
    sample = value[:200]
    has_words = narrow(sample).translate(_CASES).strip()
    return bool(has_words) and not _TEMPLATE.fits(sample) and not _REFERENCE.fits(sample)


def is_random(value: str) -> bool:
    """Generated text keeps switching between cases and digits, and little of it can be pronounced."""
    if len(value) < 8:
        return False
    sample = value[:100]
    switches = sum(map(narrow(sample).translate(_CASES).count, _SWITCHES)) / len(sample)
    if switches * len(sample) < 2:  # drawn from letters of one case, or from digits
        return len(sample) >= 16 and sample.isalnum() and (_has_rare_letters(sample) or _is_long_number(sample))
    if "Key" in sample and _NAME_OF_A_KEY.fits(sample):
        return False
    if switches >= 0.4 or is_digest(sample):
        return True
    if _HUMPS.fits(sample) and not _has_rare_letters(sample):
        return False
    if len(sample) >= 16 and sample.isalnum() and not _HUMPS.fits(sample) and _has_rare_letters(sample):
        return True
    in_words = sum(len(word[0]) for word in _WORD.each(sample)) / len(sample)
    return in_words < (0.3 if len(sample) >= 12 else 0) + 1.5 * switches


def _has_rare_letters(text: str) -> bool:
    """Words have about six vowels to each of j, k, q, v, w, x and z, and letters drawn by chance have under one."""
    letters = narrow(text).translate(_LETTERS)
    return 2 * letters.count(b"r") > letters.count(b"v") and letters.count(b"r") > 2 and "abcdef" not in text.lower()


def _is_long_number(text: str) -> bool:
    """Longer than any count, time or 64-bit id, and not just counting up."""
    return len(text) >= 24 and sum(map(str.isdigit, text)) >= len(text) - 4 and "1234567" not in text


def is_digest(value: str) -> bool:
    """A hash or a UUID: a credential only under a name that leaves no doubt."""
    return bool(_DIGEST.fits(value))


def is_wordy(value: str) -> bool:
    """Words and nothing else, in any naming style."""
    return bool(_WORDS.fits(value)) and not is_random(value)


def is_expression(value: str) -> bool:
    """Whether unquoted text reads as source code."""
    # A generated password can begin like a call, but it does not go on like one.
    return bool(_CODE.fits(value)) and (not is_random(value) or bool(_SURELY_CODE.fits(value[:80])))
