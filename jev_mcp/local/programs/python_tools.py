"""The test runners, linters, formatters and type checkers of Python."""

from jev_mcp.local.notation import ALWAYS, VERSION, Examples, Program, Routine
from jev_mcp.local.notation.routine import one_of
from jev_mcp.local.programs.everyday import LINTING, tool
from jev_mcp.local.programs.task_runners import tox

PYTEST = """
-v -q -x -s -l -r= -ra -rA -rf -rs -rfE -n= -c= -k=PATTERN -m=PATTERN -W=ignore*|error*|default -p=no:* --verbose
--quiet --exitfirst --lf --ff --sw --last-failed --failed-first --co --collect-only --no-header --no-summary
--showlocals --cov --no-cov --cov-branch --cov-report= --cov-fail-under= --tb= --maxfail= --durations= --timeout=
--ignore= --deselect= --color= --capture= --dist= --log-cli-level= --import-mode= --asyncio-mode= --disable-warnings
--strict-markers --doctest-modules --reuse-db --junitxml=OUTPUT --help --version -rN -rx --log-level= -o=addopts=
"""
UNITTEST = "-v -q -b -f -k=PATTERN -s= -t= -p=PATTERN --verbose --failfast"
DJANGO_TEST = "-v= -k=PATTERN --verbosity= --settings= --parallel --keepdb --failfast --noinput --tag="
LINT = f"""
{LINTING} -l= --select= --ignore= --extend-select= --exclude= --line-length= --max-line-length= --output-format=
--statistics --show-fixes --no-fix --preview --check-only --profile= --disable= --enable= --count
"""
TYPES = f"""
{LINTING} -p= --project= --config-file= --python-version= --ignore-missing-imports --no-error-summary --pretty
--show-error-codes --no-incremental --follow-imports= --check-untyped-defs --explicit-package-bases --exclude=
--outputjson --output-format= --no-strict-optional
"""
CHECKERS = (
    Program("pytest", tests=ALWAYS, dry_run="--collect-only --co", routine=[Routine("", PYTEST)]),
    Program("unittest", tests=ALWAYS, routine=[Routine("", UNITTEST)]),
    Program("ruff", reads=VERSION, routine=[Routine("check|format", LINT)]),
    tool("black isort flake8 pylint pyflakes pycodestyle py_compile compileall", Routine("", LINT)),
    tool("mypy pyright basedpyright", Routine("", TYPES)),
    tool("ty pyrefly", Routine("check", TYPES)),
)
PROGRAMS = (
    *CHECKERS,
    Program(
        "tox nox",
        tests=ALWAYS,
        does=tox,
        dry_run="--collect-only --co",
        routine=[
            Routine("", "-q -v -p", "none"),
            Routine("-e|-s TASK", "-q", "none"),
            Routine("-e py|py3|py3??", "-q", "none"),
        ],
    ),
    Program(
        "coverage",
        routine=[
            Routine("run -m", operands="command", only_if=one_of("pytest unittest")),
            Routine("report|html|xml", "-m --show-missing --fail-under= --include=PATTERN", "none"),
        ],
    ),
    Program("pre-commit", routine=[Routine("run", "-a -v --all-files --files --show-diff-on-failure")]),
)
MODULES = " ".join(program.names for program in PROGRAMS)

EXAMPLES: Examples = {
    "harmless": ("ruff --version",),
    "routine": (
        "pytest -xvs 'tests/test_cart.py::test_total[empty]' --tb=short -p no:cacheprovider",
        "PYTHONPATH=src python3.12 -m pytest -n4 -k 'cart and not slow'",
        ".venv/bin/ruff check --fix . && .venv/bin/mypy --strict src",
        "python -m unittest discover -s tests",
        "coverage run -m pytest && coverage report -m",
        "tox -e py312",
        "pre-commit run --all-files",
    ),
    "unproved": (
        "pytest --basetemp=src",
        "pytest -p plugin",
        "pytest /tmp/test_x.py",
        "pytest --pdb",
        "pytest @flags.txt",
        "ruff check --fix --unsafe-fixes",
        "mypy --install-types",
        "ruff clean",
        "tox -e upload",
        "pre-commit install",
    ),
}
