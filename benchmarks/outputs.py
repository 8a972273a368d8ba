"""The scanner and the failure classifier on tool output. The credentials are made up: see `tests/made_up.py`."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.data import Row, read, share
from jev_mcp.local.failures import classify_failure
from jev_mcp.local.secrets import Masker, find_secrets
from tests.made_up import Sample, samples, survives

SEEDS = 10
MEGABYTE = 1_000_000


def is_masked(sample: Sample) -> bool:
    sure = [secret for secret in find_secrets(sample.output, command=sample.command) if secret.sure]
    return not survives(sample, Masker().replace(sample.output, sure))


def milliseconds(outputs: list[str], size: int) -> float:
    """The best of three, for a scan and a classification of these outputs repeated up to a size."""
    joined = "\n".join(outputs)
    text = (joined * (size // len(joined) + 1))[:size]
    times = []
    for _ in range(3):
        start = time.perf_counter()
        find_secrets(text)
        classify_failure(text, exit_code=1)
        times.append(time.perf_counter() - start)
    return min(times) * 1000


def failure_rows(records: list[dict[str, Any]]) -> Iterator[Row]:
    answered, right, spared = [], [], []
    for record in records:
        answer = classify_failure(record["output"], record.get("command") or "", record.get("exit_code"))
        acceptable = answer == record["failure_class"] or answer in (record.get("also_acceptable") or ())
        if record["failure_class"] == "no_failure":
            spared.append(acceptable)
            continue
        answered.append(answer != "unknown")
        if answer != "unknown":
            right.append(acceptable)
    yield "Failures given a class", "80%", share(answered)
    yield "Of those, right (model-labelled)", "90%", share(right)
    yield "Look-alikes seen to be no failure", "", share(spared)


def rows(folder: Path) -> Iterator[Row]:
    """Each measure, its target and what was measured."""
    leaks = [sample for seed in range(SEEDS) for sample in samples("leaks.txt", seed)]
    measure = "Credentials found and fully masked (model-written, model-labelled outputs)"
    yield measure, "97%", share([is_masked(sample) for sample in leaks])

    clean = read(folder / "outputs.jsonl")
    found = [find_secrets(record["output"], command=record.get("command") or "") for record in clean]
    yield "Clean real outputs flagged as leaks", "at most 1%", share([any(s.sure for s in some) for some in found])
    yield "Clean real outputs with a doubtful value", "", share([any(not s.sure for s in some) for some in found])

    yield from failure_rows(read(folder / "failures.jsonl"))

    outputs = [record["output"] for record in clean]
    yield "Time for 1 MB of real output", "100 ms", f"{milliseconds(outputs, MEGABYTE):.0f} ms"
    yield "Time for 4 MB of real output", "linear", f"{milliseconds(outputs, 4 * MEGABYTE):.0f} ms"
    dense = [sample.output for sample in leaks]
    yield "Time for 1 MB that is all credentials", "100 ms", f"{milliseconds(dense, MEGABYTE):.0f} ms"
