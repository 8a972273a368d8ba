"""The settings for one call."""

from collections.abc import Iterator, Mapping
from typing import Any

from jev_mcp.config import caller
from jev_mcp.config.layers import load_layers
from jev_mcp.config.settings import GateSettings, Origin, Settings, Via
from jev_mcp.errors import ConfigError, JevError
from jev_mcp.local.secrets import Masker


def load_settings(
    via: Via = "api", cwd: str | None = None, flags: Mapping[str, Any] | None = None, *, keyless: bool = False
) -> Settings:
    """Every layer, checked against the gate's policy. Never raises; see `errors` and `warnings`."""
    settings = load_layers(Origin(via, "" if via == "http" else _folder(cwd)), flags, keyless=keyless)
    if settings.gate.cuts or settings.gate.policy != GateSettings().policy:
        from jev_mcp.policies.library import gate_policy

        try:
            settings = settings.with_problems(*gate_policy(settings)[1:])
        except JevError as error:
            # Its cuts would have stopped calls, wherever Jev's verdict binds.
            binds = settings.backends and (via != "hook" or settings.mode == "enforce")
            if binds and isinstance(error, ConfigError):
                settings = settings._replace(rules_lost=True)
            settings = settings.with_problems((f"{settings.sources.get('gate.policy')}: gate.policy: {error}",), ())
    settings = settings.with_problems((), tuple(_unknown_ids(settings)))
    if not settings.problems:
        return settings
    mask = Masker(settings.secrets).text
    errors, warnings = tuple(map(mask, settings.errors)), tuple(map(mask, settings.warnings))
    return settings._replace(errors=errors, warnings=warnings, why=mask(settings.why))


def _unknown_ids(settings: Settings) -> Iterator[str]:
    """Such a rule does nothing, and the others still hold."""
    for rule in (each for each in settings.gate.rules if each.rule):
        from jev_mcp.local.judge.rule_ids import names_a_rule, nearest_id

        if not names_a_rule(rule.rule):
            yield f"{rule.source}: no local rule has the id {rule.rule}; the nearest is {nearest_id(rule.rule)}"


def _folder(cwd: str | None) -> str:
    try:
        return caller.absolute((cwd or "").replace("\0", ""))
    except OSError:  # this process's own folder has been deleted
        return ""
