"""Replay recorded replies through the real client, and check what it makes of each.

Usage: python scripts/check_wire.py FOLDER, where each file is one body named HOST-STATUS-CASE.json.
"""

import asyncio
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from jev_mcp import BackendError, Judge
from jev_mcp.fake import FakeJev

ANY_QUESTION = {"q": {"type": "noul", "instructions": "Is it?"}}
KINDS = {400: "response", 401: "auth", 402: "billing", 403: "auth", 422: "response", 429: "rate_limit"}


def recorded_answers(body):
    return recorded_answers(body["result"]) if "result" in body else body.get("answers", {})


def question_for(answer):
    criteria = {
        "choice": dict.fromkeys(answer.get("probabilities", ())),
        "score": list(answer.get("legend", {}).values()),
    }
    return {"type": answer["type"], "instructions": "Which?", "criteria": criteria.get(answer["type"])}


async def evaluate(fake, state, questions):
    async with Judge({"backend": "compatible", "backends.compatible.base_url": fake.url}) as judge:
        return await judge.evaluate(state, questions)


async def check_answers(fake, recorded):
    result = await evaluate(fake, "text", {name: question_for(answer) for name, answer in recorded.items()})
    for name, wire in recorded.items():
        answer = result.answers[name]
        assert (answer.probability, answer.choice, answer.score) == (
            wire.get("noul"),
            wire.get("choice"),
            wire.get("score"),
        )
        assert answer.confidence == wire.get("confidence")
        assert sorted((answer.probabilities or {}).values()) == sorted(wire.get("probabilities", {}).values())
    return f"{len(recorded)} answers from {result.model}, {sum(result.usage)} tokens"


async def check_failure(fake, status, case):
    """A 200 with no answers, such as a list of models, must fail too."""
    try:
        await evaluate(fake, "text", ANY_QUESTION)
    except BackendError as error:
        assert error.kind == ("refused" if case == "refusal" else KINDS.get(status, "response")), error.kind
        assert error.too_long == (case == "max-tokens")
        assert "{" not in str(error), error
        return f"{error.kind}: {error}"
    raise AssertionError("it was taken for an answer")


async def check_request(fake, request):
    fake.play({})
    await evaluate(fake, request["state"], request["questions"])
    assert fake.requests[-1].payload == request
    return "sent unchanged"


async def main(folder):
    checked = 0
    with FakeJev() as fake:
        for path in sorted(folder.glob("*.json")):
            text = path.read_text("utf-8")
            if path.name.endswith(".request.json"):
                outcome = await check_request(fake, json.loads(text))
            elif name := re.fullmatch(r"\w+-(\d{3})-(.+)", path.stem):
                fake.play({"fault": int(name[1]), "body": text})
                recorded = recorded_answers(json.loads(text))
                outcome = await (
                    check_answers(fake, recorded) if recorded else check_failure(fake, int(name[1]), name[2])
                )
            else:
                continue
            checked += 1
            print(f"{path.name}: {outcome}")
    print(f"{checked} recordings decode as they should")
    return 0 if checked else 1


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as home:
        os.environ.clear()
        os.environ.update(XDG_CONFIG_HOME=home, XDG_STATE_HOME=home)
        sys.exit(asyncio.run(main(Path(sys.argv[1]))))
