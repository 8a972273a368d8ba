"""What a value looks like: a stand-in, a reference, random, or something a person chose."""

from .text import DIGITS, LOWER, UPPER, byte_classes, narrow, regex, word_set

_CASES = byte_classes(a=LOWER, A=UPPER, d=DIGITS)
_SWITCHES = (b"aA", b"ad", b"da", b"Ad", b"dA")

# Words that stand where a value would: types, constants, and the words of messages about credentials.
NOT_VALUES = word_set("""
    absent accepted again already always any anything apikey argument array ask async attribute auth authentication
    auto await bar basic baz bearer before bigint blank blob bool boolean buffer bytes cannot changed char class
    command compat config configured const correct created credential credentials current data default defined denied
    deprecated description dict digest disabled double else empty enabled encrypted env environment error exists
    expired expires external fail failed failure false field file files float foo foobar forbidden found from function
    generated given hash hashed header here hidden identifier ignored include incorrect inherit input int integer
    invalid key keychain keyring keys lambda length list literal loaded local login mandatory manual match mismatch
    missing must name needed never new next nil none not nothing null nullable number object off omit omitted only
    option optional options parameter pass passed passphrase passwd password passwort passwords plain plaintext
    present private prompt protected provided public pwd random read rejected removed request require required reset
    response result return revoked rotated same saved secure self sensitive set should skipped some something
    specified stored str string success successful supplied symbol text that the this token tokens true type typeof
    unavailable unchanged undefined unknown unset updated used user username using valid value varchar variable
    verified void weak will with write wrong yes yield
""")

# Passwords that images and tutorials ship with. Whether one guards anything, the text cannot tell.
DEFAULTS = word_set("""
    admin changeit dev development guest mariadb minioadmin mongo mysql postgres rabbitmq redis root secret test
    testing
""")

# NUL marks both ends of the value, so that every branch starts with a literal and the search can skip ahead.
_STAND_IN = r"""(?x)
      example | placeholder | redacted | change[-_ ]?(?:me|this) | replace[-_ ]?(?:me|this|with)
    | not[-_]?(?:a[-_]?)?real | 0000000000 | xxxxx | \*\*\* | \.\.\. | \u2026 | \u2022 | \u25cf | -here\0 | _here\0
    | \0(?:your|dummy|fake|sample|mock|todo|fixme|insert|invalid|xxx+)(?:[^a-z0-9]|[a-z]+\d*\0)
    | -(?:your|dummy|fake|sample|mock|xxx+)[^a-z0-9] | _(?:your|dummy|fake|sample|mock|xxx+)[^a-z0-9]
    | \0(?:generate|enter|paste|put|set|add|use|some|a)[-_][a-z_-]+\d{0,2}\0
    | \0not[-_]?(?:set|needed|used|required|a[-_]) | \0test[-_][a-z_-]*\d{0,6}\0
    | \0(?:my|test|some|the|new|old|wrong|bad|valid)[-_]?(?:[a-z]+[-_])?(?:password|pass|secret|token|(?:api)?key)\0
"""
# Interpolation, format fields and regular expressions, anywhere in a value.
_TEMPLATE = r"""(?x)
      \$[{(] | \{\{ | \#\{\w | <%[= ] | %\(\w+\) | \{(?:[A-Za-z_][\w.\[\]!:]*|\d?)\} | \$(?<=[:)?]\$)[A-Z_]{4,}$
    | \[\^?(?:\\|[^\]]*[aA0]-[zZfF9]) | \\[dws][+*{] | \\x\w\w\\x\w\w
"""
# Variables, markup, addresses, flags, paths, file names, times and quantities.
_REFERENCE = r"""(?x)
      [!`]?\$(?:[A-Z_][A-Z0-9_]*+|[a-z_]++(?:[A-Z][a-z]++)*+\d?)(?![a-zA-Z0-9]) [\w.:/>$\[\]`-]*$ | \$\d$ | %\w+%$
    | __\w+__$ | %[-+\#.\d]*[a-z]$ | [:@*&!](?:[A-Z]?[a-z_]{2,}+)++@?$ | @[A-Z_]+@$
    | \*\(?[a-z-]+\)?\*$ | &(?:lt|\#x?\w+); | <.*>$ | <[A-Za-z_-]+$ | \[.*\]$ | \(.*\)$ | \([a-z]+$ | ENC[\[(]
    | [a-z][a-z0-9+]*:// | (?:arn|npm|env|file|vault|ssm|ref|secret|secretsmanager|keyring|urn|sha\d+):
    | projects/[\w-]+/ | [a-z][\w.+-]*@[a-z][a-z-]+\.[a-z.]{2,}$ | --?[a-z][a-z-]*(?:=|$)
    | (?:~|\.\.?|[A-Za-z]:)[/\\] | /[a-z_.][a-z0-9_.-]*(?:/(?![\w/]*[+=])|$) | /(?:Users|Volumes|Library)/
    | [\w./-]+\.(?:pem|key|crt|pub|gpg|p12|pfx|jks|json|ya?ml|toml|conf|ini|env|txt|md|html?|py|[jt]sx?|go|rs|rb|sh)
      (?::\d+)*$
    | \d{4}-\d\d-\d\d(?:T|$) | \d\d:\d\d | [\d.,/]+(?:[kKmM%]|[mn]?s|[KMG]i?B)$
"""
# Three or more letters that can be pronounced, or a short run of one case between separators.
_WORD = r"""(?x)
    (?: [A-Z]?(?=[a-z]{3})(?:[b-df-hj-np-tv-xz]{0,3}+[aeiouy]{1,3}+)++[b-df-hj-np-tv-xz]{0,3}+ (?<=[a-z])(?![a-z])
      | (?<![A-Za-z0-9]) (?:[A-Z]{1,12}+|[a-z]{1,6}+) \d{0,5}+ (?![A-Za-z0-9]) ) [-_./ ]?
"""
# A name and then a call, an index, an attribute or an operator; or a bracket, a regular expression or arithmetic.
_CODE = r"""(?x)
    [!&*(\[{@+-]* (?:[a-z_]{1,2}\d?|[A-Za-z_$]\w+)
    (?: \( | \[ | <\w | [?!]?\.[A-Za-z_\#] | :: | -> | \{ | \|[|A-Za-z] | \?\? | && | ==[A-Za-z=] | [)\]][:;{)]*$ )
    | [(\[{\\] | [!/*][\^A-Za-z_(\[\\-]*$ | /[\^\[(\\] | \d+<< | 0x[0-9a-fA-F]{1,16}\b | q[qrw]?[/{(] | \w[-+]\d\b
"""
_SURELY_CODE = r"""(?x)
    [a-z]{3}[(\[] | [a-z]{3}\.[a-z]{3} | _[a-z]{4} | [a-z]{2}\([a-z]{3} | \(\) | \\[a-z]\w\w.*\\ | ^0x | ^\(\w+$
    | ^\w+\($ | <\[ | \(\w*$(?<=[A-Z]{3})
"""


def is_stand_in(value: str) -> bool:
    """Documentation's placeholders, and values that are already redacted."""
    return bool(regex(_STAND_IN).search(f"\0{value[:120].lower()}\0"))


def is_literal(value: str) -> bool:
    """Whether this could be a credential itself, and does not just stand for one or say where one is."""
    if len(set(value[:40])) < 3 or value.lower().strip(".!?:`*") in NOT_VALUES or is_stand_in(value):
        return False
    if value.isalnum():
        return True
    sample = value[:200]
    has_words = narrow(sample).translate(_CASES).strip()
    return bool(has_words) and not regex(_TEMPLATE).search(sample) and not regex(_REFERENCE).match(sample)


def is_random(value: str) -> bool:
    """Generated text keeps switching between cases and digits, and little of it can be pronounced."""
    if len(value) < 8:
        return False
    sample = value[:100]
    switches = sum(map(narrow(sample).translate(_CASES).count, _SWITCHES)) / len(sample)
    if switches * len(sample) < 2:
        return False
    if switches >= 0.4 or is_digest(sample):
        return True
    in_words = sum(map(len, regex(_WORD).findall(sample))) / len(sample)
    return in_words < (0.3 if len(sample) >= 12 else 0) + 1.5 * switches


def is_digest(value: str) -> bool:
    """A hash or a UUID: a credential only under a name that leaves no doubt."""
    return bool(regex(r"(?i)(?:0x|(?:[a-z]{1,20}+[-_]){1,4})?[0-9a-f][0-9a-f:-]{15,}|sha\d+-.+").fullmatch(value))


def is_wordy(value: str) -> bool:
    """Words and nothing else, in any naming style."""
    return bool(regex(r"[A-Za-z_./:-]+").fullmatch(value)) and not is_random(value)


def is_expression(value: str) -> bool:
    """Whether unquoted text reads as source code."""
    if not regex(_CODE).match(value):
        return False
    # A generated password can begin like a call, but it does not go on like one.
    return not is_random(value) or bool(regex(_SURELY_CODE).search(value[:80]))
