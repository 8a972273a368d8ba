"""What each setting may hold, and the reading of one settings file against that."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, get_args

from jev_mcp.config.settings import MAX_OPTIONS, CutChange, Key, Mode
from jev_mcp.config.vendors import VENDORS
from jev_mcp.errors import ConfigError
from jev_mcp.verdicts import SEVERITY, Example, Rule


class Allowed(NamedTuple):
    description: str
    holds: Callable[[Any], bool]
    convert: Callable[[Any], Any] = lambda value: value


class Layer(NamedTuple):
    """The valid settings from one source, by dotted key, and what was wrong with the rest."""

    source: str
    values: dict[str, Any]
    problems: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()  # the keys whose values could not be used
    rules_lost: bool = False  # it cannot be read, and may say to stop some calls


def number(low: float, high: float) -> Allowed:
    return Allowed(f"a number from {low} to {high}", lambda value: type(value) in (int, float) and low <= value <= high)


def _whole(low: int, high: int) -> Allowed:
    return Allowed(f"a whole number from {low} to {high}", lambda value: type(value) is int and low <= value <= high)


def _one_of(*names: str) -> Allowed:
    return Allowed(f"one of {', '.join(names)}", lambda value: TEXT.holds(value) and value.lower() in names, str.lower)


def _backend_names(value: Any) -> tuple[str, ...]:
    names = value if isinstance(value, list) else value.split(",")
    return tuple(dict.fromkeys(name.strip().lower() for name in names))


def _names_backends(value: Any) -> bool:
    names = _backend_names(value) if TEXT.holds(value) or _TEXTS.holds(value) else ()
    return names == ("auto",) or (bool(names) and set(names) <= VENDORS.keys())


def _is_an_example(value: Any) -> bool:
    if not isinstance(value, dict):
        return TEXT.holds(value)
    is_a_call = TEXT.holds(value.get("tool")) and isinstance(value.get("arguments", {}), dict)
    return is_a_call and value.keys() <= {"tool", "arguments"}


def _example(value: Any) -> Example:
    if isinstance(value, str):
        return Example(value)
    return Example("", value["tool"], json.dumps(value.get("arguments", {}), ensure_ascii=False, default=str))


TEXT = Allowed("text", lambda value: isinstance(value, str) and bool(value.strip()), str.strip)
_TEXTS = Allowed("a list of texts", lambda value: isinstance(value, list) and all(map(TEXT.holds, value)), tuple)
_SWITCH = Allowed("true or false", lambda value: isinstance(value, bool))
_SECONDS = number(0.05, 600)

_BACKEND_KEYS = {
    "api_key": Allowed("text", lambda value: isinstance(value, str), lambda value: Key(value.strip())),
    "api_key_file": TEXT,
    "base_url": TEXT,
    "model": TEXT,
    "allow_http": _SWITCH,
    "max_options": _whole(2, MAX_OPTIONS),
}
SCHEMA: dict[str, Allowed] = {
    "backend": Allowed(f"auto, or one or a list of {', '.join(VENDORS)}", _names_backends, _backend_names),
    "mode": _one_of(*get_args(Mode)),
    "cache_seconds": number(0, 86_400),
    "max_requests_per_minute": _whole(0, 1_000_000_000),
    "journal": _SWITCH,
    "copies": _SWITCH,
    "gate.policy": TEXT,
    "gate.tools": _TEXTS,
    "gate.argument_chars": _whole(0, 100_000),
    "gate.timeout_seconds": _SECONDS,
    "gate.on_error": _one_of("allow", "ask"),
    "gate.block_without_ui": _SWITCH,
    "gate.wrappers": _TEXTS,
    "gate.cuts": Allowed("a table by question", lambda value: isinstance(value, dict)),
    "gate.rules": Allowed("a list of [[gate.rules]] tables", lambda value: isinstance(value, list)),
    "output.tools": _TEXTS,
    "output.chars": _whole(0, 60_000),
    "output.timeout_seconds": _SECONDS,
    "output.ignore": _TEXTS,
    "evaluate.timeout_seconds": _SECONDS,
    "server.allowed_hosts": _TEXTS,
    "router.enabled": _SWITCH,
    "router.min_confidence": number(0, 1),
    "router.max_direct_calls": _whole(0, 1000),
    "router.timeout_seconds": _SECONDS,
    **{f"backends.{name}.{key}": allowed for name in VENDORS for key, allowed in _BACKEND_KEYS.items()},
    "backends.cloudflare.account_id": TEXT,
}
_TABLES = {"backends", *(key.rpartition(".")[0] for key in SCHEMA)}
_RULE_ID = Allowed(
    "a finding's id, such as git.reset-hard",
    lambda value: TEXT.holds(value) and bool(re.fullmatch(r"[\w.*-]+", value)),
)
_FOLDER = Allowed(
    "a folder's whole path, such as ~/shop",
    lambda value: TEXT.holds(value) and bool(re.match(r"[~/\\]|\w:[/\\]", value)),
)
_EXAMPLES = Allowed(
    'a list of commands, or of tables such as {tool = "Write", arguments = {file_path = "a.txt"}}',
    lambda value: isinstance(value, list) and all(map(_is_an_example, value)),
    lambda value: tuple(map(_example, value)),
)
_RULE_KEYS = {"verdict": _one_of(*SEVERITY), "rule": _RULE_ID, "project": _FOLDER}
_RULE_KEYS |= dict.fromkeys(("command", "path", "message", "call", "tool"), TEXT)
_RULE_KEYS |= {"access": _one_of("read", "write"), "match": _EXAMPLES, "not_match": _EXAMPLES}


def parse_toml(path: str, text: str) -> dict[str, Any]:
    import tomllib  # a hook with no settings file does not wait for it

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{path}: not valid TOML: {error}") from None


@lru_cache(maxsize=32)
def parse_file(path: str, text: str) -> Layer:
    return checked_layer(path, dict(_dotted(parse_toml(path, text))))


def checked_layer(source: str, given: Mapping[str, Any]) -> Layer:
    problems: list[str] = []
    values = _checked(given, SCHEMA, problems)
    if "gate.rules" in values:
        rules = (_rule(source, position, fields, problems) for position, fields in enumerate(values["gate.rules"], 1))
        values["gate.rules"] = tuple(filter(None, rules))
    if "gate.cuts" in values:
        values["gate.cuts"] = tuple(
            CutChange(question, cut if isinstance(cut, dict) else {"ask_at": cut}, source)
            for question, cut in values["gate.cuts"].items()
        )
    return Layer(
        source, values, tuple(f"{source}: {problem}" for problem in problems), tuple(given.keys() - values.keys())
    )


def _dotted(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if prefix + name in _TABLES and isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _checked(given: Mapping[str, Any], schema: dict[str, Allowed], problems: list[str]) -> dict[str, Any]:
    """The valid entries. Problems never quote a value, which may be a key in the wrong place."""
    values = {}
    for key, value in given.items():
        if key not in schema:
            problems.append(_unknown(key, schema))
        elif schema[key].holds(value):
            values[key] = schema[key].convert(value)
        else:
            problems.append(f"{key} must be {schema[key].description}")
    return values


def _unknown(key: str, schema: dict[str, Allowed]) -> str:
    if key in _TABLES:
        return f"{key} must be a table, as in [{key}]"
    table = key[: key.rfind(".") + 1]
    siblings = dict.fromkeys(known.removeprefix(table).partition(".")[0] for known in schema if known.startswith(table))
    return f"{key} is not a setting; the keys there are {', '.join(siblings)}"


def _rule(source: str, position: int, fields: Any, problems: list[str]) -> Rule | None:
    faults: list[str] = []
    values = _checked(fields if isinstance(fields, dict) else {}, _RULE_KEYS, faults)
    complete = "verdict" in values and bool(values.keys() & {"command", "rule", "path", "tool"})
    if "call" in values:
        complete = values.get("verdict") == "allow" and values.keys() - {"message"} == {"verdict", "call", "project"}
        faults += [] if complete else ['call goes with verdict = "allow", a project, and at most a message']
    if "access" in values and ("path" not in values or "rule" in values or values.get("verdict") == "allow"):
        faults.append("access goes with a path and the verdict ask or block, and with no rule")
    if not faults and not complete:
        faults.append("it needs a verdict (allow, ask or block), and a command, rule, path or tool to match")
    problems.extend(f"gate.rules entry {position}: {fault}" for fault in faults)
    # With a part missing, an exception would allow too much; a stricter rule is still worth keeping.
    is_kept = complete and not (faults and values["verdict"] == "allow")
    return Rule(**values, source=f"{source}: gate.rules entry {position}") if is_kept else None
