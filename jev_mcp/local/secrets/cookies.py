"""The cookies that keep someone signed in."""

from collections.abc import Iterator

from jev_mcp.local.credential_names import Role

from .certainty import judge
from .reading import Value
from .shapes import Part, Shape
from .text import Secret

_HEADER = Part(
    "in lower case, a header or flag and the cookies after it",
    r"""cookie(?:s?["']?: ?|(?<=--cookie) )["'\[]*([^\n]{1,8000})""",
    *("set-cookie: a=b", "--cookie 'a=b'"),
)
_COOKIE = Part("a cookie with a long value", r"""(?:^|; ?)([\w.-]{1,80}+)=(?:\\?")?([^\s;"'\\]{16,}+)""", "a={a16}")
_IDLE = Shape.any_of(
    Shape("analytics", r"(?i:_ga|_gid|_gcl|_fbp|_hj|__utm|_octo|ajs_|amp_|nid$|aec$)", "_ga"),
    Shape("bot checks and load balancers", r"(?i:_*cf|awsalb)", "__cf_bm", "AWSALB"),
    Shape("consent, and the guard of a form", r"(?i:.*(?:consent|[cx]srf))", "XSRF-TOKEN"),
    Shape("a cookie's own attributes", r"(?i:expires|path|domain)", "Domain"),
)


def find_cookies(text: str, lower: str) -> Iterator[Secret]:
    for header in _HEADER.each(lower) if "cookie" in lower else ():
        yield from find_in_cookies(Value(text[header.start(1) : header.end()], header.start(1)))


def find_in_cookies(cookies: Value) -> Iterator[Secret]:
    for cookie in _COOKIE.each(cookies.text):
        if not _IDLE.fits(cookie[1]):
            yield from judge(Role("cookie", "randomness"), Value(cookie[2], cookies.start + cookie.start(2)))
