"""Flat JSON schemas. Hosts mangle `$ref`, and every byte here is paid for in each conversation."""

from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

_SCALARS = {str: "string", bool: "boolean", int: "integer", float: "number"}


def input_schema(model: type[BaseModel]) -> dict[str, Any]:
    """Each field's own `json_schema_extra` where it has one, and otherwise the schema of its type."""
    properties = {}
    for name, field in model.model_fields.items():
        schema = field.json_schema_extra if isinstance(field.json_schema_extra, dict) else schema_of(field.annotation)
        properties[name] = schema | ({"description": field.description} if field.description else {})
    required = [name for name, field in model.model_fields.items() if field.is_required()]
    return _object(properties, required) | {"additionalProperties": False}


def schema_of(kind: Any) -> dict[str, Any]:
    """The schema of a type's values as `to_json` writes them, which leaves None out."""
    origin, parameters = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        schemas = [schema_of(member) for member in parameters if member is not NoneType]
        return schemas[0] if len(schemas) == 1 else {"anyOf": schemas}
    if origin is Literal:
        return {"type": "string", "enum": list(parameters)}
    if origin in (tuple, list):
        return {"type": "array", "items": {} if parameters[0] is Any else schema_of(parameters[0])}
    if origin is dict:
        return {"type": "object"} | ({} if parameters[1] is Any else {"additionalProperties": schema_of(parameters[1])})
    if kind in _SCALARS:
        return {"type": _SCALARS[kind]}
    properties = {name: schema_of(field) for name, field in get_type_hints(kind).items()}
    return _object(properties, [name for name in kind._fields if name not in kind._field_defaults])


def _object(properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})
