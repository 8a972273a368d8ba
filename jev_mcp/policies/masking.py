"""Masking the user's own questions, which go to Jev and come back in reasons and reports."""

from jev_mcp.local.secrets import Masker
from jev_mcp.policies.policy import Policy
from jev_mcp.questions import Question


def masked_questions(questions: tuple[Question, ...], masker: Masker) -> tuple[Question, ...]:
    masked = map(Question._make, masker.value(questions))  # as JSON, in which each tuple has become a list
    return tuple(
        each._replace(options=tuple((name, text) for name, text in each.options), levels=tuple(each.levels))
        for each in masked
    )


def masked_policy(policy: Policy, masker: Masker) -> Policy:
    questions = masked_questions(tuple(each.question for each in policy.criteria.values()), masker)
    criteria = {
        question.id: each._replace(question=question, message=masker.text(each.message))
        for question, each in zip(questions, policy.criteria.values(), strict=True)
    }
    return policy._replace(description=masker.text(policy.description), criteria=criteria)
