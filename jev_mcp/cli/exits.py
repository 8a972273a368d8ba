"""Exit codes."""

from jev_mcp.config.settings import Settings
from jev_mcp.errors import FailureKind
from jev_mcp.results import Degraded
from jev_mcp.verdicts import Verdict

OK = 0
FOUND = 1
USAGE = 2
SOME_FAILED = 6
ASK = 7
INTERRUPTED = 130
BROKEN_PIPE = 141

BY_VERDICT: dict[Verdict, int] = {"allow": OK, "ask": ASK, "block": FOUND}
BY_FAILURE: dict[FailureKind, int] = {
    "no_backend": USAGE,
    "auth": 3,
    "billing": 3,
    "rate_limit": 4,
    "refused": 4,
    "server": 4,
    "response": 4,
    "timeout": 5,
    "transport": 5,
}
SUMMARY = (
    "Exit codes: 0 allow or success; 1 block, leak, injection or unmet requirement; 2 usage or no key; 3 key refused "
    "or no credit; 4 server failure; 5 transport or timeout; 6 some records failed; 7 ask; 130 interrupted."
)


def without_findings(degraded: Degraded | None, settings: Settings) -> int:
    """Having no backend is a choice, but a script must not take an outage or a broken file for a pass."""
    if settings.errors or settings.rules_lost:
        return USAGE
    return BY_FAILURE[degraded.kind] if degraded and degraded.kind != "no_backend" else OK
