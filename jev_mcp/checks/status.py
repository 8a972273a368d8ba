"""The settings and policies in force, as plain values that are safe to show."""

from collections.abc import Iterator
from typing import Any

from jev_mcp.checks.gate.examples import failed_examples
from jev_mcp.config import places
from jev_mcp.config.layers import SECTIONS
from jev_mcp.config.schema import SCHEMA
from jev_mcp.config.settings import Settings
from jev_mcp.local.secrets import Masker
from jev_mcp.policies.library import all_policies
from jev_mcp.policies.policy import Criterion, Policy
from jev_mcp.results import to_json


def describe_settings(settings: Settings) -> dict[str, Any]:
    view = {
        "backend": settings.backends[0].name if settings.backends else None,
        "why": settings.why,
        "backends": [
            {"name": each.name, "url": each.url, "model": each.model, "source": each.key_source or "no key"}
            for each in settings.backends
        ],
        "user_file": places.user_file(),
        "settings": {
            key: {"value": to_json(value), "source": settings.sources.get(key, "default")}
            for key, value, _ in _values(settings)
        },
        "errors": list(settings.errors),
        "warnings": [*settings.warnings, *failed_examples(settings)],
    }
    return _masked(view, settings)


def changed_settings(settings: Settings) -> list[str]:
    """The keys whose values differ from the default."""
    return [key for key, value, default in _values(settings) if to_json(value) != to_json(default)]


def _values(settings: Settings) -> Iterator[tuple[str, Any, Any]]:
    """Each key, with its value and its default."""
    for prefix, section in {"": settings, **{f"{name}.": getattr(settings, name) for name in SECTIONS}}.items():
        for key, value in section._asdict().items():
            if prefix + key == "gate.rules":
                yield "gate.rules", [rule._replace(match=(), not_match=(), source="") for rule in value], ()
            elif prefix or key in SCHEMA:
                yield prefix + key, value, section._field_defaults.get(key)


def describe_policies(settings: Settings) -> dict[str, Any]:
    policies, problems = all_policies(settings)
    return _masked({"policies": [describe_policy(policy) for policy in policies], "warnings": problems}, settings)


def describe_policy(policy: Policy) -> dict[str, Any]:
    questions = {name: _describe_criterion(criterion) for name, criterion in policy.criteria.items()}
    return {"name": policy.name, "source": policy.source, "description": policy.description, "questions": questions}


def _describe_criterion(criterion: Criterion) -> dict[str, Any]:
    question = criterion.question
    view: dict[str, Any] = {"type": question.type, "instructions": question.instructions}
    optional = {
        "options" if question.options else "levels": question.outcomes,
        "min_confidence": criterion.min_confidence,
        "needs": criterion.needs,
    }
    view |= {name: value for name, value in optional.items() if value}
    for cut in criterion.cuts:
        key = f"{cut.verdict}_at"
        view[key] = view.get(key, {}) | {cut.option: cut.at} if cut.option else cut.at
    return view


def _masked(view: dict[str, Any], settings: Settings) -> dict[str, Any]:
    masked: dict[str, Any] = Masker(settings.secrets).value(view)
    return masked
