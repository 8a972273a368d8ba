"""The request cap and a dead backend's rest, kept where every hook process sees them."""

import time

from jev_mcp.client.limits import Limits, Outage
from jev_mcp.config.settings import Backend
from jev_mcp.hosts.hooks import store


class SharedLimits(Limits):
    def take_turn(self, cap: int) -> float:
        # Written before counting, so that processes which race can never exceed the cap between them.
        mine, now = store.unique_name(), time.time()
        store.claim("turns", mine)
        stamps = (name.partition("-")[0] for name in store.names("turns") if name != mine)
        times = (int(stamp) / 1e9 for stamp in stamps if stamp.isdecimal())
        recent = [sent for sent in times if abs(now - sent) < store.MINUTE]
        if len(recent) < cap:
            return 0
        store.remove("turns", mine)
        return recent[-cap] + store.MINUTE - now

    def outage(self, backend: Backend) -> Outage | None:
        record = store.read("outages", store.digest(backend.url))
        return Outage(*(record[field] for field in Outage._fields)) if record.keys() >= {*Outage._fields} else None

    def set_outage(self, backend: Backend, outage: Outage | None) -> None:
        if outage:
            store.write("outages", store.digest(backend.url), **outage._asdict())
        else:
            store.remove("outages", store.digest(backend.url))
