"""A scripted System One server on loopback, for testing. It judges nothing."""

from jev_mcp.fake.server import FakeJev

__all__ = ["FakeJev"]
