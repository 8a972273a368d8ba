"""Choosing the backends to use, and refusing any that would send a key astray."""

import re
from collections.abc import Mapping
from typing import Any

from jev_mcp.config import places
from jev_mcp.config.keys import LOGIN, FoundKey, fits_a_header
from jev_mcp.config.settings import Backend
from jev_mcp.config.vendors import AUTO_ORDER, OLLAMA, VENDORS
from jev_mcp.errors import ConfigError

HOW_TO_GET_ONE = (
    "Run `jev-mcp login` to store a TypeSafe key, or set TYPESAFE_API_KEY, AI_GATEWAY_API_KEY or OPENROUTER_API_KEY "
    "in the server's environment. To use an open model with no key, run `ollama pull nimble` and "
    "`jev-mcp login ollama`, or set JEV_MCP_BASE_URL to the address of llama-server or another System One server."
)
_WHY_AUTOMATIC = {"compatible": "Its base URL is set.", OLLAMA: "Chosen by `jev-mcp login ollama`."}


class _Unusable(Exception):
    """This backend is not set up; the next may be."""


def choose_backends(
    values: Mapping[str, Any], keys: Mapping[str, list[FoundKey]], *, for_hook: bool, keyless: bool
) -> tuple[tuple[Backend, ...], str]:
    """The backends in failover order, and why. With `keyless`, for a dry run, a missing key is no obstacle."""
    names = values.get("backend", ("auto",))
    automatic = names == ("auto",)
    if automatic and "backends.compatible.base_url" in values:
        names = ("compatible",)
    elif automatic:
        names = [name for name in AUTO_ORDER if _is_offered(name, keys[name])] or (AUTO_ORDER[:1] if keyless else ())
    chosen, notes = [], []
    for name in names:
        try:
            if automatic and for_hook and VENDORS[name].key_prefix and keys[name][-1].source != LOGIN:
                raise _Unusable(f'hooks use it only after `jev-mcp login {name}`, or with backend = "{name}"')
            chosen.append(_backend(name, values, keys[name], keyless))
        except _Unusable as reason:
            notes.append(f"{name} is not used: {reason}.")
        if automatic and chosen:
            break
    if not chosen:
        return (), " ".join(["No Jev backend is configured.", *notes, HOW_TO_GET_ONE])
    if "model" in values:
        chosen[0] = chosen[0]._replace(model=values["model"])
    why = _WHY_AUTOMATIC.get(chosen[0].name, "The first with a key.") if automatic else "Named in `backend`."
    return tuple(chosen), " ".join([why, *notes])


def is_loopback(host: str) -> bool:
    return re.fullmatch(r"localhost|127(\.\d{1,3}){3}|::1|\[::1\]", host.lower()) is not None


def _is_offered(name: str, keys: list[FoundKey]) -> bool:
    return bool(keys) and (name != OLLAMA or keys[-1].source == LOGIN)


def _backend(name: str, values: Mapping[str, Any], keys: list[FoundKey], keyless: bool) -> Backend:
    vendor, table = VENDORS[name], f"backends.{name}."
    if not keys and not keyless and name not in ("compatible", OLLAMA):
        raise _Unusable(f"it has no key; set {vendor.key_variable} or run `jev-mcp login {name}`")
    base = values.get(table + "base_url", vendor.base_url)
    if not base:
        raise _Unusable(f"set {vendor.url_variable} or {table}base_url")
    if "{account}" in base:
        account = values.get(table + "account_id", "")
        if not account.isalnum():
            raise _Unusable(f"set CLOUDFLARE_ACCOUNT_ID or {table}account_id to the account's 32 hex digits")
        base = base.replace("{account}", account)
    host = _checked_host(name, base, values) if table + "base_url" in values else base.split("/")[2]
    url = base.rstrip("/").removesuffix(vendor.path).removesuffix("/v1") + vendor.path
    model = values.get(table + "model", vendor.model)
    max_options = values.get(table + "max_options", vendor.max_options)
    backend = Backend(name, url, model, max_options=max_options)
    if not keys or not keys[0].key:
        return backend
    key, source = keys[0]
    if not fits_a_header(key):
        raise ConfigError(f"The {name} key from {source} has a space, a line break or a non-ASCII character in it.")
    for owner, other in VENDORS.items():
        if other.key_prefix and key.startswith(other.key_prefix) and host.rstrip(".").endswith("typesafe.ai"):
            raise _Unusable(f"{source} holds a key of {owner}'s; put it in {other.key_variable}")
    return backend._replace(key=key, key_source=source)


def _checked_host(name: str, base: str, values: Mapping[str, Any]) -> str:
    variable = VENDORS[name].url_variable
    where = variable if variable and places.variable(variable) else f"{places.user_file()}: backends.{name}.base_url"
    match = re.fullmatch(r"(?ai)(https?)://(\[[\d:a-f]+\]|[\w.-]+)(?::(\d{1,5}))?(/[^\s?#]*)?", base)
    if not match or int(match[3] or 0) > 65535:
        raise ConfigError(f"{where} must be a URL such as https://host/path, with no credentials or query in it")
    if match[1].lower() == "http" and not is_loopback(match[2]) and not values.get(f"backends.{name}.allow_http"):
        raise ConfigError(f"{where} is plain http beyond loopback. Use https, or set backends.{name}.allow_http = true")
    return match[2].lower()
