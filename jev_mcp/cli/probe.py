"""jev-mcp status --probe: each backend is asked one question, and each host's settings are checked."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from jev_mcp.checks.evaluate import make_inquiry, start_evaluation
from jev_mcp.checks.setup import load_settings
from jev_mcp.cli import exits
from jev_mcp.cli.judging import finish_quietly
from jev_mcp.config import places
from jev_mcp.config.keys import LOGIN
from jev_mcp.config.settings import Backend, Settings
from jev_mcp.errors import BackendError, FailureKind
from jev_mcp.hosts.hooks import store
from jev_mcp.hosts.setup.protection import Protection

_QUESTION = [{"id": "greeting", "type": "boolean", "instructions": "Is this a greeting?"}]
_MENDS: dict[FailureKind, str] = {
    "auth": "Replace the key, which comes from {source}; `jev-mcp login {name}` stores one.",
    "billing": "Add credit to the account.",
    "response": "Check backends.{name}.base_url and .model.",
    "transport": "Check the network, any proxy, and backends.{name}.base_url.",
}


class Finding(NamedTuple):
    subject: str
    message: str
    exit_code: int = exits.OK
    protects: bool = True  # to go without protection is a choice, so it is not ok and yet no failure

    @property
    def ok(self) -> bool:
        return self.protects and not self.exit_code


def probe(settings: Settings, hosts: list[Protection]) -> Iterator[Finding]:
    yield from (_ask(backend, settings) for backend in settings.backends)
    if not settings.backends:
        yield Finding("backend", "None, so only the local rules run. `jev-mcp login` stores a key.")
    elif not (for_hooks := load_settings("hook")).backends:
        yield Finding("hooks", for_hooks.why)
    elif (source := settings.backends[0].key_source) not in ("", LOGIN, "api_key", "api_key_file"):
        yield Finding("key", f"Most agents do not pass {source} on to a server. `jev-mcp login` stores a key for all.")
    if not store.write("swept", "probe"):
        message = f"{places.state_folder()} cannot be written, so there is no journal and no approval. Mend its rights."
        yield Finding("state", message, exits.FOUND)
    if settings.mode in ("off", "shadow"):
        yield Finding(
            "mode", f"Hooks stop nothing in {settings.mode} mode. `jev-mcp mode guard` turns them on.", protects=False
        )
    for each in hosts:
        yield Finding(each.host, each.why, exits.FOUND if each.broken else exits.OK, each.level == "ok")
    if not hosts:
        yield Finding("hosts", "No agent's settings were found.", protects=False)


def _ask(backend: Backend, settings: Settings) -> Finding:
    alone, began = settings._replace(backends=(backend,)), time.perf_counter()
    try:
        result = finish_quietly(start_evaluation("Hello!", make_inquiry(_QUESTION, None, alone), alone))
    except BackendError as error:
        mend = _MENDS.get(error.kind, "Try again later.").format(
            name=backend.name, source=backend.key_source or "nowhere"
        )
        message = f"{str(error).removeprefix(f'{backend.name}: ')} {mend}"
        return Finding(backend.name, f"Failed ({error.kind}): {message}", exits.BY_FAILURE[error.kind])
    return Finding(backend.name, f"{result.model} answered in {(time.perf_counter() - began) * 1000:.0f} ms.")
