"""A guardrail for pydantic-ai: the gate before each tool call, and the masker after it.

agent = Agent(model, toolsets=[Guarded(FunctionToolset([bash]))])
"""

from pydantic_ai import WrapperToolset
from pydantic_core import to_jsonable_python

from jev_mcp import Judge

judge = Judge()


class Guarded(WrapperToolset):
    async def call_tool(self, name, tool_args, ctx, tool):
        gate = await judge.gate_check(tool=name, arguments=to_jsonable_python(tool_args), cwd=".")
        if gate.verdict != "allow":
            return f"Not run ({gate.verdict}). " + " ".join(reason.message for reason in gate.reasons)
        result = await super().call_tool(name, tool_args, ctx, tool)
        check = await judge.output_check(str(result))
        return f"{check.masked_output}\n{check.note}" if check.leak else result
