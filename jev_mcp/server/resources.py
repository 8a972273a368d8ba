"""The resources: what an agent may read about jev-mcp itself."""

from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

from mcp_types import Resource

from jev_mcp import journal
from jev_mcp.checks.status import describe_policies, describe_settings
from jev_mcp.config.settings import Settings

RECENT_VERDICTS = 20
MIME_TYPE = "application/json"


class ResourceSpec(NamedTuple):
    name: str
    description: str
    read: Callable[[Settings], Any]
    stdio_only: bool = False

    @property
    def uri(self) -> str:
        return f"jev://{self.name}"

    def definition(self) -> Resource:
        return Resource(uri=self.uri, name=self.name, description=self.description, mime_type=MIME_TYPE)


RESOURCES = (
    ResourceSpec("config", "The settings in force and their sources", describe_settings),
    ResourceSpec("policies", "The policies, with their questions and cuts", describe_policies),
    ResourceSpec(
        "recent",
        "The newest verdicts",
        lambda _: list(islice(journal.newest_first(), RECENT_VERDICTS)),
        stdio_only=True,
    ),
)
