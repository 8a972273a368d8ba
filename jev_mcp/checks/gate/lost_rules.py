"""While a file of rules cannot be read, no call is allowed, since any of them may be one that it forbids."""

from jev_mcp.config.settings import Settings
from jev_mcp.results import GateResult
from jev_mcp.verdicts import Reason


def held_for_lost_rules(result: GateResult | None, settings: Settings) -> GateResult | None:
    """The local judge's result, raised to `ask` where rules are lost."""
    if not settings.rules_lost or (result and result.verdict == "block"):
        return result
    message = f"A rule against this call may be in a file that cannot be read. {'. '.join(settings.problems)}."
    reasons = (*(result.reasons if result else ()), Reason("settings.unreadable", message))
    return GateResult("ask", "rule", reasons, warnings=settings.problems)
