"""A script: which answers, delay and fault each request gets."""

from collections import Counter
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from jev_mcp.errors import InputError
from jev_mcp.questions import as_text

NamedFault = Literal[
    "hang", "reset", "drip", "truncated", "huge", "html", "firewall", "refusal", "partial", "out-of-range", "echo-key"
]


class Behaviour(BaseModel):
    model_config = ConfigDict(extra="forbid")

    answers: dict[str, Any] = {}
    delay_ms: float = Field(0, ge=0)
    fault: NamedFault | int | None = None  # a number is an HTTP status
    headers: dict[str, str] = {}
    body: Any = None  # sent in place of the usual body
    model: str = "fake"


class Case(Behaviour):
    """Behaviour for some requests only. What it leaves unset comes from the script."""

    contains: str = ""
    state: Any = None
    times: int | None = None


class Script(Behaviour):
    cases: list[Case] = []


class Player:
    def __init__(self, script: object) -> None:
        try:
            self._script = Script.model_validate(script)
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(
                f"The script is wrong at {'.'.join(map(str, fault['loc'][:3]))}: {fault['msg']}."
            ) from None
        self._played: Counter[int] = Counter()

    def behaviour_for(self, state: Any) -> Behaviour:
        for index, case in enumerate(self._script.cases):
            if case.state in (None, state) and case.contains in as_text(state) and self._played[index] != case.times:
                self._played[index] += 1
                changes = {name: getattr(case, name) for name in case.model_fields_set & Behaviour.model_fields.keys()}
                return self._script.model_copy(update=changes | {"answers": self._script.answers | case.answers})
        return self._script


def wire_answer(question: dict[str, Any], scripted: Any) -> dict[str, Any]:
    """An answer in TypeSafe's shape. Unscripted, it is no, the first option, or the lowest level."""
    kind, criteria = question["type"], question.get("criteria", ())
    if isinstance(scripted, dict) and "type" in scripted:
        return scripted
    if kind == "noul":
        return {"type": kind, "noul": 0.01 if scripted is None else scripted}
    if kind == "score":
        score = scripted or 0
        shares = {str(level): round(max(0, 1 - abs(level - score)), 2) for level in range(len(criteria))}
        answer = {"type": kind, "score": score, "probabilities": shares, "confidence": max(shares.values())}
        return answer | {"legend": dict(zip(shares, criteria, strict=True))}
    if not isinstance(scripted, dict):
        scripted = {next(iter(criteria)) if scripted is None else scripted: 1}
    rest = (1 - sum(scripted.values())) / max(1, len(criteria.keys() - scripted.keys()))
    shares = {option: scripted.get(option, max(0, rest)) for option in {**criteria, **scripted}}
    choice = max(shares, key=shares.__getitem__)
    confidence = (shares[choice] - 1 / len(shares)) / (1 - 1 / len(shares))
    return {"type": kind, "choice": choice, "probabilities": shares, "confidence": round(max(0, confidence), 2)}
