import ast
import re
import sys
import tomllib

from tests.support import ROOT

LAYERS = [  # a module imports from its own layer or from one below it
    {"__init__", "__main__", "api", "router", "cli", "hook"},
    {"proxy", "handover"},
    {"server", "hosts", "fake"},
    {"calibration"},
    {"checks"},
    {"policies", "journal", "copies", "records"},
    {"client"},
    {"disk"},
    {"local"},
    {"questions", "results"},
    {"config"},
    {"verdicts", "errors", "bounds", "folders", "compact"},
]
LOCAL_LAYERS = [  # here a part imports only from the layers below its own
    {"judge", "payloads", "excerpts"},
    {"secrets", "failures"},
    {"routine"},
    {"trace", "prove", "workspace"},
    {"readings"},
    {"programs", "calls"},
    {"notation"},
    {"shell", "effects"},
    {"paths", "streams"},
    {"credential_names"},
    {"syntax", "scene", "verbs", "controls"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}
SOURCES = sorted((ROOT / "jev_mcp").rglob("*.py"))
TESTS = sorted((ROOT / "tests").rglob("*.py"))


def imports(path):
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = [
                *(package[: len(package) - node.level + 1] if node.level else ()),
                *filter(None, (node.module or "").split(".")),
            ]
            yield from ([*base, alias.name] for alias in node.names)


def part(path):
    return path.relative_to(ROOT / "jev_mcp").parts[0].removesuffix(".py")


def test_imports_point_down():
    upward = [
        (str(path), ".".join(name))
        for path in SOURCES
        for name in imports(path)
        if name[0] == "jev_mcp" and name[1] != "__version__" and DEPTH[name[1]] < DEPTH[part(path)]
    ]
    assert upward == []


def test_imports_point_down_inside_the_local_judge():
    depth = {name: depth for depth, names in enumerate(LOCAL_LAYERS) for name in names}
    sideways_or_up = [
        (str(path), ".".join(name))
        for path in SOURCES
        if part(path) == "local" and (own := path.relative_to(ROOT / "jev_mcp/local").parts[0].removesuffix(".py"))
        for name in imports(path)
        if name[:2] == ["jev_mcp", "local"] and name[2] != own and depth[name[2]] <= depth[own]
    ]
    assert sideways_or_up == []


def test_only_the_client_can_call_out():
    assert {part(path) for path in SOURCES for name in imports(path) if name[0] in ("httpx", "httpx2")} == {"client"}


def test_the_local_judge_can_neither_run_nor_open_anything():
    local = [path for path in SOURCES if part(path) == "local"]
    assert not {name[0] for path in local for name in imports(path)} & {
        "subprocess",
        "socket",
        "pathlib",
        "shutil",
        "io",
    }
    calls = {
        node.func.id
        for path in local
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    }
    assert "len" in calls and not calls & {"open", "eval", "exec"}


def test_no_module_needs_posix_to_load():
    top_level = [node for path in SOURCES for node in ast.parse(path.read_text("utf-8")).body]
    loaded = {alias.name for node in top_level if isinstance(node, ast.Import) for alias in node.names}
    loaded |= {node.module for node in top_level if isinstance(node, ast.ImportFrom)}
    assert "os" in loaded and not loaded & {"fcntl", "pwd", "grp", "termios", "tty", "pty", "resource", "posix"}


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def test_no_private_name_is_imported():
    private = {
        f"{path.relative_to(ROOT).as_posix()}: {'.'.join(name)}"
        for path in SOURCES + TESTS
        for name in imports(path)
        if any(map(is_private, name))
    }
    assert not private


def test_concurrency_is_anyios():
    assert [str(path) for path in SOURCES for name in imports(path) if name[0] == "asyncio"] == []


def test_what_is_declared_is_what_is_imported():
    def spelled(name):
        return re.match(r"[\w.-]+", name)[0].lower().replace("_", "-")

    declared = set(map(spelled, tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]))
    modules = {name[0] for path in SOURCES for name in imports(path)} - sys.stdlib_module_names - {"jev_mcp"}
    assert declared - {"httptools", "sniffio"} == set(map(spelled, modules))  # our libraries look for those two


def test_the_tests_import_nothing_from_the_benchmarks():
    benchmarks = {"benchmarks"} | {path.stem for path in (ROOT / "benchmarks").rglob("*.py")}
    assert [str(path) for path in TESTS for name in imports(path) if name[0] in benchmarks] == []


def test_the_tests_patch_no_private_name():
    patched = [
        (str(path), argument.value)
        for path in TESTS
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and re.search(r"\b(setattr|delattr|patch|patch\.object)$", ast.unparse(node.func))
        for argument in node.args[:2]
        if isinstance(argument, ast.Constant) and isinstance(argument.value, str)
    ]
    assert patched and [each for each in patched if any(map(is_private, each[1].split(".")))] == []
