"""Reading a data folder, and stating a share."""

import json
from pathlib import Path
from typing import Any

Row = tuple[str, str, str]  # a measure, its target, and what was measured


def read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / max(1, len(outcomes)):.1%} ({sum(outcomes)} of {len(outcomes)})"
