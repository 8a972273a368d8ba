"""Each vendor's address, key and reply shape. The bodies are made up, in the shapes that the vendors send."""

import pytest
import respx

from jev_mcp.config.keys import store_key
from jev_mcp.fake import FakeJev
from tests.support import BOOLEAN, KEY, UNKNOWN_COMMAND, connect, error_of, once, read, write

pytestmark = pytest.mark.anyio

ACCOUNT = "0123abcd" * 4
REPLY = {"model": "jev-x", "answers": {"urgent": {"type": "noul", "noul": 1}}}
CHOICE = [{"id": "q", "type": "choice", "instructions": "Which?", "options": ["a", "b", "c"]}]
SCORE = [{"id": "q", "type": "score", "instructions": "How much?", "levels": ["low", "mid", "high"]}]
YES_NO = [{"id": "q", "type": "boolean", "instructions": "Is it?"}]


async def config():
    async with connect() as client:
        return await read(client, "jev://config")


@pytest.mark.parametrize(
    ("environment", "url", "model", "reply"),
    [
        ({"TYPESAFE_API_KEY": KEY}, "https://api.typesafe.ai/v1/systemone", "jev-latest", REPLY),
        ({"AI_GATEWAY_API_KEY": KEY}, "https://ai-gateway.vercel.sh/typesafe/v1/systemone", "typesafe-ai/jev", REPLY),
        ({"OPENROUTER_API_KEY": KEY}, "https://openrouter.ai/api/v1/systemone", "~typesafe/jev-latest", REPLY),
        (
            {"JEV_MCP_BASE_URL": "https://jev.test/v1/", "JEV_MCP_API_KEY": KEY, "JEV_MCP_MODEL": "m"},
            "https://jev.test/v1/systemone",
            "m",
            REPLY,
        ),
        *(
            (
                {"JEV_MCP_BACKEND": "cloudflare", "CLOUDFLARE_API_TOKEN": KEY, "CLOUDFLARE_ACCOUNT_ID": ACCOUNT},
                f"https://api.cloudflare.com/client/v4/accounts/{ACCOUNT}/ai/run",
                "typesafe/jev",
                {"success": True, "result": result},
            )
            for result in (REPLY, {"state": "Completed", "result": REPLY})
        ),
    ],
)
async def test_each_vendor_gets_its_own_route_and_model(monkeypatch, environment, url, model, reply):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    payload = {"state": "x", "questions": {"urgent": {"type": "noul", "instructions": "Is it urgent?"}}}
    body = {"model": model} | ({"input": payload} if "cloudflare" in url else payload)
    with respx.mock as network:
        network.post(url, json=body, headers={"Authorization": f"Bearer {KEY}"}).respond(json=reply)
        result = await once("jev_evaluate", state="x", questions=BOOLEAN)
    assert (result["answers"]["urgent"]["probability"], result["model"]) == (1, "jev-x")


@pytest.mark.parametrize(
    ("environment", "chosen"),
    [
        ({"OPENROUTER_API_KEY": KEY, "AI_GATEWAY_API_KEY": KEY, "TYPESAFE_API_KEY": KEY}, ["typesafe"]),
        ({"OPENROUTER_API_KEY": KEY, "AI_GATEWAY_API_KEY": KEY}, ["vercel-ai-gateway"]),
        ({"TYPESAFE_API_KEY": KEY, "JEV_MCP_BASE_URL": "http://localhost:11434"}, ["compatible"]),
        (
            {"TYPESAFE_API_KEY": "${TYPESAFE_API_KEY}", "AI_GATEWAY_API_KEY": " ", "OPENROUTER_API_KEY": KEY},
            ["openrouter"],
        ),
        ({"CLOUDFLARE_API_TOKEN": KEY, "CLOUDFLARE_ACCOUNT_ID": ACCOUNT}, []),
        ({"TYPESAFE_API_KEY": "sk-or-" + KEY}, []),
        ({"TYPESAFE_API_KEY": "vck_" + KEY, "JEV_MCP_BACKEND": "typesafe"}, []),
        ({"JEV_MCP_API_KEY": "vck_" + KEY, "JEV_MCP_BASE_URL": "https://API.typesafe.ai"}, []),
        ({"TYPESAFE_API_KEY": "sk-or-" + KEY, "TYPESAFE_BASE_URL": "https://openrouter.ai/api"}, ["typesafe"]),
        ({"TYPESAFE_API_KEY": KEY, "JEV_MCP_BACKEND": "openrouter"}, []),
        (
            {"TYPESAFE_API_KEY": KEY, "OPENROUTER_API_KEY": KEY, "JEV_MCP_BACKEND": "openrouter,typesafe"},
            ["openrouter", "typesafe"],
        ),
    ],
)
async def test_backends_are_chosen_as_documented(monkeypatch, environment, chosen):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    view = await config()
    assert [backend["name"] for backend in view["backends"]] == chosen
    assert view["why"] and KEY not in str(view)


@pytest.mark.parametrize(
    "url",
    [
        "http://jev.test",
        "http://127.0.0.1.jev.test",
        "https://me:hunter2@jev.test",
        "jev.test",
        "ftp://jev.test",
        "https://jev.test:99999",
    ],
)
async def test_an_unsafe_address_is_refused(monkeypatch, url):
    monkeypatch.setenv("JEV_MCP_BASE_URL", url)
    view = await config()
    assert view["backend"] is None and "JEV_MCP_BASE_URL" in view["errors"][0]
    assert "hunter2" not in str(view)


async def test_the_user_may_allow_plain_http(configure):
    configure('[backends.compatible]\nbase_url = "http://jev.test"\nallow_http = true')
    assert (await config())["backend"] == "compatible"


async def test_keys_are_taken_in_order_and_all_are_masked(fake, configure, home, monkeypatch):
    keys = {source: f"made-up-{source}-key" for source in ("setting", "file", "login")}
    write(home / "key.txt", f"\ufeff{keys['file']}\r\n")
    store_key("typesafe", keys["login"])
    in_file = '[backends.typesafe]\napi_key_file = "~/key.txt"\n'
    configure(f'{in_file}api_key = "{keys["setting"]}"')

    await once("jev_evaluate", state=" ".join(keys.values()), questions=BOOLEAN)
    monkeypatch.delenv("TYPESAFE_API_KEY")
    await once("jev_evaluate", state="x", questions=BOOLEAN)
    for text in (in_file, ""):
        configure(text)
        await once("jev_evaluate", state="x", questions=BOOLEAN)

    assert [request.headers["authorization"] for request in fake.requests] == [
        f"Bearer {key}" for key in (KEY, *keys.values())
    ]
    assert "made-up" not in fake.requests[0].body.decode()


async def test_a_key_that_would_break_a_header_is_refused_unquoted(fake, monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", "first-half\nsecond-half")
    message = (await once("gate_check", command=UNKNOWN_COMMAND))["degraded"]["message"]
    assert "line break" in message and "half" not in message


@pytest.mark.parametrize("fault", [401, "hang", "html", "reset"])
async def test_a_list_fails_over_within_one_deadline(fake, configure, fault):
    fake.play({"fault": fault})
    with FakeJev() as second:
        configure(
            f'backend = ["typesafe", "compatible"]\ngate.timeout_seconds = 1\n'
            f'backends.compatible.base_url = "{second.url}"'
        )
        result = await once("gate_check", command=UNKNOWN_COMMAND)
    assert (result["basis"], result["backend"]) == ("jev", "compatible")
    assert "authorization" not in second.requests[0].headers


async def test_auto_never_turns_to_a_second_vendor(fake, configure, monkeypatch):
    fake.play({"fault": 402})
    with FakeJev() as second:
        monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
        configure(f'backends.openrouter.base_url = "{second.url}"')
        assert (await once("gate_check", command=UNKNOWN_COMMAND))["basis"] == "unjudged"
    assert not second.requests


@pytest.mark.parametrize(
    ("questions", "answer", "expected"),
    [
        (CHOICE, {"choice": "b", "probabilities": {"a": 0.33, "b": 0.33, "c": 0.33}}, {"choice": "b"}),
        (CHOICE, {"choice": "b", "probabilities": {"a": 0.5, "b": 0.49, "c": 0.01}, "new": 1}, {"choice": "b"}),
        (CHOICE, {"choice": "a"}, {"choice": "a", "probabilities": None, "confidence": None}),
        (CHOICE, {"choice": "a", "probabilities": {}, "confidence": 0}, {"probabilities": None, "confidence": None}),
        (SCORE, {"score": 1.6}, {"score": 1.6, "level": "high"}),
        (SCORE, {"score": 0.41, "probabilities": {"2": 0, "1": 0.4, "0": 0.6}, "legend": {"0": {}}}, {"level": "low"}),
    ],
)
async def test_rounding_and_missing_optional_fields_are_accepted(fake, questions, answer, expected):
    fake.play({"body": {"answers": {"q": answer | {"type": questions[0]["type"]}}}})
    result = (await once("jev_evaluate", state="x", questions=questions))["answers"]["q"]
    assert {field: result.get(field) for field in expected} == expected


async def test_a_gateways_confidence_is_found_in_its_metadata(fake):
    metadata = {"typesafe": {"confidence": {"q": 0.4}}}
    fake.play({"body": {"answers": {"q": {"type": "choice", "choice": "a"}}, "provider_metadata": metadata}})
    assert (await once("jev_evaluate", state="x", questions=CHOICE))["answers"]["q"]["confidence"] == 0.4


@pytest.mark.parametrize(
    ("questions", "answer"),
    [
        *((YES_NO, {"type": "noul", "noul": value}) for value in (-3, 1.01, "0.5", True, None, float("nan"))),
        (YES_NO, None),
        (YES_NO, 0.5),
        (YES_NO, {"type": "score", "noul": 0.5}),
        (CHOICE, {"type": "choice", "choice": "d"}),
        (CHOICE, {"type": "choice", "choice": ["a"]}),
        (CHOICE, {"type": "choice", "choice": "a", "probabilities": {"a": 0.5, "d": 0.5}}),
        (CHOICE, {"type": "choice", "choice": "a", "probabilities": {"a": 0.5}}),
        (CHOICE, {"type": "choice", "choice": "a", "probabilities": {"a": 0.1, "b": 0.9}}),
        (CHOICE, {"type": "choice", "choice": "a", "confidence": 7}),
        (SCORE, {"type": "score", "score": 2.5}),
        (SCORE, {"type": "score"}),
    ],
)
async def test_an_unusable_answer_is_a_failure_never_a_zero(fake, questions, answer):
    fake.play({"body": {"answers": {"q": answer}}})
    async with connect() as client:
        assert "(response)" in await error_of(client, "jev_evaluate", state="x", questions=questions)


@pytest.mark.parametrize(
    ("status", "body", "kind", "words"),
    [
        (401, {"detail": {"error_type": "authentication_error", "message": "Unknown key"}}, "auth", "Unknown key"),
        (403, {"detail": {"error_type": "authentication_error"}}, "auth", "Check the key"),
        (403, "<html>Blocked</html>", "refused", "firewall"),
        (403, {"error": {"type": "customer_verification_required", "message": "Add a card"}}, "billing", "Add a card"),
        (400, {"success": False, "errors": [{"code": 9106, "message": "Authentication failed"}]}, "auth", "failed"),
        (400, {"error": {"message": 'HTTP 400: {"detail":"No such model"}'}}, "response", ": No such model."),
        (
            422,
            {"detail": [{"loc": ["body", "state"], "msg": "Bad", "input": "PRIVATE"}]},
            "response",
            "body state: Bad",
        ),
        (502, {"error": {"message": 'The model refused to answer question "q"'}}, "refused", "refused"),
        (404, "<html>Not here</html>", "response", "/v1/systemone"),
        (200, "<html>Welcome</html>", "response", "/v1/systemone"),
        (200, {"result": {"state": "Failed", "result": REPLY}}, "response", "did not complete"),
        (401, {"detail": f"\x1b[2J{'x' * 190} {KEY} " + "y" * 9000}, "auth", "characters left out"),
    ],
)
async def test_an_error_is_classed_and_explained_once(fake, status, body, kind, words):
    fake.play({"fault": status, "body": body})
    degraded = (await once("gate_check", command=UNKNOWN_COMMAND))["degraded"]
    assert degraded["kind"] == kind and words in degraded["message"]
    assert not any(part in degraded["message"] for part in ("PRIVATE", KEY[:8], "\x1b"))
    assert len(fake.requests) == 1
