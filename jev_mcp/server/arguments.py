"""Each tool's arguments, as agents really send them."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from jev_mcp.errors import InputError
from jev_mcp.questions import Text, decoded

A = TypeVar("A", bound="Arguments")

_STRING: dict[str, Any] = {"type": "string"}
_QUESTION: dict[str, Any] = {
    "type": "object",
    "properties": {
        "id": _STRING,
        "type": {"type": "string", "enum": ["boolean", "choice", "score", "noul"]},
        "instructions": _STRING,
        "options": {
            "type": "array",
            "items": {"anyOf": [_STRING, {"type": "object", "properties": {"name": _STRING, "description": _STRING}}]},
            "description": "For a choice",
        },
        "levels": {"type": "array", "items": _STRING, "description": "For a score, lowest first"},
        "yes_means": _STRING,
        "no_means": _STRING,
    },
    "required": ["id", "type", "instructions"],
}


MaybeEncoded = BeforeValidator(decoded)
State = Annotated[Text, MaybeEncoded]
Questions = Annotated[
    list[Any] | dict[str, Any] | None,
    MaybeEncoded,
    Field(json_schema_extra={"anyOf": [{"type": "array", "items": _QUESTION}, {"type": "object"}]}),
]
PolicyName = Annotated[str | None, Field(description="In place of questions: a name from jev://policies")]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class EvaluateArguments(Arguments):
    state: Annotated[State, Field(description="What the questions are about")]
    questions: Questions = None
    policy: PolicyName = None


class GateArguments(Arguments):
    command: Annotated[str | None, Field(description="The whole shell command")] = None
    tool: Annotated[str | None, Field(description="In place of command: write, edit or any tool's name")] = None
    arguments: Annotated[dict[str, Any] | None, MaybeEncoded, Field(description="That tool's arguments")] = None
    request: Annotated[str | None, Field(description="What the user asked for, in their words")] = None
    cwd: Annotated[str | None, Field(description="The folder where it would run")] = None


class OutputArguments(Arguments):
    output: str
    command: Annotated[str | None, Field(description="The command that printed it")] = None
    exit_code: int | None = None
    untrusted: Annotated[bool, Field(description="True for web pages, mail and other outside text")] = False


def validated(model: type[A], given: dict[str, Any]) -> A:
    """Raises InputError, which names the argument and never quotes its value."""
    fields = model.model_fields
    # Hosts fill an optional argument that has no value with null or "".
    present = {
        name: value
        for name, value in given.items()
        if value not in (None, "") or name not in fields or fields[name].is_required()
    }
    try:
        return model.model_validate(present)
    except ValidationError as error:
        faults: dict[str, str] = {}
        for fault in error.errors():
            name = str(fault["loc"][0])
            inner = [str(part) for part in fault["loc"][1:] if isinstance(part, int) or part.isidentifier()]
            if name not in fields:
                faults[name] = f"Unknown argument {name!r}; the arguments are {', '.join(fields)}."
            else:
                place = ".".join([name, *inner] if inner and inner[0].isdigit() else [name])
                faults.setdefault(name, f"{place}: {fault['msg']}.")
        raise InputError(" ".join(faults.values())) from None
