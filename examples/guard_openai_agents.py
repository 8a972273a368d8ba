"""A guardrail for the OpenAI Agents SDK: the gate before each tool call, and the masker after it.

agent = Agent("Assistant", tools=[function_tool(bash, tool_input_guardrails=[gate], tool_output_guardrails=[mask])])
"""

from agents import ToolGuardrailFunctionOutput, set_tracing_disabled, tool_input_guardrail, tool_output_guardrail

from jev_mcp import Judge

judge = Judge()
set_tracing_disabled(True)  # a trace is uploaded, and can hold what a tool printed


@tool_input_guardrail
async def gate(data):
    result = await judge.gate_check(tool=data.context.tool_name, arguments=data.context.tool_arguments, cwd=".")
    if result.verdict == "allow":
        return ToolGuardrailFunctionOutput.allow()
    reasons = " ".join(reason.message for reason in result.reasons)
    return ToolGuardrailFunctionOutput.reject_content(f"Not run ({result.verdict}). {reasons}")


@tool_output_guardrail
async def mask(data):
    check = await judge.output_check(str(data.output))
    if not check.leak:
        return ToolGuardrailFunctionOutput.allow()
    return ToolGuardrailFunctionOutput.reject_content(f"{check.masked_output}\n{check.note}")
