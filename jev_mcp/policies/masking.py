"""Masking the user's own questions, which go to Jev and come back in reasons and reports."""

from typing import Any

from jev_mcp.local.secrets import Masker
from jev_mcp.policies.policy import Policy
from jev_mcp.questions import Question


def masked_with(questions: tuple[Question, ...], masker: Masker, *parts: Any) -> tuple[tuple[Question, ...], list[Any]]:
    """The questions and the other parts of their call, masked as one document."""
    *others, listed = masker.together(*parts, questions)  # as JSON, in which each tuple has become a list
    masked = (
        each._replace(options=tuple((name, text) for name, text in each.options), levels=tuple(each.levels))
        for each in map(Question._make, listed)
    )
    return tuple(masked), others


def masked_policy(policy: Policy, masker: Masker) -> Policy:
    questions, _ = masked_with(tuple(each.question for each in policy.criteria.values()), masker)
    criteria = {
        question.id: each._replace(question=question, message=masker.text(each.message))
        for question, each in zip(questions, policy.criteria.values(), strict=True)
    }
    return policy._replace(description=masker.text(policy.description), criteria=criteria)
