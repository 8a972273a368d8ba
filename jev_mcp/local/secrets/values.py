"""What a value looks like: a stand-in, a reference, random, or something a person chose."""

from .text import DIGITS, LOWER, UPPER, byte_classes, narrow, regex

_CASES = byte_classes(a=LOWER, A=UPPER, d=DIGITS)
_SWITCHES = (b"aA", b"ad", b"da", b"Ad", b"dA")

# Words that stand where a value would: types, constants, and the words of messages about credentials.
NOT_VALUES = frozenset(
    """
    absent accepted again already always any anything apikey argument array ask async attribute auth authentication auto
    await bar basic baz bearer before bigint blank blob bool boolean buffer bytes cannot changed char class command config
    configured const correct created credential credentials current data default defined denied deprecated description
    dict digest disabled double else empty enabled encrypted env environment error exists expired expires external fail
    failed failure false field file float foo foobar forbidden found from function generated given hash hashed header
    here hidden identifier ignored include incorrect inherit input int integer invalid key keychain keyring keys lambda
    length list literal loaded local login mandatory manual match mismatch missing must name needed never new next nil
    none not nothing null nullable number object off omit omitted only option optional options parameter pass passed
    passphrase passwd password passwords plain plaintext present private prompt protected provided public pwd random read
    rejected removed request require required reset response result return revoked rotated same saved secure self
    sensitive set should skipped some something specified stored str string success successful supplied symbol text that
    the this token tokens true type typeof unavailable unchanged undefined unknown unset updated used user username using
    valid value varchar variable verified void weak will with write wrong yes yield
    """.split()  # noqa: SIM905
)

# Passwords that images and tutorials ship with. Whether one guards anything, the text cannot tell.
DEFAULTS = frozenset(
    """
    admin changeit dev development guest mariadb minioadmin mongo mysql postgres rabbitmq redis root secret test testing
    """.split()  # noqa: SIM905
)

_STAND_IN = r"""(?ix)
    example | placeholder | redacted | change[-_ ]?(?:me|this) | replace[-_ ]?(?:me|this|with) | x{5} | \*{3} | \.{3}
    | [\u2026\u2022\u25cf] | (?<![a-z0-9])(?:your|dummy|fake|sample|mock|todo|fixme|insert|invalid|xxx+)(?![a-z0-9])
    | ^(?:your|dummy|fake|mock)[a-z]+\d*$ | [-_]here$ | not[-_]?(?:a[-_]?)?real | ^not[-_]?(?:set|needed|used|required|a[-_])
    | ^(?:my|test|some|the|new|old|wrong|bad|valid)[-_]?(?:[a-z]+[-_])?(?:password|pass|secret|token|(?:api)?key)$
    | ^test[-_][a-z_-]*\d{0,6}$
"""
_FILLER = r"(?i)([a-z0-9])\1{9}|abcdefgh|1234567890|0123456789|a1b2c3d4e5f6g7"
_REFERENCE = r"""(?x)
    \$[{(] | \{\{ | \#\{ | <% | %\( | ^\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+(?:[A-Z][a-z]+)*\d?)(?![a-zA-Z0-9]) [\w.:/>$\[\]-]*$
    | ^\$\d$ | ^%\w+%$ | ^%[-+\#.\d]*[a-z]$ | ^<.*>$ | ^<[A-Za-z_-]+$ | ^\[.*\]$ | ^\(.*\)$ | ^\([a-z]+$ | \{[\w.\[\]!:]*\}
    | ^[:@*&!][a-zA-Z_]+$ | ^__\w+__$ | ^@\w+@$ | ^ENC[\[(] | ^[a-z][a-z0-9+]*://
    | ^(?:arn|env|file|vault|ssm|ref|secret|secretsmanager|keyring|urn|sha\d+): | ^--?[a-z][a-z-]*(?:=|$)
    | ^(?:~|\.\.?|[A-Za-z]:)[/\\] | ^/[a-z_.][a-z0-9_.-]*(?:/|$) | ^/(?:Users|Volumes|Library)/
    | ^[\w./-]+\.(?:pem|key|crt|json|ya?ml|txt|p12|pfx|jks|env|toml|conf|ini|py|[jt]sx?|go|rs|rb|sh|md|html?|gpg|pub)(?::\d+)*$
"""


def is_stand_in(value: str) -> bool:
    """Documentation's placeholders, and values that are already redacted."""
    return bool(regex(_STAND_IN).search(value)) or (len(value) >= 16 and bool(regex(_FILLER).search(value[:80])))


def is_literal(value: str) -> bool:
    """Whether this could be a credential itself, and does not just stand for one or say where one is."""
    return not (
        len(value) < 3
        or value.lower().strip(".!?:") in NOT_VALUES
        or len(set(value)) < 3
        or not narrow(value).translate(_CASES).strip()
        or is_stand_in(value[:200])
        or regex(_REFERENCE).search(value[:200])
    )


def is_random(value: str) -> bool:
    """Generated text switches between cases and digits far more often than names do, and has fewer vowels."""
    if len(value) < 8:
        return False
    sample = narrow(value[:200])
    switches = sum(map(sample.translate(_CASES).count, _SWITCHES))
    if switches >= max(4, 0.3 * len(sample)):
        return True
    if len(sample) < 16 or switches < 2:
        return False
    in_words = sum(map(len, regex(_WORD).findall(value[:200])))
    return in_words < 0.55 * len(sample) or is_digest(value)


_WORD = (
    r"(?:[A-Z]?(?=[a-z]{0,3}[aeiouy])[a-z]{3,}|(?<![A-Za-z0-9])(?=[A-Z]{0,3}[AEIOU])[A-Z]{3,}(?![A-Za-z0-9]))[-_./ ]?"
)


def is_digest(value: str) -> bool:
    """A hash or a UUID: a credential only under a name that leaves no doubt."""
    return bool(regex(r"(?i)(?:0x)?[0-9a-f][0-9a-f:-]{15,}|sha\d+-.+").fullmatch(value))


def is_wordy(value: str) -> bool:
    """Words and nothing else, in any naming style."""
    return bool(regex(r"[A-Za-z_./:-]+").fullmatch(value)) and not is_random(value)


def is_expression(value: str) -> bool:
    """Whether unquoted text reads as source code."""
    code = r"""(?x)
        [!&*(\[{@+-]* (?:[a-z_]{1,2}\d?|[A-Za-z_$][A-Za-z_]+(?:\d{1,3}[A-Za-z_]*)?)
        (?: \( | \[ | <[A-Za-z] | [?!]?\.[A-Za-z_\#] | :: | -> | \{ | \|[|A-Za-z] | \?\? | && | ==?[A-Za-z=] )
        | [(\[{!/\\]
    """
    start = regex(code).match(value)
    if not start:
        return False
    # A generated password can begin like a call, but it does not go on like one.
    return not is_random(value) or bool(regex(r"[!&*(\[{]*[A-Za-z]?[a-z_]{3}|.*[a-z]{5}").match(value[:60]))


def inert_length(value: str) -> int:
    """How much of a value can be masked without hiding anything that a shell would do.

    Passwords contain `;` and `&` too, so an operator ends the value only where a program or a path seems to follow.
    """
    action = r"""(?x)
        \$[({] | \$IFS | `[^`]*` | `[a-z./] | [<>]\(
        | [;&|<>] [\s(]* (?: $(?<![^;]) | [\\"']*(?:[~.]*/|\$[A-Za-z_]\w*$|\.[a-z]{3}
                           | (?:[a-z][a-z_-]+|[A-Z][a-z]+-[A-Z][a-z]+|[A-Za-z]{4,}(?=[./]))\d?(?:[./][\w./-]*)?(?:$|[\s;&|<>)"'\\])))
    """
    first = regex(r"[;&|<>`]|\$[({I]").search(value)
    return first.start() if first and regex(action).search(value) else len(value)
