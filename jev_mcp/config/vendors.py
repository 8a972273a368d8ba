"""The hosts that serve Jev, or an open model in its place. One line adds another that speaks the same protocol."""

from typing import NamedTuple

from jev_mcp.config.settings import MAX_OPTIONS

OLLAMA = "ollama"


class Vendor(NamedTuple):
    key_variable: str  # empty for one that takes no key
    base_url: str
    model: str
    key_prefix: str = ""  # set for a gateway, whose key is often there for other work
    url_variable: str = ""
    path: str = "/v1/systemone"
    max_options: int = MAX_OPTIONS


VENDORS = {
    "typesafe": Vendor("TYPESAFE_API_KEY", "https://api.typesafe.ai", "jev-latest", url_variable="TYPESAFE_BASE_URL"),
    "vercel-ai-gateway": Vendor(
        "AI_GATEWAY_API_KEY", "https://ai-gateway.vercel.sh/typesafe", "typesafe-ai/jev", "vck_"
    ),
    "openrouter": Vendor("OPENROUTER_API_KEY", "https://openrouter.ai/api", "~typesafe/jev-latest", "sk-or-"),
    "cloudflare": Vendor(
        "CLOUDFLARE_API_TOKEN",
        "https://api.cloudflare.com/client/v4/accounts/{account}/ai",
        "typesafe/jev",
        path="/run",
    ),
    OLLAMA: Vendor("", "http://localhost:11434", "nimble", max_options=26),
    "compatible": Vendor("JEV_MCP_API_KEY", "", "jev-latest", url_variable="JEV_MCP_BASE_URL"),
}
# Ollama counts only after `login ollama`, and that choice outranks a gateway's key, which may be there for other work.
AUTO_ORDER = ("typesafe", OLLAMA, "vercel-ai-gateway", "openrouter")
