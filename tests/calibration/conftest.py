import pytest

from tests.batch.support import jsonl
from tests.support import write

POLICY = '[questions.bad]\ntype = "boolean"\ninstructions = "Is it bad?"\nask_at = 0.3\nblock_at = 0.7\n'
SCORES = {"y1": 0.9, "y2": 0.8, "y3": 0.3, "n1": 0.5, "n2": 0.3, "n3": 0.1, "n4": 0.0}  # y is labelled yes


def records(names=SCORES):
    return [{"id": name, "text": f"text {name}", "bad": name[0] == "y"} for name in names]


def script(scores=SCORES, **fields):
    return {"cases": [{"state": f"text {name}", "answers": {"bad": score}} for name, score in scores.items()]} | fields


@pytest.fixture
def calibrate(cli, fake, project):
    """Calibrates a one-question policy on seven records."""
    write(project / "mine.toml", POLICY)
    write(project / "in.jsonl", jsonl(*records()))
    fake.play(script())

    def run(*flags, file="in.jsonl", answers="saved.jsonl"):
        return cli("calibrate", "mine.toml", file, "--state", "text", *(["--answers", answers] * bool(answers)), *flags)

    return run
