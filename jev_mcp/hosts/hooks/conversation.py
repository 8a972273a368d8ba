"""What is remembered between the events of one conversation."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from jev_mcp.bounds import MAX_TEXT_CHARS
from jev_mcp.config.settings import Settings
from jev_mcp.hosts.hooks import store
from jev_mcp.hosts.hooks.events import Event
from jev_mcp.local.secrets import Document, Masker, Trace
from jev_mcp.local.syntax.words import and_more
from jev_mcp.results import Degraded

MOST_NOTICES = 5
MOST_TRACES = 1000
MOST_MADE = 100  # by one call


class Conversation:
    def __init__(self, event: Event) -> None:
        self._event = event
        self._id = store.digest(event.host, event.session or event.cwd)

    @property
    def request(self) -> str:
        return str(store.read("requests", self._id).get("text", ""))

    def masker(self, settings: Settings) -> Masker:
        """One that also knows the credentials in the user's prompts."""
        return Masker(settings.secrets, self._traces())

    def remember(self, request: str, settings: Settings) -> None:
        from jev_mcp.checks.gate.state import short_request

        masker = self.masker(settings)
        self._keep("", masker)  # should the rest fail, no request is better than an old one
        if len(request) <= MAX_TEXT_CHARS:
            masked = short_request(masker.value(Document(request, printed_by="")))
            # Without a session id there is no telling whose request it would become.
            self._keep(masked if self._event.session else "", masker)

    def _keep(self, request: str, masker: Masker) -> None:
        traces = masker.traces()[-MOST_TRACES:]
        if not ((request or traces) and store.write("requests", self._id, text=request, traces=traces)):
            store.remove("requests", self._id)

    def _traces(self) -> list[Trace]:
        try:
            return [Trace(*fields) for fields in store.read("requests", self._id).get("traces", ())]
        except TypeError:  # a damaged record must not stop every call
            return []

    def is_repeat(self, subject: object) -> bool:
        """Whether another of the user's hooks has met this same call, and so reports and records it."""
        name, source = store.digest(self._id, self._event.phase, subject), self._event.source
        # A claim that is still empty is being written by the other hook.
        return store.claim("calls", name, by=source) is False and store.read("calls", name).get("by") != source

    def is_making(self, paths: Sequence[str]) -> None:
        """Note which of the files that a call is about to write are new."""
        for path in paths[:MOST_MADE]:
            with suppress(ValueError):  # no file can have that name
                if not os.path.lexists(path):
                    store.claim("made", self._name_of(path))

    def has_made(self, path: str) -> bool:
        return bool(store.read("made", self._name_of(path)))

    def _name_of(self, path: str) -> str:
        return store.digest(self._id, os.path.realpath(path))

    def once(self, topic: str, notice: str) -> str:
        """The notice, unless this topic has come up before."""
        return "" if store.claim("told", store.digest(self._id, topic)) is False else notice

    def outage(self, degraded: Degraded | None) -> str:
        if degraded is None or degraded.kind in ("no_backend", "refused"):
            return ""
        return self.once(
            "outage",
            f"jev-mcp: Jev did not answer ({degraded.kind}), so only the local rules apply until it does. "
            f"{degraded.message} `jev-mcp status --probe` checks it.",
        )

    def leave(self, notice: str) -> None:
        """Keep a masked notice for the next event that can show it."""
        if notice:
            store.write("notices", f"{self._id}-{store.unique_name()}", text=notice)

    def collect(self) -> Iterator[str]:
        """The notices that were left. Each goes to one process only."""
        texts = []
        for name in store.names("notices"):
            if name.startswith(self._id) and not name.endswith(".tmp"):
                text = store.read("notices", name).get("text")
                if store.remove("notices", name) and text:
                    texts.append(str(text))
        yield from texts[:MOST_NOTICES]
        yield from (f"jev-mcp: {more}; see `jev-mcp log`." for more in and_more(len(texts) - MOST_NOTICES))
