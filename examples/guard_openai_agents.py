"""A guardrail for the OpenAI Agents SDK: the gate before each tool call, and the masker after it.

agent = Agent("Assistant", tools=[function_tool(bash, tool_input_guardrails=[gate], tool_output_guardrails=[mask])])
"""

import json
import os
from asyncio import to_thread  # other runs go on while a check waits for Jev

from agents import ToolGuardrailFunctionOutput, set_tracing_disabled, tool_input_guardrail, tool_output_guardrail

from jev_mcp import gate_check, output_check

set_tracing_disabled(True)  # a trace is uploaded, and can hold what a tool printed


@tool_input_guardrail
async def gate(data):
    arguments = json.loads(data.context.tool_arguments or "{}")
    result = await to_thread(gate_check, tool=data.context.tool_name, arguments=arguments, cwd=os.getcwd())
    if result.verdict == "allow":
        return ToolGuardrailFunctionOutput.allow()
    reasons = " ".join(reason.message for reason in result.reasons)
    return ToolGuardrailFunctionOutput.reject_content(f"Not run ({result.verdict}). {reasons}")


@tool_output_guardrail
async def mask(data):
    check = await to_thread(output_check, str(data.output))
    if not check.leak:
        return ToolGuardrailFunctionOutput.allow()
    return ToolGuardrailFunctionOutput.reject_content(f"{check.masked_output}\n{check.note}")
