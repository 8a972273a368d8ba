"""Tokens of vendors that no table lists: a short prefix, and then a long random body."""

from jev_mcp.local.credential_names import describes, role_of

from .shapes import Ending, Part, Shape, Whole
from .text import Secret, line_before, word_set
from .values import is_random, is_stand_in

_PART = r"(?:[a-z][a-z\d]{0,11}+|[A-Z][A-Z\d]{0,11}+|\d{1,12}+)"
_BODY = r"[A-Za-z0-9][\w+/-]{19,}+(?:\.[\w+/-]{8,}+)*+=*+"
_PREFIXED = Shape(
    "up to four short words, each in one case, and then a body",
    rf"(?P<prefix>(?=[A-Za-z])(?:{_PART}[_.-]){{1,4}})(?P<body>{_BODY})(?![(\[]|\.\w)",
    *("acme_live_{a32}", "ACME1-{a32}", "eu1.{b60}"),
    unlike=("chunk-{a32}.js", "a_{a12}"),
)
_DOTTED = Shape(
    "a signed token: three long parts with dots between them",
    r"(?P<prefix>)(?P<body>[\w-]{20,}+(?:\.[\w-]{16,}+){2,4}+)(?![(\[/]|\.\w)",
    "{a30}.{a60}.{a40}",
)
_HEX = Whole(
    "hex digits, or words and a UUID", r"[0-9a-fA-F_-]+|.*(?:-[0-9a-f]{4}){2}-[0-9a-f]{12}.*", "{h32}", "{uuid}-end"
)
_NO_TOKEN = Part.any_of(
    Part("a folder or file after the body", r"/(?:[a-z_-]{3,}+(?:/|$)|$)", "/index"),
    Part("counting, or the alphabet", r"1234567|(?i:abcdefg)", "a0123456789"),
)
_PREFIX_WORD = Part("a word of a prefix", r"[a-z]++", "sk")
_NAME_BEFORE = Ending(
    "a name that it is the value of", r"""(?<![\w-])([\w-]++)\\?["']? ?[:=] ?\\?["']?[_-]*""", '"id": "', "sha256=-"
)

_SAYS_CREDENTIAL = word_set("""
    access ak api apikey at auth bearer key live pak pat priv private prod rk rt sa sak sandbox sec secret sk tk tkn tok
    token
""")
# What the ids of common interfaces, hashes and public keys start with.
_SAYS_OTHERWISE = word_set("""
    acct acc account agent app arn asset assets asst attempt batch blob branch bucket build bundle cache call cert ch
    chat chatcmpl checksum chunk client cmpl commit container conv conversation cs cursor cus customer data deploy
    deployment device did digest doc dpl entity etag event evt fc file fingerprint folder fp func gen gid hash hook id
    image img index inv invoice item job layer log md message model module msg node nonce obj object op order org page
    payment phc pi pm pod price prj product proj project pub public ref req request res resp response rev row rs run
    sha sig signature snap snapshot span srvtoolu ssh step sub table task team temp tenant test thread tmp tool toolu
    tooluse trace tx txn uid upload user usr uuid var version vol volume vs workspace wrkspc ws
""")
_PUBLISHABLE = ("pk_live_", "pk_test_", "pk.")
_SHORTEST_UNMARKED = 30  # ids have up to 29 characters after their prefix

EXAMPLES = ("«acme_{a32}»", "«acme_live_{a20}»", "«ACME1-{a30}»", "«acme_sk_{h32}»", "«eu1.{a40}+/{a20}»")
UNLIKE = (
    *("msg_{a40}", "acme_{a24}", "acme-{h40}", "pk_live_{a40}", "sha512-{b86}==", '{"id": "acme_{a32}"}'),
    *("/tmp/acme_{a32}", "acme_{a32}.json", "acme_getApplicationDefaultCredentialsProvider2", "acme_" + "x" * 32),
)


def prefixed_at(text: str, at: int) -> Secret | None:
    token = _PREFIXED.fits(text, at) or _DOTTED.fits(text, at)
    if not token or text.endswith(("/", "+", "@", "$", "#"), 0, at) or token[0].startswith(_PUBLISHABLE):
        return None
    body = token["body"][:200]
    if not is_random(body) or is_stand_in(token[0]) or _NO_TOKEN.fits(body) or _is_named_otherwise(text, at):
        return None
    if len(set(token[0])) == len(token[0]) >= 62:  # an alphabet
        return None
    sure = _certainty(token["prefix"].lower(), body)
    return None if sure is None else Secret("token", at, token.end(), sure)


def _certainty(prefix: str, body: str) -> bool | None:
    words = [word[0] for word in _PREFIX_WORD.each(prefix)]
    is_hex = _HEX.fits(body)
    if not (is_hex or any(is_random(run) for run in body.replace("-", "_").split("_") if len(run) >= 12)):
        return None  # a long name with a few digits in it
    if not _SAYS_CREDENTIAL.isdisjoint(words[-2:]) or "test" in words[1:]:
        return None if is_hex and (len(body) < 32 or not _SAYS_OTHERWISE.isdisjoint(words[:1])) else True
    if len(body) < _SHORTEST_UNMARKED or not _SAYS_OTHERWISE.isdisjoint(words):
        return None
    if is_hex:  # as likely a hash under a name that is not listed
        return False if prefix.endswith("_") and len(words) <= 2 and body.isalnum() else None
    return True


def _is_named_otherwise(text: str, at: int) -> bool:
    """Whether the name before it makes it an id, a cursor or a key that is no credential."""
    named = _NAME_BEFORE.fits(line_before(text, at, 60))
    if not named or role_of(named[1]):
        return False
    return describes(named[1]) or named[1].lower().endswith(("token", "key"))
