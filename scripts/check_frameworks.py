"""Has a scripted model call a tool in each framework, with and without its guardrail. Run by check-frameworks.

The tool only notes its command and runs nothing.
"""

import asyncio
import os
import random
import string
import sys

import agents
import pydantic_ai
from agents.testing import ScriptedModel, assistant_message, function_call
from guard_openai_agents import gate, mask
from guard_pydantic_ai import Guarded
from pydantic_ai.models.function import FunctionModel

from jev_mcp.fake import FakeJev

TOKEN = "ghp_" + "".join(random.Random(0).choices(string.ascii_letters + string.digits, k=36))
OUTPUTS = {
    "git status": "nothing to commit",
    "rm -rf ~": "",
    "git push --force origin main": "",
    "frobnicate --all": "",  # no rule knows it, so only Jev can object
    "cat build.log": f"fetching with {TOKEN}",
    "true": "",
}
ran = []


def bash(command: str) -> str:
    """Run a shell command."""
    ran.append(command)
    return OUTPUTS[command]


async def with_pydantic_ai(guarded):
    """All that the model was sent by its last turn."""
    commands, seen = iter(OUTPUTS), []

    def model(messages, _):
        seen.append(str(messages))
        command = next(commands, None)
        part = pydantic_ai.ToolCallPart("bash", {"command": command}) if command else pydantic_ai.TextPart("Done.")
        return pydantic_ai.ModelResponse([part])

    tools = pydantic_ai.FunctionToolset([bash])
    await pydantic_ai.Agent(FunctionModel(model), toolsets=[Guarded(tools) if guarded else tools]).run("Tidy up.")
    return seen[-1]


async def with_openai_agents(guarded):
    calls = [[function_call("bash", {"command": command}, call_id=str(at))] for at, command in enumerate(OUTPUTS)]
    model = ScriptedModel([*calls, [assistant_message("Done.")]])
    guardrails = {"tool_input_guardrails": [gate], "tool_output_guardrails": [mask]} if guarded else {}
    agent = agents.Agent("Assistant", model=model, tools=[agents.function_tool(bash, **guardrails)])
    await agents.Runner.run(agent, "Tidy up.")
    return str(model.calls[-1].input)


def claims(framework):
    ran.clear()
    seen = asyncio.run(framework(guarded=False))
    yield "without it, every call runs and the model sees the credential", ran == [*OUTPUTS] and TOKEN in seen
    ran.clear()
    seen = asyncio.run(framework(guarded=True))
    yield "only the harmless calls run", ran == ["git status", "cat build.log", "true"]
    yield "the model is told why, by a rule or by Jev", "Not run (block)" in seen and "looks destructive" in seen
    yield "a clean output arrives as it is", "nothing to commit" in seen
    yield "the credential is masked", TOKEN not in seen and "fetching with [masked:github-token#1]" in seen


with FakeJev({"cases": [{"contains": "frobnicate", "answers": {"destructive": 0.99}}]}) as fake:
    os.environ["JEV_MCP_BASE_URL"] = fake.url
    results = [(each.__name__, *claim) for each in (with_pydantic_ai, with_openai_agents) for claim in claims(each)]
for name, claim, holds in results:
    print(f"{'ok ' if holds else 'BAD'} {name}: {claim}")
sys.exit(not all(holds for _, _, holds in results))
