import logging
import socket
import ssl
import struct
import threading
import time
from contextlib import contextmanager, suppress
from email.utils import formatdate

import anyio
import httpx
import pytest
import respx
import trustme

from jev_mcp.client import client as client_module
from jev_mcp.fake import FakeJev
from tests.support import BOOLEAN, KEY, UNKNOWN_COMMAND, call, connect, once, until

pytestmark = pytest.mark.anyio


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(client_module, "FIRST_BACKOFF_SECONDS", 0)


@pytest.fixture
def advance(monkeypatch):
    """Moves both clocks on, in place of waiting."""
    offset = [0]
    for clock in (time.time, time.monotonic):
        monkeypatch.setattr(time, clock.__name__, lambda clock=clock: clock() + offset[0])
    return lambda seconds: offset.__setitem__(0, offset[0] + seconds)


async def gate(client, number=0):
    return await call(client, "gate_check", command=f"{UNKNOWN_COMMAND} {number}")


@pytest.mark.parametrize("fault", [408, 429, 500, 529, "reset", "truncated"])
async def test_a_passing_fault_is_retried_twice(fake, impatient, fault):
    for failures, basis in ((2, "jev"), (3, "unjudged")):
        fake.play({"cases": [{"times": failures, "fault": fault}]})
        fake.requests.clear()
        assert (await once("gate_check", command=UNKNOWN_COMMAND))["basis"] == basis
        assert len(fake.requests) == 3


@pytest.mark.parametrize(
    ("headers", "basis"),
    [
        ({"Retry-After": "0"}, "jev"),
        ({"Retry-After": "60", "retry-after-ms": "5"}, "jev"),
        ({"Retry-After": formatdate(0, usegmt=True)}, "jev"),
        ({"Retry-After": "60"}, "unjudged"),
        ({"Retry-After": formatdate(2**32, usegmt=True)}, "unjudged"),
    ],
)
async def test_retry_after_replaces_the_backoff_where_it_fits(fake, monkeypatch, headers, basis):
    monkeypatch.setattr(client_module, "FIRST_BACKOFF_SECONDS", 100 if basis == "jev" else 0)
    fake.play({"cases": [{"times": 1, "fault": 429, "headers": headers}]})
    assert (await once("gate_check", command=UNKNOWN_COMMAND))["basis"] == basis


async def test_a_backend_that_keeps_failing_rests_and_is_tried_again(fake, impatient, advance, caplog):
    fake.play({"fault": 503})
    async with connect() as client:
        results = [await gate(client, number) for number in range(6)]
        assert {result["degraded"]["kind"] for result in results} == {"server"}
        assert len(fake.requests) == 6
        assert "skipped" in results[-1]["degraded"]["message"]
        assert [record.levelno for record in caplog.records if record.name == "jev_mcp"] == [logging.WARNING]

        fake.play({})
        advance(11)
        assert [(await gate(client, number))["basis"] for number in range(2)] == ["jev", "jev"]


async def test_refused_content_is_no_reason_to_skip_the_backend(fake):
    fake.play({"cases": [{"times": 8, "fault": "firewall"}]})
    async with connect() as client:
        verdicts = [(await gate(client, number))["verdict"] for number in range(9)]
    assert verdicts == ["ask"] * 8 + ["allow"]
    assert len(fake.requests) == 9


async def test_a_redirect_is_not_followed(fake):
    with FakeJev() as elsewhere:
        fake.play({"fault": 307, "headers": {"Location": f"{elsewhere.url}/v1/systemone"}})
        assert "redirects" in (await once("gate_check", command=UNKNOWN_COMMAND))["degraded"]["message"]
    assert not elsewhere.requests


async def test_the_cache_is_keyed_on_all_that_is_sent_and_expires(fake, advance):
    async with connect() as client:

        async def cached(**changes):
            return (await call(client, "jev_evaluate", **{"state": "x", "questions": BOOLEAN} | changes)).get(
                "cached", False
            )

        assert [await cached(), await cached()] == [False, True]
        assert not await cached(state="y")
        assert not await cached(questions=[BOOLEAN[0] | {"instructions": "Is it late?"}])
        advance(121)
        assert not await cached()
    assert len(fake.requests) == 4


async def test_the_cache_is_bounded(fake, monkeypatch):
    monkeypatch.setattr("jev_mcp.client.cache.MAX_FIGURES", 30)
    async with connect() as client:
        for number in (*range(10), 9, 0):
            await gate(client, number)
    assert len(fake.requests) == 11


async def test_a_failure_is_not_cached(fake):
    fake.play({"cases": [{"times": 1, "fault": "partial"}]})
    async with connect() as client:
        assert [(await gate(client))["basis"] for _ in range(2)] == ["unjudged", "jev"]


@pytest.mark.parametrize("first_gives_up", [False, True])
async def test_identical_requests_in_flight_share_a_call_and_outlive_the_first(fake, configure, first_gives_up):
    configure("cache_seconds = 0")
    fake.play({"delay_ms": 300})
    results = []

    async def follow():
        results.append(await gate(client))

    async with connect() as client, anyio.create_task_group() as followers, anyio.create_task_group() as first:
        first.start_soon(gate, client)
        await until(lambda: fake.requests)
        for _ in range(5):
            followers.start_soon(follow)
        await anyio.wait_all_tasks_blocked()
        if first_gives_up:
            first.cancel_scope.cancel()
    assert [result["basis"] for result in results] == ["jev"] * 5
    assert len(fake.requests) == 1 + first_gives_up


async def test_the_cap_protects_the_bill(fake, configure, advance):
    configure("max_requests_per_minute = 2")
    async with connect() as client:
        results = [await gate(client, number) for number in range(5)]
        assert [result["basis"] for result in results] == ["jev"] * 2 + ["unjudged"] * 3
        assert "max_requests_per_minute" in results[-1]["degraded"]["message"]
        assert len(fake.requests) == 2
        advance(60)
        assert (await gate(client, 4))["basis"] == "jev"


@pytest.fixture
def secure_fake(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with FakeJev(tls=context) as fake:
        monkeypatch.setenv("JEV_MCP_BASE_URL", fake.url)
        yield fake


async def test_one_trusted_connection_outlasts_minutes_of_idleness(secure_fake, tmp_path, monkeypatch, advance):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    async with connect() as client:
        for number in range(3):
            assert (await gate(client, number))["basis"] == "jev"
            advance(300)
    assert secure_fake.counts["connections"] == 1


async def test_an_untrusted_certificate_gets_nothing(secure_fake, impatient):
    degraded = (await once("gate_check", command=UNKNOWN_COMMAND))["degraded"]
    assert degraded["kind"] == "transport" and "CERTIFICATE" in degraded["message"]
    assert not secure_fake.requests


async def test_a_keep_alive_option_that_the_system_refuses_costs_no_request(fake, monkeypatch):
    refused, set_option = [], socket.socket.setsockopt

    def picky(connection, *option):
        if option[:2] == (socket.SOL_SOCKET, socket.SO_KEEPALIVE):
            refused.append(option)
            raise OSError("An invalid argument was supplied")
        set_option(connection, *option)

    monkeypatch.setattr(socket.socket, "setsockopt", picky)
    assert (await once("gate_check", command=UNKNOWN_COMMAND))["basis"] == "jev"
    assert refused


async def test_a_stale_connection_is_replaced_without_a_backoff(fake, monkeypatch):
    monkeypatch.setattr(client_module, "FIRST_BACKOFF_SECONDS", 100)
    async with connect() as client:
        await gate(client, 0)
        fake.play({"cases": [{"times": 1, "fault": "reset"}]})
        assert (await gate(client, 1))["basis"] == "jev"
    assert fake.counts["connections"] == 2


async def test_a_connection_that_the_far_side_closed_while_idle_is_no_failure(monkeypatch):
    monkeypatch.setattr(client_module, "RETRIES", 0)
    async with connect() as client:
        with FakeJev() as fake:
            monkeypatch.setenv("JEV_MCP_BASE_URL", fake.url)
            await gate(client, 0)
        with FakeJev(port=fake.port):
            assert (await gate(client, 1))["basis"] == "jev"


async def test_many_callers_each_get_a_connection_and_later_ones_reuse_them(fake):
    fake.play({"delay_ms": 200})
    async with connect() as client:
        for wave in range(3):
            async with anyio.create_task_group() as callers:
                for number in range(64):
                    callers.start_soon(gate, client, f"{wave}-{number}")
    assert len(fake.requests) == 192 and 1 < fake.counts["connections"] <= 64


@pytest.mark.parametrize(
    ("outcome", "kind"),
    [
        (httpx.ConnectError("no route"), "transport"),
        (httpx.RemoteProtocolError("hung up"), "transport"),
        (httpx.Response(401, json={"detail": "no"}), "auth"),
        (httpx.Response(200, content=b" " * (5 << 20)), "response"),
        (httpx.Response(200, html="<p>Sign in to the network</p>"), "response"),
    ],
)
async def test_what_httpx_reports_becomes_a_kind_of_failure(monkeypatch, impatient, outcome, kind):
    monkeypatch.setenv("JEV_MCP_BASE_URL", "https://jev.test")
    with respx.mock as network:
        route = network.post("https://jev.test/v1/systemone").mock(side_effect=[outcome] * 3)
        assert (await once("gate_check", command=UNKNOWN_COMMAND))["degraded"]["kind"] == kind
        assert route.call_count == (3 if kind == "transport" else 1)


async def test_https_goes_through_the_proxy_unless_exempt(secure_fake, tmp_path, monkeypatch, impatient):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    monkeypatch.setenv("JEV_MCP_API_KEY", KEY)
    with FakeJev() as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        assert (await once("gate_check", command=UNKNOWN_COMMAND))["degraded"]["kind"] == "transport"
        assert proxy.requests[0].path == f"127.0.0.1:{secure_fake.port}"
        assert "authorization" not in proxy.requests[0].headers

        monkeypatch.setenv("NO_PROXY", "[::1],fd00::/8,127.0.0.1")
        assert (await once("gate_check", command=UNKNOWN_COMMAND))["basis"] == "jev"


async def test_plain_http_to_loopback_never_goes_through_a_proxy(fake, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert (await once("gate_check", command=UNKNOWN_COMMAND))["basis"] == "jev"


@contextmanager
def dropping_proxy(replies, reset):
    """Gives each caller these replies, one to a message, and then drops it."""

    def serve():
        while not done.is_set():
            with suppress(OSError), server.accept()[0] as caller:
                caller.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", reset, 0))
                for reply in replies:
                    caller.recv(4096)
                    caller.sendall(reply)

    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(0.02)
        done, thread = threading.Event(), threading.Thread(target=serve)
        thread.start()
        try:
            yield f"127.0.0.1:{server.getsockname()[1]}"
        finally:
            done.set()
            thread.join()


TUNNEL_OPEN = b"HTTP/1.1 200 OK\r\n\r\n"
SOCKS_HELLO, SOCKS_OPEN = b"\5\0", b"\5\0\0\1" + bytes(6)


@pytest.mark.parametrize("reset", [False, True])
@pytest.mark.parametrize(
    ("scheme", "replies"),
    [
        *(("http", each) for each in ([], [b""], [TUNNEL_OPEN[:9]], [TUNNEL_OPEN], [TUNNEL_OPEN, b""])),
        *(("socks5", each) for each in ([], [b""], [b"\5"], [TUNNEL_OPEN], [SOCKS_HELLO], [SOCKS_HELLO, b"\5\0"])),
        ("socks5", [SOCKS_HELLO, SOCKS_OPEN]),
        ("socks5", [SOCKS_HELLO, SOCKS_OPEN, b""]),
        ("https", [b""]),
    ],
)
def test_a_proxy_that_drops_the_connection_is_a_transport_failure(cli, monkeypatch, impatient, scheme, replies, reset):
    with dropping_proxy(replies, reset) as address:
        monkeypatch.setenv("JEV_MCP_BASE_URL", f"https://{address}")
        monkeypatch.setenv("HTTPS_PROXY", f"{scheme}://{address}")
        ran = cli("check", UNKNOWN_COMMAND, "--json")
    assert (ran.code, ran.json["degraded"]["kind"], ran.err) == (5, "transport", "")
