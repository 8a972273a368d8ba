"""Tool output with made-up credentials in it, filled in from model-written templates by a seeded generator.

In a template, `«...»` marks a credential, `{a40}` draws 40 characters from an alphabet below, and `{human}` and its
kin draw a whole value. In a file of templates, each starts with `=== ` and the command that printed it.
"""

import base64
import random
import re
import string
import textwrap
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

ALPHANUMERIC = string.ascii_letters + string.digits
ALPHABETS = {
    "a": ALPHANUMERIC,
    "b": ALPHANUMERIC + "+/",
    "d": string.digits,
    "h": "0123456789abcdef",
    "l": string.ascii_lowercase + string.digits,
    "p": ALPHANUMERIC + "!@#$%^&*-_+=?",
    "u": ALPHANUMERIC + "-_",
    "w": string.ascii_lowercase,
    "A": string.ascii_uppercase + "234567",
}
WORDS = ("harbor", "winter", "falcon", "maple", "copper", "orchid", "tiger", "rocket", "velvet", "summit")


class Sample(NamedTuple):
    command: str
    output: str
    secrets: list[str]


def _human(draw: random.Random) -> str:
    word, other, number = *draw.sample(WORDS, 2), draw.randrange(10, 2030)
    leet = word.translate(str.maketrans("aeo", "430"))
    return draw.choice(
        [
            f"{word}{number}",
            f"{word.title()}{number}!",
            f"{word.title()}@{number}",
            f"{word.title()}-{other.title()}-{number}",
            f"{word}_{other}_{number}",
            f"{leet.title()}{other.title()}#{number}",
        ]
    )


def _encoded(data: str | bytes) -> str:
    return base64.b64encode(data.encode() if isinstance(data, str) else data).decode()


def _key_lines(draw: random.Random) -> list[str]:
    return textwrap.wrap(_encoded(draw.randbytes(draw.randrange(200, 400))), 64)


def _jwt(draw: random.Random) -> str:
    parts = '{"alg":"HS256","typ":"JWT"}', f'{{"sub":"{draw.randrange(10**9)}","role":"admin"}}', draw.randbytes(32)
    return ".".join(_encoded(part).rstrip("=").replace("+", "-").replace("/", "_") for part in parts)


VALUES: dict[str, Callable[[random.Random], str]] = {
    "human": _human,
    "word": lambda draw: "".join(draw.sample(WORDS, 2)),
    "uuid": lambda draw: str(uuid.UUID(int=draw.getrandbits(128), version=4)),
    "jwt": _jwt,
    "basic": lambda draw: _encoded(f"deploy:{_human(draw)}"),
    "encoded": lambda draw: _encoded(_human(draw)),
    "key": lambda draw: "\n".join(_key_lines(draw)),
    "escaped_key": lambda draw: "\\n".join(_key_lines(draw)),
    "encoded_key": lambda draw: _encoded("\n".join(["-----BEGIN RSA PRIVATE KEY-----", *_key_lines(draw)])),
    "esc": lambda _: "\x1b",
    "cr": lambda _: "\r",
    "tab": lambda _: "\t",
}


def fill(template: str, seed: int = 0, command: str = "") -> Sample:
    draw = random.Random(f"{seed} {template}")

    def field(match: re.Match[str]) -> str:
        return VALUES[match[3]](draw) if match[3] else "".join(draw.choices(ALPHABETS[match[1]], k=int(match[2])))

    marked = re.sub(rf"\{{(?:([{''.join(ALPHABETS)}])(\d+)|({'|'.join(VALUES)}))\}}", field, template)
    return Sample(command, re.sub("[«»]", "", marked), re.findall("«([^»]*)»", marked))


def samples(name: str, seed: int = 0) -> Iterator[Sample]:
    for block in (Path(__file__).parent / "templates" / name).read_text(encoding="utf-8").split("=== ")[1:]:
        command, _, template = block.partition("\n")
        yield fill(template, seed, command)


def survives(sample: Sample, masked: str) -> bool:
    """Whether any six characters of a credential can still be read, other than where the text has them anyway."""
    rest = sample.output
    for secret in sample.secrets:
        rest = rest.replace(secret, "\0")
    visible = re.sub(r"\[masked:[a-z0-9-]+#\d+\]", "\0", masked)
    pieces = {secret[at : at + 6] for secret in sample.secrets for at in range(max(1, len(secret) - 5))}
    return any(piece in visible and piece not in rest for piece in pieces)
