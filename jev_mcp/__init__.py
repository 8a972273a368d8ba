"""Fast, typed judgements for agents. Names load on first use, since a hook pays for every import."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jev_mcp.api import batch, evaluate, gate_check, output_check
    from jev_mcp.checks.batch.result import BatchResult
    from jev_mcp.checks.judge import Judge
    from jev_mcp.checks.route.result import RouteResult
    from jev_mcp.errors import BackendError, ConfigError, InputError, JevError
    from jev_mcp.questions import Evaluation
    from jev_mcp.results import GateResult, OutputResult, to_json
    from jev_mcp.router import Router

__version__ = "0.2.0"
__all__ = [
    "BackendError",
    "BatchResult",
    "ConfigError",
    "Evaluation",
    "GateResult",
    "InputError",
    "JevError",
    "Judge",
    "OutputResult",
    "RouteResult",
    "Router",
    "batch",
    "evaluate",
    "gate_check",
    "output_check",
    "to_json",
]
_HOMES = ("errors", "results", "questions", "api", "checks.judge", "router")  # cheapest first


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in __all__:
        raise AttributeError(f"module 'jev_mcp' has no attribute {name!r}")
    modules = (import_module(f"jev_mcp.{home}") for home in _HOMES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))
