"""JSON with no spaces."""

import json


def compact_json(value: object, *, ascii_only: bool = False) -> str:
    return json.dumps(value, ensure_ascii=ascii_only, separators=(",", ":"))


def json_line(value: object) -> bytes:
    """In ASCII, which no reader can split elsewhere or decode otherwise."""
    return compact_json(value, ascii_only=True).encode() + b"\n"
