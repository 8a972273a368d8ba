"""A project's file may keep a tool from Jev, but neither unnoticed nor so as to open a gate that its user closed."""

from typing import Literal

from jev_mcp.checks.may_send import may_send
from jev_mcp.config import places
from jev_mcp.config.layers import load_layers
from jev_mcp.config.settings import Origin, Settings
from jev_mcp.hosts.hooks.conversation import Conversation

Section = Literal["gate", "output"]


def kept_by_project(tool: str, section: Section, settings: Settings) -> bool:
    return (
        settings.sources.get(f"{section}.tools", "").endswith(places.PROJECT_FILE)
        and not may_send(tool, getattr(settings, section), settings)
        and may_send(tool, getattr(load_layers(Origin("hook")), section), settings)
    )


def narrowing_notice(tool: str, section: Section, settings: Settings, conversation: Conversation) -> str:
    """For a user who counts on Jev to stop things."""
    if settings.mode != "enforce" or not settings.backends or not kept_by_project(tool, section, settings):
        return ""
    notice = (
        f"jev-mcp: {section}.tools in this project's {places.PROJECT_FILE} keeps from Jev a tool that your own "
        "settings list, so only the local rules check it."
    )
    return conversation.once(notice, notice)
