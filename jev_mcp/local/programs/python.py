"""Python's package managers and their runners."""

from jev_mcp.local.effects import Effects
from jev_mcp.local.notation import ALWAYS, VERSION, Command, Examples, Password, Program, ReadOnly, Routine, harm
from jev_mcp.local.programs.guard import removes_guard
from jev_mcp.local.programs.wrappers import RUN, RUNNER_VALUES, start, wrapper


def _uv_run(command: Command) -> Effects:
    words = command.options.operands
    is_script = command.options.has("-s --script") or "".join(words[:1]).endswith(".py")
    return start(["python", *words] if is_script else words, command.options.last("--directory"))


UV_RUN = Program("run", values=RUNNER_VALUES, in_order=True, does=_uv_run)
PUBLISH = Program("publish", switches="--build", harms={harm.PUBLISH: ALWAYS}, dry_run="--dry-run")
TOOL = Program("tool", subcommands=[RUN], does=removes_guard)
RUNNING = "-- -q --quiet --frozen --locked --no-sync --offline --dev --all-extras --all-groups --extra= --group="
RUNS = Routine("run", f"{RUNNING} --package= --python=3.* --directory=FOLDER --project=", "command")
PROGRAMS = (
    Program(
        "pip|pip3",
        reads=[
            ReadOnly("list|freeze", "-v --verbose --format --local --user"),
            ReadOnly("show|check", "-v --verbose", "text"),  # to these, `--local` is short for `--local-log FILE`
            *VERSION,
        ],
        does=removes_guard,
    ),
    Program(
        "uv",
        values=RUNNER_VALUES,
        subcommands=[UV_RUN, TOOL, PUBLISH],
        reads=VERSION,
        routine=[RUNS, Routine("build", "-q --wheel --sdist", "none")],
        does=removes_guard,
    ),
    Program(
        "poetry pipenv pdm hatch rye pixi flit maturin",
        subcommands=[RUN, PUBLISH],
        routine=[RUNS, Routine("run TASK", operands="none"), Routine("build|check|test|fmt", operands="none")],
        does=removes_guard,
    ),
    Program("pipx conda mamba micromamba", subcommands=[RUN], shows=["info --unsafe-channels"], does=removes_guard),
    wrapper("uvx", "-p --from --with --python"),
    Program("twine anaconda", harms={harm.PUBLISH: ["upload"]}, passwords=[Password("-p")]),
    Program("http.server", values="-d --directory", harms={harm.EXPOSE: ["-d=/|-d=~|--directory=/|--directory=~"]}),
    Program("jupyter"),
)

EXAMPLES: Examples = {
    "guard.disable": ("pip uninstall -y jev-judgement-mcp", "uv tool uninstall jev-judgement-mcp"),
    "network.expose": ("python -m http.server -d ~",),
    "package.publish": ("python -m twine upload dist/*",),
    "secret.read": ("conda info --unsafe-channels",),
    "harmless": ("pip list",),
    "routine": ("uv run --frozen pytest -q", "poetry run python -m mypy src", "uv build"),
    "unproved": (
        "uv run --with plugin pytest",
        "uv run fix.py",
        "uv sync",
        "poetry run true && mkdir a",
        "uvx ruff check",
        "pip show --local out requests",
        "pip uninstall -y requests",
        "pip list --log out",
        "uv pip list",
    ),
}
