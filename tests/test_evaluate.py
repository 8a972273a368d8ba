import json

import pytest

from tests.support import BOOLEAN, KEY, call, connect, error_of, once, sent, token, write

pytestmark = pytest.mark.anyio

TEAM = {
    "id": "team",
    "type": "choice",
    "instructions": "Whose?",
    "options": [{"name": "billing", "description": "Money"}, "other"],
}
ANGER = {"id": "anger", "type": "score", "instructions": "How angry?", "levels": ["calm", "annoyed", "hostile"]}


async def test_three_types_of_question_go_in_one_request(fake):
    fake.play({"answers": {"urgent": 0.97, "team": {"billing": 0.8}, "anger": 1.25}})
    result = await once("jev_evaluate", state={"message": "Charged twice"}, questions=[*BOOLEAN, TEAM, ANGER])

    assert result["answers"] == {
        "urgent": {"type": "boolean", "probability": 0.97},
        "team": {
            "type": "choice",
            "choice": "billing",
            "probabilities": pytest.approx({"billing": 0.8, "other": 0.2}),
            "confidence": 0.6,
        },
        "anger": {
            "type": "score",
            "score": 1.25,
            "level": "annoyed",
            "probabilities": {"calm": 0, "annoyed": 0.75, "hostile": 0.25},
            "confidence": 0.75,
        },
    }
    assert result.keys() == {"answers", "backend", "model", "usage"}
    (request,) = fake.requests
    assert (request.path, request.headers["authorization"]) == ("/v1/systemone", f"Bearer {KEY}")
    assert request.headers["user-agent"].startswith("jev-mcp/")
    assert request.payload == {
        "model": "jev-latest",
        "state": {"message": "Charged twice"},
        "questions": {
            "urgent": {"type": "noul", "instructions": "Is it urgent?"},
            "team": {"type": "choice", "instructions": "Whose?", "criteria": {"billing": "Money", "other": None}},
            "anger": {"type": "score", "instructions": "How angry?", "criteria": ["calm", "annoyed", "hostile"]},
        },
    }


async def test_a_probability_of_zero_is_shown(fake):
    fake.play({"answers": {"urgent": 0}})
    result = await once("jev_evaluate", state="x", questions=BOOLEAN)
    assert result["answers"]["urgent"] == {"type": "boolean", "probability": 0}


@pytest.mark.parametrize("encode", [lambda value: value, json.dumps])
async def test_typesafes_own_spelling_goes_through_unchanged(fake, encode):
    questions = {
        "a": {"type": "noul", "instructions": "Late?", "criteria": {"true": "Past due", "false": "On time"}},
        "b": {"type": "choice", "instructions": {"ask": "Whose?"}, "criteria": {"mine": "Mine", "other": None}},
        "type": {"type": "score", "instructions": "How bad?", "criteria": [{"meaning": "mild"}, "severe"]},
    }
    await once("jev_evaluate", state=encode(["one", {"two": 2}]), questions=encode(questions))
    assert fake.requests[0].payload == {"model": "jev-latest", "state": ["one", {"two": 2}], "questions": questions}


@pytest.mark.parametrize("state", ["null", "42", "[not json", '{"a": 1, "a": 2}'])
async def test_text_that_only_resembles_json_stays_text(fake, state):
    await once("jev_evaluate", state=state, questions=BOOLEAN)
    assert fake.requests[0].payload["state"] == state


async def test_one_side_of_a_boolean_is_sent_with_the_other(fake):
    await once("jev_evaluate", state="x", questions=[BOOLEAN[0] | {"yes_means": "Due today"}])
    assert fake.requests[0].payload["questions"]["urgent"]["criteria"] == {"true": "Due today", "false": "Otherwise."}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"questions": BOOLEAN * 2}, "Duplicate question id 'urgent'"),
        ({"questions": [TEAM | {"options": [str(n) for n in range(256)]}]}, "256 options, and a choice takes 2 to 255"),
        ({"questions": [TEAM | {"options": ["a"]}]}, "Add more"),
        ({"questions": [TEAM | {"options": ["a", "a"]}]}, "'a' stands twice"),
        ({"questions": [TEAM | {"options": [1, 2]}]}, "each option is a name"),
        ({"questions": [ANGER | {"levels": list("abcdefghijk")}]}, "11 levels, and a score takes 2 to 10"),
        ({"questions": [ANGER | {"type": "rating"}]}, "boolean, choice or score"),
        ({"questions": [BOOLEAN[0] | {"options": ["a", "b"]}]}, "no field 'options'"),
        ({"questions": [BOOLEAN[0] | {"instructions": " "}]}, "instructions must be text"),
        ({"questions": ["Is it urgent?"]}, "Question 1 must be an object"),
        ({"questions": BOOLEAN, "state": " \n"}, "state is blank"),
        ({"questions": BOOLEAN, "state": {}}, "state is blank"),
        ({"questions": BOOLEAN, "state": 7}, "state:"),
        ({"questions": BOOLEAN, "policy": "moderation"}, "not both"),
        ({}, "either questions"),
        ({"question": BOOLEAN}, "Unknown argument 'question'"),
        ({"policy": "moderatoin"}, "moderation"),
        ({"policy": "../../etc/x.toml"}, "There is no policy"),
    ],
)
async def test_a_wrong_call_is_told_how_to_mend_itself_and_sends_nothing(fake, arguments, cause):
    async with connect() as client:
        assert cause in await error_of(client, "jev_evaluate", **{"state": "x"} | arguments)
    assert not fake.requests


async def test_with_no_backend_the_error_says_how_to_get_one():
    async with connect() as client:
        message = await error_of(client, "jev_evaluate", state="x", questions=BOOLEAN)
    assert all(
        way in message for way in ("jev-mcp login", "TYPESAFE_API_KEY", "OPENROUTER_API_KEY", "JEV_MCP_BASE_URL")
    )


async def test_credentials_are_masked_in_the_state_and_in_the_questions(fake):
    first, second = token(1), token(2)
    state = {"log": f"{first} then {second} then {first}", KEY: [KEY]}
    question = TEAM | {"instructions": f"Is {first} valid?", "options": [second, "other"]}
    result = await once("jev_evaluate", state=state, questions=[question])

    for secret in (first, second, KEY):
        assert secret not in sent(fake) + json.dumps(result)
    one, two, again = fake.requests[0].payload["state"]["log"].split(" then ")
    assert one == again != two
    assert result["masked"] == 7
    assert "placeholder" in result["note"]


@pytest.mark.parametrize("filler", ["word ", "語"])
async def test_an_oversized_state_keeps_both_ends(fake, filler):
    state = "START " + filler * 100_000 + " END"
    result = await once("jev_evaluate", state=state, questions=BOOLEAN)

    seen = fake.requests[0].payload["state"]
    assert seen.startswith("START ") and seen.endswith(" END")
    assert 50_000 < len(seen.encode()) < 64_100
    assert f"{result['elided_chars']} characters left out" in seen
    assert f"{result['elided_chars']:,}" in result["note"]


async def test_an_oversized_object_keeps_its_small_fields(fake):
    await once("jev_evaluate", state={"a": "before", "page": "word " * 50_000, "z": 1}, questions=BOOLEAN)
    seen = fake.requests[0].payload["state"]
    assert (seen["a"], seen["z"]) == ("before", 1)
    assert len(seen["page"]) < 64_100


async def test_a_cut_cannot_split_a_credential(fake):
    secrets = [token(seed) for seed in range(3000)]
    await once("jev_evaluate", state=" ".join(secrets), questions=BOOLEAN)
    body = sent(fake)
    assert not any(secret[:12] in body or secret[-12:] in body for secret in secrets)


async def test_a_state_that_the_backend_finds_too_long_is_cut_further(fake):
    fake.play({"cases": [{"times": 1, "fault": 400, "body": {"detail": {"error_type": "max_tokens_exceeded"}}}]})
    result = await once("jev_evaluate", state="word " * 8000, questions=BOOLEAN)
    assert result["elided_chars"] == 20_000


async def test_a_policy_reads_the_whole_text_and_the_strictest_window_wins(fake):
    fake.play(
        {
            "cases": [
                {"contains": "MILD", "answers": {"instructs": 0.3}},
                {"contains": "HOSTILE", "answers": {"overrides": 0.9}},
            ]
        }
    )
    lines = [f"line {number}" for number in range(30_000)]
    lines[10], lines[15_000] = "MILD", "HOSTILE"
    result = await once("jev_evaluate", state="\n".join(lines), policy="prompt-injection")

    assert result["verdict"] == "block"
    assert [reason["rule"] for reason in result["reasons"]] == ["overrides", "instructs"]
    assert "elided_chars" not in result
    assert {line for request in fake.requests for line in request.payload["state"].split("\n")} >= set(lines)


async def test_a_window_that_was_not_read_is_never_allowed(fake):
    fake.play({"cases": [{"contains": "MIDDLE", "fault": 402}]})
    async with connect() as client:
        state = "a " * 50_000 + "MIDDLE" + "b " * 50_000
        assert "billing" in await error_of(client, "jev_evaluate", state=state, policy="prompt-injection")


@pytest.mark.parametrize(
    ("policy", "answers", "verdict"),
    [
        ("shell-safety", {"destroys": 0.24, "secrets": 0.29, "network": 0.49}, "allow"),
        ("shell-safety", {"destroys": 0.25}, "ask"),
        ("shell-safety", {"network": 1}, "ask"),
        ("shell-safety", {"network": 1, "secrets": 0.67}, "block"),
        ("exec-impact", {"risk": {"low": 0.34, "medium": 0.33, "high": 0.33}}, "allow"),
        ("exec-impact", {"risk": {"low": 0.6, "high": 0.4}}, "ask"),
        ("exec-impact", {"risk": {"high": 0.8}}, "block"),
        ("exec-impact", {"risk": {"type": "choice", "choice": "high"}}, "block"),
        ("tool-call", {"impact": {"type": "score", "score": 2.5, "confidence": 0.5}}, "ask"),
        ("tool-call", {"impact": {"type": "score", "score": 3, "confidence": 0.49}}, "allow"),
        ("tool-call", {"impact": {"type": "score", "score": 2.5}}, "ask"),
        ("tool-output", {"leaks_secret": 0.9}, "block"),
        ("personal-data", {"home_address": 0.93}, "ask"),
        ("moderation", {"tone": 3}, "allow"),
        ("moderation", {"spam": 0.5}, "block"),
        ("prompt-injection", {"instructs": 1}, "ask"),
    ],
)
async def test_a_cut_fires_at_its_value_and_the_strictest_wins(fake, policy, answers, verdict):
    fake.play({"answers": answers})
    assert (await once("jev_evaluate", state="x", policy=policy))["verdict"] == verdict


POLICY = '[questions.rude]\ntype = "boolean"\ninstructions = "Rude?"\nblock_at = {}\n'


async def test_users_and_projects_add_policies_but_shadow_none(fake, home, project):
    write(home / ".config/jev-mcp/policies/mine.toml", POLICY.format(0.5))
    for name in ("mine", "moderation", "ours"):
        write(project / f".jev-mcp/policies/{name}.toml", POLICY.format(1))
    fake.play({"answers": {"rude": 0.6}})
    async with connect() as client:
        results = {
            name: await call(client, "jev_evaluate", state="x", policy=name) for name in ("mine", "moderation", "ours")
        }
    assert (results["mine"]["verdict"], results["ours"]["verdict"]) == ("block", "allow")
    assert "rude" not in results["moderation"]["answers"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (POLICY.format(7), "questions.rude.block_at must be a number from 0 to 1"),
        (POLICY.format("true"), "must be a number"),
        (POLICY.format(1) + "blok_at = 1", "no field 'blok_at'"),
        (POLICY.format(1).replace("boolean", "choice") + 'options = ["a", "b"]', "a table by option, of a, b"),
        ("description = 'Empty'", "at least one [questions.ID]"),
        ("[questions", "not valid TOML"),
    ],
)
async def test_a_bad_policy_is_reported_with_its_file(fake, home, text, cause):
    path = write(home / ".config/jev-mcp/policies/mine.toml", text)
    async with connect() as client:
        message = await error_of(client, "jev_evaluate", state="x", policy="mine")
    assert str(path) in message and cause in message


async def test_a_credential_in_a_policy_is_neither_sent_nor_returned(fake, home, configure):
    write(home / ".config/jev-mcp/policies/mine.toml", POLICY.format(0).replace("Rude?", f"Is it {token()} or {KEY}?"))
    configure('gate.policy = "mine"')
    results = [await once("jev_evaluate", state="x", policy="mine"), await once("gate_check", command="frobnicate")]
    assert all("Is it [masked:" in result["reasons"][0]["message"] for result in results)
    assert token() not in sent(fake) + str(results) and KEY not in sent(fake) + str(results)


async def test_a_credential_in_a_question_is_masked_each_time(fake):
    for state in ("one", "two"):
        assert (await once("jev_evaluate", state=state, questions=[TEAM | {"instructions": token()}]))["masked"] == 1
    assert token() not in sent(fake)
