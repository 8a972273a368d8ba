"""What a label means, however it is spelt."""

from collections.abc import Sequence
from typing import Any

from jev_mcp.errors import InputError
from jev_mcp.policies.policy import Policy
from jev_mcp.questions import Question, as_text
from jev_mcp.records.record import folded, listed

Label = bool | str  # yes or no, or the name of an option or a level

_BOOLEANS = dict.fromkeys(("true", "yes", "y", "t", "1"), True) | dict.fromkeys(("false", "no", "n", "f", "0"), False)


def label_fields(policy: Policy, pairs: Sequence[str]) -> dict[str, str]:
    """For each question, the field that holds its label. `pairs` are QUESTION=FIELD."""
    fields = {name: name for name in policy.criteria}
    for pair in pairs:
        name, _, field = (part.strip() for part in pair.partition("="))
        if name not in fields or not field:
            raise InputError(f"--label takes QUESTION=FIELD, and the questions of {policy.name} are {listed(fields)}.")
        fields[name] = field
    return fields


def read_label(value: Any, question: Question) -> Label:
    """Raises InputError, which says what was expected."""
    text = as_text(value).strip()
    number = text.removesuffix(".0")  # a column of numbers with gaps is saved as floats
    if question.type == "boolean":
        if number.lower() in _BOOLEANS:
            return _BOOLEANS[number.lower()]
        raise InputError("true or false, yes or no, y or n, 1 or 0")
    names = question.outcomes
    for spelling in (str, folded, lambda name: folded(short_name(name))):
        if len(found := [name for name in names if spelling(name) in (spelling(text), number)]) == 1:
            return found[0]
    by_number = bool(question.levels) and not any(short_name(name).isdecimal() for name in names)
    if by_number and number in map(str, range(len(names))):
        return names[int(number)]
    raise InputError(f"one of {listed(map(short_name, names))}" + f", or 0 to {len(names) - 1}" * by_number)


def short_name(outcome: str) -> str:
    """`Severe`, of the level `Severe: data is gone for good`."""
    return outcome.partition(": ")[0]
