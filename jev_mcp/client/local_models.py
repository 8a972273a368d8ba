"""What to do when a server of open models cannot answer."""

from jev_mcp.client.rejections import NO_DECISION_MODEL
from jev_mcp.config.settings import Backend
from jev_mcp.config.vendors import OLLAMA, VENDORS
from jev_mcp.errors import BackendError

_NOT_IMPLEMENTED = 501  # llama-server's answer when its model makes no decisions


def advice(error: BackendError, backend: Backend) -> str:
    """Sentences to put after the error's own, if any."""
    if backend.name == "compatible" and error.status == _NOT_IMPLEMENTED:
        return " Start that server with a decision model."
    if backend.name != OLLAMA:
        return ""
    if error.kind == "transport":
        return " Start Ollama with `ollama serve`, or give its address in backends.ollama.base_url."
    if error.kind == "timeout":
        return " A model takes a while to load, so try again, or raise timeout_seconds in the settings."
    # An unknown model is explained in JSON, and an unknown path is not.
    if error.status == 404 and "not found" in str(error):
        return f" Download it with `ollama pull {backend.model}`."
    if error.status == 404:
        return " This Ollama is too old for decisions. Upgrade it to 0.35 or later; `ollama --version` shows yours."
    if NO_DECISION_MODEL in str(error):
        return f" Set backends.ollama.model to a decision model, such as {VENDORS[OLLAMA].model}."
    return ""
