import json
import runpy
import zipfile

from jev_mcp.config.vendors import VENDORS
from tests.support import ROOT

make_manifests = runpy.run_path(str(ROOT / "scripts/make_manifests.py"))["main"]


def test_the_manifests_are_what_the_products_own_tables_give():
    assert make_manifests(["--check"]) is None


def test_the_bundle_holds_the_source_and_an_optional_sensitive_field_for_each_key(tmp_path):
    make_manifests(["--bundle", str(tmp_path / "a.mcpb")])
    with zipfile.ZipFile(tmp_path / "a.mcpb") as bundle:
        manifest, names = json.loads(bundle.read("manifest.json")), set(bundle.namelist())
    assert {manifest["server"]["entry_point"], "pyproject.toml", "jev_mcp/policies/builtin/tool-call.toml"} <= names
    for vendor in (each for each in VENDORS.values() if each.key_variable):
        reference = manifest["server"]["mcp_config"]["env"][vendor.key_variable]
        field = manifest["user_config"][reference.removeprefix("${user_config.").removesuffix("}")]
        assert (field["sensitive"], field["required"], field["default"]) == (True, False, "")
