"""The hosts that serve Jev. One line adds another that speaks the same protocol."""

from typing import NamedTuple


class Vendor(NamedTuple):
    key_variable: str
    base_url: str
    model: str
    key_prefix: str = ""  # set for a gateway, whose key is often there for other work
    url_variable: str = ""
    path: str = "/v1/systemone"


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
    "compatible": Vendor("JEV_MCP_API_KEY", "", "jev-latest", url_variable="JEV_MCP_BASE_URL"),
}
AUTO_ORDER = ("typesafe", "vercel-ai-gateway", "openrouter")
