"""Write manifests/ from the tables that the product itself uses, or pack the Claude Desktop bundle.

Usage: python scripts/make_manifests.py [--check | --bundle FILE.mcpb]
"""

import argparse
import json
import sys
import tomllib
import zipfile
from pathlib import Path
from unittest.mock import patch

from jev_mcp import __version__
from jev_mcp.config.vendors import VENDORS
from jev_mcp.hosts.setup import entries
from jev_mcp.hosts.setup.catalog import HOSTS
from jev_mcp.hosts.setup.files import snippet
from jev_mcp.hosts.setup.installer import additions
from jev_mcp.hosts.setup.probe import needs_shell
from jev_mcp.server.tools import TOOLS

ROOT = Path(__file__).resolve().parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
ABOUT = {
    "name": entries.SERVER_NAME,
    "version": __version__,
    "description": PROJECT["description"],
    "author": {"name": "The jev-mcp authors"},
    "license": PROJECT["license"],
}
# Beside its key, what some backends need before they can be used.
OTHER_FIELDS = {
    "JEV_MCP_BACKEND": ("Backend", f"Empty for the first that has a key, or one of {', '.join(VENDORS)}."),
    "CLOUDFLARE_ACCOUNT_ID": ("Cloudflare account ID", "For the cloudflare backend."),
    "JEV_MCP_BASE_URL": ("Base URL", "A System One server of your own: the compatible backend."),
}
# Of the services that the bundle can be given a key for.
PRIVACY_POLICIES = [
    "https://typesafe.ai/legal/privacy-policy",
    "https://vercel.com/legal/privacy-policy",
    "https://openrouter.ai/privacy",
    "https://www.cloudflare.com/privacypolicy/",
]


def bundle_manifest():
    # Without a default, a field that is left empty would arrive as its own placeholder.
    optional = {"type": "string", "required": False, "default": ""}
    about_key = "Optional: the local rules need no key, and one stored by `jev-mcp login` is found too."
    fields = {
        vendor.key_variable: {"title": f"Key for {name}", "description": about_key, "sensitive": True}
        for name, vendor in VENDORS.items()
        if vendor.key_variable
    } | {variable: {"title": title, "description": text} for variable, (title, text) in OTHER_FIELDS.items()}
    launch = {
        "command": "uv",
        "args": ["run", "--directory", "${__dirname}", "jev-mcp", "serve"],
        "env": {variable: f"${{user_config.{variable.lower()}}}" for variable in fields},
    }
    return {
        "manifest_version": "0.4",
        **ABOUT,
        "server": {"type": "uv", "entry_point": "jev_mcp/__main__.py", "mcp_config": launch},
        "tools": [{"name": tool.name, "description": tool.title} for tool in TOOLS if not tool.offered],
        "privacy_policies": PRIVACY_POLICIES,
        "compatibility": {"runtimes": {"python": PROJECT["requires-python"]}},
        "user_config": {variable.lower(): optional | field for variable, field in fields.items()},
    }


@patch("sys.platform", "linux")  # the files are the same wherever they are made
def generated():
    """Each file's text, by its path under manifests/."""
    plugin = {"name": ABOUT["name"], "source": "./claude-code-plugin", "description": ABOUT["description"]}
    marketplace = {"name": ABOUT["name"], "description": ABOUT["description"], "owner": ABOUT["author"]}
    documents = {
        "mcpb/manifest.json": bundle_manifest(),
        ".claude-plugin/marketplace.json": marketplace | {"plugins": [plugin]},
        "claude-code-plugin/.claude-plugin/plugin.json": ABOUT,
    }
    files = {path: json.dumps(document, indent=2) + "\n" for path, document in documents.items()}
    # Other hosts load Claude Code's plugins, and without its `args` a hook would start the server.
    server, hooks = additions("claude-code", ["jev-mcp"], hooks=True, shell=True).values()
    files["claude-code-plugin/.mcp.json"] = snippet("", server)
    files["claude-code-plugin/hooks/hooks.json"] = snippet("", hooks)
    for name in HOSTS:
        for path, edit in additions(
            name, ["/absolute/path/to/jev-mcp"], hooks=True, shell=needs_shell(name, project=True)
        ).items():
            file = Path(path).name.lstrip(".").replace(".jsonc", ".json")
            files[f"hosts/{name}/{file}"] = snippet(path, edit)
    return files


def pack(target):
    sources = [path for path in (ROOT / "jev_mcp").rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.write(ROOT / "manifests/mcpb/manifest.json", "manifest.json")
        for path in [ROOT / "pyproject.toml", ROOT / "README.md", ROOT / "LICENSE", *sorted(sources)]:
            bundle.write(path, path.relative_to(ROOT))


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true", help="fail if a file is out of date, and write nothing")
    parser.add_argument("--bundle", metavar="FILE.mcpb", help="pack the bundle, with the source in it")
    args = parser.parse_args(argv)
    if args.bundle:
        return pack(args.bundle)
    files = {ROOT / "manifests" / path: text for path, text in generated().items()}
    stale = [path for path, text in files.items() if not path.exists() or path.read_text(encoding="utf-8") != text]
    if args.check and stale:
        return f"Out of date; run scripts/make_manifests.py: {', '.join(map(str, stale))}"
    for path in stale:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(files[path], encoding="utf-8", newline="\n")
    return None


if __name__ == "__main__":
    sys.exit(main())
