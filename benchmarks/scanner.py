"""Measure the scanner on other scanners' examples, on real output and on ordinary source code.

The folder holds outputs.jsonl (clean rows with `output` and `command`) and wide/secrets.jsonl (rows with `output`,
`vendor`, a `secret` or null, and a `form` of prefixed, assigned, loose or clean). Half of the vendors are held out by a
hash of their name: their misses are never listed, so that no rule can be fitted to them.
"""

import argparse
import hashlib
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks.data import Row, read, share
from jev_mcp.local.secrets import Masker, find_secrets
from tests.made_up import Sample, survives

SOURCE_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".jsx", ".tsx")
MEGABYTE = 1_000_000


def is_held_out(vendor: str) -> bool:
    return hashlib.sha256(vendor.lower().encode()).digest()[0] % 2 == 1


def is_masked(record: dict[str, Any]) -> bool:
    return not survives(Sample("", record["output"], [record["secret"]]), Masker().text(record["output"]))


def is_reported(record: dict[str, Any]) -> bool:
    """As output_check does with no key: a doubtful value is no leak."""
    sure = [secret for secret in find_secrets(record["output"]) if secret.sure]
    return not survives(Sample("", record["output"], [record["secret"]]), Masker().replace(record["output"], sure))


def credential_rows(records: list[dict[str, Any]], listing: bool) -> Iterator[Row]:
    for held_out, half in ((True, "held-out"), (False, "other")):
        for forms, target in ((("prefixed", "assigned"), "92%"), (("loose",), "")):
            some = [row for row in records if row["form"] in forms and is_held_out(row["vendor"]) == held_out]
            measure = f"{' and '.join(forms).capitalize()} secrets of {half} vendors"
            yield f"{measure}, masked", target, share([is_masked(row) for row in some])
            yield f"{measure}, reported as a leak", "", share([is_reported(row) for row in some])
            for row in some if listing and not held_out else ():
                if not is_masked(row):
                    print(f"missed ({row['form']}): {row['output'][:300]!r}")


def clean_rows(name: str, target: str, texts: list[tuple[str, str]], listing: bool = False) -> Iterator[Row]:
    """Each text comes with the command that printed it."""
    masked, reported = [], []
    for text, command in texts:
        found = find_secrets(text, command=command)
        masked.append(bool(found))
        reported.append(any(secret.sure for secret in found))
        for secret in found[:3] if listing else ():
            print(f"masked in {name} as {secret.kind}: {text[max(0, secret.start - 50) : secret.end][:150]!r}")
    yield f"{name} with a mask", target, share(masked)
    yield f"{name} reported as a leak", target, share(reported)


def source_files(folder: Path) -> Iterator[tuple[bool, str]]:
    """Each file's text, and whether it is a test. Tests hold dummy credentials on purpose."""
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.suffix in SOURCE_SUFFIXES and path.is_file() and "site-packages" not in parts:
            yield any("test" in part for part in parts), path.read_text("utf-8", "replace")


def milliseconds(outputs: list[str], size: int) -> str:
    joined = "\n".join(outputs)
    text = (joined * (size // len(joined) + 1))[:size]
    times = []
    for _ in range(5):
        start = time.process_time()
        find_secrets(text)
        times.append(time.process_time() - start)
    return f"{min(times) * 1000:.0f} ms"


def rows(folder: Path, sources: list[Path], listing: bool) -> Iterator[Row]:
    records = read(folder / "wide" / "secrets.jsonl")
    yield from credential_rows(records, listing)
    yield from clean_rows("Clean examples", "at most 2%", [(row["output"], "") for row in records if not row["secret"]])
    outputs = [(row["output"], row.get("command") or "") for row in read(folder / "outputs.jsonl")]
    yield from clean_rows("Real outputs", "at most 1%", outputs, listing)
    for source in sources:
        files = list(source_files(source))
        ordinary = [(text, "") for is_test, text in files if not is_test]
        yield from clean_rows(f"Source files of {source.name}", "at most 0.4%", ordinary, listing)
        yield from clean_rows(f"Tests of {source.name}", "", [(text, "") for is_test, text in files if is_test])
    for size in (1, 4):
        spent = milliseconds([text for text, _ in outputs], size * MEGABYTE)
        yield f"Time for {size} MB of real output", "linear", spent


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sources", type=Path, nargs="*", help="folders of ordinary code, such as a node_modules tree")
    parser.add_argument("--list", action="store_true", help="also list the misses and the false masks")
    args = parser.parse_args()
    table = list(rows(args.folder, args.sources, args.list))
    print("| Measure | Target | Measured |\n|---|---|---|")
    for row in table:
        print(f"| {' | '.join(row)} |")
