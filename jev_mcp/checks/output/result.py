"""What an output's result says about a failure or a leak, whichever judge found it."""

from collections.abc import Iterator

from jev_mcp.checks.output.masking import MaskedOutput
from jev_mcp.local.secrets import Secret
from jev_mcp.results import LeakedSecret, OutputResult
from jev_mcp.verdicts import FailureClass

MOST_SECRETS_LISTED = 200

ADVICE: dict[FailureClass, str] = {
    "transient": "This looks like a passing network or resource problem. The same command may work after a short wait.",
    "environment": "Something that the command needs is missing or not running. A retry fails until that is set up.",
    "code_bug": "The code itself is at fault. A retry fails until it is fixed.",
    "permission": "Access was denied. Use a target that is allowed, or ask the user; do not work around the denial.",
    "user_error": "The command itself is wrong. Correct its flags, arguments or paths before running it again.",
}
MASKING_NOTE = (
    "Credentials in this output are replaced by [masked:…] placeholders. Any file that they came from is intact: "
    "edit around those lines, and never write a placeholder into a file."
)


def with_class(result: OutputResult, failure_class: FailureClass) -> OutputResult:
    return result._replace(failure_class=failure_class, advice=ADVICE.get(failure_class, ""))


def with_leak(result: OutputResult, masked: MaskedOutput) -> OutputResult:
    if not masked.secrets:
        return result._replace(leak=True, note="Jev thinks that this output shows a credential. Do not repeat it.")
    listed = tuple(_located(masked.output.text, masked.secrets[:MOST_SECRETS_LISTED]))
    return result._replace(leak=True, secrets=listed, masked_output=masked.shown.body, note=MASKING_NOTE)


def _located(output: str, secrets: list[Secret]) -> Iterator[LeakedSecret]:
    line, position = 1, 0
    for secret in secrets:
        line += output.count("\n", position, secret.start)
        position = secret.start
        yield LeakedSecret(secret.kind, line)
