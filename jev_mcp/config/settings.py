"""The effective settings, and their defaults."""

from typing import Any, Literal, NamedTuple

from jev_mcp.verdicts import Rule

MAX_OPTIONS = 255  # in one choice question

Mode = Literal["off", "shadow", "guard", "enforce"]
Via = Literal["api", "cli", "stdio", "http", "hook", "proxy"]


class Key(str):
    """A credential. Printing the object that holds it does not show it."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "Key(…)"


class Backend(NamedTuple):
    name: str
    url: str
    model: str
    key: Key = Key()
    key_source: str = ""
    max_options: int = MAX_OPTIONS


class CutChange(NamedTuple):
    """One entry of `[gate.cuts]`. Only the policy can say whether it is in range."""

    question: str
    fields: dict[str, Any]
    file: str
    lower_only: bool = False


class GateSettings(NamedTuple):
    policy: str = "tool-call"
    tools: tuple[str, ...] = ("bash", "write", "edit")
    argument_chars: int = 400
    timeout_seconds: float = 3
    on_error: Literal["allow", "ask"] = "allow"
    block_without_ui: bool = True
    wrappers: tuple[str, ...] = ()
    cuts: tuple[CutChange, ...] = ()
    rules: tuple[Rule, ...] = ()


class OutputSettings(NamedTuple):
    tools: tuple[str, ...] = ("bash",)
    chars: int = 2000
    timeout_seconds: float = 3
    ignore: tuple[str, ...] = ()


class EvaluateSettings(NamedTuple):
    timeout_seconds: float = 15


class ServerSettings(NamedTuple):
    allowed_hosts: tuple[str, ...] = ()


class RouterSettings(NamedTuple):
    enabled: bool = False
    min_confidence: float = 0.6
    max_direct_calls: int = 8
    timeout_seconds: float = 3


class Origin(NamedTuple):
    """Who is calling, which decides what may be read and sent for them."""

    via: Via = "api"
    folder: str = ""  # the caller's working folder on this machine; empty over HTTP

    @property
    def intercepts(self) -> bool:
        """Whether it stands between the agent and its tools, and so meets calls that nobody asked it to check."""
        return self.via in ("hook", "proxy")


class Settings(NamedTuple):
    origin: Origin
    sources: dict[str, str]  # for each dotted key that is not at its default, who set it
    gate: GateSettings
    output: OutputSettings
    evaluate: EvaluateSettings
    server: ServerSettings
    router: RouterSettings
    backend: tuple[str, ...] = ("auto",)
    mode: Mode = "guard"
    cache_seconds: float = 120
    max_requests_per_minute: int = 1200
    journal: bool = True
    copies: bool = True
    backends: tuple[Backend, ...] = ()  # those in use, in failover order
    why: str = ""  # why these backends, or why none and how to get one
    secrets: tuple[Key, ...] = ()  # every configured key, used or not, and the HTTP token
    errors: tuple[str, ...] = ()  # faults in the user's own settings; nothing is sent until they are mended
    warnings: tuple[str, ...] = ()  # what was ignored in a project's file
    rules_lost: bool = False  # a file that may say to stop some calls cannot be read, so no call is allowed

    @property
    def problems(self) -> tuple[str, ...]:
        return self.errors + self.warnings

    def with_problems(self, errors: tuple[str, ...], warnings: tuple[str, ...]) -> "Settings":
        settings = self._replace(errors=self.errors + errors, warnings=self.warnings + warnings)
        if not errors:
            return settings
        # The part that could not be read may be the one that says to send less.
        return settings._replace(backends=(), why=f"Nothing is sent to Jev until this is mended: {settings.errors[0]}")
