"""Hosts, and the operands that name one."""

import re

from jev_mcp.local.credential_names import holds_credential
from jev_mcp.local.paths.spelling import has_drive
from jev_mcp.local.streams import Marks, marked
from jev_mcp.local.syntax.words import UNKNOWN

FROM_ONE_VALUE = rf"(?:\w+://)?{UNKNOWN}(?:\(\.\.\.\)|\{{\w+\}})(?:[/:][^{UNKNOWN}]*)?"  # `$HOST`, `$URL/health`


def host_of(address: str) -> str:
    authority = re.split(r"[/?#]", address.partition("://")[2] or address, maxsplit=1)[0].rpartition("@")[2].lower()
    return authority.partition("]")[0][1:] if authority.startswith("[") else authority.partition(":")[0]


def is_local(host: str) -> bool:
    numeric = host.startswith("127.") and not host.strip("0123456789.")
    return numeric or host in ("localhost", "::1", "0.0.0.0", "") or host.endswith(".localhost")


def is_from_settings(address: str, marks: Marks) -> bool:
    """The address is a setting such as `API_URL`, which is no credential although its file holds some."""
    is_plain = len(marks) == 2 and (name := marked(marks, "picked")) and not holds_credential(name)  # and its file
    return bool(is_plain and re.fullmatch(FROM_ONE_VALUE, address))


def is_remote(operand: str) -> bool:
    """As in `box:backups` and `s3://bucket`."""
    return ":" in operand.partition("/")[0] and not has_drive(operand)
