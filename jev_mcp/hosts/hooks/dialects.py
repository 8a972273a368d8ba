"""What each host lets a hook do, and how it wants that said."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from jev_mcp.verdicts import Verdict

Phase = Literal["before", "after", "failed", "prompt", "unknown"]
Json = dict[str, Any]


class Answer(NamedTuple):
    """A hook's answer, in no host's words. The default is "no objection", which grants nothing."""

    verdict: Verdict = "allow"
    reason: str = ""
    notice: str = ""  # for the user
    context: str = ""  # for the model
    output: Any = None  # stands in for the tool's output
    later: Callable[[], None] | None = None  # work that the host must not wait for

    def telling(self, *notices: str) -> "Answer":
        return self._replace(notice=joined(self.notice, *notices))


def _filled(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value}


def joined(*texts: str | None) -> str:
    return "\n\n".join(filter(None, texts))


def _stand_in(answer: Answer) -> str:
    """Some hosts replace an output only by calling it an error, which a model would answer with a retry."""
    return joined(answer.output, answer.context, "jev-mcp: the tool did run. Only its output was changed.")


def _decision(answer: Answer) -> str:
    return {"allow": "", "ask": "ask", "block": "deny"}[answer.verdict]


def _claude(answer: Answer, event: str, phase: Phase) -> Json:
    specific = _filled(
        permissionDecision=_decision(answer),
        permissionDecisionReason=answer.reason,
        additionalContext=answer.context,
        updatedToolOutput=answer.output,
    )
    return _filled(hookSpecificOutput=specific and {"hookEventName": event, **specific}, systemMessage=answer.notice)


def _codex(answer: Answer, event: str, phase: Phase) -> Json:
    if answer.output is None:
        return _claude(answer, event, phase)
    return _filled(decision="block", reason=_stand_in(answer), systemMessage=answer.notice)


def _gemini(answer: Answer, event: str, phase: Phase) -> Json:
    if answer.output is not None:
        answer = Answer("block", _stand_in(answer), answer.notice)
    return _claude(Answer(notice=answer.notice, context=answer.context), event, phase) | _filled(
        decision=_decision(answer), reason=answer.reason
    )


def _cursor(answer: Answer, event: str, phase: Phase) -> Json:
    if phase == "prompt":
        return {"continue": True}
    if phase in ("after", "failed"):
        context = joined(answer.notice, answer.context)
        return _filled(additional_context=context, updated_mcp_tool_output=answer.output)
    # Cursor blocks on an empty reply, and its "allow" leaves its own rules in force.
    messages = _filled(user_message=answer.reason or answer.notice, agent_message=answer.reason)
    return {"permission": _decision(answer) or "allow", **messages}


def _copilot(answer: Answer, event: str, phase: Phase) -> Json:
    return _filled(
        permissionDecision=_decision(answer),
        permissionDecisionReason=answer.reason,
        additionalContext=joined(answer.notice, answer.context),
        modifiedResult=answer.output and {"resultType": "success", "textResultForLlm": answer.output},
    )


def _opencode(answer: Answer, event: str, phase: Phase) -> Json:
    """For our own plugin, setup/opencode.js."""
    denial = answer.reason if answer.verdict != "allow" else ""
    return _filled(deny=denial, notice=answer.notice, context=answer.context, output=answer.output)


def _windsurf(answer: Answer, event: str, phase: Phase) -> Json:
    """Windsurf reads no JSON. Exit code 2 stops the call and gives the text to the model."""
    return {"exit_code": 0 if answer.verdict == "allow" else 2, "text": joined(answer.reason, answer.notice)}


class Dialect(NamedTuple):
    reply: Callable[[Answer, str, Phase], Json]
    asks: bool = False  # whether it prompts the user on `ask`
    replaces: Literal["", "shape", "text"] = ""  # a successful tool's output: not at all, in its own shape, or as text
    shows_notices: bool = True  # otherwise they go to the model, after a tool
    shell_variable: str = ""  # set in the shells that its agent starts


DIALECTS = {
    "claude-code": Dialect(_claude, asks=True, replaces="shape", shell_variable="CLAUDECODE"),
    "codex": Dialect(_codex, replaces="text", shell_variable="CODEX_THREAD_ID"),
    "gemini": Dialect(_gemini, replaces="text", shell_variable="GEMINI_CLI"),
    "cursor": Dialect(_cursor, shows_notices=False, shell_variable="CURSOR_AGENT"),
    "vscode": Dialect(_claude, asks=True),
    "copilot": Dialect(_copilot, asks=True, replaces="text", shows_notices=False, shell_variable="COPILOT_CLI"),
    "opencode": Dialect(_opencode, replaces="text", shell_variable="OPENCODE"),
    "windsurf": Dialect(_windsurf),
}
