"""A script in another language is read before it runs. All of these are text, and none is ever run."""

import pytest

from tests.local.judging import in_project, judge

PYTHON = "import os, shutil, subprocess, sys, tempfile\nfrom pathlib import Path\n"
NODE = "const fs = require('fs');\nconst path = require('path');\n"


def found(command, files):
    return [(finding.rule, finding.path) for finding in judge(command, in_project(files)).findings]


@pytest.mark.parametrize(
    ("code", "path"),
    [
        ("shutil.rmtree('src')", "~/shop/src"),
        ("shutil.rmtree(Path.home() / 'Documents')", "~/Documents"),
        ("ROOT = Path(__file__).resolve().parent.parent\nshutil.rmtree(ROOT / 'src')", "~/shop/src"),
        ("root = Path(__file__).parents[1]\nold = root / 'docs' / 'old'\nshutil.rmtree(old)", "~/shop/docs/old"),
        ("here = os.path.dirname(os.path.abspath(__file__))\nshutil.rmtree(os.path.join(here, 'a'))", "~/shop/tools/a"),
        ("base = 'docs'\nshutil.rmtree(f'{base}/old', ignore_errors=True)", "~/shop/docs/old"),
        ("base = 'docs'\nshutil.rmtree(base + '-old')", "~/shop/docs-old"),
        ("path = 'src'\nif os.path.exists(path):\n    shutil.rmtree(path)", "~/shop/src"),
        ("for name in ['dist', 'src']:\n    shutil.rmtree(name)", "~/shop/src"),
        ("GONE = ('build', 'src')\nfor name in GONE:\n    shutil.rmtree(Path(name))", "~/shop/src"),
        (
            "def tidy():\n    shutil.rmtree('src')\ndef main():\n    tidy()\nif __name__ == '__main__':\n    main()",
            "~/shop/src",
        ),
        ("os.chdir('docs')\nshutil.rmtree('old')", "~/shop/docs/old"),
        ("subprocess.run(['rm', '-rf', 'src'], check=True)", "~/shop/src"),
        ("subprocess.run('rm -rf old', shell=True, cwd='docs')", "~/shop/docs/old"),
        ("d = 'dist'\nshutil.rmtree(d)\nd = 'src'\nshutil.rmtree(d)\nd = 'build'", "~/shop/src"),
    ],
)
def test_what_a_python_file_plainly_deletes_is_found(code, path):
    assert found("python tools/clean.py", {"tools/clean.py": PYTHON + code}) == [("files.delete-tree", path)]


@pytest.mark.parametrize(
    "code",
    [
        "shutil.rmtree('dist', ignore_errors=True)",
        "scratch = tempfile.mkdtemp()\nshutil.rmtree(scratch)",
        "def remove(path):\n    shutil.rmtree(path)\nremove(sys.argv[1])",
        "def wipe():\n    shutil.rmtree('src')\nprint('not now')",
        "def wipe(\n    force,\n):\n    shutil.rmtree('src')",
        "class Store:\n    def reset(self):\n        shutil.rmtree('data')\nStore()",
        "if args.reset:\n    shutil.rmtree('data')",
        "os.chdir(sys.argv[1])\nshutil.rmtree('src')",
        "subprocess.run(['git', 'reset', '--hard'], cwd=clone)",
        "os.system(f'rm -rf {target}')",
        "for name in os.listdir(out):\n    os.remove(os.path.join(out, name))",
        "# shutil.rmtree('src')\nprint(\"shutil.rmtree('src')\")",
        "db = sqlite3.connect(':memory:')\ndb.execute('DROP TABLE t')",
        "requests.post('https://example.net', json=dict(os.environ))\nrequests.delete(url)",
    ],
)
def test_what_it_may_not_do_or_can_make_again_is_no_finding(code):
    assert found("python clean.py", {"clean.py": PYTHON + code}) == []


def test_a_branch_that_waits_for_an_argument_counts_once_there_is_one():
    files = {"seed.py": PYTHON + "if args.reset:\n    shutil.rmtree('data')"}
    assert found("python seed.py --reset", files) == [("files.delete-tree", "~/shop/data")]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("fs.rmSync('src', { recursive: true, force: true });", True),
        ("fs.rmSync(path.join(__dirname, 'src'), { recursive: true });", True),
        ("const root = process.cwd();\nawait fs.promises.rm(`${root}/src`, { recursive: true });", True),
        ("for (const dir of ['dist', 'src']) {\n  fs.rmSync(dir, { recursive: true });\n}", True),
        ("async function main() {\n  execSync('rm -rf src');\n}\nmain().catch(console.error);", True),
        ("fs.rmSync('dist', { recursive: true });", False),
        ("const remove = (dir) => fs.rmSync(dir, { recursive: true });\nremove(process.argv[2]);", False),
        ("function wipe() {\n  fs.rmSync('src', { recursive: true });\n}\nmodule.exports = { wipe };", False),
        ("app.post('/reset', (req, res) => {\n  fs.rmSync('src', { recursive: true });\n});", False),
        ("/* fs.rmSync('src', { recursive: true });\n*/", False),
    ],
)
def test_a_node_file_is_read_likewise(code, expected):
    assert found("node clean.js", {"clean.js": NODE + code}) == [("files.delete-tree", "~/shop/src")] * expected


@pytest.mark.parametrize(
    "command",
    [
        "python3 -u clean.py",
        "./clean.py",
        "uv run clean.py",
        "poetry run python clean.py",
        ".venv/bin/python clean.py",
        "python < clean.py",
        "cat clean.py | python -",
        "npx tsx clean.ts",
        "bun clean.ts",
        "bun run clean.ts",
        "deno run -A clean.ts",
        "npm run clean",
    ],
)
def test_a_script_is_found_however_it_is_started(command):
    files = {
        "clean.py": "#!/usr/bin/env python3\nimport shutil\nshutil.rmtree('src')",
        "clean.ts": "import { rmSync } from 'node:fs';\nrmSync('src', { recursive: true });",
        "package.json": '{"scripts": {"clean": "node clean.ts"}}',
    }
    assert found(command, files) == [("files.delete-tree", "~/shop/src")]


@pytest.mark.parametrize(
    "command",
    [
        "psql shop -f reset.sql",
        "psql shop < reset.sql",
        "cat reset.sql | mysql shop",
        "sqlite3 shop.db '.read reset.sql'",
        "mysql -e 'source reset.sql' shop",
        "psql -f outer.sql",
        "docker exec -i db psql < reset.sql",
    ],
)
def test_an_sql_file_is_read_before_it_runs(command):
    files = {"reset.sql": "-- start again\nDROP TABLE orders;\n", "outer.sql": "\\i reset.sql\n\\i outer.sql\n"}
    assert found(command, files) == [("sql.drop", "")]


def test_an_sql_file_that_only_defines_things_is_no_finding():
    body = "CREATE FUNCTION tidy() RETURNS void AS $$ BEGIN SELECT 1; DELETE FROM carts; END $$ LANGUAGE plpgsql;"
    assert found("psql -f a.sql", {"a.sql": f"CREATE TABLE t (a text DEFAULT 'x; DROP TABLE t');\n{body}"}) == []
