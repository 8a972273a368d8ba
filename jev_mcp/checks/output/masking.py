"""A tool's output and the call that printed it, masked as one document."""

import re
from collections.abc import Sequence
from functools import cached_property

from jev_mcp.config.settings import Settings
from jev_mcp.local.calls import Call
from jev_mcp.local.secrets import Document, Masker, Secret
from jev_mcp.local.secrets.repeats import Repeats
from jev_mcp.local.secrets.scanner import PLACEHOLDER


class MaskedOutput:
    """`secrets` are the credentials in the `output`, wherever the masker learnt of them, without the user's dummies.

    `shown` is the output with those masked.
    """

    def __init__(self, output: Document, call: Call, settings: Settings, masker: Masker) -> None:
        self.output = output
        self.call = call
        self._settings = settings
        self._masker = masker
        masker.read(Document(call.command))
        if arguments := {name: value for name, value in call.arguments.items() if value != call.command}:
            masker.read(Document(arguments))
        self._of_the_call = masker.seen
        self.secrets = self._reportable(output, masker.read(output))
        (self.shown,) = masker.masked([output], [self.secrets], self._reportable)

    @cached_property
    def sent(self) -> str:
        """Its text for Jev, in which even the user's dummies are masked."""
        shown = self.shown
        if self._settings.output.ignore:
            (shown,) = self._masker.masked([shown], [self._masker.read(shown)])
        return shown.body

    def quote(self, text: str) -> str:
        """Any other text of the call, masked."""
        return self._masker.text(text)

    @property
    def is_news(self) -> bool:
        """Whether the output alone has these credentials, and neither the call nor the user's prompts did."""
        earlier = self._of_the_call | self._masker.recalled
        return not any(self.output.text[secret.start : secret.end] in earlier for secret in self.secrets)

    @property
    def is_whole(self) -> bool:
        """False if a short or ordinary password was masked beside its name, and still stands bare elsewhere."""
        repeats = Repeats(even_words=True, in_code=False)
        repeats.remember(self.output.text, [secret for secret in self.secrets if secret.sure])
        return not any(repeats.find(re.sub(PLACEHOLDER, " ", self.shown.body), []))

    def _reportable(self, output: Document, found: list[Secret]) -> list[Secret]:
        paths = self.call.paths if self.call.kind == "read" else ()
        return reportable(found, output.text, self.call.command, paths, self._settings)


def reportable(
    found: list[Secret], output: str, command: str, paths: Sequence[str], settings: Settings
) -> list[Secret]:
    if not (found and settings.output.ignore):
        return found
    from jev_mcp.checks.output.ignored import without_ignored

    return without_ignored(found, output, command, paths, settings)
