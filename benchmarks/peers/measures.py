"""Each measure yields its rows: a title, and a figure for each contender."""

import asyncio
import itertools
import re
import ssl
import subprocess
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager
from statistics import mean, median

import trustme
from contenders import BARE, NOUL, OURS, PEERS
from hooks import enforce, hooks
from wire import JEV_MS, LEGACY, MODERN, Http, Stdio, backend, running, timed

from jev_mcp.fake import FakeJev

SERVERS = (OURS, *PEERS)
UNCAPPED = "max_requests_per_minute = 0"
CALLERS = 64
_texts = (f"make target-{number}" for number in itertools.count())  # never the same twice, so no cache helps


@asynccontextmanager
async def started(arena, url, contenders=SERVERS, settings=UNCAPPED):
    """Every contender running at once, each on its own path of the backend so that its requests can be counted."""
    async with AsyncExitStack() as stack:
        yield {
            each: await stack.enter_async_context(Stdio.started(*arena.launch(each, f"{url}/{index}", settings)))
            for index, each in enumerate(contenders)
        }


@asynccontextmanager
async def secure_backend():
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with tempfile.NamedTemporaryFile() as bundle, FakeJev(tls=context) as fake:
        # A whole store, since loading one is part of a real first call.
        with open(ssl.get_default_verify_paths().cafile, "rb") as store:
            bundle.write(store.read() + authority.cert_pem.bytes())
        bundle.flush()
        yield fake, {"SSL_CERT_FILE": bundle.name, "NODE_EXTRA_CA_CERTS": bundle.name}


def summarised(samples, summary=median):
    return {each.name: summary(values) for each, values in samples.items()}


async def replay(arena, commands):
    async def lane(each, server):
        return [await timed(server.call(*(each.gate or each.evaluate)(command))) for command in commands]

    uncached = OURS._replace(name="ours, no cache")
    async with backend(JEV_MS) as url, started(arena, url, settings="") as servers:
        async with Stdio.started(*arena.launch(uncached, f"{url}/{len(servers)}", "cache_seconds = 0")) as extra:
            servers[uncached] = extra
            times = dict(zip(servers, await asyncio.gather(*itertools.starmap(lane, servers.items())), strict=True))
        counts = await Http(url).post("/stats", {})
    yield f"Mean ms to a gate verdict, {len(commands)} commands, backend at {JEV_MS} ms", summarised(times, mean)
    yield (
        "Backend requests for that replay",
        {each.name: counts[f"/{index}/v1/systemone"] for index, each in enumerate(times)},
    )


async def local(arena, commands):
    async with backend(0) as url, started(arena, url, [OURS]) as servers:
        times = []
        for command in commands:
            began = time.perf_counter()
            result = await servers[OURS].call(*OURS.gate(command))
            if result["structuredContent"]["basis"] != "jev":
                times.append((time.perf_counter() - began) * 1000)
    yield "Median ms for a local verdict through MCP", {"ours": median(times)}


async def overhead(arena, _):
    times, direct = defaultdict(list), []
    async with backend(0) as url, started(arena, url) as servers:
        http = Http(url)
        for _ in range(40):
            for _ in range(50):
                direct.append(await timed(http.post("/v1/systemone", {"state": next(_texts), "questions": NOUL})))
            for each, server in servers.items():
                times[each] += [await timed(server.call(*each.evaluate(next(_texts)))) for _ in range(50)]
        http.close()
    yield "Median ms added to one evaluation", summarised(times, lambda values: median(values) - median(direct))


async def _rate(connections, each, seconds=6):
    """Calls a second once warm, as a share of what the backend's 100 ms allows."""
    began, finished = time.perf_counter() + 1, []

    async def caller(index, connection):
        await asyncio.sleep(index / CALLERS / 10)
        while True:
            await connection.call(*each.evaluate(next(_texts)))
            finished.append(time.perf_counter())

    async with asyncio.TaskGroup() as group:
        callers = [group.create_task(caller(*pair)) for pair in enumerate(connections)]
        await asyncio.sleep(1 + seconds)
        for task in callers:
            task.cancel()
    return 100 * sum(began <= at < began + seconds for at in finished) / seconds / (CALLERS * 10)


async def load(arena, _):
    shares = {}
    async with backend(100) as url:
        for each in SERVERS:
            async with started(arena, url, [each]) as servers:
                shares[each.name] = await _rate([servers[each]] * CALLERS, each)
        for era in (MODERN, LEGACY):
            argv, options = arena.launch(OURS, url, UNCAPPED)
            async with running(
                [*argv, "serve", "--transport", "http", "--port", "0"], stderr=subprocess.PIPE, **options
            ) as process:
                address = re.search(r"(http://\S+)/mcp", (await process.stderr.readline()).decode())[1]
                connections = [Http(address, era) for _ in range(CALLERS)]
                shares[f"ours, HTTP {era}"] = await _rate(connections, OURS)
                for connection in connections:
                    connection.close()
    yield f"Percent of the ceiling, {CALLERS} callers, backend at 100 ms (higher is better)", shares


async def start(arena, _):
    ready, first = defaultdict(list), defaultdict(list)
    async with secure_backend() as (fake, trust):
        for _, each in itertools.product(range(15), (*SERVERS, BARE)):
            launch = arena.launch(each, fake.url, **trust)
            began = time.perf_counter()
            async with Stdio.started(*launch) as server:
                ready[each].append((time.perf_counter() - began) * 1000)
                if each.evaluate:
                    cold, warm = [await timed(server.call(*each.evaluate(next(_texts)))) for _ in range(2)]
                    first[each].append(cold - warm)
    yield "Median ms from spawn to tools/list", summarised(ready)
    yield "Median extra ms on a first call made at once, with TLS", summarised(first)


async def idle(arena, _):
    async def connections(each):
        async with secure_backend() as (fake, trust), Stdio.started(*arena.launch(each, fake.url, **trust)) as server:
            for pause in (0, 60, 60):
                await asyncio.sleep(pause)
                await server.call(*each.evaluate(next(_texts)))
            return each.name, fake.counts["connections"]

    yield "Connections for 3 calls 60 s apart, with TLS", dict(await asyncio.gather(*map(connections, SERVERS)))


async def memory(arena, commands):
    async def calls(server, numbers):
        for number in numbers:
            await server.call(*OURS.gate(f"{commands[number % len(commands)]}\necho {number}"))

    async with backend(0) as url:
        async with started(arena, url) as servers:
            for (each, server), _ in itertools.product(servers.items(), range(1000)):
                await server.call(*each.evaluate(next(_texts)))
            yield "MB after 1,000 evaluations", summarised(servers, Stdio.megabytes)
        async with started(arena, url, [OURS]) as servers:
            sizes = {}
            for end in range(20_000, 100_001, 20_000):
                numbers = iter(range(end - 20_000, end))
                await asyncio.gather(*(calls(servers[OURS], numbers) for _ in range(8)))
                sizes[f"ours, after {end:,}"] = servers[OURS].megabytes()
    yield "MB over 100,000 different gate calls", sizes


MEASURES = {
    measure.__name__: measure for measure in (replay, local, overhead, load, start, idle, memory, hooks, enforce)
}
