"""What it means for a tool to be handed a credential."""

from collections.abc import Iterator

from jev_mcp.local.effects import Discloses
from jev_mcp.local.judge.findings import Finding, finding
from jev_mcp.local.notation import Command
from jev_mcp.local.secrets import Document, Masker


def disclosing(command: Command, discloses: Discloses) -> Iterator[Finding]:
    if kind := next((found.kind for found in Masker().read(Document(discloses.data)) if found.sure), ""):
        consequence = f"has a credential ({kind}) in its arguments, and would send it off this machine."
        yield finding(command, "tool.secret", "ask", consequence)
